"""The words around a term. Collocates count them and concordances show them, so the two always agree."""

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.options.windows import Window


def window_ranges(matches: Matches, window: Window) -> tuple[Array, Array]:
    """Disjoint, ascending ranges that hold each position of any window once, and none of the term's own.

    Ranges 2i and 2i + 1 are the words before and after occurrence i. A word that two windows reach goes to
    the nearer occurrence.
    """
    found = matches.spans
    firsts, lasts = matches.scope.passages(found.starts)
    before, after = found.starts, found.ends + 1
    lows = np.maximum(before - window.left, firsts)
    highs = np.minimum(after + window.right, lasts)
    lows[1:] = np.minimum(np.maximum(lows[1:], after[:-1]), before[1:])
    highs[:-1] = np.maximum(np.minimum(highs[:-1], before[1:]), after[:-1])
    shared = np.flatnonzero(highs[:-1] > lows[1:])
    shared = shared[after[shared] < before[shared + 1]]
    middles = (after[shared] + before[shared + 1] + 1) // 2
    highs[shared] = lows[shared + 1] = np.clip(middles, lows[shared + 1], highs[shared])
    starts, stops = np.column_stack([lows, after]).ravel(), np.column_stack([before, highs]).ravel()
    return starts, stops


def grammatical_links(matches: Matches) -> tuple[Array, Array, Array]:
    """The links that leave the term: from which occurrence, by which relation, to which position."""
    index, found = matches.index, matches.spans
    if not index.has_parses:
        raise WordkinError("This corpus has no grammatical relations. Index CoNLL-U, or use --parse.")
    sources, relations, targets = index.links_at(found.covered())
    owners = found.ends.searchsorted(sources)
    outward = (targets < found.starts[owners]) | (targets > found.ends[owners])
    return owners[outward], relations[outward], targets[outward]
