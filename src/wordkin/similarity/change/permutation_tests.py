"""Permutation tests: what would differ if the documents were shuffled between the two parts?"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, scrambled

FALSE_DISCOVERIES = 0.05
LEAST_DOCUMENTS = 5  # in each part
SHUFFLES = 128  # of each half of the documents, so a p-value can be as low as 1 / 128²
_FIRST_SHUFFLES, _PROMISING = 32, 0.1  # a first look, and the p-value up to which a closer one follows
_SHARE_SHUFFLES = 4000
_MARGIN = 200  # the score counts only what one shuffle in so many does not reach
_MOST_BUNDLES = 1000


def adjusted(chances: Array) -> Array:
    """Benjamini and Hochberg's q: the least false discovery rate at which each test would pass."""
    order, rates = np.argsort(chances)[::-1], np.empty(len(chances))
    rates[order] = np.minimum.accumulate(chances[order] * len(chances) / np.arange(len(chances), 0, -1))
    return rates


@lru_cache(32)
def _lots(shuffles: int, power: int) -> Array:
    """A row of 2^power random numbers for each shuffle."""
    return scrambled(np.arange(shuffles << power), 0).astype(np.uint32).reshape(shuffles, -1)


class Distance(NamedTuple):
    assured: float  # the squared distance between the parts' means, less what chance reaches
    chance: float  # the p-value


class _Sample:
    """The documents' weighted deviations from their mean, and the statistic of any choice among them.

    The statistic is the squared length of the chosen documents' sum, without each one's product with itself.
    """

    def __init__(self, vectors: Array, weights: Array, share: float) -> None:
        self.deviations = (vectors - weights @ vectors / weights.sum()) * weights[:, None]
        self.squares, self._share = np.einsum("ij,ij->i", self.deviations, self.deviations), share

    def terms(self, chosen: Array, among: Array | slice = slice(None)) -> tuple[Array, Array]:
        """For each row of flags over some documents: the sum of the chosen ones, and its statistic."""
        flags, squares = chosen.astype(np.float32), self.squares[among]
        sums = flags @ self.deviations[among]
        own = (1 - 2 * self._share) * (flags @ squares) + self._share**2 * squares.sum()
        return sums, np.einsum("ij,ij->i", sums, sums) - own

    def shuffled(self, in_first: Array, shuffles: int) -> Array:
        """A square table of statistics, whose first cell is that of the true parts.

        Each half of the documents is shuffled on its own, and every shuffle of one half is paired with every
        shuffle of the other. Under the null hypothesis all cells are exchangeable, so the first one's rank is
        an exact p-value, at the cost of the square root of their number.
        """
        count = len(in_first)
        lots = _lots(shuffles, count.bit_length())[:, :count]
        order, halves = np.lexsort((lots[0], ~in_first)), []
        for half, own in zip((order[::2], order[1::2]), (lots[:, ::2], lots[:, 1::2]), strict=True):
            last = np.count_nonzero(in_first[half]) - 1
            chosen = own <= np.partition(own, last)[:, last, None]
            chosen[0] = in_first[half]
            halves.append(self.terms(chosen, half))
        (sums, statistics), (other_sums, other_statistics) = halves
        table = 2 * sums @ other_sums.T
        table += statistics[:, None]
        table += other_statistics
        return table


def distance_between(
    vectors: Array, weights: Array, in_first: Array, drift: Array, shuffles: int = SHUFFLES
) -> Distance:
    """Test how far apart two parts' weighted means lie. Each document has a vector, a weight and a flag.

    `drift` is how the first part differs from the second as a whole. The distance is the smaller of that with
    and that without it: the drift is estimated from the same documents, so it may excuse but never accuse.
    """
    share = np.count_nonzero(in_first) / len(in_first)
    sample = _Sample(vectors, weights, share)
    seen, rounding = sample.terms(in_first[None])[1].item(), 1e-5 * float(sample.squares.sum()) + 1e-9
    chance = np.mean(sample.shuffled(in_first, _FIRST_SHUFFLES) >= seen - rounding).item()
    if chance > _PROMISING:
        return Distance(0.0, chance)
    levelled = _Sample(vectors - drift * in_first[:, None], weights, share)
    seen, table = min(seen, levelled.terms(in_first[None])[1].item()), sample.shuffled(in_first, shuffles)
    rank = -((shuffles - 1) ** 2 // _MARGIN)
    margin = np.partition(table[1:, 1:].ravel(), rank).item(rank)
    scale = float(1 / weights[in_first].sum() + 1 / weights[~in_first].sum()) ** 2
    reached = max(int(np.count_nonzero(table >= seen - rounding)), 1)
    return Distance(max(seen - margin - rounding, 0.0) * scale, reached / table.size)


def bundles_of(in_first: Array) -> tuple[Array, Array]:
    """The bundle of each document, and flags for the bundles of the first part.

    Where there are very many documents, those that follow each other in a part are shuffled as one bundle.
    """
    size, first = -(-len(in_first) // _MOST_BUNDLES), int(np.count_nonzero(in_first))
    size = max(min(size, min(first, len(in_first) - first) // LEAST_DOCUMENTS), 1)
    first_bundles = -(-first // size)
    bundles = np.where(
        in_first, (np.cumsum(in_first) - 1) // size, (np.cumsum(~in_first) - 1) // size + first_bundles
    )
    return bundles, np.arange(bundles.max(initial=-1) + 1) < first_bundles


def share_chances(counts: Array, totals: Array, in_first: Array) -> Array:
    """For each column of counts, the p-value of the difference between the parts in its share of `totals`."""
    surplus, first = counts - np.outer(totals, counts.sum(axis=0) / totals.sum()), np.count_nonzero(in_first)
    seen, reached = np.abs(surplus[in_first].sum(axis=0)) * (1 - 1e-9) - 1e-9, np.zeros(counts.shape[1])
    at_once = max(2**20 // len(totals), 1)
    for start in range(0, _SHARE_SHUFFLES, at_once):
        stop = min(start + at_once, _SHARE_SHUFFLES)
        lots = scrambled(np.arange(start * len(totals), stop * len(totals)), 1).reshape(-1, len(totals))
        dealt = lots <= np.partition(lots, first - 1)[:, first - 1, None]
        reached += (np.abs(dealt @ surplus) >= seen).sum(axis=0)
    return (reached + 1) / (_SHARE_SHUFFLES + 1)
