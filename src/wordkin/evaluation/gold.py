"""Reads small tables of words that have no header: gold files and lists of queries."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from wordkin.errors import UsageError, WordkinError
from wordkin.reading.inputs import STDIN, printable
from wordkin.results import counted

Source = str | PathLike[str] | Iterable[Sequence[object]]

MAX_BYTES = 64 << 20
_SEPARATORS = "\t;, "  # not the bar, which parts the alternatives of a term
_LINES_SAMPLED = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_COMMENT = re.compile(r'\s*"?#(\s|$)')
_FIRST_HEADING = re.compile(r"(head ?word|word|term|target|sentence|cue)[ _]?1?", re.IGNORECASE)
_LATER_HEADING = re.compile(
    r"(synonym|answer|option|choice|distractor|rating|score|similarity|response)s?[ _]?\d*|(word|term)[ _]?2",
    re.IGNORECASE,
)


class Row(list[str]):
    """The cells of one row. `place` names it in a message."""

    def __init__(self, cells: Iterable[str], place: str) -> None:
        super().__init__(cell.strip() for cell in cells)
        self.place = place


def _lines(path: str | PathLike[str], label: str) -> list[str]:
    try:
        with Path(path).open("rb") if path != STDIN else sys.stdin.buffer as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WordkinError(f"Cannot read {label}: {cause}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise WordkinError(f"{label} is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 of English is valid UTF-8
        raise WordkinError(f"{label} is not UTF-8 text. Save it as tab-separated text or CSV, in UTF-8.")
    return [line.strip("\ufeff\n\x1a") for line in io.StringIO(text, newline=None)]


def _cells(line: str, separator: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True))
        except csv.Error:
            pass  # a quotation mark of the text itself
    return line.split(None if separator == " " else separator)


def _separator(lines: list[str], least_columns: int) -> str:
    """The first one that gives most rows their columns. One column may hold commas and spaces."""
    sample = [line for line in lines if line.strip(_SEPARATORS) and not _COMMENT.match(line)][:_LINES_SAMPLED]
    if least_columns > 1 and not any("\t" in line.strip() for line in sample):
        full = {mark: sum(len(_cells(line, mark)) >= least_columns for line in sample) for mark in ";,"}
        if any(full.values()):
            return max(full, key=full.__getitem__)
        if not any(mark in line for line in sample for mark in ";,|"):
            return " "
    return "\t"


def _file_rows(path: str | PathLike[str], label: str, least_columns: int) -> list[Row]:
    lines = _lines(path, label)
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0])) and declared[1] != '"':
        separator, lines[0] = declared[1], ""
    else:
        separator = _separator(lines, least_columns)
    return [
        Row(_cells(line, separator), f"{label}, line {number}")
        for number, line in enumerate(lines, 1)
        if not _COMMENT.match(line)
    ]


def _given_rows(source: object) -> list[Row]:
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise UsageError(f"Give the path of a file, or a list of rows, not {source!r}.")
    rows = []
    for number, row in enumerate(source, 1):
        cells = row if isinstance(row, Iterable) and not isinstance(row, str) else [row]
        rows.append(Row(("" if cell is None else str(cell) for cell in cells), f"Row {number}"))
    return rows


def _is_header(row: Row) -> bool:
    first, *later = filter(None, row)
    return bool(later and _FIRST_HEADING.fullmatch(first) and all(map(_LATER_HEADING.fullmatch, later)))


def read_rows(source: Source, least_columns: int, what: str) -> list[Row]:
    """The rows of a file ("-" is standard input) or of an iterable. `what` names the columns, for messages.

    Empty rows and columns, comments that start with "# " and a row of column names are left out.
    """
    if isinstance(source, str | PathLike):
        label = "standard input" if source == STDIN else printable(source)
        rows = _file_rows(source, label, least_columns)
    else:
        label, rows = "The list", _given_rows(source)
    rows = [row for row in rows if any(row)]
    rows = rows[1:] if rows and _is_header(rows[0]) else rows
    if not rows:
        raise WordkinError(f"{label} has no rows. Each row needs: {what}.")
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})[:least_columns]
    for row in rows:
        needed = [row[column] for column in used if column < len(row)]
        if len(needed) < least_columns or not all(needed):
            advice = ' If it is a title, delete it or start it with "# ".' if row is rows[0] else ""
            raise WordkinError(
                f"{row.place} fills {sum(map(bool, needed))} of its first "
                f"{counted(least_columns, 'column')}. Each row needs, with tabs between: {what}.{advice}"
            )
        row[:] = filter(None, row)
    return rows
