"""The topic space: a truncated SVD of wide-window contexts, fitted on the commonest terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from wordkin.arrays import Array, read_only
from wordkin.similarity.counting import Block, collect
from wordkin.similarity.reranking import topic_margins, topic_rows, topic_vectors, unit_rows
from wordkin.similarity.search.vectors import Rows
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_kernels import multiply
from wordkin.similarity.weighing import CHUNK_ENTRIES, join_arrays
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.pool import map_threads

DIMENSIONS = 384
FITTED_TERMS = 10_000
_ROUNDS = 1
_STRIP = 64  # columns at a pass, so that the dense side stays in the cache
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class TopicBlock:
    block: Block
    terms: StoredFile


def weigh_topics(folder: Path, task: TopicBlock) -> Receipt:
    margins = topic_margins(Terms(open_verified(folder, task.terms)))
    chunks = collect(folder, task.block).chunks(CHUNK_ENTRIES)
    parts = [
        topic_rows(chunk.offsets, chunk.contexts, chunk.counts, margins).arrays("rows") for chunk in chunks
    ]
    return Receipt({"rows": write_arrays(folder, "wide", join_arrays(parts), scratch=True)})


def _times(rows: Rows, dense: Array, threads: int = 1) -> Array:
    product = np.empty((len(rows), dense.shape[1]), np.float32)
    sparse = [read_only(values) for values in (rows.offsets, rows.contexts, rows.weights)]

    def fill(first: int) -> None:
        strip = np.array(dense[:, first : first + _STRIP], np.float32, order="C")
        part = np.zeros((len(rows), strip.shape[1]), np.float32)
        multiply(sparse[0], sparse[1], sparse[2], strip, part)
        product[:, first : first + _STRIP] = part

    list(map_threads(fill, range(0, dense.shape[1], _STRIP), threads))
    return product


def _axes(matrix: Array) -> tuple[Array, Array]:
    """The singular values that are not rounding noise, and the right singular vectors."""
    squares, vectors = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = squares > 1e-6 * squares.max(initial=0)
    return np.sqrt(squares[kept]), vectors[:, kept]


def _orthonormal(matrix: Array) -> Array:
    values, vectors = _axes(matrix)
    return matrix @ (vectors / values).astype(np.float32)


def _fitted_rows(folder: Path, blocks: Sequence[StoredFile]) -> Rows:
    parts, wanted = [], FITTED_TERMS
    for stored in blocks:
        if wanted:
            rows = Rows.load(open_verified(folder, stored), "rows")
            rows = rows.span(0, min(wanted, len(rows)))
            lengths = np.sqrt(np.add.reduceat(np.append(np.square(rows.weights), 0), rows.offsets[:-1]))
            weights = (rows.weights / np.repeat(lengths, np.diff(rows.offsets))).astype(np.float32)
            parts.append(Rows(rows.offsets, rows.contexts.copy(), weights).arrays("rows"))
            wanted -= len(rows)
    return Rows.load(join_arrays(parts), "rows")


def fit_space(folder: Path, blocks: Sequence[StoredFile], width: int, threads: int) -> dict[str, Array]:
    """By subspace iteration. The basis is scaled so that a row lands on U times the root of Σ."""
    rows = _fitted_rows(folder, blocks)
    flipped = csr_array(
        (rows.weights, rows.contexts.view(np.int32), rows.offsets.astype(np.int32)), (len(rows), width)
    ).tocsc()
    columns = Rows(flipped.indptr.astype(np.int64), flipped.indices.astype(np.uint32), flipped.data)
    del flipped
    # The sums of a threaded BLAS depend on its number of threads.
    with threadpool_limits(1, "blas"):
        start = np.random.default_rng(0).standard_normal((len(rows), min(DIMENSIONS, len(rows))), np.float32)
        basis = _times(columns, start, threads)
        for _ in range(_ROUNDS):
            basis = _times(columns, _orthonormal(_times(rows, basis, threads)), threads)
        values, vectors = _axes(basis)
        basis = basis @ (vectors / values**1.5).astype(np.float32)
    basis = (basis / np.abs(basis).max(initial=1e-30)).astype(np.float16)
    center = unit_rows(_times(rows, basis, threads)).sum(axis=0) / max(len(rows), 1)
    return {"basis": basis, "center": center}


def project_block(folder: Path, files: tuple[StoredFile, StoredFile]) -> Receipt:
    rows, space = Rows.load(open_verified(folder, files[0]), "rows"), open_verified(folder, files[1])
    spans = [(start, min(start + _ROWS_AT_ONCE, len(rows))) for start in range(0, len(rows), _ROWS_AT_ONCE)]
    parts = [topic_vectors(_times(rows.span(*span), space["basis"]), space["center"]) for span in spans]
    return Receipt({"topics": write_arrays(folder, "topics", join_arrays(parts), scratch=True)})
