"""Where a query occurs."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, distinct, joined, run_starts
from wordkin.lookup.index import Index
from wordkin.matching.terms import Query, Slot
from wordkin.matching.where import Selection

_AROUND = np.array([-1, 0, 1])
_SHORT_LIST = 500  # taking this many positions whole is cheaper than searching them


@dataclass(frozen=True)
class Occurrences:
    """Spans of words, each inside one document. They may overlap ("a a" in "a a a"), but none lies
    inside another, so both `starts` and `ends` strictly ascend."""

    starts: Array
    ends: Array  # the last word of each

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array | slice) -> "Occurrences":
        starts = self.starts[chosen]  # single words share one array, and callers rely on that for speed
        return Occurrences(starts, starts if self.starts is self.ends else self.ends[chosen])


def _slot_frequency(index: Index, slot: Slot) -> int:
    frequencies = index.vocabulary(slot.layer).frequencies
    return sum(frequencies.item(term) for term in slot.terms)


def _slot_positions(index: Index, slot: Slot, start: int, stop: int) -> Array:
    """The positions of a slot's terms in the segments that touch a range."""
    first, last = index.bases.searchsorted((start, stop - 1), "right").tolist()
    pieces, owners = [], []
    for term in slot.terms:
        segments, numbers = index.vocabulary(slot.layer).places(term)
        for segment, number in zip(segments.tolist(), numbers.tolist(), strict=True):
            if first - 1 <= segment < last:
                # A view would keep the segment's file open.
                pieces.append(index.segment(segment).positions(slot.layer, number).copy())
                owners.append(segment)
    positions = index.bases.take(owners).repeat([len(piece) for piece in pieces])
    positions += np.concatenate(pieces) if pieces else 0
    return positions if len(slot.terms) == 1 else np.sort(positions, kind="stable")


def _phrase(index: Index, slots: tuple[Slot, ...], start: int, stop: int) -> Occurrences:
    """Start from the rarest word, and look the others up in the token stream."""
    steps = [sum(slot.width for slot in slots[:number]) for number in range(len(slots) + 1)]
    anchor, *others = sorted(range(len(slots)), key=lambda number: _slot_frequency(index, slots[number]))
    starts = _slot_positions(index, slots[anchor], start + steps[anchor], stop + steps[anchor])
    if steps[-1] == 1:
        return Occurrences(starts, starts)
    starts = starts - steps[anchor]
    starts = starts[slice(*starts.searchsorted([start, stop]))]
    for number in others:
        slot, at = slots[number], starts + steps[number]
        if slot.layer == "contraction":
            starts = starts[np.isin(at, _slot_positions(index, slot, start, stop + steps[-1]))]
        else:
            starts = starts[np.isin(index.terms_at(at, slot.layer), slot.terms)]
    found = Occurrences(starts, starts + (steps[-1] - 1))
    return found[index.documents.containing(found.starts) == index.documents.containing(found.ends)]


def _union(parts: list[Occurrences]) -> Occurrences:
    """Where one alternative lies inside another ("war|civil war"), only the longer counts."""
    starts, ends = joined([part.starts for part in parts]), joined([part.ends for part in parts])
    if all(part.starts is part.ends for part in parts):
        starts = distinct(starts)
        return Occurrences(starts, starts)
    merged = Occurrences(starts, ends)[np.lexsort((-ends, starts))]
    return merged[run_starts(np.maximum.accumulate(merged.ends))]


def find(
    index: Index, query: Query, selection: Selection | None = None, segments: range | None = None
) -> Occurrences:
    """All occurrences, or those that lie in the chosen documents and start in a run of segments."""
    start, stop = (0, index.words) if segments is None else index.bases[[segments.start, segments.stop]]
    # An alternative that starts just before the range can swallow one inside it.
    parts = [_phrase(index, slots, max(0, start - query.width + 1), stop) for slots in query.phrases]
    found = parts[0] if len(parts) == 1 else _union(parts)
    if segments is not None:
        found = found[slice(*found.starts.searchsorted([start, stop]))]
    return found[selection.contains(found.starts)] if selection else found


def _single_words(query: Query) -> list[Slot] | None:
    slots = [phrase[0] for phrase in query.phrases if len(phrase) == 1 and phrase[0].layer == query.unit]
    return slots if len(slots) == len(query.phrases) else None


def known_frequency(index: Index, query: Query) -> int | None:
    """The frequency in the whole corpus where the vocabulary tells it: for words, but not for phrases."""
    slots = _single_words(query)
    if slots is None:
        return None
    return _slot_frequency(index, Slot(query.unit, tuple({term for slot in slots for term in slot.terms})))


def find_beside(index: Index, query: Query, others: Occurrences) -> Occurrences:
    """Some occurrences, among them the last to start before each of `others` and the first to end after it.

    For words, the cost follows the number of `others`, however common the query is.
    """
    slots = _single_words(query)
    if slots is None:
        return find(index, query)
    needles = others.starts if others.starts is others.ends else np.sort(joined([others.starts, others.ends]))
    cuts = needles.searchsorted(index.bases)
    holding = np.flatnonzero(cuts[1:] > cuts[:-1])
    pieces = []
    for term in {term for slot in slots for term in slot.terms}:
        segments, numbers = index.vocabulary(query.unit).places(term)
        nearby = (segments.searchsorted(holding)[:, None] + _AROUND).clip(0, len(segments) - 1)
        for place in set(nearby.ravel().tolist()):
            segment = segments.item(place)
            positions, base = (
                index.segment(segment).positions(query.unit, numbers[place]),
                index.bases[segment],
            )
            local = (needles[cuts[segment] : cuts[segment + 1]] - base).astype(positions.dtype)
            if len(positions) > 3 * len(local) + _SHORT_LIST:
                # The first and the last may be the nearest for a needle in another segment.
                slots_near = np.append(positions.searchsorted(local)[:, None] + _AROUND, (0, len(positions)))
                positions = positions.take(slots_near, mode="clip")
            pieces.append(positions + base)
    starts = distinct(joined(pieces))
    return Occurrences(starts, starts)


def count_within(index: Index, query: Query, starts: Array, stops: Array) -> Array:
    """How many occurrences start in each of some ascending, disjoint ranges. Words are not even listed."""
    slots = _single_words(query)
    if slots is None:
        found = find(index, query).starts
        return found.searchsorted(stops) - found.searchsorted(starts)
    counts, borders = np.zeros(len(starts), np.int64), np.array([starts, stops])
    firsts, lasts = stops.searchsorted(index.bases[:-1], "right"), starts.searchsorted(index.bases[1:])
    for term in {term for slot in slots for term in slot.terms}:
        segments, numbers = index.vocabulary(query.unit).places(term)
        touched = firsts[segments] < lasts[segments]
        for number, local_term in zip(segments[touched].tolist(), numbers[touched].tolist(), strict=True):
            segment, part = index.segment(number), slice(firsts[number], lasts[number])
            positions = segment.positions(query.unit, local_term)
            local = np.minimum(np.maximum(borders[:, part] - index.bases[number], 0), segment.words)
            ranks = positions.searchsorted(local.astype(positions.dtype))
            counts[part] += ranks[1] - ranks[0]
    return counts
