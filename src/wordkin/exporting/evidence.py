"""What a reviewer needs beside a pair: how common its words are, and a line of the corpus."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, takewhile

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of, run_starts
from wordkin.exporting.words import Words
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.query import quote_term
from wordkin.results import printable
from wordkin.similarity.thesaurus import Thesaurus

_MARGIN = 6  # words on each side of an example's match
_USES_TRIED = 16
_SPACE = re.compile(r"\s")
_LONGEST_LINE = 300  # characters


def _stored_texts(index: Index, lows: Array, highs: Array) -> list[list[str]]:
    """Return `Index.stored_text` of many ranges at once, though without the gap before each."""
    texts = [list[str]()] * len(lows)
    for number, part, local in index.by_segment(lows):
        segment, places = index.segment(number), np.arange(len(lows))[part]
        stops = local + (highs - lows)[part]
        pieces = segment.pieces(expand_ranges(local, np.minimum(stops, segment.words)))
        cells = np.empty((len(pieces), 2), object)
        tables = (segment.spellings, segment.spellings_of(pieces)), (segment.gaps, segment.gaps_of(pieces))
        for column, (strings, numbers) in enumerate(tables):
            used, slots = np.unique(numbers, return_inverse=True)
            cells[:, column] = np.array(strings.take(used).tolist(), object)[slots]
        flat, borders = cells.ravel().tolist(), 2 * offsets_of(np.minimum(stops, segment.words) - local)
        for place, (start, stop) in zip(places.tolist(), pairwise(borders.tolist()), strict=True):
            texts[place] = ["", *flat[start:stop]]
        for place in places[stops >= segment.words].tolist():  # these go on in the next segment
            texts[place] = index.stored_text(lows.item(place), highs.item(place))
    return texts


def _lines(index: Index, uses: Array) -> dict[int, str]:
    """Return for each owner the use that has most of its sentence around it, with that context.

    `uses` has a column for each: its owner, its first position and its number of words.
    """
    owners, starts, widths = uses
    opens, closes = index.sentence_bounds(starts)
    lows, highs = np.maximum(opens, starts - _MARGIN), np.minimum(closes, starts + widths + _MARGIN)
    order = np.lexsort((starts, lows - highs, owners))
    best, lines = order[run_starts(owners[order])], {}
    for owner, stored in zip(
        owners[best].tolist(), _stored_texts(index, lows[best], highs[best]), strict=True
    ):
        _, *inner, closing = index.shown(stored)
        text = "".join(inner) + _SPACE.split(closing)[0]
        lines[owner] = printable(" ".join(text.split())[:_LONGEST_LINE])
    return lines


class Evidence:
    """Takes rows of `words`. Lines are read from the index each time, so removed text is in none."""

    def __init__(self, thesaurus: Thesaurus, words: Words) -> None:
        self._thesaurus, self._index, self._words = thesaurus, thesaurus.index, words

    def _matches(self, row: int) -> Matches:
        if row < len(self._thesaurus):
            return self._thesaurus.matches_of_row(row)
        return self._thesaurus.matches(quote_term(self._words.labels[row][0]))

    def frequency(self, row: int) -> int:
        stored = self._thesaurus.frequencies
        return stored.item(row) if row < len(stored) else self._matches(row).count

    def _word_uses(self, rows: Array) -> Iterator[Array]:
        """Yield the first uses of some single words, in the first segment that has each."""
        index, thesaurus, unit = self._index, self._thesaurus, self._thesaurus.settings.unit
        wanted = np.zeros(len(thesaurus) + 1, bool)
        wanted[rows] = True
        for number in takewhile(lambda _: wanted.any(), range(len(index.manifest.segments))):
            ranks, postings = (
                thesaurus.terms.ranks(index.vocabulary(unit).of_segment(number)),
                index.segment(number).postings(unit),
            )
            if not len(terms := np.flatnonzero(wanted.take(ranks, mode="clip"))):
                continue
            owners, starts = (
                ranks[terms].repeat(postings.counts(terms)),
                postings.of_each(terms) + index.bases[number],
            )
            if selection := thesaurus.scope.selection:
                chosen = selection.contains(starts)
                owners, starts = owners[chosen], starts[chosen]
            firsts = run_starts(owners)
            tried = expand_ranges(
                firsts, np.minimum(firsts + _USES_TRIED, np.append(firsts[1:], len(owners)))
            )
            wanted[owners[firsts]] = False
            yield np.array([owners[tried], starts[tried], np.ones_like(tried)])

    def _other_uses(self, rows: Array) -> Iterator[Array]:
        """Yield the same of phrases, and of words that the thesaurus lacks."""
        uses = list[tuple[int, int, int]]()
        for row in rows.tolist():
            matches = self._matches(row)
            found = (matches.in_segments(range(n, n + 1)) for n in range(len(self._index.manifest.segments)))
            for spans in islice(filter(len, found), 1):
                uses += [(row, start, matches.query.width) for start in spans.starts[:_USES_TRIED].tolist()]
        yield np.array(uses, np.int64).reshape(-1, 3).T

    def examples(self, rows: Array) -> dict[int, str]:
        """Return a line for each of some distinct rows that the corpus has."""
        single = rows < self._thesaurus.terms.word_rows
        batches = chain(self._word_uses(rows[single]), self._other_uses(rows[~single]))
        return {row: line for uses in batches for row, line in _lines(self._index, uses).items()}

    def definitions(self, pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], str]:
        """Return the line that defines each of some abbreviations."""
        defined, uses = list[tuple[int, int]](), []
        for term, neighbor in pairs:
            texts = self._words.labels[term][0], self._words.labels[neighbor][0]
            if partner := self._thesaurus.abbreviations.between(*texts):
                uses.append((len(defined), partner.position, len(" ".join(texts).split())))
                defined.append((term, neighbor))
        lines = _lines(self._index, np.array(uses, np.int64).reshape(-1, 3).T)
        return {defined[number]: line for number, line in lines.items()}
