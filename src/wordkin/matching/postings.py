"""Reads the postings of some terms: all their positions, those beside other words, or just a count."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, distinct, joined, run_starts
from wordkin.lookup.index import Index
from wordkin.lookup.position_lists import LONG_LIST, decoded_together
from wordkin.matching.query import ANY, Slot

_AROUND = np.array([-1, 0, 1])
_SHORT_LIST = 500  # taking this many positions whole is cheaper than searching them
_FEW_LISTS = 4
_MOST_TOGETHER = 1 << 17
_TERMS_KEPT = 8
_DENSE = 8  # where one word in this many is wanted, reading the segment is quicker than sorting


def frequency_of(index: Index, layer: str, terms: Sequence[int] | Array) -> int:
    frequencies = index.vocabulary(layer).stored_frequencies
    if len(terms) == 1:
        return int(frequencies.item(terms[0]))
    return int(frequencies.take(np.asarray(terms, np.int64)).sum())


def slot_frequency(index: Index, slot: Slot) -> int:
    return index.words if slot.layer == ANY else frequency_of(index, slot.layer, slot.terms)


def _local_positions(index: Index, number: int, layer: str, terms: Array) -> Array:
    segment = index.segment(number)
    if len(terms) == 1:
        return segment.positions(layer, terms.item())
    postings = segment.postings(layer)
    if postings.counts(terms).sum() * _DENSE > segment.words and layer != "contraction":
        wanted = np.zeros(len(postings), bool)
        wanted[terms] = True
        return np.flatnonzero(segment.translated(layer, wanted))
    if len(terms) <= _FEW_LISTS:
        return np.sort(np.concatenate([postings.of(term) for term in terms.tolist()]))
    return np.sort(postings.of_each(terms))


def _listed_together(index: Index, layer: str, places: dict[int, Array]) -> Array:
    """Decode the lists of some terms of each segment in one go, which is quicker for short ones."""
    packed = (index.segment(number).postings(layer).packed(terms) for number, terms in places.items())
    lists, lengths = zip(*packed, strict=True)
    segments = np.repeat(list(places), list(map(len, lengths)))
    counts = np.concatenate(lengths, dtype=np.int64)
    bases = index.bases.take(segments)
    positions = decoded_together(list(lists), counts, index.bases.take(segments + 1) - bases)
    positions += bases.repeat(counts)
    return positions if len(counts) == len(places) else np.sort(positions)


def _positions(index: Index, layer: str, terms: Sequence[int] | Array, start: int, stop: int) -> Array:
    vocabulary = index.vocabulary(layer)
    segments, numbers = vocabulary.places(terms[0]) if len(terms) == 1 else vocabulary.all_places(terms)
    first, last = index.bases.searchsorted((start, stop - 1), "right").tolist()
    places = {
        segment: numbers[low:high]
        for low, high in pairwise([*run_starts(segments).tolist(), len(segments)])
        if first - 1 <= (segment := segments.item(low)) < last
    }
    if places and frequency_of(index, layer, terms) < min(LONG_LIST * len(numbers), _MOST_TOGETHER):
        return _listed_together(index, layer, places)
    return joined([_local_positions(index, n, layer, terms) + index.bases[n] for n, terms in places.items()])


def positions_of(index: Index, layer: str, terms: Sequence[int] | Array, start: int, stop: int) -> Array:
    """Return the ascending positions of some terms, in the segments that touch a range."""
    find = partial(_positions, index, layer, terms, start, stop)
    if len(terms) != 1 or frequency_of(index, layer, terms) > _MOST_TOGETHER:
        return find()
    # The parts of a word's page each ask for the same word. A common one's lists are kept by its segments.
    return index.cache.get(positions_of, (layer, terms[0], start, stop), find, _TERMS_KEPT).copy()


def positions_beside(index: Index, layer: str, terms: Sequence[int], needles: Array) -> Array:
    """Return the terms' nearest positions on each side of each ascending needle, and maybe more.

    Only the segments near a needle are decoded, and a long list gives just a few positions for each.
    """
    cuts = needles.searchsorted(index.bases)
    holding = np.flatnonzero(cuts[1:] > cuts[:-1])
    pieces = []
    for term in terms:
        segments, numbers = index.vocabulary(layer).places(term)
        nearby = (segments.searchsorted(holding)[:, None] + _AROUND).clip(0, len(segments) - 1)
        for place in set(nearby.ravel().tolist()):
            segment = segments.item(place)
            positions, base = (
                index.segment(segment).positions(layer, numbers[place]),
                index.bases[segment],
            )
            local = (needles[cuts[segment] : cuts[segment + 1]] - base).astype(positions.dtype)
            if len(positions) > 3 * len(local) + _SHORT_LIST:
                # The first and the last may be the nearest for a needle in another segment.
                slots_near = np.append(positions.searchsorted(local)[:, None] + _AROUND, (0, len(positions)))
                positions = positions.take(slots_near, mode="clip")
            pieces.append(positions + base)
    return distinct(joined(pieces))


def count_within(index: Index, layer: str, terms: Sequence[int], starts: Array, stops: Array) -> Array:
    """Count the terms in each of some ascending, disjoint ranges, one segment's postings at a time."""
    counts, borders = np.zeros(len(starts), np.int64), np.array([starts, stops])
    firsts, lasts = stops.searchsorted(index.bases[:-1], "right"), starts.searchsorted(index.bases[1:])
    for term in terms:
        segments, numbers = index.vocabulary(layer).places(term)
        touched = firsts[segments] < lasts[segments]
        for number, local_term in zip(segments[touched].tolist(), numbers[touched].tolist(), strict=True):
            segment, part = index.segment(number), slice(firsts[number], lasts[number])
            positions = segment.positions(layer, local_term)
            local = np.minimum(np.maximum(borders[:, part] - index.bases[number], 0), segment.words)
            ranks = positions.searchsorted(local.astype(positions.dtype))
            counts[part] += ranks[1] - ranks[0]
    return counts
