"""A short cut for a pattern that is a plain row of tokens: step outward from its anchor, one at a time."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, offsets_of
from wordkin.matching.patterns.nodes import Test
from wordkin.matching.patterns.testing import Tester
from wordkin.matching.patterns.tokens import WALL, GapTable


def walk_out(
    tester: Tester, anchors: Array, tests: Sequence[Test], side: int, first_known: bool
) -> tuple[Array, Array]:
    """Which anchors the tokens on one side (-1 or 1) pass beside, and the last word that each reaches.

    `first_known` says that the word next to each anchor passes the first test.
    """
    table, kept, words = GapTable(tester.index), np.arange(len(anchors)), anchors
    passed = np.zeros(len(anchors), np.int32)  # the marks between each word and the next token
    for number, test in enumerate(tests):
        gaps = table.after(words - (side < 0))
        sizes = np.array(table.sizes, np.int32).take(gaps)
        passing, marked = passed == sizes, np.flatnonzero(passed < sizes)
        words, passed = words + side * passing, (passed + 1) * ~passing
        if number or not first_known:
            passing[passing] = tester.words_at(test, words[passing])
        if len(marked):
            places = passed[marked] - 1 if side > 0 else sizes[marked] - passed[marked]
            marks = np.array(table.marks).take(offsets_of(table.sizes)[gaps[marked]] + places)
            passing[marked] = tester.marks(test, list(table.mark_numbers)).take(marks) & (marks != WALL)
        if not passing.all():
            kept, words, passed = kept[passing], words[passing], passed[passing]
    return kept, words
