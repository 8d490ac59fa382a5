"""Finds the pairs of two terms: the nearest ones, with neither term between, or all at some distances."""

from collections.abc import Iterator

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, run_starts
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.postings import count_within, positions_beside
from wordkin.matching.scope import Scope, in_one_passage
from wordkin.matching.spans import Spans
from wordkin.structs import struct

FIRST, SECOND, BOTH = 1, 2, 3
# A word is sampled, not listed, once it has this many times the other term's occurrences, plus the floor.
SAMPLING_FACTOR, SAMPLING_FLOOR = 6, 12_000
_MOST_SAMPLED_TERMS = 64  # each is searched on its own
_SPANS_AT_ONCE = 1 << 16
_LENGTH_BITS = 20
_LONGEST = (1 << _LENGTH_BITS) - 1


@struct
class MergedSpans:
    """The occurrences of two terms in one sequence. None lies inside another, so starts and ends ascend."""

    starts: Array
    ends: Array
    labels: Array  # FIRST, SECOND, or BOTH where the same words match both terms
    single: bool = False  # each is one word

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array | slice) -> "MergedSpans":
        return MergedSpans(self.starts[chosen], self.ends[chosen], self.labels[chosen], self.single)


@struct
class Sample:
    """Of a very common word, only the occurrences next to the other term's. The rest can be in no pair."""

    unit: str
    terms: tuple[int, ...]
    label: int
    starts: Array

    def left_out(self, scope: Scope, starts: Array, stops: Array) -> Array:
        taken = self.starts.searchsorted(stops) - self.starts.searchsorted(starts)
        return count_within(scope.index, self.unit, self.terms, starts, stops) - taken


@struct
class Scan:
    """The occurrences of two terms that can be in a nearest pair, and the frequencies of both."""

    labeled: MergedSpans
    sample: Sample | None
    counts: tuple[int, int, int]  # of the first term, of the second, and of occurrences that match both


@struct
class Pairs:
    earlier: Array  # the number of each pair's earlier span; the later one follows it
    distances: Array  # negative where the second term comes first


def merge(first: Spans, second: Spans) -> MergedSpans:
    """Merge the spans of two terms. Where one lies inside another, only the longer counts."""
    plain = first.single and second.single

    def keys(found: Spans, label: int) -> Array:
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
        return MergedSpans(spans, spans, labels, True)
    starts = spans >> _LENGTH_BITS
    ends = starts + (_LONGEST - (spans & _LONGEST))
    return MergedSpans(starts, ends, labels)[run_starts(np.maximum.accumulate(ends))]


def _with_margin(segments: range, first: Matches, second: Matches) -> range:
    """Extend a run of segments backward: a phrase that starts there can swallow an occurrence inside it."""
    bases, longest = first.index.bases, max(first.query.width, second.query.width)
    start = max(0, bases.item(segments.start) - longest + 1)
    return range(int(bases.searchsorted(start, "right")) - 1, segments.stop)


def _sampled(scope: Scope, unit: str, terms: tuple[int, ...], others: Spans, start: int, stop: int) -> Spans:
    # Words next to the edge of a stretch may be the nearest for a term in another stretch or run.
    starts, stops = scope.stretches(start, stop)
    whole = scope.selection is None and stop - start == scope.index.words
    needles = others.covered() if whole else distinct(joined([others.covered(), starts, stops - 1]))
    return scope.kept(
        Spans.of_words(positions_beside(scope.index, unit, terms, needles)).starting_in(start, stop)
    )


def scan(first: Matches, second: Matches, segments: range | None = None) -> Scan:
    """Find and merge the spans that start in a run of segments, or anywhere. The cost follows the rarer."""
    scope, index, both_terms = first.scope, first.index, (first, second)
    start, stop = (0, index.words) if segments is None else index.bases[[segments.start, segments.stop]]
    margin = None if segments is None else _with_margin(segments, first, second)
    known = [matches.corpus_frequency or 0 for matches in both_terms]  # phrases are always listed
    common = int(known[1] > known[0])
    rare, sample = both_terms[1 - common].in_segments(margin), None
    unit, terms = both_terms[common].unit, both_terms[common].single_words or ()
    if terms and set(terms) == set(both_terms[1 - common].single_words or ()):
        other = rare
    elif known[common] > SAMPLING_FACTOR * len(rare) + SAMPLING_FLOOR and len(terms) <= _MOST_SAMPLED_TERMS:
        other = _sampled(scope, unit, terms, rare, start, stop)
        sample = Sample(unit, terms, (FIRST, SECOND)[common], other.starts)
    else:
        other = both_terms[common].in_segments(margin)
    labeled = merge(rare, other) if common else merge(other, rare)
    if segments is not None:
        labeled = labeled[int(labeled.starts.searchsorted(start)) :]
    *alone, both = (int(np.count_nonzero(labeled.labels == label)) for label in (FIRST, SECOND, BOTH))
    if sample and scope.selection is None and segments is None:
        alone[common] += known[common] - len(other)
    elif sample:
        alone[common] += int(sample.left_out(scope, *scope.stretches(start, stop)).sum())
    return Scan(labeled, sample, (alone[0] + both, alone[1] + both, both))


def absent_term(first: Matches, second: Matches, counts: tuple[int, ...]) -> Matches | None:
    """Return a term that does not occur. One that is only found inside the other is not absent."""
    unseen = (matches for matches, count in zip((first, second), counts, strict=False) if not count)
    return next((matches for matches in unseen if not matches.count), None)


def pair_up(scope: Scope, labeled: MergedSpans, ordered: bool, farthest: int | None = None) -> Pairs:
    """Return the nearest pairs: successive spans of different terms, inside the scope's border.

    Spans that overlap are no pair.
    """
    earlier = np.flatnonzero(labeled.labels[:-1] | labeled.labels[1:] == BOTH)
    forward = (labeled.labels[earlier] & FIRST & labeled.labels[1:][earlier] >> 1).view(bool)
    lasts, firsts = labeled.ends[earlier], labeled.starts[1:][earlier]
    if scope.pair_border == "corpus" and scope.selection:
        lasts, firsts = scope.selection.joined(lasts), scope.selection.joined(firsts)
    gaps = firsts - lasts
    kept = (gaps > 0) & forward if ordered else gaps > 0
    if farthest is not None:
        near = np.flatnonzero(kept & (gaps <= farthest))
        earlier, forward, lasts, gaps, kept = (
            earlier[near],
            forward[near],
            lasts[near],
            gaps[near],
            kept[near],
        )
    if scope.pair_border != "corpus":
        kept &= scope.in_one_passage(scope.pair_border, lasts, lasts + gaps)
    return Pairs(earlier[kept], np.where(forward, gaps, -gaps)[kept])


def pairs_apart(
    index: Index, earlier: Spans, later: Spans, distances: tuple[int, int], border: str
) -> Iterator[tuple[Spans, Spans]]:
    """Yield batches of all pairs in a range of distances, nearest or not, in one "sentence" or "document".

    A batch has each pair's span of `earlier`, and its span of `later`. The cost follows the rarer term.
    """
    closest, farthest = distances
    for start in range(0, min(len(earlier), len(later)), _SPANS_AT_ONCE):
        rare = np.arange(start, min(start + _SPANS_AT_ONCE, len(earlier), len(later)))
        if len(earlier) <= len(later):
            lows, highs = later.starts.searchsorted(earlier.ends[rare] + [[closest], [farthest + 1]])
            one, other = earlier[np.repeat(rare, highs - lows)], later[expand_ranges(lows, highs)]
        else:
            lows, highs = earlier.ends.searchsorted(later.starts[rare] - [[farthest], [closest - 1]])
            one, other = earlier[expand_ranges(lows, highs)], later[np.repeat(rare, highs - lows)]
        kept = in_one_passage(index, border, one.ends, other.starts)
        yield one[kept], other[kept]
