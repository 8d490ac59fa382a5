"""Confidence intervals for a count in each group, widened because words come in bursts."""

import numpy as np

from wordkin.affinity.numerics import Z_95
from wordkin.arrays import Array, expand_ranges
from wordkin.counting.groups import Groups

BLOCK_WORDS = 1000
_PRIOR_DOCUMENTS = 4  # what the burstiness of all the groups counts for beside a group's own
_LEAST_DEGREES = 5


def _student(degrees: Array) -> Array:
    """The quantile of Student's t for a 95% interval, by its series in 1/ν."""
    z = Z_95
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)


def by_blocks(groups: Groups) -> bool:
    """Whether most groups are a single document, so that bursts must be measured inside the documents."""
    return int(groups.sizes.sum()) - len(groups) < max(_LEAST_DEGREES, len(groups) // 2)


def _blocks(groups: Groups, positions: Array) -> tuple[Array, Array, Array]:
    """The group, the words and the count of each block."""
    starts, lengths = groups.ranges.starts[groups.places], groups.ranges.lengths[groups.places]
    pieces = np.maximum(lengths // BLOCK_WORDS, 1)
    numbers, owners = expand_ranges(np.zeros_like(pieces), pieces), np.repeat(np.arange(len(pieces)), pieces)
    lows, highs = (
        starts[owners] + lengths[owners] * ends // pieces[owners] for ends in (numbers, numbers + 1)
    )
    return groups.members[owners], highs - lows, positions.searchsorted(highs) - positions.searchsorted(lows)


def intervals(groups: Groups, positions: Array, by_range: Array) -> tuple[Array, Array]:
    """The 95% limits of each group's count: those of a Poisson count, widened by its burstiness."""
    if by_blocks(groups):
        members, words, counts = _blocks(groups, positions)
    else:
        (members, words), (_, counts) = groups.by_share(groups.ranges.lengths), groups.by_share(by_range)
    totals, degrees = np.bincount(members, counts), np.bincount(members) - 1
    residuals = np.bincount(members, (counts - (totals / groups.words)[members] * words) ** 2)
    variances = residuals * (degrees + 1) / np.maximum(degrees, 1)
    # A group with few occurrences says little about their bursts.
    weights, own = np.minimum(degrees, totals), np.maximum(variances / np.maximum(totals, 1), 1)
    # Short documents have less room for a burst.
    room = np.minimum(groups.words / (degrees + 1) / words.mean(), 1)
    pooled = 1 + max(weights @ own / max(weights.sum(), 1) - 1, 0) * room
    bursts = (weights * own + _PRIOR_DOCUMENTS * pooled) / (weights + _PRIOR_DOCUMENTS)
    worth, t = totals / bursts, _student(degrees + 2.0 * _PRIOR_DOCUMENTS)
    middle, margin = worth + t**2 / 2, t * np.sqrt(worth + t**2 / 4)
    return (bursts * (middle - margin) * (totals > 0)).clip(0), bursts * (middle + margin)
