"""The models of pair distance, and the number of pairs that each baseline expects."""

import math
from dataclasses import dataclass

import numpy as np

from wordkin.affinity.numerics import Z_95, gamma_shape, log_falling, trigamma_excess
from wordkin.affinity.pair_counts import Histogram, arrangements
from wordkin.arrays import Array

_PASSAGES_AT_ONCE = 4096


@dataclass(frozen=True)
class Geometric:
    p: float | None = None


@dataclass(frozen=True)
class Gamma:
    shape: float | None = None
    scale: float | None = None
    skew: float | None = None
    skew_interval: tuple[float, float] | None = None  # 95%


@dataclass(frozen=True)
class Chance:
    """What shuffled text would give."""

    p: float | None = None
    pairs: float | None = None


def mean_distance(histogram: Histogram) -> float | None:
    pairs = int(histogram.counts.sum())
    return int((np.abs(histogram.distances) * histogram.counts).sum()) / pairs if pairs else None


def fit_gamma(histogram: Histogram) -> Gamma:
    """The maximum-likelihood fit, which needs two different distances."""
    mean, distances = mean_distance(histogram), np.abs(histogram.distances)
    if mean is None or distances.min() == distances.max():
        return Gamma()
    pairs = int(histogram.counts.sum())
    # ln(mean) - mean(ln d), as a sum of terms that are never negative: near-equal distances do not cancel.
    offsets = (distances - mean) / mean
    spread = float((histogram.counts * (offsets - np.log1p(offsets))).sum()) / pairs
    shape = gamma_shape(spread)
    skew = 2 / math.sqrt(shape)
    margin = math.exp(Z_95 / 2 / (shape * math.sqrt(pairs * trigamma_excess(shape))))  # Fisher information
    return Gamma(shape, mean / shape, skew, (skew / margin, skew * margin))


def geometric_up_to(p: float, limits: Array) -> Array:
    """The share of geometric distances that are at most each limit."""
    return -np.expm1(limits * math.log1p(-p)) if p < 1 else np.minimum(limits, 1.0)


def chance_line(counts: tuple[int, int, int], words: int, ordered: bool) -> tuple[float, Array]:
    """The geometric p of shuffled text, and its numbers of positive and negative pairs."""
    total = counts[0] + counts[1] - counts[2]
    pairs = arrangements(*np.array(counts, float)) / max(total, 1)
    return total / words, pairs * (1, not ordered)


def shuffled_passages(passages: Array, limits: Array, ordered: bool) -> Array:
    """The pairs expected up to each limit, by sign, if each passage were shuffled in itself.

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


def log_ratio(observed: Array, expected: Array) -> Array:
    """The log-likelihood ratio. Half a pair on each side keeps empty counts finite."""
    return np.log((observed + 0.5) / (expected + 0.5))
