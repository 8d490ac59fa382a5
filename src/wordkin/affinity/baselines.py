"""Computes the pairs expected by chance: if the corpus were shuffled, or each document or sentence."""

import math
from dataclasses import replace

import numpy as np

from wordkin.affinity.numerics import log_falling
from wordkin.affinity.pair_counts import Histogram, arrangements
from wordkin.affinity.significance import LIMITS
from wordkin.arrays import Array, distinct
from wordkin.cooccurrence.lengths import count_places
from wordkin.matching.scope import Scope
from wordkin.structs import struct, unlocked_property

_PASSAGES_AT_ONCE = 4096
# Distances go in bins of one up to 1,000, and then in bins so narrow that the middle can stand for all.
_EDGES = distinct(np.concatenate([np.arange(1000), LIMITS, np.floor(1000 * 1.02 ** np.arange(1200))]))
_MIDDLES = (_EDGES[:-1] + 1 + _EDGES[1:]) / 2
_LONGEST_FITTED = 30  # times the mean. Longer distances are too rare to move a fit


def geometric_up_to(p: float, limits: Array) -> Array:
    """Return the share of geometric distances that are at most each limit."""
    return -np.expm1(limits * math.log1p(-p)) if p < 1 else np.minimum(limits, 1.0)


@struct
class Borders:
    """The share of pairs, in each bin of distance, that no document or sentence border separates."""

    uncut: Array  # the share of the pairs that no border cuts
    places: Array  # the uncut pairs up to the bin's end, for each word

    @classmethod
    def of(cls, scope: Scope) -> "Borders | None":
        """Measure a scope's borders. Return None if it has none that separate pairs."""

        def measure() -> Borders | None:
            places = count_places(scope, scope.pair_border, _MIDDLES)
            uncut = places / scope.words
            return cls(uncut, np.cumsum(uncut * np.diff(_EDGES))) if places[0] < scope.words - 1 else None

        key = scope.pair_border, scope.selection and scope.selection.key
        return (
            None
            if scope.pair_border == "corpus"
            else scope.index.cache.get(count_places, key, measure, keep=4)
        )


def _bins_of(limits: Array) -> Array:
    return _EDGES.searchsorted(limits) - 1


@struct
class ChanceLine:
    """The expected pairs in shuffled text: geometric distances, less those that cross a border.

    Its methods take ascending limits from 1 to 1,000, or from LIMITS.
    """

    p: float
    sides: Array  # the positive and the negative pairs, if there were no borders
    borders: Borders | None

    @classmethod
    def of(cls, scope: Scope, counts: tuple[int, int, int], ordered: bool) -> "ChanceLine":
        """Return the line for two terms, given their frequencies as in `Scan.counts`."""
        total = counts[0] + counts[1] - counts[2]
        sides = arrangements(*map(float, counts)) / max(total, 1) * (1, not ordered)
        return cls(total / scope.words, sides, Borders.of(scope) if total else None)

    def _shares(self, bins: int) -> Array:
        """Return the share of the distances in each of the first bins, if there were no borders."""
        running = geometric_up_to(self.p, _EDGES[: bins + 1])
        return running[1:] - running[:-1]

    def up_to(self, limits: Array) -> Array:
        """Return the pairs up to each limit. Row 0 has the positive ones, and row 1 the negative."""
        if self.borders is None:
            return self.sides[:, None] * geometric_up_to(self.p, limits)
        bins = _bins_of(limits)
        shares = self._shares(bins[-1] + 1)
        return self.sides[:, None] * (shares * self.borders.uncut[: len(shares)]).cumsum()[bins]

    def ceiling(self, limits: Array) -> Array:
        """Return the most pairs that independent terms can be expected to have up to each limit.

        In shuffled text a third occurrence sometimes parts two others. Terms that are spread more evenly,
        as when a record names each only once, lose fewer pairs in that way. So this counts none as lost.
        """
        places = limits if self.borders is None else self.borders.places[_bins_of(limits)]
        return self.sides.sum() * self.p * places

    def uncut_shares(self, limits: Array) -> Array:
        """Return the share of the pairs at each limit that no border cuts."""
        return np.ones(len(limits)) if self.borders is None else self.borders.uncut[_bins_of(limits)]

    @unlocked_property
    def cut(self) -> Histogram:
        """The pairs that would lie across a border, by unsigned distance."""
        if self.borders is None:
            return Histogram(np.empty(0, np.int64), np.empty(0, np.int64))
        shares = self._shares(int(_EDGES.searchsorted(_LONGEST_FITTED / self.p)))
        shares *= 1 - self.borders.uncut[: len(shares)]
        return Histogram(_MIDDLES[: len(shares)], self.sides.sum() * shares)

    @property
    def pairs(self) -> float:
        """The pairs that no border cuts."""
        return float(self.sides.sum() - self.cut.counts.sum())

    def refitted(self, p: float, pairs: int) -> "ChanceLine":
        """Return the line of another geometric distribution, scaled to have so many pairs."""
        line = replace(self, p=p)
        return replace(line, sides=self.sides * (pairs / (line.pairs or 1)))


def shuffled_passages(passages: Array, limits: Array, ordered: bool) -> Array:
    """Return the pairs expected up to each limit, by sign, if each passage were shuffled in itself.

    Among m occurrences in L words, a gap is longer than x with probability C(L - x, m) / C(L, m).
    """
    expected = np.zeros((2, len(limits)))
    steps = np.append(0, limits[limits < passages[0].max(initial=0)])
    for start in range(0, passages.shape[1], _PASSAGES_AT_ONCE):
        block = passages[:, start : start + _PASSAGES_AT_ONCE]
        lengths, totals, pairs = block[0, :, None], block[1, :, None], block[2:] / block[1]
        room = lengths - steps
        logs = log_falling(np.maximum(room, totals), totals)
        shares = np.where(room < totals, 1, -np.expm1(logs - logs[:, :1]))[:, 1:]
        expected[:, : len(steps) - 1] += (pairs[:, :, None] * shares).sum(axis=1)
        expected[:, len(steps) - 1 :] += pairs.sum(axis=1, keepdims=True)
    return expected * [[1], [not ordered]]
