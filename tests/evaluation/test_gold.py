"""Gold files as users save them."""

import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin.errors import WordkinError
from wordkin.evaluation import gold
from wordkin.evaluation.gold import read_rows

ROWS = [["café", "ice cream", "1"], ["big", "large", "2", "huge"]]
CLEAN = "café\tice cream\t1\nbig\tlarge\t2\thuge\n"


def rows_of(tmp_path, content, least=3):
    (tmp_path / "gold.tsv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_rows(tmp_path / "gold.tsv", least, "two words and a number")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\t", ", "),
        CLEAN.replace("\t", ";") + ";;;\n",
        "sep=|\n" + CLEAN.replace("\t", "|"),
        "\n\t\t\n" + CLEAN.replace("\n", "\t\t\n\n"),
        "# Ratings, 2020; by us\n" + CLEAN,
        "Word 1\tWord 2\tScore\n" + CLEAN,
        "\tcafé\t\tice cream\t1\n\tbig\t\tlarge\t2\thuge",
        '"café","ice cream","1",""\n"big","large","2","huge"',
    ],
)
def test_usual_ways_of_saving_give_the_same_rows(tmp_path, content):
    assert rows_of(tmp_path, content) == ROWS


@pytest.mark.parametrize(
    ("content", "least", "row"),
    [
        ("sun  moon 4.5", 3, ["sun", "moon", "4.5"]),
        ("sun;moon;4,5", 3, ["sun", "moon", "4,5"]),
        ('"Yes," he ___.\tsaid\tran', 3, ['"Yes," he ___.', "said", "ran"]),
        ('"Yes, he; she ___.",said,ran', 3, ["Yes, he; she ___.", "said", "ran"]),
        ("3,000 men|women", 1, ["3,000 men|women"]),
        ("#tag\tword", 2, ["#tag", "word"]),
    ],
)
def test_separators_inside_cells(tmp_path, content, least, row):
    assert rows_of(tmp_path, content, least) == [row]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("My ratings\n" + CLEAN, "line 1 .* If it is a title"),
        (CLEAN + "\nsun\t\t3\n", "line 4 fills 2 of its first 3 columns.* two words and a number"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("a\tb\t1".encode("utf-16-le"), "not UTF-8"),
        ("\n\n", "has no rows"),
    ],
)
def test_messages_name_the_cause(tmp_path, content, message):
    with pytest.raises(WordkinError, match=message):
        rows_of(tmp_path, content)


def test_missing_and_oversized_files(tmp_path, monkeypatch):
    with pytest.raises(WordkinError, match="Check the path"):
        read_rows(tmp_path / "none.tsv", 1, "a term")
    monkeypatch.setattr(gold, "MAX_BYTES", 10)
    with pytest.raises(WordkinError, match="larger than the limit"):
        rows_of(tmp_path, CLEAN)


def test_standard_input_and_lists(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_rows("-", 3, "words") == ROWS
    assert read_rows([("café", "ice cream", 1), (), ROWS[1]], 3, "words") == ROWS


@given(st.binary() | st.lists(st.sampled_from([*'\t,;" \r\n#a', "sep="])).map("".join), st.integers(1, 3))
def test_any_bytes_give_full_rows_or_a_message(tmp_path, content, least):
    with suppress(WordkinError):
        assert all(len(row) >= least and all(row) for row in rows_of(tmp_path, content, least))
