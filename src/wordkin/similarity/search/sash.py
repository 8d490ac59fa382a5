"""SASH, the spatial approximation sample hierarchy (Houle and Sakuma), as Gorman and Curran used it."""

import math
import time
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, read_only, run_starts
from wordkin.options.search import SearchOptions
from wordkin.similarity.measures import Measure
from wordkin.similarity.search.pair_kernels import adopt, descend
from wordkin.similarity.search.pairwise import comparing, without_selves
from wordkin.similarity.search.vectors import Found, Vectors
from wordkin.stopping import checkpoint
from wordkin.structs import struct
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance

_WIDTH_PER_NEIGHBOR = 4
_CHUNK_TERMS = 2048
_CHUNK_KEYS = 1 << 20
_LOWER_TERM_WINS = 0xFFFFFFFF


@struct
class Sash:
    order: Array  # the terms, level by level from the root
    borders: Array  # where each level starts in `order`, and where the last one ends
    children: Array  # a row for each term, which ends in -1
    orphan_seconds: float = 0.0

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Sash":
        return cls(arrays["order"], arrays["borders"], arrays["children"])

    def arrays(self) -> dict[str, Array]:
        return {"order": self.order, "borders": self.borders, "children": self.children}


def level_borders(terms: int, children: int) -> Array:
    """Return where each level starts: a root, up to `children` terms, then levels that double."""
    levels = 1
    while children * (2**levels - 1) < terms - 1:
        levels += 1
    below_root = [-(-(terms - 1) * (2**level - 1) // (2**levels - 1)) for level in range(levels + 1)]
    return np.unique([0, *(1 + count for count in below_root)])


def _ordering(vectors: Vectors, options: SearchOptions) -> Array:
    if options.sash_order == "random":
        return np.random.default_rng(options.seed).permutation(len(vectors))
    sizes = np.diff(vectors.rows.offsets).astype(np.float64)
    if fold := options.fold:
        sizes = np.where(sizes > fold, fold * fold / np.maximum(sizes, 1), sizes)
    # Truncated vectors tie in size, so the seed still has a say.
    shuffled = np.random.default_rng(options.seed).permutation(len(vectors))
    return shuffled[np.argsort(-sizes[shuffled], kind="stable")]


class _Builder:
    def __init__(self, vectors: Vectors, measure: Measure, options: SearchOptions, threads: int) -> None:
        self.vectors, self.measure, self.options, self.threads = vectors, measure, options, threads
        self.order = _ordering(vectors, options).astype(np.int32)
        self.borders = level_borders(len(vectors), options.children)
        self.children = np.full((len(vectors), options.children), -1, np.int32)
        self.child_counts = np.zeros(len(vectors), np.int32)
        self.homed = np.zeros(len(vectors), bool)
        self.orphan_seconds = 0.0

    def _nearest_above(self, terms: Array, level: int, width: int) -> tuple[Array, Array]:
        """Return each term's nearest `width` in the level above, and the bits of their scores."""
        checkpoint()
        widths = np.minimum(np.diff(self.borders[: level + 1]), width)
        # Each term breaks ties its own way. Otherwise all that share no context ask for the same parents.
        salts = terms.astype(np.int64) * 0x9E3779B1 & 0x7FFFFFFF | 0x80000000
        keys = np.zeros((len(terms), widths[-1]), np.uint64)
        root, children = int(self.order[0]), read_only(self.children)
        descend(*comparing(self.vectors, self.measure), terms, salts, root, children, widths, True, keys)
        keys = np.sort(keys, axis=1)[:, ::-1]
        parents = keys.astype(np.uint32) ^ salts[:, None].astype(np.uint32)
        return np.where(keys > 0, parents.astype(np.int32), np.int32(-1)), (keys >> np.uint64(32)).astype(
            np.int64
        )

    def _chunks(self, terms: Array, width: int) -> list[Array]:
        size = max(1, min(_CHUNK_TERMS, _CHUNK_KEYS // width, -(-len(terms) // self.threads)))
        return [terms[start : start + size] for start in range(0, len(terms), size)]

    def _connect(self, terms: Array, level: int, wanted: int) -> None:
        asked = []
        chunks = self._chunks(terms, wanted)
        for answer in map_threads(
            lambda chunk: self._nearest_above(chunk, level, wanted), chunks, self.threads
        ):
            asked.append(answer)
            advance(len(answer[0]))
        parents, scores = (np.concatenate(column) for column in zip(*asked, strict=True))
        applicants = np.repeat(terms, parents.shape[1])[parents.ravel() >= 0]
        parents, scores = parents[parents >= 0], scores[parents >= 0]
        ranking = np.lexsort((applicants, -scores, parents))
        parents, applicants = parents[ranking], applicants[ranking]
        starts = run_starts(parents)
        places = np.arange(len(parents)) - np.repeat(starts, np.diff(starts, append=len(parents)))
        accepted = places < self.options.children
        self.children[parents[accepted], places[accepted]] = applicants[accepted]
        np.add.at(self.child_counts, parents[accepted], 1)
        self.homed[applicants[accepted]] = True

    def _place_orphans(self, terms: Array, level: int) -> None:
        width = self.options.sash_parents
        while len(orphans := terms[~self.homed[terms]]):
            width *= 2
            chunks = self._chunks(orphans, width)

            def search(chunk: Array, width: int = width) -> Array:
                return self._nearest_above(chunk, level, width)[0]

            # These searches end at the level above, so they never see the edges that are being added.
            for chunk, found in zip(
                chunks, map_threads(search, chunks, self.threads, 2 * self.threads), strict=True
            ):
                adopt(chunk, found, self.children, self.child_counts, self.homed)

    def build(self) -> Sash:
        for level, (start, stop) in enumerate(pairwise(self.borders[1:]), 1):
            terms, above = self.order[start:stop], start - self.borders[level - 1]
            # Rounding can make a level a little over twice the one above. Leave room for every orphan.
            self._connect(
                terms, level, min(self.options.sash_parents, self.options.children * above // len(terms))
            )
            began = time.perf_counter()
            self._place_orphans(terms, level)
            self.orphan_seconds += time.perf_counter() - began
        return Sash(self.order, self.borders, self.children, self.orphan_seconds)


def build_sash(vectors: Vectors, measure: Measure, options: SearchOptions, threads: int) -> Sash:
    return _Builder(vectors, measure, options, threads).build()


def query_widths(sash: Sash, options: SearchOptions, count: int) -> Array:
    sizes = np.diff(sash.borders)
    width = max(count, options.sash_width or _WIDTH_PER_NEIGHBOR * count)
    widths = np.full(len(sizes), width)
    if options.sash_query == "geometric":
        above_last = np.arange(len(sizes))[::-1]
        shrunk = np.ceil(width ** (1 - above_last / math.log2(max(len(sash.order), 2))))
        widths = np.maximum(shrunk, options.sash_parents * options.children // 2)
    return np.minimum(widths + 1, sizes).astype(np.int64)  # one more, for the query itself


def search_sash(
    sash: Sash, vectors: Vectors, terms: Array, measure: Measure, options: SearchOptions, count: int
) -> Found:
    keys = np.zeros((len(terms), count + 1), np.uint64)
    comparisons = descend(
        *comparing(vectors, measure),
        terms.astype(np.int32),
        np.full(len(terms), _LOWER_TERM_WINS),
        int(sash.order[0]),
        read_only(sash.children),
        query_widths(sash, options, count),
        False,
        keys,
    )
    return without_selves(keys, count, comparisons)
