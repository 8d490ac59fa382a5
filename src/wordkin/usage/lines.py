"""Formats KWIC lines, with the spelling and punctuation of the source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordkin.lookup.index import Index
from wordkin.lookup.punctuation import Gap, gap_after, gap_before
from wordkin.matching.spans import Spans
from wordkin.structs import struct

ELISION = " […] "
DOCUMENT_BREAK = " ‖ "
MAX_CONTEXT_WORDS = 500  # on each side, of a sentence or a paragraph
_SPACES = re.compile(r"\s+")
_LONGEST_GAP = 40  # characters between two words, such as a row of dashes
_CONTRACTION = 4  # words read beyond the width, to find the start of a contraction
_CUT_SHORT = "…"


@dataclass(frozen=True)
class Line:
    """A KWIC line. `left + match + right` is running text, with each run of white space as one space."""

    document: str
    left: str
    match: str
    right: str
    position: int  # of the match's first word in the corpus, from 0
    distance: int | None = None  # to the near term, which is in `left` if this is negative, else in `right`
    near: tuple[str, str, str] | None = None  # that side, cut into: before the near term, the term, after it
    near_document: str | None = None  # where that is another document
    place: str = ""  # "DOCUMENT 12:5" is the fifth word of the document's twelfth sentence
    near_place: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)


def marked(line: Line) -> str:
    """Return the line as one text, with its match set off."""
    return f"{line.left}«{line.match}»{line.right}"


class Extent(NamedTuple):
    """One match: its first and last word, and how many punctuation tokens off those it starts and ends."""

    first: int
    last: int
    first_step: int = 0
    last_step: int = 0

    @property
    def word(self) -> int:
        """The position of its first word. For punctuation alone, that of the word beside it."""
        return min(self.first + (self.first_step > 0), self.last)


def extents(found: Spans) -> list[Extent]:
    steps = [] if found.steps is None else found.steps.T.tolist()
    return list(map(Extent, found.starts.tolist(), found.ends.tolist(), *steps))


def _tidy(gap: str) -> str:
    gap = _SPACES.sub(" ", gap)
    return gap if len(gap) <= _LONGEST_GAP else f"{gap[: _LONGEST_GAP // 2]}…{gap[-_LONGEST_GAP // 2 :]}"


# A slot among the gaps and words of a text, and an offset in it.
_Cut = tuple[int, int]


class _Text:
    """Some words of one document, with their gaps, to be cut at words, marks and sentence ends."""

    def __init__(self, index: Index, inside: int, start: int, stop: int) -> None:
        self.index = index
        self.opening, self.closing = (int(bound[0]) for bound in index.document_bounds(np.array([inside])))
        self.start, self.stop = max(start, self.opening), min(stop, self.closing)
        self._stored = index.stored_text(self.start, self.stop)
        self.slots = index.shown(self._stored)

    def gap(self, position: int) -> Gap:
        """Return the gap before a word."""
        read = gap_before if position == self.opening else gap_after
        return read(self._stored[2 * (position - self.start)], self.index.annotated)

    def before(self, position: int, step: int = 0) -> _Cut:
        slot = 2 * (position - self.start) + 1
        if step:
            return self._at_mark(position, step, 0)
        while slot > 1 and not self.slots[slot]:  # the later words of a contraction are spelled by its first
            slot -= 2
        return slot, 0

    def after(self, position: int, step: int = 0) -> _Cut:
        return self._at_mark(position, step, 1) if step else (self.before(position)[0] + 1, 0)

    def _at_mark(self, position: int, step: int, side: int) -> _Cut:
        following = position + (step > 0)
        return 2 * (following - self.start), self.gap(following).places[step - (step > 0)][side]

    def sentence_border(self, position: int, opens: bool) -> _Cut:
        """Return the cut where a word's sentence begins, opening marks included, or the one before ends."""
        slot, gap = 2 * (position - self.start), self.gap(position)
        if position in (self.opening, self.closing) and not self.index.annotated:
            return slot, 0 if opens else len(gap.text)
        return slot, gap.offset_of(gap.breaks[-1 if opens else 0]) if gap.breaks else len(gap.text)

    def line_end(self, positions: range) -> int | None:
        """Return the first of these words before which a paragraph ends."""
        return next((at for at in positions if "\n" in self.slots[2 * (at - self.start)]), None)

    @property
    def end(self) -> _Cut:
        return len(self.slots) - 1, len(self.slots[-1])

    def between(self, low: _Cut, high: _Cut) -> str:
        slots = self.slots[low[0] : high[0] + 1]
        slots[-1] = slots[-1][: high[1]]
        slots[0] = slots[0][low[1] :]
        slots[low[0] % 2 :: 2] = map(_tidy, slots[low[0] % 2 :: 2])
        return "".join(slots)

    def pieces(self, opening: _Cut, matches: list[Extent], closing: _Cut) -> list[str]:
        """Cut the text into context, match, context, ..., context."""
        cuts = [min(opening, self.before(matches[0].first, matches[0].first_step))]
        for match in matches:
            cuts.append(max(cuts[-1], self.before(match.first, match.first_step)))
            cuts.append(max(cuts[-1], self.after(match.last, match.last_step)))
        pieces = [self.between(*cut) for cut in pairwise([*cuts, max(cuts[-1], closing)])]
        return [pieces[0].lstrip(), *pieces[1:-1], pieces[-1].rstrip()]


def _in_words(index: Index, matches: list[Extent], before: int, after: int) -> list[str]:
    """Return the text around ascending matches of one document, with so many words on each side."""
    first = matches[0].first + (matches[0].first_step > 0) - before
    stop = matches[-1].last - (matches[-1].last_step < 0) + 1 + after
    text = _Text(index, matches[0].first, first - 1 - _CONTRACTION, max(stop, matches[-1].last + 1))
    opening = (0, 0) if first <= text.opening else text.end if first >= text.stop else text.before(first)
    return text.pieces(opening, matches, text.end)


def _in_passage(index: Index, matches: list[Extent], context: str) -> list[str]:
    """Return the sentence or paragraph around ascending matches. A very long one is cut short."""
    first, last = matches[0].word, matches[-1].last
    low, high = first - MAX_CONTEXT_WORDS, last + 1 + MAX_CONTEXT_WORDS
    if context == "sentence":
        starts, stops = index.sentence_bounds(np.array([first, last]))
        start, stop = starts.item(0), stops.item(1)
        text = _Text(index, first, min(max(start, low), matches[0].first), min(stop, high))
    else:
        text = _Text(index, first, low, high)
        start = text.line_end(range(first, text.start - 1, -1)) or text.opening
        stop = text.line_end(range(last + 1, text.stop + 1)) or text.closing
    opening = text.sentence_border(start, True) if start >= text.start else text.before(text.start)
    closing = text.sentence_border(stop, False) if stop <= text.stop else text.end
    pieces = text.pieces(opening, matches, closing)
    pieces[0] = _CUT_SHORT * (start < text.start) + pieces[0]
    pieces[-1] += _CUT_SHORT * (stop > text.stop)
    return pieces


@struct
class Speller:
    """Formats matches as KWIC lines, all with the same width of context and the same metadata fields."""

    index: Index
    width: int
    context: str = "words"
    fields: tuple[str, ...] = ()

    def _around(self, matches: list[Extent], before: int, after: int) -> list[str]:
        if self.context == "words":
            return _in_words(self.index, matches, before, after)
        return _in_passage(self.index, matches, self.context)

    def _document(self, position: int) -> int:
        return self.index.documents.containing(np.array([position])).item()

    def _place(self, position: int) -> str:
        index, document = self.index, self._document(position)
        sentence = index.sentences_between(index.documents.starts.item(document), position + 1)
        word = position + 1 - index.sentence_bounds(np.array([position]))[0].item()
        return f"{index.documents.id(document)} {sentence}:{word}"

    def _fields(self, position: int) -> dict[str, str]:
        if not self.fields:
            return {}
        documents = self.index.documents
        known = {"id": documents.id(self._document(position))} | documents.metadata_at(position, by_kind=True)
        return {name: known.get(name, "") for name in self.fields}

    def plain(self, match: Extent) -> Line:
        left, text, right = self._around([match], self.width, self.width)
        document, place = self._document(match.word), self._place(match.word)
        name, fields = self.index.documents.id(document), self._fields(match.word)
        return Line(name, left, text, right, match.word, place=place, fields=fields)

    def paired(self, match: Extent, near: Extent, distance: int) -> Line:
        """Return a line that shows both terms. The middle of a long stretch between them is left out."""
        (earlier, later), margin, ids = sorted([match, near]), (self.width + 1) // 2, self.index.documents.id
        home, other, gap = self._document(match.first), self._document(near.first), later.first - earlier.last
        beyond = max(self.width - gap, margin)
        before, after = (self.width, beyond) if distance > 0 else (beyond, self.width)
        if home == other and gap <= (2 * self.width + 1 if self.context == "words" else MAX_CONTEXT_WORDS):
            head, first, between, second, tail = self._around([earlier, later], before, after)
        else:
            head, first, leaving = self._around([earlier], before, margin)
            arriving, second, tail = self._around([later], margin, after)
            between = leaving + (ELISION if home == other else DOCUMENT_BREAK) + arriving
        if distance > 0:
            left, text, right = head, first, between + second + tail
            parts = between, second, tail
        else:
            left, text, right = head + first + between, second, tail
            parts = head, first, between
        if not text:  # both terms are words of one contraction
            left, text, parts = head, first, (head, "", "")
        sources = None if home == other else ids(other), self._place(match.first), self._place(near.first)
        fields = self._fields(match.first)
        return Line(ids(home), left, text, right, match.first, distance, parts, *sources, fields)
