"""Frequency lists: all the words or n-grams of a scope, with their counts in all and by document."""

from collections.abc import Iterator
from dataclasses import field
from functools import cached_property
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, locate, run_starts
from wordkin.cooccurrence.lengths import count_places, passage_starts_in
from wordkin.cooccurrence.ngrams import KeyFilter, NgramCounts, count_ngrams, ngrams_from
from wordkin.cooccurrence.tokens import TokenReader
from wordkin.counting.spread import Cells, cells_of, whole_documents
from wordkin.lookup.ranges import Ranges
from wordkin.matching.scope import Scope
from wordkin.matching.stop_list import StopList
from wordkin.stopping import checkpoint
from wordkin.structs import struct
from wordkin.workers.query_threads import map_query_tasks

DEFAULT_MEMORY = 2 << 30
WORDS_AT_ONCE = 1 << 19
_RESERVED_MEMORY = 250 << 20  # the interpreter, the vocabulary, a block, and the mapped segments
_BYTES_PER_KEY = 64  # while counts are merged
_SAMPLED_BLOCKS = 4
_FILTER_BITS = 22
_TIES_KEPT = 1000  # beyond the top of a list, so that the alphabet can decide among them


def codes_of(scope: Scope, unit: str, pos: str | None, stop_list: StopList) -> Array:
    """Return the code that each term is counted under, or -1. A lemma's parts of speech share one."""
    vocabulary = scope.index.vocabulary(unit)
    codes = np.where(pos is None or vocabulary.tagged(pos), vocabulary.heads, -1)
    codes[stop_list.terms(scope.index, unit)] = -1
    return codes


@struct
class Words:
    """Counts single words. A word's key is its code, and `size` is more than any code."""

    scope: Scope
    unit: str
    codes: Array
    size: int

    @cached_property
    def counts(self) -> Array:
        """The count of each code."""
        counts = np.zeros(self.size + 1, np.int64)
        np.add.at(counts, self.codes, self.scope.frequencies(self.unit).astype(np.int64, copy=False))
        return counts[:-1]

    @property
    def total(self) -> int:
        return self.scope.words

    def frequent(self, least: int, top: int | None = None) -> tuple[Array, Array]:
        """Return the keys with at least this count, and their counts. Any under the `top` may be left out."""
        keys = np.flatnonzero(self.counts >= least)
        return keys, self.counts[keys]

    def counts_of(self, keys: Array) -> Array:
        return self.counts[keys]

    def words_of(self, keys: Array) -> list[list[str]]:
        return [[text] for text in self.scope.index.vocabulary(self.unit).texts(keys)]

    def _cells_in(self, number: int, terms: Array, items: Array) -> Cells:
        """Count some terms of a segment in each of the scope's ranges, chosen or not."""
        index, segment = self.scope.index, self.scope.index.segment(number)
        first, last = self.scope.ranges.containing(index.bases[number : number + 2] - (0, 1))
        postings = segment.postings(self.unit)
        borders = (self.scope.ranges.starts[first : last + 2] - index.bases[number]).clip(0, segment.words)
        counts, borders = postings.counts(terms), borders.astype(np.uint32)
        common = counts > 2 * len(borders)
        # A common word is counted by finding the documents' borders among its positions.
        table = np.array(
            [np.diff(postings.of(term).searchsorted(borders)) for term in terms[common].tolist()]
        )
        rows, columns = np.nonzero(table.reshape(-1, len(borders) - 1))
        parts: list[Cells] = [
            (items[common][rows], columns, table.reshape(-1, len(borders) - 1)[rows, columns])
        ]
        lengths, found = counts[~common], postings.of_each(terms[~common])
        if 16 * len(found) > segment.words:
            documents = np.repeat(np.arange(len(borders) - 1, dtype=np.int32), np.diff(borders)).take(found)
        else:
            documents = borders.searchsorted(found, "right") - 1
        owners = np.repeat(items[~common], lengths)
        runs = run_starts(owners << 32 | documents)
        parts.append((owners[runs], documents[runs], np.diff(runs, append=len(found))))
        owners, documents, counts = (joined([part[at] for part in parts]) for at in range(3))
        # Several terms of one item, as a lemma's parts of speech, still have cells of their own.
        return (
            cells_of(owners, documents + first, counts)
            if self.unit == "lemma"
            else (owners, documents + first, counts)
        )

    def _chosen(self, cells: Cells, units: Ranges) -> Cells:
        """Add up the cells of the chosen ranges by unit."""
        items, numbers, counts = (values[self.scope.chosen[cells[1]]] for values in cells)
        return cells_of(items, units.containing(self.scope.ranges.starts[numbers]), counts)

    def cells(self, keys: Array, units: Ranges, least: int = 1) -> Iterator[Cells]:
        """Yield the counts of some keys by unit: in the scope if it is partial, or else in all the corpus."""
        items = np.full(self.size + 1, -1)
        items[keys] = np.arange(len(keys))
        items, index = items[self.codes], self.scope.index
        terms = np.flatnonzero(items >= 0)
        segments, numbers = index.vocabulary(self.unit).all_places(terms)

        def in_segment(run: tuple[int, int]) -> tuple[int, Cells]:
            checkpoint()
            number, local = segments.item(run[0]), numbers[slice(*run)]
            own = items[index.vocabulary(self.unit).of_segment(number)[local]]
            cells = self._cells_in(number, local, own)
            return index.bases.item(number + 1), self._chosen(
                cells, units
            ) if self.scope.is_partial else cells

        runs = pairwise([*run_starts(segments).tolist(), len(segments)])
        return whole_documents(units, map_query_tasks(in_segment, runs, index.words))


@struct
class Grams:
    """Counts the n-grams of one length, with the same methods as `Words`. A key is a hash of the codes."""

    words: Words
    length: int
    memory: int
    _examples: dict[int, int] = field(default_factory=dict)  # a position for each key that has been sought

    @property
    def scope(self) -> Scope:
        return self.words.scope

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        index = self.scope.index
        cuts = sorted({*range(0, index.words, WORDS_AT_ONCE), index.words})
        return [block for block in pairwise(cuts) if len(self.scope.stretches(*block)[0])]

    @cached_property
    def total(self) -> int:
        return count_places(self.scope, self.scope.phrase_border, np.array([self.length - 1])).item()

    def _keys(self, least: int, blocks: list[tuple[int, int]]) -> Iterator[tuple[int, Array, Array]]:
        """Yield each block's stop, and the starts and keys of the n-grams whose words occur `least` times."""
        scope, common = self.scope, np.append(self.words.counts >= least, False)[self.words.codes]
        codes = np.where(common, self.words.codes, -1).astype(np.int32)
        reader = TokenReader.of_terms(scope.index, self.words.unit, codes)
        for start, stop in blocks:
            checkpoint()
            words = reader.read(start, end := stop + self.length - 1)
            linked = (words[:-1] >= 0) & (words[1:] >= 0)
            linked[passage_starts_in(scope, scope.phrase_border, start + 1, end) - (start + 1)] = False
            opens = linked[: stop - start]
            opens = opens & scope.selection.mask(start, stop) if scope.selection else opens
            *_, (starts, keys) = ngrams_from(np.flatnonzero(opens), words, linked, self.length)
            yield stop, starts + start, keys

    def _counted(self, least: int, blocks: list[tuple[int, int]]) -> Iterator[NgramCounts]:
        room = max(self.memory - _RESERVED_MEMORY, 0) // _BYTES_PER_KEY + 1
        return count_ngrams(
            lambda: (NgramCounts.of(keys) for *_, keys in self._keys(least, blocks)), least, room
        )

    def _guess(self, top: int) -> int:
        """Estimate a count that the top n-grams reach, from a few blocks."""
        sample = self._blocks[:: max(1, len(self._blocks) // _SAMPLED_BLOCKS)]
        scale = len(self._blocks) / len(sample)
        counts = joined([part.counts for part in self._counted(2, sample)])
        return int(0.6 * scale * (np.partition(counts, -top)[-top] - 1)) if len(counts) >= top else 1

    def frequent(self, least: int, top: int | None = None) -> tuple[Array, Array]:
        """As `Words.frequent`. No n-gram is commoner than its words, so a high floor saves most work."""
        floor = max(least, self._guess(top)) if top and len(self._blocks) > _SAMPLED_BLOCKS else least
        while True:
            keys, counts = np.empty(0, np.uint64), np.empty(0, np.int64)
            for part in self._counted(floor, self._blocks):
                keys, counts = np.append(keys, part.keys), np.append(counts, part.counts)
                if top and len(keys) > top + _TIES_KEPT:
                    kept = np.sort(np.argsort(-counts, kind="stable")[: top + _TIES_KEPT])
                    keys, counts = keys[kept], counts[kept]
            if floor == least or len(keys) >= (top or 0):
                return keys, counts
            floor = max(least, floor // 4)

    def _occurrences(self, keys: Array, least: int) -> Iterator[tuple[int, Array, Array]]:
        """Yield each block's stop, and which of the keys occur at which positions."""
        order, wanted = np.argsort(keys), KeyFilter.of(keys, _FILTER_BITS)
        ordered = keys[order]
        for stop, positions, found in self._keys(least, self._blocks):
            likely = wanted.passing(found)
            slots = locate(ordered, found[likely])
            yield stop, order[slots[slots >= 0]], positions[likely[slots >= 0]]

    def counts_of(self, keys: Array) -> Array:
        counts = np.zeros(len(keys), np.int64)
        for _, items, _ in self._occurrences(keys, 1):
            np.add.at(counts, items, 1)
        return counts

    def cells(self, keys: Array, units: Ranges, least: int = 1) -> Iterator[Cells]:
        """Yield the counts of some keys by unit, in the scope. None has a count under `least`."""
        examples = np.full(len(keys), -1)

        def by_block() -> Iterator[tuple[int, Cells]]:
            for stop, items, positions in self._occurrences(keys, least):
                examples[items] = positions
                yield stop, cells_of(items, units.containing(positions))
            self._examples.update(zip(keys.tolist(), examples.tolist(), strict=True))

        return whole_documents(units, by_block())

    def words_of(self, keys: Array) -> list[list[str]]:
        """Return the words of each key. Its `cells` must have been counted."""
        index, starts = self.scope.index, np.array([self._examples[key] for key in keys.tolist()], np.int64)
        terms = index.terms_at(expand_ranges(starts, starts + self.length), self.words.unit)
        texts = index.vocabulary(self.words.unit).texts(terms)
        return [texts[start : start + self.length] for start in range(0, len(texts), self.length)]


def counter_of(words: Words, length: int, memory: int | str | None) -> Words | Grams:
    """Return the counter for n-grams of a length, under --memory."""
    if memory is None:
        return words if length == 1 else Grams(words, length, DEFAULT_MEMORY)
    from wordkin.workers.memory_budget import Budget

    budget = Budget.of(1, memory).memory
    return words if length == 1 else Grams(words, length, budget)
