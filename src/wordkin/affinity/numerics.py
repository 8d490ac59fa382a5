"""The few special functions that the models need. Importing SciPy would cost more than a query does."""

import math

import numpy as np

from wordkin.arrays import Array

Z_95 = 1.959963984540054  # the normal quantile of a 95% interval
_ASYMPTOTIC = 12  # from here on, the series below are exact to about 1e-13
_SMALL_REMAINDERS = [
    math.lgamma(z) - (z - 0.5) * math.log(z) + z - 0.5 * math.log(math.tau) for z in range(1, 256)
]
# What Stirling's remainder has beyond its first term. Past the table, that is under 1e-13.
_BEYOND_FIRST_TERM = np.concatenate(
    [[0], _SMALL_REMAINDERS - 1 / (12 * np.arange(1, 256)), -1 / (360 * np.arange(256.0, 4096) ** 3), [0]]
)


def log_minus_digamma(x: float) -> float:
    """ln x - ψ(x), without the cancellation that the difference suffers for large x."""
    steps = max(0, math.ceil(_ASYMPTOTIC - x))
    z = x + steps
    s = 1 / (z * z)
    series = 0.5 / z + s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return series + math.log(x / z) + sum(1 / (x + step) for step in range(steps))


def trigamma_excess(x: float) -> float:
    """ψ'(x) - 1/x, which is minus the slope of `log_minus_digamma`."""
    steps = max(0, math.ceil(_ASYMPTOTIC - x))
    z = x + steps
    s = 1 / (z * z)
    series = s * (0.5 + (1 / 6 - s * (1 / 30 - s * (1 / 42 - s * (1 / 30 - s * 5 / 66)))) / z)
    return series + (1 / z - 1 / x) + sum((x + step) ** -2 for step in range(steps))


def gamma_shape(spread: float) -> float:
    """The α at which ln α - ψ(α) equals a positive `spread`."""
    shape = (3 - spread + math.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)  # within 1.5%
    for _ in range(4):
        shape += (log_minus_digamma(shape) - spread) / trigamma_excess(shape)
    return shape


def _stirling_remainder(z: Array) -> Array:
    return (1 / 12) / z + _BEYOND_FIRST_TERM.take(z, mode="clip")


def log_falling(n: Array, m: Array) -> Array:
    """ln[n! / (n - m)!] for whole numbers n >= m. It keeps its precision where n is in the billions."""
    top, bottom = n + 1, n - m + 1
    main = m * (np.log(top) - 1) + (bottom - 0.5) * np.log1p(m / bottom)
    return main + _stirling_remainder(top) - _stirling_remainder(bottom)


def poisson_tail(count: int, mean: float) -> float:
    """The chance that a Poisson variable is at least `count`."""
    if count <= 0 or mean <= 0:
        return float(count <= 0)
    # Sum the smaller tail outward from its largest term, until the rest cannot matter.
    terms = int(9 * math.sqrt(mean)) + 30
    if count > mean:
        edge, factors = count, mean / np.arange(count + 1, count + terms)
    else:
        edge, factors = count - 1, np.arange(count - 1, max(0, count - terms), -1) / mean
    tail = math.exp(edge * math.log(mean) - mean - math.lgamma(edge + 1)) * (1 + factors.cumprod().sum())
    return float(tail if count > mean else 1 - tail)
