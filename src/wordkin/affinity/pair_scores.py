"""Scores the affinity of one pair of terms as a single number, for `choose` and `complete`."""

import numpy as np

from wordkin.affinity import models
from wordkin.affinity.baselines import ChanceLine
from wordkin.affinity.pair_counts import Histogram
from wordkin.arrays import Array, tally
from wordkin.cooccurrence.pairs import pair_up, scan
from wordkin.matching.matches import Matches


def _distances(
    first: Matches, second: Matches, ordered: bool, farthest: int | None
) -> tuple[Array, ChanceLine]:
    """Return the unsigned distances of the pairs, and what shuffled text would give."""
    scope, found = first.scope, scan(first, second)
    distances = np.abs(pair_up(scope, found.labeled, ordered, farthest).distances)
    return distances, ChanceLine.of(scope, found.counts, ordered)


def skew(first: Matches, second: Matches) -> float | None:
    """Return the skew that `affinity` reports."""
    distances, chance = _distances(first, second, False, None)
    return models.fit_models(Histogram(*tally(distances)), chance.cut)[1].skew


def ordered_ratio(earlier: Matches, later: Matches, limit: int) -> float:
    """Return the log-likelihood ratio, against the chance line, of the pairs in this order up to a limit."""
    distances, chance = _distances(earlier, later, True, limit)
    return models.log_ratio(np.array(len(distances)), chance.up_to(np.array([limit])).sum()).item()


def mean_ratio(first: Matches, second: Matches, low: int, high: int) -> float:
    """Return the mean of the log-likelihood ratios accumulated from `low` to each distance up to `high`."""
    distances, chance = _distances(first, second, False, high)
    observed = np.bincount(distances, minlength=high + 1)[low:].cumsum()
    expected = chance.up_to(np.arange(low - 1, high + 1)).sum(axis=0)
    return float(models.log_ratio(observed, expected[1:] - expected[0]).mean())
