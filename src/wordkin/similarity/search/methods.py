"""One front for every search, and the choice that `auto` makes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from wordkin.options.search import SearchOptions
from wordkin.similarity.measures import Measure
from wordkin.similarity.search import join as tiles
from wordkin.similarity.search.join import Band, Tile, join, join_run, keys_per_term
from wordkin.similarity.search.pairwise import meeting, naive
from wordkin.similarity.search.sash import Sash, search_sash
from wordkin.similarity.search.vectors import Found, Vectors, sample_of
from wordkin.structs import struct
from wordkin.workers.progress import advance

BLOCK_TERMS = 4096
CHEAP_ADDITIONS = 10**11  # about two minutes of one core
LEAST_RECALL = 0.95
_MOST_OPEN_TILES = 128  # each holds a file descriptor
_MISSED = 0.02
_ENTRIES_AT_ONCE = 1 << 22


def _additions(vectors: Vectors) -> float:
    """Return the cost of the exact join, in additions."""
    lengths, contexts = np.zeros(vectors.width), vectors.rows.contexts
    for start in range(0, len(contexts), _ENTRIES_AT_ONCE):
        lengths += np.bincount(contexts[start : start + _ENTRIES_AT_ONCE], minlength=vectors.width)
    return np.square(lengths).sum() + len(vectors) ** 2 / 4


def needs_tiles(options: SearchOptions) -> bool:
    return options.search in ("auto", "exact") and not options.canonical


def query_blocks(terms: int, count: int) -> list[range]:
    """Return blocks of rows: large enough to pay for reading every tile, and many enough for threads."""
    size = min(BLOCK_TERMS, BLOCK_TERMS * 250 // count, 256 + terms // 32)
    return [range(start, min(start + size, terms)) for start in range(0, terms, size)]


def query_runs(terms: int, count: int, memory: int) -> list[range]:
    """Return the longest runs of tiles whose best keys fit in `memory`, if any. Runs halve the work."""
    size = min(memory // (8 * keys_per_term(count) * tiles.TILE_TERMS), _MOST_OPEN_TILES) * tiles.TILE_TERMS
    return [range(start, min(start + size, terms)) for start in range(0, terms, size)] if size else []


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

    def run(self, rows: range, count: int, threads: int = 1) -> list[tuple[range, Callable[[], Found]]]:
        """Return parts of `rows`, each with a function that finishes its search on any thread."""
        if needs_tiles(self.options):
            return join_run(self.vectors, rows, self.tile_at, self.measure, count, self.band, threads)
        return [(rows, partial(self._compare, rows, count))]

    def automatic_band(self, count: int, ordered: int) -> Band | None:
        """Return a band with nearly all of a sample's neighbors, or None where exact search is cheap.

        The first `ordered` terms descend by frequency, and so do the rest.
        """
        vectors = self.vectors
        mixed = ordered // tiles.TILE_TERMS if ordered < len(vectors) else None
        if self.options.search != "auto" or vectors.canonical or _additions(vectors) <= CHEAP_ADDITIONS:
            return None
        sample = sample_of(len(vectors), seed=1)  # not the one on which recall is measured
        found = join(vectors, sample, self.tile_at, self.measure, count).terms
        queries, _ = np.nonzero(found >= 0)
        norms = tiles.typical_norms(vectors)
        numbers = np.array([sample[queries], found[found >= 0]]) // tiles.TILE_TERMS
        pairs = np.where((numbers == mixed).any(axis=0), 1, norms[numbers])
        ratios = pairs.max(axis=0) / np.maximum(pairs.min(axis=0), 1e-30)
        return Band(np.quantile(ratios, 1 - _MISSED).item() * 1.000001, mixed) if len(ratios) else None
