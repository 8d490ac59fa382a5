"""What a reviewer needs beside a pair: how common its words are, and a line of the corpus."""

import re
from functools import cache

import numpy as np

from wordkin.arrays import Array
from wordkin.exporting.words import Words
from wordkin.matching.matches import Matches
from wordkin.matching.query import quote_term
from wordkin.results import printable
from wordkin.similarity.thesaurus import Thesaurus

_MARGIN = 6  # words on each side of an example's match
_USES_TRIED = 16
_SPACE = re.compile(r"\s")
_LONGEST_LINE = 300  # characters


class Evidence:
    """Takes rows of `words`. Lines are read from the index each time, so removed text is in none."""

    def __init__(self, thesaurus: Thesaurus, words: Words) -> None:
        self._thesaurus, self._index, self._words = thesaurus, thesaurus.index, words
        self.frequency, self.example = cache(self._frequency), cache(self._example)

    def _matches(self, row: int) -> Matches:
        if row < len(self._thesaurus):
            return self._thesaurus.matches_of_row(row)
        return self._thesaurus.matches(quote_term(self._words.labels[row][0]))

    def _frequency(self, row: int) -> int:
        stored = self._thesaurus.frequencies
        return stored.item(row) if row < len(stored) else self._matches(row).count

    def _line(self, starts: Array, width: int) -> str:
        """Return the match that has most of its sentence around it, with that context."""
        opens, closes = self._index.sentence_bounds(starts)
        lows, highs = np.maximum(opens, starts - _MARGIN), np.minimum(closes, starts + width + _MARGIN)
        best = (highs - lows).argmax()
        _, *inner, closing = self._index.spelled(lows.item(best), highs.item(best))
        text = "".join(inner) + _SPACE.split(closing)[0]
        return printable(" ".join(text.split())[:_LONGEST_LINE])

    def _example(self, row: int) -> str:
        """Return a use of a word, or nothing if the corpus has none."""
        matches = self._matches(row)
        for segment in range(len(self._index.manifest.segments)):
            if len(found := matches.in_segments(range(segment, segment + 1))):
                return self._line(found.starts[:_USES_TRIED], matches.query.width)
        return ""

    def definition(self, term: int, neighbor: int) -> str:
        """Return the line that defines an abbreviation."""
        texts = self._words.labels[term][0], self._words.labels[neighbor][0]
        partner = self._thesaurus.abbreviations.between(*texts)
        return self._line(np.array([partner.position]), len(" ".join(texts).split())) if partner else ""
