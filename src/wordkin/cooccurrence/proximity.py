"""How often two terms stand near each other, in parallel frames, and further apart.

Opposites and siblings come in parallel frames: "hot water and cold water". Synonyms only share a topic, so
they meet as often a few lines apart as in one sentence. Queries count one pair here, and builds count all
neighbors with `matrix.proximity_counts`.
"""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import UNRANKED, RanksAt
from wordkin.cooccurrence.pairs import pairs_apart
from wordkin.lookup.index import Index
from wordkin.matching.scope import in_one_passage
from wordkin.matching.spans import Spans
from wordkin.similarity.recipe import Recipe

CLOSEST, NEAR, FAR = 2, 15, 40  # distances in words
FUNCTION_WORDS = 30  # the commonest ranks, which frame anything
COUNTS = 4  # the fields of a Company
ODDS_STEP = 0.1


@dataclass(frozen=True)
class Company:
    """Counts of pairs of occurrences."""

    near: int  # 2 to 15 words apart, in one sentence
    parallel: int  # near, with the same word before both or after both
    echoed: int  # parallel, and that word is not one of the 30 commonest
    far: int  # 16 to 40 words apart, in one document


def _counts(index: Index, ranks_at: RanksAt, earlier: Spans, later: Spans) -> list[int]:
    near = np.flatnonzero(later.starts - earlier.ends <= NEAR)
    far = len(earlier) - len(near)
    near = near[in_one_passage(index, "sentence", earlier.ends[near], later.starts[near])]
    earlier, later = earlier[near], later[near]
    sides = np.array([[earlier.starts - 1, earlier.ends + 1], [later.starts - 1, later.ends + 1]])
    one, other = ranks_at(sides.ravel()).reshape(sides.shape)
    same = (one == other) & (one != UNRANKED)
    return [len(near), same.any(axis=0).sum(), (same & (one >= FUNCTION_WORDS)).any(axis=0).sum(), far]


def count_company(index: Index, ranks_at: RanksAt, first: Spans, second: Spans) -> Array:
    """Return the counts of a `Company`, over both orders. The cost follows the rarer term."""
    counts = np.zeros(COUNTS, np.int64)
    for one, other in ((first, second), (second, first)):
        for earlier, later in pairs_apart(index, one, other, (CLOSEST, FAR), "document"):
            counts += _counts(index, ranks_at, earlier, later)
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
