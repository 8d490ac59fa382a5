"""Finds words, phrases and their alternatives."""

import numpy as np

from wordkin.matching.postings import frequency_of, positions_of
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans, outermost
from wordkin.matching.terms import Phrase, Query


def _unbroken(scope: Scope, found: Spans) -> Spans:
    """The spans that lie in one document, or in one sentence under --within sentence."""
    return found[found.ends < scope.passages(found.starts)[1]]


def _phrase(scope: Scope, slots: Phrase, start: int, stop: int) -> Spans:
    """Start from the rarest word, and look the others up in the token stream."""
    index = scope.index
    steps = [sum(slot.width for slot in slots[:number]) for number in range(len(slots) + 1)]
    anchor, *others = sorted(
        range(len(slots)), key=lambda n: frequency_of(index, slots[n].layer, slots[n].terms)
    )
    slot = slots[anchor]
    starts = positions_of(index, slot.layer, slot.terms, start + steps[anchor], stop + steps[anchor])
    if steps[-1] == 1:
        return Spans.of_words(starts)
    starts = starts - steps[anchor]
    starts = starts[slice(*starts.searchsorted([start, stop]))]
    for number in others:
        slot, at = slots[number], starts + steps[number]
        if slot.layer == "contraction":
            starts = starts[np.isin(at, positions_of(index, slot.layer, slot.terms, start, stop + steps[-1]))]
        else:
            starts = starts[np.isin(index.terms_at(at, slot.layer), slot.terms)]
    return _unbroken(scope, Spans(starts, starts + (steps[-1] - 1)))


def find_phrases(scope: Scope, query: Query, segments: range | None = None) -> Spans:
    """The occurrences in a scope that start in a run of segments, or anywhere.

    Where one alternative lies inside another ("war|civil war"), only the longer counts.
    """
    index = scope.index
    start, stop = (0, index.words) if segments is None else index.bases[[segments.start, segments.stop]]
    # An alternative that starts just before the range can swallow one inside it.
    parts = [_phrase(scope, slots, max(0, start - query.width + 1), stop) for slots in query.phrases]
    found = parts[0] if len(parts) == 1 else outermost(parts)
    if segments is not None:
        found = found.starting_in(start, stop)
    return found[scope.selection.contains(found.starts)] if scope.selection else found
