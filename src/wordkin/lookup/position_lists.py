"""Decodes the postings of a segment, which are stored in the code of Elias and Fano.

A list of n positions among N words keeps the lowest log2(N / n) bits of each as they are. What is left of a
position is its bucket, and the i-th position sets bit i + bucket of a bit string that precedes the low bits.
"""

from functools import cache, lru_cache

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.storage.files import Arrays

SPARE_BYTES = 28  # after the last list: low bits are loaded four bytes at a time, for eight positions at once
LONG_LIST = 1500  # from this length on, a list is decoded sooner by itself than with others
_LISTS_KEPT = 8
_SPARE = np.zeros(4, np.uint8)


def list_layout(counts: Array, words: int | Array) -> tuple[Array, Array, Array]:
    """Return each list's number of low bits, and its bytes of buckets and of low bits."""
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


def decoded_together(lists: list[Array], counts: Array, words: int | Array) -> Array:
    """Decode any number of lists, whose bytes lie end to end. Each may be from another segment."""
    packed, counts = np.concatenate([*lists, _SPARE]), counts.astype(np.int64)
    low_bits, bucket_bytes, low_bytes = list_layout(counts, words)
    sizes = np.array([bucket_bytes, low_bytes]).T.ravel()
    in_buckets = np.arange(len(sizes)) & 1 == 0
    positions = _set_bits(packed[:-4][in_buckets.repeat(sizes)])
    ranks, firsts, widths = np.arange(len(positions)), counts.cumsum() - counts, low_bits.repeat(counts)
    positions -= ranks
    positions -= (8 * (bucket_bytes.cumsum() - bucket_bytes) - firsts).repeat(counts)
    positions <<= widths
    bits = ranks * widths + (8 * sizes.cumsum()[::2] - firsts * low_bits).repeat(counts)
    lows = np.ndarray(len(packed) - 3, "<u4", packed, strides=(1,)).take(bits >> 3) >> (bits & 7)
    positions |= lows & (1 << widths) - 1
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

    def packed(self, terms: Array) -> tuple[Array, Array | list[int]]:
        """Return the bytes and the lengths of some terms' lists, for `decoded_together`."""
        if len(terms) == 1:
            (first, start), (last, stop) = self._offsets.between(terms.item(), terms.item() + 2).tolist()
            return self._lists.between(start, stop).copy(), [last - first]  # a view would keep the file open
        lows, highs = self._offsets.take(terms), self._offsets.take(terms + 1)
        return self._lists.take(expand_ranges(lows[:, 1], highs[:, 1])), highs[:, 0] - lows[:, 0]

    def of_each(self, terms: Array) -> Array:
        """Return the lists of some terms, end to end."""
        counts = self.counts(terms)
        positions, offsets, short = np.empty(counts.sum(), np.uint32), offsets_of(counts), counts < LONG_LIST
        packed, _ = self.packed(terms[short])
        positions[short.repeat(counts)] = decoded_together([packed], counts[short], self._words)
        for slot in np.flatnonzero(~short).tolist():
            positions[offsets[slot] : offsets[slot + 1]] = self.of(terms.item(slot))
        return positions
