"""The topic space: a truncated SVD of wide-window contexts, fitted on the commonest terms."""

import threading
from collections.abc import Iterator, Sequence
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
_DENSE_ROWS_AT_ONCE = 2048
# BLAS has one setting for the whole process. Builds in several threads take turns to change and restore it.
_blas_turn = threading.Lock()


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


def _doubled(matrix: Array) -> Iterator[Array]:
    """Rows in double precision, where what one BLAS rounds differently from another is far below a byte."""
    starts = range(0, len(matrix), _DENSE_ROWS_AT_ONCE)
    return (matrix[start : start + _DENSE_ROWS_AT_ONCE].astype(np.float64) for start in starts)


def _axes(matrix: Array) -> tuple[Array, Array]:
    """The singular values that are not rounding noise, and the right singular vectors, with fixed signs."""
    gram = sum((part.T @ part for part in _doubled(matrix)), np.zeros((matrix.shape[1],) * 2))
    squares, vectors = np.linalg.eigh(gram)
    kept = squares > 1e-6 * squares.max(initial=0)
    return np.sqrt(squares[kept]), (vectors * np.where(vectors.sum(axis=0) < 0, -1, 1))[:, kept]


def _rotated(matrix: Array, power: float) -> tuple[Array, Array]:
    """In bytes, the matrix along its own axes, each divided by a power of its singular value."""
    values, vectors = _axes(matrix)
    wholes, scales = zip(
        *(in_bytes(part @ (vectors / values**power)) for part in _doubled(matrix)), strict=True
    )
    return np.concatenate(wholes), np.concatenate(scales, dtype=np.float32)


def _fitted_rows(folder: Path, wide: Sequence[StoredFile], wanted: int) -> Rows:
    parts = []
    for stored in wide:
        if wanted:
            rows = Rows.load(open_verified(folder, stored), "rows")
            rows = rows.span(0, min(wanted, len(rows)))
            lengths = np.sqrt(np.add.reduceat(np.append(np.square(rows.weights), 0), rows.offsets[:-1]))
            weights = (rows.weights / np.repeat(lengths, np.diff(rows.offsets))).astype(np.float32)
            parts.append(Rows(rows.offsets, rows.contexts.copy(), weights).arrays("rows"))
            wanted -= len(rows)
    return Rows.load(join_arrays(parts), "rows")


def fit_space(
    folder: Path, wide: Sequence[StoredFile], words: int, width: int, threads: int
) -> dict[str, Array]:
    """By one round of subspace iteration. The basis takes a row to U times the root of Σ.

    Only the first `words` rows are single words.
    """
    rows = _fitted_rows(folder, wide, min(words, FITTED_TERMS))
    flipped = csr_array(
        (rows.weights, rows.contexts.view(np.int32), rows.offsets.astype(np.int32)), (len(rows), width)
    ).tocsc()
    columns = Rows(flipped.indptr.astype(np.int64), flipped.indices.astype(np.uint32), flipped.data)
    del flipped
    # The sums of a threaded BLAS depend on its number of threads.
    with _blas_turn, threadpool_limits(1, "blas"):
        shape = len(rows), min(DIMENSIONS, len(rows))
        basis = _times(
            columns, in_bytes(np.random.default_rng(0).standard_normal(shape, np.float32)), threads
        )
        basis = _times(columns, _rotated(_times(rows, in_bytes(basis), threads), 1), threads)
        whole, scales = _rotated(basis, 1.5)
    center = unit_rows(_times(rows, (whole, scales), threads)).sum(axis=0) / max(len(rows), 1)
    return {"basis": whole, "scales": scales, "center": center}


def project_block(folder: Path, files: tuple[StoredFile, StoredFile]) -> Receipt:
    rows, space = Rows.load(open_verified(folder, files[0]), "rows"), open_verified(folder, files[1])
    parts = [
        topic_vectors(_times(rows.span(*span), (space["basis"], space["scales"])), space["center"])
        for span in blocks(np.ones(len(rows), np.int64), _ROWS_AT_ONCE)
    ]
    return Receipt({"topics": write_arrays(folder, "topics", join_arrays(parts), scratch=True)})
