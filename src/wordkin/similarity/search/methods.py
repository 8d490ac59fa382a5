"""One front for every search, and the choice that `auto` makes."""

from collections.abc import Callable
from dataclasses import dataclass

from wordkin.arrays import Array
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.join import Tile, join
from wordkin.similarity.search.options import SearchOptions
from wordkin.similarity.search.pairwise import Found, meeting, naive
from wordkin.similarity.search.sash import Sash, search_sash
from wordkin.similarity.search.vectors import Vectors

BLOCK_TERMS = 2048


def needs_tiles(options: SearchOptions) -> bool:
    return options.search in ("auto", "exact") and not options.canonical


def query_blocks(terms: int, count: int) -> list[range]:
    size = max(1, min(BLOCK_TERMS, BLOCK_TERMS * 500 // count))
    return [range(start, min(start + size, terms)) for start in range(0, terms, size)]


@dataclass(frozen=True)
class Search:
    vectors: Vectors
    measure: Measure
    options: SearchOptions
    tile_at: Callable[[int], Tile]
    sash: Sash | None = None

    def run(self, terms: Array, count: int) -> Found:
        vectors, measure = self.vectors, self.measure
        if self.sash:
            return search_sash(self.sash, vectors, terms, measure, self.options, count)
        if self.options.search == "naive":
            return naive(vectors, terms, measure, count)
        if vectors.canonical:
            return meeting(vectors, vectors.canonical, terms, measure, count)
        return Found(*join(vectors, terms, vectors.rows.take(terms), self.tile_at, measure, count))
