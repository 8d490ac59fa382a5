"""Excel workbooks, through openpyxl: a record to a row."""

import datetime
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count, islice
from typing import Any

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.containers import checked_package, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import as_string
from wordkin.reading.formats.records.conversion import Record, fold, record_passages, row_fields, text_fields
from wordkin.reading.formats.records.table_layout import HEAD_LINES, HeadRow, find_header

MAX_ROWS = 1 << 20  # Excel's own

NumberedRow = tuple[int, list[str]]


def read(source: Input) -> Iterator[Passage]:
    return record_passages(
        source, lambda opened: records(opened, text_fields(opened.options), opened.file.in_folder)
    )


def records(source: Input, wanted: Sequence[str] = (), optional: bool = False) -> Iterator[Record]:
    """The rows of every sheet that has a `wanted` column. Failing that, the first's, unless `optional`."""
    tables = []
    numbers = count(1)
    with _workbook(source) as workbook:
        for title, rows in _sheets(source, workbook):
            head = list(islice(rows, HEAD_LINES))
            width = max((len(cells) for _, cells in head), default=0)
            padded = [cells + [""] * (width - len(cells)) for _, cells in head]
            if header := find_header([HeadRow(row, "", n, n + 1) for n, row in enumerate(padded)], wanted):
                tables.append((title, header, chain(head[header.end :], rows)))
        chosen = [table for table in tables if set(map(fold, wanted)) & set(map(fold, table[1].cells))]
        chosen = chosen or tables[: not optional]
        for table in tables:
            title, header, body = table
            place = f"{source.file.label}: {title}"
            if table not in chosen:
                source.notes.add(
                    "worksheets without the text column skipped (name it with --text-field)", place
                )
                continue
            source.notes.add("lines above a table's header skipped", place, count=header.start)
            for row, cells in body:
                if len(cells) > 1 and cells == header.cells[: len(cells)]:
                    source.notes.add("repeated table headers skipped", source.place(row))
                else:
                    yield Record(next(numbers), row, row_fields(header.cells, cells))


def sheet_rows(source: Input) -> Iterator[tuple[str, int, list[str]]]:
    """Each row that holds anything, with the title of its sheet and its number."""
    with _workbook(source) as workbook:
        for title, rows in _sheets(source, workbook):
            yield from ((title, number, cells) for number, cells in rows)


@contextmanager
def _workbook(source: Input) -> Iterator[Any]:
    openpyxl = import_extra("openpyxl", "office")
    # It warns of each style and extension that it would not write back.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    with (
        reading_as(source, "an Excel workbook"),
        checked_package(source) as stream,
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        yield workbook


def _sheets(source: Input, workbook: Any) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(sheet)
        else:
            source.notes.add("hidden worksheets skipped", f"{source.file.label}: {sheet.title}")


def _rows(sheet: Any) -> Iterator[NumberedRow]:
    sheet.reset_dimensions()  # many programs state them wrongly
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise ValueError(f"a sheet has more rows than the limit of {MAX_ROWS:,}")
        if any(values[limits.MAX_METADATA_VALUES :]):
            raise ValueError(f"a sheet has more columns than the limit of {limits.MAX_METADATA_VALUES:,}")
        if any(
            cells := ["" if value is None else _text(value) for value in values[: limits.MAX_METADATA_VALUES]]
        ):
            yield number, cells


def _text(value: object) -> str:
    """A cell as it was typed. Excel keeps a date as its midnight, and 15 digits of a number."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return f"{value:.15g}" if isinstance(value, float) else as_string(value)
