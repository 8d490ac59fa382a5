"""The words around a term. Collocates count them and concordances show them, so the two always agree."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, expand_ranges
from wordkin.errors import UsageError, WordkinError, check_range
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences
from wordkin.matching.scope import document_bounds

DEFAULT_WINDOW = 5
MAX_WINDOW = 1000


@dataclass(frozen=True)
class Span:
    left: int
    right: int

    @classmethod
    def of(cls, window: int, left: int | None, right: int | None) -> "Span":
        check_range("--window", window, 1, MAX_WINDOW)
        span = cls(window if left is None else left, window if right is None else right)
        check_range("--left", span.left, 0, MAX_WINDOW)
        check_range("--right", span.right, 0, MAX_WINDOW)
        if not span.left and not span.right:
            raise UsageError("--left and --right cannot both be 0: the window would hold no word.")
        return span


def own_positions(found: Occurrences) -> Array:
    """Each position that an occurrence covers, once."""
    if found.starts is found.ends:
        return found.starts
    return expand_ranges(np.maximum(found.starts, np.append(0, found.ends[:-1] + 1)), found.ends + 1)


def window_ranges(index: Index, found: Occurrences, span: Span) -> tuple[Array, Array]:
    """Disjoint, ascending ranges that hold each position of any window once, and none of the term's own.

    Ranges 2i and 2i + 1 are the words before and after occurrence i. A word that two windows reach goes to
    the nearer occurrence.
    """
    document_starts, document_stops = document_bounds(index, found.starts)
    before, after = found.starts, found.ends + 1
    lows = np.maximum(before - span.left, document_starts)
    highs = np.minimum(after + span.right, document_stops)
    lows[1:] = np.minimum(np.maximum(lows[1:], after[:-1]), before[1:])
    highs[:-1] = np.maximum(np.minimum(highs[:-1], before[1:]), after[:-1])
    shared = np.flatnonzero(highs[:-1] > lows[1:])
    shared = shared[after[shared] < before[shared + 1]]
    middles = (after[shared] + before[shared + 1] + 1) // 2
    highs[shared] = lows[shared + 1] = np.clip(middles, lows[shared + 1], highs[shared])
    starts, stops = np.column_stack([lows, after]).ravel(), np.column_stack([before, highs]).ravel()
    return starts, stops


def grammatical_links(index: Index, found: Occurrences) -> tuple[Array, Array, Array]:
    """The links that leave the term: from which occurrence, by which relation, to which position."""
    if not index.has_parses:
        raise WordkinError("This corpus has no grammatical relations. Index CoNLL-U, or use --parse.")
    sources, relations, targets = index.links_at(own_positions(found))
    owners = found.ends.searchsorted(sources)
    outward = (targets < found.starts[owners]) | (targets > found.ends[owners])
    return owners[outward], relations[outward], targets[outward]
