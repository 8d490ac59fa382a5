"""The tasks that find and re-rank the neighbors of a block of terms, from files to files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import Windows
from wordkin.options.thesaurus import Settings
from wordkin.similarity import ranker
from wordkin.similarity.building.counting import Collected, Counts
from wordkin.similarity.building.topic_kernels import counts_apart, topic_products
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.reranking import APART, candidate_count, cosines_of
from wordkin.similarity.search.join import Band, make_tile
from wordkin.similarity.search.methods import Search
from wordkin.similarity.search.sash import Sash
from wordkin.similarity.search.vectors import Found, Vectors, best_of, ranking_keys
from wordkin.similarity.signals.pairs import Pairs
from wordkin.similarity.terms import Terms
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
    """`shape` gives the number of terms, and of relations for each."""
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


def _reranked_scores(folder: Path, files: RerankFiles, terms: Terms, rows: range, found: Found) -> Array:
    topics = open_verified(folder, files.topics)
    candidates, own = np.ascontiguousarray(found.terms), np.array(rows)[:, None]
    products = np.empty(candidates.shape, np.int32)
    topic_products(topics["topics"], rows.start, candidates, products)
    cosines = cosines_of(products, topics["lengths"][own], topics["lengths"][candidates])
    frequencies = terms.frequencies[own], terms.frequencies[candidates]
    pairs = Pairs(
        found.scores,
        cosines,
        _apart(folder, files, terms, rows, candidates),
        *frequencies,
        terms.corpus_words,
    )
    return ranker.score(pairs) * (candidates >= 0)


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
        if task.reranking or settings.phrases:
            scores = (
                _reranked_scores(folder, task.reranking, terms, rows, found)
                if task.reranking
                else found.scores
            )
            if terms.lexicon:
                scores = scores * ~(
                    terms.nested(np.array(rows)[:, None], found.terms) | terms.displaced(found.terms)
                )
            found = Found(*best_of(ranking_keys(found.terms, scores), min(settings.neighbors, most)))
        return write_arrays(folder, "neighbors", {"rows": found.terms, "scores": found.scores}, scratch=True)

    parts = search.run(task.rows, min(candidate_count(settings, settings.neighbors), most), task.threads)
    return Receipt(
        {str(number): stored for number, stored in enumerate(map_threads(finish, parts, task.threads))}
    )
