"""The shortest match from every token of a row, found in a few passes over the whole row."""

import math
import time
from functools import reduce

import numpy as np

from wordkin.arrays import Array
from wordkin.matching.patterns.nodes import Border, Chain, Either, Node, Repeat, Test, Token
from wordkin.matching.patterns.testing import Tester
from wordkin.matching.patterns.tokens import Tokens
from wordkin.stopping import checkpoint

MAX_SECONDS = 60
NO_MATCH = np.int32(2**31 - 1)


class Matcher:
    """Works backward. An array of ends says, for each token, where the rest of the pattern soonest ends."""

    def __init__(self, tokens: Tokens, tester: Tester, deadline: float) -> None:
        self.tokens, self.pattern, self._tester, self._deadline = tokens, tester.pattern, tester, deadline
        self._passing: dict[Test, Array] = {}

    def check_time(self) -> None:
        checkpoint()
        if time.monotonic() > self._deadline:
            raise self.pattern.error(
                f"it ran past the limit of {MAX_SECONDS} seconds. Bound its repetitions, or add a rarer word."
            )

    def passing(self, test: Test) -> Array:
        if test not in self._passing:
            tokens, words = self.tokens, np.zeros(len(self.tokens.positions), bool)
            for number, part, spellings in tokens.spellings:
                words[part] = self._tester.spellings(test, number, spellings)
            self._passing[test] = tokens.spread(words, self._tester.marks(test, tokens.mark_texts), False)
        return self._passing[test]

    def at_border(self, border: Border) -> Array:
        """No sentence starts at a document's end, and none ends at its start."""
        borders = self.tokens.borders
        return self.tokens.breaks & ~(borders if border.opens else np.append(False, borders[:-1]))

    def _any_number(self, test: Test, ends: Array) -> Array:
        """The least end over the run of passing tokens ahead. Later runs get higher floors."""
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

    def in_one_sentence(self, firsts: Array, stops: Array) -> Array:
        sentences = np.cumsum(self.tokens.breaks, dtype=np.int32)
        return sentences[firsts] == sentences[stops - 1]

    def shortest(self) -> tuple[Array, Array]:
        """The first token of each match, and the one after its last."""
        ends = self._before(self.pattern.root, np.arange(self.tokens.size, dtype=np.int32))
        firsts = np.flatnonzero(ends != NO_MATCH)
        return firsts, ends[firsts].astype(np.int64)
