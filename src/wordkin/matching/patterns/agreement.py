"""Conditions on labeled tokens. The shortest match may fail them, so every way of matching is followed."""

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.matching.patterns.matcher import Matcher
from wordkin.matching.patterns.nodes import Border, Chain, Either, Node, Token

MAX_WAYS = 1 << 23
_STARTS_AT_ONCE = 1 << 13
# The rows of a table of ways. One more follows for each label.
_FIRST, _NEXT = range(2)


def _advanced(matcher: Matcher, node: Node, ways: Array, in_sentence: bool) -> Array:
    matcher.check_time()
    match node:
        case Token(test):
            going = matcher.passing(test)[ways[_NEXT]]
            if in_sentence:
                going &= (ways[_NEXT] == ways[_FIRST]) | ~matcher.tokens.breaks[ways[_NEXT]]
            ways = ways[:, going]
            ways[_NEXT] += 1
            return ways
        case Border():
            return ways[:, matcher.at_border(node)[ways[_NEXT]]]
        case Chain(nodes):
            for inner in nodes:
                ways = _advanced(matcher, inner, ways, in_sentence)
            return ways
        case Either(nodes):
            return np.unique(
                np.hstack([_advanced(matcher, inner, ways, in_sentence) for inner in nodes]), axis=1
            )
    reached, times, total = [ways] * (node.least == 0), 0, 0
    while ways.shape[1] and times < node.most:
        ways, times = _advanced(matcher, node.node, ways, in_sentence), times + 1
        reached += [ways] * (times >= node.least)
        if (total := total + ways.shape[1]) > MAX_WAYS:
            cause = "its labels can be paired in too many ways. Bound its repetitions, or add: within <s/>"
            raise matcher.pattern.error(cause, matcher.pattern.agreements[0].first.place)
    return np.hstack(reached) if reached else ways


def agreeing(matcher: Matcher, firsts: Array, in_sentence: bool) -> tuple[Array, Array]:
    """As `Matcher.shortest`, for the matches from these tokens that meet the conditions."""
    pattern, numbers = matcher.pattern, dict[str, int]()
    attributes = {side.attribute for *sides, _ in pattern.agreements for side in sides}
    values, found = {name: matcher.tokens.values(name, numbers) for name in attributes}, []
    for starts in np.split(firsts, range(_STARTS_AT_ONCE, len(firsts), _STARTS_AT_ONCE)):
        ways, rows = np.array([starts, starts], np.int32), dict[str, int]()
        for node in pattern.root.nodes:
            ways = _advanced(matcher, node, ways, in_sentence)
            if isinstance(node, Token) and node.label:
                rows[node.label], ways = len(ways), np.vstack([ways, ways[_NEXT] - 1])
        for first, second, equal in pattern.agreements:
            one, other = (values[side.attribute][ways[rows[side.label]]] for side in (first, second))
            ways = ways[:, (one == other) == equal]
        ways = ways[:, np.lexsort((ways[_NEXT], ways[_FIRST]))]
        found.append(ways[: _NEXT + 1, run_starts(ways[_FIRST])])
    starts, stops = np.hstack(found).astype(np.int64)
    return starts, stops
