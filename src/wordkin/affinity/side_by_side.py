"""How two terms stand together. Opposites and siblings often do ("hot and cold"); synonyms do so less."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from wordkin.arrays import Array, locate, tally
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.query import alternatives, quote_term
from wordkin.matching.spans import Spans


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


def _followed(index: Index, earlier: Spans, later: Spans, distance: int) -> Array:
    """The ends of `earlier` that have `later` at a distance, in the same document."""
    if len(earlier) < len(later):
        ends = earlier.ends[locate(later.starts, earlier.ends + distance) >= 0]
    else:
        ends = later.starts[locate(earlier.ends, later.starts - distance) >= 0] - distance
    return ends[index.documents.containing(ends) == index.documents.containing(ends + distance)]


def _middles(index: Index, earlier: Spans, later: Spans, unit: str) -> Counter[str]:
    middles = Counter({"": len(_followed(index, earlier, later, 1))})
    terms, counts = tally(index.terms_at(_followed(index, earlier, later, 2) + 1, unit))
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
    """How the terms occur with at most one word between them. Patterns get only a total."""
    terms = first.required(), second.required()
    orders = [(0, 1)] if first.query == second.query else [(0, 1), (1, 0)]
    counts = sorted(
        (-count, one, middle, other)
        for one, other in orders
        for middle, count in _middles(first.index, terms[one].spans, terms[other].spans, first.unit).items()
    )
    shown = 0 if first.query.pattern or second.query.pattern else top
    patterns = [_arrangement(terms[a], middle, terms[b], -n) for n, a, middle, b in counts[:shown]]
    total = sum(pattern.count for pattern in patterns) - sum(row[0] for row in counts[shown:])
    return SideBySide(total, total / min(first.count, second.count), tuple(patterns))
