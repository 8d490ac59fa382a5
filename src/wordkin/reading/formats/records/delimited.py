"""CSV and TSV, with any usual separator, and the header wherever it lies in the first lines."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from wordkin.reading import limits
from wordkin.reading.documents import Bundle, Passage
from wordkin.reading.files.decoding import text_lines, too_large
from wordkin.reading.files.inputs import BadInputError, Input
from wordkin.reading.formats.records.bundling import bundle_of_rows, is_worth_bundling
from wordkin.reading.formats.records.conversion import (
    Record,
    fold,
    missing_field,
    record_passages,
    row_fields,
    text_fields,
)
from wordkin.reading.formats.records.table_layout import (
    HEAD_LINES,
    HeadRow,
    declared_separator,
    find_header,
    head_rows,
)

Line = tuple[int, str]
Row = tuple[int, int, list[str]]  # its number, its first line, and a cell for each column


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, _bundles_and_records)


def records(source: Input, wanted: Sequence[str]) -> Iterator[Record]:
    """Yield the rows as records. The header is the first row that has a `wanted` column."""
    return _as_records(*_table(source, wanted, required=False))


def _as_records(names: list[str], rows: Iterable[Row]) -> Iterator[Record]:
    return (Record(number, line, row_fields(names, cells)) for number, line, cells in rows)


def _bundles_and_records(source: Input) -> Iterator[Record | Bundle]:
    names, rows = _table(source, text_fields(source.options), required=True)
    held, size, name_bytes = list[Row](), 0, len("".join(names)) + 2 * len(names)

    def flushed() -> Iterable[Record | Bundle]:
        if is_worth_bundling(source, size):
            numbers, lines, cells = zip(*held, strict=True)
            if bundle := bundle_of_rows(source, names, cells, numbers, lines):
                return [bundle]
        return _as_records(names, held)

    try:
        for row in rows:
            held.append(row)
            if (size := size + name_bytes + sum(map(len, row[2]))) > limits.BLOCK_BYTES:
                yield from flushed()
                held, size = [], 0
    except BadInputError:  # --skip-bad keeps a file up to its fault
        yield from _as_records(names, held)
        raise
    yield from flushed()


def _table(source: Input, wanted: Sequence[str], required: bool) -> tuple[list[str], Iterable[Row]]:
    """The names in the header, and the rows under it."""
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))
    lines = text_lines(source)
    head = list(islice((line for line in lines if line[1].strip()), 1))
    head += islice(lines, HEAD_LINES)
    separators = "\t,;|" if source.file.format == "tsv" else ",;\t|"
    header = find_header(head_rows([text for _, text in head], separators), wanted)
    if header is None:
        return [], ()
    if len(header.cells) > limits.MAX_METADATA_VALUES:
        cause = f"there are more columns than the limit of {limits.MAX_METADATA_VALUES:,}"
        raise source.error(head[header.start][0], cause)
    folded = set(map(fold, header.cells))
    for name in wanted if required else ():
        if fold(name) not in folded:
            raise missing_field(source, name, filter(None, header.cells), "--text-field")
    for number, text in head[: header.start]:
        if text.strip(f'{header.separator}" \n') and not declared_separator(text):
            source.notes.add("lines above a table's header skipped", source.place(number))
    return header.cells, _rows(source, chain(head[header.end :], lines), header)


def _rows(source: Input, lines: Iterable[Line], header: HeadRow) -> Iterator[Row]:
    width = len(header.cells)
    number = 0
    for line, cells in _cells(source, lines, header):
        if not "".join(cells).strip():
            continue
        if width > 1 and cells[0].strip() == header.cells[0] and list(map(str.strip, cells)) == header.cells:
            source.notes.add("repeated table headers skipped", source.place(line))
            continue
        number += 1
        if len(cells) > width and "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells and the header {width}"
            source.reject(line, f"{cause} (a cell that holds {header.separator!r} needs quotes)")
            continue
        yield number, line, cells if len(cells) == width else (cells + [""] * width)[:width]


def _cells(source: Input, lines: Iterable[Line], header: HeadRow) -> Iterator[tuple[int, list[str]]]:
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
            if header.separator == "\t" and all(len(row) == len(header.cells) for _, row in literal):
                yield from literal
            else:
                cause = "a quoted cell is not closed, or a quote inside it is not doubled"
                source.reject(taken[0][0], f"{cause} (up to line {taken[-1][0]})")
            continue
        if cells is None:
            return
        yield taken[0][0], cells
