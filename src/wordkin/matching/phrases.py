"""Finds words, phrases and their alternatives."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate
from wordkin.errors import UsageError
from wordkin.lookup.index import Index
from wordkin.matching.postings import frequency_of, positions_of, slot_frequency
from wordkin.matching.query import ANY, Phrase, Query, Slot
from wordkin.matching.scope import Scope, in_one_passage
from wordkin.matching.spans import MAX_MATCHES, Spans, outermost

_STARTS_AT_ONCE = 1 << 20
_INNER_STOP = re.compile(r"[.!?]\s+\w")
_MOST_ROWS = 2000  # phrases that are searched together; their table grows with the square of this


def _in_scope(scope: Scope, starts: Array, width: int) -> Array:
    """Flag the runs of so many words that lie in the chosen text, and cross no border."""
    whole = in_one_passage(scope.index, scope.phrase_border, starts, starts + (width - 1))
    return whole & scope.selection.holds(starts, starts + (width - 1)) if scope.selection else whole


def _holds(index: Index, slot: Slot, start: int, stop: int) -> Callable[[Array], Array]:
    """Return a test of whether a slot's words stand at some positions in a range."""
    if slot.layer == "contraction":
        listed = positions_of(index, slot.layer, slot.terms, start, stop)
        return lambda positions: locate(listed, positions) >= 0
    return lambda positions: np.isin(index.terms_at(positions, slot.layer), slot.terms)


def _phrase(scope: Scope, slots: Phrase, start: int, stop: int) -> Spans:
    """Find one phrase in the scope: start from its rarest word, and look the others up in the text."""
    index = scope.index
    *steps, width = (sum(slot.width for slot in slots[:number]) for number in range(len(slots) + 1))
    known = [(slot, step) for slot, step in zip(slots, steps, strict=True) if slot.layer != ANY]
    known.sort(key=lambda pair: slot_frequency(index, pair[0]))
    if known:
        slot, step = known[0]
        starts = positions_of(index, slot.layer, slot.terms, start + step, stop + step)
        starts -= step
    elif stop - start > MAX_MATCHES:
        raise UsageError(f"Stars alone would match more than the limit of {MAX_MATCHES:,} times. Add a word.")
    else:
        starts = np.arange(start, stop)
    if width == 1:
        return scope.kept(Spans.of_words(starts))
    starts, size = starts[slice(*starts.searchsorted([start, stop]))], 0
    tests = [(_holds(index, slot, start, stop + width), step) for slot, step in known[1:]]
    for batch in index.batches(starts, _STARTS_AT_ONCE):  # filtered in place, as stars match everywhere
        kept = starts[batch]
        for holds, step in tests:
            kept = kept[holds(kept + step)]
        kept = kept[_in_scope(scope, kept, width)]
        starts[size : size + len(kept)] = kept
        size += len(kept)
    starts = starts[:size].copy()
    return Spans(starts, starts + (width - 1))


def _phrase_table(scope: Scope, unit: str, rows: Array, start: int, stop: int) -> tuple[Spans, Array]:
    """Find many phrases of one length in a single pass. Also tells which rows of terms were found."""
    index, size = scope.index, len(scope.index.vocabulary(unit))
    columns = sorted(range(rows.shape[1]), key=lambda n: frequency_of(index, unit, distinct(rows[:, n])))
    # A trie: each step takes a state and the next word's code to a new state. State 0 is a dead end.
    trie, row_states = [], np.ones(len(rows), np.int64)
    for column in columns:
        terms, row_codes = np.unique(rows[:, column], return_inverse=True)
        codes = np.full(size + 1, len(terms), np.int32)
        codes[terms] = np.arange(len(terms))
        table = np.zeros((row_states.max() + 1) * (len(terms) + 1), np.int32)
        edges, row_states = np.unique(row_states * (len(terms) + 1) + row_codes, return_inverse=True)
        table[edges], row_states = np.arange(1, len(edges) + 1), row_states + 1
        trie.append((column, codes, len(terms) + 1, table))
    first = columns[0]
    candidates = positions_of(index, unit, distinct(rows[:, first]), start + first, stop + first) - first
    candidates, found, reached = candidates[slice(*candidates.searchsorted([start, stop]))], [], []
    for batch in index.batches(candidates, _STARTS_AT_ONCE):
        starts = candidates[batch]
        states = np.ones(len(starts), np.int32)
        for column, codes, width, table in trie:
            states = table.take(states * width + codes.take(index.terms_at(starts + column, unit)))
            starts, states = (starts, states) if column == first else (starts[states > 0], states[states > 0])
        whole = _in_scope(scope, starts, len(columns))
        found.append(starts[whole])
        reached.append(distinct(states[whole]))
    starts = joined(found)
    return Spans(starts, starts + (len(columns) - 1)), np.isin(row_states, joined(reached))


def _search_together(
    scope: Scope, unit: str, phrases: list[Phrase], start: int, stop: int
) -> tuple[Spans, list[Phrase]] | None:
    """Search for phrases of one length in one pass. Return None if separate searches would read less."""
    index = scope.index
    if (
        len(phrases) < 2
        or sum(math.prod(len(slot.terms) for slot in slots) for slots in phrases) > _MOST_ROWS
    ):
        return None
    listed = [(slots, row) for slots in phrases for row in product(*(slot.terms for slot in slots))]
    rows = np.array([row for _, row in listed])
    together = min(frequency_of(index, unit, distinct(column)) for column in rows.T)
    if together > sum(min(slot_frequency(index, slot) for slot in slots) for slots in phrases):
        return None
    found, seen = _phrase_table(scope, unit, rows, start, stop)
    return found, [slots for (slots, _), present in zip(listed, seen.tolist(), strict=True) if present]


def _searches(scope: Scope, query: Query, start: int, stop: int) -> Iterator[tuple[Spans, list[Phrase]]]:
    """Yield the spans that each search finds, and the phrases that gave them."""
    by_length: dict[int, list[Phrase]] = {}
    for slots in query.phrases:
        plain = all(slot.layer == query.unit for slot in slots)
        by_length.setdefault(len(slots) if plain else 0, []).append(slots)
    if words := by_length.pop(1, None):
        terms = list({term for (slot,) in words for term in slot.terms})
        yield scope.kept(Spans.of_words(positions_of(scope.index, query.unit, terms, start, stop))), words
    for length, phrases in by_length.items():
        if length and (found := _search_together(scope, query.unit, phrases, start, stop)):
            yield found
            continue
        for slots in phrases:
            spans = _phrase(scope, slots, start, stop)
            yield spans, [slots] * bool(len(spans))


def find_phrases(scope: Scope, query: Query, segments: range | None = None) -> tuple[Spans, set[Phrase]]:
    """Return the occurrences that start in a run of segments, or anywhere, and the phrases that have any.

    Where one alternative lies inside another ("war|civil war"), only the longer counts.
    """
    index = scope.index
    # The index may take the stop in "Univ. Press" for a sentence's end. Whoever types it means to cross it.
    if scope.within is None and _INNER_STOP.search(query.typed) and not _INNER_STOP.search(query.text):
        scope = replace(scope, within="document")
    start, stop = (0, index.words) if segments is None else index.bases[[segments.start, segments.stop]]
    # An alternative that starts just before the range can swallow one inside it.
    parts = list(_searches(scope, query, max(0, start - query.width + 1), stop))
    found = parts[0][0] if len(parts) == 1 else outermost([spans for spans, _ in parts])
    present = {slots for _, phrases in parts for slots in phrases}
    return found if segments is None else found.starting_in(start, stop), present
