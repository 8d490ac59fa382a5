"""Decodes the postings of a segment, which are stored in the code of Elias and Fano.

A list of n positions among N words keeps the lowest log2(N / n) bits of each as they are. What is left of a
position is its bucket, and the i-th position sets bit i + bucket of a bit string that precedes the low bits.
"""

from functools import cache, lru_cache

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.storage.files import Arrays

SPARE_BYTES = 28  # after the last list: low bits are loaded four bytes at a time, for eight positions at once
_LONG_LIST = 1000  # from this length on, a list is decoded by itself
_LISTS_KEPT = 8


def list_layout(counts: Array, words: int) -> tuple[Array, Array, Array]:
    """Return each list's number of low bits, and its bytes of buckets and of low bits."""
    counts = counts.astype(np.int64)
    low_bits = np.frexp(words // np.maximum(counts, 1))[1].astype(np.int64) - 1
    return low_bits, counts + (words >> low_bits) + 7 >> 3, counts * low_bits + 7 >> 3


def _set_bits(packed: Array) -> Array:
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]


@cache
def _phases(low_bits: int) -> tuple[Array, Array]:
    """Eight numbers fill whole bytes. Return the byte and the bit at which each of them starts."""
    starts = np.arange(8) * low_bits
    return starts >> 3, (starts & 7).astype(np.uint32)


def _decoded(packed: Array, count: int, words: int) -> Array:
    """Decode one list, which spare bytes follow."""
    low_bits = (words // max(count, 1)).bit_length() - 1
    split, (bytes_in, shifts) = count + (words >> low_bits) + 7 >> 3, _phases(low_bits)
    lows = np.ndarray((count + 7 >> 3, low_bits + 1), "<u4", packed, split, (low_bits, 1))[:, bytes_in]
    lows >>= shifts
    lows &= (1 << low_bits) - 1
    positions = _set_bits(packed[:split]).astype(np.uint32)
    positions -= np.arange(count, dtype=np.uint32)
    positions <<= low_bits
    positions |= lows.ravel()[:count]
    return positions


class PositionLists:
    """The postings of one layer. Those of the terms that were last asked for stay decoded."""

    def __init__(self, arrays: Arrays, layer: str, words: int) -> None:
        self._words = words
        self._lists = lists = arrays.lazy(f"{layer}.positions")
        self._offsets = offsets = arrays.lazy(f"{layer}.offsets")  # in postings, and in bytes

        # It closes over no `self`, so dropping the segment unmaps its file at once.
        @lru_cache(_LISTS_KEPT)
        def of(term: int) -> Array:
            (first, start), (last, stop) = offsets.between(term, term + 2).tolist()
            positions = _decoded(lists.between(start, stop + SPARE_BYTES), last - first, words)
            positions.flags.writeable = False
            return positions

        self.of = of

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def counts(self, terms: Array | None = None) -> Array:
        """Return the frequencies of some terms, or of all."""
        if terms is None:
            return np.diff(self._offsets.whole()[:, 0])
        return self._offsets.take(terms + 1)[:, 0] - self._offsets.take(terms)[:, 0]

    def _together(self, terms: Array, counts: Array) -> Array:
        """Decode many short lists at once."""
        starts = self._offsets.take(terms)[:, 1]
        low_bits, bucket_bytes, low_bytes = list_layout(counts, self._words)
        splits = starts + bucket_bytes
        buckets = _set_bits(self._lists.take(expand_ranges(starts, splits)))
        lows = self._lists.take(np.append(expand_ranges(splits, splits + low_bytes), [0] * 4))
        ranks = np.arange(len(buckets)) - np.repeat(offsets_of(counts)[:-1], counts)
        buckets -= np.repeat(8 * offsets_of(bucket_bytes)[:-1], counts) + ranks
        widths = np.repeat(low_bits, counts)
        bits = np.repeat(8 * offsets_of(low_bytes)[:-1], counts) + ranks * widths
        windows = np.ndarray(len(lows) - 3, "<u4", lows, strides=(1,)).take(bits >> 3)
        return (buckets << widths | windows >> (bits & 7) & (1 << widths) - 1).astype(np.uint32)

    def of_each(self, terms: Array) -> Array:
        """Return the lists of some terms, end to end."""
        counts = self.counts(terms)
        short = counts < _LONG_LIST
        if short.all():
            return self._together(terms, counts)
        positions, offsets = np.empty(counts.sum(), np.uint32), offsets_of(counts)
        positions[np.repeat(short, counts)] = self._together(terms[short], counts[short])
        for slot in np.flatnonzero(~short).tolist():
            positions[offsets[slot] : offsets[slot + 1]] = self.of(terms.item(slot))
        return positions
