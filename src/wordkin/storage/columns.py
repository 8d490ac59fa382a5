"""Dictionary-encoded columns of strings in memory: each distinct value is held and processed once."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of
from wordkin.storage.strings import Strings, padded
from wordkin.storage.table_kernels import (
    copy_spans,
    find_bytes,
    intern_rows,
    intern_spans,
    intern_strings,
    look_up,
)
from wordkin.structs import struct

# The first two bytes of each kind of white space beyond ASCII, and of the byte-order mark.
_WIDE_SPACES = np.zeros(1 << 16, bool)
_WIDE_SPACES[[0xC285, 0xC2A0, 0xE19A, 0xE280, 0xE281, 0xE380, 0xEFBB]] = True


def renumbered(ids: Array, count: int) -> tuple[Array, Array]:
    """Return the numbers below `count` that `ids` uses, and `ids` renumbered from 0. -1 stays -1."""
    used = np.zeros(count + 1, bool)
    used[ids] = True
    ranks = np.cumsum(used, dtype=np.int32) - 1
    ranks[-1] = -1
    return np.flatnonzero(used[:-1]), ranks[ids]


@struct
class Column:
    """A string for each item: `ids` index into `values`, and -1 stands for no value."""

    ids: Array
    values: Strings

    @classmethod
    def of(cls, values: Iterable[str]) -> "Column":
        numbers: dict[str, int] = {}
        ids = [numbers.setdefault(value, len(numbers)) for value in values]
        return cls(np.array(ids, np.int32), Strings.of(numbers))

    @classmethod
    def of_strings(cls, strings: Strings) -> "Column":
        return cls(*intern_strings(strings))

    @classmethod
    def of_spans(cls, text: Array, starts: Array, stops: Array, expected: int | None = None) -> "Column":
        """Encode spans of a padded text. `expected` is a guess at how many of them differ."""
        starts, stops = starts.astype(np.uint32, copy=False), stops.astype(np.uint32, copy=False)
        ids, firsts = intern_spans(text, starts, stops, len(starts) // 4 if expected is None else expected)
        return cls(ids, copy_spans(text, starts[firsts], stops[firsts]))

    def at(self, items: Array) -> "Column":
        """Select items, and keep all the values."""
        return Column(self.ids[items], self.values)

    def in_order(self) -> "Column":
        """Drop the unused values, and number the rest by first appearance."""
        given = np.flatnonzero(self.ids >= 0)
        ids = np.full(len(self.ids), -1, np.int32)
        ids[given], firsts = intern_rows([self.ids[given]])
        return Column(ids, take_strings(self.values, self.ids[given[firsts]]))

    def take(self, items: Array | slice) -> "Column":
        """Select items, and drop the values that they do not use."""
        used, ids = renumbered(self.ids[items], len(self.values))
        return Column(ids, self.values.take(used))


def take_strings(strings: Strings, chosen: Array) -> Strings:
    """Select strings as `Strings.take` does, but in a kernel, which suits tables as large as a text."""
    return copy_spans(strings.text, strings.offsets[chosen], strings.offsets[chosen + 1])


def join_runs(values: Strings, items: Array, starts: Array, stops: Array) -> Column:
    """Return a column with an item for each run of `items`: their values, joined."""
    items = np.ascontiguousarray(items, np.int32)
    borders = (4 * starts).astype(np.uint32), (4 * stops).astype(np.uint32)
    runs, firsts = intern_spans(padded(items.view(np.uint8)), *borders, len(starts) // 16)
    pieces = take_strings(values, items[expand_ranges(starts[firsts], stops[firsts])])
    texts = Strings(pieces.text, pieces.offsets[offsets_of(stops[firsts] - starts[firsts])])
    return Column.of_strings(texts).at(runs)


def join_columns(columns: Sequence[Column]) -> Column:
    """Return a column in which each item's values from all the columns are joined."""
    shifts = offsets_of([len(column.values) for column in columns]).tolist()
    items = np.stack([column.ids + shift for column, shift in zip(columns, shifts, strict=False)], axis=1)
    borders = np.arange(len(items) + 1) * len(columns)
    values = Strings.concatenate([column.values for column in columns])
    return join_runs(values, items.reshape(-1), borders[:-1], borders[1:])


def stack_columns(columns: Sequence[Column]) -> Column:
    """Append columns to one another. Every item must have a value."""
    whole = Column.of_strings(Strings.concatenate([column.values for column in columns]))
    shifts = offsets_of([len(column.values) for column in columns]).tolist()
    ids = [whole.ids[shift:][column.ids] for column, shift in zip(columns, shifts, strict=False)]
    return Column(joined(ids, np.int32), whole.values)


def map_rows(function: Callable[..., str], *columns: Array) -> Column:
    """Map a function over the rows of some arrays, calling it once for each distinct row."""
    ids, firsts = intern_rows(list(columns))
    return Column.of(map(function, *(column[firsts].tolist() for column in columns))).at(ids)


def map_flagged(strings: Strings, function: Callable[[str], str], doubtful: Array) -> Strings:
    """Apply a function to the flagged strings, and keep the others as they are."""
    if not len(chosen := np.flatnonzero(doubtful)):
        return strings
    order = np.arange(len(strings))
    order[chosen] = len(strings) + np.arange(len(chosen))
    changed = Strings.of(map(function, take_strings(strings, chosen).tolist()))
    return take_strings(Strings.concatenate([strings, changed]), order)


def contains_any(strings: Strings, characters: bytes) -> Array:
    """Flag the strings that contain any of these bytes."""
    table, found = np.zeros(256, np.uint8), np.zeros(len(strings), bool)
    table[list(characters)] = 1
    found[strings.offsets.searchsorted(find_bytes(look_up(table, strings.text), 1, 1), "right") - 1] = True
    return found


def may_be_space(text: Array, places: Array) -> Array:
    """Flag the places in a padded text where white space may start."""
    first = text[places]
    return (first <= ord(" ")) | _WIDE_SPACES[first.astype(np.uint16) << 8 | text[places + 1]]


def may_end_in_space(text: Array, starts: Array, stops: Array) -> Array:
    """Flag the spans of a padded text that may end in white space."""
    found = np.zeros(len(starts), bool)
    for width in (1, 2, 3):
        last = np.maximum(stops.astype(np.int64) - width, starts)
        found |= may_be_space(text, last) & ((text[last] >= 0x80) | (width == 1))
    return found


def may_need_stripping(strings: Strings) -> Array:
    """Flag the strings that may start or end with white space."""
    text, starts = padded(strings.text), strings.offsets[:-1].astype(np.int64)
    return may_be_space(text, starts) | may_end_in_space(text, starts, strings.offsets[1:])
