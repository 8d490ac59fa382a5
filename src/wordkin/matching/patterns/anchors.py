"""Anchors: the occurrences of a pattern's rarest required word, from which its search starts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, distinct, joined, offsets_of
from wordkin.matching.patterns.nodes import AnyOf, Chain, Either, Node, Repeat, Test, Token
from wordkin.matching.patterns.token_tests import TokenTester
from wordkin.matching.patterns.tokens import WALL, GapTable
from wordkin.matching.postings import positions_of
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans

_RARE = 50  # a word under one in this many is rare enough to start from
_SAMPLE = 1000  # words on which a test is tried, to estimate how many pass
_NEARBY = 4  # how far from an anchor another required word is looked for
_LISTING_COST = 6  # so many positions are listed in the time that one word is read


class Required(NamedTuple):
    """A token test that every match must pass somewhere, and the number of the pattern's item with it."""

    test: Test
    item: int


def required_tests(node: Node) -> list[Test]:
    """Return tests that some token of every match of a node passes."""
    match node:
        case Token(test):
            return [test]
        case Repeat(inner, least) if least:
            return required_tests(inner)
        case Chain(nodes):
            return [test for inner in nodes for test in required_tests(inner)]
        case Either(nodes) if all(each := [required_tests(inner) for inner in nodes]):
            return [AnyOf(tuple(tests[0] for tests in each))]
    return []


def rarest(tester: TokenTester, required: list[Required]) -> Required | None:
    """Return the required test that the fewest words pass. Tests that punctuation passes are left out."""
    index = tester.index
    costs = {each: found.frequency for each in required if (found := tester.candidates(each.test))}
    if min(costs.values(), default=index.words) * _RARE > index.words:
        sample = np.linspace(0, index.words - 1, min(_SAMPLE, index.words)).astype(np.int64)
        for each in set(required) - costs.keys():
            # Such a test is first run on every word, which costs as much as a rare start does.
            costs[each] = int(index.words * (tester.words_at(each.test, sample).mean() + 1 / _RARE))
    ranked = sorted(costs, key=lambda each: (costs[each], each.item))
    return next((each for each in ranked if tester.only_words(each.test)), None)


def passing_positions(scope: Scope, tester: TokenTester, test: Test) -> Array:
    """Return the positions of the words that pass a test."""
    index = scope.index
    if found := tester.candidates(test):
        positions = scope.kept(
            Spans.of_words(positions_of(index, found.layer, found.terms, 0, index.words))
        ).starts
        return positions if found.exact else positions[tester.words_at(test, positions)]
    pieces = []
    for number in range(len(index.manifest.segments)):
        segment = index.segment(number)
        by_piece = tester.spellings(test, number, np.arange(len(segment.spellings)))[segment.piece_spellings]
        pieces.append(np.flatnonzero(segment.by_word(by_piece)) + index.bases[number])
    return scope.kept(Spans.of_words(joined(pieces))).starts


def beside_marks(scope: Scope, tester: TokenTester, test: Test) -> Array:
    """Return the positions next to punctuation that passes a test, and those at segment borders."""
    index, table, found = scope.index, GapTable(scope.index), [scope.index.bases - 1]
    for number in range(len(index.manifest.segments)):
        segment = index.segment(number)
        gaps = np.array([table.number(gap) for gap in segment.gaps.tolist()], np.int64)
        passing = offsets_of(tester.marks(test, list(table.mark_numbers)).take(table.marks))
        by_piece = np.diff(passing[offsets_of(table.sizes)]).astype(bool)[gaps][segment.piece_gaps]
        found.append(np.flatnonzero(segment.by_word(by_piece)) + index.bases[number])
    before = joined(found)
    return scope.kept(Spans.of_words(distinct(np.append(before, before + 1).clip(0, index.words - 1)))).starts


def _have_nearby(tester: TokenTester, anchors: Array, test: Test, side: int, reach: int) -> Array:
    """Flag the anchors with a word that passes a test up to so far off, on one side."""
    index, found = tester.index, tester.candidates(test)
    if found and found.exact and 0 < found.frequency < _LISTING_COST * reach * len(anchors):
        others = positions_of(index, found.layer, found.terms, 0, index.words)
        slots = others.searchsorted(anchors, "right") if side > 0 else others.searchsorted(anchors) - 1
        distances = side * (others.take(slots, mode="clip") - anchors)
        return (distances > 0) & (distances <= reach)
    near = tester.words_at(test, anchors + side)
    for distance in range(2, reach + 1):
        near |= tester.words_at(test, anchors + side * distance)
    return near


def with_other_words_nearby(
    tester: TokenTester, anchors: Array, anchor: Required, others: list[Required], longest: list[float]
) -> tuple[Array, set[int]]:
    """Keep the anchors that have the other required words nearby. Also return the items checked."""
    reaches = {
        each: sum(longest[min(each.item, anchor.item) : max(each.item, anchor.item) + 1]) - 1
        for each in others
    }
    sought = set()
    for other in sorted(others, key=reaches.__getitem__):
        if reaches[other] <= _NEARBY and tester.candidates(other.test) and tester.only_words(other.test):
            side = 1 if other.item > anchor.item else -1
            anchors = anchors[_have_nearby(tester, anchors, other.test, side, int(reaches[other]))]
            sought.add(other.item)
    return anchors, sought


def _walk_out(
    tester: TokenTester, anchors: Array, tests: Sequence[Test], side: int, first_known: bool
) -> tuple[Array, Array]:
    """Step to one side (-1 or 1) through some tests. Return the anchors that pass, and their last words.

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


def matches_by_walking(
    tester: TokenTester, tests: list[Test], anchors: Array, item: int, sought: set[int]
) -> Spans:
    """Match a plain row of tokens by stepping outward from the anchors, which pass test number `item`."""
    kept, ends = _walk_out(tester, anchors, tests[item + 1 :], 1, item + 1 in sought)
    kept, starts = _walk_out(tester, anchors[kept], tests[:item][::-1], -1, item - 1 in sought)
    return Spans(starts, ends[kept])
