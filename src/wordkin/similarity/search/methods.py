"""One front for every search, and the choice that `auto` makes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.measures import Measure
from wordkin.similarity.search import join as tiles
from wordkin.similarity.search.join import Band, Tile, join
from wordkin.similarity.search.options import SearchOptions
from wordkin.similarity.search.pairwise import meeting, naive
from wordkin.similarity.search.sash import Sash, search_sash
from wordkin.similarity.search.vectors import Found, Vectors, sample_of

BLOCK_TERMS = 4096
CHEAP_ADDITIONS = 10**11  # about two minutes of one core
LEAST_RECALL = 0.95
_MISSED = 0.02
_ENTRIES_AT_ONCE = 1 << 22


def _additions(vectors: Vectors) -> float:
    """The work of the exact join. It looks at the sums of many pairs with one instruction."""
    lengths, contexts = np.zeros(vectors.width), vectors.rows.contexts
    for start in range(0, len(contexts), _ENTRIES_AT_ONCE):
        lengths += np.bincount(contexts[start : start + _ENTRIES_AT_ONCE], minlength=vectors.width)
    return np.square(lengths).sum() + len(vectors) ** 2 / 4


def needs_tiles(options: SearchOptions) -> bool:
    return options.search in ("auto", "exact") and not options.canonical


def query_blocks(terms: int, count: int) -> list[range]:
    """Large enough to pay for reading every tile, and many enough for the threads."""
    size = min(BLOCK_TERMS, BLOCK_TERMS * 250 // count, 256 + terms // 32)
    return [range(start, min(start + size, terms)) for start in range(0, terms, size)]


@dataclass(frozen=True)
class Search:
    vectors: Vectors
    measure: Measure
    options: SearchOptions
    tile_at: Callable[[int], Tile]
    sash: Sash | None = None
    band: Band | None = None

    def run(self, terms: Array, count: int) -> Found:
        vectors, measure = self.vectors, self.measure
        if self.sash:
            return search_sash(self.sash, vectors, terms, measure, self.options, count)
        if self.options.search == "naive":
            return naive(vectors, terms, measure, count)
        if vectors.canonical:
            return meeting(vectors, vectors.canonical, terms, measure, count)
        return join(vectors, terms, self.tile_at, measure, count, self.band)

    def automatic_band(self, count: int, ordered: int) -> Band | None:
        """None where exact search is cheap. Otherwise a band with nearly all of a sample's neighbors.

        Only the first `ordered` terms descend by frequency.
        """
        vectors = self.vectors
        banded = ordered // tiles.TILE_TERMS if ordered < len(vectors) else tiles.tile_count(vectors)
        if self.options.search != "auto" or vectors.canonical or _additions(vectors) <= CHEAP_ADDITIONS:
            return None
        sample = sample_of(len(vectors), seed=1)  # not the one on which recall is measured
        found = join(vectors, sample, self.tile_at, self.measure, count).terms
        found[found >= banded * tiles.TILE_TERMS] = -1
        queries, _ = np.nonzero(found >= 0)
        ratios = (
            tiles.typical_norms(vectors)[found[found >= 0] // tiles.TILE_TERMS]
            / vectors.norms[sample[queries]]
        )
        if not len(ratios):
            return None
        least, greatest = np.quantile(ratios, [_MISSED / 2, 1 - _MISSED / 2]).tolist()
        return Band(least, greatest, banded)
