"""How counts are spread over documents, and how much their bursts should lower our trust in them."""

from collections.abc import Iterable, Iterator

import numpy as np

from wordkin.arrays import Array, joined, run_starts
from wordkin.lookup.ranges import Ranges
from wordkin.matching.scope import Scope
from wordkin.structs import struct

# Which items, in which documents (or a scope's other `units`), how many times. No pair comes twice.
Cells = tuple[Array, Array, Array]


def cells_of(items: Array, documents: Array, counts: Array | None = None) -> Cells:
    """Count each item in each document, from occurrences or from partial counts, in any order."""
    keys = items.astype(np.int64) << 32 | documents
    if counts is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys, counts = keys[order], counts[order]
    starts = run_starts(keys)
    summed = (
        np.diff(starts, append=len(keys))
        if counts is None or not len(keys)
        else np.add.reduceat(counts, starts)
    )
    return keys[starts] >> 32, keys[starts] & 0xFFFFFFFF, summed


def whole_documents(units: Ranges, stretches: Iterable[tuple[int, Cells]]) -> Iterator[Cells]:
    """Join the cells of documents that lie in several stretches. Each stretch comes with its stop."""
    starts, held = units.starts, list[Cells]()
    for stop, (items, documents, counts) in stretches:
        following = int(starts.searchsorted(stop, "right")) - 1
        shared = np.logical_or.reduce([documents == at for at in (following, *(part[1][0] for part in held))])
        whole = np.flatnonzero(~shared)
        yield items.take(whole), documents.take(whole), counts.take(whole)
        held.append((items[shared], documents[shared], counts[shared]))
        items, documents, counts = cells_of(*(joined([part[at] for part in held]) for at in range(3)))
        ended = documents < following
        yield items[ended], documents[ended], counts[ended]
        held = [(items[~ended], documents[~ended], counts[~ended])] * bool((~ended).any())
    yield from held


@struct
class Spread:
    """For each of some items, its count in a scope and how unevenly the documents hold it."""

    counts: Array
    documents: Array
    variances: Array  # of the counts, if documents were drawn anew

    @classmethod
    def of(cls, scopes: Iterable[Scope], units: Ranges, size: int, cells: Iterable[Cells]) -> list["Spread"]:
        """The spread of `size` items in each of some scopes of one index."""
        sums = [(scope, scope.words_in(units), np.zeros((4, size))) for scope in scopes]
        for items, documents, counts in cells:
            for _, sizes, rows in sums:
                inside = np.flatnonzero(sizes.take(documents))
                own, times = items.take(inside), counts.take(inside).astype(float)
                words = sizes.take(documents.take(inside))
                for row, weights in zip(rows, (times, None, times * times, times * words), strict=True):
                    row += np.bincount(own, weights, size)
        spreads = []
        for scope, sizes, (counts, documents, squares, products) in sums:
            rates, drawn = counts / scope.words, np.count_nonzero(sizes)
            # Σ (count - rate × words)² over the documents
            residuals = squares - 2 * rates * products + rates**2 * np.square(sizes, dtype=float).sum()
            variances = residuals.clip(0) * drawn / max(drawn - 1, 1)
            spreads.append(cls(counts.astype(np.int64), documents.astype(np.int64), variances))
        return spreads


def burstiness(first: Spread, second: Spread) -> Array:
    """How many times as much two parts' counts vary as independent words would. It is at least 1."""
    return np.maximum((first.variances + second.variances) / np.maximum(first.counts + second.counts, 1), 1)
