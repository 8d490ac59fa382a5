"""Exact search: walk the list of terms of each of the query's contexts, and add up the overlaps.

Terms are cut into tiles whose sums fit the fastest cache. In a tile, a context that many terms have is kept
as a dense row, which vector instructions add many times as fast as a list. Every measure is symmetric, so
where the neighbors of two whole tiles are wanted, each of their pairs is scored once, for both.
"""

import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, offsets_of, read_only, run_starts
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.instructions import LANES
from wordkin.similarity.search.join_kernels import AHEAD, join_tile, match_lists
from wordkin.similarity.search.vectors import Found, Rows, Vectors, best_of
from wordkin.stopping import checkpoint
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance

TILE_TERMS = 4096
_DENSE_SHARE = 8  # a list is dense if it holds one in this many of the tile's terms
_SKEW = 16  # keeps dense rows from falling on the same sets of the cache

Tile = Mapping[str, Array]


class Band(NamedTuple):
    """Which tiles are compared."""

    ratio: float  # the greatest between their typical norms
    mixed: int | None  # a tile with terms of all norms, which is compared with every other


def _by_context(rows: Rows) -> tuple[Array, Array, Array, Array]:
    """Return the distinct contexts, the entries sorted by context, their counts, and each entry's slot."""
    keys = rows.contexts.astype(np.uint64) << np.uint64(32) | np.arange(len(rows.contexts), dtype=np.uint64)
    keys.sort()
    contexts, entries = (keys >> np.uint64(32)).astype(np.uint32), keys.astype(np.uint32)
    starts = run_starts(contexts)
    slots, lengths = np.empty(len(entries), np.uint32), np.diff(starts, append=len(entries))
    slots[entries] = np.repeat(np.arange(len(starts), dtype=np.uint32), lengths)
    return contexts[starts], entries, lengths, slots


def _aligned_zeros(rows: int, columns: int) -> Array:
    """Return zeros that start on a cache line, as the arrays of a mapped file do."""
    room = np.zeros(rows * columns + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


def tile_count(vectors: Vectors) -> int:
    return -(-len(vectors) // TILE_TERMS)


def make_tile(vectors: Vectors, number: int) -> dict[str, Array]:
    first = number * TILE_TERMS
    rows = vectors.rows.span(first, min(first + TILE_TERMS, len(vectors)))
    width = -(-len(rows) // LANES) * LANES
    contexts, entries, lengths, slots = _by_context(rows)
    members = np.repeat(np.arange(len(rows), dtype=np.uint16), np.diff(rows.offsets))[entries]
    weights = rows.weights[entries]
    starts = offsets_of(lengths)[:-1]
    lists = (starts << 32 | lengths).astype(np.uint64)
    long = np.flatnonzero(lengths * _DENSE_SHARE >= width)
    dense = _aligned_zeros(len(long), width + _SKEW)
    lists[long] = np.arange(len(long)) * dense.shape[1] + 1 << 32
    for row, start, stop in zip(dense, starts[long], starts[long] + lengths[long], strict=True):
        row[members[start:stop]] = weights[start:stop]
    norms = np.pad(vectors.norms[first : first + len(rows)], (0, width - len(rows)))
    tile = {"contexts": contexts, "lists": lists, "members": members, "weights": weights, "dense": dense}
    return {key: read_only(values) for key, values in (tile | {"norms": norms, "slots": slots}).items()}


def typical_norms(vectors: Vectors) -> Array:
    """Return the median norm of each tile."""
    starts = range(0, len(vectors), TILE_TERMS)
    return np.array([np.median(vectors.norms[start : start + TILE_TERMS]) for start in starts], np.float64)


def keys_per_term(count: int) -> int:
    """Return the room for a term's best keys. Spare room means fewer selections."""
    return count + max(count // 2, 32)


class _Best(NamedTuple):
    """The best keys so far of some terms."""

    keys: Array
    sizes: Array
    floors: Array  # a new key must exceed this
    slopes: Array  # the same for a first look, as a share of two norms

    @classmethod
    def open(cls, terms: int, count: int) -> "_Best":
        padded = terms + LANES
        keys = np.zeros((terms, keys_per_term(count)), np.uint64)
        return cls(
            keys, np.zeros(padded, np.int64), np.zeros(padded, np.uint64), np.zeros(padded, np.float32)
        )

    @classmethod
    def closed(cls) -> "_Best":
        """Return one that accepts no key, for a tile whose own neighbors are not wanted."""
        best = cls.open(TILE_TERMS, 0)
        best.floors[:], best.slopes[:] = np.iinfo(np.uint64).max, np.inf
        return best

    def found(self, count: int) -> Found:
        self.keys[np.arange(self.keys.shape[1]) >= self.sizes[: len(self.keys), None]] = 0
        return Found(*best_of(self.keys, count))


class _Group:
    """Queries that go through the tiles together. `tile` is their own, if they are all of it."""

    def __init__(
        self, vectors: Vectors, terms: Array, measure: Measure, count: int, tile: Tile | None = None
    ) -> None:
        if tile:
            rows, self.contexts, slots = (
                vectors.rows.span(terms[0], terms[-1] + 1),
                tile["contexts"],
                tile["slots"],
            )
        else:
            self.contexts, _, _, slots = _by_context(rows := vectors.rows.take(terms))
        arrays = terms.astype(np.int64), rows.offsets, slots, rows.weights, vectors.norms[terms]
        self.queries, self.longest = tuple(map(read_only, arrays)), np.diff(rows.offsets).max()
        self.rows = range(terms[0], terms[-1] + 1)
        self.formula, self.count = (measure.overlap, measure.divisor), count
        self.best, self.lock = _Best.open(len(terms), count), threading.Lock()

    def meet(self, tile: Tile, number: int, theirs: _Best) -> None:
        checkpoint()
        lists, size = np.zeros(len(self.contexts), np.uint64), self.longest + AHEAD + 8
        match_lists(read_only(self.contexts), tile["contexts"], tile["lists"], lists)
        room = _aligned_zeros(1, len(tile["norms"]))[0], np.zeros(size, np.uint64), np.zeros(size, np.float32)
        parts = (tile["members"], tile["weights"], tile["dense"]), tile["norms"], number * TILE_TERMS
        join_tile(
            self.queries, lists, *parts, self.formula, self.count, tuple(self.best), tuple(theirs), room
        )


def join(
    vectors: Vectors, terms: Array, tile_at: Callable[[int], Tile], measure: Measure, count: int
) -> Found:
    """Return the best `count` neighbors of a few terms."""
    group, closed = _Group(vectors, terms, measure, count), _Best.closed()
    for number in range(tile_count(vectors)):
        group.meet(tile_at(number), number, closed)
    return group.best.found(count)


def _meetings(norms: Array, homes: range, whole: set[int], band: Band | None) -> list[tuple[int, int]]:
    """Return the pairs of tiles to compare, ordered so that successive pairs seldom share a tile.

    Terms of like norm make the best neighbors, and an early high floor saves work later. Of two whole tiles
    the lighter asks, as its terms have fewer contexts to look up.
    """
    places = np.argsort(np.argsort(-norms, kind="stable")).tolist()

    def wanted(home: int, number: int) -> bool:
        if places[number] > places[home] and home in whole and number in whole:
            return False
        light, heavy = sorted((norms.item(home), norms.item(number)))
        return not band or band.mixed in (home, number) or heavy <= band.ratio * light

    def turn(pair: tuple[int, int]) -> tuple[int, int]:
        gap = abs(places[pair[0]] - places[pair[1]])
        return gap, places[pair[0]] // max(gap, 1) % 2

    return sorted((pair for pair in product(homes, range(len(norms))) if wanted(*pair)), key=turn)


def join_run(
    vectors: Vectors,
    rows: range,
    tile_at: Callable[[int], Tile],
    measure: Measure,
    count: int,
    band: Band | None = None,
    threads: int = 1,
) -> list[tuple[range, Callable[[], Found]]]:
    """Search for consecutive terms. Return each tile's rows, and a function that sorts their neighbors."""
    homes = range(rows.start // TILE_TERMS, (rows.stop - 1) // TILE_TERMS + 1)
    tiles, groups = dict[int, Tile](), dict[int, _Group]()
    for home in homes:
        first, last = home * TILE_TERMS, min((home + 1) * TILE_TERMS, len(vectors))
        terms = np.arange(max(first, rows.start), min(last, rows.stop))
        if len(terms) == last - first:
            tiles[home] = tile_at(home)
        groups[home] = _Group(vectors, terms, measure, count, tiles.get(home))
    meetings, closed = _meetings(typical_norms(vectors), homes, set(tiles), band), _Best.closed()

    def meet(pair: tuple[int, int]) -> None:
        home, number = pair
        other = groups[number] if number != home and home in tiles and number in tiles else None
        with groups[home].lock, other.lock if other else nullcontext():  # always the lighter first
            groups[home].meet(tiles.get(number) or tile_at(number), number, other.best if other else closed)

    for done, _ in enumerate(map_threads(meet, meetings, threads)):
        advance(len(rows) * (done + 1) // len(meetings) - len(rows) * done // len(meetings))
    return [(group.rows, partial(group.best.found, count)) for group in groups.values()]
