"""Excel workbooks: a record to a row.

The XML is streamed, and only filled cells are held. openpyxl's own reader holds all shared strings, and pads
each row up to its last styled cell, which may lie in column XFD. It is used for the number formats.
"""

import datetime
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, count, islice
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZipFile

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import open_package, past_limit, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import as_string
from wordkin.reading.formats.office import Item, PartReader, elements, related_parts
from wordkin.reading.formats.records.conversion import Record, fold, record_passages, row_fields, text_fields
from wordkin.reading.formats.records.table_layout import HEAD_LINES, HeadRow, find_header

MAX_COLUMNS = 1 << 14  # Excel's own
NO_RESULT = "Excel formulas without a stored result left out (open and save the file in Excel)"
_HIDDEN_ROWS = "rows read although their worksheet hides them (delete them to leave them out)"
_LONGEST_CELL = 1 << 20  # characters; Excel allows 32,767
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

Cells = dict[int, str]  # the filled ones, by column
NumberedRow = tuple[int, Cells]


def read(source: Input) -> Iterator[Passage]:
    return record_passages(
        source, lambda opened: records(opened, text_fields(opened.options), opened.file.in_folder)
    )


def records(source: Input, wanted: Sequence[str] = (), optional: bool = False) -> Iterator[Record]:
    """Yield the rows of each sheet with a `wanted` column, or else of the first, unless `optional`."""
    tables = []
    numbers = count(1)
    with _sheets(source) as sheets:
        for title, rows in sheets:
            head = list(islice(rows, HEAD_LINES))
            columns = sorted({column for _, cells in head for column in cells})
            padded = [[cells.get(column, "") for column in columns] for _, cells in head]
            if header := find_header([HeadRow(row, "", n, n + 1) for n, row in enumerate(padded)], wanted):
                tables.append((title, header, head[header.start][1], chain(head[header.end :], rows)))
        chosen = [table for table in tables if set(map(fold, wanted)) & set(map(fold, table[1].cells))]
        chosen = chosen or tables[: not optional]
        for table in tables:
            title, header, names, body = table
            place = f"{source.file.label}: {title}"
            if table not in chosen:
                source.notes.add(
                    "worksheets without the text column skipped (name it with --text-field)", place
                )
                continue
            source.notes.add("lines above a table's header skipped", place, count=header.start)
            for row, cells in body:
                if len(cells) > 1 and cells == names:
                    source.notes.add("repeated table headers skipped", source.place(row))
                    continue
                named = [column for column in cells if column in names]
                fields = row_fields([names[column] for column in named], [cells[column] for column in named])
                # The first row shows the columns, also those that it leaves empty.
                number = next(numbers)
                yield Record(number, row, dict.fromkeys(names.values() if number == 1 else (), "") | fields)


def sheet_rows(source: Input) -> Iterator[tuple[str, int, Cells]]:
    """Yield each row that holds anything, with the title of its sheet and its number."""
    with _sheets(source) as sheets:
        for title, rows in sheets:
            yield from ((title, number, cells) for number, cells in rows)


@contextmanager
def _sheets(source: Input) -> Iterator[list[tuple[str, Iterator[NumberedRow]]]]:
    """Open a workbook, and give the title and the rows of each visible worksheet."""
    with (
        reading_as(source, "an Excel workbook"),
        open_package(source) as package,
        SpooledTemporaryFile(16 << 20) as spool,
    ):
        main = related_parts(package)["officeDocument"]
        parts, listed = (
            related_parts(package, main),
            elements(package, main, "sheets/sheet", "workbook/workbookPr"),
        )
        from_1904 = any(each.get("date1904") in ("1", "true") for each in listed["workbook/workbookPr"])
        styles = [partial(_number, code, from_1904) for code in _number_formats(package, parts.get("styles"))]
        strings = _SharedStrings(source, spool, package, parts.get("sharedStrings"))
        sheets = []
        for sheet in listed["sheets/sheet"]:
            if sheet.get("state", "visible") != "visible":
                source.notes.add("hidden worksheets skipped", f"{source.file.label}: {sheet['name']}")
            else:
                sheets.append(
                    (sheet["name"], _Rows(source, strings, styles).read(package, parts[sheet["id"]]))
                )
        yield sheets


def _number_formats(package: ZipFile, part: str | None) -> list[str]:
    """For each cell style, "date", "duration", the zeros that pad a code such as 007, or nothing."""
    formats = import_extra("openpyxl.styles.numbers", "office")
    if part is None:
        return []
    listed = elements(package, part, "numFmts/numFmt", "cellXfs/xf")
    codes = formats.BUILTIN_FORMATS | {
        int(each["numFmtId"]): each["formatCode"] for each in listed["numFmts/numFmt"]
    }
    kinds = {
        number: "duration"
        if formats.is_timedelta_format(code)
        else "date"
        if formats.is_date_format(code)
        else code * (set(code) == {"0"})
        for number, code in codes.items()
        if len(code) < 256
    }
    return [kinds.get(int(style.get("numFmtId", 0)), "") for style in listed["cellXfs/xf"]]


def _number(kind: str, from_1904: bool, text: str) -> str:
    """Spell a number as it was typed. Excel keeps a date as its midnight, and 15 digits of a number."""
    if kind in ("date", "duration"):
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

        with suppress(OverflowError, ValueError):  # too large for a date
            return _time(
                from_excel(float(text), MAC_EPOCH if from_1904 else WINDOWS_EPOCH, kind == "duration")
            )
    if text.lstrip("-").isdecimal():
        return text.zfill(kind.count("0"))
    return f"{float(text):.15g}"


def _time(value: object) -> str:
    at_midnight = isinstance(value, datetime.datetime) and value.time() == datetime.time()
    return as_string(value).removesuffix("T00:00:00" * at_midnight)


class _Texts(PartReader[Item]):
    """Gathers the text of a cell or a shared string, without the reading aids of Japanese."""

    _text = ""

    def text(self, text: str) -> None:
        if self.path[-1] in ("t", "v") and self.path[-2] != "rPh":
            self._text += text
            if len(self._text) > _LONGEST_CELL:
                raise ValueError(f"a cell is longer than the limit of {_LONGEST_CELL:,} characters")

    def take_text(self) -> str:
        text, self._text = self._text, ""
        return as_string(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text)


class _SharedStrings(_Texts[bytes]):
    """The texts to which cells refer by number. They go to disk if they are many."""

    def __init__(self, source: Input, spool: IO[bytes], package: ZipFile, part: str | None) -> None:
        super().__init__()
        self._source, self._spool, self._offsets, self._given = source, spool, array("I", [0]), 0
        for text in self.read(package, part) if part else ():
            self._offsets.append(self._offsets[-1] + spool.write(text))

    def closed(self, name: str) -> None:
        if name == "si":
            self.found.append(self.take_text().encode())

    def __getitem__(self, number: int) -> str:
        start, stop = self._offsets[number : number + 2]
        self._given += stop - start
        if self._given > limits.MAX_UNPACKED_BYTES:
            raise past_limit(self._source, "the text of its cells", limits.MAX_UNPACKED_BYTES)
        self._spool.seek(start)
        return self._spool.read(stop - start).decode()


class _Rows(_Texts[NumberedRow]):
    def __init__(
        self, source: Input, strings: _SharedStrings, styles: Sequence[Callable[[str], str]]
    ) -> None:
        super().__init__()
        self._source, self._strings, self._styles = source, strings, styles
        self._row = self._column = 0
        self._cells: Cells = {}
        self._cell: Mapping[str, str] = {}
        self._has_formula = self._is_hidden = False

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "c":
            self._cell, self._has_formula = attributes, False
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = _column_number(letters) if letters else self._column + 1
            if self._column > MAX_COLUMNS:
                raise ValueError(f"a sheet has more columns than the limit of {MAX_COLUMNS:,}")
        elif name == "f":
            self._has_formula = True
        elif name == "row":
            self._row, self._column, self._cells = int(attributes.get("r", self._row + 1)), 0, {}
            self._is_hidden = attributes.get("hidden") in ("1", "true")

    def closed(self, name: str) -> None:
        if name == "c" and (value := self._value(self.take_text())):
            self._cells[self._column] = value
        elif name == "row" and self._cells:
            self.found.append((self._row, self._cells))
            if self._is_hidden:  # mostly by a filter that was left on
                self._source.notes.add(_HIDDEN_ROWS, self._source.place(self._row))

    def _value(self, text: str) -> str:
        kind = self._cell.get("t", "n")
        if not text:
            if self._has_formula and kind != "str":
                self._source.notes.add_file(NO_RESULT, self._source.file.label)
            return ""
        if kind == "s":
            return self._strings[int(text)]
        if kind == "n":
            style = int(self._cell.get("s", 0))
            return self._styles[style](text) if style < len(self._styles) else _number("", False, text)
        if kind == "b":
            return as_string(text != "0")
        if kind == "d":
            return _time(datetime.datetime.fromisoformat(text)) if "-" in text else text
        return "" if kind == "e" else text  # an error such as #N/A is a missing value


@lru_cache(MAX_COLUMNS)
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1][:4]))
