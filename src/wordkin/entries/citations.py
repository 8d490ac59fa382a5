"""Turns a use of a term into a citation, and finds it again by its text in any later index."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, locate
from wordkin.entries.entry import Citation, one_line
from wordkin.lookup.words import split_terms
from wordkin.matching.matches import Matches
from wordkin.matching.postings import frequency_of, positions_of
from wordkin.matching.scope import Scope
from wordkin.usage.lines import DOCUMENT_BREAK, ELISION, MAX_CONTEXT_WORDS, Speller, extents

_NO_LETTER = re.compile(r"[\W_]+")
_CUT = re.compile(f"{re.escape(ELISION.strip())}|{DOCUMENT_BREAK.strip()}")
_SPACES = re.compile(r"[\s\0]+")
_LEAST_OVERLAP = 30  # letters that two texts share, to be one line whose sentence is cut differently
_RARE_WORDS = 4

Letters = tuple[str, str, str]


def _letters(left: str, match: str, right: str) -> Letters:
    """Return a line without what spreadsheets and editors change: case, spaces and punctuation."""
    texts = _CUT.split(left)[-1], match, _CUT.split(right)[0]
    before, own, after = (_NO_LETTER.sub("", unicodedata.normalize("NFKC", t).casefold()) for t in texts)
    return before, own, after


def _overlap(one: Letters, other: Letters) -> int:
    """Return how many letters two lines share around their match, or -1 if they differ anywhere in those."""
    left, right = min(len(one[0]), len(other[0])), min(len(one[2]), len(other[2]))
    same_left = one[0][len(one[0]) - left :] == other[0][len(other[0]) - left :]
    return left + right if same_left and one[1] == other[1] and one[2][:right] == other[2][:right] else -1


class UseFinder:
    """All the uses of a term in an index, by their numbers in corpus order."""

    def __init__(self, matches: Matches) -> None:
        self.index, self.label = matches.index, matches.label
        self.every = Matches(Scope.of(self.index, (), matches.scope.within), matches.query).every
        self._speller, self._spelled = Speller(self.index, 0, "sentence"), dict[int, Citation]()
        self._found: dict[Citation, int | None] = {}

    @cached_property
    def _documents(self) -> Array:
        return self.index.documents.containing(self.every.starts)

    @cached_property
    def _positions(self) -> Array:
        """The `position` of each use's concordance line."""
        return self.every.words().starts.clip(max=self.every.ends)

    def _sentence(self, use: int) -> Citation:
        if use not in self._spelled:
            line = self._speller.plain(*extents(self.every[use : use + 1]))
            left, match, right = (_SPACES.sub(" ", text) for text in (line.left, line.match, line.right))
            self._spelled[use] = Citation(one_line(line.document), left, match, right)
        return self._spelled[use]

    def _letters_of(self, use: int) -> Letters:
        sentence = self._sentence(use)
        return _letters(sentence.left, sentence.match, sentence.right)

    def _candidates(self, left: str, right: str, among: Array) -> Iterable[int]:
        """Return those of some uses that have most of a line's rarest words within its reach."""
        vocabulary, texts = self.index.vocabulary("form"), (_CUT.split(left)[-1], _CUT.split(right)[0])
        words = [word for text in texts for word in split_terms(text, self.index.options)]
        known = [terms for word in set(words) if len(terms := vocabulary.find(word))]
        known.sort(key=lambda terms: (frequency_of(self.index, "form", terms), terms.item(0)))
        starts, ends, reach = self.every.starts[among], self.every.ends[among], 2 * len(words) + 2
        near = np.zeros(len(among), np.int64)
        for terms in known[:_RARE_WORDS] if len(among) > 1 else ():
            positions = positions_of(self.index, "form", terms, starts.item(0) - reach, ends.item(-1) + reach)
            near += positions.searchsorted(starts - reach) < positions.searchsorted(ends + reach)
        return among[near == near.max(initial=0)].tolist()

    def _same_lines(self, cited: Citation, among: Array) -> list[int]:
        """Return the uses with the same sentence, or failing that, with a long stretch of it."""
        wanted, candidates = (
            _letters(cited.left, cited.match, cited.right),
            self._candidates(cited.left, cited.right, among),
        )
        spelled = {use: self._letters_of(use) for use in candidates}
        exact = [use for use, letters in spelled.items() if letters == wanted]
        return exact or [
            use for use, letters in spelled.items() if _overlap(letters, wanted) >= _LEAST_OVERLAP
        ]

    def _in_document(self, name: str) -> Array:
        return np.flatnonzero(np.isin(self._documents, self.index.documents.ids.equal_to(name)))

    def _searches(self, cited: Citation) -> Iterator[list[int]]:
        yield self._same_lines(cited, self._in_document(cited.document))
        yield self._same_lines(cited, np.arange(len(self.every)))  # its file may have been renamed

    def find(self, cited: Citation) -> int | None:
        """Return the use that a citation quotes, or None if the index no longer has it."""
        if cited not in self._found:
            same = next(filter(None, self._searches(cited)), [])
            self._found[cited] = same[min(cited.repeat, len(same)) - 1] if same else None
        return self._found[cited]

    def at(self, position: int) -> int | None:
        """Return the use whose concordance line has this `position`."""
        use = locate(self._positions, np.array([position])).item()
        return None if use < 0 else use

    def find_line(self, cited: Citation, position: int | None) -> int | None:
        """Return the use behind a saved concordance line. Its position counts only if the text agrees."""
        wanted, hint = (
            _letters(cited.left, cited.match, cited.right),
            None if position is None else self.at(position),
        )
        words = max(len(split_terms(text, self.index.options)) for text in (cited.left, cited.right))
        speller = Speller(self.index, min(2 * words, MAX_CONTEXT_WORDS) + 1)

        def candidates() -> Iterator[int]:
            yield from [] if hint is None else [hint]
            for among in (self._in_document(cited.document), np.arange(len(self.every))):
                yield from self._candidates(cited.left, cited.right, among)

        for use in candidates():
            line = speller.plain(*extents(self.every[use : use + 1]))
            if _overlap(_letters(line.left, line.match, line.right), wanted) == len(wanted[0] + wanted[2]):
                return use
        return None

    def cite(self, use: int) -> Citation:
        sentence = self._sentence(use)
        same = self._same_lines(sentence, np.flatnonzero(self._documents == self._documents[use]))
        repeat = 1 + sum(other < use for other in same)
        cited = Citation(sentence.document, sentence.left, sentence.match, sentence.right, repeat)
        self._found[cited] = use
        return cited
