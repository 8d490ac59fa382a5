"""The topic space: a truncated SVD of wide-window contexts, fitted on the commonest terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from xxhash import xxh3_64_intdigest

from wordkin.arrays import Array, read_only, scrambled
from wordkin.similarity.building.counting import Block, collect
from wordkin.similarity.building.topic_kernels import multiply
from wordkin.similarity.building.vector_files import context_table, join_arrays, smooth_rows
from wordkin.similarity.search.vectors import Rows, blocks
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import (
    TOPIC_STRONGEST,
    in_bytes,
    topic_margins,
    topic_vectors,
    unit_rows,
)
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.blas import one_blas_thread
from wordkin.workers.pool import map_threads

DIMENSIONS = 512
FITTED_TERMS = 10_000
_ENTRIES_AT_ONCE = 1 << 18
_ROWS_AT_ONCE = 256
_DENSE_ROWS_AT_ONCE = 1024
_MOST_DENSE_THREADS = 4
Result = TypeVar("Result")


@dataclass(frozen=True)
class TopicBlock:
    block: Block
    terms: StoredFile


def weigh_topics(folder: Path, task: TopicBlock) -> Receipt:
    margins = topic_margins(Terms(Arrays(folder, task.terms)))
    table, most = context_table(margins, evidence=False), TOPIC_STRONGEST
    rows = smooth_rows(collect(folder, task.block), table, margins, most)
    return Receipt({"rows": write_arrays(folder, "wide", rows.arrays("rows"), scratch=True)})


def times(rows: Rows, dense: tuple[Array, Array], threads: int = 1) -> Array:
    product = np.zeros((len(rows), dense[0].shape[1]), np.float32)
    sparse = read_only(rows.offsets), read_only(rows.contexts), read_only(rows.weights)

    def fill(span: tuple[int, int]) -> None:
        multiply(sparse, read_only(dense[0]), read_only(dense[1]), span[0], product[slice(*span)])

    list(map_threads(fill, blocks(np.diff(rows.offsets), _ENTRIES_AT_ONCE), threads))
    return product


def _by_rows(function: Callable[[Array], Result], matrix: Array, threads: int) -> Iterator[Result]:
    """Map a function over runs of rows, in double precision so that BLAS's rounding changes no byte."""

    def apply(start: int) -> Result:
        return function(matrix[start : start + _DENSE_ROWS_AT_ONCE].astype(np.float64))

    threads = min(threads, _MOST_DENSE_THREADS)
    return map_threads(apply, range(0, len(matrix), _DENSE_ROWS_AT_ONCE), threads, 2 * threads)


def _axes(matrix: Array, threads: int) -> tuple[Array, Array]:
    """Return the singular values above rounding noise, and the right singular vectors with fixed signs."""
    gram = sum(_by_rows(lambda part: part.T @ part, matrix, threads), np.zeros((matrix.shape[1],) * 2))
    squares, vectors = np.linalg.eigh(gram)
    kept = squares > 1e-6 * squares.max(initial=0)
    return np.sqrt(squares[kept]), (vectors * np.where(vectors.sum(axis=0) < 0, -1, 1))[:, kept]


def _rotated(matrix: Array, power: float, threads: int) -> tuple[Array, Array]:
    """Return the matrix in bytes along its own axes, each divided by a power of its singular value."""
    values, vectors = _axes(matrix, threads)
    turn = vectors / values**power
    wholes, scales = zip(*_by_rows(lambda part: in_bytes(part @ turn), matrix, threads), strict=True)
    return np.concatenate(wholes), np.concatenate(scales, dtype=np.float32)


def _fitted_rows(folder: Path, wide: Sequence[StoredFile], wanted: int) -> Rows:
    parts = []
    for stored in wide:
        if wanted:
            rows = Rows.load(Arrays(folder, stored), "rows")
            rows = rows.span(0, min(wanted, len(rows)))
            lengths = np.sqrt(np.add.reduceat(np.append(np.square(rows.weights), 0), rows.offsets[:-1]))
            weights = (rows.weights / np.repeat(lengths, np.diff(rows.offsets))).astype(np.float32)
            parts.append(Rows(rows.offsets, rows.contexts.copy(), weights).arrays("rows"))
            wanted -= len(rows)
    return Rows.load(join_arrays(parts), "rows")


def _random_start(words: Sequence[str]) -> tuple[Array, Array]:
    """Return a row of random bytes for each word, and its scale.

    A word's row follows from its spelling, not its rank. So a little more or less text moves the space only
    a little, and senses stay as they were.
    """
    keys = np.array([xxh3_64_intdigest(word.encode()) for word in words], np.uint64)
    draws = scrambled(keys[:, None] + np.arange(DIMENSIONS // 8, dtype=np.uint64), 0).astype("<u8")
    return draws.view(np.int8)[:, : len(words)].copy(), np.full(len(words), 1 / 128, np.float32)


def fit_space(
    folder: Path, wide: Sequence[StoredFile], words: Sequence[str], width: int, threads: int
) -> dict[str, Array]:
    """Fit the space to the first rows, which `words` names, by one round of subspace iteration.

    The basis takes a row to U times the root of Σ.
    """
    rows = _fitted_rows(folder, wide, len(words))
    flipped = csr_array(
        (rows.weights, rows.contexts.view(np.int32), rows.offsets.astype(np.int32)), (len(rows), width)
    ).tocsc()
    columns = Rows(flipped.indptr.astype(np.int64), flipped.indices.astype(np.uint32), flipped.data)
    del flipped
    # The sums of a threaded BLAS depend on its number of threads.
    with one_blas_thread():
        basis = times(columns, _random_start(words), threads)
        basis = times(columns, _rotated(times(rows, in_bytes(basis), threads), 1, threads), threads)
        whole, scales = _rotated(basis, 1.5, threads)
    center = unit_rows(times(rows, (whole, scales), threads)).sum(axis=0) / max(len(rows), 1)
    return {"basis": whole, "scales": scales, "center": center}


def project_block(folder: Path, files: tuple[StoredFile, StoredFile]) -> Receipt:
    rows, space = Rows.load(Arrays(folder, files[0]), "rows"), Arrays(folder, files[1])
    parts = [
        topic_vectors(times(rows.span(*span), (space["basis"], space["scales"])), space["center"])
        for span in blocks(np.ones(len(rows), np.int64), _ROWS_AT_ONCE)
    ]
    return Receipt({"topics": write_arrays(folder, "topics", join_arrays(parts), scratch=True)})
