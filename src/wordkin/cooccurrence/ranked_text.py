"""Lays out a range of the corpus for a thesaurus build: each token's rank, and each term's positions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from wordkin.arrays import Array, joined, offsets_of
from wordkin.cooccurrence.count_kernels import NO_RANK, TAG_BITS, TAGS, group_positions, sample_positions
from wordkin.cooccurrence.lexicon import Lexicon, PhraseSpans
from wordkin.cooccurrence.phrase_places import PhrasePlaces, phrases_in
from wordkin.cooccurrence.tokens import TokenReader, passage_starts
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.storage.files import StoredFile
from wordkin.workers.pool import map_threads

MARGIN = 64  # more words than any count looks beyond a stretch
_LEFT_OUT = np.uint32(1 << 31)
_WORDS_AT_ONCE = 1 << 20
_LINE_ITEMS = 32  # keep the spare slots of two threads in different lines of the cache


class RankedTerms(Protocol):
    """The terms of a thesaurus: `word_rows` words by rank, and then the phrases of `lexicon`."""

    @property
    def arrays(self) -> Mapping[str, Array]:
        """The stored arrays. "ranks" gives the frequency rank of each word of the index's vocabulary."""

    @property
    def word_rows(self) -> int: ...

    @property
    def lexicon(self) -> Lexicon | None: ...

    def __len__(self) -> int: ...


@dataclass(frozen=True)
class Stretch:
    """A counting task: a range of the corpus, and all that a worker needs in order to read it."""

    index: Index = field(repr=False)
    corpus_hash: str
    terms: StoredFile
    unit: str
    where: tuple[str, ...]
    start: int
    stop: int
    places: PhrasePlaces | None = field(default=None, repr=False)  # or else phrases are found anew
    whole: "Text | None" = field(default=None, repr=False)  # the corpus, if it is held in memory

    def text(self, terms: RankedTerms) -> "Text":
        return self.whole.part(self.start, self.stop) if self.whole else Text.read(self, terms)


def _phrases_around(stretch: Stretch, lexicon: Lexicon, start: int, stop: int) -> Iterator[PhraseSpans]:
    """Yield, in order, at least those phrases that lie within a range."""
    index = stretch.index
    if stretch.places:
        yield from stretch.places.around(index.folder, start, stop)
    else:
        terms = TokenReader.of_terms(index, stretch.unit).read(start, stop)
        yield phrases_in(index, select(index, stretch.where), lexicon, start, terms)


def _phrase_spans(stretch: Stretch, terms: RankedTerms, start: int, stop: int) -> PhraseSpans:
    """Return the phrases within a range, as a `Text` has them."""
    origin, columns = stretch.start - MARGIN, [list[Array]() for _ in range(3)]
    for found in _phrases_around(stretch, terms.lexicon, start, stop) if terms.lexicon else ():
        spans = found[(found.starts >= start) & (found.ends < stop)]
        shifted = spans.starts - origin, spans.ends - origin, spans.phrases + terms.word_rows
        for column, values in zip(columns, shifted, strict=True):
            column.append(values.astype(np.uint32))
    return PhraseSpans(*(joined(column, np.uint32) for column in columns))


def _bitmap(positions: Array, size: int) -> Array:
    bits = np.zeros(size // 64 + 2, np.uint64)
    np.bitwise_or.at(bits, positions >> 6, np.uint64(1) << (positions & 63).astype(np.uint64))
    return bits


@dataclass(frozen=True)
class Text:
    """The words of a stretch, with a margin on each side. Positions count from the first of those.

    From the top, a word's bits say whether --where leaves it out, give its rank, and tag its sentence. Two
    words fewer than 64 places apart have the same tag only in the same sentence.
    """

    start: int
    own: slice  # the stretch itself
    words: Array
    phrases: PhraseSpans  # in the chosen documents, by their rows, ascending by start
    phrase_index: Array  # for every 64th position, how many phrases start before it
    document_starts: Array  # a bit for each position

    @classmethod
    def read(cls, stretch: Stretch, terms: RankedTerms, threads: int = 1) -> "Text":
        index, origin = stretch.index, stretch.start - MARGIN
        start, stop = max(origin, 0), min(stretch.stop + MARGIN, index.words)
        selection = select(index, stretch.where)
        sentences = passage_starts(index, "sentence", start + 1, stop)
        codes = np.minimum(terms.arrays["ranks"], NO_RANK).astype(np.uint32) << np.uint32(TAG_BITS)
        words = np.empty(stretch.stop + MARGIN - origin, np.uint32)
        words[: start - origin] = words[stop - origin :] = NO_RANK << TAG_BITS
        reader = TokenReader.of_terms(index, stretch.unit, codes.view(np.int32))

        def fill(first: int) -> None:
            last = min(first + _WORDS_AT_ONCE, stop)
            part = words[first - origin : last - origin]
            part[:] = reader.read(first, last)
            low, high = sentences.searchsorted([first, last - 1], "right")
            lengths = np.diff(sentences[low:high], prepend=first, append=last)
            part |= np.repeat((np.arange(low, high + 1) % TAGS).astype(np.uint32), lengths)
            if selection:
                part[~selection.mask(first, last)] |= _LEFT_OUT

        list(map_threads(fill, range(start, stop, _WORDS_AT_ONCE), threads))
        phrases = _phrase_spans(stretch, terms, start, stop)
        phrase_index = phrases.starts.searchsorted(np.arange(0, len(words), 64, dtype=np.uint32))
        documents = _bitmap(passage_starts(index, "document", start, stop) - origin, len(words))
        own = slice(MARGIN, len(words) - MARGIN)
        return cls(origin, own, words, phrases, phrase_index.astype(np.uint32), documents)

    def part(self, start: int, stop: int) -> "Text":
        """Return a view of the same words, in which another range of the corpus is the one counted."""
        return replace(self, own=slice(start - self.start, stop - self.start))

    def ranks(self, positions: Array | slice) -> Array:
        """Return the rank at each position. It is past all ranks for an unranked or left-out word."""
        return self.words[positions] >> TAG_BITS

    def in_one_sentence(self, positions: Array, others: Array) -> Array:
        return (self.words[positions] ^ self.words[others]) % TAGS == 0

    def phrases_from(self, start: int, stop: int) -> PhraseSpans:
        """Return the phrases that start between two positions."""
        spans, part = (
            self.phrases,
            slice(*self.phrases.starts.searchsorted(np.array([start, stop], np.uint32))),
        )
        return PhraseSpans(
            *(values[part].astype(np.int64) for values in (spans.starts, spans.ends, spans.phrases))
        )


def _limits(shares: Array) -> Array:
    return (shares * np.iinfo(np.uint32).max).astype(np.uint32)


class Occurrences(NamedTuple):
    """The postings of some consecutive terms, within the counted range of a `Text`."""

    offsets: Array
    positions: Array
    extents: Array  # for each term, its words after the first

    @classmethod
    def of(
        cls, text: Text, terms: RankedTerms, threads: int = 1, shares: Array | None = None
    ) -> "Occurrences":
        """Return those of all terms. With `shares`, it may leave out what `sampled` would."""
        sample = text.start, _limits(np.ones(len(terms)) if shares is None else shares)
        borders = np.linspace(text.own.start, text.own.stop, min(threads, 8) + 1).astype(int).tolist()
        parts, cursors = list(pairwise(borders)), np.zeros((len(borders) - 1, len(terms)), np.uint32)
        spans, extents = text.phrases, np.zeros(len(terms), np.int64)
        own = slice(*spans.starts.searchsorted(np.array([text.own.start, text.own.stop], np.uint32)))
        starts, rows = spans.starts[own], spans.phrases[own]
        extents[rows] = spans.ends[own] - starts

        def group(positions: Array) -> None:
            def run(number: int) -> None:
                spare = len(positions) - 1 - number * _LINE_ITEMS
                group_positions(text.words, parts[number], sample, cursors[number], positions, spare)

            list(map_threads(run, range(len(parts)), threads))

        group(np.empty(0, np.uint32))
        offsets = offsets_of(cursors.sum(axis=0, dtype=np.int64) + np.bincount(rows, minlength=len(terms)))
        cursors[:] = offsets[:-1] + cursors.cumsum(axis=0, dtype=np.int64) - cursors
        group(positions := np.empty(offsets[-1] + (len(parts) + 1) * _LINE_ITEMS, np.uint32))
        positions = positions[: offsets[-1]]
        keys = rows.astype(np.uint64) << np.uint64(32) | starts
        keys.sort()
        positions[offsets[terms.word_rows] :] = keys.astype(np.uint32)
        return cls(offsets, positions, extents)

    def most_entries(self, per_occurrence: int, width: int) -> Array:
        """Return the most distinct contexts that each term can have, out of `width`."""
        return np.minimum(np.diff(self.offsets) * per_occurrence, width)

    def sampled(self, shares: Array, origin: int) -> "Occurrences":
        """Return about such a share of each term's occurrences, chosen by their positions in the corpus."""
        if (shares >= 1).all():
            return self
        offsets, positions = np.zeros(len(shares) + 1, np.int64), np.empty(len(self.positions), np.uint32)
        sample_positions(self.offsets, self.positions, origin, _limits(shares), (offsets, positions))
        return Occurrences(offsets, positions[: offsets[-1]], self.extents)

    def span(self, rows: range) -> "Occurrences":
        offsets = self.offsets[rows.start : rows.stop + 1]
        positions = self.positions[offsets[0] : offsets[-1]]
        return Occurrences(offsets - offsets[0], positions, self.extents[rows.start : rows.stop])
