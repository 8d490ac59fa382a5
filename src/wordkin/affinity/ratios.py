"""Single numbers for one pair of terms, as the language tasks need them."""

import numpy as np

from wordkin.affinity import models
from wordkin.affinity.pair_counts import Histogram
from wordkin.arrays import Array, tally
from wordkin.cooccurrence.pairs import pair_up, scan
from wordkin.matching.matches import Matches
from wordkin.structs import struct


@struct
class Distances:
    """The unsigned distances of all pairs, and what shuffled text would give."""

    ascending: Array
    chance_p: float
    chance_pairs: float

    @classmethod
    def of(cls, first: Matches, second: Matches, ordered: bool = False) -> "Distances":
        scope, found = first.scope, scan(first, second)
        p, pairs = models.chance_line(found.counts, scope.words, ordered)
        return cls(np.sort(np.abs(pair_up(scope, found.labeled, ordered).distances)), p, float(pairs.sum()))

    def skew(self) -> float | None:
        return models.fit_gamma(Histogram(*tally(self.ascending))).skew

    def ratio_up_to(self, limit: int) -> float:
        """The cumulative log-likelihood ratio against the chance line."""
        limits = np.array([limit])
        expected = self.chance_pairs * models.geometric_up_to(self.chance_p, limits)
        return models.log_ratio(self.ascending.searchsorted(limits, "right"), expected).item()

    def mean_ratio(self, low: int, high: int) -> float:
        """The mean of the ratios accumulated from `low` to each distance up to `high`, with the chance line
        scaled to the pairs found."""
        limits = np.arange(low - 1, high + 1)
        observed = self.ascending.searchsorted(limits, "right")
        expected = len(self.ascending) * models.geometric_up_to(self.chance_p, limits)
        return float(models.log_ratio(observed[1:] - observed[0], expected[1:] - expected[0]).mean())
