"""How often two terms stand near each other, in parallel frames, and further apart.

Opposites and siblings come in parallel frames: "hot water and cold water". Synonyms only share a topic, so
they meet as often a few lines apart as in one sentence. Queries count them here, and builds count all
terms at once with `proximity_matrix.proximity_counts`.
"""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import UNRANKED, RanksAt
from wordkin.cooccurrence.pairs import pairs_apart
from wordkin.cooccurrence.windows import offsets_within, words_around
from wordkin.lookup.index import Index
from wordkin.matching.scope import in_one_passage
from wordkin.matching.spans import Spans

CLOSEST, NEAR, FAR = 2, 15, 40  # distances in words
FUNCTION_WORDS = 30  # the commonest ranks, which frame anything
COUNTS = 4  # the fields of a Company


@dataclass(frozen=True)
class Company:
    """How often two terms occur near each other, in parallel frames, and further apart."""

    near: int  # 2 to 15 words apart, in one sentence
    parallel: int  # near, with the same word before both or after both
    echoed: int  # parallel, and that word is not one of the 30 commonest
    far: int  # 16 to 40 words apart, in one document


def _classified(index: Index, ranks_at: RanksAt, earlier: Spans, later: Spans) -> Array:
    """Return a row of flags for each count of a `Company`, with a column for each pair."""
    flags = np.zeros((COUNTS, len(earlier)), bool)
    flags[3] = later.starts - earlier.ends > NEAR
    near = np.flatnonzero(~flags[3])
    near = near[in_one_passage(index, "sentence", earlier.ends[near], later.starts[near])]
    earlier, later = earlier[near], later[near]
    sides = np.array([[earlier.starts - 1, earlier.ends + 1], [later.starts - 1, later.ends + 1]])
    one, other = ranks_at(sides.ravel()).reshape(sides.shape)
    same = (one == other) & (one != UNRANKED)
    flags[0, near] = True
    flags[1:3, near] = same.any(axis=0), (same & (one >= FUNCTION_WORDS)).any(axis=0)
    return flags


def count_company(index: Index, ranks_at: RanksAt, first: Spans, second: Spans) -> Array:
    """Return the counts of a `Company`, over both orders. The cost follows the rarer term."""
    counts = np.zeros(COUNTS, np.int64)
    for one, other in ((first, second), (second, first)):
        for earlier, later in pairs_apart(index, one, other, (CLOSEST, FAR), "document"):
            counts += [np.count_nonzero(row) for row in _classified(index, ranks_at, earlier, later)]
    return counts


def count_companies(index: Index, ranks_at: RanksAt, found: Spans, ranks: Array) -> Array:
    """Like `count_company`, for many words at once, given by rank. The cost follows `found`."""
    counts, offsets = np.zeros((COUNTS, len(ranks)), np.int64), offsets_within(FAR)
    slot_of = np.full(ranks.max(initial=0) + 2, -1, np.int32)
    slot_of[ranks] = np.arange(len(ranks))
    for batch, words in words_around(index, found, ranks_at, FAR, by_sentence=False):
        slots, part = slot_of.take(words, mode="clip"), found[batch]
        for sign in (-1, 1):
            owners, rows = np.nonzero((slots.T >= 0) & (sign * offsets >= CLOSEST))
            own = part[owners]
            others = Spans.of_words((own.ends if sign > 0 else own.starts) + offsets[rows])
            for row, flags in zip(counts, _classified(index, ranks_at, *(own, others)[::sign]), strict=True):
                row += np.bincount(slots[rows, owners][flags], minlength=len(ranks))
    return counts.T
