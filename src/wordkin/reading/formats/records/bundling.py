"""Turns a block of records into documents all at once, a column at a time.

This is several times as fast as `record_passages`, to which it leaves any unusual block.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress
from types import NoneType
from typing import Any

import numpy as np
import orjson

from wordkin.arrays import Array, joined, offsets_of
from wordkin.reading import limits
from wordkin.reading.documents import Bundle
from wordkin.reading.files.decoding import unify_line_ends
from wordkin.reading.files.inputs import BadInputError, BadRecordError, Input
from wordkin.reading.formats.fast_paths import IrregularError, require
from wordkin.reading.formats.field_values import as_string, flatten, is_kept, may_be_rounded
from wordkin.reading.formats.records.conversion import NO_TEXT, Record, fold, text_fields
from wordkin.storage.columns import Column, taken
from wordkin.storage.strings import Strings, padded
from wordkin.storage.table_kernels import copy_spans, group_items

Fields = dict[str, Any]


def is_worth_bundling(source: Input, size: int) -> bool:
    """Whether records of so many bytes in all should be read as a bundle."""
    return source.bundling is not None and limits.LEAST_BUNDLE_BYTES <= size <= limits.MOST_BUNDLE_BYTES


def bundle_of(
    source: Input, records: list[Fields], numbers: Sequence[int], lines: Sequence[int]
) -> Bundle | None:
    """Return the records' documents, or None if any is unusual. Each record has a number and a line."""
    with suppress(IrregularError, BadRecordError, UnicodeEncodeError, orjson.JSONEncodeError, RecursionError):
        return _bundle(source, _Table(records), numbers, lines)
    return None


def in_bundles(source: Input, records: Iterator[Record]) -> Iterator[Record | Bundle]:
    """Join runs of a table's rows into bundles."""
    held, size = list[Record](), 0

    def flushed() -> Sequence[Record | Bundle]:
        if not is_worth_bundling(source, size):
            return held
        numbers, lines, fields = zip(*held, strict=True)
        bundle = bundle_of(source, list(fields), numbers, lines)
        return [bundle] if bundle else held

    try:
        for record in records:
            held.append(record)
            if (size := size + len(orjson.dumps(record.fields))) > limits.BLOCK_BYTES:
                yield from flushed()
                held, size = [], 0
    except BadInputError:  # --skip-bad keeps a file up to its fault
        yield from held
        raise
    yield from flushed()


class _Table:
    """The values of some records, numbered end to end, and grouped by the name of their field."""

    def __init__(self, records: list[Fields]) -> None:
        names, first = list(chain.from_iterable(records)), list(records[0])
        values = list(chain.from_iterable(map(dict.values, records)))
        self.offsets = offsets_of(np.fromiter(map(len, records), np.int64, len(records)))
        self.columns: dict[str, tuple[Array, list[Any]]] = {}  # the numbers of its values, and those
        if names == first * len(records):
            numbers, width = np.arange(len(values)), len(first)
            self.columns = {name: (numbers[n::width], values[n::width]) for n, name in enumerate(first)}
            return
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(names))}
        owners = np.fromiter(map(ranks.__getitem__, names), np.int32, len(names))
        groups = np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1])
        for name, numbers in zip(ranks, groups, strict=False):
            self.columns[name] = numbers, list(map(values.__getitem__, numbers.tolist()))

    def pop(self, name: str) -> list[Any] | None:
        """Take out a field, whatever its case. A record that lacks it gets None."""
        folded = fold(name)
        keys = [key for key in self.columns if fold(key) == folded]
        require(len(keys) < 2)
        if not keys:
            return None
        numbers, values = self.columns.pop(keys[0])
        if len(values) == len(self.offsets) - 1:
            return values
        by_record = dict(zip(self.offsets.searchsorted(numbers, "right").tolist(), values, strict=True))
        return list(map(by_record.get, range(1, len(self.offsets))))


def _bundle(source: Input, table: _Table, numbers: Sequence[int], lines: Sequence[int]) -> Bundle:
    options = source.options
    column, given_ids = table.pop(text_fields(options)[0]), table.pop(options.id_field or "id")
    require(column is not None and (given_ids is not None or not options.id_field))
    texts = _texts(column or [])
    ids = _ids(source, given_ids, numbers)
    cells, sizes, rows = _metadata(source, table)
    blank = np.fromiter(map(bytes.isspace, texts), bool, len(texts))
    if not blank.any():
        return Bundle(ids, texts, cells, sizes, rows)
    for line in compress(lines, blank):
        source.notes.add(NO_TEXT, source.place(line))
    kept = np.flatnonzero(~blank)
    return Bundle(
        taken(ids, kept), list(compress(texts, ~blank)), cells, sizes[kept], rows[np.repeat(~blank, sizes)]
    )


def _texts(values: list[Any]) -> list[bytes]:
    """The texts in UTF-8. A missing one is a space."""
    require(set(map(type, values)) <= {str, NoneType})
    texts = list(map(str.encode, values if all(values) else [value or " " for value in values]))
    require(max(map(len, texts)) <= limits.PASSAGE_BYTES)
    return list(map(unify_line_ends, texts)) if ord("\r") in b"".join(texts) else texts


def _ids(source: Input, values: list[Any] | None, numbers: Sequence[int]) -> Strings:
    """The records' own ids, or else those that `InputFile.record_id` makes up."""
    if values is None and (name := source.file.name):
        spelled = b"%b:%b" % (name.encode(), _joined_scalars(list(numbers), f"\0{name}:"))
    else:
        if not all(values := values or [None] * len(numbers)):
            require(set(map(type, values)) <= {str, int, NoneType})
            given = zip(map(as_string, values), numbers, strict=True)
            values = [text or source.file.record_id(number) or "" for text, number in given]
        require((own := _joined_scalars(values, "\0")) is not None)
        spelled = own or b""
    text, borders = _split(spelled + b"\0", len(numbers))
    require(source.file.is_stream or np.diff(borders) > 1)
    return copy_spans(text, borders[:-1], borders[1:] - 1)


def _metadata(source: Input, table: _Table) -> tuple[Strings, Array, Array]:
    """The `cells`, `cell_counts` and `row_cells` of a bundle."""
    inherited, options = dict(source.bundling or ()), source.options

    def kept(field: str) -> bool:
        require(field not in inherited)  # it would override the folder's or the name's
        return is_kept(field, options.keep_field, options.drop_field)

    # The cells are spelled a column after another. For each, `owners` has the number of its value.
    columns = [_cells(name, *column, kept) for name, column in table.columns.items()]
    owners = joined([numbers for _, numbers in columns], np.int32)
    shared = [f"{field}\0{value}\0".encode() for field, value in source.bundling or ()]
    text, borders = _split(
        b"".join([*(text for text, _ in columns), *shared]), 2 * (len(owners) + len(shared))
    )
    cells = Column.of_spans(text, borders[:-1:2], borders[2::2] - 1, len(owners) // 4)

    filled = np.flatnonzero((borders[2::2] - borders[1::2] > 1)[: len(owners)])
    offsets, order = group_items(owners[filled], table.offsets.item(-1))
    rows, ends = filled[order], offsets[table.offsets].astype(np.int64)
    require(np.diff(ends) <= limits.MAX_METADATA_VALUES)
    last = np.tile(np.arange(len(shared)) + len(owners), len(ends) - 1)
    rows = np.insert(rows, np.repeat(ends[1:], len(shared)), last)
    return cells.values, np.diff(ends) + len(shared), cells.ids[rows]


def _cells(name: str, numbers: Array, values: list[Any], kept: Callable[[str], bool]) -> tuple[bytes, Array]:
    """A column's cells, each as FIELD, zero, VALUE, zero; and for each cell, the number of its value."""
    field = name.strip()
    if (spelled := _joined_scalars(values, f"\0{field}\0")) is not None:
        return (
            (b"%b\0%b\0" % (field.encode(), spelled), numbers)
            if field and kept(field)
            else (b"", numbers[:0])
        )
    keys = list(map(orjson.dumps, values))
    texts, sizes = {}, {}
    for key, value in dict(zip(keys, values, strict=True)).items():
        require(not may_be_rounded(value))
        cells = [f"{field}\0{text}\0" for field, text in flatten([(name, value)]) if kept(field)]
        texts[key], sizes[key] = "".join(cells), len(cells)
    counts = np.fromiter(map(sizes.__getitem__, keys), np.int64, len(keys))
    return "".join(map(texts.__getitem__, keys)).encode(), np.repeat(numbers, counts)


def _joined_scalars(values: list[Any], separator: str) -> bytes | None:
    """Join strings, or else numbers and truth values, as `as_string` spells them. None for other values."""
    with suppress(TypeError):
        return separator.join(map(str.strip, values)).encode()
    types = set(map(type, values)) - {NoneType}
    if types == {str}:
        return separator.join([value.strip() if value else "" for value in values]).encode()
    if not types <= {int, float, bool}:
        return None
    listed = orjson.dumps(values)[1:-1].replace(b"null", b"")
    if float in types and (b"e" in listed or b"0.0000" in listed):  # Python spells exponents in another way
        return None
    return listed.replace(b",", separator.encode())


def _split(text: bytes, count: int) -> tuple[Array, Array]:
    """The text padded, and the borders of its `count` pieces, each of which ends in a zero byte."""
    borders = np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == 0) + 1)
    require(len(borders) == count + 1)
    return padded(text), borders
