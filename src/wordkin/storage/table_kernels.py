"""Kernels that find, hash, copy, group and intern (give equal values one number) strings and numbers."""

import numpy as np
from numba import int64, uint64

from wordkin.arrays import Array, offsets_of, read_only
from wordkin.compiling import bytes_between, helper, kernel, lowest_bit, prefetch
from wordkin.storage.strings import Strings, eight_bytes, padded

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# For each length up to sixteen, the masks of that many bytes in two numbers.
_MASKS = np.array([divmod((1 << 8 * count) - 1, 1 << 64)[::-1] for count in range(17)], np.uint64)
_LEAD, _RING = 16, 64  # how many spans each step of `_intern` runs ahead of the next, and room for them all
# The columns of a key. Its shape is the span's length, with the place of its split in the upper half.
_HEAD, _NECK, _SHAPE, _SPAN = range(4)
_SLOT = _SPAN  # of a key that waits for its turn


@helper
def _chunk(chunks: Array, at: int, stop: int) -> np.uint64:
    """Load eight bytes from `at`, and clear those from `stop` on."""
    return chunks[uint64(at)] & _MASKS[uint64(min(stop - at, 8)), 0]


@helper
def _mix(state: np.uint64, chunk: np.uint64) -> np.uint64:
    state = (state ^ chunk) * _MULTIPLIER
    return state ^ (state >> uint64(29))


@helper
def _hashed(chunks: Array, start: int, stop: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Return a span's first eight bytes, its next eight, and its hash."""
    # Most spans fit in sixteen bytes: taking those without a branch avoids a misprediction per word.
    size = uint64(min(stop - start, 16))
    head, neck = chunks[uint64(start)] & _MASKS[size, 0], chunks[uint64(start + 8)] & _MASKS[size, 1]
    state, at = _mix(_mix(uint64(stop - start) * _MULTIPLIER, head), neck), start + 16
    while at < stop:
        state = _mix(state, _chunk(chunks, at, stop))
        at += 8
    return head, neck, state * _MULTIPLIER


@kernel
def hash_spans(chunks: Array, starts: Array, stops: Array, hashes: Array) -> None:
    for span in range(len(starts)):
        hashes[span] = _hashed(chunks, int64(starts[span]), int64(stops[span]))[2]


@kernel
def _intern(
    chunks: Array,
    starts: Array,
    splits: Array,
    stops: Array,
    done: int,
    known: int,
    table: Array,
    keys: Array,
    ids: Array,
) -> tuple[int, int]:
    """Number the spans from `done` on, until `keys` is full."""
    mask, waiting = uint64(len(table) - 1), np.empty((_RING, 4), np.uint64)
    for number in range(known):
        span = keys[number, _SPAN]
        slot = _hashed(chunks, int64(starts[span]), int64(stops[span]))[2] >> uint64(32) & mask
        while table[slot] >= 0:
            slot = slot + uint64(1) & mask
        table[slot] = number
    # Each turn takes three spans one step further, so that what a step reads has had time to reach the cache.
    for turn in range(done, len(starts) + 2 * _LEAD):
        if turn < len(starts):
            span, place = uint64(turn), uint64(turn & _RING - 1)
            start, stop = int64(starts[span]), int64(stops[span])
            head, neck, code = _hashed(chunks, start, stop)
            slot, shape = code >> uint64(32) & mask, uint64(int64(splits[span]) - start << 32 | stop - start)
            waiting[place, _HEAD], waiting[place, _NECK] = head, neck
            waiting[place, _SHAPE], waiting[place, _SLOT] = shape, slot
            prefetch(table, slot)
        if done <= turn - _LEAD < len(starts):
            prefetch(keys, 4 * int64(table[waiting[uint64(turn - _LEAD & _RING - 1), _SLOT]]))
        if turn - 2 * _LEAD < done:
            continue
        span, place = uint64(turn - 2 * _LEAD), uint64(turn - 2 * _LEAD & _RING - 1)
        head, neck = waiting[place, _HEAD], waiting[place, _NECK]
        shape, slot = waiting[place, _SHAPE], waiting[place, _SLOT]
        while table[slot] >= 0:
            row = uint64(table[slot])
            if not keys[row, _HEAD] ^ head | keys[row, _NECK] ^ neck | keys[row, _SHAPE] ^ shape:
                if shape & uint64(0xFFFFFFFF) <= uint64(16):
                    break
                at, stop = int64(starts[span]) + 16, int64(stops[span])
                shift = int64(starts[keys[row, _SPAN]]) - int64(starts[span])
                while at < stop and _chunk(chunks, at, stop) == _chunk(chunks, at + shift, stop + shift):
                    at += 8
                if at >= stop:
                    break
            slot = slot + uint64(1) & mask
        else:
            if known == len(keys):
                return turn - 2 * _LEAD, known
            row, table[slot] = uint64(known), known
            keys[row, _HEAD], keys[row, _NECK], keys[row, _SHAPE], keys[row, _SPAN] = head, neck, shape, span
            known += 1
        ids[span] = row
    return len(starts), known


def intern_spans(
    text: Array, starts: Array, stops: Array, expected: int, splits: Array | None = None
) -> tuple[Array, Array]:
    """Number equal spans of padded text by first appearance. Return the numbers, and the first span of each.

    `expected` is a guess at how many differ. Spans that are split at different places count as different.
    """
    ids = np.empty(len(starts), np.int32)
    chunks, splits = read_only(eight_bytes(text)), stops if splits is None else splits
    keys = np.empty((1 << (expected + _RING).bit_length(), 4), np.uint64)
    done = known = 0
    while True:
        table = np.full(2 * len(keys), -1, np.int32)
        done, known = _intern(chunks, starts, splits, stops, done, known, table, keys, ids)
        if done == len(starts):
            return ids, keys[:known, _SPAN].astype(np.int64)
        keys, full = np.empty((2 * len(keys), 4), np.uint64), keys
        keys[:known] = full[:known]


@kernel
def _find_bytes(text: Array, low: int, high: int, found: Array) -> int:
    count, whole = 0, len(text) & -64
    for start in range(0, whole, 64):
        hits = bytes_between(text, start, low, high)
        while hits:
            found[uint64(count)] = start + int64(lowest_bit(hits))
            count += 1
            hits &= hits - uint64(1)
    for at in range(whole, len(text)):
        found[uint64(count)] = at
        count += low <= text[at] <= high
    return count


def find_bytes(text: Array, low: int, high: int) -> Array:
    """Return where the bytes from `low` to `high` lie. If they are few, this is far faster than NumPy."""
    found = np.empty(len(text), np.uint32 if len(text) < 2**32 else np.int64)  # untouched pages cost nothing
    return found[: _find_bytes(read_only(text), low, high, found)].astype(np.int64)


@kernel
def _copy_spans(text: Array, starts: Array, offsets: Array, copies: Array) -> None:
    for span in range(len(starts)):
        shift = starts[span] - offsets[span]
        for at in range(offsets[span], offsets[span + 1]):
            copies[uint64(at)] = text[uint64(at + shift)]


def copy_spans(text: Array, starts: Array, stops: Array) -> Strings:
    """Copy spans of a text into a table. `Strings.from_spans` would need sixteen bytes for each byte."""
    offsets = offsets_of(stops - starts)
    copies = np.empty(offsets[-1], np.uint8)
    _copy_spans(read_only(text), starts.astype(np.int64), offsets, copies)
    return Strings(copies, offsets)


def intern_strings(strings: Strings, expected: int | None = None) -> tuple[Array, Strings]:
    """Return each string's number, and the distinct strings in order of first appearance."""
    offsets = strings.offsets.astype(np.uint32 if len(strings.text) < 2**32 else np.int64)
    starts, stops = offsets[:-1], offsets[1:]
    ids, firsts = intern_spans(padded(strings.text), starts, stops, expected or len(strings))
    return ids, copy_spans(strings.text, starts[firsts], stops[firsts])


def _packed(columns: list[Array]) -> list[Array]:
    """Join columns into as few 64-bit ones as their ranges allow. Rows that differed still do."""
    packed, room = list[Array](), 0
    for column in columns:
        size = int(column.max(initial=0)) - int(column.min(initial=0)) + 1
        if size <= room:
            packed[-1] *= size
            np.add(packed[-1], column, out=packed[-1], dtype=np.int64)
        else:
            packed.append(column.astype(np.int64))
            room = 2**64
        room //= size
    return packed


def intern_rows(columns: list[Array], expected: int | None = None) -> tuple[Array, Array]:
    """Intern the rows of some columns of 32-bit numbers. Return each row's number, and the first of each."""
    # A row of more than sixteen bytes would cost one more cache miss.
    rows = np.stack(_packed(columns), 1) if len(columns) > 4 else np.stack(columns, 1, dtype=np.int32)
    borders = np.arange(len(rows) + 1, dtype=np.uint32) * np.uint32(rows.strides[0])
    return intern_spans(
        padded(rows.reshape(-1).view(np.uint8)), borders[:-1], borders[1:], expected or len(rows)
    )


@kernel
def look_up(values: Array, ids: Array) -> Array:
    """Return `values[ids]` without widening `ids`, which must be in range and not negative."""
    found = np.empty(len(ids), values.dtype)
    for item in range(len(ids)):
        found[item] = values[uint64(ids[item])]
    return found


@kernel
def _group(groups: Array, offsets: Array, members: Array) -> None:
    for item in range(len(groups)):
        if groups[item] >= 0:
            offsets[uint64(groups[item] + 2)] += 1
    for group in range(2, len(offsets)):
        offsets[group] += offsets[group - 1]
    for item in range(len(groups)):
        if item + 32 < len(groups):
            prefetch(members, int64(offsets[uint64(groups[uint64(item + 32)] + 1)]))
        if groups[item] >= 0:
            cursor = uint64(groups[item] + 1)
            members[uint64(offsets[cursor])] = item
            offsets[cursor] += 1


def group_items(groups: Array, count: int) -> tuple[Array, Array]:
    """Return the offsets and the ascending members of each group. Items of group -1 are left out."""
    dtype = np.uint32 if len(groups) < 2**32 else np.int64
    offsets, members = np.zeros(count + 2, dtype), np.empty(len(groups), dtype)
    _group(groups, offsets, members)
    return offsets[:-1], members[: offsets[-1]]
