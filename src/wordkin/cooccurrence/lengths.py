"""Counts how many n-grams and pairs fit in a scope, from the lengths of its documents or sentences."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, distinct, offsets_of, tally
from wordkin.cooccurrence.tokens import passage_starts
from wordkin.matching.scope import Scope


def passage_starts_in(scope: Scope, border: str, start: int, stop: int) -> Array:
    """As `passage_starts`, but a passage also starts wherever the chosen text starts or stops."""
    starts = passage_starts(scope.index, border, start, stop)
    if not scope.is_partial:
        return starts
    cuts = scope.ranges.starts[:-1]
    return distinct(np.append(starts, cuts[slice(*cuts.searchsorted([start, stop]))]))


def _passage_lengths(scope: Scope, border: str) -> Iterator[Array]:
    index = scope.index
    if border == "document":
        yield scope.words_in(scope.ranges)
        return
    for start, stop in pairwise(index.bases.tolist()):
        if len(starts := passage_starts_in(scope, "sentence", start, stop)):
            lengths = np.diff(starts, append=scope.bounds("sentence", starts[-1:])[1])
            yield lengths[scope.selection.contains(starts)] if scope.selection else lengths


def count_places(scope: Scope, border: str, distances: Array) -> Array:
    """Return, for each distance, the pairs of positions so far apart in one "document" or "sentence"."""
    places = np.zeros_like(distances)
    for lengths, counts in map(tally, _passage_lengths(scope, border)):
        longer = lengths.searchsorted(distances, "right")
        words, number = offsets_of(lengths * counts), offsets_of(counts)
        places += words[-1] - words[longer] - (number[-1] - number[longer]) * distances
    return places
