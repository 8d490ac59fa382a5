"""Naive search: every term against every other. It is the papers' baseline and the tests' oracle."""

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array, read_only
from wordkin.similarity.measures import LENGTHS, Measure
from wordkin.similarity.search.pair_kernels import Matrix, Spread, compare_listed, sum_rows
from wordkin.similarity.search.vectors import Found, Rows, Vectors, best_of
from wordkin.stopping import checkpoint

_PAIRS_AT_ONCE = 1 << 23
_SELF = np.uint64(np.float32(np.inf).view(np.uint32))


def row_norms(rows: Rows, measure: Measure) -> Array:
    totals = np.empty(len(rows), np.float32)
    sum_rows(read_only(rows.offsets), read_only(rows.weights), measure.divisor == LENGTHS, totals)
    return np.sqrt(totals) if measure.divisor == LENGTHS else totals


def comparing(vectors: Vectors, measure: Measure) -> tuple[Matrix, Spread, tuple[int, int]]:
    """Return the first arguments of every pair kernel. Each thread needs its own."""
    rows, canonical = vectors.unpacked(), vectors.canonical
    sets = (canonical.offsets, canonical.contexts) if canonical else (rows.offsets[:0], rows.contexts[:0])
    offsets, contexts, weights, norms, set_offsets, set_contexts = map(
        read_only, (rows.offsets, rows.contexts, rows.weights, vectors.norms, *sets)
    )
    spread = np.zeros(vectors.width, np.float32), np.zeros(vectors.width, np.uint8)
    return (
        (offsets, contexts, weights, norms, set_offsets, set_contexts),
        spread,
        (measure.overlap, measure.divisor),
    )


def without_selves(keys: Array, count: int, comparisons: int) -> Found:
    keys[keys >> np.uint64(32) == _SELF] = 0
    return Found(*best_of(keys, count), comparisons)


def rescore(
    vectors: Vectors, terms: Array, starts: Array, stops: Array, listed: Array, measure: Measure, count: int
) -> Found:
    """Compare each term in full with its own stretch of the `listed` terms."""
    keys = np.zeros((len(terms), count + 1), np.uint64)
    prepared, terms, comparisons = comparing(vectors, measure), terms.astype(np.int32), 0
    starts, stops, listed = starts.astype(np.int64), stops.astype(np.int64), listed.astype(np.int32)
    step = max(1, _PAIRS_AT_ONCE // max(1, int((stops - starts).max(initial=0))))
    for part in (slice(first, first + step) for first in range(0, len(terms), step)):
        checkpoint()
        comparisons += compare_listed(*prepared, terms[part], (starts[part], stops[part], listed), keys[part])
    return without_selves(keys, count, comparisons)


def naive(vectors: Vectors, terms: Array, measure: Measure, count: int) -> Found:
    starts = np.zeros(len(terms), np.int64)
    return rescore(vectors, terms, starts, starts + len(vectors), np.arange(len(vectors)), measure, count)


def meeting(vectors: Vectors, canonical: Rows, terms: Array, measure: Measure, count: int) -> Found:
    """Return what naive search with canonical contexts would, by way of inverted lists."""
    flags = np.ones(len(canonical.contexts), bool)
    sets = csr_array((flags, canonical.contexts, canonical.offsets), shape=(len(vectors), vectors.width))
    holders, step, found = sets.T.tocsr(), max(1, _PAIRS_AT_ONCE // len(vectors)), []
    for first in range(0, len(terms), step):
        part = terms[first : first + step]
        met = (sets[part] @ holders).sorted_indices()
        found.append(rescore(vectors, part, met.indptr[:-1], met.indptr[1:], met.indices, measure, count))
    return Found.join(found)
