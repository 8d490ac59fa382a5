"""Finds a pattern: starts at its rarest required word, and matches only the stretches around those."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, offsets_of, run_starts
from wordkin.matching.patterns.agreement import agreeing
from wordkin.matching.patterns.matcher import MAX_SECONDS, Matcher
from wordkin.matching.patterns.nodes import (
    AnyOf,
    Chain,
    Either,
    Node,
    Pattern,
    Repeat,
    Test,
    Token,
    lengths,
    steps_in,
)
from wordkin.matching.patterns.testing import Tester
from wordkin.matching.patterns.tokens import GapTable, Tokens
from wordkin.matching.patterns.walking import walk_out
from wordkin.matching.postings import positions_of
from wordkin.matching.scope import Scope
from wordkin.matching.spans import MAX_MATCHES, Spans

MAX_PASSAGE_WORDS = 1 << 23
MAX_WORK = 2 * 10**10  # words read, times the steps of the pattern
WORDS_AT_ONCE = 1 << 17
_RARE = 50  # a word under one in this many is rare enough to start from
_SAMPLE = 1000
_NEARBY = 4
_LISTING_COST = 6  # so many positions are listed in the time that one word is read


class _Required(NamedTuple):
    """A test that one word of every match passes, and the item of the pattern that holds it."""

    test: Test
    item: int


def _required(node: Node) -> list[Test]:
    match node:
        case Token(test):
            return [test]
        case Repeat(inner, least) if least:
            return _required(inner)
        case Chain(nodes):
            return [test for inner in nodes for test in _required(inner)]
        case Either(nodes) if all(each := [_required(inner) for inner in nodes]):
            return [AnyOf(tuple(tests[0] for tests in each))]
    return []


def _rarest(tester: Tester, required: list[_Required]) -> _Required | None:
    index = tester.index
    costs = {each: found.frequency for each in required if (found := tester.candidates(each.test))}
    if min(costs.values(), default=index.words) * _RARE > index.words:
        sample = np.linspace(0, index.words - 1, min(_SAMPLE, index.words)).astype(np.int64)
        for each in set(required) - costs.keys():
            # Such a test is first run on every word, which costs as much as a rare start does.
            costs[each] = int(index.words * (tester.words_at(each.test, sample).mean() + 1 / _RARE))
    ranked = sorted(costs, key=lambda each: (costs[each], each.item))
    return next((each for each in ranked if tester.only_words(each.test)), None)


def _passing(scope: Scope, tester: Tester, test: Test) -> Array:
    """The positions of the words that pass a test."""
    index = scope.index
    if found := tester.candidates(test):
        positions = scope.kept(
            Spans.of_words(positions_of(index, found.layer, found.terms, 0, index.words))
        ).starts
        return positions if found.exact else positions[tester.words_at(test, positions)]
    pieces = []
    for number in range(len(index.manifest.segments)):
        segment = index.segment(number)
        by_piece = tester.spellings(test, number, np.arange(len(segment.spellings)))[
            segment.arrays["piece.spellings"]
        ]
        pieces.append(np.flatnonzero(by_piece.take(segment.pieces(slice(None)))) + index.bases[number])
    return scope.kept(Spans.of_words(joined(pieces))).starts


def _beside_marks(scope: Scope, tester: Tester, test: Test) -> Array:
    """The words on both sides of the marks that pass a test, and those at the segments' borders."""
    index, table, found = scope.index, GapTable(scope.index), [scope.index.bases - 1]
    for number in range(len(index.manifest.segments)):
        segment = index.segment(number)
        gaps = np.array([table.number(gap) for gap in segment.gaps.tolist()], np.int64)
        passing = offsets_of(tester.marks(test, list(table.mark_numbers)).take(table.marks))
        by_piece = np.diff(passing[offsets_of(table.sizes)]).astype(bool)[gaps][segment.arrays["piece.gaps"]]
        found.append(np.flatnonzero(by_piece.take(segment.pieces(slice(None)))) + index.bases[number])
    before = joined(found)
    return scope.kept(Spans.of_words(distinct(np.append(before, before + 1).clip(0, index.words - 1)))).starts


def _have_nearby(tester: Tester, anchors: Array, test: Test, side: int, reach: int) -> Array:
    """Flags the anchors with a word that passes a test up to so far off, on one side."""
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


def _with_company(
    tester: Tester, anchors: Array, anchor: _Required, others: list[_Required], longest: list[float]
) -> tuple[Array, set[int]]:
    """Drop the anchors that lack another required word close by. Also gives the items that were sought."""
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


def _plain_row(scope: Scope, tester: Tester) -> list[Test] | None:
    """The tests, if the pattern is a row of single tokens from a word to a word."""
    items = tester.pattern.root.nodes
    tests = [item.test for item in items if isinstance(item, Token)]
    if len(tests) < len(items) or tester.pattern.agreements or scope.within == "sentence":
        return None
    return tests if tester.only_words(tests[0]) and tester.only_words(tests[-1]) else None


def _walked(tester: Tester, tests: list[Test], anchors: Array, item: int, sought: set[int]) -> Spans:
    kept, ends = walk_out(tester, anchors, tests[item + 1 :], 1, item + 1 in sought)
    kept, starts = walk_out(tester, anchors[kept], tests[:item][::-1], -1, item - 1 in sought)
    return Spans(starts, ends[kept])


def _around(scope: Scope, anchors: Array, before: float, after: float) -> tuple[Array, Array]:
    """The stretches of words that hold any match, given how many tokens it has on each side of its anchor."""
    words = scope.index.words
    firsts, lasts = scope.passages(anchors) if math.isinf(before + after) else (0, words)
    starts = np.maximum(anchors - int(min(before, words)), firsts)
    stops = np.minimum(anchors + int(min(after, words)) + 1, lasts)
    fresh = np.flatnonzero(np.append(True, starts[1:] >= stops[:-1]))[: len(anchors)]
    return starts[fresh], stops[np.append(fresh[1:], len(stops))[: len(fresh)] - 1]


def _everywhere(scope: Scope) -> tuple[Array, Array]:
    starts, chosen = scope.index.documents.starts.astype(np.int64), np.flatnonzero(scope.chosen)
    return starts[chosen], starts[chosen + 1]


def _shortened(scope: Scope, pattern: Pattern, starts: Array, stops: Array) -> tuple[Array, Array]:
    """Cut long stretches, with overlaps that hold any match across a cut."""
    longest, pieces = lengths(pattern.root)[1], (stops - starts - 1) // WORDS_AT_ONCE + 1
    if pieces.max() > 1 and (scope.within == "sentence" or not math.isinf(longest)):
        limits = np.repeat(stops, pieces)
        starts = np.repeat(starts, pieces) + expand_ranges(np.zeros_like(pieces), pieces) * WORDS_AT_ONCE
        cuts = np.minimum(starts + WORDS_AT_ONCE, limits - 1)
        stops = np.minimum(
            scope.passages(cuts)[1] if math.isinf(longest) else cuts + int(longest) + 1, limits
        )
    if (stops - starts).max() > MAX_PASSAGE_WORDS:
        raise pattern.error(
            f"it has no longest match, and would read a passage of over {MAX_PASSAGE_WORDS:,} words at once. "
            "Bound its repetitions, as in []{0,20}, or add: within <s/>"
        )
    if int((stops - starts).sum()) * steps_in(pattern.root) > MAX_WORK:
        raise pattern.error(
            f"it would run past the limit of {MAX_SECONDS} seconds. Shorten it, or add a rarer word."
        )
    return starts, stops


def _matched(scope: Scope, tester: Tester, starts: Array, stops: Array) -> Iterator[Spans]:
    pattern, gaps, deadline = tester.pattern, GapTable(scope.index), time.monotonic() + MAX_SECONDS
    cuts = run_starts(np.cumsum(stops - starts + 1) // WORDS_AT_ONCE)[1:]
    for block in zip(np.split(starts, cuts), np.split(stops, cuts), strict=True):
        matcher = Matcher(Tokens(scope.index, gaps, *block), tester, deadline)
        firsts, ends = matcher.shortest()
        if scope.within == "sentence":
            whole = matcher.in_one_sentence(firsts, ends)
            firsts, ends = firsts[whole], ends[whole]
        if pattern.agreements:
            firsts, ends = agreeing(matcher, firsts, scope.within == "sentence")
        yield matcher.tokens.spans(firsts, ends - 1)


def _in_order(scope: Scope, pattern: Pattern, parts: Iterator[Spans]) -> Spans:
    """Each start once. Stretches may overlap, and share the gaps at their ends."""
    found, total = [], 0
    for part in parts:
        found.append(scope.kept(part))
        if (total := total + len(found[-1])) > MAX_MATCHES:
            raise pattern.error(f"it matches more than the limit of {MAX_MATCHES:,} times. Narrow it.")
    starts, ends = joined([part.starts for part in found]), joined([part.ends for part in found])
    steps = np.concatenate([part.steps for part in found if part.steps is not None])
    if not steps.any():
        spans = Spans.of_words(starts) if np.array_equal(starts, ends) else Spans(starts, ends)
    else:
        spans = Spans(starts, ends, steps=steps)
    if (starts[1:] > starts[:-1]).all():
        return spans
    order = np.lexsort((steps[:, 0], starts))
    return spans[order[np.append(True, (np.diff(starts[order]) != 0) | (np.diff(steps[order, 0]) != 0))]]


def find_pattern(scope: Scope, pattern: Pattern) -> Spans:
    """From each token, the shortest match, if any."""
    scope = Scope(scope.index, scope.selection, "sentence") if pattern.in_sentence else scope
    tester, items = Tester(scope.index, pattern), pattern.root.nodes
    required = [_Required(test, number) for number, item in enumerate(items) for test in _required(item)]
    longest = [lengths(item)[1] for item in items]
    if anchor := _rarest(tester, required):
        anchors = _passing(scope, tester, anchor.test)
        if len(items) == 1 and isinstance(items[0], Token) and not pattern.agreements:
            return Spans.of_words(anchors)
        others = [each for each in required if each.item != anchor.item]
        anchors, sought = _with_company(tester, anchors, anchor, others, longest)
        if tests := _plain_row(scope, tester):
            return _walked(tester, tests, anchors, anchor.item, sought)
    elif anchor := next((each for each in required if tester.only_marks(each.test)), None):
        anchors = _beside_marks(scope, tester, anchor.test)
    if anchor:
        reaches = sum(longest[: anchor.item + 1]) - 1, sum(longest[anchor.item :]) - 1
        stretches = _around(scope, anchors, *reaches)
    else:
        stretches = _everywhere(scope)
    if not len(stretches[0]):
        return Spans.of_words(stretches[0])
    return _in_order(scope, pattern, _matched(scope, tester, *_shortened(scope, pattern, *stretches)))
