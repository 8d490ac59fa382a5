"""CSV and TSV, with any usual separator, and the header wherever it lies in the first lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from wordkin.reading import limits
from wordkin.reading.decoding import text_lines, too_large
from wordkin.reading.documents import Passage
from wordkin.reading.inputs import Input
from wordkin.reading.records import Record, fold, missing_field, record_passages, text_fields

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_HEAD_LINES = 30
_LONGEST_HEADER = 1 << 20

Line = tuple[int, str]


class _Header(NamedTuple):
    names: list[str]
    separator: str
    start: int  # the lines that it takes, counted from 0
    end: int


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, lambda opened: rows(opened, text_fields(opened.options), required=True))


def rows(source: Input, wanted: Sequence[str], required: bool = False) -> Iterator[Record]:
    """The rows under the header, which is known by a `wanted` column."""
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))
    lines = text_lines(source)
    head = list(islice((line for line in lines if line[1].strip()), 1))
    head += islice(lines, _HEAD_LINES)
    separators = "\t,;|" if source.file.format == "tsv" else _SEPARATORS
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0][1])) and declared[1] not in '" ':
        separators, head = declared[1], head[1:]
    header = _find_header([text for _, text in head], separators, wanted)
    if header is None:
        return
    if len(header.names) > limits.MAX_METADATA_VALUES:
        cause = f"there are more columns than the limit of {limits.MAX_METADATA_VALUES:,}"
        raise source.error(head[header.start][0], cause)
    folded = set(map(fold, header.names))
    for name in wanted if required else ():
        if fold(name) not in folded:
            raise missing_field(source, name, filter(None, header.names), "--text-field")
    for number, text in head[: header.start]:
        if text.strip(f'{header.separator}" \n'):
            source.notes.add("lines above a table's header skipped", source.place(number))
    yield from _records(source, chain(head[header.end :], lines), header)


def _find_header(head: list[str], separators: str, wanted: Sequence[str]) -> _Header | None:
    """The first row with a wanted column; failing that, the first row as wide as most rows."""
    head = [text[:_LONGEST_HEADER] for text in head]
    candidates = [row for separator in separators for row in _head_rows(head, separator)]
    names = set(map(fold, wanted))
    if fitting := [row for row in candidates if not names.isdisjoint(map(fold, row.names))]:
        return min(fitting, key=lambda row: (row.start, -len(row.names)))
    shapes = [(row.separator, len(row.names)) for row in candidates]

    def likeness(row: _Header) -> tuple[bool, int, bool]:
        titled = sum(map(bool, row.names)) > 1
        return titled, shapes.count((row.separator, len(row.names))), not row.start

    return max(candidates, key=likeness, default=None)


def _head_rows(head: list[str], separator: str) -> Iterator[_Header]:
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        names = [cell.strip() for cell in cells]
        if any(names):
            yield _Header(names, separator, start, reader.line_num)
        start = reader.line_num


def _records(source: Input, lines: Iterable[Line], header: _Header) -> Iterator[Record]:
    width = len(header.names)
    number = 0
    for line, cells in _cells(source, lines, header):
        if not any(cell and not cell.isspace() for cell in cells):
            continue
        if width > 1 and [cell.strip() for cell in cells] == header.names:
            source.notes.add("repeated table headers skipped", source.place(line))
            continue
        number += 1
        if "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells and the header {width}"
            source.reject(line, f"{cause} (a cell that holds {header.separator!r} needs quotes)")
            continue
        yield Record(number, line, _fields(header.names, cells))


def _fields(names: list[str], cells: list[str]) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for name, cell in zip(names, chain(cells, [""] * (len(names) - len(cells))), strict=False):
        values.setdefault(name, []).append(cell)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def _cells(source: Input, lines: Iterable[Line], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    taken: list[Line] = []  # the lines of the row being parsed

    def feed() -> Iterator[str]:
        size = 0
        for line in lines:
            size = (size if taken else 0) + len(line[1])
            taken.append(line)
            if size > limits.MAX_RECORD_BYTES:
                raise too_large(source, taken[0][0])
            yield line[1]

    reader = csv.reader(feed(), delimiter=header.separator, strict=True, skipinitialspace=True)
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            # Many programs write tabs between cells and give quotes no meaning.
            literal = [(number, text.rstrip("\n").split("\t")) for number, text in taken]
            if header.separator == "\t" and all(len(row) == len(header.names) for _, row in literal):
                yield from literal
            else:
                cause = "a quoted cell is not closed, or a quote inside it is not doubled"
                source.reject(taken[0][0], f"{cause} (up to line {taken[-1][0]})")
            continue
        if cells is None:
            return
        yield taken[0][0], cells
