"""Adding documents gives what a rebuild gives."""

import json

import pytest
from indexing.indexing_support import add, build, conllu
from reading.reading_support import write
from support import random_corpus, texts_of

from wordkin import Document
from wordkin.errors import WordkinError
from wordkin.reading import limits

NOTICE = "The same long notice closes each of these documents, and nobody has ever read it to the end."


def weekly_files(folder, kind):
    for week in range(3):
        corpus = random_corpus(week, documents=4, sentences=4, vocabulary=10 + 15 * week)
        if kind == "jsonl":
            rows = [
                {"text": text.title(), f"field{week}": n, "week": week}
                for n, text in enumerate(texts_of(corpus))
            ]
            content = "".join(json.dumps(row) + "\n" for row in rows)
        else:
            content = conllu(
                *(
                    " ".join(
                        f"{word}s/{word}/NOUN/{n}/{['obj', 'amod'][week % 2]}" for n, word in enumerate(words)
                    )
                    + " ././PUNCT/1/punct"
                    for document in corpus
                    for words in document
                )
            )
        yield write(folder / f"week{week}.{kind}", content)


@pytest.mark.parametrize("segment_words", [None, 9])
@pytest.mark.parametrize(
    ("kind", "options"),
    [("jsonl", {}), ("jsonl", {"keep_case": True, "tokens": r"\w\d"}), ("conllu", {})],
)
def test_adding_equals_a_rebuild(tmp_path, kind, options, segment_words):
    first, *later = weekly_files(tmp_path, kind)
    build(tmp_path / "grown", [first], **options)
    for source in later:
        grown = add(tmp_path / "grown", [source], segment_words=segment_words, threads=2)
    assert grown.contents() == build(tmp_path / "whole", [first, *later], **options).contents()
    assert {path.name for path in (tmp_path / "grown").glob("*.wk")} == {
        stored.name for stored in grown.index.manifest.files()
    }


def test_added_terms_are_found_among_the_old(tmp_path):
    old, new = ["m", "ab", "abcdefghij", "é"], ["a", "abcdefghi", "abcdefghijk", "zz", "ü", "m", "n"]
    build(tmp_path, [" ".join(old)])
    grown = add(tmp_path, [" ".join(new)])
    keys = grown.index.vocabulary("form").keys
    assert [keys.strings[term] for term in keys.order] == sorted({*old, *new}, key=str.encode)


@pytest.mark.parametrize("segment_words", [None, 2])
def test_indexed_documents_are_skipped_and_changed_ones_are_reported(tmp_path, monkeypatch, segment_words):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 50)
    monkeypatch.setattr(limits, "TEXT_RANGE_BYTES", 100)
    for name, text in {"a": "long text\n\n" * 40, "b": "second", "c": "third"}.items():
        write(tmp_path / f"in/{name}.txt", text)
    before = build(tmp_path / "index", [tmp_path / "in"])
    documents = before.documents()
    again = add(tmp_path / "index", [tmp_path / "in"], segment_words=segment_words)
    assert again.index.manifest == before.index.manifest
    assert again.notes.counts == {"documents skipped as already indexed": 3}

    write(tmp_path / "in/b.txt", "third")  # another indexed document's text
    write(tmp_path / "in/d.txt", "second")
    grown = add(tmp_path / "index", [tmp_path / "in"], segment_words=segment_words)
    assert grown.documents() == [*documents, "second"]
    assert grown.examples("as already indexed") == ["a.txt", "c.txt"]
    assert grown.examples("--replace") == ["b.txt"]
    assert grown.examples("duplicate") == ["d.txt"]


def test_documents_without_an_id_go_by_their_content(tmp_path):
    build(tmp_path, ["same words"])
    grown = add(tmp_path, ["same words", "same words", Document("more", "named")])
    assert [grown.index.documents.id(number) for number in range(3)] == ["document:1", "document:2", "named"]
    assert (grown.noted("already indexed"), grown.noted("duplicate")) == (1, 1)


def test_cleaning_changes_only_the_added_documents(tmp_path):
    build(tmp_path, [f"something any-\nhow\n{NOTICE}"], dehyphenate=True, drop_repeated=True)
    grown = add(tmp_path, [f"some-\nthing anyhow\n{NOTICE}", f"last\n{NOTICE}"])
    assert grown.spelled() == [f"something any-\nhow\n{NOTICE}", f"something anyhow\n{NOTICE}", "last"]


def test_a_failed_addition_changes_nothing(tmp_path):
    build(tmp_path / "index", ["raw text"])
    files = {path: path.read_bytes() for path in (tmp_path / "index").iterdir()}
    for name, content, message in [
        ("a.conllu", conllu("a//X/0/root"), "Parsed and unparsed"),
        ("a.jsonl", '{"text": "fine"}\n{broken\n', "line 2"),
    ]:
        with pytest.raises(WordkinError, match=message):
            add(tmp_path / "index", [write(tmp_path / name, content)])
        assert {path: path.read_bytes() for path in (tmp_path / "index").iterdir()} == files


def test_a_damaged_vocabulary_is_not_carried_into_the_new_one(tmp_path):
    name = build(tmp_path, ["some words"]).index.manifest.vocabularies["form"].name
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"words", b"wards"))
    with pytest.raises(WordkinError, match=name):
        add(tmp_path, ["more"])
