"""The build tasks that count contexts, for blocks of terms.

A corpus that fits in memory is held there, and a block is counted straight from it. Any other is cut into
stretches, each of which is held by a task that spills its counts. A block then adds up its share of each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from wordkin.arrays import Array, distinct, locate
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.matrix import Counts, add_up, phrase_counts, term_links, window_counts
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.matching.where import select
from wordkin.similarity.search.vectors import blocks
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import APART
from wordkin.stopping import checkpoint
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt

_PIECES_AT_ONCE = 64
_NARROW_USES = 2**32 // 32  # below this, a term's counts fit 32 bits, though a use may count many times

Collected = tuple[tuple[int, int, StoredFile], ...]  # files of counts, each with its range of rows


class Counting(Protocol):
    """Something to count around each occurrence. Its `repr` determines its counts."""

    @property
    def width(self) -> int: ...

    @property
    def per_occurrence(self) -> int:
        """The most contexts that one occurrence brings."""

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        """Return a row for each of `rows`, whose occurrences these are."""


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
        return window_counts(text, occurrences, self.windows)


def _open(folder: Path, stretch: Stretch) -> tuple[Text, Terms]:
    terms = Terms(Arrays(folder, stretch.terms))
    return stretch.text(terms), terms


def _link_codes(stretch: Stretch, text: Text, terms: Terms) -> tuple[Array, Array]:
    """Return the row and the code of each grammatical link that makes a context."""
    rows, relations, targets = term_links(stretch.index, text, terms)
    words = terms.arrays["ranks"][stretch.index.terms_at(targets, stretch.unit)]
    codes = terms.dependencies.encode(relations, words)
    kept = codes >= 0
    if selection := select(stretch.index, stretch.where):  # it may end inside a sentence
        kept &= selection.contains(targets)
    return rows[kept], codes[kept]


def list_codes(folder: Path, stretch: Stretch) -> Receipt:
    """Write the codes of the dependency contexts that occur in a stretch."""
    codes = distinct(_link_codes(stretch, *_open(folder, stretch))[1])
    return Receipt({"codes": write_arrays(folder, "codes", {"codes": codes}, scratch=True)})


def _spill(folder: Path, counted: Counts, first_row: int = 0) -> StoredFile:
    """Write the rows that are not empty, and the term of each."""
    filled = np.flatnonzero(np.diff(counted.offsets))
    rows = {"terms": (filled + first_row).astype(np.int32), "offsets": counted.offsets[np.append(filled, -1)]}
    return write_arrays(folder, "stretch", counted.arrays() | rows, scratch=True)


@dataclass(frozen=True)
class BlockSize:
    entries: int  # of counts, held at once
    row_entries: int = 0  # what a task holds for each term beside its counts, in entries


def _row_ranges(occurrences: Occurrences, counting: Counting, size: BlockSize) -> list[range]:
    sizes = occurrences.most_entries(counting.per_occurrence, counting.width) + size.row_entries + 1
    sizes += np.diff(occurrences.offsets)  # a common term has few entries for its work
    return [range(*span) for span in blocks(sizes, size.entries)]


def count_stretch(folder: Path, task: tuple[Stretch, Counting, BlockSize]) -> Receipt:
    """Write the counts of all terms in one stretch, block by block."""
    stretch, counting, size = task
    text, terms = _open(folder, stretch)
    occurrences, files = Occurrences.of(text, terms), {}
    for rows in _row_ranges(occurrences, counting, size):
        checkpoint()
        counted = counting.count(folder, text, occurrences.span(rows), rows)
        files[str(rows.start)] = _spill(folder, counted, rows.start)
    return Receipt(files)


def count_links(folder: Path, stretch: Stretch) -> Receipt:
    """Write the counts of the dependency contexts in one stretch."""
    text, terms = _open(folder, stretch)
    rows, codes = _link_codes(stretch, text, terms)
    counted = Counts.of_pairs(rows, locate(terms.arrays["codes"], codes), len(terms))
    return Receipt({"counts": _spill(folder, counted)})


def count_phrases_apart(folder: Path, stretch: Stretch) -> Receipt:
    """Write how often each phrase stands two words from each term in one stretch."""
    return Receipt({"counts": _spill(folder, phrase_counts(*_open(folder, stretch), APART))})


@dataclass(frozen=True)
class Held:
    """The whole corpus in memory."""

    corpus: Stretch
    text: Text = field(repr=False)
    occurrences: Occurrences = field(repr=False)


@dataclass(frozen=True)
class Block:
    """A range of terms, with the files of their counts, or else the corpus in which to count them."""

    spilled: tuple[StoredFile, ...]
    start: int
    stop: int
    width: int
    most_entries: int  # held at once
    count_type: str
    held: tuple[Held, Counting] | None = None


def _count_type(terms: Terms) -> str:
    return "u4" if terms.frequencies.max(initial=0) < _NARROW_USES else "i8"


def plan_held_blocks(held: Held, counting: Counting, terms: Terms, size: BlockSize) -> list[Block]:
    """Cut the terms into blocks that are counted straight from a corpus in memory."""
    shared = counting.width, size.entries, _count_type(terms), (held, counting)
    return [
        Block((), rows.start, rows.stop, *shared) for rows in _row_ranges(held.occurrences, counting, size)
    ]


def plan_blocks(
    folder: Path, spilled: Sequence[StoredFile], terms: Terms, width: int, size: BlockSize
) -> list[Block]:
    """Cut the terms into blocks that add up spilled counts. Each gets only the files that it needs."""
    sizes, files = np.full(len(terms), _PIECES_AT_ONCE + size.row_entries, np.int64), []
    for stored in spilled:
        arrays = Arrays(folder, stored)
        if len(rows := arrays["terms"]):
            sizes[rows] += np.diff(arrays["offsets"])
            files.append((rows.item(0), rows.item(-1), stored))
    return [
        Block(
            tuple(stored for first, last, stored in files if first < stop and last >= start),
            start,
            stop,
            width,
            size.entries,
            _count_type(terms),
        )
        for start, stop in blocks(sizes, size.entries)
    ]


def _spilled_counts(folder: Path, stored: StoredFile, rows: range) -> Counts:
    arrays = Arrays(folder, stored)
    offsets = arrays["offsets"][
        arrays["terms"].searchsorted(np.arange(rows.start, rows.stop + 1, dtype=np.int32))
    ]
    entries = slice(offsets[0], offsets[-1])
    return Counts(offsets - offsets[0], arrays.lazy("contexts")[entries], arrays.lazy("counts")[entries])


def collect(folder: Path, block: Block, ordered: bool = True) -> Counts:
    """Return the counts of a block's terms over the whole corpus. `ordered` asks for ascending contexts."""
    rows = range(block.start, block.stop)
    if block.held:
        held, counting = block.held
        counted = counting.count(folder, held.text, held.occurrences.span(rows), rows)
        return add_up([counted], block.width, block.count_type) if ordered else counted
    pieces = [Counts(np.zeros(len(rows) + 1, np.int64), *np.empty((2, 0), np.uint32))]
    for stored in block.spilled:
        checkpoint()
        if (
            len(pieces) == _PIECES_AT_ONCE
            or sum(len(piece.contexts) for piece in pieces[1:]) > block.most_entries
        ):
            pieces = [add_up(pieces, block.width, block.count_type)]
        pieces.append(_spilled_counts(folder, stored, rows))
    return add_up(pieces, block.width, block.count_type)


def collect_block(folder: Path, block: Block) -> Receipt:
    return Receipt({"counts": write_arrays(folder, "counts", collect(folder, block).arrays(), scratch=True)})
