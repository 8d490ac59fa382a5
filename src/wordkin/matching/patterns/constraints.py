"""Checks global constraints, such as `1.lemma = 2.lemma`, on matches of every length."""

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.matching.patterns.matcher import NO_MATCH, Matcher
from wordkin.matching.patterns.nodes import Border, Chain, Either, Node, Token

MAX_WAYS = 1 << 23
_STARTS_AT_ONCE = 1 << 13
# A way is a partial match: a column with its first slot, its next slot, and then the slot of each label.
_FIRST, _NEXT = range(2)


def _advanced(matcher: Matcher, node: Node, ways: Array) -> Array:
    matcher.check_time()
    match node:
        case Token(test):
            ways = ways[:, matcher.passing(test)[ways[_NEXT]]]
            ways[_NEXT] += 1
            return ways
        case Border():
            return ways[:, matcher.at_border(node)[ways[_NEXT]]]
        case Chain(nodes):
            for inner in nodes:
                ways = _advanced(matcher, inner, ways)
            return ways
        case Either(nodes):
            return np.unique(np.hstack([_advanced(matcher, inner, ways) for inner in nodes]), axis=1)
    reached, times, total = [ways] * (node.least == 0), 0, 0
    while ways.shape[1] and times < node.most:
        ways, times = _advanced(matcher, node.node, ways), times + 1
        reached += [ways] * (times >= node.least)
        if (total := total + ways.shape[1]) > MAX_WAYS:
            cause = "its labels can be paired in too many ways. Bound its repetitions, or add: within <s/>"
            raise matcher.pattern.error(cause, matcher.pattern.constraints[0].first.place)
    return np.hstack(reached) if reached else ways


def constrained_matches(matcher: Matcher, firsts: Array) -> tuple[Array, Array]:
    """Return the first slot and the end of each match from these slots that meets the constraints."""
    pattern, nodes, numbers = matcher.pattern, matcher.pattern.root.nodes, dict[str, int]()
    attributes = {side.attribute for *sides, _ in pattern.constraints for side in sides}
    values = {name: matcher.by_slot(matcher.tokens.values(name, numbers)) for name in attributes}
    labeled = max(n for n, node in enumerate(nodes, 1) if isinstance(node, Token) and node.label)
    ends, found = matcher.ends(nodes[labeled:]), []
    for starts in np.split(firsts, range(_STARTS_AT_ONCE, len(firsts), _STARTS_AT_ONCE)):
        ways, rows = np.array([starts, starts], np.int32), dict[str, int]()
        for node in nodes[:labeled]:
            ways = _advanced(matcher, node, ways)
            if isinstance(node, Token) and node.label:
                rows[node.label], ways = len(ways), np.vstack([ways, ways[_NEXT] - 1])
        ways[_NEXT] = ends[ways[_NEXT]]
        ways = ways[:, ways[_NEXT] != NO_MATCH]
        for first, second, equal in pattern.constraints:
            one, other = (values[side.attribute][ways[rows[side.label]]] for side in (first, second))
            ways = ways[:, (one == other) == equal]
        ways = ways[:, np.lexsort((ways[_NEXT], ways[_FIRST]))]
        found.append(ways[: _NEXT + 1, run_starts(ways[_FIRST])])
    starts, stops = np.hstack(found).astype(np.int64)
    return starts, stops
