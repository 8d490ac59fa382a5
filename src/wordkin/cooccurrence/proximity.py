"""How two terms keep company, by distance. Builds count this for all neighbors, and queries for one pair.

Opposites and siblings are set side by side, in parallel frames: "hot water and cold water". Synonyms share
a topic just as well, so they meet as often a few lines apart as in one sentence.
"""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, expand_ranges
from wordkin.cooccurrence.contexts import UNRANKED, RanksAt
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans
from wordkin.similarity.recipe import Recipe

CLOSEST, NEAR, FAR = 2, 15, 40  # distances in words
FUNCTION_WORDS = 30  # the commonest ranks, which frame anything
COUNTS = 4
ODDS_STEP = 0.1
_SPANS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Company:
    """Pairs of occurrences."""

    near: int  # 2 to 15 words apart, in one sentence
    parallel: int  # near, with the same word before both or after both
    echoed: int  # parallel, and that word is not one of the 30 commonest
    far: int  # 16 to 40 words apart


def _near_counts(index: Index, ranks_at: RanksAt, earlier: Spans, later: Spans) -> list[int]:
    """Of pairs whose earlier spans ascend."""
    kept = later.starts < index.sentence_bounds(earlier.ends)[1]
    earlier, later = earlier[kept], later[kept]
    sides = np.array([[earlier.starts - 1, earlier.ends + 1], [later.starts - 1, later.ends + 1]])
    one, other = ranks_at(sides.ravel()).reshape(sides.shape)
    same = (one == other) & (one != UNRANKED)
    return [len(earlier), same.any(axis=0).sum(), (same & (one >= FUNCTION_WORDS)).any(axis=0).sum()]


def count_company(index: Index, ranks_at: RanksAt, first: Spans, second: Spans) -> Array:
    """The counts of a `Company`. The cost follows the rarer term."""
    few, many = sorted((first, second), key=len)
    counts = np.zeros(COUNTS, np.int64)
    for start in range(0, len(few), _SPANS_AT_ONCE):
        part = few[start : start + _SPANS_AT_ONCE]
        after = many.starts.searchsorted(part.ends + np.array([[CLOSEST], [NEAR + 1], [FAR + 1]]))
        before = many.ends.searchsorted(part.starts - np.array([[FAR], [NEAR], [CLOSEST - 1]]))
        counts[3] += (after[2] - after[1] + before[1] - before[0]).sum()
        owners = np.arange(len(part))
        earlier = np.repeat(owners, after[1] - after[0])
        counts[:3] += _near_counts(index, ranks_at, part[earlier], many[expand_ranges(*after[:2])])
        earlier, later = expand_ranges(*before[1:]), np.repeat(owners, before[2] - before[1])
        order = np.argsort(earlier, kind="stable")
        counts[:3] += _near_counts(index, ranks_at, many[earlier[order]], part[later[order]])
    return counts


def graded(counts: Array, first: Array, second: Array, words: int, recipe: Recipe) -> dict[str, Array]:
    """What is stored of each row of counts, for terms with these frequencies.

    `odds` is the evidence for a contrast, in steps of log-odds. `meetings` is how often the two meet beyond
    twice chance, for each hundred uses of the rarer.
    """
    near, parallel, echoed, far = counts.T.astype(np.float64)
    level = far / (FAR - NEAR)  # pairs at each distance that a shared topic explains
    odds = recipe.parallel_weight * np.log((parallel + 0.5) / (level + 0.5))
    odds += recipe.echo_weight * np.log((echoed + 0.5) / (level / 4 + 0.5))
    chance = np.multiply(first, second, dtype=np.float64) * (2 * FAR / words)
    meetings = 100 * (near + far - 2 * chance) / np.minimum(first, second)
    return {
        "odds": np.rint(odds / ODDS_STEP).clip(-127, 127).astype(np.int8),
        "meetings": np.rint(meetings).clip(0, 255).astype(np.uint8),
    }
