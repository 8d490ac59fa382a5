"""Parts and passages: bounded in size, and with no effect on what is read."""

import json
import pickle
import tracemalloc

import pytest
from reading.reading_support import passages, read, row, write

from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.notes import Notes
from wordkin.reading.parts import read_part
from wordkin.reading.planning import plan_parts

OPENINGS = {5: "# newdoc id = d5\n", 11: "\ufeff# newdoc\n", 20: "# newdoc id = d20\n# meta::year = 1\n\n"}
SPLITTABLE = {
    "a.jsonl": "".join(json.dumps({"text": f"é {n}"} if n % 7 else {"n": n}) + "\n\n" for n in range(40)),
    "a.txt": "".join(f"line é {n}\n" + "\n" * (n % 3) for n in range(40)),
    "a.conllu": "".join(OPENINGS.get(n, "") + row(1, f"w{n}") + row(2, "é") + "\n" for n in range(40)),
    "a.vrt": "".join(
        f"<doc>\n<text>\n<p>\nw\tw\tN{n}\n</p>\n</text>\n" + "</doc>\n" * (n % 2) for n in range(40)
    ),
}


def plan(sources, part_bytes, **options):
    return plan_parts(sources, ReadingOptions(**options), Notes(), part_bytes)


@pytest.mark.parametrize("name", SPLITTABLE)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("part_bytes", [1, 70, 200])
def test_the_size_of_a_part_changes_nothing(tmp_path, name, line_end, part_bytes):
    path = write(tmp_path / name, SPLITTABLE[name].replace("\n", line_end))
    options = {"lines": "documents"} if name == "a.txt" else {}
    whole, split = Notes(), Notes()
    assert len(plan(path, part_bytes, **options)) > 1
    assert read(path, split, part_bytes=part_bytes, **options) == read(path, whole, **options)
    assert split == whole


def test_errors_in_a_later_part_name_the_right_line(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"text": "a"}\r\n{"text": "a"}\r' * 15 + "{oops\n")
    with pytest.raises(WordkinError, match="line 31:"):
        read(path, part_bytes=50)


def test_small_files_are_grouped_and_a_changed_file_changes_its_part(tmp_path):
    paths = [str(write(tmp_path / f"{n}.txt", "word " * 8)) for n in range(5)]
    parts = plan(tmp_path, 100)
    assert [list(part.paths) for part in parts] == [paths[:2], paths[2:4], paths[4:]]
    assert [(part.size, part.portable) for part in parts] == [(80, True), (80, True), (40, True)]
    assert pickle.loads(pickle.dumps(parts)) == parts
    write(tmp_path / "4.txt", "other " * 8)
    same = [repr(old) == repr(new) for old, new in zip(parts, plan(tmp_path, 100), strict=True)]
    assert same == [True, True, False]


def test_standard_input_is_a_part_of_its_own(tmp_path):
    parts = plan([write(tmp_path / "a.txt", "a"), "-", write(tmp_path / "b.txt", "b")], 100)
    assert [part.portable for part in parts] == [True, False, True]


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("A wrapped\r\nline. More words\r\n\r\n", "More words"),
        ("Ask Mr. Smith for some words. ", "words."),
        ("这是一个句子。", "。"),
        ("no stops ", ("no", "stops")),
        ("é字", ("é", "字")),
    ],
)
def test_a_huge_text_is_cut_at_the_best_break_whatever_the_part_size(tmp_path, monkeypatch, unit, ending):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 100)
    monkeypatch.setattr(limits, "TEXT_RANGE_BYTES", 1000)
    path = write(tmp_path / "a.txt", unit * 800)
    found = passages(path)
    assert len(plan(path, 1)) > 1 == len(plan(path, 1 << 20))
    assert passages(path, part_bytes=1) == found
    assert [(each.id, each.continues) for each in found] == [("a.txt", n > 0) for n in range(len(found))]
    assert all(len(each.text) <= 100 and each.text.decode().endswith(ending) for each in found)
    assert "".join(b"".join(each.text for each in found).decode().split()) == "".join(unit.split()) * 800


def test_a_document_that_starts_blank_still_begins_in_its_first_part(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 100)
    monkeypatch.setattr(limits, "TEXT_RANGE_BYTES", 1000)
    (document,) = read(write(tmp_path / "a.txt", "\n" * 3000 + "word"), part_bytes=1)
    assert (document.paragraphs, document.metadata) == (["word"], [("folder", tmp_path.name)])


@pytest.mark.parametrize("lines", ["wrapped", "paragraphs", "documents"])
def test_a_corpus_on_one_line_streams(tmp_path, lines):
    path = write(tmp_path / "a.txt", b"Some more words. " * 1_500_000)
    options = ReadingOptions(lines=lines)
    (part,) = plan(path, 1 << 25, lines=lines)
    tracemalloc.start()
    words = sum(passage.text.count(b"words") for passage in read_part(part, options, Notes()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert words == 1_500_000
    assert peak < 12 << 20


def test_a_long_parsed_document_is_cut_between_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 100)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 50)
    found = passages(write(tmp_path / "a.conllu", (row(1, "a") + row(2, "b") + "\n") * 5))
    assert [(len(each.sentences), each.continues) for each in found] == [(2, False), (2, True), (1, True)]
