"""The topic space: a truncated SVD of wide-window contexts, fitted on the commonest terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from wordkin.arrays import Array, offsets_of, read_only, scrambled
from wordkin.cooccurrence.matrix import Counts, window_counts
from wordkin.cooccurrence.ranked_text import Occurrences, Text
from wordkin.similarity.building.counting import Block, InWindows, collect
from wordkin.similarity.building.topic_kernels import multiply, weigh_in_levels
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.building.weight_kernels import LOGS
from wordkin.similarity.search.vectors import Rows, blocks
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import (
    LEVELS,
    TOPIC_STRONGEST,
    Rounding,
    coarsely,
    in_bytes,
    topic_margins,
    topic_vectors,
    unit_rows,
)
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.storage.table_kernels import group_items
from wordkin.workers.blas import one_blas_thread
from wordkin.workers.pool import map_threads

DIMENSIONS = 512
FITTED_TERMS = 10_000
_CENTERED_ON = 2500  # of those terms
SAMPLED_USES = 5000  # of a common term. More add nothing to its topic
_ENTRIES_AT_ONCE = 1 << 18
_ROWS_AT_ONCE = 256
_DENSE_ROWS_AT_ONCE = 1024
_MOST_DENSE_THREADS = 4
Result = TypeVar("Result")


@dataclass(frozen=True)
class InWideWindows(InWindows):
    """A `Counting` of the windows around a sample of each term's occurrences."""

    terms: StoredFile

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        frequencies = Terms(Arrays(folder, self.terms)).frequencies[rows.start : rows.stop]
        sample = occurrences.sampled(np.minimum(SAMPLED_USES / frequencies, 1), text.start)
        return window_counts(text, sample, self.windows)


def wide_rows(counted: Counts, terms: Terms) -> Rows:
    """Return the strongest contexts of each row, in no order, with their weights in bytes."""
    size, longest = len(counted.contexts) + 1, np.diff(counted.offsets).max(initial=0)
    found = np.zeros_like(counted.offsets), np.empty(size, np.uint16), np.empty(size, np.uint8)
    tables = np.log(topic_margins(terms).smoothed_shares).astype(np.float32), LOGS.astype(np.float32)
    room = np.empty(longest, np.float32), np.empty(longest, np.int32), np.empty(LEVELS + 1, np.int32)
    weigh_in_levels(counted.for_kernels(), *tables, TOPIC_STRONGEST, room, found)
    return Rows(*found).span(0, len(counted.offsets) - 1)


def weigh_topics(folder: Path, task: tuple[Block, StoredFile]) -> Receipt:
    rows = wide_rows(collect(folder, task[0], ordered=False), Terms(Arrays(folder, task[1])))
    return Receipt({"rows": write_arrays(folder, "wide", rows.arrays("rows"), scratch=True)})


def times(rows: Rows, dense: tuple[Array, Array], threads: int = 1) -> Array:
    """Multiply sparse rows by a matrix in bytes, which comes with a scale for each of its rows."""
    product, lengths = np.empty((len(rows), dense[0].shape[1]), np.float32), np.diff(rows.offsets)

    def fill(span: tuple[int, int]) -> None:
        start, stop = span
        sparse = read_only(rows.offsets[start : stop + 1]), read_only(rows.contexts), read_only(rows.weights)
        size = lengths[start:stop].max(initial=0) + 12
        sums = (np.zeros(product.shape[1], kind) for kind in (np.int16, np.int32))
        room = np.empty(size, np.uint32), np.empty(size, np.int16), *sums
        multiply(sparse, read_only(dense[0]), read_only(dense[1]), room, product[start:stop])

    list(map_threads(fill, blocks(lengths, _ENTRIES_AT_ONCE), threads))
    return product


def _by_rows(function: Callable[[Array], Result], matrix: Array, threads: int) -> Iterator[Result]:
    runs = (
        matrix[start : start + _DENSE_ROWS_AT_ONCE] for start in range(0, len(matrix), _DENSE_ROWS_AT_ONCE)
    )
    threads = min(threads, _MOST_DENSE_THREADS)
    return map_threads(function, runs, threads, 2 * threads)


def _rounded(matrix: Array, rounding: Rounding, threads: int) -> tuple[Array, Array]:
    wholes, scales = zip(*_by_rows(rounding, matrix, threads), strict=True)
    return np.concatenate(wholes), np.concatenate(scales)


def _gram(rows: Array) -> Array:
    """Return the products of all columns, in double precision so that BLAS's rounding changes no byte."""
    doubles = rows.astype(np.float64)
    return doubles.T @ doubles


def _axes(matrix: Array, threads: int) -> tuple[Array, Array]:
    """Return the singular values above rounding noise, and the right singular vectors with fixed signs."""
    gram = sum(_by_rows(_gram, matrix, threads), np.zeros((matrix.shape[1],) * 2))
    squares, vectors = np.linalg.eigh(gram)
    kept = squares > 1e-6 * squares.max(initial=0)
    return np.sqrt(squares[kept]), (vectors * np.where(vectors.sum(axis=0) < 0, -1, 1))[:, kept]


def _whitening(matrix: Array, power: float, threads: int) -> Array:
    """Return what turns a matrix onto its own axes, each divided by a power of its singular value."""
    values, vectors = _axes(matrix, threads)
    return vectors / values**power


def _fitted_rows(folder: Path, wide: Sequence[StoredFile], wanted: int) -> tuple[Rows, Array]:
    """Return the first rows, and the scale that gives each a length of 1."""
    parts, squares = [], []
    for stored in wide:
        if wanted:
            rows = Rows.load(Arrays(folder, stored), "rows")
            rows = rows.span(0, min(wanted, len(rows)))
            running = offsets_of(np.square(rows.weights, dtype=np.uint16))
            squares.append(np.diff(running[rows.offsets]))
            parts.append(Rows(rows.offsets, rows.contexts.copy(), rows.weights.copy()).arrays("rows"))
            wanted -= len(rows)
    scales = np.concatenate(squares).clip(1) ** -0.5
    return Rows.load(join_arrays(parts), "rows"), scales.astype(np.float32)


def _transposed(rows: Rows, width: int) -> Rows:
    offsets, order = group_items(rows.contexts.astype(np.int32), width)
    owners = np.repeat(np.arange(len(rows), dtype=np.uint16), np.diff(rows.offsets))
    return Rows(offsets.astype(np.int64), owners.take(order), rows.weights.take(order))


def _keys(words: Sequence[str]) -> Array:
    """Return a hash of each word, from which all that is random follows.

    It goes by spelling, not rank. So a little more or less text moves the space only a little, and senses
    stay as they were.
    """
    return np.array([xxh3_64_intdigest(word.encode()) for word in words], np.uint64)


def _random_rows(keys: Array) -> Array:
    draws = scrambled(keys[:, None] + np.arange(DIMENSIONS // 8, dtype=np.uint64), 0).astype("<u8")
    return draws.view(np.int8)[:, : len(keys)].copy()


def fit_space(
    folder: Path, wide: Sequence[StoredFile], words: Sequence[str], width: int, threads: int
) -> dict[str, Array]:
    """Fit the space to the first rows, which `words` names, by one round of subspace iteration.

    The basis takes a row to U times the root of Σ.
    """
    (rows, row_scales), keys = _fitted_rows(folder, wide, len(words)), _keys(words)
    columns = _transposed(rows, width)
    # The sums of a threaded BLAS depend on its number of threads.
    with one_blas_thread():
        basis = _rounded(times(columns, (_random_rows(keys), row_scales), threads), in_bytes, threads)
        left = times(rows, basis, threads) * row_scales[:, None]
        turn = _whitening(left, 1, threads)
        whole, scales = _rounded(left, lambda part: in_bytes((part @ turn).astype(np.float32)), threads)
        right = times(columns, (whole, scales * row_scales), threads)
        turn = _whitening(right, 1.5, threads).astype(np.float32)
        basis = _rounded(right, lambda part: coarsely(part @ turn), threads)
    sample = rows.take(np.argsort(keys, kind="stable")[:_CENTERED_ON])
    center = unit_rows(times(sample, basis, threads)).sum(axis=0) / max(len(sample), 1)
    return {"basis": basis[0], "scales": basis[1], "center": center}


def project_block(folder: Path, files: tuple[StoredFile, StoredFile]) -> Receipt:
    rows, space = Rows.load(Arrays(folder, files[0]), "rows"), Arrays(folder, files[1])
    parts = [
        topic_vectors(times(rows.span(*span), (space["basis"], space["scales"])), space["center"], coarsely)
        for span in blocks(np.ones(len(rows), np.int64), _ROWS_AT_ONCE)
    ]
    return Receipt({"topics": write_arrays(folder, "topics", join_arrays(parts), scratch=True)})
