"""Turns a block of JSON Lines or of a table's rows into documents all at once, column by column.

This is several times as fast as `record_passages`, to which it leaves any unusual block.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress

import numpy as np
import orjson

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.documents import Bundle
from wordkin.reading.files.decoding import unify_line_ends
from wordkin.reading.files.inputs import BadRecordError, Input
from wordkin.reading.formats.fast_paths import IrregularError, require
from wordkin.reading.formats.field_values import flatten, is_kept, may_be_rounded
from wordkin.reading.formats.records.conversion import NO_TEXT, key_of, text_fields
from wordkin.reading.formats.records.json_kernels import RAW, is_utf8, split_objects
from wordkin.storage.columns import (
    Column,
    map_flagged,
    may_be_space,
    may_end_in_space,
    may_need_stripping,
    take_strings,
)
from wordkin.storage.strings import PADDING, Strings, eight_bytes, padded
from wordkin.storage.table_kernels import copy_spans, intern_spans
from wordkin.structs import struct

_SHORT_BYTES = 200
_NULL = int.from_bytes(b"null", "little")


def is_worth_bundling(source: Input, size: int) -> bool:
    """Whether records of so many bytes in all should be read as a bundle."""
    return source.bundling is not None and limits.LEAST_BUNDLE_BYTES <= size <= limits.MOST_BUNDLE_BYTES


def bundle_of_json(source: Input, block: bytes, first_line: int) -> Bundle | None:
    """Return the documents of whole lines of JSON, or None if any line is unusual."""
    with suppress(IrregularError):
        raw = padded(block)
        require(block.endswith(b"\n") and is_utf8(raw, len(block)))
        text, most = np.empty(len(block) + PADDING, np.uint8), len(block) // 4 + 1
        borders, records = np.empty(2 * most + 1, np.uint32), np.empty((most, 2), np.int64)
        borders[0], count = 0, split_objects(raw, len(block), text, borders, records)
        require(count > 0)
        lines, offsets = first_line + records[:count, 0], np.append(0, records[:count, 1])
        borders = borders[: 2 * offsets[-1] + 1]
        members = _Members(text, borders[:-1:2].copy(), borders[1::2].copy(), borders[2::2].copy(), offsets)
        return _bundle(source, members, lines, lines)
    return None


def bundle_of_rows(
    source: Input, names: list[str], rows: Sequence[list[str]], numbers: Sequence[int], lines: Sequence[int]
) -> Bundle | None:
    """Return the documents of a table's rows, or None if any is unusual. Each has a cell for each name."""
    pieces = [""] * (2 * len(names) * len(rows))
    pieces[::2], pieces[1::2] = names * len(rows), chain.from_iterable(rows)
    spelled = "\0".join([*pieces, ""]).encode()
    ends = np.flatnonzero(np.frombuffer(spelled, np.uint8) == 0).astype(np.uint32)
    with suppress(IrregularError):
        require(len(ends) == len(pieces))
        starts, offsets = (
            np.append(np.uint32(0), ends[1:-1:2] + np.uint32(1)),
            np.arange(len(rows) + 1) * len(names),
        )
        members = _Members(padded(spelled), starts, ends[::2].copy(), ends[1::2].copy(), offsets)
        return _bundle(source, members, np.array(numbers), np.array(lines))
    return None


@struct
class _Members:
    """The fields of a block's records. Each is a name, the byte PLAIN or RAW, and a value."""

    text: Array  # padded
    starts: Array
    splits: Array  # where that byte is
    stops: Array
    offsets: Array  # of each record's first member, and the end of the last

    def value_spans(self, members: Array) -> tuple[Array, Array]:
        """Where some strings, numbers or nulls lie. A null, like the member -1, is empty."""
        starts, stops = self.splits[members] + np.uint32(1), self.stops[members]
        raw = (self.text[self.splits[members]] == RAW) & (members >= 0)
        require((stops[raw] - starts[raw] == 4) & (eight_bytes(self.text)[starts[raw]] & 0xFFFFFFFF == _NULL))
        return starts, np.where(raw | (members < 0), starts, stops)


@lru_cache(64)
def _text_and_id(names: tuple[str, ...], options: ReadingOptions) -> tuple[int, int]:
    """The places of the text and the id among a record's names; -1 for an id that may be absent, and is."""
    fields = dict.fromkeys(names)
    text = key_of(fields, text_fields(options)[0])
    require(len(fields) == len(names) and text is not None)
    identifier = key_of({name: None for name in names if name != text}, options.id_field or "id")
    require(identifier is not None or not options.id_field)
    return names.index(text or ""), -1 if identifier is None else names.index(identifier)


def _texts_and_ids(
    members: _Members, named: Array, names: list[str], options: ReadingOptions
) -> tuple[Array, Array]:
    """The member that is each record's text, and the one that is its id."""
    borders = (4 * members.offsets).astype(np.uint32)
    shapes, firsts = intern_spans(padded(named.view(np.uint8)), borders[:-1], borders[1:], 16)
    listed = (named[members.offsets[first] : members.offsets[first + 1]].tolist() for first in firsts)
    slots = np.array([_text_and_id(tuple(names[n] for n in shape), options) for shape in listed])[shapes].T
    texts, ids = np.where(slots < 0, -1, members.offsets[:-1] + slots)
    return texts, ids


def _ids(source: Input, members: _Members, chosen: Array, numbers: Array) -> Strings:
    ids = copy_spans(members.text, *members.value_spans(chosen))
    ids = map_flagged(ids, str.strip, may_need_stripping(ids) & (np.diff(ids.offsets) > 0))
    if source.file.is_stream or not len(lacking := np.flatnonzero(np.diff(ids.offsets) == 0)):
        return ids
    order = np.arange(len(ids))
    order[lacking] = len(ids) + np.arange(len(lacking))
    defaults = Strings.of(map(f"{source.file.name}:".__add__, map(str, numbers[lacking].tolist())))
    return take_strings(Strings.concatenate([ids, defaults]), order)


def _pairs_of(name: str, value: bytes, raw: bool) -> list[tuple[str, str]]:
    try:
        parsed = orjson.loads(value) if raw else value.decode()
        require(not may_be_rounded(parsed))
        return flatten([(name, parsed)])
    except (orjson.JSONDecodeError, BadRecordError, RecursionError):
        raise IrregularError from None


_pairs_of_short = lru_cache(1 << 12)(_pairs_of)


def _cells(
    source: Input, members: _Members, named: Array, names: list[str], chosen: Array
) -> tuple[Strings, Array, Array]:
    """Return the cells that the chosen members make, and for each member its first cell and their number.

    `named` gives each member's place in `names`. The cells that every document inherits come last.
    """
    options, text, inherited = source.options, members.text, source.bundling or ()
    numbers, firsts = intern_spans(text, members.starts[chosen], members.stops[chosen], len(chosen) // 4)
    firsts = chosen[firsts]
    splits, stops, named = members.splits[firsts], members.stops[firsts], named[firsts]
    raw, starts = text[splits] == RAW, splits + np.uint32(1)
    doubtful = raw | may_be_space(text, starts) | may_end_in_space(text, starts, stops) | (starts == stops)

    def kept(field: str) -> bool:
        require("\0" not in field and field not in dict(inherited))
        return is_kept(field, options.keep_field, options.drop_field)

    usual = np.array(
        [
            name == name.strip() != "" and is_kept(name, options.keep_field, options.drop_field)
            for name in names
        ]
    )
    require(all(map(kept, compress(names, usual))))
    doubtful |= ~usual[named]
    counts, others = np.ones(len(firsts), np.int64), list[str]()
    for at in np.flatnonzero(doubtful).tolist():
        value = text[starts[at] : stops[at]].tobytes()
        pairs = (_pairs_of_short if len(value) < _SHORT_BYTES else _pairs_of)(
            names[named[at]], value, raw.item(at)
        )
        cells = [f"{field}\0{value}" for field, value in pairs if kept(field)]
        counts[at] = len(cells)
        others += cells
    plain = copy_spans(text, members.starts[firsts[~doubtful]], stops[~doubtful])
    lows = np.cumsum(~doubtful) - 1
    lows[doubtful] = len(plain) + offsets_of(counts[doubtful])[:-1]
    others += [f"{field}\0{value}" for field, value in inherited]
    return Strings.concatenate([plain, Strings.of(others)]), lows[numbers], counts[numbers]


def _bundle(source: Input, members: _Members, numbers: Array, lines: Array) -> Bundle:
    column = Column.of_spans(members.text, members.starts, members.splits, 1 << 8)
    named, names = column.ids, column.values.tolist()
    text_members, id_members = _texts_and_ids(members, named, names, source.options)
    starts, stops = members.value_spans(text_members)
    require(stops - starts <= limits.PASSAGE_BYTES)
    whole = members.text[: members.stops[-1]].tobytes()
    texts = list(map(whole.__getitem__, map(slice, starts.tolist(), stops.tolist())))
    texts = list(map(unify_line_ends, texts)) if ord("\r") in whole else texts
    blank = (starts == stops) | np.fromiter(map(bytes.isspace, texts), bool, len(texts))
    ids = _ids(source, members, id_members, numbers)

    is_metadata = np.ones(len(members.starts), bool)
    is_metadata[text_members] = is_metadata[id_members[id_members >= 0]] = False
    cells, lows, counts = _cells(source, members, named, names, np.flatnonzero(is_metadata))
    ends = offsets_of(np.diff(members.offsets) - 1 - (id_members >= 0))
    rows = lows if (counts == 1).all() else expand_ranges(lows, lows + counts)
    ends, inherited = offsets_of(counts)[ends], len(source.bundling or ())
    require(np.diff(ends) <= limits.MAX_METADATA_VALUES)
    shared = np.tile(np.arange(len(cells) - inherited, len(cells)), len(texts))
    rows, sizes = np.insert(rows, np.repeat(ends[1:], inherited), shared), np.diff(ends) + inherited
    if not blank.any():
        return Bundle(ids, texts, cells, sizes, rows)
    for line in lines[blank].tolist():
        source.notes.add(NO_TEXT, source.place(line))
    kept = np.flatnonzero(~blank)
    return Bundle(
        take_strings(ids, kept),
        list(compress(texts, ~blank)),
        cells,
        sizes[kept],
        rows[np.repeat(~blank, sizes)],
    )
