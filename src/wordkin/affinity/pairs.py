"""Finds pairs: an occurrence of one term, then one of the other, with neither term between them."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, run_starts
from wordkin.matching.phrases import Occurrences, count_within, find, find_beside, known_frequency
from wordkin.matching.scope import Scope
from wordkin.matching.terms import Query

FIRST, SECOND, BOTH = 1, 2, 3
# A word is sampled, not listed, once it has this many times the other term's occurrences, plus the floor.
SAMPLING_FACTOR, SAMPLING_FLOOR = 6, 12_000
_LENGTH_BITS = 20
_LONGEST = (1 << _LENGTH_BITS) - 1


@dataclass(frozen=True)
class Marks:
    """The occurrences of two terms in one sequence. None lies inside another, so starts and ends ascend."""

    starts: Array
    ends: Array
    labels: Array  # FIRST, SECOND, or BOTH where the same words match both terms

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array | slice) -> "Marks":
        return Marks(self.starts[chosen], self.ends[chosen], self.labels[chosen])


@dataclass(frozen=True)
class Sample:
    """The occurrences of a common word that stand beside the other term. The rest can be in no pair."""

    query: Query
    label: int
    starts: Array

    def left_out(self, scope: Scope, starts: Array, stops: Array) -> Array:
        taken = self.starts.searchsorted(stops) - self.starts.searchsorted(starts)
        return count_within(scope.index, self.query, starts, stops) - taken


@dataclass(frozen=True)
class Scan:
    marks: Marks
    sample: Sample | None
    counts: tuple[int, int, int]  # of the first term, of the second, and of occurrences that match both


@dataclass(frozen=True)
class Pairs:
    earlier: Array  # the number of each pair's earlier mark; the later one follows it
    distances: Array  # negative where the second term comes first


def merge(first: Occurrences, second: Occurrences) -> Marks:
    """Where an occurrence lies inside one of the other term, only the longer counts."""
    plain = first.starts is first.ends and second.starts is second.ends

    def keys(found: Occurrences, label: int) -> Array:
        spans = (
            found.starts if plain else found.starts << _LENGTH_BITS | _LONGEST - (found.ends - found.starts)
        )
        return spans << 2 | label

    merged = np.concatenate([keys(first, FIRST), keys(second, SECOND)])
    merged.sort(kind="stable")  # which merges the two ascending runs in one pass
    spans, labels = merged >> 2, merged.astype(np.uint8) & BOTH
    if (twins := spans[1:] == spans[:-1]).any():
        labels[:-1][twins] = BOTH
        fresh = np.append(True, ~twins)
        spans, labels = spans[fresh], labels[fresh]
    if plain:
        return Marks(spans, spans, labels)
    starts = spans >> _LENGTH_BITS
    ends = starts + (_LONGEST - (spans & _LONGEST))
    return Marks(starts, ends, labels)[run_starts(np.maximum.accumulate(ends))]


def _with_margin(scope: Scope, segments: range, queries: tuple[Query, Query]) -> range:
    """A phrase that starts just before a run of segments can swallow an occurrence inside it."""
    longest = max(query.width for query in queries)
    start = max(0, scope.index.bases.item(segments.start) - longest + 1)
    return range(int(scope.index.bases.searchsorted(start, "right")) - 1, segments.stop)


def _sampled(scope: Scope, query: Query, others: Occurrences, start: int, stop: int) -> Occurrences:
    # Words next to the edge of a stretch may be the nearest for a term in another stretch or run.
    starts, stops = scope.stretches(start, stop)
    whole = scope.selection is None and stop - start == scope.index.words
    covered = others.starts if others.starts is others.ends else expand_ranges(others.starts, others.ends + 1)
    needles = distinct(joined([covered] if whole else [covered, starts, stops - 1]))
    found = find_beside(scope.index, query, Occurrences(needles, needles)).starts
    found = found[slice(*found.searchsorted([start, stop]))]
    found = found[scope.selection.contains(found)] if scope.selection else found
    return Occurrences(found, found)


def scan(scope: Scope, first: Query, second: Query, segments: range | None = None) -> Scan:
    """The marks that start in a run of segments, or anywhere. The cost follows the rarer term."""
    index, queries = scope.index, (first, second)
    start, stop = (0, index.words) if segments is None else index.bases[[segments.start, segments.stop]]
    margin = None if segments is None else _with_margin(scope, segments, queries)
    known = [known_frequency(index, query) or 0 for query in queries]  # phrases are always listed
    common = int(known[1] > known[0])
    rare, sample = find(index, queries[1 - common], scope.selection, margin), None
    if set(first.phrases) == set(second.phrases):
        other = rare
    elif known[common] > SAMPLING_FACTOR * len(rare) + SAMPLING_FLOOR:
        other = _sampled(scope, queries[common], rare, start, stop)
        sample = Sample(queries[common], (FIRST, SECOND)[common], other.starts)
    else:
        other = find(index, queries[common], scope.selection, margin)
    marks = merge(rare, other) if common else merge(other, rare)
    if segments is not None:
        marks = marks[int(marks.starts.searchsorted(start)) :]
    *alone, both = (int(np.count_nonzero(marks.labels == label)) for label in (FIRST, SECOND, BOTH))
    if sample and scope.selection is None and segments is None:
        alone[common] += known[common] - len(other)
    elif sample:
        alone[common] += int(sample.left_out(scope, *scope.stretches(start, stop)).sum())
    return Scan(marks, sample, (alone[0] + both, alone[1] + both, both))


def in_one_passage(scope: Scope, marks: Marks, earlier: Array) -> Array:
    return marks.ends[earlier + 1] < scope.passages(marks.starts[earlier])[1]


def pair_up(scope: Scope, marks: Marks) -> Pairs:
    """Successive marks of different terms. Marks that overlap are no pair."""
    earlier = np.flatnonzero(marks.labels[:-1] | marks.labels[1:] == BOTH)
    forward = (marks.labels[earlier] & FIRST & marks.labels[1:][earlier] >> 1).view(bool)
    lasts, firsts = marks.ends[earlier], marks.starts[1:][earlier]
    if scope.selection:
        lasts, firsts = scope.selection.joined(lasts), scope.selection.joined(firsts)
    gaps = firsts - lasts
    kept = gaps > 0
    if scope.ordered:
        kept &= forward
    if scope.within != "corpus":
        kept &= in_one_passage(scope, marks, earlier)
    return Pairs(earlier[kept], np.where(forward, gaps, -gaps)[kept])
