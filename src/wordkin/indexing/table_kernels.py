"""Hashing, interning and grouping: the loops that turn spans into numbered tables."""

import numpy as np
from numba import uint64

from wordkin.arrays import Array
from wordkin.compiling import inlined, kernel
from wordkin.storage.strings import Strings, eight_bytes, padded

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_BATCH = 256


@inlined
def _chunk(chunks: Array, at: int, stop: int) -> np.uint64:
    """Up to eight bytes from `at`, with those from `stop` on cleared."""
    return chunks[uint64(at)] & _LOW_BYTES[uint64(max(0, min(stop - at, 8)))]


@inlined
def _mix(state: np.uint64, chunk: np.uint64) -> np.uint64:
    state = (state ^ chunk) * _MULTIPLIER
    return state ^ (state >> uint64(29))


@inlined
def _hash(chunks: Array, start: int, stop: int) -> np.uint64:
    # Most spans fit in sixteen bytes: taking those without a branch avoids a misprediction per word.
    state = _mix(uint64(stop - start) * _MULTIPLIER, _chunk(chunks, start, stop))
    state = _mix(state, _chunk(chunks, start + 8, stop))
    for at in range(start + 16, stop, 8):
        state = _mix(state, _chunk(chunks, at, stop))
    return state * _MULTIPLIER


@kernel
def hash_spans(chunks: Array, starts: Array, stops: Array, hashes: Array) -> None:
    for span in range(len(starts)):
        hashes[span] = _hash(chunks, np.int64(starts[span]), np.int64(stops[span]))


@kernel
def _intern(
    chunks: Array, starts: Array, stops: Array, done: int, known: int, table: Array, keys: Array, ids: Array
) -> tuple[int, int]:
    """Number the spans from `done` on, until `keys` is full. A key is two chunks, a length and a span."""
    mask = uint64(len(table) - 1)
    slots = np.empty(_BATCH, np.uint64)
    for number in range(known):
        span = keys[number, 2] >> uint64(32)
        slot = _hash(chunks, np.int64(starts[span]), np.int64(stops[span])) >> uint64(32) & mask
        while table[slot] >= 0:
            slot = slot + uint64(1) & mask
        table[slot] = number
    while done < len(starts) and known + _BATCH <= len(keys):
        batch = min(_BATCH, len(starts) - done)
        # Touch the table and the keys in loops without branches, so that their cache misses overlap.
        for step in range(batch):
            span = uint64(done + step)
            slots[step] = _hash(chunks, np.int64(starts[span]), np.int64(stops[span])) >> uint64(32) & mask
        for step in range(batch):
            ids[uint64(done + step)] = keys[uint64(max(table[slots[step]], 0)), 2]
        for step in range(batch):
            span = uint64(done + step)
            start, stop, slot = np.int64(starts[span]), np.int64(stops[span]), slots[step]
            first, second = _chunk(chunks, start, stop), _chunk(chunks, start + 8, stop)
            while True:
                number = table[slot]
                if number < 0:
                    number = table[slot] = known
                    keys[known, 0], keys[known, 1] = first, second
                    keys[known, 2] = span << uint64(32) | uint64(stop - start)
                    known += 1
                    break
                row = uint64(number)
                length = keys[row, 2] & uint64(0xFFFFFFFF)
                if (keys[row, 0] == first) & (keys[row, 1] == second) & (length == uint64(stop - start)):
                    same = True
                    for at in range(start + 16, stop, 8):
                        shift = np.int64(starts[keys[row, 2] >> uint64(32)]) - start
                        same &= _chunk(chunks, at, stop) == _chunk(chunks, at + shift, stop + shift)
                    if same:
                        break
                slot = slot + uint64(1) & mask
            ids[span] = number
        done += batch
    return done, known


def intern_spans(text: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    """Number equal spans of padded text by first appearance. Returns the numbers, and each one's first span."""
    ids = np.empty(len(starts), np.int32)
    keys = np.zeros((max(2 * _BATCH, 1 << (len(starts) // 16).bit_length()), 3), np.uint64)
    done = known = 0
    while True:
        table = np.full(2 * len(keys), -1, np.int32)
        done, known = _intern(eight_bytes(text), starts, stops, done, known, table, keys, ids)
        if done == len(starts):
            return ids, (keys[:known, 2] >> 32).astype(np.int64)
        keys = np.concatenate([keys, np.zeros((3 * len(keys), 3), np.uint64)])


def intern_strings(strings: Strings) -> tuple[Array, Strings]:
    offsets = strings.offsets.astype(np.uint32 if len(strings.text) < 2**32 else np.int64)
    ids, firsts = intern_spans(padded(strings.text), offsets[:-1], offsets[1:])
    return ids, strings.take(firsts)


@kernel
def _group(groups: Array, offsets: Array, members: Array) -> None:
    for group in groups:
        if group >= 0:
            offsets[uint64(group + 2)] += 1
    for group in range(2, len(offsets)):
        offsets[group] += offsets[group - 1]
    for item in range(len(groups)):
        if groups[item] >= 0:
            cursor = uint64(groups[item] + 1)
            members[uint64(offsets[cursor])] = item
            offsets[cursor] += 1


def group_items(groups: Array, count: int) -> tuple[Array, Array]:
    """The items of each group, ascending, as offsets and members. Items of group -1 are left out."""
    dtype = np.uint32 if len(groups) < 2**32 else np.int64
    offsets, members = np.zeros(count + 2, dtype), np.empty(len(groups), dtype)
    _group(groups, offsets, members)
    return offsets[:-1], members[: offsets[-1]]
