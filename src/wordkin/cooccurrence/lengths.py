"""The lengths of a scope's documents or sentences, which tell how many n-grams and pairs fit in them."""

from collections.abc import Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from wordkin.arrays import Array, distinct, joined, offsets_of, tally
from wordkin.cooccurrence.tokens import passage_starts
from wordkin.lookup.index import Index
from wordkin.matching.scope import Scope
from wordkin.structs import struct, unlocked_property


@struct
class Lengths:
    """The distinct lengths of some passages, ascending, and how many passages have each."""

    lengths: Array
    counts: Array

    @unlocked_property
    def _running(self) -> Array:
        """Running totals of the passages, of their words, and of the pairs of positions in them."""
        words = self.lengths * self.counts
        pairs = np.append(0, np.cumsum(words * (self.lengths - 1.0) / 2))
        return np.array([offsets_of(self.counts), offsets_of(words), pairs])

    @property
    def number(self) -> int:
        return int(self._running[0, -1])

    @property
    def words(self) -> int:
        return int(self._running[1, -1])

    def longer_than(self, limits: Array) -> tuple[Array, Array]:
        """Return the words and the number of the passages that are longer than each limit."""
        number, words = self._running[:2, self.lengths.searchsorted(limits, "right")]
        return self.words - words, self.number - number

    def pairs_at(self, distances: Array) -> Array:
        """Return how many pairs of positions in one passage are each distance apart."""
        words, number = self.longer_than(distances)
        return words - number * distances

    def pairs_up_to(self, limits: Array) -> Array:
        """Return how many pairs of positions in one passage are at most each limit apart."""
        words, number = self.longer_than(limits)
        in_short = self._running[2, self.lengths.searchsorted(limits, "right")]
        return in_short + limits * (words - number * (limits + 1) / 2)


# Every pair of terms asks for the same lengths, so each index remembers its last answer.
_last: WeakKeyDictionary[Index, tuple[object, Lengths]] = WeakKeyDictionary()


def _sentence_lengths(scope: Scope) -> Iterator[Array]:
    index = scope.index
    for start, stop in pairwise(index.bases.tolist()):
        if len(starts := passage_starts(index, "sentence", start, stop)):
            lengths = np.diff(starts, append=index.sentence_bounds(starts[-1:])[1])
            yield lengths[scope.selection.contains(starts)] if scope.selection else lengths


def _count(scope: Scope, border: str) -> Lengths:
    if border == "document":
        return Lengths(*tally(scope.document_words[scope.document_words > 0]))
    parts = [tally(lengths) for lengths in _sentence_lengths(scope)]
    lengths = distinct(joined([lengths for lengths, _ in parts]))
    counts = np.zeros(len(lengths), np.int64)
    for some, times in parts:
        counts[lengths.searchsorted(some)] += times
    return Lengths(lengths, counts)


def passage_lengths(scope: Scope, border: str) -> Lengths:
    """Return the lengths of each "document" or "sentence" of a scope."""
    wanted = border, scope.selection and scope.selection.chosen.tobytes()
    key, found = _last.get(scope.index, (None, None))
    if found is None or key != wanted:
        _last[scope.index] = wanted, (found := _count(scope, border))
    return found
