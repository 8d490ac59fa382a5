"""The tokens in a window around some matches: their positions, their terms and their counts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of, run_starts, tally
from wordkin.cooccurrence.contexts import UNRANKED, RanksAt, Windows
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.scope import passage_bounds
from wordkin.matching.spans import Spans

_CELLS_AT_ONCE = 1 << 18  # of a table of offsets and spans
_POSITIONS_AT_ONCE = 1 << 22
_BLOCKS_KEPT = 8
_SORTING_COST = 16  # sorting one position costs as much as scanning this many entries of a table


def window_bounds(index: Index, found: Spans, left: int, right: int, border: str) -> tuple[Array, Array]:
    """Return the start and stop of each span's window, cut at the ends of its "sentence" or "document"."""
    starts, stops = passage_bounds(index, border, found.starts)
    if not found.single and (found.ends >= stops).any():  # a pattern may run on into another sentence
        stops = passage_bounds(index, border, found.ends)[1]
    return np.maximum(found.starts - left, starts), np.minimum(found.ends + (right + 1), stops)


def at_offset(index: Index, found: Spans, offset: int) -> tuple[Array, Array]:
    """Return which spans have a token at a signed offset in their sentence, and the tokens' positions."""
    starts, stops = window_bounds(index, found, abs(offset), abs(offset), "sentence")
    positions = (found.ends if offset > 0 else found.starts) + offset
    owners = np.flatnonzero((positions >= starts) & (positions < stops))
    return owners, positions[owners]


def offsets_within(reach: int) -> Array:
    """Return the offsets from -reach to reach, without 0."""
    return np.delete(np.arange(-reach, reach + 1), reach)


def words_around(
    index: Index, found: Spans, ranks_at: RanksAt, reach: int, by_sentence: bool = True
) -> Iterator[tuple[slice, Array]]:
    """Yield batches of the spans, each with a table of word ranks: a row per offset, a column per span.

    A token outside the span's sentence, or else its document, is UNRANKED.
    """
    offsets, border = offsets_within(reach)[:, None], "sentence" if by_sentence else "document"
    for batch in index.batches(found.starts, _CELLS_AT_ONCE // len(offsets)):
        part = found[batch]
        starts, stops = window_bounds(index, part, reach, reach, border)
        positions = np.concatenate([part.starts + offsets[:reach], part.ends + offsets[reach:]])
        outside = (positions < starts) | (positions >= stops)
        low, high = starts.item(0), int(stops.max())
        positions = positions.clip(low, high - 1)
        if high - low < positions.size:  # the windows overlap, so each token is looked up once
            words = ranks_at(np.arange(low, high)).take(positions - low)
        else:
            words = ranks_at(positions.ravel()).reshape(positions.shape)
        words[outside] = UNRANKED
        yield batch, words


def count_around(
    index: Index, found: Spans, ranks_at: RanksAt, kinds: Sequence[Windows]
) -> list[tuple[Array, Array]]:
    """For each kind of window, return the distinct contexts of the spans, ascending, and their counts."""
    reach, ranked = max(kind.reach for kind in kinds), max(kind.words for kind in kinds)
    by_offset = np.zeros((2 * reach, ranked + 1), np.int64)
    for _, words in words_around(index, found, ranks_at, reach):
        for counts, row in zip(by_offset, np.minimum(words, ranked), strict=True):
            np.add.at(counts, row, 1)
    counted = []
    for kind in kinds:
        table = by_offset[reach - kind.reach : reach + kind.reach, : kind.words]
        counts = table.T.ravel() if kind.by_offset else table.sum(axis=0)
        contexts = np.flatnonzero(counts)
        counted.append((contexts, counts[contexts]))
    return counted


def window_ranges(matches: Matches, window: tuple[int, int]) -> tuple[Array, Array]:
    """Return disjoint, ascending ranges that hold each position of any window once, and none of the term's.

    Ranges 2i and 2i + 1 are the tokens left and right of match i. A token that two windows reach goes to
    the nearer match. Collocates count these ranges and concordances show them, so the two agree.
    """
    found = matches.spans
    lows, highs = window_bounds(matches.index, found, *window, matches.scope.window_border)
    if matches.scope.is_partial:
        lows, highs = (ends.clip(*matches.scope.ranges.bounds(found.starts)) for ends in (lows, highs))
    before, after = found.starts, found.ends + 1
    lows[1:] = np.minimum(np.maximum(lows[1:], after[:-1]), before[1:])
    highs[:-1] = np.maximum(np.minimum(highs[:-1], before[1:]), after[:-1])
    shared = np.flatnonzero(highs[:-1] > lows[1:])
    shared = shared[after[shared] < before[shared + 1]]
    middles = (after[shared] + before[shared + 1] + 1) // 2
    highs[shared] = lows[shared + 1] = np.clip(middles, lows[shared + 1], highs[shared])
    return np.column_stack([lows, after]).ravel(), np.column_stack([before, highs]).ravel()


class WindowTerms:
    """The terms in the `window_ranges` of some matches, read in blocks. The first few blocks are cached."""

    def __init__(self, matches: Matches, window: tuple[int, int]) -> None:
        self._matches, self._size = matches, len(matches.index.vocabulary(matches.unit))
        self._starts, self._stops = window_ranges(matches, window)
        self._offsets, self._kept = offsets_of(self._stops - self._starts), dict[int, Array]()
        few = self._offsets[-1] < _POSITIONS_AT_ONCE
        cuts = [0] if few else run_starts(self._offsets[1:] // _POSITIONS_AT_ONCE).tolist()
        self._cuts = list(pairwise([*cuts, len(self._starts)]))

    def _read(self, first: int, last: int) -> tuple[Array, Array]:
        positions = expand_ranges(self._starts[first:last], self._stops[first:last])
        return positions, self._matches.index.terms_at(positions, self._matches.unit)

    def _terms(self) -> Iterator[tuple[int, Array]]:
        """Yield each block's first range and its terms."""
        for first, last in self._cuts:
            if (terms := self._kept.get(first)) is None:
                terms = self._read(first, last)[1]
                self._kept |= {first: terms} if len(self._kept) < _BLOCKS_KEPT else {}
            yield first, terms

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """Yield the positions of each block, and the terms there."""
        return (self._read(*cut) for cut in self._cuts)

    def counts(self) -> tuple[Array, Array]:
        """Return the distinct terms, ascending, and their counts."""
        if self._offsets[-1] < min(_POSITIONS_AT_ONCE, self._size // _SORTING_COST):
            return tally(joined([terms for _, terms in self._terms()], np.int32))
        counts: Array = np.zeros(self._size, np.int32 if self._offsets[-1] < 2**31 else np.int64)
        for _, terms in self._terms():
            np.add.at(counts, terms, counts.dtype.type(1))
        terms = np.flatnonzero(counts > 0)
        return terms, counts.take(terms).astype(np.int64)

    def sightings(self, wanted: Array) -> Iterator[tuple[Array, Array]]:
        """Yield, for each block, every occurrence of the wanted terms: its term and its match's number."""
        flags = np.zeros(self._size, bool)
        flags[wanted] = True
        for first, terms in self._terms():
            places = np.flatnonzero(flags.take(terms))
            yield terms[places], (self._offsets.searchsorted(places + self._offsets[first], "right") - 1) // 2
