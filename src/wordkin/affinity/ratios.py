"""The scores of one pair of terms that `choose` and `complete` use."""

import numpy as np

from wordkin.affinity import models
from wordkin.affinity.baselines import ChanceLine
from wordkin.affinity.pair_counts import Histogram
from wordkin.arrays import Array, tally
from wordkin.cooccurrence.pairs import pair_up, scan
from wordkin.matching.matches import Matches
from wordkin.structs import struct


@struct
class Distances:
    """The unsigned distances of all pairs, and what shuffled text would give."""

    ascending: Array
    chance: ChanceLine

    @classmethod
    def of(cls, first: Matches, second: Matches, ordered: bool = False) -> "Distances":
        scope, found = first.scope, scan(first, second)
        distances = np.sort(np.abs(pair_up(scope, found.labeled, ordered).distances))
        return cls(distances, ChanceLine.of(scope, found.counts, ordered))

    def skew(self) -> float | None:
        return models.fit_models(Histogram(*tally(self.ascending)), self.chance.cut)[1].skew

    def _up_to(self, limits: Array) -> tuple[Array, Array]:
        """Return the observed and the expected pairs up to each limit."""
        return self.ascending.searchsorted(limits, "right"), self.chance.up_to(limits).sum(axis=0)

    def ratio_up_to(self, limit: int) -> float:
        """Return the cumulative log-likelihood ratio against the chance line."""
        return models.log_ratio(*self._up_to(np.array([limit]))).item()

    def mean_ratio(self, low: int, high: int) -> float:
        """Return the mean of the ratios accumulated from `low` to each distance up to `high`."""
        observed, expected = self._up_to(np.arange(low - 1, high + 1))
        return float(models.log_ratio(observed[1:] - observed[0], expected[1:] - expected[0]).mean())
