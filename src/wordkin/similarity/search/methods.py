"""One front for every search, and the choice that `auto` makes."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from wordkin.arrays import Array
from wordkin.options.search import SearchOptions
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.join import join, join_run, keys_per_term
from wordkin.similarity.search.pairwise import meeting, naive
from wordkin.similarity.search.sash import Sash, search_sash
from wordkin.similarity.search.schedule import Band, meetings_of, most_unfinished, norm_ratios
from wordkin.similarity.search.tiles import Tile, tile_of, tile_rows
from wordkin.similarity.search.vectors import Found, Vectors, sample_of
from wordkin.structs import struct
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance

BLOCK_TERMS = 8192
LEAST_BANDED_TERMS = 300_000  # with fewer, a band saves little more than its sample costs
# The share of the candidates that a band may miss. Ranked lists must keep 0.99 of their first ten, and those
# change four times as much: synonyms often differ in frequency, and a lost candidate moves others.
_MISSED = 0.002
_SAMPLES = 4
Result = TypeVar("Result")


def needs_tiles(options: SearchOptions) -> bool:
    return options.search in ("auto", "exact") and not options.canonical


def query_blocks(terms: int, count: int) -> list[range]:
    """Return blocks of rows: large enough to pay for reading every tile, and many enough for threads."""
    size = min(BLOCK_TERMS, BLOCK_TERMS * 150 // count, 256 + terms // 32)
    return [range(start, min(start + size, terms)) for start in range(0, terms, size)]


@struct
class Search:
    vectors: Vectors
    measure: Measure
    options: SearchOptions
    tile_at: Callable[[int], Tile]
    sash: Sash | None = None
    band: Band | None = None

    def _compare(self, rows: range, count: int) -> Found:
        vectors, measure, terms = self.vectors, self.measure, np.array(rows)
        if self.sash:
            found = search_sash(self.sash, vectors, terms, measure, self.options, count)
        elif self.options.search == "naive" or not vectors.canonical:
            found = naive(vectors, terms, measure, count)
        else:
            found = meeting(vectors, vectors.canonical, terms, measure, count)
        advance(len(rows))
        return found

    def runs(self, count: int, memory: int) -> list[range]:
        """Return the longest runs of tiles whose best keys fit in `memory`, if any. Runs halve the work."""
        terms, tile = len(self.vectors), len(tile_rows(self.vectors, 0))
        fitting = memory // (8 * keys_per_term(count) * tile)
        if fitting >= most_unfinished(meetings_of(self.vectors, range(terms), self.band)):
            return [range(terms)]
        size = fitting * tile
        return [range(start, min(start + size, terms)) for start in range(0, terms, size)] if size else []

    def run(
        self, rows: range, count: int, finish: Callable[[range, Found], Result], threads: int = 1
    ) -> list[Result]:
        """Search for some rows. Return what `finish` makes of each part of them and its neighbors."""
        if needs_tiles(self.options):
            return join_run(self.vectors, rows, self.tile_at, self.measure, count, finish, self.band, threads)
        return [finish(rows, self._compare(rows, count))]

    def automatic_band(self, count: int, ordered: int, threads: int) -> tuple[Band | None, float]:
        """Return the band that `auto` searches, if any, and its recall."""
        if self.options.search != "auto" or self.vectors.canonical or len(self.vectors) < LEAST_BANDED_TERMS:
            return None, 1.0
        return self.narrowest_band(count, ordered, threads)

    def narrowest_band(self, count: int, ordered: int, threads: int) -> tuple[Band | None, float]:
        """Return the narrowest band with nearly all of a sample's neighbors, and its recall on another.

        Where no band helps, that is None. The first `ordered` terms descend by frequency, and so do the rest.
        """
        vectors = self.vectors
        mixed = tile_of(ordered) if ordered < len(vectors) else None
        ratios = norm_ratios(vectors, mixed)

        def ratios_of_neighbors(seed: int) -> Array:
            sample = sample_of(len(vectors), seed)
            found = join(vectors, sample, self.tile_at, self.measure, count).terms
            return np.where(found >= 0, ratios[tile_of(sample)[:, None], tile_of(found)], np.nan)

        checking, *choosing = map_threads(ratios_of_neighbors, range(_SAMPLES), threads)
        needed = np.concatenate(choosing)
        if np.isnan(needed).all() or np.isnan(checking).all():
            return None, 1.0
        ratio = max(np.nanquantile(part, 1 - _MISSED, method="higher") for part in (needed, needed[:, :10]))
        if ratio >= ratios.max():
            return None, 1.0
        return Band(float(ratio), mixed), float(np.mean(checking[~np.isnan(checking)] <= ratio))
