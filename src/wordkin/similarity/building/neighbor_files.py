"""The tasks that search for the candidates of a block of terms, and write their shortlists."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, read_only
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.matrix import Counts
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.counting import Collected
from wordkin.similarity.building.topic_kernels import counts_apart, dot_products
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.join import Band, make_tile
from wordkin.similarity.search.methods import Search
from wordkin.similarity.search.sash import Sash
from wordkin.similarity.search.vectors import Found, Vectors
from wordkin.similarity.shortlist import (
    attractions,
    best_columns,
    candidate_count,
    rough_evidence,
    shortlist_size,
)
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import APART
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.pool import map_threads


@dataclass(frozen=True)
class SearchFiles:
    vectors: StoredFile
    width: int
    settings: Settings
    tiles: tuple[StoredFile, ...] = ()
    sash: StoredFile | None = None
    band: Band | None = None

    def open(self, folder: Path) -> Search:
        return Search(
            Vectors.load(open_verified(folder, self.vectors), self.width),
            MEASURES[self.settings.measure],
            self.settings,
            lambda number: open_verified(folder, self.tiles[number]),
            Sash.load(open_verified(folder, self.sash)) if self.sash else None,
            self.band,
        )


@dataclass(frozen=True)
class RerankFiles:
    topics: StoredFile
    windows: Windows
    counts: Collected  # of those windows
    phrase_counts: Collected  # of the phrases that stand two words from each term


def write_tile(folder: Path, task: tuple[SearchFiles, int]) -> Receipt:
    tile = make_tile(task[0].open(folder).vectors, task[1])
    return Receipt({"tile": write_arrays(folder, "tile", tile, scratch=True)})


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
            counted = Counts.load(open_verified(folder, stored)).span(start - first, stop - first)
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
    dot_products(read_only(vectors), both[0].ravel(), both[1].ravel(), products.ravel())
    return products.astype(np.float32) / (lengths[rows] * lengths[others])


def _evidence(folder: Path, files: RerankFiles, terms: Terms, rows: range, found: Found) -> dict[str, Array]:
    topics, own = open_verified(folder, files.topics), np.array(rows)[:, None]
    candidates = np.maximum(found.terms, 0)
    cosines = compiled_cosines(topics["topics"], topics["lengths"], own, candidates)
    frequencies = terms.frequencies[own], terms.frequencies[candidates]
    ratios = attractions(_apart(folder, files, terms, rows, candidates), *frequencies, terms.corpus_words)
    return rough_evidence(found.scores, cosines, ratios)


@dataclass(frozen=True)
class SearchTask:
    files: SearchFiles
    terms: StoredFile
    reranking: RerankFiles | None
    rows: range
    threads: int = field(default=1, repr=False)


def search_rows(folder: Path, task: SearchTask) -> Receipt:
    terms, settings = Terms(open_verified(folder, task.terms)), task.files.settings
    search = task.files.open(folder)
    most = max(len(search.vectors) - 1, 1)

    def finish(part: tuple[range, Callable[[], Found]]) -> StoredFile:
        rows, found = part[0], part[1]()
        columns = {"rows": found.terms, "scores": found.scores}
        if task.reranking:
            columns |= _evidence(folder, task.reranking, terms, rows, found)
        left_out = terms.nested(np.array(rows)[:, None], found.terms) | terms.displaced(found.terms)
        size = min(shortlist_size(settings, settings.neighbors), most)
        return write_arrays(folder, "shortlists", best_columns(columns, size, ~left_out), scratch=True)

    parts = search.run(task.rows, min(candidate_count(settings, settings.neighbors), most), task.threads)
    return Receipt(
        {str(number): stored for number, stored in enumerate(map_threads(finish, parts, task.threads))}
    )
