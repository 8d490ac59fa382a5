"""Exact search: walk the list of terms of each of the query's contexts, and add up the overlaps.

Terms are cut into tiles whose sums fit the fastest cache. In a tile, a context that many terms have is kept
as a dense row, which vector instructions add many times as fast as a list.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, read_only, run_starts
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.instructions import LANES
from wordkin.similarity.search.join_kernels import join_tile, match_lists
from wordkin.similarity.search.vectors import Found, Rows, Vectors, best_of
from wordkin.workers.pool import checkpoint

TILE_TERMS = 4096
_DENSE_SHARE = 8  # a list is dense if it holds one in this many of the tile's terms
_SKEW = 16  # keeps dense rows from falling on the same sets of the cache

Tile = Mapping[str, Array]


class Band(NamedTuple):
    """The least and the greatest ratio of a tile's typical norm to the query's."""

    least: float
    greatest: float
    tiles: int  # the later tiles mix terms of all norms, and are always searched


def _by_context(rows: Rows) -> tuple[Array, Array, Array]:
    """The distinct contexts, the entries in their order, and where each context's entries start."""
    keys = rows.contexts.astype(np.uint64) << np.uint64(32) | np.arange(len(rows.contexts), dtype=np.uint64)
    keys.sort()
    contexts = (keys >> np.uint64(32)).astype(np.uint32)
    starts = run_starts(contexts)
    return contexts[starts], keys.astype(np.uint32), starts


def _aligned_zeros(rows: int, columns: int) -> Array:
    """On a cache line, as the arrays of a mapped file are."""
    room = np.zeros(rows * columns + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


def tile_count(vectors: Vectors) -> int:
    return -(-len(vectors) // TILE_TERMS)


def make_tile(vectors: Vectors, number: int) -> dict[str, Array]:
    first = number * TILE_TERMS
    rows = vectors.rows.span(first, min(first + TILE_TERMS, len(vectors)))
    width = -(-len(rows) // LANES) * LANES
    contexts, entries, starts = _by_context(rows)
    members = np.repeat(np.arange(len(rows), dtype=np.uint16), np.diff(rows.offsets))[entries]
    weights = rows.weights[entries]
    lengths = np.diff(starts, append=len(entries))
    lists = (starts << 32 | lengths).astype(np.uint64)
    long = np.flatnonzero(lengths * _DENSE_SHARE >= width)
    dense = _aligned_zeros(len(long), width + _SKEW)
    lists[long] = np.arange(len(long)) * dense.shape[1] + 1 << 32
    for row, start, stop in zip(dense, starts[long], starts[long] + lengths[long], strict=True):
        row[members[start:stop]] = weights[start:stop]
    norms = np.pad(vectors.norms[first : first + len(rows)], (0, width - len(rows)))
    tile = {"contexts": contexts, "lists": lists, "members": members, "weights": weights, "dense": dense}
    return {key: read_only(values) for key, values in (tile | {"norms": norms}).items()}


def typical_norms(vectors: Vectors) -> Array:
    """The median norm of each tile."""
    starts = range(0, len(vectors), TILE_TERMS)
    return np.array([np.median(vectors.norms[start : start + TILE_TERMS]) for start in starts], np.float64)


def join(
    vectors: Vectors,
    terms: Array,
    tile_at: Callable[[int], Tile],
    measure: Measure,
    count: int,
    band: Band | None = None,
) -> Found:
    """The best `count` neighbors of `terms`. With a band, each looks only in its own tile and those in it."""
    queries, norms = vectors.rows.take(terms), vectors.norms[terms]
    contexts, entries, starts = _by_context(queries)
    slots, lengths = np.empty(len(entries), np.uint32), np.diff(starts, append=len(entries))
    slots[entries] = np.repeat(np.arange(len(contexts), dtype=np.uint32), lengths)
    block = terms.astype(np.int64), queries.offsets, slots, queries.weights, norms
    keys = np.zeros((len(terms), 2 * count + LANES), np.uint64)
    sizes = np.zeros(len(terms), np.int64)
    best = keys, sizes, np.zeros(len(terms), np.uint64)
    lists, looking = np.empty(len(contexts), np.uint64), np.arange(len(terms))
    homes, typical = terms // TILE_TERMS, typical_norms(vectors)
    # Terms of like frequency make the best neighbors, and an early high floor saves work later.
    for number in sorted(range(len(typical)), key=lambda number: abs(number - homes[len(homes) // 2])):
        checkpoint()
        if band:
            within = (band.least * norms <= typical[number]) & (typical[number] <= band.greatest * norms)
            looking = np.flatnonzero(within | (homes == number) | (number >= band.tiles))
        if len(looking):
            tile = tile_at(number)
            match_lists(contexts, tile["contexts"], tile["lists"], lists)
            parts = tile["members"], tile["weights"], tile["dense"], tile["norms"]
            formula = measure.overlap, measure.divisor
            join_tile(block, looking, lists, parts, number * TILE_TERMS, formula, count, best)
    keys[np.arange(keys.shape[1]) >= sizes[:, None]] = 0
    return Found(*best_of(keys, count))
