"""Finds a pattern: starts at its rarest required word, and matches only the stretches around those."""

import math
import time
from collections.abc import Iterator

import numpy as np

from wordkin.arrays import Array, expand_ranges, run_starts
from wordkin.matching.patterns.anchors import (
    Required,
    beside_marks,
    matches_by_walking,
    passing_positions,
    rarest,
    required_tests,
    with_other_words_nearby,
)
from wordkin.matching.patterns.constraints import constrained_matches
from wordkin.matching.patterns.matcher import MAX_SECONDS, NO_MATCH, Matcher
from wordkin.matching.patterns.nodes import (
    Pattern,
    Test,
    Token,
    lengths,
    steps_in,
)
from wordkin.matching.patterns.token_tests import TokenTester
from wordkin.matching.patterns.tokens import GapTable, Tokens
from wordkin.matching.scope import Scope
from wordkin.matching.spans import MAX_MATCHES, Spans

MAX_PASSAGE_WORDS = 1 << 23
MAX_WORK = 2 * 10**10  # words read, times the steps of the pattern
WORDS_AT_ONCE = 1 << 17
_STEP_BITS = 26  # hold the number of a mark in its gap


def _plain_row(scope: Scope, tester: TokenTester) -> list[Test] | None:
    """Return the tests, if the pattern is a row of single tokens from a word to a word."""
    items = tester.pattern.root.nodes
    tests = [item.test for item in items if isinstance(item, Token)]
    if len(tests) < len(items) or tester.pattern.constraints or scope.within == "sentence":
        return None
    return tests if tester.only_words(tests[0]) and tester.only_words(tests[-1]) else None


def _around(scope: Scope, anchors: Array, before: float, after: float) -> tuple[Array, Array]:
    """Return the stretches that hold any match, given how many tokens it has on each side of its anchor."""
    words = scope.index.words
    firsts, lasts = scope.passages(anchors) if math.isinf(before + after) or scope.is_partial else (0, words)
    starts = np.maximum(anchors - int(min(before, words)), firsts)
    stops = np.minimum(anchors + int(min(after, words)) + 1, lasts)
    fresh = np.flatnonzero(np.append(True, starts[1:] >= stops[:-1]))[: len(anchors)]
    return starts[fresh], stops[np.append(fresh[1:], len(stops))[: len(fresh)] - 1]


def _everywhere(scope: Scope) -> tuple[Array, Array]:
    starts, chosen = scope.ranges.starts, np.flatnonzero(scope.chosen)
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


def _matched(scope: Scope, tester: TokenTester, starts: Array, stops: Array) -> Iterator[Spans]:
    pattern, gaps, deadline = tester.pattern, GapTable(scope.index), time.monotonic() + MAX_SECONDS
    cuts = run_starts(np.cumsum(stops - starts + 1) // WORDS_AT_ONCE)[1:]
    for block in zip(np.split(starts, cuts), np.split(stops, cuts), strict=True):
        matcher = Matcher(Tokens(scope.index, gaps, *block), tester, scope.within == "sentence", deadline)
        ends = matcher.ends(pattern.root.nodes)
        firsts = np.flatnonzero(ends != NO_MATCH)
        firsts, ends = constrained_matches(matcher, firsts) if pattern.constraints else (firsts, ends[firsts])
        yield matcher.tokens.spans(matcher.token_at(firsts), matcher.token_at(ends - 1))


def _gathered(scope: Scope, pattern: Pattern, parts: Iterator[Spans]) -> Spans:
    """Join the matches, with each start once. Where stretches overlap the later counts: it sees further."""
    found, total = [], 0
    for part in parts:
        found.append(scope.kept(part))
        if (total := total + len(found[-1])) > MAX_MATCHES:
            raise pattern.error(f"it matches more than the limit of {MAX_MATCHES:,} times. Narrow it.")
    starts, ends, steps = np.empty(total, np.int64), np.empty(total, np.int64), np.empty((total, 2), np.int32)
    first, following = total, np.iinfo(np.int64).max
    while found:  # each part is freed once it is copied
        part = found.pop()
        assert part.steps is not None
        places = np.append((part.starts << _STEP_BITS) + part.steps[:, 0], following)
        least = np.minimum.accumulate(places[::-1])[::-1]
        kept, following = places[:-1] < least[1:], least[0]
        target = slice(first - int(kept.sum()), first)
        starts[target], ends[target], steps[target] = part.starts[kept], part.ends[kept], part.steps[kept]
        first = target.start
    starts, ends, steps = starts[first:], ends[first:], steps[first:]
    if steps.any():
        return Spans(starts, ends, steps=steps)
    return Spans.of_words(starts) if np.array_equal(starts, ends) else Spans(starts, ends)


def find_pattern(scope: Scope, pattern: Pattern) -> Spans:
    """Return the match from each token that has one, in corpus order."""
    scope = Scope(scope.index, scope.selection, "sentence") if pattern.in_sentence else scope
    tester, items = TokenTester(scope.index, pattern), pattern.root.nodes
    required = [Required(test, number) for number, item in enumerate(items) for test in required_tests(item)]
    longest = [lengths(item)[1] for item in items]
    if anchor := rarest(tester, required):
        anchors = passing_positions(scope, tester, anchor.test)
        if len(items) == 1 and isinstance(items[0], Token) and not pattern.constraints:
            return Spans.of_words(anchors)
        others = [each for each in required if each.item != anchor.item]
        anchors, sought = with_other_words_nearby(tester, anchors, anchor, others, longest)
        if tests := _plain_row(scope, tester):
            found = matches_by_walking(tester, tests, anchors, anchor.item, sought)
            return scope.kept(found) if scope.is_partial else found
    elif anchor := next((each for each in required if tester.only_marks(each.test)), None):
        anchors = beside_marks(scope, tester, anchor.test)
    if anchor:
        reaches = sum(longest[: anchor.item + 1]) - 1, sum(longest[anchor.item :]) - 1
        stretches = _around(scope, anchors, *reaches)
    else:
        stretches = _everywhere(scope)
    if not len(stretches[0]):
        return Spans.of_words(stretches[0])
    return _gathered(scope, pattern, _matched(scope, tester, *_shortened(scope, pattern, *stretches)))
