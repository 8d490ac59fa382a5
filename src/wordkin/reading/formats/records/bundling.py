"""Turns a block of records into documents all at once, column by column.

`records.py` defines what a record means, and words every error. So a block in which any record is out of
the ordinary is left to it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
import orjson

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.documents import Bundle
from wordkin.reading.fields.document_fields import is_kept
from wordkin.reading.files.decoding import unify_line_ends
from wordkin.reading.files.inputs import BadRecordError, Input
from wordkin.reading.formats.annotated.row_blocks import IrregularError, require
from wordkin.reading.formats.field_values import MISSING, flatten, may_be_rounded
from wordkin.reading.formats.records.conversion import NO_TEXT, key_of, text_fields
from wordkin.reading.json_kernels import RAW, split_objects
from wordkin.storage.columns import Column, may_be_space, may_end_in_space, may_need_stripping, mended, taken
from wordkin.storage.strings import PADDING, Strings, eight_bytes, padded
from wordkin.storage.table_kernels import copy_spans, intern_spans

_MISSING = np.array([int.from_bytes(text.encode(), "little") for text in MISSING], np.uint64)
_LONGEST_MISSING = max(map(len, MISSING))
_SHORT_BYTES = 200
_NULL = int.from_bytes(b"null", "little")


class _Members:
    """The names and values of a block's records, end to end."""

    def __init__(self, block: bytes) -> None:
        self.text, most = np.empty(len(block) + PADDING, np.uint8), len(block) // 4 + 1
        borders, records = np.empty(2 * most + 1, np.uint32), np.empty((most, 2), np.int64)
        borders[0], count = 0, split_objects(padded(block), len(block), self.text, borders, records)
        require(count > 0)
        self.lines, self.offsets = records[:count, 0], np.append(0, records[:count, 1])
        borders = borders[: 2 * self.offsets[-1] + 1]
        self.starts, self.splits, self.stops = (
            borders[:-1:2].copy(),
            borders[1::2].copy(),
            borders[2::2].copy(),
        )
        self.names = Column.of_spans(self.text, self.starts, self.splits, 1 << 8)

    def heads(self, members: Array) -> Array:
        """The first bytes of each value, as a number."""
        starts = self.splits[members] + np.uint32(1)
        sizes = np.minimum(self.stops[members] - starts, _LONGEST_MISSING + 1).astype(np.uint64)
        return eight_bytes(self.text)[starts] & (np.uint64(1) << 8 * sizes) - np.uint64(1)

    def value_spans(self, members: Array) -> tuple[Array, Array]:
        """Of texts, numbers and nulls. A null, like the member -1, is empty."""
        starts, stops = self.splits[members] + np.uint32(1), self.stops[members]
        raw = (self.text[self.splits[members]] == RAW) & (members >= 0)
        require(self.heads(members[raw]) == _NULL)
        return starts, np.where(raw | (members < 0), starts, stops)


@lru_cache(64)
def _text_and_id(names: tuple[str, ...], options: ReadingOptions) -> tuple[int, int]:
    """Their places among a record's names. An id that is not asked for may be absent, which gives -1."""
    fields = dict.fromkeys(names)
    text = key_of(fields, text_fields(options)[0])
    require(len(fields) == len(names) and text is not None)
    identifier = key_of({name: None for name in names if name != text}, options.id_field or "id")
    require(identifier is not None or not options.id_field)
    return names.index(text or ""), -1 if identifier is None else names.index(identifier)


def _texts_and_ids(members: _Members, names: list[str], options: ReadingOptions) -> tuple[Array, Array]:
    """The member that is each record's text, and the one that is its id."""
    borders, numbers = (4 * members.offsets).astype(np.uint32), members.names.ids
    shapes, firsts = intern_spans(padded(numbers.view(np.uint8)), borders[:-1], borders[1:], 16)
    listed = (numbers[members.offsets[first] : members.offsets[first + 1]].tolist() for first in firsts)
    slots = np.array([_text_and_id(tuple(names[n] for n in shape), options) for shape in listed])[shapes].T
    texts, ids = np.where(slots < 0, -1, members.offsets[:-1] + slots)
    return texts, ids


def _ids(source: Input, members: _Members, chosen: Array, numbers: Array) -> Strings:
    ids = copy_spans(members.text, *members.value_spans(chosen))
    ids = mended(ids, str.strip, may_need_stripping(ids) & (np.diff(ids.offsets) > 0))
    if source.file.is_stream or not len(lacking := np.flatnonzero(np.diff(ids.offsets) == 0)):
        return ids
    order = np.arange(len(ids))
    order[lacking] = len(ids) + np.arange(len(lacking))
    defaults = Strings.of(map(f"{source.file.name}:".__add__, map(str, numbers[lacking].tolist())))
    return taken(Strings.concatenate([ids, defaults]), order)


def _pairs_of(name: str, value: bytes, raw: bool) -> list[tuple[str, str]]:
    try:
        parsed = orjson.loads(value) if raw else value.decode()
        require(not may_be_rounded(parsed))
        return flatten([(name, parsed)])
    except (orjson.JSONDecodeError, BadRecordError, RecursionError):
        raise IrregularError from None


_pairs_of_short = lru_cache(1 << 12)(_pairs_of)


def _cells(source: Input, members: _Members, names: list[str], chosen: Array) -> tuple[Strings, Array, Array]:
    """The cells that some members make. For each member, where its cells start among those, and how many.

    The cells that every document inherits come last.
    """
    options, text, inherited = source.options, members.text, source.bundling or ()
    numbers, firsts = intern_spans(text, members.starts[chosen], members.stops[chosen], len(chosen) // 4)
    firsts = chosen[firsts]
    splits, stops, named = members.splits[firsts], members.stops[firsts], members.names.ids[firsts]
    raw, starts = text[splits] == RAW, splits + np.uint32(1)
    doubtful = raw | may_be_space(text, starts) | may_end_in_space(text, starts, stops) | (starts == stops)
    doubtful |= np.isin(members.heads(firsts), _MISSING)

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


def _bundle(source: Input, block: bytes, numbers: Sequence[int], lines: Sequence[int]) -> Bundle:
    members = _Members(block)
    names = members.names.values.tolist()
    text_members, id_members = _texts_and_ids(members, names, source.options)
    starts, stops = members.value_spans(text_members)
    require(stops - starts <= limits.PASSAGE_BYTES)
    whole = members.text[: members.stops[-1]].tobytes()
    require(b"GUTENBERG" not in whole)
    texts = list(map(whole.__getitem__, map(slice, starts.tolist(), stops.tolist())))
    texts = list(map(unify_line_ends, texts)) if b"\r" in whole else texts
    blank = (starts == stops) | np.fromiter(map(bytes.isspace, texts), bool, len(texts))
    ids = _ids(source, members, id_members, _at(numbers, members.lines))

    is_metadata = np.ones(len(members.starts), bool)
    is_metadata[text_members] = is_metadata[id_members[id_members >= 0]] = False
    cells, lows, counts = _cells(source, members, names, np.flatnonzero(is_metadata))
    ends = offsets_of(np.diff(members.offsets) - 1 - (id_members >= 0))
    rows = lows if (counts == 1).all() else expand_ranges(lows, lows + counts)
    ends, inherited = offsets_of(counts)[ends], len(source.bundling or ())
    require(np.diff(ends) <= limits.MAX_METADATA_VALUES)
    shared = np.tile(np.arange(len(cells) - inherited, len(cells)), len(texts))
    rows, sizes = np.insert(rows, np.repeat(ends[1:], inherited), shared), np.diff(ends) + inherited
    if not blank.any():
        return Bundle(ids, texts, cells, sizes, rows)
    for line in _at(lines, members.lines[blank]).tolist():
        source.notes.add(NO_TEXT, source.place(line))
    kept = np.flatnonzero(~blank)
    return Bundle(
        taken(ids, kept), list(compress(texts, ~blank)), cells, sizes[kept], rows[np.repeat(~blank, sizes)]
    )


def _at(numbers: Sequence[int], places: Array) -> Array:
    return places + numbers.start if isinstance(numbers, range) else np.array(numbers)[places]


def bundle_of(source: Input, block: bytes, numbers: Sequence[int], lines: Sequence[int]) -> Bundle | None:
    """The documents of some whole lines of JSON, each line with its record's number and its place."""
    try:
        if not block.isascii():
            block.decode()
        return _bundle(source, block, numbers, lines)
    except (IrregularError, UnicodeDecodeError):
        return None
