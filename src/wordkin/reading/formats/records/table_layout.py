"""Finds the separator and the header row of a CSV file or a similar table."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

HEAD_LINES = 30
_SEPARATOR_LINE = re.compile(r'"?sep=([^" ])"?[,;\t]*\s*', re.IGNORECASE)
_LONGEST_HEADER = 1 << 20

RowTest = Callable[[list[str]], bool]


class HeadRow(NamedTuple):
    """One of a table's first rows, split by one candidate separator."""

    cells: list[str]
    separator: str
    start: int  # the lines that it takes, counted from 0
    end: int

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def declared_separator(line: str) -> str | None:
    """Return the separator that a line such as sep=; declares for Excel."""
    found = _SEPARATOR_LINE.fullmatch(line)
    return found[1] if found else None


def head_rows(lines: Sequence[str], separators: str) -> list[HeadRow]:
    """Parse the first lines once for each candidate separator, and return all those rows."""
    lines = [line[:_LONGEST_HEADER] for line in lines]
    if lines and (declared := declared_separator(lines[0])):
        separators, lines[0] = declared, ""
    return [row for separator in separators for row in _rows(lines, separator)]


def first_row(rows: Sequence[HeadRow], fits: RowTest) -> HeadRow | None:
    """Return the earliest row that passes `fits`, split by the separator that gives it most cells."""
    fitting = (row for row in rows if fits(row.cells))
    return min(fitting, key=lambda row: (row.start, -len(row.cells)), default=None)


def find_header(rows: Sequence[HeadRow], wanted: Sequence[str]) -> HeadRow | None:
    """Return the first row with a wanted column, or else the fullest row of the commonest width."""
    names = {name.strip().casefold() for name in wanted}
    if header := first_row(rows, lambda cells: not names.isdisjoint(map(str.casefold, cells))):
        return header
    shapes = [(row.separator, len(row.cells)) for row in rows]

    def likeness(row: HeadRow) -> tuple[bool, int, int]:
        return row.filled > 1, shapes.count((row.separator, len(row.cells))), row.filled

    return max(rows, key=likeness, default=None)


def separator_of(rows: Sequence[HeadRow], fits: RowTest) -> str | None:
    """Choose the separator of a table without a header: a tab, or else the one that fits most rows."""
    if any(row.separator == "\t" and row.filled > 1 for row in rows):
        return "\t"
    fitting = [row.separator for row in rows if fits(row.cells)]
    return max(fitting, key=fitting.count, default=None)


def _rows(lines: Sequence[str], separator: str) -> Iterator[HeadRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield HeadRow(cells, separator, start, reader.line_num)
            start = reader.line_num
    except csv.Error:  # a cell past the module's limit is no header
        return
