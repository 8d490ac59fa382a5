"""The exact join, the banded join and SASH on vocabularies of several sizes: CPU seconds and recall."""

import argparse
import dataclasses
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

import wordkin
from wordkin.arrays import Array
from wordkin.options.search import SearchOptions
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.stages import unsearched
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.join import join
from wordkin.similarity.search.methods import Search
from wordkin.similarity.search.sash import build_sash, search_sash
from wordkin.similarity.search.schedule import Band, meetings_of, norm_ratios
from wordkin.similarity.search.tiles import TILE_TERMS, make_tile, tile_count, tile_of
from wordkin.similarity.search.vectors import Found, Rows, Vectors, sample_of
from wordkin.similarity.settings import settings_for
from wordkin.similarity.shortlist import candidate_count
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.writer import writing
from wordkin.workers.pool import map_threads, open_pool

MOST_TILES = 25  # that are joined in full
SASH_WIDTHS = 600, 2400  # the first is that of --search sash
Result = TypeVar("Result")


def recall_of(found_scores: Array, exact_scores: Array) -> float | None:
    """Return the share of the exact neighbors found, matched by score so that any of a tie will do."""
    hits = 0
    for found, exact in zip(found_scores, exact_scores, strict=True):
        if len(scores := exact[exact > 0]):
            # Stored scores may come from a processor that rounds differently.
            nearest = scores[np.abs(found[:, None] - scores).argmin(axis=1)]
            matched = nearest[np.isclose(found, nearest, rtol=1e-6, atol=0)]
            hits += (Counter(matched.tolist()) & Counter(scores.tolist())).total()
    wanted = np.count_nonzero(exact_scores)
    return hits / int(wanted) if wanted else None


def timed(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def some_of(vectors: Vectors, rows: Array) -> Vectors:
    parts = np.array_split(rows, len(rows) // TILE_TERMS + 1)
    taken = Rows.load(join_arrays([vectors.rows.take(part).arrays("rows") for part in parts]), "rows")
    return Vectors(taken, vectors.norms[rows], vectors.width, None, vectors.step)


def inverted(vectors: Vectors, measure: Measure, threads: int) -> Search:
    tiles = list(map_threads(lambda n: make_tile(vectors, n, measure), range(tile_count(vectors)), threads))
    return Search(vectors, measure, SearchOptions(), tiles.__getitem__)


class Size:
    """One vocabulary. Recall is measured on 500 terms, and SASH's queries are timed on them."""

    def __init__(self, vectors: Vectors, measure: Measure, count: int, threads: int) -> None:
        self.vectors, self.measure, self.count, self.threads = vectors, measure, count, threads
        self.search, self.inverting = timed(lambda: inverted(vectors, measure, threads))
        self.sample = sample_of(len(vectors))
        self.exact = join(vectors, self.sample, self.search.tile_at, measure, count)
        self.stride = 1 if tile_count(vectors) <= MOST_TILES else -(-tile_count(vectors) * 2 // MOST_TILES)

    def _join_seconds(self, band: Band | None) -> float:
        """Time the join, or else that of every few tiles, and scale it by the pairs of tiles."""
        search, everything = self.search, np.arange(len(self.vectors))
        if self.stride > 1:
            rows = everything[tile_of(everything) % self.stride == self.stride // 2]
            search = inverted(some_of(self.vectors, rows), self.measure, self.threads)

        def seconds(band: Band | None) -> float:
            banded, rows = dataclasses.replace(search, band=band), range(len(search.vectors))
            return timed(lambda: banded.run(rows, self.count, lambda *_: None, self.threads))[1]

        def pairs(vectors: Vectors) -> int:
            return sum(meeting.mutual for meeting in meetings_of(vectors, range(len(vectors)), band))

        if self.stride == 1:
            return self.inverting + seconds(band)
        alone = seconds(Band(1, None))  # each tile with itself
        between = (seconds(band) - alone) * pairs(self.vectors) / max(pairs(search.vectors), 1)
        return self.inverting + alone * len(self.vectors) / len(search.vectors) + between

    def _row(self, name: str, seconds: float, sampled: bool, scores: Array) -> str:
        recalls = (recall_of(scores[:, :top], self.exact.scores[:, :top]) for top in (100, 10))
        figures = f"{len(self.vectors):,}", name, f"{'about ' * sampled}{seconds:,.1f}"
        return f"| {' | '.join([*figures, *(f'{recall:.3f}' for recall in recalls)])} |"

    def joins(self) -> Iterator[str]:
        yield self._row("Exact join", self._join_seconds(None), self.stride > 1, self.exact.scores)
        (band, _), choosing = timed(
            lambda: self.search.narrowest_band(self.count, len(self.vectors), self.threads)
        )
        if band:
            ratios = norm_ratios(self.vectors, None)[tile_of(self.sample)[:, None], tile_of(self.exact.terms)]
            scores = -np.sort(-self.exact.scores * (ratios <= band.ratio))
            yield self._row("Banded join", choosing + self._join_seconds(band), self.stride > 1, scores)

    def sashes(self) -> Iterator[str]:
        vectors, measure = self.vectors, self.measure
        sash, building = timed(lambda: build_sash(vectors, measure, SearchOptions(), self.threads))
        for width in SASH_WIDTHS:

            def ask(width: int = width) -> Found:
                return search_sash(
                    sash, vectors, self.sample, measure, SearchOptions(sash_width=width), self.count
                )

            found, asking = timed(ask)
            seconds = building + asking * len(vectors) / len(self.sample)
            yield self._row(f"SASH, width {width:,}", seconds, True, found.scores)


def compare(options: argparse.Namespace) -> None:
    stored = wordkin.open(options.index).snapshot().thesaurus()
    count = candidate_count(stored.settings, stored.settings.neighbors)
    if options.min_count is None:
        return _compare(stored, count, options)
    with open_pool(options.threads) as pool, writing(options.index, "benchmark"):
        settings = Settings(min_count=options.min_count, phrases=False, rerank=False)
        _compare(unsearched(Build(stored.index, settings_for(stored.index, settings), pool)), count, options)


def _compare(thesaurus: Thesaurus, count: int, options: argparse.Namespace) -> None:
    words = thesaurus.terms.word_rows

    def size_of(terms: int) -> Size:
        """Take words at even steps, so that each size has the same mix of rare and common ones."""
        vectors = some_of(thesaurus.vectors, np.arange(terms) * words // terms)
        return Size(vectors, thesaurus.measure, count, options.threads)

    list(size_of(min(words, 500)).sashes())  # compiles the kernels
    print(f"The best {count} of every term. 'About' is scaled from a sample of the tiles, or of the queries.")
    print("\n| Terms | Search | CPU seconds | Recall of the top 100 | Of the top 10 |")
    print("| ---: | --- | ---: | ---: | ---: |")
    for terms in sorted({min(terms, words) for terms in options.terms}):
        size = size_of(terms)
        for row in itertools.chain(size.joins(), size.sashes() if terms <= options.sash_terms else ()):
            print(row, flush=True)
