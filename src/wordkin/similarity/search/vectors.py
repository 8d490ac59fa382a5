"""Sparse rows, and the keys by which their neighbors are ranked."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of, run_starts
from wordkin.storage.files import Arrays
from wordkin.structs import struct

_SAMPLE_TERMS = 500
_LOW_HALF = np.uint64(0xFFFFFFFF)


@struct
class Rows:
    """Compressed sparse rows. Within a row the contexts ascend, which fixes the order of every sum."""

    offsets: Array  # int64
    contexts: Array  # uint32
    weights: Array  # float32, positive

    @classmethod
    def load(cls, arrays: Mapping[str, Array], name: str) -> "Rows":
        return cls(
            offsets_of(arrays[f"{name}.lengths"]), arrays[f"{name}.contexts"], arrays[f"{name}.weights"]
        )

    def arrays(self, name: str) -> dict[str, Array]:
        """Return the arrays to store. They hold lengths, so that consecutive blocks can be joined."""
        lengths = np.diff(self.offsets).astype(np.uint32)
        return {
            f"{name}.lengths": lengths,
            f"{name}.contexts": self.contexts,
            f"{name}.weights": self.weights,
        }

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def span(self, start: int, stop: int) -> "Rows":
        part = slice(self.offsets[start], self.offsets[stop])
        return Rows(self.offsets[start : stop + 1] - part.start, self.contexts[part], self.weights[part])

    def take(self, rows: Array) -> "Rows":
        starts, stops = self.offsets[rows], self.offsets[rows + 1]
        entries = expand_ranges(starts, stops)
        return Rows(offsets_of(stops - starts), self.contexts[entries], self.weights[entries])

    def where(self, kept: Array) -> "Rows":
        entries = np.flatnonzero(kept)
        return Rows(entries.searchsorted(self.offsets), self.contexts[entries], self.weights[entries])


class PackedRows:
    """Rows as a thesaurus stores them. Only those that are asked for are read.

    A context is stored as its distance from the one before, in 16 bits. Zero stands for the next of the
    longer distances, which are listed apart. Rounded weights are stored as bytes, which count their steps.
    """

    def __init__(self, arrays: Arrays, step: float | None) -> None:
        self.offsets, self._step = offsets_of(arrays["rows.lengths"]), step
        self._gaps, self._weights = arrays.lazy("rows.gaps"), arrays.lazy("rows.weights")
        self._long_offsets, self._long_gaps = offsets_of(arrays["long.lengths"]), arrays.lazy("long.gaps")

    @staticmethod
    def arrays_of(rows: Rows, step: float | None) -> dict[str, Array]:
        """Return the arrays to store. Those of consecutive blocks can be joined."""
        lengths = np.diff(rows.offsets)
        gaps, firsts = np.diff(rows.contexts, prepend=np.uint32(0)), rows.offsets[:-1][lengths > 0]
        gaps[firsts] = rows.contexts[firsts] + 1
        long = np.flatnonzero(gaps >> 16)
        short = gaps.astype(np.uint16)
        short[long] = 0
        return {
            "rows.lengths": lengths.astype(np.uint32),
            "rows.gaps": short,
            "rows.weights": (rows.weights / step).astype(np.uint8) if step else rows.weights,
            "long.lengths": np.diff(long.searchsorted(rows.offsets)).astype(np.uint16),
            "long.gaps": gaps[long],
        }

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def _decoded(self, offsets: Array, entries: slice | Array, long: slice | Array) -> Rows:
        short, weights = self._gaps[entries], self._weights[entries]
        gaps, firsts = short.astype(np.uint32), offsets[:-1][offsets[:-1] < offsets[1:]]
        if len(gaps):
            gaps[np.flatnonzero(short == 0)] = self._long_gaps[long]
            # Each row takes back the sum of the one before, so that one running sum serves all.
            gaps[firsts[1:]] -= np.add.reduceat(gaps, firsts, dtype=np.uint32)[:-1]
            gaps[:1] -= np.uint32(1)
        contexts = np.cumsum(gaps, dtype=np.uint32)
        return Rows(offsets, contexts, weights * np.float32(self._step) if self._step else weights)

    def span(self, start: int, stop: int) -> Rows:
        entries, long = (
            slice(each.item(start), each.item(stop)) for each in (self.offsets, self._long_offsets)
        )
        return self._decoded(self.offsets[start : stop + 1] - entries.start, entries, long)

    def take(self, rows: Array) -> Rows:
        entries, long = (
            expand_ranges(each[rows], each[rows + 1]) for each in (self.offsets, self._long_offsets)
        )
        return self._decoded(offsets_of(self.offsets[rows + 1] - self.offsets[rows]), entries, long)


@struct
class Vectors:
    rows: Rows | PackedRows
    norms: Array  # float32, as the measure defines them
    width: int  # contexts are below this
    canonical: Rows | None = None
    step: float | None = None  # rounded weights are up to 255 times this

    @classmethod
    def load(cls, arrays: Arrays, width: int, step: float | None) -> "Vectors":
        canonical = Rows.load(arrays, "canonical") if "canonical.lengths" in arrays else None
        return cls(PackedRows(arrays, step), arrays["norms"], width, canonical, step)

    def unpacked(self) -> Rows:
        """Return all the rows, which for stored vectors means decoding them."""
        return self.rows if isinstance(self.rows, Rows) else self.rows.span(0, len(self))

    def __len__(self) -> int:
        return len(self.norms)


@struct
class Found:
    """A row for each query, best first. Short rows end in -1 and 0."""

    terms: Array
    scores: Array
    comparisons: int | None = None  # pairs compared in full; the join has no such count

    @classmethod
    def join(cls, parts: list["Found"]) -> "Found":
        terms, scores = np.vstack([part.terms for part in parts]), np.vstack([part.scores for part in parts])
        return cls(terms, scores, sum(part.comparisons or 0 for part in parts) or None)


def blocks(sizes: Array, most: int) -> list[tuple[int, int]]:
    """Cut a list into runs that each add up to about `most`. There is always one, even if it is empty."""
    starts = run_starts(offsets_of(sizes)[:-1] // most).tolist()
    return list(pairwise([*(starts or [0]), len(sizes)]))


def ranking_keys(terms: Array, scores: Array) -> Array:
    """Return integers that grow with the score, then with a lower term. Zero stands for no neighbor."""
    keys = scores.astype(np.float32).view(np.uint32).astype(np.uint64) << np.uint64(32)
    return np.where(scores > 0, keys | ~terms.astype(np.uint32), np.uint64(0))


def best_of(keys: Array, count: int) -> tuple[Array, Array]:
    """Return the terms and scores of each row's best keys, best first. Short rows end in -1 and 0."""
    keys = np.sort(keys, axis=-1)[..., : -count - 1 : -1]
    keys = np.pad(keys, [(0, 0)] * (keys.ndim - 1) + [(0, count - keys.shape[-1])])
    scores = (keys >> np.uint64(32)).astype(np.uint32).view(np.float32)
    return np.where(scores > 0, ~(keys & _LOW_HALF).astype(np.uint32).view(np.int32), np.int32(-1)), scores


def sample_of(terms: int, seed: int = 0) -> Array:
    """Return a seeded sample of the rows, ascending."""
    return np.sort(np.random.default_rng(seed).choice(terms, min(terms, _SAMPLE_TERMS), replace=False))
