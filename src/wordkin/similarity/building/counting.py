"""The build tasks that count contexts, for blocks of terms.

A corpus that fits in memory is held there, and a block is counted straight from it. Any other is counted
stretch by stretch, spilling to disk, and a block then adds up its share of each.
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
from wordkin.similarity.search.vectors import blocks
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import APART
from wordkin.stopping import checkpoint
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt

_PIECES_AT_ONCE = 64
_NARROW_WORDS = 2**32 // 32  # below this, counts fit 32 bits, though a word may be counted many times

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
    return rows[codes >= 0], codes[codes >= 0]


def list_codes(folder: Path, stretch: Stretch) -> Receipt:
    """Write the codes of the dependency contexts that occur in a stretch."""
    codes = distinct(_link_codes(stretch, *_open(folder, stretch))[1])
    return Receipt({"codes": write_arrays(folder, "codes", {"codes": codes}, scratch=True)})


def _write_counts(folder: Path, counted: Counts) -> Receipt:
    """Write the rows that are not empty, and the term of each."""
    terms = np.flatnonzero(np.diff(counted.offsets))
    arrays = counted.arrays() | {"terms": terms, "offsets": counted.offsets[np.append(terms, -1)]}
    return Receipt({"counts": write_arrays(folder, "stretch", arrays, scratch=True)})


def count_stretch(folder: Path, task: tuple[Stretch, Counting]) -> Receipt:
    """Write the counts of all terms in one stretch."""
    stretch, counting = task
    text, terms = _open(folder, stretch)
    return _write_counts(folder, counting.count(folder, text, Occurrences.of(text, terms), range(len(terms))))


def count_links(folder: Path, stretch: Stretch) -> Receipt:
    """Write the counts of the dependency contexts in one stretch."""
    text, terms = _open(folder, stretch)
    rows, codes = _link_codes(stretch, text, terms)
    return _write_counts(folder, Counts.of_pairs(rows, locate(terms.arrays["codes"], codes), len(terms)))


def count_phrases_apart(folder: Path, stretch: Stretch) -> Receipt:
    """Write how often each phrase stands two words from each term in one stretch."""
    return _write_counts(folder, phrase_counts(*_open(folder, stretch), APART))


@dataclass(frozen=True)
class Held:
    """The whole corpus in memory."""

    corpus: Stretch
    text: Text = field(repr=False)
    occurrences: Occurrences = field(repr=False)


@dataclass(frozen=True)
class Block:
    """A range of terms, with the files of their counts, or else the corpus in which to count them."""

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
    """Cut the terms into blocks that are counted straight from a corpus in memory."""
    sizes = held.occurrences.most_entries(counting.per_occurrence, counting.width) + row_entries + 1
    sizes += np.diff(held.occurrences.offsets)  # a common term has few entries for its work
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
    """Cut the terms into blocks that add up counted stretches. A task also holds `row_entries` a term."""
    sizes = np.full(terms, _PIECES_AT_ONCE + row_entries, np.int64)
    for stored in stretches:
        arrays = Arrays(folder, stored)
        sizes[arrays["terms"]] += np.diff(arrays["offsets"])
    spans = blocks(sizes, entries)
    return [Block(tuple(stretches), *span, width, entries, _count_type(words)) for span in spans]


def collect(folder: Path, block: Block) -> Counts:
    """Return the counts of a block's terms over the whole corpus, with ascending contexts."""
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
            pieces = [add_up(pieces, block.width, block.count_type)]
        arrays = Arrays(folder, stored)
        offsets = arrays["offsets"][arrays["terms"].searchsorted(np.arange(block.start, block.stop + 1))]
        pieces.append(Counts(offsets, arrays["contexts"], arrays["counts"]).span(0, block.stop - block.start))
    return add_up(pieces, block.width, block.count_type)


def collect_block(folder: Path, block: Block) -> Receipt:
    return Receipt({"counts": write_arrays(folder, "counts", collect(folder, block).arrays(), scratch=True)})
