"""A damaged index gets a message that names the file."""

import dataclasses
import json
import random
import shutil

import numpy as np
import pytest
from front_support import records
from stored_text import each_byte_changed

import wordkin
from wordkin import Document, WordkinError
from wordkin.storage.files import Arrays, write_arrays
from wordkin.storage.manifest import read_manifest
from wordkin.storage.writer import writing

QUERIES = (
    lambda corpus: corpus.similar("cat"),
    lambda corpus: corpus.similar("we drank"),
    lambda corpus: corpus.compare("cat", "dog"),
    lambda corpus: corpus.affinity("salt", "pepper"),
    lambda corpus: corpus.collocates("tea"),
    lambda corpus: corpus.concordance("tea"),
)
MORE_QUERIES = (
    lambda corpus: corpus.concordance('[word="W.*"] [] [lc=".*m|sweet"]', where="year>1901"),
    lambda corpus: corpus.concordance("salt and pepper"),
    lambda corpus: corpus.frequencies("tea", by="year"),
    lambda corpus: corpus.frequencies(),
    lambda corpus: corpus.keywords(where="year<1903"),
    lambda corpus: corpus.changes("tea", where="year<1905"),
    lambda corpus: corpus.phrases(),
    lambda corpus: corpus.senses("salt"),
    lambda corpus: corpus.choose("cat", ["dog", "tea"]),
    lambda corpus: corpus.info(),
)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    documents = [Document(row["text"], metadata={"year": row["year"]}) for row in records(10, sentences=24)]
    return wordkin.build(documents, tmp_path_factory.mktemp("sound") / "index", segment_words=1200)


@pytest.fixture
def folder(sound, tmp_path):
    return shutil.copytree(sound.path, tmp_path / "index")


def each_file_damaged(folder, damage):
    for path in [*sorted(folder.glob("*.wk")), folder / "manifest.json"]:
        content = path.read_bytes()
        damage(path, content)
        yield path
        path.write_bytes(content)


def flip_a_bit(path, content):
    at = content.rindex(b"1") if path.suffix == ".json" else len(content) // 2
    path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])


def truncate(path, content):
    path.write_bytes(content[:-8])


def delete(path, content):
    path.unlink()


@pytest.mark.parametrize("damage", [flip_a_bit, truncate, delete])
def test_check_names_any_damaged_file(folder, damage):
    for path in each_file_damaged(folder, damage):
        with pytest.raises(WordkinError, match=path.name):
            wordkin.open(folder).check()
    assert wordkin.open(folder).check().files == len(list(folder.glob("*.wk")))


def test_check_names_all_damaged_files_at_once(folder):
    segments = sorted(folder.glob("segment-*"))
    for path in segments:
        flip_a_bit(path, path.read_bytes())
    with pytest.raises(WordkinError) as error:
        wordkin.open(folder).check()
    assert len(segments) > 1 and all(path.name in str(error.value) for path in segments)


@pytest.mark.parametrize("damage", [truncate, delete])
def test_a_short_or_missing_file_gives_the_right_answer_or_its_name(sound, folder, damage):
    answers = [query(sound) for query in QUERIES]
    for path in each_file_damaged(folder, damage):
        with pytest.raises(WordkinError, match=path.name):
            wordkin.open(folder).info()
        for query, answer in zip(QUERIES, answers, strict=True):
            try:
                assert query(wordkin.open(folder)) == answer
            except WordkinError as error:
                assert path.name in str(error)


def test_a_changed_byte_gives_the_right_answer_or_the_files_name(sound, folder):
    def everything(corpus):
        for query in (*QUERIES, *MORE_QUERIES):
            try:
                yield query(corpus)
            except WordkinError as error:
                yield error

    answers, noticed = list(everything(wordkin.open(folder))), set()
    assert [answer for answer in answers if isinstance(answer, WordkinError)] == []
    for path in each_byte_changed(folder):
        for found, answer in zip(everything(wordkin.open(folder)), answers, strict=True):
            if isinstance(found, WordkinError):
                assert path.name in str(found)
                noticed.add(path.name.partition("-")[0])
            else:
                assert found == answer
    assert noticed >= {
        "segment",
        "vocabulary",
        "documents",
        "fields",
        "terms",
        "neighbors",
        "vectors",
        "topics",
    }


def test_a_changed_byte_of_the_manifest_gives_the_right_answer_or_a_message(sound, folder):
    path, generator, answer = folder / "manifest.json", random.Random(0), sound.concordance("tea")
    content = path.read_bytes()
    # The format's version, at the start, is the one thing that the checksum does not cover.
    for at in [*range(40), *generator.sample(range(len(content)), 60)]:
        for bit in range(8) if at < 40 else [generator.randrange(8)]:
            path.write_bytes(content[:at] + bytes([content[at] ^ 1 << bit]) + content[at + 1 :])
            try:
                assert wordkin.open(folder).concordance("tea") == answer
            except WordkinError as error:
                assert path.name in str(error) or "is damaged" in str(error)  # as an older format's would be
    path.write_bytes(content)
    assert wordkin.open(folder).check().status == "ok"


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "manifest.json").write_text(json.dumps({"format_version": 99, "anything": "else"}))
    with pytest.raises(WordkinError, match=r"manifest\.json has format version 99.*Upgrade"):
        wordkin.open(folder)


def rewritten(folder, stored, key, change):
    arrays = dict(Arrays(folder, stored))
    return write_arrays(folder, stored.name.partition("-")[0], arrays | {key: change(arrays[key])})


@pytest.mark.parametrize("kind", ["segment", "vocabulary", "documents", "neighbors"])
def test_check_finds_files_that_disagree_though_their_checksums_hold(folder, kind):
    manifest = read_manifest(folder)
    with writing(folder, "test") as writer:
        if kind == "segment":
            first, *rest = manifest.segments
            bad = rewritten(folder, first.file, "form.positions", np.flip)
            changes = {"segments": (dataclasses.replace(first, file=bad), *rest)}
        elif kind == "vocabulary":
            bad = rewritten(folder, manifest.vocabularies["form"], "frequencies", lambda counts: counts + 1)
            changes = {"vocabularies": {"form": bad}}
        elif kind == "documents":
            bad = rewritten(folder, manifest.documents, "starts", lambda starts: starts // 2)
            changes = {"documents": bad}
        else:
            files = manifest.thesauri["default"].files
            bad = files["neighbors"] = rewritten(folder, files["neighbors"], "rows", lambda rows: rows + 2)
            changes = {}
        writer.commit(dataclasses.replace(manifest, **changes))
    with pytest.raises(WordkinError, match=f"{bad.name} is inconsistent"):
        wordkin.open(folder).check()
