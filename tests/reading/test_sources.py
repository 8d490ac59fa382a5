"""Which files are read, in what order, under what ids and with what metadata."""

import datetime
import sys
from pathlib import Path

import pytest
from reading.reading_support import SAMPLES, count, read, row, texts, write

from wordkin.errors import UsageError, WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Document
from wordkin.reading.notes import Notes
from wordkin.reading.option_checks import checked_reading
from wordkin.reading.parts import read_part
from wordkin.reading.planning import plan_parts


def fill(folder, names):
    for name in names.split():
        write(folder / name, "word")
    return folder


def ids(sources, notes=None, **options):
    return [document.id for document in read(sources, notes, **options)]


def test_what_is_not_data_is_skipped_and_counted(tmp_path):
    fill(tmp_path, "a.txt wiki_00 .DS_Store ._a.txt p.JPG README.md LICENSE b.xls c.doc d.bin")
    fill(tmp_path, "old/wordkin.lock old/x.txt")
    notes = Notes()
    assert ids(tmp_path, notes) == ["a.txt", "wiki_00"]
    expected = {"hidden": 2, "images": 1, "README": 2, "spreads": 1, ".docx": 1, "unknown": 1, "indexes": 1}
    assert {words: count(notes, words) for words in expected} == expected
    assert ids(tmp_path / "README.md") == ids(tmp_path, include="README*") == ["README.md"]


def test_arguments_keep_their_order_and_folders_are_sorted(tmp_path):
    fill(tmp_path, "z.txt in/b.txt in/B.md in/a/c.txt in/é.txt")
    assert ids([tmp_path / "z.txt", tmp_path / "in"]) == ["z.txt", "B.md", "a/c.txt", "b.txt", "é.txt"]


def test_ids_are_lengthened_until_they_differ(tmp_path):
    fill(tmp_path, "x/in/a.txt y/in/a.txt y/in/b.txt")
    notes = Notes()
    sources = [tmp_path / "x/in", tmp_path / "y/in", tmp_path / "y/in/b.txt"]
    assert ids(sources, notes) == ["x/in/a.txt", "y/in/a.txt", "b.txt"]
    assert count(notes, "twice") == 1


def test_include_and_exclude(tmp_path):
    fill(tmp_path, "a.TXT b.md drafts/c.txt sub/d.txt e.dat")
    assert ids(tmp_path, include="*.txt", exclude=["drafts"]) == ["a.TXT", "sub/d.txt"]
    assert ids(tmp_path, include=["sub/**/*.txt", "*.dat"]) == ["e.dat", "sub/d.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_link_loops_and_broken_links_are_noted(tmp_path):
    (fill(tmp_path, "a.txt") / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    notes = Notes()
    assert ids(tmp_path, notes) == ["a.txt"]
    assert count(notes, "link") == 2


@pytest.mark.parametrize("name", ["nowhere", ""])
def test_a_missing_path_is_named(name):
    with pytest.raises(WordkinError, match=f"no file or folder '{name}'"):
        read(name)


def test_parsed_and_unparsed_files_are_refused_together(tmp_path):
    write(fill(tmp_path, "a.txt") / "b.conllu", row(1, "Go"))
    with pytest.raises(WordkinError, match=r"b\.conllu.*a\.txt.*--include"):
        plan_parts(tmp_path, ReadingOptions(), Notes(), 1000)
    assert ids(tmp_path, include="*.conllu") == ["b.conllu"]


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize("content", ["", "\ufeff \n\n"])
def test_an_empty_file_gives_no_documents(tmp_path, suffix, content):
    notes = Notes()
    assert read(write(tmp_path / f"a.{suffix}", content), notes) == []
    assert count(notes, "files without text") == 1


@pytest.mark.parametrize("ending", ["", ".txt"])
def test_metadata_from_the_name_and_the_folder(tmp_path, ending):
    fill(tmp_path, "speech/USA_75_2020.txt speech/other.txt")
    notes = Notes()
    first, _ = read(tmp_path, notes, name_pattern="{country}_{}_{year}" + ending)
    assert dict(first.metadata) == {"country": "USA", "year": "2020", "folder": "speech"}
    assert count(notes, "do not fit") == 1
    assert read(tmp_path / "speech")[0].metadata == [("folder", "speech")]
    with pytest.raises(WordkinError, match="No file name fits"):
        read(tmp_path, name_pattern="{a}+{b}")


@pytest.mark.parametrize(
    "sheet",
    [
        "file,year\na,1990\nb,\nlost,1992\n",
        "\ufeffMy novels;\r\n;\r\nyear; File \r\n1990;A.txt\r\n;sub\\b.txt\r\n1992;lost\r\n",
        "year,novel\n1990,a\n1991,lost\n,b\n",
        "My novels\n\nnovel\tyear\na\t1990\nb\t\nlost\t1992\n",
    ],
)
def test_a_sheet_is_joined_by_file_name(tmp_path, sheet):
    path = write(fill(tmp_path, "a.txt sub/b.txt z.txt") / "sheet.csv", sheet)
    notes = Notes()
    assert [each.fields for each in read(tmp_path, notes, metadata=path)] == [{"year": "1990"}, {}, {}]
    assert notes.examples["rows of the metadata sheet that name no document"] == ["lost"]
    assert notes.examples["documents with no row in the metadata sheet"] == ["z.txt"]


def test_a_sheet_is_joined_by_record_id(tmp_path):
    data = write(tmp_path / "a.jsonl", '{"id": 7, "text": "a", "year": 1}\n{"id": 8, "text": "b"}\n')
    sheet = write(tmp_path / "sheet.csv", "year,number\n1990,7\n1991,8\n1992,9\n")
    notes = Notes()
    documents = read(data, notes, metadata=sheet, metadata_key="Number", part_bytes=1)
    assert [each.fields for each in documents] == [{"year": "1990"}, {"year": "1991"}]
    assert count(notes, "name no document") == 1


@pytest.mark.parametrize(
    ("sheet", "key", "message"),
    [
        ("year,novel\n1990,z\n", None, "No row.*--metadata-key"),
        ("year,novel\n1990,a\n", "title", "columns are: year, novel"),
        ("file,year\na,1\na,2\n", None, "line 3.*twice"),
        (b"file,year\n\xe9,1\n", None, "not UTF-8"),
        ("", None, "no rows"),
    ],
)
def test_a_sheet_that_cannot_be_joined_says_why(tmp_path, sheet, key, message):
    with pytest.raises(WordkinError, match=message):
        read(fill(tmp_path, "a.txt"), metadata=write(tmp_path / "sheet.csv", sheet), metadata_key=key)


def test_documents_are_read_lazily():
    numbers = iter(range(1000))
    options = ReadingOptions()
    (part,) = plan_parts((Document(f"word {number}") for number in numbers), options, Notes(), 10)
    assert (part.portable, part.paths, part.size) == (False, (), 0)
    assert next(read_part(part, options, Notes())).text == b"word 0"
    assert next(numbers) == 1


def test_document_values_become_valid_strings():
    metadata = {"day": datetime.date(2020, 1, 2), "ok": True, "x": float("nan"), "\ud800": ["a", "\udc80"]}
    assert texts([Document("a\r\nb \ud800"), Document(" ")]) == [["a", "b \ufffd"]]
    (document,) = read(Document("a", 5, metadata))
    assert document.id == "5"
    assert document.metadata == [("day", "2020-01-02"), ("ok", "true"), ("\ufffd", "a"), ("\ufffd", "\ufffd")]


@pytest.mark.parametrize("sources", [[Document("a"), "b"], ["b", Document("a")], 5, [Document(b"a")]])
def test_sources_of_the_wrong_type_are_a_wrong_call(sources):
    with pytest.raises(UsageError):
        read(sources)


@pytest.mark.parametrize(
    "options",
    [
        {"input_format": "odt"},
        {"drop_lines": "("},
        {"drop_lines": "((a{999}){999}){999}"},
        {"tag_map": "VV*=verbal"},
        {"fallback_encoding": "klingon"},
        {"columns": "word,lema"},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"encoding_errors": "ignore"},
        {"lines": "words"},
        {"columns": "tag,lemma"},
        {"columns": "word,word"},
        {"name_pattern": "{a}{b}"},
        {"name_pattern": "{a"},
        {"metadata_key": "id"},
        {"text_field": [1]},
    ],
)
def test_options_that_cannot_work_are_refused(options):
    with pytest.raises(UsageError, match="--" + next(iter(options)).replace("_", "-")):
        checked_reading(ReadingOptions(**options))


def test_options_take_lone_strings_lists_and_paths():
    given = ReadingOptions(include="*.txt", text_field=["a", "b"], metadata=Path("sheet.csv"))
    assert given == ReadingOptions(include=("*.txt",), text_field=("a", "b"), metadata="sheet.csv")


def test_a_key_of_several_columns_matches_the_fields_of_documents(tmp_path):
    folder = fill(tmp_path / "texts", "USA_2019.txt USA_2020.txt FRA_2020.txt")
    rows = "Year,Country,speaker\n2019,usa,A\n2020,USA,B\n2019,FRA,C\n2020,,D\n"
    options = {"metadata": write(tmp_path / "sheet.csv", rows), "metadata_key": ["country", "year"]}
    documents = read(
        folder, notes := Notes(), name_pattern="{country}_{year}", keep_field="speaker", **options
    )
    assert {d.id: d.fields.get("speaker") for d in documents} == {
        "FRA_2020.txt": None,
        "USA_2019.txt": "A",
        "USA_2020.txt": "B",
    }
    assert (count(notes, "no row in the"), count(notes, "name no document")) == (1, 2)
    with pytest.raises(WordkinError, match="need fields of those names"):
        read(folder, **options)
