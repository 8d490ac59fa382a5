"""Whether there are more pairs than expected, and out to what distance."""

from dataclasses import dataclass

import numpy as np

from wordkin.affinity.numerics import Z_95, poisson_tail
from wordkin.arrays import Array

ERROR_RATE = 0.05
# The upper ends of the bins. Those past 1,000 are the histogram's tail.
LIMITS = np.array([1, 2, 3, 4, *(step * 10**power for power in range(13) for step in (5, 10, 20))])
# Fixed in advance, so that the correction for trying several is exact.
TESTED = LIMITS.searchsorted([1, 5, 50, 500, 5000]).tolist()
TESTED_FOR_PROXIMITY = TESTED[:3]


@dataclass(frozen=True)
class Reach:
    distance: int
    interval: tuple[int, int]


def near_limits(chance_p: float) -> slice:
    """The limits up to the mean distance by chance. A surplus past them is no attraction."""
    return slice(max(1, int(LIMITS.searchsorted(1 / chance_p, "right"))) if chance_p else None)


def p_value(observed: Array, expected: Array, tested: list[int]) -> float:
    """One-sided, from cumulative counts at LIMITS. Shuffled counts vary less than Poisson ones do, so
    this errs toward caution."""
    places = [min(place, len(observed) - 1) for place in tested]
    # A count under its expectation has a tail near one half or more, which the correction makes 1.
    tails = [
        poisson_tail(observed.item(place), expected.item(place))
        for place in places
        if observed[place] > expected[place]
    ]
    return min(1.0, len(tested) * min(tails, default=1.0))


def reach(observed: Array, expected: Array) -> Reach:
    """The limit at which the surplus of pairs stops growing, and the limits too like it to be ruled out."""
    surplus = observed - expected
    peak = int(surplus.argmax())
    between = np.maximum(np.abs(observed - observed[peak]), np.abs(expected - expected[peak]))
    alike = np.flatnonzero(surplus[peak] - surplus <= Z_95 * np.sqrt(between))
    return Reach(LIMITS.item(peak), (LIMITS.item(alike[0]), LIMITS.item(alike[-1])))
