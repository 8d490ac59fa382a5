"""Counts the phrases that join two terms, as in "hot and cold". Opposites have more than synonyms do."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np

from wordkin.arrays import tally
from wordkin.cooccurrence.pairs import pairs_apart
from wordkin.matching.matches import Matches
from wordkin.matching.query import alternatives, quote_term


@dataclass(frozen=True)
class Arrangement:
    words: tuple[str, str, str]  # the middle one is empty where the terms touch
    count: int
    query: str  # a TERM that finds its lines


@dataclass(frozen=True)
class SideBySide:
    total: int
    share: float  # for each occurrence of the rarer term
    patterns: tuple[Arrangement, ...]


def _middles(earlier: Matches, later: Matches) -> Counter[str]:
    """Count the words that stand alone between the two terms. "" counts the times that they touch."""
    index, unit, middles = earlier.index, earlier.unit, Counter[str]()
    for one, other in pairs_apart(index, earlier.spans, later.spans, (1, 2), earlier.scope.phrase_border):
        if earlier.scope.is_partial:
            kept = earlier.scope.in_one_passage("document", one.ends, other.starts)
            one, other = one[kept], other[kept]
        touching = other.starts == one.ends + 1
        middles[""] += int(np.count_nonzero(touching))
        terms, counts = tally(index.terms_at(one.ends[~touching] + 1, unit))
        for term, count in zip(terms.tolist(), counts.tolist(), strict=True):
            middles[index.vocabulary(unit).label(term)[0]] += count
    return +middles


def _arrangement(earlier: Matches, middle: str, later: Matches, count: int) -> Arrangement:
    phrases = product(alternatives(earlier.label), [quote_term(middle)], alternatives(later.label))
    query = "|".join(" ".join(filter(None, words)) for words in phrases)
    if earlier.unit == "lemma":  # a phrase finds its words in any part of speech, and the lines must agree
        count = Matches.of(earlier.scope, query, earlier.unit).count
    return Arrangement((earlier.label, middle, later.label), count, query)


def side_by_side(first: Matches, second: Matches, top: int = 6) -> SideBySide:
    """Count how the terms occur with at most one word between them. Patterns get only a total."""
    terms = first.required(), second.required()
    orders = [(0, 1)] if first.query == second.query else [(0, 1), (1, 0)]
    counts = sorted(
        (-count, one, middle, other)
        for one, other in orders
        for middle, count in _middles(terms[one], terms[other]).items()
    )
    shown = 0 if first.query.pattern or second.query.pattern else top
    patterns = [_arrangement(terms[a], middle, terms[b], -n) for n, a, middle, b in counts[:shown]]
    total = sum(pattern.count for pattern in patterns) - sum(row[0] for row in counts[shown:])
    return SideBySide(total, total / min(first.count, second.count), tuple(patterns))
