"""The merges that follow the parts keep to the budget, which changes no byte of their results."""

import random

import pytest
from front_support import write_records

import wordkin
from wordkin.indexing import revisions
from wordkin.indexing.segments import vocabulary_merging, vocabulary_shards
from wordkin.storage.manifest import read_manifest

STEMS = ["", "a", "é", "中", "sevenlt", "eightltr", "eightltrsandmanymore"]


def in_shards(patch, task_memory):
    patch.setattr(vocabulary_merging, "_MOST_AT_ONCE", 0)
    patch.setattr(vocabulary_merging, "_MOST_TASK_MEMORY", task_memory)


def vocabularies(out, sources, **options):
    """The files of an index's vocabularies, at first and after each addition."""
    corpus = wordkin.index(sources[:1], out, **options)
    found = [read_manifest(out).vocabularies]
    for source in sources[1:]:
        corpus.add([source], **options)
        found.append(read_manifest(out).vocabularies)
    return found


@pytest.mark.parametrize(
    ("words", "task_memory", "threads"), [(30, 1_000, 1), (1_500, 60_000, 2), (30_000, 900_000, 2)]
)
def test_a_merge_in_shards_writes_the_same_file(tmp_path, monkeypatch, words, task_memory, threads):
    generator = random.Random(words)

    def source(name, size):
        spelled = [f"{generator.choice(STEMS)}{int(words ** generator.random()):x}" for _ in range(size)]
        return write_records(tmp_path / f"{name}.jsonl", [{"id": name, "text": " ".join(spelled)}])

    sources = [source("first", words), source("more", words), source("few", words // 6)]
    options = {"segment_words": words // 6, "threads": threads}
    expected = vocabularies(tmp_path / "at-once", sources, **options)
    in_shards(monkeypatch, task_memory)
    monkeypatch.delattr(vocabulary_merging, "_merge_at_once")
    assert vocabularies(tmp_path / "in-shards", sources, **options) == expected


def test_each_layer_of_annotated_text_merges_in_shards(tmp_path, monkeypatch):
    sources = [tmp_path / f"{name}.vert" for name in "ab"]
    for shift, source in enumerate(sources):
        source.write_text(
            "".join(f"<s>\nw{n}s\tNNS\tw{n % 9}\n</s>\n" for n in range(shift * 7, 30 + shift * 7))
        )
    expected = vocabularies(tmp_path / "at-once", sources, segment_words=10)
    in_shards(monkeypatch, 1_500)
    assert vocabularies(tmp_path / "in-shards", sources, segment_words=10) == expected


@pytest.mark.parametrize(
    ("module", "rate", "cause"),
    [
        (vocabulary_shards, "MEMORY_PER_TERM", "3 terms that begin alike"),
        (revisions, "MEMORY_PER_LOG_BYTE", "documents"),
    ],
)
def test_too_little_memory_is_refused_and_the_parts_are_kept(tmp_path, monkeypatch, module, rate, cause):
    source, out = tmp_path / "a.txt", tmp_path / "index"
    source.write_text("three small words")
    in_shards(monkeypatch, 1 << 20)
    monkeypatch.setattr(module, rate, 1 << 30)
    with pytest.raises(wordkin.WordkinError, match=f"{cause}.*Raise --memory.*kept"):
        wordkin.index([source], out, memory="1G", threads=1)
    assert "resumed from an interrupted build: 1" in str(wordkin.index([source], out, memory="9T").report)


def test_add_leaves_segments_apart_where_the_vocabulary_is_too_large_to_renumber(tmp_path, monkeypatch):
    out = tmp_path / "index"
    corpus = wordkin.index([wordkin.Document("three small words", id="first")], out)
    monkeypatch.setattr(vocabulary_merging, "MEMORY_PER_PLACE", 1 << 30)
    corpus.add([wordkin.Document("two words", id="second")], memory="1G")
    assert [segment.words for segment in read_manifest(out).segments] == [3, 2]
    assert corpus.check().status == "ok"
    with pytest.raises(wordkin.WordkinError, match="renumbering a vocabulary of 4 terms"):
        corpus.remove(["first"], memory="1G")
