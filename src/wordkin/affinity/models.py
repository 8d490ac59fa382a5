"""The geometric and gamma models of pair distance, and their fit to a histogram."""

import math
from dataclasses import dataclass

import numpy as np

from wordkin.affinity.numerics import Z_95, gamma_shape, trigamma_excess
from wordkin.affinity.pair_counts import Histogram
from wordkin.arrays import Array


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
class Bin:
    """One bar of a chart. `low` and `high` are signed and inclusive, as a concordance's distance is."""

    low: int
    high: int
    observed: int
    expected: float


@dataclass(frozen=True)
class Ratio:
    """The natural log of observed over expected pairs, both orders together."""

    low: int
    high: int
    point: float  # from `low` to `high`
    cumulative: float  # from 1 to `high`


@dataclass(frozen=True)
class Curves:
    """The scale of the plot's model curves, and the correction for pairs that borders cut."""

    fitted_pairs: float = 0
    chance_pairs: float = 0
    uncut: tuple[float, ...] = ()  # at each ratio's `high`, the share of pairs that no border cuts


@dataclass(frozen=True)
class Chance:
    """The geometric parameter and the number of pairs that shuffled text would give."""

    p: float | None = None
    pairs: float | None = None


def mean_distance(histogram: Histogram) -> float | None:
    pairs = histogram.counts.sum().item()
    return (np.abs(histogram.distances) * histogram.counts).sum().item() / pairs if pairs else None


def fit_gamma(histogram: Histogram) -> Gamma:
    """Return the maximum-likelihood fit. It is undefined without two different distances."""
    mean, distances = mean_distance(histogram), np.abs(histogram.distances)
    if mean is None or distances.min() == distances.max():
        return Gamma()
    pairs = histogram.counts.sum().item()
    # ln(mean) - mean(ln d), as a sum of terms that are never negative: near-equal distances do not cancel.
    offsets = (distances - mean) / mean
    spread = float((histogram.counts * (offsets - np.log1p(offsets))).sum()) / pairs
    shape = gamma_shape(spread)
    skew = 2 / math.sqrt(shape)
    margin = math.exp(Z_95 / 2 / (shape * math.sqrt(pairs * trigamma_excess(shape))))  # Fisher information
    return Gamma(shape, mean / shape, skew, (skew / margin, skew * margin))


def fit_models(found: Histogram, cut: Histogram) -> tuple[Geometric, Gamma]:
    """Fit both models to the pairs found, together with those that chance would put across a border.

    Borders cut off long distances. Filling those in keeps the skew of independent terms at 2.
    """
    if not len(found.distances):
        return Geometric(), Gamma()
    distances = np.abs(found.distances)
    whole = Histogram(np.append(distances, cut.distances), np.append(found.counts, cut.counts))
    varied = distances.min() < distances.max()
    return Geometric(1 / (mean_distance(whole) or 1)), fit_gamma(whole) if varied else Gamma()


def log_ratio(observed: Array, expected: Array) -> Array:
    """Return the log-likelihood ratio. Half a pair on each side keeps empty counts finite."""
    return np.log((observed + 0.5) / (expected + 0.5))
