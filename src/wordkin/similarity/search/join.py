"""Exact search: walk the list of terms of each of the query's contexts, and add up the overlaps.

Terms are cut into tiles whose sums fit the fastest cache. In a tile, a context that many terms have is kept
as a dense row, which vector instructions add many times as fast as a list.
"""

from collections.abc import Callable, Mapping

import numpy as np

from wordkin.arrays import Array, read_only, run_starts
from wordkin.similarity.instructions import LANES
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.join_kernels import join_tile, match_lists
from wordkin.similarity.search.vectors import Rows, Vectors, best_of
from wordkin.workers.pool import checkpoint

TILE_TERMS = 4096
_DENSE_SHARE = 8  # a list is dense if it holds one in this many of the tile's terms
_SKEW = 16  # keeps dense rows from falling on the same sets of the cache

Tile = Mapping[str, Array]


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


def join(
    vectors: Vectors,
    terms: Array,
    queries: Rows,
    tile_at: Callable[[int], Tile],
    measure: Measure,
    count: int,
) -> tuple[Array, Array]:
    """The best `count` neighbors of `terms`, whose rows are `queries`."""
    contexts, entries, starts = _by_context(queries)
    slots = np.empty(len(entries), np.uint32)
    slots[entries] = np.repeat(
        np.arange(len(contexts), dtype=np.uint32), np.diff(starts, append=len(entries))
    )
    block = (
        terms.astype(np.int64),
        queries.offsets.copy(),
        slots,
        queries.weights.copy(),
        vectors.norms[terms],
    )
    keys = np.zeros((len(terms), 2 * count + LANES), np.uint64)
    sizes = np.zeros(len(terms), np.int64)
    best = keys, sizes, np.zeros(len(terms), np.uint64)
    lists = np.empty(len(contexts), np.uint64)
    # Terms of like frequency make the best neighbors, and an early high floor saves work later.
    home = int(terms[len(terms) // 2]) // TILE_TERMS
    for number in sorted(range(tile_count(vectors)), key=lambda number: abs(number - home)):
        checkpoint()
        tile = tile_at(number)
        match_lists(contexts, tile["contexts"], tile["lists"], lists)
        parts = tile["members"], tile["weights"], tile["dense"], tile["norms"]
        join_tile(block, lists, parts, number * TILE_TERMS, measure.overlap, measure.divisor, count, best)
    keys[np.arange(keys.shape[1]) >= sizes[:, None]] = 0
    return best_of(keys, count)
