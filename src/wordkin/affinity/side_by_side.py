"""How two terms stand together. Opposites and siblings often do ("hot and cold"); synonyms do so less."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from wordkin.arrays import Array, locate, tally
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences
from wordkin.matching.scope import Scope, require_occurrences
from wordkin.matching.terms import Query, alternatives, parse_query, quote_term
from wordkin.matching.where import Where


@dataclass(frozen=True)
class Pattern:
    words: tuple[str, str, str]  # the middle one is empty where the terms touch
    count: int
    query: str  # a TERM that finds its lines


@dataclass(frozen=True)
class SideBySide:
    total: int
    share: float  # for each occurrence of the rarer term
    patterns: tuple[Pattern, ...]


def _followed(index: Index, earlier: Occurrences, later: Occurrences, distance: int) -> Array:
    """The ends of `earlier` that have `later` at a distance, in the same document."""
    if len(earlier) < len(later):
        ends = earlier.ends[locate(later.starts, earlier.ends + distance) >= 0]
    else:
        ends = later.starts[locate(earlier.ends, later.starts - distance) >= 0] - distance
    return ends[index.documents.containing(ends) == index.documents.containing(ends + distance)]


def _middles(index: Index, earlier: Occurrences, later: Occurrences, unit: str) -> Counter[str]:
    middles = Counter({"": len(_followed(index, earlier, later, 1))})
    terms, counts = tally(index.terms_at(_followed(index, earlier, later, 2) + 1, unit))
    for term, count in zip(terms.tolist(), counts.tolist(), strict=True):
        middles[index.vocabulary(unit).label(term)[0]] += count
    return +middles


def _pattern(earlier: Query, middle: str, later: Query, count: int) -> Pattern:
    phrases = product(alternatives(earlier.text), [quote_term(middle)], alternatives(later.text))
    query = "|".join(" ".join(filter(None, words)) for words in phrases)
    return Pattern((earlier.text, middle, later.text), count, query)


def side_by_side(
    index: Index, first: str, second: str, *, top: int = 6, where: Where = None, unit: str | None = None
) -> SideBySide:
    """The commonest ways in which the terms occur with at most one word between them."""
    scope = Scope.of(index, where)
    queries = [parse_query(index, term, unit) for term in (first, second)]
    found = [require_occurrences(scope, query) for query in queries]
    orders = [(0, 1)] if queries[0].text == queries[1].text else [(0, 1), (1, 0)]
    counts = [
        (-count, one, middle, other)
        for one, other in orders
        for middle, count in _middles(index, found[one], found[other], queries[0].unit).items()
    ]
    total = -sum(row[0] for row in counts)
    patterns = (_pattern(queries[a], middle, queries[b], -n) for n, a, middle, b in sorted(counts)[:top])
    return SideBySide(total, total / min(map(len, found)), tuple(patterns))
