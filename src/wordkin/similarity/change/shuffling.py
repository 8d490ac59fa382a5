"""Tests against chance: what would differ if the documents were dealt to the two parts at random?"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, scrambled

FALSE_DISCOVERIES = 0.05
LEAST_DOCUMENTS = 5  # in each part
_FEW_SHUFFLES, _MANY_SHUFFLES, _SHARE_SHUFFLES = 48, 1000, 4000
_DOUBTFUL = (1.5, 12)  # standard deviations between which a few shuffles decide nothing
_LEAST_SKEW = 0.3
_MARGIN = 2.576  # the normal quantile that chance passes once in 200
_MOST_BUNDLES = 1000


def adjusted(chances: Array) -> Array:
    """Benjamini and Hochberg's q: the least false discovery rate at which each test would pass."""
    order, rates = np.argsort(chances)[::-1], np.empty(len(chances))
    rates[order] = np.minimum.accumulate(chances[order] * len(chances) / np.arange(len(chances), 0, -1))
    return rates


@cache
def _lots(shuffles: int, power: int) -> Array:
    """For each of 2^power documents, a number below 2^16 in each shuffle. A longer table starts alike."""
    return (
        (scrambled(np.arange(shuffles << power), 0) >> np.uint64(48)).astype(np.uint16).reshape(-1, shuffles)
    )


def _least_chance(in_first: Array) -> float:
    """That of one dealing among all: no test on so few documents can say more."""
    every, first = len(in_first), int(np.count_nonzero(in_first))
    return math.exp(math.lgamma(first + 1) + math.lgamma(every - first + 1) - math.lgamma(every + 1))


class Distance(NamedTuple):
    assured: float  # the squared distance between the parts' means, less what chance reaches once in 200
    chance: float


def _upper_tail(z: float, skew: float) -> float:
    """Of a gamma distribution with this skew, as for a sum of squares. It reaches past any shuffles."""
    from scipy.special import gammaincc

    shape = 4 / skew**2
    return float(gammaincc(shape, max(shape + z * math.sqrt(shape), 0)))


def distance_between(vectors: Array, weights: Array, in_first: Array) -> Distance:
    """How far apart two parts' weighted means lie. Each document has a row, a weight and a flag."""
    pulls = (vectors - weights @ vectors / weights.sum()) * weights[:, None]
    own, share = np.einsum("ij,ij->i", pulls, pulls), np.float32(np.count_nonzero(in_first) / len(in_first))

    def agreement(dealt: Array) -> Array:
        """Σ of the products of two different documents' pulls, signed by whether they share a part."""
        signs = dealt.T - share
        sums = signs @ pulls
        return (np.einsum("ij,ij->i", sums, sums) - np.square(signs) @ own).astype(float)

    seen = agreement(in_first[:, None]).item()
    for shuffles in (_FEW_SHUFFLES, _MANY_SHUFFLES):
        shuffled = agreement(_lots(shuffles, len(weights).bit_length())[: len(weights)] < int(share * 2**16))
        shuffled, seen_more = shuffled - shuffled.mean(), seen - shuffled.mean()
        spread = math.sqrt(shuffled @ shuffled / shuffles)
        if spread < 1e-6 * own.sum() + 1e-12:
            return Distance(0.0, 1.0)
        if not _DOUBTFUL[0] < seen_more / spread < _DOUBTFUL[1]:
            break
    # A sample's skew tends to fall short of the truth, so one standard error is added.
    skew = max(float(np.mean(shuffled**3)) / spread**3 + math.sqrt(15 / shuffles), _LEAST_SKEW)
    margin = spread * (_MARGIN + (_MARGIN**2 - 1) * skew / 6)
    scale = float(1 / weights[in_first].sum() + 1 / weights[~in_first].sum()) ** 2
    chance = max(_upper_tail(seen_more / spread, skew), _least_chance(in_first))
    return Distance(max(seen_more - margin, 0.0) * scale, chance)


def bundles_of(in_first: Array) -> tuple[Array, Array]:
    """Documents that follow each other in a part are dealt together, where there are very many.

    Gives the bundle of each document, and flags the bundles of the first part.
    """
    size, first = -(-len(in_first) // _MOST_BUNDLES), int(np.count_nonzero(in_first))
    size = max(min(size, min(first, len(in_first) - first) // LEAST_DOCUMENTS), 1)
    first_bundles = -(-first // size)
    bundles = np.where(
        in_first, (np.cumsum(in_first) - 1) // size, (np.cumsum(~in_first) - 1) // size + first_bundles
    )
    return bundles, np.arange(bundles.max(initial=-1) + 1) < first_bundles


def share_chances(counts: Array, totals: Array, in_first: Array) -> Array:
    """For each column of counts, the chance that shuffles set its shares of the totals as far apart."""
    surplus, first = counts - np.outer(totals, counts.sum(axis=0) / totals.sum()), np.count_nonzero(in_first)
    seen, reached = np.abs(surplus[in_first].sum(axis=0)) * (1 - 1e-9) - 1e-9, np.zeros(counts.shape[1])
    at_once = max(2**20 // len(totals), 1)
    for start in range(0, _SHARE_SHUFFLES, at_once):
        stop = min(start + at_once, _SHARE_SHUFFLES)
        lots = scrambled(np.arange(start * len(totals), stop * len(totals)), 1).reshape(-1, len(totals))
        dealt = lots <= np.partition(lots, first - 1)[:, first - 1, None]
        reached += (np.abs(dealt @ surplus) >= seen).sum(axis=0)
    return (reached + 1) / (_SHARE_SHUFFLES + 1)
