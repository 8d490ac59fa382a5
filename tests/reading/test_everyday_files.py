"""Files as they are downloaded, scraped and exported."""

import json

import pytest
from reading.reading_support import count, read, texts, write

import wordkin
from wordkin.errors import WordkinError
from wordkin.reading.notes import Notes


def test_a_folder_of_two_encodings_is_read_without_garbling_either(tmp_path):
    write(tmp_path / "a.txt", "café")
    write(tmp_path / "b.txt", "thé".encode("cp1252"))
    with pytest.raises(WordkinError, match=r"b\.txt.*--fallback-encoding"):
        read(tmp_path)
    assert texts(tmp_path, fallback_encoding="cp1252") == [["café"], ["thé"]]
    read(tmp_path, notes := Notes(), encoding="cp1252")
    assert [notes.examples[reason] for reason in notes.counts if "garbled" in reason] == [["a.txt"]]


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="windows-1251">', "cp1251", "привет"),
        ("<META http-equiv=Content-Type content='text/html; charset=Shift_JIS'>", "cp932", "日本①"),
        ('<!-- <meta charset="koi8-r"> --><meta charset=iso-8859-1>', "cp1252", "œuf"),
        ('<meta charset="iso-8859-1">', "utf-8", "café"),
        ('<meta charset="klingon">', "utf-8", "plain"),
    ],
)
def test_html_is_read_in_the_encoding_that_it_declares(tmp_path, declaration, encoding, text):
    assert texts(write(tmp_path / "a.html", f"{declaration}<p>{text}".encode(encoding))) == [[text]]


def test_lines_are_dropped_by_pattern(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "Hello\nTicket 12\nSee Ticket 9 too\n-- Ann"}))
    assert texts(path, notes := Notes(), drop_lines=[r"^Ticket \d+$", "^--"]) == [
        ["Hello", "See Ticket 9 too"]
    ]
    assert count(notes, "--drop-lines") == 2


@pytest.mark.parametrize("suffix", ["jsonl", "json"])
def test_whole_numbers_past_64_bits_are_kept(tmp_path, suffix):
    records = ({"id": 2**70 + n, "text": "a", "of": {"user": [-(2**64) - n]}} for n in (1, 2))
    found = read(write(tmp_path / f"a.{suffix}", "\n".join(map(json.dumps, records))))
    assert [(d.id, d.fields["of.user"]) for d in found] == [
        (str(2**70 + n), str(-(2**64) - n)) for n in (1, 2)
    ]


def test_parquet_times_in_nanoseconds_are_read(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    kind, time = arrow.timestamp("ns"), 86_400_000_001_999
    columns = {
        "text": ["a"],
        "at": arrow.array([time], kind),
        "all": arrow.array([[time]], arrow.list_(kind)),
    }
    parquet.write_table(arrow.table(columns), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")[0].fields == dict.fromkeys(
        ["at", "all"], "1970-01-02T00:00:00.000001"
    )


def test_wildcards_that_the_shell_left_are_expanded(tmp_path):
    for name in ("t2.txt", "t1.txt", "u.txt"):
        write(tmp_path / "[old]" / name, "word")
    assert [each.id for each in read(tmp_path / "[old]" / "t*.txt")] == ["t1.txt", "t2.txt"]
    with pytest.raises(WordkinError, match="There is no file"):
        read(tmp_path / "x*.txt")


def test_fields_can_be_chosen(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "a", "Year": 1, "raw": {"html": "b"}, "url": "c"}))
    assert read(path, drop_field=["raw", "u*"])[0].fields == {"Year": "1"}
    assert read(path, keep_field="year")[0].metadata == [("Year", "1")]


def test_a_bulky_field_is_reported_and_refused_early_if_it_cannot_fit(tmp_path):
    made = []

    def pages(number):
        for page in range(number):
            made.append(page)
            yield wordkin.Document("word", metadata={"html": f"{page}" + "x" * 30_000})

    notes = wordkin.index(pages(2), tmp_path / "few").report.notes
    assert [note.count for note in notes if "--drop-field html" in note.reason] == [2]
    with pytest.raises(WordkinError, match="--drop-field html"):
        wordkin.index(pages(20_000), tmp_path / "many", memory="400M")
    assert len(made) < 5_000


@pytest.mark.parametrize("given", [0, 1])
def test_an_error_of_the_caller_s_generator_is_passed_on(tmp_path, given):
    def documents():
        yield from [wordkin.Document("word")] * given
        raise ConnectionError("mine")

    with pytest.raises(ConnectionError, match="mine"):
        wordkin.index(documents(), tmp_path / "index")
    wordkin.index([wordkin.Document("word")], tmp_path / "index")


def test_only_paperwork_is_skipped_for_its_name(tmp_path):
    for name in (
        "LICENSE.txt",
        "LICENSE-MIT",
        "README_first.md",
        "licence-to-kill.txt",
        "copying_machines.txt",
    ):
        write(tmp_path / name, "word")
    assert [each.id for each in read(tmp_path)] == ["copying_machines.txt", "licence-to-kill.txt"]
