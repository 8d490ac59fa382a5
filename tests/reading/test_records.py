"""JSON Lines, JSON, CSV, TSV and Parquet."""

import datetime
import gzip
import json

import numpy
import pyarrow
import pyarrow.parquet
import pytest
from reading.reading_support import count, passages, read, texts, write

from wordkin import Document
from wordkin.errors import WordkinError
from wordkin.reading.notes import Notes

any_format = pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "parquet"])
json_formats = pytest.mark.parametrize("suffix", ["jsonl", "json"])


def save(folder, suffix, records):
    path = folder / f"a.{suffix}"
    if suffix == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path, row_group_size=2)
        return path
    if suffix == "csv":
        rows = [records[0].keys(), *(record.values() for record in records)]
        return write(path, "\n".join(",".join(f'"{cell or ""}"' for cell in row) for row in rows))
    return write(path, json.dumps(records) if suffix == "json" else "\n".join(map(json.dumps, records)))


@any_format
def test_text_id_and_metadata(tmp_path, suffix):
    records = [{"ID": "x", "Text": "a\r\nb", "year": 1990}, {"ID": None, "Text": "c", "year": None}]
    assert [(each.id, each.paragraphs, each.fields) for each in read(save(tmp_path, suffix, records))] == [
        ("x", ["a", "b"], {"year": "1990"}),
        (f"a.{suffix}:2", ["c"], {}),
    ]


@any_format
def test_chosen_fields(tmp_path, suffix):
    path = save(tmp_path, suffix, [{"url": "u", "title": "Head", "body": "one\ntwo"}])
    with pytest.raises(WordkinError, match=r"no field called 'text'.*url, title, body.*--text-field"):
        read(path)
    with pytest.raises(WordkinError, match=r"no field called 'key'.*--id-field"):
        read(path, text_field="body", id_field="key")
    (passage,) = passages(path, text_field=["title", "body"], id_field="url", lines="wrapped")
    assert (passage.id, passage.text) == ("u", b"Head\none\rtwo")


@any_format
def test_records_without_text_are_counted(tmp_path, suffix):
    records = [{"n": 1, "text": text} for text in (None, "", " \n", "kept")]
    notes = Notes()
    assert texts(save(tmp_path, suffix, records), notes) == [["kept"]]
    assert count(notes, "records without text") == 3


@json_formats
def test_nested_and_odd_values(tmp_path, suffix):
    record = {"doc": {"body": ["a\ud800", "b"], "by": {"name": "N"}}, "tags": [1, True], "x": float("nan")}
    (document,) = read(save(tmp_path, suffix, [record]), text_field="doc.body")
    assert document.paragraphs == ["a\ufffd", "b"]
    assert document.metadata[:-1] == [("doc.by.name", "N"), ("tags", "1"), ("tags", "true")]


@json_formats
def test_unicode_line_separators_end_no_record(tmp_path, suffix):
    (passage,) = passages(write(tmp_path / f"a.{suffix}", '{"text": "a\u2028b\x85c"}'))
    assert passage.text.decode() == "a\u2028b\x85c"


@pytest.mark.parametrize(
    "line",
    [
        '{"text": "a',
        "[1]",
        '{"text": {"a": 1}}',
        '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}",
        "[" * 100_000,
        json.dumps({"text": "a", "x": [1] * 10_001}),
    ],
    ids=["broken", "no object", "nested text", "deep", "very deep", "wide"],
)
def test_a_bad_line_is_named_or_skipped(tmp_path, line):
    path = write(tmp_path / "a.jsonl", f'{{"text": "one"}}\n{line}\n{{"text": "two"}}')
    with pytest.raises(WordkinError, match=r"a\.jsonl, line 2: .*--skip-bad"):
        read(path)
    notes = Notes()
    assert texts(path, notes, skip_bad=True) == [["one"], ["two"]]
    assert count(notes, "bad records") == 1


@pytest.mark.parametrize(
    "content",
    ['["a", "b"]', '{"text": "a"}\n{"text": "b"}', '{"n": 2, "data": [{"text": "a"}, {"text": "b"}]}'],
)
def test_the_shapes_of_a_json_file(tmp_path, content):
    assert texts(write(tmp_path / "a.json", content)) == [["a"], ["b"]]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_named_as_json_lines_gets_advice(tmp_path, indent):
    with pytest.raises(WordkinError, match="--input-format json"):
        read(write(tmp_path / "a.jsonl", json.dumps([{"text": "a"}], indent=indent)))


@pytest.mark.parametrize("rest", ["", '{"text": ', '{"text": "b"} {', "[" * 100_000], ids=len)
def test_a_broken_array_names_the_line(tmp_path, rest):
    with pytest.raises(WordkinError, match=r"a\.json, line 2: "):
        read(write(tmp_path / "a.json", '[{"text": "a"},\n' + rest))


@pytest.mark.parametrize(
    "content",
    [
        'year,text\n1990,"a, b"\n1991,c\n',
        "year;text\n1990;a, b\n1991;c\n",
        "year\ttext\n1990\ta, b\n1991\tc\n",
        'year , Text ,\n\n1990, "a, b",\n,,\n1991,c\n\n',
        "sep=;\nyear;text\n1990;a, b\n1991;c\n",
        'Speeches, 1990 on\n\nyear;text\n1990;"a, b"\n1991;c\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert [(each.id, each.paragraphs, each.fields) for each in read(write(tmp_path / "a.csv", content))] == [
        ("a.csv:1", ["a, b"], {"year": "1990"}),
        ("a.csv:2", ["c"], {"year": "1991"}),
    ]


def test_a_quoted_cell_of_a_megabyte(tmp_path):
    path = write(tmp_path / "a.csv", 'text,n\n"' + 'he said ""no""\r\n' * 70_000 + '",1\nlast,2\n')
    assert texts(path) == [['he said "no"'] * 70_000, ["last"]]


def test_tsv_whose_quotes_are_only_text(tmp_path):
    path = write(tmp_path / "a.tsv", 'n\ttext\n1\t"No," she said\n2\t"Open\n3\tlast\n')
    assert texts(path) == [['"No," she said'], ['"Open'], ["last"]]


@pytest.mark.parametrize(("bad", "cause"), [("2,a, b", "3 cells"), ('2,"open', "not closed")])
def test_a_bad_row_is_named_or_skipped(tmp_path, bad, cause):
    path = write(tmp_path / "a.csv", f"n,text\n1,one\n{bad}\n")
    with pytest.raises(WordkinError, match=f"line 3: .*{cause}"):
        read(path)
    assert texts(path, skip_bad=True) == [["one"]]


def test_parquet_is_split_by_row_groups_and_may_be_compressed(tmp_path):
    records = [{"text": f"w{n}", "day": datetime.date(2020, 1, 2), "image": b"\xff"} for n in range(7)]
    path = save(tmp_path, "parquet", records)
    documents = read(path, part_bytes=1)
    assert documents == read(path)
    assert (documents[6].id, documents[6].fields) == ("a.parquet:7", {"day": "2020-01-02"})
    assert texts(write(tmp_path / "b.parquet.gz", gzip.compress(path.read_bytes()))) == texts(path)
    with pytest.raises(WordkinError, match=r"c\.parquet cannot be read"):
        read(write(tmp_path / "c.parquet", path.read_bytes()[:-9]), part_bytes=1)


@any_format
def test_strings_that_look_missing_are_values(tmp_path, suffix):
    codes = ["NA", "nan", "null", "NULL", "N/A", "None"]
    path = save(tmp_path, suffix, [{"text": "a", "code": code} for code in codes])
    assert [each.fields for each in read(path)] == [{"code": code} for code in codes]


def test_missing_objects_are_no_values():
    import pandas

    missing = [None, float("nan"), numpy.float32("nan"), pandas.NA, pandas.NaT, numpy.datetime64("NaT", "s")]
    given = {
        "share": numpy.float32(0.1),
        "at": numpy.array(["2020-01-02"], "datetime64[ns]"),
        "ok": numpy.True_,
    }
    (document,) = read([Document("a", metadata={"missing": missing, **given})])
    assert document.fields == {"share": "0.1", "at": "2020-01-02T00:00:00.000000000", "ok": "true"}


def test_single_precision_in_parquet_gains_no_digits(tmp_path):
    table = pyarrow.table({"text": ["a"], "share": pyarrow.array([0.1], pyarrow.float32())})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")[0].fields == {"share": "0.1"}


@any_format
def test_a_blank_record_with_an_id_is_passed_on(tmp_path, suffix):
    path = save(
        tmp_path,
        suffix,
        [{"id": "a", "n": 1, "text": ""}, {"id": None, "n": 2, "text": ""}, {"id": "c", "n": 3, "text": "x"}],
    )
    assert [(passage.id, passage.text) for passage in passages(path)] == [("a", b""), ("c", b"x")]


def test_runs_of_formatted_text_are_one_text(tmp_path):
    runs = [["un", {"type": "bold", "text": "real"}, " now"], [{"text": "One."}, {"text": "Two."}]]
    assert texts(save(tmp_path, "json", [{"text": each} for each in runs])) == [
        ["unreal now"],
        ["One.", "Two."],
    ]
