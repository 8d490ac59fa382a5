"""The topic space: a truncated SVD of wide-window contexts, fitted on the commonest terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from wordkin.arrays import Array, read_only
from wordkin.similarity.building.counting import Block, collect
from wordkin.similarity.building.topic_kernels import multiply
from wordkin.similarity.building.vector_files import CHUNK_ENTRIES, join_arrays
from wordkin.similarity.reranking import in_bytes, topic_margins, topic_rows, topic_vectors, unit_rows
from wordkin.similarity.search.vectors import Rows, blocks
from wordkin.similarity.terms import Terms
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.pool import map_threads

DIMENSIONS = 512
FITTED_TERMS = 10_000
_ENTRIES_AT_ONCE = 1 << 18
_ROWS_AT_ONCE = 256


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


def _times(rows: Rows, dense: tuple[Array, Array], threads: int = 1) -> Array:
    product = np.zeros((len(rows), dense[0].shape[1]), np.float32)
    sparse = read_only(rows.offsets), read_only(rows.contexts), read_only(rows.weights)

    def fill(span: tuple[int, int]) -> None:
        multiply(sparse, read_only(dense[0]), read_only(dense[1]), span[0], product[slice(*span)])

    list(map_threads(fill, blocks(np.diff(rows.offsets), _ENTRIES_AT_ONCE), threads))
    return product


def _axes(matrix: Array) -> tuple[Array, Array]:
    """The singular values that are not rounding noise, and the right singular vectors."""
    squares, vectors = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = squares > 1e-6 * squares.max(initial=0)
    return np.sqrt(squares[kept]), vectors[:, kept]


def _orthonormal(matrix: Array) -> Array:
    values, vectors = _axes(matrix)
    return matrix @ (vectors / values).astype(np.float32)


def _fitted_rows(folder: Path, wide: Sequence[StoredFile]) -> Rows:
    parts, wanted = [], FITTED_TERMS
    for stored in wide:
        if wanted:
            rows = Rows.load(open_verified(folder, stored), "rows")
            rows = rows.span(0, min(wanted, len(rows)))
            lengths = np.sqrt(np.add.reduceat(np.append(np.square(rows.weights), 0), rows.offsets[:-1]))
            weights = (rows.weights / np.repeat(lengths, np.diff(rows.offsets))).astype(np.float32)
            parts.append(Rows(rows.offsets, rows.contexts.copy(), weights).arrays("rows"))
            wanted -= len(rows)
    return Rows.load(join_arrays(parts), "rows")


def fit_space(folder: Path, wide: Sequence[StoredFile], width: int, threads: int) -> dict[str, Array]:
    """By one round of subspace iteration. The basis takes a row to U times the root of Σ."""
    rows = _fitted_rows(folder, wide)
    flipped = csr_array(
        (rows.weights, rows.contexts.view(np.int32), rows.offsets.astype(np.int32)), (len(rows), width)
    ).tocsc()
    columns = Rows(flipped.indptr.astype(np.int64), flipped.indices.astype(np.uint32), flipped.data)
    del flipped
    # The sums of a threaded BLAS depend on its number of threads.
    with threadpool_limits(1, "blas"):
        shape = len(rows), min(DIMENSIONS, len(rows))
        basis = _times(
            columns, in_bytes(np.random.default_rng(0).standard_normal(shape, np.float32)), threads
        )
        basis = _times(columns, in_bytes(_orthonormal(_times(rows, in_bytes(basis), threads))), threads)
        values, vectors = _axes(basis)
        whole, scales = in_bytes(basis @ (vectors / values**1.5).astype(np.float32))
    center = unit_rows(_times(rows, (whole, scales), threads)).sum(axis=0) / max(len(rows), 1)
    return {"basis": whole, "scales": scales, "center": center}


def project_block(folder: Path, files: tuple[StoredFile, StoredFile]) -> Receipt:
    rows, space = Rows.load(open_verified(folder, files[0]), "rows"), open_verified(folder, files[1])
    parts = [
        topic_vectors(_times(rows.span(*span), (space["basis"], space["scales"])), space["center"])
        for span in blocks(np.ones(len(rows), np.int64), _ROWS_AT_ONCE)
    ]
    return Receipt({"topics": write_arrays(folder, "topics", join_arrays(parts), scratch=True)})
