"""Finds the hits that a concordance shows: matches of a term, alone or each with a nearby term."""

import re
from dataclasses import replace

import numpy as np

from wordkin.arrays import Array, expand_ranges, locate, offsets_of
from wordkin.cooccurrence.contexts import grammatical_links
from wordkin.cooccurrence.windows import at_offset, window_ranges
from wordkin.errors import UsageError, WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.query import alternatives
from wordkin.matching.spans import Spans
from wordkin.options.concordance import Distance
from wordkin.options.windows import MAX_WINDOW, Window
from wordkin.structs import struct
from wordkin.usage.lines import Line, Speller, extents

_RANGE = re.compile(r"\s*([+-]?[0-9]{1,15})\s*(?:\.\.\s*([+-]?[0-9]{1,15})\s*)?")
_OFFSET = re.compile(r"[+-][0-9]{1,9}")
_RELATIONS_SHOWN = 12


@struct
class Hits:
    """The match of each concordance line, and any near term's. They may repeat, and come in any order."""

    matches: Spans
    near: Spans | None = None
    distances: Array | None = None

    def __len__(self) -> int:
        return len(self.matches)

    def __getitem__(self, chosen: Array | slice) -> "Hits":
        if self.near is None or self.distances is None:
            return Hits(self.matches[chosen])
        return Hits(self.matches[chosen], self.near[chosen], self.distances[chosen])

    def lines(self, speller: Speller) -> tuple[Line, ...]:
        if self.near is None or self.distances is None:
            return tuple(map(speller.plain, extents(self.matches)))
        return tuple(map(speller.paired, extents(self.matches), extents(self.near), self.distances.tolist()))


def parse_distance(distance: Distance) -> tuple[int, int]:
    """Return the lowest and highest signed distance that --distance allows."""
    bounds: tuple[object, ...] = (
        tuple(distance) if isinstance(distance, tuple | list) else (distance, distance)
    )
    if isinstance(distance, str) and (match := _RANGE.fullmatch(distance.replace("−", "-"))):
        bounds = int(match[1]), int(match[2] or match[1])
    match bounds:
        case (int(low), int(high)) if -(10**15) < low <= high < 10**15 and (low or high):
            return low, high
    raise UsageError(
        f"--distance cannot be {distance!r}. Give a distance other than 0, or a range with the lower end "
        "first, as in 3, 1..5 or -10..-1. It is negative where the --near term comes first."
    )


def leading(matches: Matches, count: int) -> Hits:
    """Return at least the first `count` matches, reading as few segments as possible."""
    if matches.scope.selection or matches.corpus_frequency is None or count >= matches.count:
        return Hits(matches.every)
    segments, stop = len(matches.index.manifest.segments), 1
    while len(found := matches.in_segments(range(stop))) < count and stop < segments:
        stop = min(4 * stop, segments)
    return Hits(found)


def at_distance(matches: Matches, near: Matches, ordered: bool, bounds: tuple[int, int] | None) -> Hits:
    """Return the nearest pairs: those within `bounds` in corpus order, or else all, closest first."""
    from wordkin.cooccurrence.pairs import absent_term, pair_up, scan

    found = scan(matches, near)
    if absent := absent_term(matches, near, found.counts):
        raise absent.absence()
    pairs = pair_up(matches.scope, found.labeled, ordered)
    if bounds is None:
        chosen = np.argsort(np.abs(pairs.distances), kind="stable")
    else:
        chosen = np.flatnonzero((pairs.distances >= bounds[0]) & (pairs.distances <= bounds[1]))
    earlier, distances = pairs.earlier[chosen], pairs.distances[chosen]
    spans = Spans(found.labeled.starts, found.labeled.ends)
    return Hits(spans[earlier + (distances < 0)], spans[earlier + (distances > 0)], distances)


def _as_collocate(near: Matches) -> Matches:
    """Read `near` as collocates lists it: as one token, and not as a contraction too (French "des")."""
    query = near.query
    if not query.findable:
        raise near.absence()
    words = tuple(slots for slots in query.phrases if len(slots) == 1 and slots[0].layer == query.unit)
    if len(words) == 1 and len(alternatives(query.text)) == 1:
        return Matches(near.scope, replace(query, phrases=words))
    return near


def _inside_matches(near: Matches, positions: Array) -> tuple[Array, Spans]:
    """Return which positions lie in a match of `near`, and that match."""
    if near.single_words is not None:
        chosen = np.flatnonzero(np.isin(near.index.terms_at(positions, near.unit), near.single_words))
        return chosen, Spans.of_words(positions[chosen])
    found = near.spans
    slots = found.ends.searchsorted(positions)
    chosen = np.flatnonzero(np.append(found.starts, near.index.words)[slots] <= positions)
    return chosen, found[slots[chosen]]


def _beside(matches: Spans, near: Spans) -> Hits:
    """Pair each match with its near span, unless the two overlap."""
    after = near.starts > matches.ends
    apart = np.flatnonzero(after | (near.ends < matches.starts))
    distances = np.where(after, near.starts - matches.ends, near.ends - matches.starts)
    return Hits(matches[apart], near[apart], distances[apart])


def in_window(matches: Matches, near: Matches, window: Window) -> Hits:
    """Return a hit for each occurrence of `near` in any window, with the nearest occurrence of the term."""
    index, found, near = matches.index, matches.required().spans, _as_collocate(near)
    starts, stops = window_ranges(matches, window)
    frequency, offsets = near.corpus_frequency, offsets_of(stops - starts)
    if frequency is not None and frequency >= offsets[-1]:
        chosen, others = _inside_matches(near, expand_ranges(starts, stops))
        return _beside(found[(offsets.searchsorted(chosen, "right") - 1) // 2], others)
    others, filled = near.spans, np.flatnonzero(stops > starts)
    slots = stops[filled].searchsorted(others.starts, "right")
    reached = np.append(starts[filled], index.words)[slots] <= others.ends
    return _beside(found[filled[slots[reached]] // 2], others[reached])


def _linked(matches: Matches, relation: str) -> tuple[Array, Array]:
    owners, relations, targets = grammatical_links(matches)
    vocabulary = matches.index.vocabulary("relation")
    if not len(wanted := vocabulary.find(relation)):
        commonest = vocabulary.completions("", _RELATIONS_SHOWN).tolist()
        raise WordkinError(
            f"The corpus has no relation {relation!r}. The commonest are: "
            f"{', '.join(vocabulary.label(number)[0] for number in commonest)}."
        )
    chosen = locate(np.sort(wanted), relations) >= 0
    return owners[chosen], targets[chosen]


def in_relation(matches: Matches, near: Matches | None, relation: str) -> Hits:
    """Return a hit for each link by a grammatical relation, or by a signed offset inside the sentence."""
    found = matches.required().spans
    if _OFFSET.fullmatch(relation):
        if not 0 < abs(int(relation)) <= MAX_WINDOW:
            raise UsageError(f"An offset in --relation is from 1 to {MAX_WINDOW:,}, with its sign.")
        owners, targets = at_offset(matches.index, found, int(relation))
        chosen = matches.scope.contains(targets)
        owners, targets = owners[chosen], targets[chosen]
    else:
        owners, targets = _linked(matches, relation)
    if near is None:
        return _beside(found[owners], Spans.of_words(targets))
    chosen, others = _inside_matches(_as_collocate(near), targets)
    return _beside(found[owners[chosen]], others)
