"""Small NumPy idioms that several layers need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets_of(lengths: Array | list[int]) -> Array:
    """Where each of several runs starts when laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def expand_ranges(starts: Array, stops: Array) -> Array:
    """Every integer of every half-open range, in order."""
    starts = starts.astype(np.int64)
    lengths = stops.astype(np.int64) - starts
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def run_starts(ordered: Array) -> Array:
    """The index at which each run of equal values begins."""
    fresh = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    return np.flatnonzero(fresh)


def distinct(values: Array) -> Array:
    """The sorted distinct values. On integers this is several times as fast as `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def tally(values: Array) -> tuple[Array, Array]:
    """The sorted distinct values and their counts. Sorts `values` in place."""
    values.sort()
    starts = run_starts(values)
    return values[starts], np.diff(starts, append=len(values))


def locate(ordered: Array, values: Array) -> Array:
    """The index of each value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1, np.int64)
    slots = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[slots] == values, slots, -1)


def narrowed(values: Array) -> Array:
    """Non-negative integers in 32 bits where they fit."""
    return values.astype(np.uint32 if values.max(initial=0) < 2**32 else np.int64, copy=False)


def joined(pieces: list[Array], dtype: Any = np.int64) -> Array:
    """`np.concatenate` with a fixed type, for any number of pieces."""
    return np.concatenate(pieces, dtype=dtype, casting="unsafe") if pieces else np.empty(0, dtype)


def read_only(values: Array) -> Array:
    """A view of the same type as a mapped array, so that a kernel that takes either compiles once."""
    view = values.view()
    view.flags.writeable = False
    return view


def scrambled(values: Array, seed: int) -> Array:
    """A seeded hash of each whole number. Unlike a generator's draws, it is the same in every NumPy."""
    mixed = values.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(multiplier)
    return mixed ^ mixed >> np.uint64(31)
