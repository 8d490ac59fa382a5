"""Reads a published frequency list: a table with a column of words and one of counts, among any others."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from wordkin.errors import WordkinError
from wordkin.reading.fields.numerals import read_number
from wordkin.reading.formats.records.table_layout import HEAD_LINES
from wordkin.reading.small_tables import Row, Source, read_table

_WORD_HEADING = re.compile(r"(head ?word|word|word.?form|form|term|lemma|type|token|item|key)s?", re.I)
_COUNT_HEADING = re.compile(r"(raw.|abs(olute)?.)?(counts?|freq(uency)?\.?|freq.?count|occurrences|n)", re.I)
_TOTAL = re.compile(r"\W*((grand )?total|sum|whole.corpus)\W*", re.I)
_MOST_COUNT = 10**15
_NEEDS = "It needs a column of words and one of whole counts. Among others, head them `word` and `count`."


class CountList(NamedTuple):
    label: str
    rows: list[tuple[str, int]]
    of_lemmas: bool  # as its header says


def _is_number(cell: str) -> bool:
    return any(read_number(cell, decimal) is not None for decimal in ".,")


def _is_entry(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(map(_is_number, cells))


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _counts(rows: list[Row], column: int) -> list[int] | Row:
    """Return a column's counts, with either mark between thousands, or else the first row without one."""
    faults = []
    for decimal in ".,":
        counts = []
        for row in rows:
            cell = _cell(row, column)
            number = None if cell[-4:-3] == decimal else read_number(cell, decimal)  # 12.000 is not 12
            if number is None or not 0 <= number <= _MOST_COUNT or number % 1:
                faults.append(row)
                break
            counts.append(int(number))
        else:
            return counts
    return faults[0]


def _is_rank(rows: list[Row], column: int) -> bool:
    """Whether a column counts up from 1, where a tie may repeat a rank."""
    ranks = _counts(rows, column)
    return (
        not isinstance(ranks, Row)
        and ranks[0] == 1 < ranks[-1]
        and all(rank in (before, place) for place, (before, rank) in enumerate(pairwise(ranks), 2))
    )


def read_counts(source: Source | Mapping[str, int]) -> CountList:
    """Read the words and counts. Columns go by their headings, or else by what they hold."""
    table = read_table(source.items() if isinstance(source, Mapping) else source, _is_entry, spaces=True)
    rows = [table.header, *table.rows] if table.header else table.rows
    head = rows[:HEAD_LINES]
    start = next((number + 1 for number, row in enumerate(head) if _is_header(row)), None)
    if start is None:
        start = next((number for number, row in enumerate(head) if _is_entry(row)), len(rows))
    header, rows = rows[start - 1] if start else [], rows[start:]
    rows = [row for row in rows if row != header]
    if not rows:
        raise WordkinError(f"{table.label} has no row with a word and a count. {_NEEDS}")
    sample, columns = rows[:200], range(max(map(len, rows[:200])))
    filled = [column for column in columns if any(_cell(row, column) for row in sample)]
    numeric = [c for c in filled if 2 * sum(_is_number(_cell(row, c)) for row in sample) > len(sample)]
    words = [c for c in _named(header, _WORD_HEADING) if c in filled] or [
        c for c in filled if c not in numeric
    ]
    counts = _named(header, _COUNT_HEADING)[:1] or [c for c in numeric if not _is_rank(rows, c)]
    if not words or len(counts) != 1:
        raise WordkinError(f"{table.label} does not show which columns to read. {_NEEDS}")
    if isinstance(found := _counts(rows, counts[0]), Row):
        raise WordkinError(
            f"{found.place} has {_cell(found, counts[0])[:40]!r} for a count. "
            "Keywords need whole counts, not rates."
        )
    listed = [(_cell(row, words[0]), count) for row, count in zip(rows, found, strict=True) if count]
    half = sum(found) / 2
    listed = [(word, count) for word, count in listed if count < half or not _TOTAL.fullmatch(word)]
    if not listed:
        raise WordkinError(f"{table.label} has no count above 0.")
    return CountList(table.label, listed, "lemma" in "".join(header[words[0] : words[0] + 1]).lower())


def _named(header: list[str], heading: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(header) if heading.fullmatch(name)]


def _is_header(row: Row) -> bool:
    return bool(_named(row, _WORD_HEADING) and _named(row, _COUNT_HEADING)) and not _is_entry(row)
