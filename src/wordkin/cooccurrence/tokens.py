"""Decodes a stretch of the corpus into one number per token, and finds the borders in it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from wordkin.arrays import Array, joined
from wordkin.lookup.index import Index

_CACHED_SEGMENTS = 4


def piece_terms(index: Index, number: int, unit: str, codes: Array | None = None) -> Array:
    """Return the term of each piece of a segment, or that term's entry in `codes`."""
    segment, terms = index.segment(number), index.vocabulary(unit).of_segment(number)
    return (terms if codes is None else codes[terms])[segment.spelling_terms(unit)].take(
        segment.piece_spellings
    )


class TokenReader:
    """Reads stretches of tokens as 32-bit codes. Threads may share a reader."""

    def __init__(self, index: Index, piece_codes: Callable[[int], Array]) -> None:
        """`piece_codes` takes a segment's number, and returns a code for each of its pieces."""
        self._index, self._piece_codes = index, lru_cache(_CACHED_SEGMENTS)(piece_codes)

    @classmethod
    def of_terms(cls, index: Index, unit: str, codes: Array | None = None) -> "TokenReader":
        """Return a reader that gives each token's term, or that term's entry in `codes`."""
        return cls(index, lambda number: piece_terms(index, number, unit, codes))

    def read(self, start: int, stop: int) -> Array:
        """Return the code of each token in a range. Past the end of the corpus it is -1."""
        index, codes, filled = self._index, np.empty(stop - start, np.int32), 0
        for number, part in index.segments_of(start, stop):
            found = index.segment(number).by_word(self._piece_codes(number), part)
            codes[filled : filled + len(found)] = found
            filled += len(found)
        codes[filled:] = -1
        return codes


def passage_starts(index: Index, border: str, start: int, stop: int) -> Array:
    """Return the positions in a range at which a "sentence" or a "document" starts."""
    if border == "document":
        starts = index.documents.starts[:-1]
        return starts[slice(*starts.searchsorted([start, stop]))].astype(np.int64)
    found = []
    for number, part in index.segments_of(start, stop):
        local = index.segment(number).sentence_starts
        low, high = local.searchsorted(np.array([part.start, part.stop], local.dtype))
        found.append(local[low:high] + index.bases[number])
    return joined(found)
