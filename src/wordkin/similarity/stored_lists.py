"""How a thesaurus stores its lists of neighbors: their rows in few bits, and their figures compressed."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.storage.files import Arrays
from wordkin.storage.packing import CompressedBlocks, bits_for, compressed_blocks, pack_rows, unpack_rows
from wordkin.structs import struct

LISTS_IN_BLOCK = 32  # which are compressed together
CONFIDENCE_STEPS = 1000
_STORED_TYPES = {"scores": np.uint32, "confidences": np.uint16, "odds": np.int8, "meetings": np.uint8}


@struct
class Ranked:
    """A term's neighbors, best first. A short list ends in row -1."""

    rows: Array
    scores: Array
    confidences: Array
    odds: Array  # with `meetings`, the grade of each pair's company
    meetings: Array


def _row_bits(terms: int) -> int:
    return max(bits_for(terms), 8)  # so that a list's bytes tell its width


def packed_lists(lists: Mapping[str, Array], terms: int) -> dict[str, Array]:
    """Return the arrays to store for the columns of `Ranked`. Parts of whole blocks can be joined."""
    figures = {
        # The bits of falling scores fall too, in steps that are small and so compress well.
        "scores": -np.diff(lists["scores"].view(np.uint32), prepend=np.uint32(0)),
        "confidences": np.rint(lists["confidences"] * CONFIDENCE_STEPS),
    }
    arrays = {"rows": pack_rows(lists["rows"] + 1, _row_bits(terms))}
    for name, dtype in _STORED_TYPES.items():
        values = figures.get(name, lists[name]).astype(dtype, copy=False)
        arrays |= compressed_blocks(name, values, LISTS_IN_BLOCK)
    return arrays


@struct
class Column:
    """A field of `Ranked` for all terms. It is indexed as a matrix would be, and reads only those terms."""

    shape: tuple[int, int]
    read: Callable[[int, int], Array]  # a range of terms within one block

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Any:
        terms, slots = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(terms, int | np.integer):
            term = range(len(self))[terms]
            return self.read(term, term + 1)[0, slots]
        terms = np.arange(len(self))[terms]
        order, paired = np.argsort(terms, kind="stable"), not isinstance(slots, int | slice)
        nothing = self.read(0, 0)[terms[:0], slots[:0] if paired else slots]
        found = np.empty((len(terms), *nothing.shape[1:]), nothing.dtype)
        for start, stop in pairwise([*run_starts(terms[order] // LISTS_IN_BLOCK).tolist(), len(terms)]):
            part = order[start:stop]
            first, last = terms.item(part[0]), terms.item(part[-1])
            found[part] = self.read(first, last + 1)[terms[part] - first, slots[part] if paired else slots]
        return found


def stored_columns(arrays: Arrays, terms: int) -> dict[str, Column]:
    """Return the columns that `packed_lists` stored, for a thesaurus of so many terms."""
    packed, bits = arrays.lazy("rows"), _row_bits(terms)
    width = packed.shape[1] * 8 // bits
    blocks = {name: CompressedBlocks(arrays, name, dtype) for name, dtype in _STORED_TYPES.items()}

    def figures(name: str, start: int, stop: int) -> Array:
        block, first = divmod(start, LISTS_IN_BLOCK)
        return blocks[name][block].reshape(-1, width)[first : first + stop - start]

    readers: dict[str, Callable[[int, int], Array]] = {
        "rows": lambda start, stop: unpack_rows(packed[start:stop], bits, width).astype(np.int32) - 1,
        "scores": lambda *span: (-figures("scores", *span).cumsum(axis=1, dtype=np.uint32)).view(np.float32),
        "confidences": lambda *span: figures("confidences", *span) / np.float32(CONFIDENCE_STEPS),
        "odds": partial(figures, "odds"),
        "meetings": partial(figures, "meetings"),
    }
    return {name: Column((len(packed), width), read) for name, read in readers.items()}


def empty_columns() -> dict[str, Column]:
    """Return the columns of a thesaurus without terms."""
    nothing = Column((0, 1), lambda *_: np.empty((0, 1), np.int32))
    return dict.fromkeys(("rows", *_STORED_TYPES), nothing)
