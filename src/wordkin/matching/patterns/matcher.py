"""Matches a pattern from every token of a sequence at once, in a few vectorized passes.

As in CWB, a match ends as soon as it can. But a repetition that closes the pattern takes all that it can.
"""

import math
import time
from functools import reduce

import numpy as np

from wordkin.arrays import Array
from wordkin.matching.patterns.nodes import Border, Chain, Either, Node, Repeat, Test, Token, is_optional
from wordkin.matching.patterns.token_tests import TokenTester
from wordkin.matching.patterns.tokens import Tokens
from wordkin.stopping import checkpoint

MAX_SECONDS = 60
NO_MATCH = np.int32(2**31 - 1)


def _negated(ends: Array) -> Array:
    return np.where(ends == NO_MATCH, ends, -ends)


class Matcher:
    """Matches a pattern from its last node to its first, keeping for each slot where the rest would end.

    Each token has a slot. In a search within sentences, one more that passes no test lies at each border.
    """

    def __init__(self, tokens: Tokens, tester: TokenTester, in_sentence: bool, deadline: float) -> None:
        self.tokens, self.pattern, self._tester, self._deadline = tokens, tester.pattern, tester, deadline
        self._passing: dict[Test, Array] = {}
        self._token_of = np.repeat(np.arange(tokens.size), tokens.breaks + 1) if in_sentence else None
        self._dividers = np.flatnonzero(tokens.breaks if in_sentence else ())
        self._dividers += np.arange(len(self._dividers))
        self.size = tokens.size + len(self._dividers)

    def by_slot(self, by_token: Array) -> Array:
        return by_token if self._token_of is None else by_token.take(self._token_of)

    def token_at(self, slots: Array) -> Array:
        return slots if self._token_of is None else self._token_of.take(slots)

    def check_time(self) -> None:
        checkpoint()
        if time.monotonic() > self._deadline:
            raise self.pattern.error(
                f"it ran past the limit of {MAX_SECONDS} seconds. Bound its repetitions, or add a rarer word."
            )

    def passing(self, test: Test) -> Array:
        """Flag the slots that pass a test."""
        if test not in self._passing:
            tokens, words = self.tokens, np.zeros(len(self.tokens.positions), bool)
            for number, part, spellings in tokens.spellings:
                words[part] = self._tester.spellings(test, number, spellings)
            passing = self.by_slot(tokens.spread(words, self._tester.marks(test, tokens.mark_texts), False))
            passing[self._dividers] = False
            self._passing[test] = passing
        return self._passing[test]

    def at_border(self, border: Border) -> Array:
        """Flag the slots before which a sentence starts, or ends. None does so outside a document."""
        borders = self.tokens.borders
        outside = borders if border.opens else np.append(False, borders[:-1])
        return self.by_slot(self.tokens.breaks & ~outside)

    def _any_number(self, test: Test, ends: Array) -> Array:
        """Return the least end over the run of passing tokens ahead. Later runs get higher floors."""
        floors = np.append(0, np.cumsum(~self.passing(test)[:-1])) << 32
        return (np.minimum.accumulate((floors + ends)[::-1])[::-1] - floors).astype(np.int32)

    def _repeated(self, repeat: Repeat, ends: Array) -> Array:
        inner, optional = repeat.node, repeat.most - repeat.least
        while isinstance(inner, Chain) and len(inner.nodes) == 1:
            inner = inner.nodes[0]
        if math.isinf(optional) and isinstance(inner, Token):
            ends, optional = self._any_number(inner.test, ends), 0
        while optional:
            ends, before, optional = np.minimum(ends, self._before(inner, ends)), ends, optional - 1
            if np.array_equal(ends, before):
                break
        for _ in range(repeat.least):
            ends = self._before(inner, ends)
        return ends

    def _before(self, node: Node, ends: Array) -> Array:
        """Put a node before the rest of the pattern, and take the least of the ends that it can reach."""
        self.check_time()
        match node:
            case Token(test):
                earlier = np.full(len(ends), NO_MATCH)
                np.copyto(earlier[:-1], ends[1:], where=self.passing(test)[:-1])
                return earlier
            case Border():
                return np.where(self.at_border(node), ends, NO_MATCH)
            case Chain(nodes):
                return reduce(lambda later, inner: self._before(inner, later), reversed(nodes), ends)
            case Either(nodes):
                return reduce(np.minimum, (self._before(inner, ends) for inner in nodes))
        return self._repeated(node, ends)

    def _closing(self, node: Node, ends: Array) -> Array:
        """As `_before`, for a node that nothing required follows. A repetition there takes the greatest."""
        match node:
            case Repeat():
                return _negated(self._before(node, _negated(ends)))
            case Either(nodes):
                return reduce(np.minimum, (self._closing(inner, ends) for inner in nodes))
            case Chain(nodes):
                closing = True
                for inner in reversed(nodes):
                    ends = (self._closing if closing else self._before)(inner, ends)
                    closing = closing and is_optional(inner)
                return ends
        return self._before(node, ends)

    def ends(self, nodes: tuple[Node, ...]) -> Array:
        """Return, for each slot, the slot after the match of the pattern's last nodes, or NO_MATCH."""
        return self._closing(Chain(nodes), np.arange(self.size, dtype=np.int32))
