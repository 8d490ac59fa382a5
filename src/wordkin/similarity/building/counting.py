"""Counts contexts in two steps that both spill to disk: by stretch of the corpus, then by block of terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate, offsets_of, tally
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.similarity.building.count_kernels import add_rows, count_windows, group_positions
from wordkin.similarity.contexts import UNRANKED, Contexts, Dependencies, Windows
from wordkin.similarity.search.vectors import blocks
from wordkin.storage.files import Arrays, StoredFile, open_verified, verify_once, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.pool import checkpoint

_PIECES_AT_ONCE = 64
_NARROW_WORDS = 2**32 // 32  # below this, counts fit 32 bits, though a word may be counted many times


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
    plan: StoredFile  # the rank of each word, and the table of dependency contexts
    unit: str
    where: tuple[str, ...]
    terms: int
    start: int
    stop: int
    windows: Windows | None  # None for dependencies
    context_words: int


def _read(stretch: Stretch, ranks: Array, margin: int) -> tuple[int, Array, Array, Array]:
    """The first position, the ranks, the sentence starts and the flags of terms, with a margin each side."""
    index = stretch.index
    start, stop = max(stretch.start - margin, 0), min(stretch.stop + margin, index.words)
    words, sentences = [], []
    for number in range(index.bases.searchsorted(start, "right") - 1, index.bases.searchsorted(stop)):
        base, segment = int(index.bases[number]), index.segment(number)
        verify_once(index.folder, index.manifest.segments[number].file)
        part = slice(max(start - base, 0), stop - base)
        words.append(
            segment.translated(stretch.unit, ranks[index.vocabulary(stretch.unit).of_segment(number)], part)
        )
        sentences.append(segment.sentence_starts.astype(np.int64) + (base - start))
    ranked, starts = joined(words, np.int32), joined(sentences)
    wanted = ranked < stretch.terms
    wanted[: stretch.start - start] = wanted[stretch.stop - start :] = False
    if selection := select(index.documents, stretch.where):
        wanted &= selection.mask(start, stop)
    return start, ranked, starts[(starts > 0) & (starts < len(ranked))], wanted


def _count_windows(stretch: Stretch, ranks: Array, windows: Windows) -> Counts:
    _, ranked, sentences, wanted = _read(stretch, ranks, windows.reach)
    gaps = np.repeat([0, *sentences.tolist(), len(ranked)], windows.reach)
    ranked, wanted = np.insert(ranked, gaps, UNRANKED), np.insert(wanted, gaps, False)
    offsets, positions = np.zeros(stretch.terms + 2, np.int64), np.empty(np.count_nonzero(wanted), np.uint32)
    group_positions(ranked, wanted, offsets, positions)
    words = np.minimum(ranked, windows.words).astype(np.uint32) * np.uint32(windows.relations)
    relations = np.arange(2 * windows.reach, dtype=np.uint32) % np.uint32(windows.relations)
    table = np.zeros(windows.width + windows.relations, np.uint32)
    contexts, counts = np.empty((2, len(positions) * len(relations) + 1), np.uint32)
    found = np.zeros(stretch.terms + 1, np.int64), contexts, counts
    count_windows(words, relations, offsets[:-1], positions, table, found)
    return Counts(*found).span(0, stretch.terms)


def _links(stretch: Stretch, plan: Arrays) -> tuple[Array, Array]:
    """The term and the code of each link."""
    index = stretch.index
    start, ranked, _, wanted = _read(stretch, plan["ranks"], 0)
    sources, relations, targets = index.links_at(np.flatnonzero(wanted) + start)
    contexts = Dependencies(stretch.context_words, plan["relations"], plan["codes"])
    codes = contexts.encode(index, relations, plan["ranks"][index.terms_at(targets, stretch.unit)])
    return ranked[sources - start][codes >= 0], codes[codes >= 0]


def list_codes(folder: Path, stretch: Stretch) -> Receipt:
    codes = distinct(_links(stretch, open_verified(folder, stretch.plan))[1])
    return Receipt({"codes": write_arrays(folder, "codes", {"codes": codes}, scratch=True)})


def count_stretch(folder: Path, stretch: Stretch) -> Receipt:
    """Writes a row for each term that has a context here. Its contexts are in no particular order."""
    plan = open_verified(folder, stretch.plan)
    if stretch.windows:
        counted = _count_windows(stretch, plan["ranks"], stretch.windows)
    else:
        terms, codes = _links(stretch, plan)
        keys, counts = tally(terms.astype(np.int64) << 32 | locate(plan["codes"], codes))
        offsets = keys.searchsorted(np.arange(stretch.terms + 1) << 32)
        counted = Counts(offsets, keys.astype(np.uint32), counts.astype(np.uint32))
    terms = np.flatnonzero(np.diff(counted.offsets))
    arrays = counted.arrays() | {"terms": terms, "offsets": counted.offsets[np.append(terms, stretch.terms)]}
    return Receipt({"counts": write_arrays(folder, "stretch", arrays, scratch=True)})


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
    contexts: Contexts,
    words: int,
    most_entries: int,
) -> list[Block]:
    sizes = np.full(terms, _PIECES_AT_ONCE, np.int64)
    for stored in stretches:
        arrays = Arrays(folder, stored)
        sizes[arrays["terms"]] += np.diff(arrays["offsets"])
    count_type = "u4" if words < _NARROW_WORDS else "i8"
    spans = blocks(sizes, most_entries)
    return [Block(tuple(stretches), *span, contexts.width, most_entries, count_type) for span in spans]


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
