"""Tests whether two terms have more pairs than expected, and finds out to what distance.

Words come in bursts, so one chance meeting of two unrelated words can give many pairs. Each test therefore
counts the pairs of one document, or of one stretch of a long document, as a single cluster.
"""

from dataclasses import dataclass

import numpy as np

from wordkin.affinity.numerics import Z_95, poisson_tail
from wordkin.affinity.pair_counts import CLOSE, TESTED, Summary
from wordkin.arrays import Array
from wordkin.structs import struct

ERROR_RATE = 0.05
# The upper ends of the bins. Those past 1,000 are the histogram's tail.
LIMITS = np.array([1, 2, 3, 4, *(step * 10**power for power in range(13) for step in (5, 10, 20))])
_TESTED_PLACES = LIMITS.searchsorted(TESTED)


@dataclass(frozen=True)
class Reach:
    distance: int
    interval: tuple[int, int]


def near_limits(chance_p: float) -> int:
    """Count the LIMITS up to the mean distance by chance. Only those are tested for attraction."""
    return max(1, int(LIMITS.searchsorted(1 / chance_p, "right"))) if chance_p else len(LIMITS)


def _dispersions(clusters: Array) -> Array:
    """Return for each row the mean size of a pair's cluster: the variance of the total over its mean."""
    return np.maximum(np.square(clusters, dtype=float).sum(axis=1) / np.maximum(clusters.sum(axis=1), 1), 1)


def _p_value(observed: Array, expected: Array, dispersions: Array) -> float:
    """Return the least of several one-sided quasi-Poisson tails, with Bonferroni's correction."""
    tails = [1.0]
    for seen, due, dispersion in set(
        zip(observed.tolist(), expected.tolist(), dispersions.tolist(), strict=True)
    ):
        if seen > due:  # otherwise the tail is near one half or more, which the correction makes 1
            meetings = max(round(seen / dispersion), 1)
            tails.append(poisson_tail(meetings, due * meetings / seen))
    return min(1.0, len(observed) * min(tails))


@struct
class PairTests:
    """The significance tests for one pair of terms. Counts of pairs are cumulative, at LIMITS."""

    observed: Array
    inside: Array  # those that lie in one passage
    by_passage: Array  # expected if each passage were shuffled in itself
    places: Array  # of the tested distances among LIMITS
    document_dispersions: Array  # at each tested distance
    stretch_dispersions: Array

    @classmethod
    def of(cls, summary: Summary, counts: Array, near: int, independent: bool) -> "PairTests":
        """Test the first `near` limits. `counts` has the rows `observed`, `inside` and `by_passage`.

        With `independent`, each pair is a cluster of its own.
        """
        documents, stretches = (
            np.ones((2, len(TESTED))) if independent else map(_dispersions, summary.clusters)
        )
        return cls(
            counts[0], counts[1], counts[2], np.minimum(_TESTED_PLACES, near - 1), documents, stretches
        )

    def against(self, expected: Array) -> float:
        """Return the p-value for a baseline of the whole corpus.

        A surplus counts if it recurs across documents, or if the documents that the terms happen to share
        do not explain it and it recurs across their stretches.
        """
        observed, due, shared = (counts[self.places] for counts in (self.observed, expected, self.by_passage))
        return min(
            _p_value(observed, due, self.document_dispersions),
            _p_value(observed, np.maximum(due, shared), self.stretch_dispersions),
        )

    def inside_passages(self) -> float:
        """Return the p-value for the baseline that shuffles each passage in itself."""
        return _p_value(self.inside[self.places], self.by_passage[self.places], self.stretch_dispersions)

    def proximity(self) -> float:
        """Return the p-value of the close pairs alone, against shuffling each passage."""
        places = _TESTED_PLACES[TESTED <= CLOSE]
        return _p_value(self.inside[places], self.by_passage[places], self.stretch_dispersions[: len(places)])


def reach(observed: Array, expected: Array) -> Reach:
    """Return the distance at which the surplus of pairs peaks, with an interval of those about as high."""
    surplus = observed - expected
    peak = int(surplus.argmax())
    between = np.maximum(np.abs(observed - observed[peak]), np.abs(expected - expected[peak]))
    alike = np.flatnonzero(surplus[peak] - surplus <= Z_95 * np.sqrt(between))
    return Reach(LIMITS.item(peak), (LIMITS.item(alike[0]), LIMITS.item(alike[-1])))
