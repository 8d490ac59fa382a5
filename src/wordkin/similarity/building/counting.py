"""Counts contexts in two steps that both spill to disk: by stretch of the corpus, then by block of terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, locate, offsets_of, tally
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.similarity.building.count_kernels import add_rows, count_windows, group_positions
from wordkin.similarity.contexts import UNRANKED, Windows
from wordkin.similarity.phrasing.lexicon import PhraseSpans
from wordkin.similarity.phrasing.sequences import MOST_WORDS
from wordkin.similarity.reranking import APART
from wordkin.similarity.search.vectors import blocks
from wordkin.similarity.streams import segments_of, sentence_starts, terms_in
from wordkin.similarity.terms import Terms
from wordkin.storage.files import Arrays, StoredFile, open_verified, verify_once, write_arrays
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


@dataclass(frozen=True)
class Stretch:
    """A run of the corpus, and all that is needed to count it anywhere."""

    index: Index = field(repr=False)
    corpus_hash: str
    terms: StoredFile
    unit: str
    where: tuple[str, ...]
    start: int
    stop: int

    def open_terms(self, folder: Path) -> Terms:
        return Terms(open_verified(folder, self.terms))


@dataclass(frozen=True)
class Text:
    """The words of a stretch, with a margin on each side. Positions count from the first of those."""

    start: int
    own: slice  # the stretch itself
    ranks: Array
    sentences: Array  # where each starts, bar the first
    chosen: Array  # flags the words of the chosen documents
    wanted: Array  # flags the words to count: terms, in the stretch and in a chosen document
    phrases: PhraseSpans  # in the chosen documents, by their rows

    @classmethod
    def read(cls, stretch: Stretch, terms: Terms, margin: int) -> "Text":
        index, unit, margin = stretch.index, stretch.unit, margin + MOST_WORDS
        start, stop = max(stretch.start - margin, 0), min(stretch.stop + margin, index.words)
        for number, _ in segments_of(index, start, stop):
            verify_once(index.folder, index.manifest.segments[number].file)
        selection, own = select(index, stretch.where), slice(stretch.start - start, stretch.stop - start)
        chosen = selection.mask(start, stop) if selection else np.ones(stop - start, bool)
        if terms.lexicon:
            words = terms_in(index, unit, start, stop)
            ranks, spans = terms.arrays["ranks"].take(words), terms.lexicon.within(index, start, words)
            phrases = PhraseSpans(spans.starts, spans.ends, spans.phrases + terms.word_rows)
        else:
            ranks = terms_in(index, unit, start, stop, terms.arrays["ranks"])
            phrases = PhraseSpans(*np.empty((3, 0), np.int64))
        wanted = (ranks < len(terms)) & chosen
        wanted[: own.start] = wanted[own.stop :] = False
        sentences = sentence_starts(index, start, stop)
        return cls(start, own, ranks, sentences, chosen, wanted, phrases[chosen[phrases.starts]])

    def owns(self, positions: Array) -> Array:
        return (positions >= self.own.start) & (positions < self.own.stop)

    def around(self, phrases: PhraseSpans, reach: int) -> Array:
        """For each phrase, the ranks of `reach` words before it, its row, and `reach` words after it."""
        borders = np.concatenate([[0], self.sentences, [len(self.ranks)]])
        starts = borders[self.sentences.searchsorted(phrases.starts, "right")]
        stops = borders[self.sentences.searchsorted(phrases.ends, "right") + 1]
        windows = np.empty((len(starts), 2 * reach + 1), np.int32)
        windows[:, reach] = phrases.phrases
        for step in range(1, reach + 1):
            for column, at in ((reach - step, phrases.starts - step), (reach + step, phrases.ends + step)):
                inside = (at >= starts) & (at < stops)
                windows[:, column] = np.where(inside, self.ranks.take(at, mode="clip"), UNRANKED)
        return windows


def _count_windows(stretch: Stretch, terms: Terms, windows: Windows) -> Counts:
    text = Text.read(stretch, terms, windows.reach)
    gaps = np.repeat([0, *text.sentences.tolist(), len(text.ranks)], windows.reach)
    ranked, wanted = np.insert(text.ranks, gaps, UNRANKED), np.insert(text.wanted, gaps, False)
    if terms.lexicon:  # each phrase follows the text as one word, in a window of its own
        around = text.around(text.phrases[text.owns(text.phrases.starts)], windows.reach)
        middles = np.broadcast_to(np.arange(around.shape[1]) == windows.reach, around.shape)
        ranked, wanted = np.append(ranked, around), np.append(wanted, middles)
    offsets, positions = np.zeros(len(terms) + 2, np.int64), np.empty(np.count_nonzero(wanted), np.uint32)
    group_positions(ranked, wanted, offsets, positions)
    words = np.minimum(ranked, windows.words).astype(np.uint32) * np.uint32(windows.relations)
    relations = np.arange(2 * windows.reach, dtype=np.uint32) % np.uint32(windows.relations)
    table = np.zeros(windows.width + windows.relations, np.uint32)
    contexts, counts = np.empty((2, len(positions) * len(relations) + 1), np.uint32)
    found = np.zeros(len(terms) + 1, np.int64), contexts, counts
    count_windows(words, relations, offsets[:-1], positions, table, found)
    return Counts(*found).span(0, len(terms))


def _links(stretch: Stretch, terms: Terms) -> tuple[Array, Array]:
    """The term and the code of each link. A phrase has those that lead out of it, from its last word."""
    index, text = stretch.index, Text.read(stretch, terms, 0)
    sources, relations, targets = index.links_at(np.flatnonzero(text.wanted) + text.start)
    rows = text.ranks[sources - text.start]
    if terms.lexicon:
        phrases = text.phrases[text.owns(text.phrases.starts)]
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


def count_stretch(folder: Path, task: tuple[Stretch, Windows | None]) -> Receipt:
    """In windows, or else by dependencies."""
    (stretch, windows), terms = task, task[0].open_terms(folder)
    if windows:
        return write_counts(folder, _count_windows(stretch, terms, windows))
    rows, codes = _links(stretch, terms)
    return write_counts(folder, _tallied(rows, locate(terms.arrays["codes"], codes), len(terms)))


def count_phrases_apart(folder: Path, stretch: Stretch) -> Receipt:
    """For each term, the phrases that stand two words from it. Here a context is the phrase's row."""
    terms = stretch.open_terms(folder)
    text = Text.read(stretch, terms, APART + MOST_WORDS)
    every = text.phrases[np.argsort(text.phrases.starts, kind="stable")]
    own = every[text.owns(every.starts)]
    words = text.around(own, APART)[:, [0, -1]]
    beside = words < terms.word_rows
    firsts, stops = (every.starts.searchsorted(own.ends + APART, side) for side in ("left", "right"))
    earlier, later = (
        own[np.repeat(np.arange(len(own.starts)), stops - firsts)],
        every[expand_ranges(firsts, stops)],
    )
    linked = np.equal(*text.sentences.searchsorted([earlier.ends, later.starts], "right"))
    one, other = earlier.phrases[linked], later.phrases[linked]
    rows, contexts = (
        joined([words[beside], one, other]),
        joined([own.phrases[beside.nonzero()[0]], other, one]),
    )
    return write_counts(folder, _tallied(rows, contexts, len(terms)))


@dataclass(frozen=True)
class Block:
    """Some terms, and the counted stretches from which to collect them."""

    stretches: tuple[StoredFile, ...]
    start: int
    stop: int
    width: int
    most_entries: int  # held at once
    count_type: str


def plan_blocks(
    folder: Path,
    stretches: Sequence[StoredFile],
    terms: int,
    width: int,
    words: int,
    most_entries: int,
    row_entries: int = 0,
) -> list[Block]:
    """`row_entries` is what else a task holds for each term."""
    sizes = np.full(terms, _PIECES_AT_ONCE + row_entries, np.int64)
    for stored in stretches:
        arrays = Arrays(folder, stored)
        sizes[arrays["terms"]] += np.diff(arrays["offsets"])
    count_type = "u4" if words < _NARROW_WORDS else "i8"
    spans = blocks(sizes, most_entries)
    return [Block(tuple(stretches), *span, width, most_entries, count_type) for span in spans]


def _added(pieces: list[Counts], block: Block) -> Counts:
    starts = offsets_of([len(piece.contexts) for piece in pieces])
    borders = np.array([piece.offsets for piece in pieces]) + starts[:-1, None]
    contexts = joined([piece.contexts for piece in pieces], np.uint32)
    counts = joined([piece.counts for piece in pieces], block.count_type)
    found = np.zeros(borders.shape[1], np.int64), np.empty_like(contexts), np.empty_like(counts)
    add_rows(borders, contexts, counts, np.zeros(block.width, block.count_type), found)
    return Counts(*found).span(0, block.stop - block.start)


def collect(folder: Path, block: Block) -> Counts:
    """The counts of a block's terms over the whole corpus, with ascending contexts."""
    pieces = list[Counts]()
    for stored in block.stretches:
        checkpoint()
        if (
            len(pieces) == _PIECES_AT_ONCE
            or sum(len(piece.contexts) for piece in pieces[1:]) > block.most_entries
        ):
            pieces = [_added(pieces, block)]
        arrays = open_verified(folder, stored)
        offsets = arrays["offsets"][arrays["terms"].searchsorted(np.arange(block.start, block.stop + 1))]
        pieces.append(Counts(offsets, arrays["contexts"], arrays["counts"]).span(0, block.stop - block.start))
    return _added(pieces, block)


def collect_block(folder: Path, block: Block) -> Receipt:
    return Receipt({"counts": write_arrays(folder, "counts", collect(folder, block).arrays(), scratch=True)})
