"""The tasks that search for the candidates of a block of terms, and write their shortlists."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, read_only
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.matrix import Counts
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.counting import Collected
from wordkin.similarity.building.topic_kernels import counts_apart, dot_products
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.methods import Search
from wordkin.similarity.search.sash import Sash
from wordkin.similarity.search.schedule import Band
from wordkin.similarity.search.tiles import make_tile, tile_rows
from wordkin.similarity.search.vectors import Found, Rows, Vectors
from wordkin.similarity.shortlist import (
    attractions,
    best_columns,
    candidate_count,
    rough_evidence,
    shortlist_size,
)
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import APART
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt

_PAIRS_AT_ONCE = 1 << 16  # NumPy's temporaries then stay in the cache


@dataclass(frozen=True)
class SearchFiles:
    vectors: StoredFile
    width: int
    step: float | None
    settings: Settings
    tiles: tuple[StoredFile, ...] = ()
    unpacked: StoredFile | None = None  # the rows, for a search that compares pair by pair
    sash: StoredFile | None = None
    band: Band | None = None

    def open(self, folder: Path) -> Search:
        vectors = Vectors.load(Arrays(folder, self.vectors), self.width, self.step)
        return Search(
            replace(vectors, rows=Rows.load(Arrays(folder, self.unpacked), "rows"))
            if self.unpacked
            else vectors,
            MEASURES[self.settings.measure],
            self.settings,
            lambda number: Arrays(folder, self.tiles[number]),
            Sash.load(Arrays(folder, self.sash)) if self.sash else None,
            self.band,
        )


@dataclass(frozen=True)
class RerankFiles:
    topics: StoredFile
    windows: Windows
    counts: Collected  # of those windows
    phrase_counts: Collected  # of the phrases that stand two words from each term


def write_tile(folder: Path, task: tuple[SearchFiles, int]) -> Receipt:
    search = task[0].open(folder)
    tile = make_tile(search.vectors, task[1], search.measure)
    return Receipt({"tile": write_arrays(folder, "tile", tile, scratch=True)})


def unpack_tile(folder: Path, task: tuple[SearchFiles, int]) -> Receipt:
    vectors = task[0].open(folder).vectors
    own = tile_rows(vectors, task[1])
    rows = vectors.rows.span(own.start, own.stop)
    return Receipt({"rows": write_arrays(folder, "unpacked", rows.arrays("rows"), scratch=True)})


def _counted(
    folder: Path,
    files: Collected,
    shape: tuple[int, int],
    pair: tuple[int, int],
    rows: range,
    candidates: Array,
) -> Array:
    """Return each candidate's count in a pair of relations. `shape` is (terms, relations of each)."""
    apart = np.zeros(candidates.shape, np.int64)
    for first, last, stored in files:
        start, stop = max(first, rows.start), min(last, rows.stop)
        if start < stop:
            counted = Counts.load(Arrays(folder, stored)).span(start - first, stop - first)
            part = slice(start - rows.start, stop - rows.start)
            table = np.zeros(shape[0] * shape[1], counted.counts.dtype)
            counts_apart(counted.for_kernels(), shape[1], pair, candidates[part], table, apart[part])
    return apart


def _apart(folder: Path, files: RerankFiles, terms: Terms, rows: range, candidates: Array) -> Array:
    before, after = (int(files.windows.number(np.array(0), offset)) for offset in (-APART, APART))
    shape = max(len(terms), files.windows.words), files.windows.relations
    words = _counted(folder, files.counts, shape, (before, after), rows, candidates)
    return words + _counted(folder, files.phrase_counts, (len(terms), 1), (0, 0), rows, candidates)


def compiled_cosines(vectors: Array, lengths: Array, rows: Array, others: Array) -> Array:
    """Return `topic_vectors.cosines`, several times as fast."""
    both = np.array(np.broadcast_arrays(rows, others), np.int64)
    products = np.empty(both.shape[1:], np.int32)
    dot_products(read_only(np.asarray(vectors)), both[0].ravel(), both[1].ravel(), products.ravel())
    return products.astype(np.float32) / (lengths.take(rows) * lengths.take(others))


@dataclass(frozen=True)
class SearchTask:
    files: SearchFiles
    terms: StoredFile
    reranking: RerankFiles | None
    rows: range
    threads: int = field(default=1, repr=False)


def search_rows(folder: Path, task: SearchTask) -> Receipt:
    terms, settings = Terms(Arrays(folder, task.terms)), task.files.settings
    most = max(len(terms) - 1, 1)
    count, size = (
        min(number(settings, settings.neighbors), most) for number in (candidate_count, shortlist_size)
    )

    # One mapping for all threads, as each would count towards resident memory.
    topics = Arrays(folder, task.reranking.topics) if task.reranking else {}

    def evidence(rows: Array, candidates: Array, overlaps: Array, apart: Array) -> dict[str, Array]:
        own, others = rows[:, None], np.maximum(candidates, 0, dtype=np.intp)
        cosines = compiled_cosines(topics["topics"], topics["lengths"], own, others)
        frequencies = terms.frequencies[own], terms.frequencies.take(others)
        return rough_evidence(overlaps, cosines, attractions(apart, *frequencies, terms.corpus_words))

    def write_shortlists(rows: range, found: Found) -> StoredFile:
        apart = _apart(folder, task.reranking, terms, rows, found.terms) if task.reranking else None
        step, parts = max(_PAIRS_AT_ONCE // count, 1), []
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            own, candidates, overlaps = np.array(rows[part]), found.terms[part], found.scores[part]
            columns = {"rows": candidates, "scores": overlaps}
            if apart is not None:
                columns |= evidence(own, candidates, overlaps, apart[part])
            left_out = terms.nested(own, candidates) | terms.displaced(candidates)
            parts.append(best_columns(columns, size, ~left_out))
        return write_arrays(folder, "shortlists", join_arrays(parts), scratch=True)

    parts = task.files.open(folder).run(task.rows, count, write_shortlists, task.threads)
    return Receipt({str(number): stored for number, stored in enumerate(parts)})
