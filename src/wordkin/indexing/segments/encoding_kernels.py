"""Encodes the words and the postings of a segment, in the forms that `lookup/` reads."""

import numpy as np
from numba import uint64

from wordkin.arrays import Array, offsets_of
from wordkin.compiling import kernel
from wordkin.lookup.position_lists import SPARE_BYTES, list_layout
from wordkin.lookup.segment import COMMON_PIECES, RUN_BITS
from wordkin.storage.strings import eight_bytes


@kernel
def _count(pieces: Array, counts: Array) -> None:
    for word in range(len(pieces)):
        counts[uint64(pieces[word])] += 1


@kernel
def _code(pieces: Array, numbers: Array, listed: Array, codes: Array, shifts: Array, common: int) -> int:
    """Fill `codes` and `shifts`, and list each run's rare pieces. `numbers` has their latest numbers."""
    size = common
    for run in range(len(shifts)):
        shift = size - common
        shifts[run] = shift
        start = run << RUN_BITS
        for word in range(start, min(start + (1 << RUN_BITS), len(pieces))):
            piece = uint64(pieces[uint64(word)])
            number = numbers[piece]
            if number >= common:
                if number == len(listed) or number < common + shift:  # new in this run
                    number = numbers[piece] = size
                    listed[size] = piece
                    size += 1
                number -= shift
            codes[uint64(word)] = number
    return size


def coded_words(pieces: Array, count: int) -> tuple[Array, Array, Array]:
    """Return each word's code, each run's shift, and the old number of each piece as the codes number it."""
    pieces, counts = pieces.astype(np.int32, copy=False), np.zeros(count, np.int32)
    _count(pieces, counts)
    ranking = -counts.astype(np.int64) << 32 | np.arange(count)
    size = min(int(np.count_nonzero(counts)), COMMON_PIECES)
    common = np.sort(np.partition(ranking, size - 1)[:size] if size else ranking[:0]).astype(np.int32)
    listed = np.empty(size + len(pieces) - counts[common].sum() + 1, np.int32)
    numbers = np.full(count, len(listed), np.int32)
    listed[:size], numbers[common] = common, np.arange(size)
    codes, shifts = np.empty(len(pieces), np.uint16), np.empty(-(-len(pieces) >> RUN_BITS), np.uint32)
    return codes, shifts, listed[: _code(pieces, numbers, listed, codes, shifts, size)]


@kernel
def _pack(
    positions: Array, offsets: Array, low_bits: Array, splits: Array, packed: Array, windows: Array
) -> None:
    """`windows[i]` is the eight bytes from `packed[i]` on. A write may spill zeros on later lists."""
    for term in range(len(low_bits)):
        first, width = uint64(offsets[term, 0]), uint64(low_bits[term])
        count, start = uint64(offsets[term + 1, 0]) - first, uint64(offsets[term, 1])
        for rank in range(count):
            bit = (uint64(positions[first + rank]) >> width) + rank
            packed[start + (bit >> uint64(3))] |= uint64(1) << (bit & uint64(7))
        at, waiting, filled = uint64(splits[term]), uint64(0), uint64(0)
        for rank in range(count):
            waiting |= (uint64(positions[first + rank]) & (uint64(1) << width) - uint64(1)) << filled
            windows[at] = waiting
            filled += width
            at += filled >> uint64(3)
            waiting >>= filled & ~uint64(7)
            filled &= uint64(7)


def packed_postings(offsets: Array, positions: Array, words: int) -> tuple[Array, Array]:
    """Return where each list starts, counted in postings and in bytes, and the lists."""
    low_bits, bucket_bytes, low_bytes = list_layout(np.diff(offsets), words)
    starts = offsets_of(bucket_bytes + low_bytes)
    both, packed = (
        np.stack([offsets, starts], axis=1).astype(np.uint32),
        np.zeros(starts[-1] + SPARE_BYTES, np.uint8),
    )
    _pack(positions, both, low_bits, starts[:-1] + bucket_bytes, packed, eight_bytes(packed))
    return both, packed
