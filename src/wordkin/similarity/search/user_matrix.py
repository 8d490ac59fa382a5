"""The search engines on a sparse matrix of the user's own."""

import dataclasses
from typing import Any

import numpy as np
from scipy import sparse

from wordkin.arrays import Array
from wordkin.errors import UsageError, check_range
from wordkin.options.search import CANONICAL_MOST_TERMS, MAX_NEIGHBORS, SearchOptions
from wordkin.similarity.measures import MEASURES, Measure
from wordkin.similarity.search.methods import Search, needs_tiles, query_blocks
from wordkin.similarity.search.pairwise import row_norms
from wordkin.similarity.search.sash import build_sash
from wordkin.similarity.search.tiles import make_tile, tile_count
from wordkin.similarity.search.vectors import Found, Rows, Vectors
from wordkin.similarity.weights import strongest
from wordkin.workers.memory_budget import thread_count
from wordkin.workers.pool import map_threads

# Sums of squares must neither overflow nor vanish in single precision.
_LEAST, _MOST = 1e-15, 1e15
_LEAST_MEMORY = 256 << 20


def _canonical_form(matrix: Any) -> Any:
    if not sparse.issparse(matrix) or matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise UsageError(
            "Give a two-dimensional SciPy sparse matrix of real numbers, such as csr_array(values)."
        )
    matrix = sparse.csr_array(matrix)
    try:
        matrix.check_format(full_check=True)
    except ValueError as error:
        raise UsageError(f"The matrix is malformed: {error}.") from error
    if not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.astype(np.float64)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if not 0 < matrix.data.min(initial=1) <= float(matrix.data.max(initial=1)) <= _MOST:
        raise UsageError(f"The matrix must hold finite, non-negative numbers of at most {_MOST:g}.")
    if matrix.nnz and matrix.data.max() < _LEAST:
        raise UsageError(
            f"The matrix's values are all under {_LEAST:g}, too small for single precision. Scale it."
        )
    return matrix


def vectors_of(matrix: Any, measure: Measure, canonical: int | None = None) -> Vectors:
    matrix = _canonical_form(matrix)
    columns, width = matrix.indices, matrix.shape[1]
    if width > max(matrix.nnz, 1 << 20):  # as with hashed features
        used, columns = np.unique(columns, return_inverse=True)
        width = len(used)
    rows = Rows(matrix.indptr.astype(np.int64), columns.astype(np.uint32), measure.prepared(matrix.data))
    sets = None
    if canonical:
        eligible = np.bincount(columns, minlength=width)[columns] <= CANONICAL_MOST_TERMS
        sets = rows.where(strongest(rows.offsets, matrix.data * eligible, canonical))
    return Vectors(rows, row_norms(rows, measure), width, sets)


def nearest_neighbors(
    matrix: Any,
    k: int = 100,
    measure: str = "jaccard",
    search: str = "exact",
    threads: int | None = None,
    *,
    canonical: int | None = None,
    seed: int = 0,
    sash_parents: int = SearchOptions.sash_parents,
    sash_children: int | None = None,
    sash_order: str = SearchOptions.sash_order,
    sash_query: str = SearchOptions.sash_query,
    sash_width: int | None = None,
) -> tuple[Array, Array]:
    """Return the indices and scores of each row's `k` nearest rows in a non-negative SciPy sparse matrix.

    Best first; among equals, the lower index. A row is not its own neighbor, and short rows end in -1 and 0.
    """
    options = SearchOptions(
        measure=measure,
        search=search,
        canonical=canonical,
        seed=seed,
        sash_parents=sash_parents,
        sash_children=sash_children,
        sash_order=sash_order,
        sash_query=sash_query,
        sash_width=sash_width,
    )
    check_range("k", k, 1, MAX_NEIGHBORS)
    threads, vectors = thread_count(threads), vectors_of(matrix, MEASURES[measure], canonical)
    indices, scores = np.full((len(vectors), k), -1, np.int32), np.zeros((len(vectors), k), np.float32)
    if not len(vectors):
        return indices, scores
    numbers = range(tile_count(vectors) if needs_tiles(options) else 0)
    tiles = list(map_threads(lambda number: make_tile(vectors, number, MEASURES[measure]), numbers, threads))
    sash = build_sash(vectors, MEASURES[measure], options, threads) if search == "sash" else None
    engine = Search(vectors, MEASURES[measure], options, tiles.__getitem__, sash)
    engine = dataclasses.replace(engine, band=engine.automatic_band(k, len(vectors), threads)[0])

    def fill(rows: range, found: Found) -> None:
        indices[rows.start : rows.stop], scores[rows.start : rows.stop] = found.terms, found.scores

    if tiles and (runs := engine.runs(k, max(_LEAST_MEMORY, 4 * scores.nbytes))):
        for run in runs:
            engine.run(run, k, fill, threads)
    else:
        list(map_threads(lambda block: engine.run(block, k, fill), query_blocks(len(vectors), k), threads))
    return indices, scores
