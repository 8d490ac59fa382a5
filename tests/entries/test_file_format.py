"""The text of an entries file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin import WordkinError
from wordkin.entries.entry import Citation, Entry, KeptLine, KeptSense, one_line
from wordkin.entries.file_format import Entries, format_entries, parse_entries

TEXT = """wordkin entries\t1
# Checked in May

entry\tbank\tNOUN
# Ask about the river
  sense\tmoney
    definition\tA firm that keeps money
    removed\t2
    example\ta.txt\tThe \tbank\t failed.
  sense\tshore\tdrafted
    draft\tb.txt\t\tBank\t\t2
"""

cells = st.text(max_size=8).map(one_line)
names = cells.filter(bool)
citations = st.builds(Citation, cells, cells.map("{} ".format), names, cells, st.integers(1, 3))
lines = st.lists(st.builds(KeptLine, st.sampled_from(["line", "example", "draft"]), citations), max_size=3)
senses = st.builds(KeptSense, names, cells, lines.map(tuple), st.just(False), st.integers(0, 2))
sense_lists = st.lists(senses, min_size=1, max_size=3, unique_by=lambda sense: sense.name.casefold())


def test_a_file_is_written_back_as_it_was_with_its_comments():
    entries = parse_entries(TEXT, "f")
    money, shore = entries.by_key["bank", "NOUN"].senses
    assert (money.definition, money.removed, money.drafted, shore.drafted) == (
        "A firm that keeps money",
        2,
        False,
        True,
    )
    assert shore.lines == (KeptLine("draft", Citation("b.txt", "", "Bank", "", 2)),)
    assert format_entries(entries) == TEXT


def test_what_an_editor_changes_makes_no_difference():
    saved = "\ufeff" + TEXT.replace("  ", "").replace("entry\t", "Entry\t").replace("\n", " \r\n\r\n")
    assert parse_entries(saved, "f") == parse_entries(TEXT, "f")


@given(st.lists(st.builds(Entry, names, st.none() | names, sense_lists.map(tuple)), max_size=3))
def test_any_entries_come_back_the_same(listed):
    entries = Entries({entry.key: entry for entry in listed})
    assert parse_entries(format_entries(entries), "f") == entries


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("entries\t1", "entries\t2", "line 1: A newer wordkin"),
        ("wordkin entries\t1", "term\tneighbor", "line 1: An entries file starts with"),
        ("# Ask about the river", "<<<<<<< HEAD", "line 5: A row starts with"),
        ("  sense\tmoney\n", "", "line 6: 'definition' belongs to a sense"),
        ("sense\tshore", "sense\tMoney", "line 10: The entry has a sense 'Money' already"),
        ("\tThe \tbank\t failed.", " The bank failed.", "line 9: 'example' is followed by 1 cells"),
        ("removed\t2", "removed\tsome", "line 8: 'some' is no count"),
        ("\t\t2\n", "\t\t2\nentry\tbank\tNOUN\n", "line 12: 'bank' has an entry already"),
        ("\t\t2\n", "\t\t2\nentry\tbook\n", "line 12: The entry for 'book', which ends here, has no sense"),
    ],
)
def test_a_faulty_row_is_named(old, new, problem):
    with pytest.raises(WordkinError, match=f"^f, {problem}"):
        parse_entries(TEXT.replace(old, new), "f")
