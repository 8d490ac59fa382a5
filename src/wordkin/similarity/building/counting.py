"""Counts contexts for blocks of terms.

A corpus that fits in memory is held there, and a block is counted straight from it. Any other is counted
stretch by stretch, spilling to disk, and a block then adds up its share of each.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, locate, offsets_of, read_only, tally
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.count_kernels import BATCH, add_rows, count_windows
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.similarity.reranking import APART
from wordkin.similarity.search.vectors import blocks
from wordkin.similarity.terms import Terms
from wordkin.storage.files import Arrays, StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.pool import checkpoint

_PIECES_AT_ONCE = 64
_NARROW_WORDS = 2**32 // 32  # below this, counts fit 32 bits, though a word may be counted many times

Collected = tuple[tuple[int, int, StoredFile], ...]  # files of counts, each with its range of rows


@dataclass(frozen=True)
class Counts:
    """A row of contexts and counts for each of some terms."""

    offsets: Array
    contexts: Array
    counts: Array

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Counts":
        return cls(arrays["offsets"], arrays["contexts"], arrays["counts"])

    def arrays(self) -> dict[str, Array]:
        return {"offsets": self.offsets, "contexts": self.contexts, "counts": self.counts}

    def span(self, start: int, stop: int) -> "Counts":
        part = slice(self.offsets[start], self.offsets[stop])
        return Counts(self.offsets[start : stop + 1] - part.start, self.contexts[part], self.counts[part])

    def chunks(self, entries: int) -> Iterator["Counts"]:
        """Runs of whole rows, each of about this many entries."""
        return (self.span(start, stop) for start, stop in blocks(np.diff(self.offsets), entries))

    def for_kernels(self) -> tuple[Array, Array, Array]:
        return read_only(self.offsets), read_only(self.contexts), read_only(self.counts)


class Counting(Protocol):
    """Something to count around each occurrence. Its `repr` determines its counts."""

    @property
    def width(self) -> int: ...

    @property
    def per_occurrence(self) -> int:
        """The most contexts that one occurrence brings."""

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        """A row for each of `rows`, whose occurrences these are. Its contexts are in no particular order."""


@dataclass(frozen=True)
class InWindows:
    windows: Windows

    @property
    def width(self) -> int:
        return self.windows.width

    @property
    def per_occurrence(self) -> int:
        return 2 * self.windows.reach

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        windows, most = self.windows, most_entries(self, occurrences).sum() + 1
        table = np.zeros(windows.width + windows.relations, np.uint32)
        room = table, *np.empty((2, BATCH * self.per_occurrence + 8), np.uint32)
        found = np.zeros(len(rows) + 1, np.int64), np.empty(most, np.uint32), np.empty(most, np.uint32)
        shape = windows.reach, windows.words, windows.relations
        count_windows(text.words, tuple(occurrences), shape, room, found)
        return Counts(*found).span(0, len(rows))


def most_entries(counting: Counting, occurrences: Occurrences) -> Array:
    """For each term."""
    return np.minimum(np.diff(occurrences.offsets) * counting.per_occurrence, counting.width)


def _links(stretch: Stretch, terms: Terms) -> tuple[Array, Array]:
    """The term and the code of each link. A phrase has those that lead out of it, from its last word."""
    index, text = stretch.index, stretch.text(terms)
    sources, relations, targets = index.links_at(
        np.flatnonzero(text.ranks(text.own) < len(terms)) + stretch.start
    )
    rows = text.ranks(sources - text.start)
    if terms.lexicon:
        phrases = text.phrases_from(text.own.start, text.own.stop)
        lasts, more_relations, more_targets = index.links_at(distinct(phrases.ends) + text.start)
        firsts, stops = (lasts.searchsorted(phrases.ends + text.start, side) for side in ("left", "right"))
        links, phrases = (
            expand_ranges(firsts, stops),
            phrases[np.repeat(np.arange(len(firsts)), stops - firsts)],
        )
        reached = more_targets[links] - text.start
        outward = (reached < phrases.starts) | (reached > phrases.ends)
        rows, links = np.append(rows, phrases.phrases[outward]), links[outward]
        relations, targets = (
            np.append(relations, more_relations[links]),
            np.append(targets, more_targets[links]),
        )
    codes = terms.dependencies.encode(relations, terms.arrays["ranks"][index.terms_at(targets, stretch.unit)])
    return rows[codes >= 0], codes[codes >= 0]


def list_codes(folder: Path, stretch: Stretch) -> Receipt:
    codes = distinct(_links(stretch, stretch.open_terms(folder))[1])
    return Receipt({"codes": write_arrays(folder, "codes", {"codes": codes}, scratch=True)})


def _tallied(rows: Array, contexts: Array, terms: int) -> Counts:
    keys, counts = tally(rows.astype(np.int64) << 32 | contexts)
    offsets = keys.searchsorted(np.arange(terms + 1) << 32)
    return Counts(offsets, keys.astype(np.uint32), counts.astype(np.uint32))


def write_counts(folder: Path, counted: Counts) -> Receipt:
    """Writes a row for each term that has a context here. Its contexts are in no particular order."""
    terms = np.flatnonzero(np.diff(counted.offsets))
    arrays = counted.arrays() | {"terms": terms, "offsets": counted.offsets[np.append(terms, -1)]}
    return Receipt({"counts": write_arrays(folder, "stretch", arrays, scratch=True)})


def count_stretch(folder: Path, task: tuple[Stretch, Counting]) -> Receipt:
    (stretch, counting), terms = task, task[0].open_terms(folder)
    text = stretch.text(terms)
    return write_counts(folder, counting.count(folder, text, Occurrences.of(text, terms), range(len(terms))))


def count_links(folder: Path, stretch: Stretch) -> Receipt:
    terms = stretch.open_terms(folder)
    rows, codes = _links(stretch, terms)
    return write_counts(folder, _tallied(rows, locate(terms.arrays["codes"], codes), len(terms)))


def count_phrases_apart(folder: Path, stretch: Stretch) -> Receipt:
    """For each term, the phrases that stand two words from it. Here a context is the phrase's row."""
    terms = stretch.open_terms(folder)
    text = stretch.text(terms)
    own, every = (text.phrases_from(text.own.start, text.own.stop + more) for more in (0, APART + MOST_WORDS))
    edges = np.array([own.starts, own.ends])
    places = edges + np.array([[-APART], [APART]])
    words, linked = text.ranks(places), text.in_one_sentence(edges, places)
    beside = linked & (words < terms.word_rows)
    firsts, stops = (every.starts.searchsorted(places[1][linked[1]], side) for side in ("left", "right"))
    one, other = (
        np.repeat(own.phrases[linked[1]], stops - firsts),
        every.phrases[expand_ranges(firsts, stops)],
    )
    rows, contexts = (
        joined([words[beside], one, other]),
        joined([own.phrases[beside.nonzero()[1]], other, one]),
    )
    return write_counts(folder, _tallied(rows, contexts, len(terms)))


@dataclass(frozen=True)
class Held:
    """The whole corpus in memory."""

    corpus: Stretch
    text: Text = field(repr=False)
    occurrences: Occurrences = field(repr=False)


@dataclass(frozen=True)
class Block:
    """Some terms, and the counted stretches from which to collect them, or else what to count them in."""

    stretches: tuple[StoredFile, ...]
    start: int
    stop: int
    width: int
    most_entries: int  # held at once
    count_type: str
    held: tuple[Held, Counting] | None = None


def _count_type(words: int) -> str:
    return "u4" if words < _NARROW_WORDS else "i8"


def plan_held_blocks(held: Held, counting: Counting, entries: int, row_entries: int = 0) -> list[Block]:
    # A common term has few entries for its work.
    sizes = most_entries(counting, held.occurrences) + np.diff(held.occurrences.offsets) + row_entries + 1
    shared = counting.width, entries, _count_type(held.corpus.stop), (held, counting)
    return [Block((), start, stop, *shared) for start, stop in blocks(sizes, entries)]


def plan_blocks(
    folder: Path,
    stretches: Sequence[StoredFile],
    terms: int,
    width: int,
    words: int,
    entries: int,
    row_entries: int = 0,
) -> list[Block]:
    """`row_entries` is what else a task holds for each term."""
    sizes = np.full(terms, _PIECES_AT_ONCE + row_entries, np.int64)
    for stored in stretches:
        arrays = Arrays(folder, stored)
        sizes[arrays["terms"]] += np.diff(arrays["offsets"])
    spans = blocks(sizes, entries)
    return [Block(tuple(stretches), *span, width, entries, _count_type(words)) for span in spans]


def added(pieces: list[Counts], block: Block) -> Counts:
    starts = offsets_of([len(piece.contexts) for piece in pieces])
    borders = np.array([piece.offsets for piece in pieces]) + starts[:-1, None]
    if block.held:
        contexts, counts = pieces[0].contexts, pieces[0].counts.astype(block.count_type, copy=False)
    else:
        contexts = joined([piece.contexts for piece in pieces], np.uint32)
        counts = joined([piece.counts for piece in pieces], block.count_type)
    found = np.zeros(borders.shape[1], np.int64), np.empty_like(contexts), np.empty_like(counts)
    bits = (np.zeros((block.width >> shift) + 1, np.uint64) for shift in (6, 12))
    add_rows(borders, contexts, counts, (np.zeros(block.width, block.count_type), *bits), found)
    return Counts(*found).span(0, block.stop - block.start)


def collect(folder: Path, block: Block) -> Counts:
    """The counts of a block's terms over the whole corpus, with ascending contexts."""
    pieces = list[Counts]()
    if block.held:
        (held, counting), rows = block.held, range(block.start, block.stop)
        pieces.append(counting.count(folder, held.text, held.occurrences.span(rows), rows))
    for stored in block.stretches:
        checkpoint()
        if (
            len(pieces) == _PIECES_AT_ONCE
            or sum(len(piece.contexts) for piece in pieces[1:]) > block.most_entries
        ):
            pieces = [added(pieces, block)]
        arrays = open_verified(folder, stored)
        offsets = arrays["offsets"][arrays["terms"].searchsorted(np.arange(block.start, block.stop + 1))]
        pieces.append(Counts(offsets, arrays["contexts"], arrays["counts"]).span(0, block.stop - block.start))
    return added(pieces, block)


def collect_block(folder: Path, block: Block) -> Receipt:
    return Receipt({"counts": write_arrays(folder, "counts", collect(folder, block).arrays(), scratch=True)})
