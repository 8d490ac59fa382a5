"""Which tiles the join compares, and in what order."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.search.tiles import tile_count, tile_of, tile_rows
from wordkin.similarity.search.vectors import Vectors


class Band(NamedTuple):
    """Which tiles are compared. Terms of very unlike norms are seldom neighbors."""

    ratio: float  # the greatest between their typical norms
    mixed: int | None  # a tile with terms of all norms, which is compared with every other


class Meeting(NamedTuple):
    asking: int  # the tile that the queries are from
    asked: int
    mutual: bool  # whether the asked tile's terms get their neighbors from it too

    @property
    def served(self) -> set[int]:
        return {self.asking, self.asked} if self.mutual else {self.asking}


def _typical_norms(vectors: Vectors) -> Array:
    spans = (tile_rows(vectors, number) for number in range(tile_count(vectors)))
    return np.array([np.median(vectors.norms[rows.start : rows.stop]) for rows in spans], np.float64)


def norm_ratios(vectors: Vectors, mixed: int | None) -> Array:
    """Return, for each two tiles, the ratio that a band needs to compare them."""
    norms = np.maximum(_typical_norms(vectors), 1e-30)
    ratios: Array = np.maximum.outer(norms, norms) / np.minimum.outer(norms, norms)
    if mixed is not None:
        ratios[mixed] = ratios[:, mixed] = 1
    return ratios


def meetings_of(vectors: Vectors, rows: range, band: Band | None) -> list[Meeting]:
    """Return the meetings that find the neighbors of some rows.

    They run from heavy tiles to light ones, so that in a band a tile is finished soon after it is begun.
    Each tile begins with itself, as an early high floor saves work later. Of two whole tiles the lighter
    asks, as its terms have fewer contexts to look up.
    """
    homes = range(tile_of(rows.start), tile_of(rows.stop - 1) + 1)
    whole = {home for home in homes if (own := tile_rows(vectors, home))[0] in rows and own[-1] in rows}
    places = np.argsort(np.argsort(-_typical_norms(vectors), kind="stable")).tolist()
    wanted = norm_ratios(vectors, band.mixed) <= band.ratio if band else np.ones((len(places),) * 2, bool)
    pairs = sorted(product(homes, range(len(places))), key=lambda pair: places[pair[0]] + places[pair[1]])
    meetings = dict[Meeting, None]()
    for asking, asked in pairs:
        mutual = asking != asked and asking in whole and asked in whole
        if wanted[asking, asked] and not (mutual and places[asked] > places[asking]):
            meeting = Meeting(asking, asked, mutual)
            meetings |= dict.fromkeys([*(Meeting(tile, tile, False) for tile in meeting.served), meeting])
    return list(meetings)


def most_unfinished(meetings: list[Meeting]) -> int:
    """Return the most tiles that are begun and not finished at any one time."""
    lasts = {tile: turn for turn, meeting in enumerate(meetings) for tile in meeting.served}
    unfinished, most = set[int](), 0
    for turn, meeting in enumerate(meetings):
        unfinished |= meeting.served
        most = max(most, len(unfinished))
        unfinished -= {tile for tile in meeting.served if lasts[tile] == turn}
    return most


class Agenda:
    """Hands meetings to threads, so that no two of them serve one tile at a time."""

    def __init__(self, meetings: list[Meeting]) -> None:
        self._pending, self._busy, self._changed = list(meetings), set[int](), threading.Condition()
        self._left = Counter(tile for meeting in meetings for tile in meeting.served)

    def _first_free(self) -> Meeting | None:
        return next((meeting for meeting in self._pending if not meeting.served & self._busy), None)

    @contextmanager
    def next(self) -> Iterator[tuple[Meeting, list[int]]]:
        """Hold the first meeting whose tiles are free. With it come the tiles whose last meeting it is."""
        with self._changed:
            while not (meeting := self._first_free()):
                self._changed.wait()
            self._pending.remove(meeting)
            self._busy |= meeting.served
            self._left.subtract(meeting.served)
            finished = [tile for tile in meeting.served if not self._left[tile]]
        try:
            yield meeting, finished
        finally:
            with self._changed:
                self._busy -= meeting.served
                self._changed.notify_all()
