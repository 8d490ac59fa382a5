"""Gold files and lists of words, as users save them."""

import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading.reading_support import workbook, write

from wordkin.errors import WordkinError
from wordkin.reading import small_tables
from wordkin.reading.small_tables import read_rows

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
    monkeypatch.setattr(small_tables, "MAX_BYTES", 10)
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


TERMS = [("study", "VERB"), ("Study", "noun"), ("ice cream", None)]


@pytest.mark.parametrize(
    "content",
    [
        "study\tVERB\nStudy\tnoun\nice cream\n",
        "study,VERB\nStudy, noun\nice cream,\n",
        "My list\n\nTerm;Note;POS\nstudy;x;VERB\nStudy;;noun\nice cream;y\n",
        "pos,term\nVERB,study\nnoun,Study\n,ice cream\n",
    ],
)
def test_terms_keep_their_spelling_and_their_part_of_speech(tmp_path, content):
    assert small_tables.read_terms(write(tmp_path / "terms.txt", content)) == (TERMS, ())


def test_a_column_that_holds_no_part_of_speech_is_ignored_with_a_warning(tmp_path):
    terms = small_tables.read_terms(write(tmp_path / "terms.txt", "study\t120\n3,000 men\t7\n"))
    assert terms.rows == [("study", None), ("3,000 men", None)]
    assert "line 1 has '120'" in terms.warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# Solr\nthe\n#old\nof | Snowball\n"),
        ("a.csv", "the,120\nof,90\n"),
        ("a.txt", "Word\tCount\nthe\t120\nof\t90\n"),
        ("a.txt", '"the";\n"of";\n;\n'),
    ],
)
def test_stop_lists(tmp_path, name, content):
    assert small_tables.read_words(write(tmp_path / name, content), "--stop-list") == ("the", "of")


def test_excel_files_are_small_tables(tmp_path):
    path = workbook(tmp_path / "a.xlsx", List=[["My list"], [], ["term", "pos"], *TERMS], Empty=[])
    assert small_tables.read_terms(path) == (TERMS, ())
    assert small_tables.read_words(path, "--stop-list") == ("study", "Study", "ice cream")
    assert read_rows(workbook(path, Gold=[["sun", "moon", 4.5]]), 3, "words") == [["sun", "moon", "4.5"]]
    with pytest.raises(WordkinError, match="several sheets: One, Two"):
        read_rows(workbook(path, One=[["a"]], Two=[["b"]]), 1, "words")


def test_rows_by_the_names_of_their_columns(tmp_path):
    content = '\ufeffMy labels\r\nLine; Sense;sense\r\n"# a\r\nb";;one\r\n;;\r\nc\r\n'
    rows = small_tables.read_named_rows(write(tmp_path / "a.csv", content), ["line", "sense"], "labels")
    assert [cells for _, cells in rows] == [{"line": "# a\nb", "sense": "one"}, {"line": "c", "sense": ""}]
    assert rows[1][0].endswith("a.csv, line 6")
    path = workbook(tmp_path / "a.xlsx", One=[["Title"], ["Line", "Sense"], ["# a", 1]])
    assert small_tables.read_named_rows(path, ["sense"], "labels")[0][1] == {"line": "# a", "sense": "1"}
    with pytest.raises(WordkinError, match=r"no header with the columns word.*It needs: labels"):
        small_tables.read_named_rows(path, ["word"], "labels")
