"""A stretch of the corpus, read whole. Positions count from its start."""

import numpy as np

from wordkin.arrays import Array, joined
from wordkin.lookup.index import Index


def segments_of(index: Index, start: int, stop: int) -> list[tuple[int, slice]]:
    """Each segment that the stretch touches, and the part of it that lies inside."""
    numbers = range(index.bases.searchsorted(start, "right") - 1, index.bases.searchsorted(stop))
    bases = [int(index.bases[number]) for number in numbers]
    return [
        (number, slice(max(start - base, 0), stop - base))
        for number, base in zip(numbers, bases, strict=True)
    ]


def terms_in(index: Index, unit: str, start: int, stop: int, numbers: Array | None = None) -> Array:
    """The term of each word, or that term's entry in `numbers`."""
    pieces = []
    for number, part in segments_of(index, start, stop):
        terms = index.vocabulary(unit).of_segment(number)
        pieces.append(
            index.segment(number).translated(unit, terms if numbers is None else numbers[terms], part)
        )
    return joined(pieces, np.int32)


def sentence_starts(index: Index, start: int, stop: int) -> Array:
    """Those after the first word."""
    pieces = []
    for number, part in segments_of(index, start, stop):
        local = index.segment(number).sentence_starts
        borders = np.array([part.start, min(part.stop, index.segment(number).words)], local.dtype)
        pieces.append(local[slice(*local.searchsorted(borders))] + (index.bases[number] - start))
    starts = joined(pieces)
    return starts[starts > 0]
