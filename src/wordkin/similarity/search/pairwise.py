"""Naive search: every term against every other. It is the papers' baseline and the tests' oracle."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, read_only
from wordkin.similarity.measures import LENGTHS, Measure
from wordkin.similarity.search.pair_kernels import Matrix, Spread, compare_listed, sum_rows
from wordkin.similarity.search.vectors import Rows, Vectors, best_of

_SELF = np.uint64(np.float32(np.inf).view(np.uint32))


@dataclass(frozen=True)
class Found:
    """A row for each query, best first. Short rows end in -1 and 0."""

    terms: Array
    scores: Array
    comparisons: int | None = None  # pairs compared in full; the join has no such count


def row_norms(rows: Rows, measure: Measure) -> Array:
    totals = np.empty(len(rows), np.float32)
    sum_rows(read_only(rows.offsets), read_only(rows.weights), measure.divisor == LENGTHS, totals)
    return np.sqrt(totals) if measure.divisor == LENGTHS else totals


def comparing(vectors: Vectors, measure: Measure) -> tuple[Matrix, Spread, tuple[int, int]]:
    """The first arguments of every pair kernel. Each thread needs its own."""
    rows, canonical = vectors.rows, vectors.canonical
    sets = (canonical.offsets, canonical.contexts) if canonical else (rows.offsets[:0], rows.contexts[:0])
    offsets, contexts, weights, norms, set_offsets, set_contexts = map(
        read_only, (rows.offsets, rows.contexts, rows.weights, vectors.norms, *sets)
    )
    spread = np.zeros(vectors.width, np.float32), np.zeros(vectors.width, np.uint8)
    return (offsets, contexts, weights, norms, set_offsets, set_contexts), spread, (measure.overlap, measure.divisor)


def without_selves(keys: Array, count: int, comparisons: int) -> Found:
    keys[keys >> np.uint64(32) == _SELF] = 0
    return Found(*best_of(keys, count), comparisons)


def rescore(vectors: Vectors, terms: Array, candidates: Array, measure: Measure, count: int) -> Found:
    keys = np.zeros((len(terms), count + 1), np.uint64)
    listed = np.ascontiguousarray(candidates, np.int32)
    comparisons = compare_listed(*comparing(vectors, measure), terms.astype(np.int32), listed, keys)
    return without_selves(keys, count, comparisons)


def naive(vectors: Vectors, terms: Array, measure: Measure, count: int) -> Found:
    return rescore(vectors, terms, np.arange(len(vectors))[None], measure, count)
