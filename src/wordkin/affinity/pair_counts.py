"""Summarizes the pairs in a run of segments, and joins such summaries exactly.

A local query is one run. Everything here is a whole number, so how the corpus is cut changes nothing.
"""

import numpy as np

from wordkin.arrays import Array, joined, offsets_of, run_starts, tally
from wordkin.cooccurrence.pairs import BOTH, FIRST, SECOND, MergedSpans, Pairs, Scan, pair_up, scan
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.structs import struct, unlocked_property

# The distances up to which pairs are tested. They are fixed, so that the correction for five holds.
TESTED = np.array([1, 5, 50, 500, 5000])
CLOSE = 50  # pairs at most this far apart are "close"
_STRETCHES = 100  # a document with more than one part in so many of the text is cut into stretches


@struct
class Histogram:
    distances: Array  # signed, ascending, distinct
    counts: Array

    def up_to(self, limits: Array) -> Array:
        """The number of pairs at most each limit apart. Row 0 has the positive distances, row 1 the rest."""
        running, zero = offsets_of(self.counts), self.distances.searchsorted(0)
        after, before = self.distances.searchsorted(limits, "right"), self.distances.searchsorted(-limits)
        return np.array([running[after] - running[zero], running[zero] - running[before]])


@struct
class Summary:
    counts: tuple[int, int, int]  # as in a Scan
    histogram: Histogram
    inside: Histogram  # the pairs that lie in one passage
    stretches: Array  # columns of `_stretch_counts`
    passages: Array  # columns of `_shapes`, for the passages that end inside the run
    open_passages: Array  # columns of `_passage_counts`, for those that another run shares
    edges: MergedSpans  # the first span and the last

    @unlocked_property
    def clusters(self) -> tuple[Array, Array]:
        """Counts of pairs up to each tested distance: one table by document, and one by stretch of text."""
        documents, counts = self.stretches[0], self.stretches[2:]
        return np.add.reduceat(counts, run_starts(documents), axis=1), counts


def _summed(table: Array, keys: int) -> Array:
    """Add up the columns that agree in their first rows."""
    if not table.shape[1]:
        return table
    table = table[:, np.lexsort(table[:keys][::-1])]
    fresh = np.flatnonzero(np.append(True, (table[:keys, 1:] != table[:keys, :-1]).any(axis=0)))
    return np.concatenate([table[:keys, fresh], np.add.reduceat(table[keys:], fresh, axis=1)])


def arrangements(first: Array | float, second: Array | float, both: Array | float) -> Array:
    """Count the possible pairs in order, and reversed, given how often each term and both occur."""
    forward = first * second - both
    return np.array([forward, forward - both * (both - 1)])


def _shapes(counts: Array) -> Array:
    """Return what the document baseline needs: rows of length, occurrences and the two `arrangements`."""
    starts, stops, first, second, both, surplus = counts
    total = first + second - both
    lengths = np.maximum(stops - starts - surplus, total)  # a phrase is shuffled as one word
    shapes = np.array([lengths, total, *arrangements(first, second, both)])
    return shapes[:, shapes[2] > 0]


def _passage_counts(scope: Scope, found: Scan, start: int, stop: int) -> Array:
    """Return a column for each passage that holds both terms.

    The rows are its start and stop, the three counts of a Scan, and the words of phrases after their first.
    """
    labeled = found.labeled
    # Only a passage in which two successive spans differ holds both terms. Another run may complete
    # the passages at the two ends.
    turns = np.flatnonzero(labeled.labels[:-1] | labeled.labels[1:] == BOTH)
    starts, stops = scope.passages(labeled.starts[turns])
    held = labeled.starts[turns + 1] < stops
    starts, stops = starts[held], stops[held]
    if len(labeled) and stop - start < scope.index.words:
        (head, tail), (head_stop, tail_stop) = scope.passages(labeled.starts[[0, -1]])
        starts, stops = np.r_[head, starts, tail], np.r_[head_stop, stops, tail_stop]
    fresh = run_starts(starts)
    starts, stops = starts[fresh], stops[fresh]
    lows, highs = labeled.starts.searchsorted(starts), labeled.starts.searchsorted(stops)

    def total(values: Array) -> Array:
        running = offsets_of(values)
        return running[highs] - running[lows]

    first, second = total(labeled.labels & FIRST), total(labeled.labels >> 1)
    both = first + second - (highs - lows)
    if found.sample:
        counts = second if found.sample.label == SECOND else first
        counts += found.sample.left_out(scope, np.maximum(starts, start), np.minimum(stops, stop))
    surplus = np.zeros_like(both) if labeled.single else total(labeled.ends - labeled.starts)
    return np.array([starts, stops, first, second, both, surplus])


def _stretch_counts(scope: Scope, positions: Array, distances: Array) -> Array:
    """Return a column for each stretch of text with pairs, given their ascending positions.

    The rows are its document's start, its own start, and its pairs up to each tested distance.
    """
    documents = scope.index.document_bounds(positions)[0]
    size = max(scope.words // _STRETCHES, 1)
    starts = documents + (positions - documents) // size * size
    firsts = run_starts(starts)
    counts = np.add.reduceat(np.abs(distances) <= TESTED[:, None], firsts, axis=1, dtype=np.uint32)
    return np.concatenate([[documents[firsts], starts[firsts]], counts])


def _histograms(scope: Scope, labeled: MergedSpans, pairs: Pairs) -> tuple[Histogram, Histogram, Array]:
    """Return the `histogram`, `inside` and `stretches` of a Summary."""
    starts = labeled.starts[pairs.earlier]
    histogram = inside = Histogram(*tally(pairs.distances.copy()))
    if scope.pair_border == "corpus":
        whole = scope.in_one_passage("document", starts, labeled.ends[pairs.earlier + 1])
        inside = Histogram(*tally(pairs.distances[whole]))
    return histogram, inside, _stretch_counts(scope, starts, pairs.distances)


def summarize(first: Matches, second: Matches, ordered: bool, segments: range | None = None) -> Summary:
    """Summarize the pairs in a run of segments, or in the whole corpus."""
    scope, bases = first.scope, first.index.bases
    start, stop = (0, scope.index.words) if segments is None else bases[[segments.start, segments.stop]]
    found = scan(first, second, segments)
    pairs = pair_up(scope, found.labeled, ordered)
    counts = _passage_counts(scope, found, start, stop)
    shared = (counts[0] < start) | (counts[1] > stop)
    return Summary(
        found.counts,
        *_histograms(scope, found.labeled, pairs),
        _summed(_shapes(counts[:, ~shared]), 2),
        counts[:, shared],
        found.labeled[np.array([0, -1] if len(found.labeled) else [], np.int64)],
    )


def _added(histograms: list[Histogram]) -> Histogram:
    rows = joined([part.distances for part in histograms]), joined([part.counts for part in histograms])
    return Histogram(*_summed(np.array(rows), 1))


def combine(scope: Scope, runs: list[Summary], ordered: bool) -> Summary:
    """Return the summary of the whole corpus, from those of its runs in order."""
    edges = MergedSpans(
        joined([run.edges.starts for run in runs]),
        joined([run.edges.ends for run in runs]),
        joined([run.edges.labels for run in runs], np.uint8),
    )
    # Each run gave two edges. Only the last of one run and the first of the next are neighbors.
    pairs = pair_up(scope, edges, ordered)
    across = pairs.earlier % 2 == 1
    bridges = Pairs(pairs.earlier[across], pairs.distances[across])
    histogram, inside, stretches = _histograms(scope, edges, bridges)
    shared = _summed(np.concatenate([run.open_passages for run in runs], axis=1), 2)
    first, second, both = (sum(run.counts[place] for run in runs) for place in range(3))
    return Summary(
        (first, second, both),
        _added([histogram, *(run.histogram for run in runs)]),
        _added([inside, *(run.inside for run in runs)]),
        _summed(np.concatenate([stretches, *(run.stretches for run in runs)], axis=1), 2),
        _summed(np.concatenate([_shapes(shared), *(run.passages for run in runs)], axis=1), 2),
        shared[:, :0],
        edges[:0],
    )
