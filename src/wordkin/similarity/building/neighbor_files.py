"""The tasks that find and re-rank the neighbors of a block of terms, from files to files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.building.counting import Counts
from wordkin.similarity.building.topic_kernels import counts_apart, topic_products
from wordkin.similarity.contexts import Windows
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.reranking import APART, attractions, candidate_count, cosines_of, reranked
from wordkin.similarity.search.join import Band, make_tile
from wordkin.similarity.search.methods import Search
from wordkin.similarity.search.sash import Sash
from wordkin.similarity.search.vectors import Found, Vectors, best_of, ranking_keys
from wordkin.similarity.settings import Settings
from wordkin.similarity.terms import Terms
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt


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
    terms: StoredFile
    topics: StoredFile
    windows: Windows
    counts: tuple[tuple[int, int, StoredFile], ...]  # of those windows, each with its range of rows


def write_tile(folder: Path, task: tuple[SearchFiles, int]) -> Receipt:
    tile = make_tile(task[0].open(folder).vectors, task[1])
    return Receipt({"tile": write_arrays(folder, "tile", tile, scratch=True)})


def _apart(folder: Path, files: RerankFiles, rows: range, candidates: Array) -> Array:
    apart, windows = np.zeros(candidates.shape, np.int64), files.windows
    before, after = (int(windows.number(np.array(0), offset)) for offset in (-APART, APART))
    for first, last, stored in files.counts:
        start, stop = max(first, rows.start), min(last, rows.stop)
        if start < stop:
            counted = Counts.load(open_verified(folder, stored)).span(start - first, stop - first)
            part = slice(start - rows.start, stop - rows.start)
            sparse = counted.offsets, counted.contexts, counted.counts
            counts_apart(sparse, windows.relations, (before, after), candidates[part], apart[part])
    return apart


def _rerank(folder: Path, files: RerankFiles, rows: range, found: Found, count: int) -> Found:
    terms, topics = Terms(open_verified(folder, files.terms)), open_verified(folder, files.topics)
    candidates, own = np.ascontiguousarray(found.terms), np.array(rows)[:, None]
    products = np.empty(candidates.shape, np.int32)
    topic_products(topics["topics"], rows.start, candidates, products)
    cosines = cosines_of(products, topics["lengths"][own], topics["lengths"][candidates])
    frequencies = terms.frequencies[own], terms.frequencies[candidates]
    ratios = attractions(_apart(folder, files, rows, candidates), *frequencies, terms.corpus_words)
    scores = reranked(found.scores, cosines, ratios) * (candidates >= 0)
    return Found(*best_of(ranking_keys(candidates, scores), count))


def search_block(folder: Path, task: tuple[SearchFiles, RerankFiles | None, range]) -> Receipt:
    files, reranking, rows = task
    search, wanted = files.open(folder), files.settings.neighbors
    most = max(len(search.vectors) - 1, 1)
    found = search.run(np.array(rows), min(candidate_count(files.settings, wanted), most))
    if reranking:
        found = _rerank(folder, reranking, rows, found, min(wanted, most))
    arrays = {"rows": found.terms, "scores": found.scores}
    return Receipt({"neighbors": write_arrays(folder, "neighbors", arrays, scratch=True)})
