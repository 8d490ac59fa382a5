"""The inverted join: walk the list of terms of each of the query's contexts, and add up the overlaps.

Queries meet one tile of terms at a time. Every measure is symmetric, so where the neighbors of two whole
tiles are wanted, each of their pairs is scored once, for both.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.instructions import COPIED, LANES
from wordkin.similarity.search.join_kernels import AHEAD, QUEUED, join_tile, match_lists
from wordkin.similarity.search.schedule import Agenda, Band, meetings_of
from wordkin.similarity.search.tiles import Tile, aligned_zeros, as_queries, tile_count, tile_rows
from wordkin.similarity.search.vectors import Found, Vectors, best_of
from wordkin.stopping import checkpoint
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance

_SORTED_AT_ONCE = 1 << 16  # keys
Result = TypeVar("Result")


def keys_per_term(count: int) -> int:
    """Return the room for a term's best keys, in eights. Spare room means fewer selections."""
    return (count + max(count // 3, 32) + 7) // 8 * 8


class _Best(NamedTuple):
    """The best keys so far of some terms."""

    keys: Array
    sizes: Array
    floors: Array  # a new key must exceed this
    slopes: Array  # the same for a first look, as a share of two norms

    @classmethod
    def open(cls, terms: int, count: int, norms: Array) -> "_Best":
        keys, slopes = (
            np.zeros((terms, keys_per_term(count)), np.int64),
            aligned_zeros(len(norms), norms.dtype),
        )
        return cls(keys, np.zeros(terms, np.int32), np.zeros(terms, np.int64), slopes)

    @classmethod
    def closed(cls, norms: Array) -> "_Best":
        """Return one that accepts no key, for a tile whose own neighbors are not wanted."""
        best = cls.open(0, 0, norms)
        best.slopes[:] = np.inf if norms.dtype.kind == "f" else np.iinfo(norms.dtype).max
        return best

    def found(self, count: int) -> Found:
        slots, step = np.arange(self.keys.shape[1], dtype=np.int32), -(-_SORTED_AT_ONCE // self.keys.shape[1])
        parts = (slice(start, start + step) for start in range(0, len(self.keys), step))
        filled = (self.keys[part] * (slots < self.sizes[part, None]) for part in parts)
        return Found.join([Found(*best_of(keys.view(np.uint64), count)) for keys in filled])


def _rooms(queries: Tile, tile: Tile) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Return the working arrays of `add_up`, and those of `join_tile`."""
    width, weight = len(tile["norms"]), tile["weights"].dtype
    entries, queued = np.diff(queries["offsets"]).max() + AHEAD + 8, QUEUED + width + COPIED
    kinds = np.int64, np.int64, weight, np.int64, np.int64, weight
    sums, word = aligned_zeros(width, tile["norms"].dtype), np.float32 if weight.kind == "f" else np.uint32
    adding = (
        sums,
        sums.view(word),
        *(np.zeros(entries, kind) for kind in kinds),
        np.zeros(queued, np.uint16),
        np.zeros(queued, word),
    )
    masks = np.zeros(LANES, np.uint64)
    return adding, (
        np.zeros((1, width // 8), np.int32),
        masks,
        np.zeros(width, np.uint16),
        np.zeros(width, np.int64),
    )


class _Group:
    """Queries that go through the tiles together, and their best keys once they have met one."""

    def __init__(self, terms: Array, measure: Measure, count: int) -> None:
        self.terms, self.count = terms.astype(np.int64), count
        self.formula = measure.overlap, measure.divisor
        self._best: _Best | None = None

    def best(self, queries: Tile) -> _Best:
        self._best = self._best or _Best.open(len(self.terms), self.count, queries["norms"])
        return self._best

    def meet(self, queries: Tile, tile: Tile, first_term: int, other: "_Group | None" = None) -> None:
        """Compare the queries with a tile. `other` is the group of the tile's own terms."""
        checkpoint()
        lists = np.zeros(len(queries["contexts"]), np.int64)
        match_lists(queries["contexts"], tile["contexts"], tile["lists"], lists)
        join_tile(
            (queries["offsets"], queries["slots"], queries["weights"]),
            self.terms,
            queries["norms"],
            lists,
            (tile["members"], tile["member weights"], tile["dense"]),
            tile["norms"],
            first_term,
            self.formula,
            self.count,
            tuple(self.best(queries)),
            tuple(other.best(tile) if other else _Best.closed(tile["norms"])),
            *_rooms(queries, tile),
        )

    def finish(self) -> Found:
        """Return the neighbors, and free the keys."""
        assert self._best
        best, self._best = self._best, None
        return best.found(self.count)


def join(
    vectors: Vectors, terms: Array, tile_at: Callable[[int], Tile], measure: Measure, count: int
) -> Found:
    """Return the best `count` neighbors of a few terms."""
    group, queries = _Group(terms, measure, count), as_queries(vectors, terms, measure)
    for number in range(tile_count(vectors)):
        group.meet(queries, tile_at(number), tile_rows(vectors, number).start)
    return group.finish()


def join_run(
    vectors: Vectors,
    rows: range,
    tile_at: Callable[[int], Tile],
    measure: Measure,
    count: int,
    finish: Callable[[range, Found], Result],
    band: Band | None = None,
    threads: int = 1,
) -> list[Result]:
    """Search for consecutive terms. Return what `finish` makes of each tile's rows and their neighbors."""
    meetings = meetings_of(vectors, rows, band)
    tiles = {meeting.asking: tile_rows(vectors, meeting.asking) for meeting in meetings}
    parts = {home: range(max(own.start, rows.start), min(own.stop, rows.stop)) for home, own in tiles.items()}
    groups = {home: _Group(np.arange(part.start, part.stop), measure, count) for home, part in parts.items()}
    partial = {
        home: as_queries(vectors, group.terms, measure)
        for home, group in groups.items()
        if parts[home] != tiles[home]
    }
    agenda, results = Agenda(meetings), dict[int, Result]()

    def meet(_: object) -> None:
        with agenda.next() as ((asking, asked, mutual), finished):
            groups[asking].meet(
                partial.get(asking) or tile_at(asking),
                tile_at(asked),
                tile_rows(vectors, asked).start,
                groups[asked] if mutual else None,
            )
        for home in finished:
            results[home] = finish(parts[home], groups[home].finish())

    for done, _ in enumerate(map_threads(meet, meetings, threads, 16 * threads)):
        advance(len(rows) * (done + 1) // len(meetings) - len(rows) * done // len(meetings))
    return [results[home] for home in sorted(results)]
