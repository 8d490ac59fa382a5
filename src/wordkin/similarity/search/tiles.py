"""Tiles: the inverted lists of a few thousand consecutive terms, whose sums fit the fastest cache.

A context that many of a tile's terms have is kept as a dense row, which vector instructions add many times
as fast as a list. Rounded weights are kept as bytes and summed in 16 bits, which is faster again.
"""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from wordkin.arrays import Array, offsets_of, read_only, run_starts
from wordkin.similarity.measures import MINIMUM, Measure
from wordkin.similarity.search.instructions import COPIED, DENSE_BYTES
from wordkin.similarity.search.vectors import Rows, Vectors

TILE_TERMS = 8192
_DENSE_SHARE = {1: 24, 4: 8}  # by the bytes of a weight: a list with one in so many of the terms is dense
_CACHE_LINE = 64

Tile = Mapping[str, Array]
Terms = TypeVar("Terms", int, Array)


def tile_of(terms: Terms) -> Terms:
    return terms // TILE_TERMS


def tile_count(vectors: Vectors) -> int:
    return -(-len(vectors) // TILE_TERMS)


def tile_rows(vectors: Vectors, number: int) -> range:
    return range(number * TILE_TERMS, min((number + 1) * TILE_TERMS, len(vectors)))


def aligned_zeros(size: int, dtype: np.dtype[np.generic]) -> Array:
    """Return zeros that start on a cache line, as the arrays of a mapped file do."""
    room = np.zeros(size * dtype.itemsize + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][: size * dtype.itemsize].view(dtype)


def _queries(
    vectors: Vectors, rows: Rows, norms: Array, measure: Measure
) -> tuple[dict[str, Array], Array, Array]:
    """Return the arrays of `as_queries`, the entries sorted by context, and each list's length."""
    keys = rows.contexts.astype(np.uint64) << np.uint64(32) | np.arange(len(rows.contexts), dtype=np.uint32)
    keys.sort()
    contexts, entries = (keys >> np.uint64(32)).astype(np.uint32), keys.astype(np.uint32)
    starts = run_starts(contexts)
    slots, lengths = np.empty(len(entries), np.uint32), np.diff(starts, append=len(entries))
    slots[entries] = np.repeat(np.arange(len(starts), dtype=np.uint32), lengths)
    weights, step = rows.weights, vectors.step
    if step and measure.overlap == MINIMUM and vectors.norms.max() / step < 2**16:
        weights, norms = (weights / step).astype(np.uint8), (norms / step).astype(np.uint16)
    queries = {
        "contexts": contexts[starts],
        "offsets": rows.offsets,
        "slots": slots,
        "weights": np.pad(weights, (0, 8)),
        "norms": np.pad(norms, (0, -len(norms) % DENSE_BYTES)),
    }
    return queries, entries, lengths


def as_queries(vectors: Vectors, terms: Array, measure: Measure) -> Tile:
    """Return the part of a tile that asks others: the distinct contexts, and each entry's slot among them."""
    queries = _queries(vectors, vectors.rows.take(terms), vectors.norms[terms], measure)[0]
    return {key: read_only(values) for key, values in queries.items()}


def make_tile(vectors: Vectors, number: int, measure: Measure) -> Tile:
    own = tile_rows(vectors, number)
    rows = vectors.rows.span(own.start, own.stop)
    tile, entries, lengths = _queries(vectors, rows, vectors.norms[own.start : own.stop], measure)
    members = np.repeat(np.arange(len(rows), dtype=np.uint16), np.diff(rows.offsets)).take(entries)
    weights, width = tile["weights"].take(entries), len(tile["norms"])
    is_dense = lengths * _DENSE_SHARE[weights.itemsize] >= width
    in_rows, stride = np.repeat(is_dense, lengths), width + _CACHE_LINE  # so that rows spread over the cache
    row_starts = np.arange(np.count_nonzero(is_dense)) * stride
    dense = aligned_zeros(len(row_starts) * stride, weights.dtype)
    dense[np.repeat(row_starts, lengths[is_dense]) + members[in_rows]] = weights[in_rows]
    lists = offsets_of(lengths * ~is_dense)[:-1] << 32 | lengths
    lists[is_dense] = row_starts + 1 << 32
    tile |= {
        "lists": lists,
        "members": np.pad(members[~in_rows], (0, COPIED)),
        "member weights": np.pad(weights[~in_rows], (0, COPIED)),
        "dense": dense,
    }
    return {key: read_only(values) for key, values in tile.items()}
