"""Reads the small tables that users keep: gold files, lists of terms, stop lists and review files."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordkin.errors import UsageError, WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.file_types import format_of, why_unread
from wordkin.reading.files.inputs import GO_ON, STDIN, BadInputError, Input, InputFile, printable_path
from wordkin.reading.formats.records.table_layout import (
    HEAD_LINES,
    RowTest,
    declared_separator,
    first_row,
    head_rows,
    separator_of,
)
from wordkin.reading.notes import Notes
from wordkin.structs import struct


@struct
class FileInMemory:
    """A file as a browser sends it. Its name shows its format and stands in messages, but is never opened."""

    name: str
    content: bytes


FilePath = str | PathLike[str] | FileInMemory
Source = FilePath | Iterable[Sequence[object]]
WordList = FilePath | Iterable[str]

MAX_BYTES = 64 << 20
_SEPARATORS = "\t;,"  # not the bar, which parts the alternatives of a term
_LINES_SAMPLED = 200
_MOST_COLUMNS = 200
_COMMENT = re.compile(r'\s*("?#(\s|$)|```)')
_FIRST_HEADING = re.compile(r"(head ?word|stop ?word|word|term|lemma|target|sentence|cue)s?[ _]?1?", re.I)
_TAG_HEADING = re.compile(r"u?pos|tag|part.of.speech|word.class", re.I)
_LATER_HEADING = re.compile(
    r"(synonym|answer|option|choice|distractor|rating|score|similarity|response|note|comment|count)s?[ _]?\d*"
    rf"|(word|term)[ _]?2|freq(uency)?|{_TAG_HEADING.pattern}",
    re.I,
)
_TAG = re.compile(r"[A-Z][A-Z0-9$]{0,7}|(?i:adj|adp|adv|aux|[cs]conj|det|intj|noun|num|part|pron|propn|verb)")


class Row(list[str]):
    """The cells of one row. `place` names it in a message."""

    def __init__(self, cells: Iterable[str], place: str) -> None:
        super().__init__(cell.strip().strip("\ufeff\u200b\x1a") for cell in cells)
        self.place = place


class Table(NamedTuple):
    label: str
    header: Row | None
    rows: list[Row]  # without empty ones and comments


class TermList(NamedTuple):
    rows: list[tuple[str, str | None]]  # each term as it was typed, and any part of speech
    warnings: tuple[str, ...]


def read_text(path: FilePath) -> str:
    """Read a small UTF-8 file, or standard input for "-". Line ends and any byte-order mark stay."""
    data = _bytes(path)
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:  # UTF-16 of English is valid UTF-8
            return data.decode()
    raise WordkinError(f"{_label(path)} is not UTF-8 text. Save it again as text or CSV, in UTF-8.")


def read_rows(source: Source, least_columns: int, what: str) -> list[Row]:
    """Return the filled cells of each row of a file or an iterable. `what` names the columns in errors."""
    table = read_table(source, lambda cells: len(cells) >= least_columns > 1, spaces=least_columns > 1)
    rows = _required(table, what)
    used = _used_columns(rows)[:least_columns]
    for row in rows:
        needed = [row[column] for column in used if column < len(row)]
        if len(needed) < least_columns or not all(needed):
            advice = ' If it is a title, delete it or start it with "# ".' if row is rows[0] else ""
            raise WordkinError(
                f"{row.place} fills {sum(map(bool, needed))} of its first {least_columns} "
                f"column{'s' * (least_columns > 1)}. Each row needs, with tabs between: {what}.{advice}"
            )
        row[:] = filter(None, row)
    return rows


def read_named_rows(path: FilePath, required: Sequence[str], what: str) -> list[tuple[str, dict[str, str]]]:
    """Return each row's place and its cells by column name. The header has the `required` names.

    Names are in lower case. Of two columns with one name, the first filled cell counts.
    """

    def is_header(cells: list[str]) -> bool:
        return set(required) <= set(map(str.casefold, cells))

    label = _label(path)
    rows = _excel_rows(path, label) if _is_excel(label) else _quoted_rows(path, label, is_header)
    start = next((number for number, row in enumerate(rows[:HEAD_LINES]) if is_header(row)), None)
    if start is None:
        raise WordkinError(f"{label} has no header with the columns {', '.join(required)}. It needs: {what}.")
    names = list(map(str.casefold, rows[start]))
    return [
        (
            row.place,
            dict.fromkeys(names, "")
            | {name: cell for name, cell in [*zip(names, row, strict=False)][::-1] if cell},
        )
        for row in rows[start + 1 :]
        if any(row)
    ]


def read_terms(source: Source) -> TermList:
    """Read a term from each row, and any part of speech from the second column."""
    table = read_table(source, _is_term_row)
    rows = _required(table, "a term, and perhaps its part of speech")
    used = _used_columns(rows)
    term_column = _named_column(table.header, _FIRST_HEADING, used[0])
    tag_column = _named_column(
        table.header, _TAG_HEADING, used[1] if len(used) > 1 and not table.header else -1
    )
    terms, ignored = [], []
    for row in rows:
        cells = dict(enumerate(row))
        if not (term := cells.pop(term_column, "")):
            raise WordkinError(f"{row.place} has no term. Fill it in, or delete the row.")
        tagged = table.header or _TAG.fullmatch(cells.get(tag_column, ""))
        terms.append((term, cells.pop(tag_column, None) or None if tagged else None))
        if any(cells.values()) and not table.header:
            ignored.append(f"{row.place} has {next(filter(None, cells.values()))[:40]!r}")
    warning = (
        f"Cells that are neither a term nor a part of speech are ignored in {len(ignored):,} of the rows"
    )
    return TermList(terms, (f"{warning}: {ignored[0]}.",) if ignored else ())


def read_words(source: WordList, option: str) -> tuple[str, ...]:
    """Read a word from each row. Comments start with "#" as in Solr's lists, or "|" as in Snowball's."""
    if not isinstance(source, str | PathLike | FileInMemory):
        return strings(source, option)
    table = read_table(source, _is_term_row)
    column = _named_column(table.header, _FIRST_HEADING, -1)
    cells = (row[column] if 0 <= column < len(row) else next(filter(None, row)) for row in table.rows)
    words = (cell.partition("|")[0].strip(' \t",;') for cell in cells)
    return tuple(word for word in words if word and not word.startswith("#"))


def strings(words: object, option: str) -> tuple[str, ...]:
    listed = tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
    if not all(isinstance(word, str) for word in listed):
        raise UsageError(f"{option} takes words as text, not {words!r}.")
    return listed


def _label(path: FilePath) -> str:
    if isinstance(path, FileInMemory):
        return path.name
    return "standard input" if path == STDIN else printable_path(path)


def _bytes(path: FilePath) -> bytes:
    if isinstance(path, FileInMemory):
        return path.content
    try:
        with Path(path).open("rb") if path != STDIN else nullcontext(sys.stdin.buffer) as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WordkinError(f"Cannot read {_label(path)}: {cause}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise WordkinError(f"{_label(path)} is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")
    return data


def read_table(source: Source, fits: RowTest, spaces: bool = False) -> Table:
    """Read a table and find any header. `fits` tells a rightly cut row; `spaces` lets spaces cut it."""
    if not isinstance(source, str | PathLike | FileInMemory):
        label, rows = "The list", _given_rows(source)
    elif _is_excel(label := _label(source)):
        rows = [row for row in _excel_rows(source, label) if not _COMMENT.match(next(filter(None, row), ""))]
    else:
        rows = _text_rows(source, label, fits, spaces)
    rows = [row for row in rows if any(row)]
    for number, row in enumerate(rows[:HEAD_LINES]):
        # Only what is narrower than a header can be a title above it.
        if _is_header(row) and all(sum(map(bool, above)) < sum(map(bool, row)) for above in rows[:number]):
            return Table(label, row, [later for later in rows[number + 1 :] if later != row])
    return Table(label, None, rows)


def _is_excel(name: str) -> bool:
    if why_unread(name):
        raise WordkinError(f"{name} is in a format that is not read. Save it as text, CSV or .xlsx.")
    return format_of(name) == "excel"


def _quoted_rows(path: FilePath, label: str, is_header: RowTest) -> list[Row]:
    """The rows of a CSV file from its header on. A quoted cell may span lines."""
    lines = list(io.StringIO(read_text(path).removeprefix("\ufeff"), newline=None))
    if not (header := first_row(head_rows(lines[:HEAD_LINES], _SEPARATORS), is_header)):
        return []
    reader = csv.reader(lines[header.start :], delimiter=header.separator, strict=True, skipinitialspace=True)
    rows, line = [], header.start + 1
    try:
        for cells in reader:
            rows.append(Row(cells, f"{label}, line {line}"))
            line = header.start + reader.line_num + 1
    except csv.Error:
        raise WordkinError(f"{label}, line {line} has a quoted cell that is not closed. Close it.") from None
    return rows


def _text_rows(path: FilePath, label: str, fits: RowTest, spaces: bool) -> list[Row]:
    lines = [line.strip("\ufeff\n\x1a") for line in io.StringIO(read_text(path), newline=None)]
    lines = ["" if _COMMENT.match(line) else line for line in lines]
    sample = list(islice(filter(str.strip, lines), _LINES_SAMPLED))
    if separator := declared_separator(lines[0]) if lines else None:
        lines[0] = ""
    else:
        # A line at a time, since a quotation mark here may be part of the text.
        head = [row for line in sample for row in head_rows([line], _SEPARATORS)]
        header = first_row(head, _is_header)
        separator = header.separator if header else separator_of(head, fits)
        if not separator and format_of(label) == "csv":
            separator = separator_of(head, lambda cells: len(cells) > 1)
        if not separator and spaces and not any(mark in line for line in sample for mark in ";,|"):
            separator = " "
    return [Row(_cells(line, separator or "\t"), f"{label}, line {n}") for n, line in enumerate(lines, 1)]


def _cells(line: str, separator: str) -> list[str]:
    if '"' in line:
        with suppress(csv.Error):  # a quotation mark of the text itself
            return next(csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True))
    return line.split(None if separator == " " else separator)


def _excel_rows(path: FilePath, label: str) -> list[Row]:
    from wordkin.reading.formats.records.excel import sheet_rows

    source = Input(InputFile(label, label, "excel"), io.BytesIO(_bytes(path)), ReadingOptions(), Notes())
    rows, titles = [], dict[str, None]()
    try:
        for title, number, cells in sheet_rows(source):
            titles[title] = None
            rows.append((number, cells))
    except BadInputError as error:
        raise WordkinError(str(error).replace(GO_ON, "Save it again, as .xlsx or CSV.")) from error
    if len(titles) > 1:
        raise WordkinError(f"{label} has several sheets: {', '.join(titles)}. Hide all but the one to read.")
    columns = sorted({column for _, cells in rows for column in cells})[:_MOST_COLUMNS]
    return [Row((cells.get(column, "") for column in columns), f"{label}, row {n}") for n, cells in rows]


def _given_rows(source: object) -> list[Row]:
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise UsageError(f"Give the path of a file, or a list of rows, not {source!r}.")
    rows = []
    for number, row in enumerate(source, 1):
        cells = row if isinstance(row, Iterable) and not isinstance(row, str) else [row]
        rows.append(Row(("" if cell is None else str(cell) for cell in cells), f"Row {number}"))
    return rows


def _is_header(cells: list[str]) -> bool:
    names = list(filter(None, cells))
    first = next((name for name in names if _FIRST_HEADING.fullmatch(name)), None)
    others = [name for name in names if name is not first]
    if first and any(_TAG_HEADING.fullmatch(name) and name.lower() != "tag" for name in others):
        return True
    return bool(others) and first is names[0] and all(map(_LATER_HEADING.fullmatch, others))


def _is_term_row(cells: list[str]) -> bool:
    """Whether cells are a term and its part of speech, and not a term with a comma in it."""
    return len(cells) > 1 and (not cells[1] or _TAG.fullmatch(cells[1]) is not None)


def _required(table: Table, what: str) -> list[Row]:
    if not table.rows:
        raise WordkinError(f"{table.label} has no rows. Each row needs: {what}.")
    return table.rows


def _used_columns(rows: list[Row]) -> list[int]:
    return sorted({column for row in rows for column, cell in enumerate(row) if cell})


def _named_column(header: Row | None, heading: re.Pattern[str], default: int) -> int:
    return next((column for column, name in enumerate(header or ()) if heading.fullmatch(name)), default)
