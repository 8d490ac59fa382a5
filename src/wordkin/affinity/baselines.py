"""The pairs that shuffled text would give: with the corpus shuffled, or each passage in itself."""

import math
from dataclasses import replace

import numpy as np

from wordkin.affinity.numerics import log_falling
from wordkin.affinity.pair_counts import Histogram, arrangements
from wordkin.arrays import Array, distinct
from wordkin.cooccurrence.lengths import Lengths, passage_lengths
from wordkin.matching.scope import Scope
from wordkin.structs import struct, unlocked_property

_PASSAGES_AT_ONCE = 4096
# The ends of bins so narrow that a bin's middle can stand for all its distances in a fit.
_FINE_LIMITS = distinct(np.floor(1.05 ** np.arange(640)))
_LONGEST_FITTED = 30  # times the mean. Longer distances are too rare to move a fit


def geometric_up_to(p: float, limits: Array) -> Array:
    """Return the share of geometric distances that are at most each limit."""
    return -np.expm1(limits * math.log1p(-p)) if p < 1 else np.minimum(limits, 1.0)


@struct
class ChanceLine:
    """The pairs of shuffled text. Their distances are geometric, and borders cut off some long ones."""

    p: float
    sides: Array  # the positive and the negative pairs, if there were no borders
    passages: Lengths | None  # None where the text is one sequence

    @classmethod
    def of(cls, scope: Scope, counts: tuple[int, int, int], ordered: bool) -> "ChanceLine":
        """`counts` are those of a Scan."""
        total = counts[0] + counts[1] - counts[2]
        sides = arrangements(*np.array(counts, float)) / max(total, 1) * (1, not ordered)
        passages = None if scope.pair_border == "corpus" else passage_lengths(scope, scope.pair_border)
        bordered = total and passages and passages.number > 1
        return cls(total / scope.words, sides, passages if bordered else None)

    def shares_up_to(self, limits: Array) -> Array:
        """Return the share of the pairs that lie in one passage and are at most each limit apart."""
        passages, p = self.passages, self.p
        if passages is None:
            return geometric_up_to(p, limits)

        # A passage of L words has L - d places for a pair at distance d. This is the sum over d up to k.
        def uncut(words: Array, number: Array, k: Array) -> Array:
            within = geometric_up_to(p, k)
            return (words - number / p) * within + number * k * (1 - within)

        short = passages.lengths.searchsorted(limits, "right")
        lengths, counts = (values[: short[-1]] for values in (passages.lengths, passages.counts))
        whole = np.append(0, np.cumsum(uncut(lengths * counts, counts, lengths)))[short]
        return (whole + uncut(*passages.longer_than(limits), limits)) / passages.words

    def up_to(self, limits: Array) -> Array:
        """Return the pairs up to each ascending limit. Row 0 has the positive ones, row 1 the negative."""
        return self.sides[:, None] * self.shares_up_to(limits)

    def ceiling(self, limits: Array) -> Array:
        """Return the most pairs that independent terms can be expected to have up to each limit.

        In shuffled text a third occurrence sometimes parts two others. Terms that are spread more evenly,
        as when a record names each only once, lose fewer pairs in that way. So this counts none as lost.
        """
        places = limits if self.passages is None else self.passages.pairs_up_to(limits) / self.passages.words
        return self.sides.sum() * self.p * places

    def uncut_shares(self, distances: Array) -> Array:
        """Return the share of the pairs at each distance that no border cuts."""
        if self.passages is None:
            return np.ones(len(distances))
        return self.passages.pairs_at(distances) / self.passages.words

    @unlocked_property
    def cut(self) -> Histogram:
        """The pairs that would lie across a border, by unsigned distance."""
        if self.passages is None:
            return Histogram(np.empty(0, np.int64), np.empty(0, np.int64))
        highs = _FINE_LIMITS[: _FINE_LIMITS.searchsorted(_LONGEST_FITTED / self.p) + 1]
        shares = np.diff(geometric_up_to(self.p, highs) - self.shares_up_to(highs), prepend=0).clip(0)
        return Histogram((np.append(0, highs[:-1]) + 1 + highs) / 2, self.sides.sum() * shares)

    @property
    def pairs(self) -> float:
        """The pairs that no border cuts."""
        return max(float(self.sides.sum() - self.cut.counts.sum()), 0.0)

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
