"""The places that a concordance shows: a term, and the other term that stands near it."""

import re
from dataclasses import dataclass

import numpy as np

from wordkin.affinity.attraction import absent_term
from wordkin.affinity.pairs import pair_up, scan
from wordkin.arrays import Array, expand_ranges, locate, offsets_of
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences, find, known_frequency
from wordkin.matching.scope import Scope, require_occurrences
from wordkin.matching.terms import Query, unknown_term_error
from wordkin.usage.windows import MAX_WINDOW, Span, grammatical_links, window_ranges

Distance = str | int | tuple[int, int]

_RANGE = re.compile(r"\s*([+-]?[0-9]{1,15})\s*(?:\.\.\s*([+-]?[0-9]{1,15})\s*)?")
_OFFSET = re.compile(r"[+-][0-9]{1,9}")
_RELATIONS_SHOWN = 12


@dataclass(frozen=True)
class Hits:
    """Unlike those of a query, these spans may repeat and come in any order."""

    matches: Occurrences
    near: Occurrences | None = None
    distances: Array | None = None


def parse_distance(distance: Distance) -> tuple[int, int]:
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


def leading(scope: Scope, term: Query, count: int) -> tuple[Hits, int]:
    """At least the first `count` occurrences, and the total. A word's total needs no list of them all."""
    total = None if scope.selection else known_frequency(scope.index, term)
    if not total:
        found = require_occurrences(scope, term)
        return Hits(found), len(found)
    segments, stop = len(scope.index.manifest.segments), 1
    while len(found := find(scope.index, term, None, range(stop))) < count and stop < segments:
        stop = min(4 * stop, segments)
    return Hits(found), total


def at_distance(scope: Scope, term: Query, near: Query, bounds: tuple[int, int] | None) -> Hits:
    """The pairs that affinity counts: those in a range in corpus order, or else all, closest first."""
    found = scan(scope, term, near)
    if absent := absent_term(scope, (term, near), found.counts):
        raise unknown_term_error(scope.index, absent, scope.conditions)
    pairs = pair_up(scope, found.marks)
    if bounds is None:
        chosen = np.argsort(np.abs(pairs.distances), kind="stable")
    else:
        chosen = np.flatnonzero((pairs.distances >= bounds[0]) & (pairs.distances <= bounds[1]))
    earlier, distances = pairs.earlier[chosen], pairs.distances[chosen]
    marks = Occurrences(found.marks.starts, found.marks.ends)
    return Hits(marks[earlier + (distances < 0)], marks[earlier + (distances > 0)], distances)


def _as_listed(index: Index, near: Query) -> Query:
    """A collocate is one stored word, even where a contraction is spelled the same (French "des")."""
    if not near.phrases:
        raise unknown_term_error(index, near)
    words = tuple(slots for slots in near.phrases if len(slots) == 1 and slots[0].layer == near.unit)
    if len(words) == 1 and "|" not in near.text.replace("\\|", ""):
        return Query(near.text, near.unit, words, near.unknown_words)
    return near


def _covering(index: Index, near: Query, positions: Array) -> tuple[Array, Occurrences]:
    """Which positions lie in an occurrence of `near`, and that occurrence."""
    if known_frequency(index, near) is not None:
        terms = [term for slots in near.phrases for term in slots[0].terms]
        chosen = np.flatnonzero(np.isin(index.terms_at(positions, near.unit), terms))
        return chosen, Occurrences(positions[chosen], positions[chosen])
    found = find(index, near)
    slots = found.ends.searchsorted(positions)
    chosen = np.flatnonzero(np.append(found.starts, index.words)[slots] <= positions)
    return chosen, found[slots[chosen]]


def _beside(matches: Occurrences, near: Occurrences) -> Hits:
    after = near.starts > matches.ends
    apart = np.flatnonzero(after | (near.ends < matches.starts))
    distances = np.where(after, near.starts - matches.ends, near.ends - matches.starts)
    return Hits(matches[apart], near[apart], distances[apart])


def in_window(scope: Scope, term: Query, near: Query, span: Span) -> Hits:
    """One hit for each occurrence of `near` in any window, beside the nearest occurrence of the term."""
    index, found, near = scope.index, require_occurrences(scope, term), _as_listed(scope.index, near)
    starts, stops = window_ranges(index, found, span)
    frequency, offsets = known_frequency(index, near), offsets_of(stops - starts)
    if frequency is not None and frequency >= offsets[-1]:
        chosen, others = _covering(index, near, expand_ranges(starts, stops))
        return _beside(found[(offsets.searchsorted(chosen, "right") - 1) // 2], others)
    others, filled = find(index, near), np.flatnonzero(stops > starts)
    slots = stops[filled].searchsorted(others.starts, "right")
    reached = np.append(starts[filled], index.words)[slots] <= others.ends
    return _beside(found[filled[slots[reached]] // 2], others[reached])


def _at_offset(index: Index, found: Occurrences, offset: int) -> tuple[Array, Array]:
    if not 0 < abs(offset) <= MAX_WINDOW:
        raise UsageError(f"An offset in --relation is from 1 to {MAX_WINDOW:,}, with its sign.")
    anchors = found.ends if offset > 0 else found.starts
    starts, stops = index.sentence_bounds(anchors)
    owners = np.flatnonzero((anchors + offset >= starts) & (anchors + offset < stops))
    return owners, anchors[owners] + offset


def _linked(index: Index, found: Occurrences, relation: str) -> tuple[Array, Array]:
    owners, relations, targets = grammatical_links(index, found)
    vocabulary = index.vocabulary("relation")
    if not len(wanted := vocabulary.find(relation)):
        commonest = vocabulary.completions("", _RELATIONS_SHOWN).tolist()
        raise WordkinError(
            f"The corpus has no relation {relation!r}. The commonest are: "
            f"{', '.join(vocabulary.label(number)[0] for number in commonest)}."
        )
    chosen = locate(np.sort(wanted), relations) >= 0
    return owners[chosen], targets[chosen]


def in_relation(scope: Scope, term: Query, near: Query | None, relation: str) -> Hits:
    """One hit for each link by a grammatical relation, or by a signed offset inside the sentence."""
    index, found = scope.index, require_occurrences(scope, term)
    if _OFFSET.fullmatch(relation):
        owners, targets = _at_offset(index, found, int(relation))
    else:
        owners, targets = _linked(index, found, relation)
    if near is None:
        return _beside(found[owners], Occurrences(targets, targets))
    chosen, others = _covering(index, _as_listed(index, near), targets)
    return _beside(found[owners[chosen]], others)
