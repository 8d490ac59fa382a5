"""--dehyphenate and --drop-repeated, and what the report counts."""

import io
import json
import sys

import pytest
from indexing.indexing_support import build, conllu
from reading.reading_support import write

from wordkin import Document
from wordkin.errors import UsageError, WordkinError
from wordkin.reading import limits

NOTICE = "This notice stands at the head of every file, and says at some length that anyone may copy it."
SIZES = [{}, {"segment_words": 2, "threads": 2}]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("hyphen", ["-\n", "- \r\n  ", "\u2010\n", "\u00ad\n", "-\n\t"])
def test_a_broken_word_is_joined_only_if_the_corpus_has_it_whole(tmp_path, size, hyphen):
    write(
        tmp_path / "in/a.txt", f"Some{hyphen}thing about self{hyphen}determination, some-thing " + "x " * 80
    )
    write(tmp_path / "in/b.txt", "something else")
    built = build(tmp_path / "index", [tmp_path / "in"], dehyphenate=True, **size)
    assert built.words()[:6] == ["something", "about", "self", "determination", "some", "thing"]
    assert built.examples("joined") == ["Something"]
    assert build(tmp_path / "index", [tmp_path / "in"]).words()[:2] == ["some", "thing"]


def test_streams_are_cleaned_although_they_can_be_read_only_once(tmp_path, monkeypatch):
    texts = [f"{NOTICE}\nsome-\nthing", f"something\n{NOTICE}"]
    options = {"dehyphenate": True, "drop_repeated": True}
    documents = (Document(text, f"d{n}", {"n": n}) for n, text in enumerate(texts))
    given = build(tmp_path / "given", documents, **options)
    assert given.spelled() == [f"{NOTICE}\nsomething", "something"]
    assert (given.index.documents.id(1), given.index.documents.metadata(1)) == ("d1", {"n": "1"})
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    monkeypatch.chdir(tmp_path)
    assert build(tmp_path / "piped", [type(tmp_path)("-")], **options).spelled() == given.spelled()


@pytest.mark.parametrize("size", SIZES)
def test_a_repeated_paragraph_is_reported_or_kept_once(tmp_path, size):
    for number in range(30):
        notice = NOTICE.replace(", and", ",\nand")
        parts = [notice, "Chapter one", f"text {number}"]
        write(tmp_path / f"in/{number:02}.txt", "\n\n".join(parts[::-1] if number % 2 else parts) + "\n")
    kept = build(tmp_path / "kept", [tmp_path / "in"], **size)
    assert (len(kept.find("notice")), kept.noted("repeated paragraphs kept")) == (30, 29)
    dropped = build(tmp_path / "dropped", [tmp_path / "in"], drop_repeated=True, **size)
    assert (dropped.find("notice"), len(dropped.find("chapter one"))) == ([1], 30)
    assert dropped.notes.counts == {"repeated paragraphs dropped": 29}


def test_a_paragraph_repeats_however_it_is_wrapped(tmp_path):
    write(tmp_path / "in/a.txt", NOTICE)
    write(tmp_path / "in/b.txt", NOTICE.replace(", and", ",\nand") + "\n\nmore")
    assert build(tmp_path / "index", [tmp_path / "in"]).noted("repeated paragraphs kept") == 1
    assert build(tmp_path / "index", [tmp_path / "in"], drop_repeated=True).documents()[1] == "more"


def test_repeats_inside_one_long_document(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 150)
    source = write(tmp_path / "a.txt", "".join(f"{NOTICE}\n\npage {n}\n\n" for n in range(9)))
    built = build(tmp_path / "index", [source], drop_repeated=True, segment_words=3)
    assert (len(built.find("notice")), len(built.find("page")), len(built.spans())) == (1, 9, 1)


@pytest.mark.parametrize("option", ["dehyphenate", "drop_repeated"])
def test_tokenized_input_cannot_be_cleaned(tmp_path, option):
    with pytest.raises(UsageError, match="raw text"):
        build(tmp_path / "index", [write(tmp_path / "a.conllu", conllu("a//X/0/root"))], **{option: True})


@pytest.mark.parametrize("size", SIZES)
def test_the_report_counts_all_that_was_skipped_or_doubled(tmp_path, size):
    rows = [{"id": "r1", "text": "one two"}, {"text": None}, {"text": "?!"}, {"id": "r1", "text": "three"}]
    write(tmp_path / "in/rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows) + "{broken\n")
    files = {"a.txt": "same text", "b.txt": "same text", "empty.txt": "", "README": "no", "scan.pdf": "%PDF"}
    for name, content in files.items():
        write(tmp_path / "in" / name, content)
    built = build(tmp_path / "index", [tmp_path / "in"], skip_bad=True, **size)
    assert built.documents() == ["same text", "same text", "one two", "three"]
    assert built.examples("duplicate documents") == ["b.txt"]
    assert built.examples("share an id") == ["r1"]
    assert built.examples("without words") == ["rows.jsonl:3"]
    assert list(built.notes.counts.values()) == [1] * 8
    named = " ".join(built.examples(""))
    assert all(name in named for name in ["scan.pdf", "README", "empty.txt", "line 2", "line 5"])


@pytest.mark.parametrize("content", [None, "", " \n", "?! ... --"])
@pytest.mark.parametrize("options", [{}, {"dehyphenate": True, "drop_repeated": True}])
def test_a_corpus_without_words_leaves_no_index(tmp_path, content, options):
    (tmp_path / "in").mkdir()
    if content is not None:
        write(tmp_path / "in/a.txt", content)
    with pytest.raises(WordkinError, match="no words"):
        build(tmp_path / "new/index", [tmp_path / "in"], **options)
    assert not (tmp_path / "new").exists()


def test_metadata_reaches_the_index(tmp_path):
    write(tmp_path / "in/news/USA_2020.txt", "one")
    write(tmp_path / "in/novels/FRA_1999.txt", "two")
    sheet = write(tmp_path / "sheet.csv", "file;pages\nUSA_2020;\nFRA_1999;12\nstray;1\n")
    built = build(tmp_path / "index", [tmp_path / "in"], metadata=sheet, name_pattern="{country}_{year}")
    assert [built.index.documents.metadata(number) for number in (0, 1)] == [
        {"country": "USA", "year": "2020", "folder": "news"},
        {"country": "FRA", "year": "1999", "folder": "novels", "pages": "12"},
    ]
    assert list(built.index.documents.fields) == ["country", "folder", "pages", "year"]
    assert built.examples("name no document") == ["stray"]
