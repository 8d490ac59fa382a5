"""Lays out ranges of the corpus as one token sequence: words, punctuation, and separators (walls)."""

from functools import cached_property

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.lookup.index import Index
from wordkin.lookup.punctuation import gap_after, gap_before
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.matching.patterns.attributes import mark_value, word_values
from wordkin.matching.spans import Spans

WALL = 0  # the number of the mark that stands for a document's border


class GapTable:
    """Numbers the distinct gaps and marks that a search meets."""

    def __init__(self, index: Index) -> None:
        self._index, self._annotated, self._numbers = index, index.annotated, dict[str, int]()
        self.mark_numbers = {DOCUMENT_BORDER: WALL}
        self.sizes: list[int] = []
        self.walls: list[int] = []  # the place of the border among each gap's marks, or past them
        self.marks: list[int] = []
        self.opens: list[bool] = []  # for each gap's marks and its next word, if that opens a sentence

    def number(self, stored: str) -> int:
        number = self._numbers.get(stored)
        if number is None:
            number = self._numbers[stored] = len(self.sizes)
            gap = gap_after(stored, self._annotated)
            marks, breaks = gap.marks, set(gap.breaks)
            self.walls.append(len(marks))
            if DOCUMENT_BORDER in stored:
                lead, wall = gap_before(stored, self._annotated), len(marks)
                # In raw text, the marks at a document's ends belong to its first and last sentence.
                inner = {*breaks, *(wall + 1 + token for token in lead.breaks)} if self._annotated else set()
                marks, breaks = (*marks, DOCUMENT_BORDER, *lead.marks), {wall, wall + 1, *inner}
            self.sizes.append(len(marks))
            self.marks += [self.mark_numbers.setdefault(mark, len(self.mark_numbers)) for mark in marks]
            self.opens += [token in breaks for token in range(len(marks) + 1)]
        return number

    def in_segment(self, number: int, local: Array, pieces: Array) -> Array:
        """Return the gap after each of some words of a segment."""
        index, segment = self._index, self._index.segment(number)
        own, numbers = segment.gaps_of(pieces), np.zeros(len(segment.gaps), np.int32)
        numbers[own] = 1
        used = np.flatnonzero(numbers)
        numbers[used] = list(map(self.number, segment.gaps.take(used).tolist()))
        gaps = numbers.take(own)
        if local.max() == segment.words - 1:
            closing = DOCUMENT_BORDER if number + 1 == len(index.manifest.segments) else ""
            gaps[local == segment.words - 1] = self.number(index.gap_before_segment(number + 1) + closing)
        return gaps

    def after(self, positions: Array) -> Array:
        """Return the gap after each word. Before the corpus, it is a border."""
        gaps = np.full(len(positions), self.number(DOCUMENT_BORDER), np.int32)
        for number, part, local in self._index.by_segment(positions):
            gaps[part] = self.in_segment(number, local, self._index.segment(number).pieces(local))
        return gaps


class Tokens:
    """The tokens of some ranges. Each range is a wall, any leading marks, and its words with their marks.

    An entry is a word and its marks. The wall takes the place of the word before the stretch.
    """

    def __init__(self, index: Index, gaps: GapTable, starts: Array, stops: Array) -> None:
        self.index, self._table = index, gaps
        self.positions = expand_ranges(starts - 1, stops)
        self._walls = offsets_of(stops - starts + 1)[:-1]
        self._gaps = np.zeros(len(self.positions), np.int32)
        self.spellings: list[tuple[int, slice | Array, Array]] = []  # a segment, its entries, their spellings
        for number, part, local in index.by_segment(self.positions):
            self._read(number, part, local)
        if starts.min() == 0:
            self._gaps[self.positions < 0] = gaps.number(index.gap_before_segment(0))
        sizes = np.array(gaps.sizes, np.int32).take(self._gaps)
        self.word_tokens = offsets_of(sizes + 1)  # of each entry, and of the closing wall
        self.size = self.word_tokens.item(-1) + 1
        marked = np.flatnonzero(sizes)
        self.mark_tokens = expand_ranges(self.word_tokens[marked] + 1, self.word_tokens[marked + 1])
        offsets = offsets_of(gaps.sizes)
        self.marks = np.array(gaps.marks, np.int32).take(
            expand_ranges(offsets[self._gaps[marked]], offsets[self._gaps[marked] + 1])
        )

    def _read(self, number: int, part: slice | Array, local: Array) -> None:
        segment = self.index.segment(number)
        pieces = segment.pieces(local)
        self.spellings.append((number, part, segment.spellings_of(pieces)))
        self._gaps[part] = self._table.in_segment(number, local, pieces)

    @property
    def mark_texts(self) -> list[str]:
        return list(self._table.mark_numbers)

    def spread(self, by_entry: Array, by_mark: Array, at_walls: object) -> Array:
        """Return a value for each token, given one for each word and one for each distinct mark."""
        values = np.full(self.size, at_walls, by_entry.dtype)
        by_entry[self._walls], by_mark[WALL] = at_walls, at_walls
        values[self.word_tokens[:-1]], values[self.mark_tokens] = by_entry, by_mark.take(self.marks)
        return values

    @cached_property
    def borders(self) -> Array:
        """Flags the walls that stand for a document's border."""
        flags = np.zeros(self.size, bool)
        flags[self.mark_tokens[self.marks == WALL]] = True
        return flags

    @cached_property
    def breaks(self) -> Array:
        """Flags each token before which a sentence starts or ends."""
        following = np.minimum(self.positions + 1, self.index.words - 1)
        ending = (self.index.sentence_bounds(following)[0] == following) & (following > self.positions)
        ending = np.flatnonzero(ending | (self.positions + 1 == self.index.words))
        offsets, gaps = offsets_of(np.array(self._table.sizes) + 1), self._gaps[ending]
        flags = np.zeros(self.size, bool)
        tokens = expand_ranges(self.word_tokens[ending] + 1, self.word_tokens[ending + 1] + 1)
        flags[tokens] = np.array(self._table.opens)[expand_ranges(offsets[gaps], offsets[gaps + 1])]
        return flags

    def values(self, attribute: str, numbers: dict[str, int]) -> Array:
        """Return an id for each token's value of an attribute. New values are added to `numbers`."""

        def numbered(texts: list[str]) -> Array:
            return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)

        by_entry = np.zeros(len(self.positions), np.int32)
        for number, part, spellings in self.spellings:
            distinct, slots = np.unique(spellings, return_inverse=True)
            by_entry[part] = numbered(word_values(self.index, number, attribute, distinct))[slots]
        return self.spread(by_entry, numbered([mark_value(m, attribute) for m in self.mark_texts]), -1)

    def _address(self, tokens: Array) -> tuple[Array, Array]:
        entries = self.word_tokens.searchsorted(tokens, "right") - 1
        positions, steps, gaps = (
            self.positions[entries],
            tokens - self.word_tokens[entries],
            self._gaps[entries],
        )
        if len(leading := np.flatnonzero(steps > np.array(self._table.walls)[gaps])):
            positions[leading] += 1
            steps[leading] -= np.array(self._table.sizes)[gaps[leading]] + 1
        return positions, steps

    def spans(self, firsts: Array, lasts: Array) -> Spans:
        """Return the spans that have these first and last tokens."""
        (starts, start_steps), (ends, end_steps) = self._address(firsts), self._address(lasts)
        return Spans(starts, ends, steps=np.column_stack([start_steps, end_steps]).astype(np.int32))

    def tokens_of(self, spans: Spans) -> tuple[Array, Array]:
        """Return the first and last token of spans inside the stretches, which must not overlap."""
        firsts, lasts = self.positions.searchsorted(spans.starts), self.positions.searchsorted(spans.ends)
        steps = np.zeros((len(spans), 2), np.int32) if spans.steps is None else spans.steps
        return self.word_tokens[firsts] + steps[:, 0], self.word_tokens[lasts] + steps[:, 1]
