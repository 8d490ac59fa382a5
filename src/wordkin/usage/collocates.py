"""The words that are typical of a term's surroundings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wordkin.arrays import Array, expand_ranges, locate, run_starts, tally
from wordkin.errors import check_choice, check_range
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences
from wordkin.matching.scope import (
    Scope,
    require_occurrences,
    shown_unit,
    term_frequencies,
    unit_note,
    where_clause,
)
from wordkin.matching.terms import parse_query
from wordkin.matching.where import Where
from wordkin.results import Result, Table, View, counted
from wordkin.usage.association import MEASURES, Contingency
from wordkin.usage.windows import (
    DEFAULT_WINDOW,
    Span,
    grammatical_links,
    own_positions,
    window_ranges,
)

MAX_TOP = 1_000_000
_POSITIONS_AT_ONCE = 1 << 22
_SORTING_COST = 16  # sorting one position costs as much as scanning this many entries of a table
# Counting every term in the chosen documents reads them all, so each index remembers its last count.
_last_count: WeakKeyDictionary[Index, tuple[object, Array]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Collocate:
    term: str
    count: int
    score: float
    frequency: int
    pos: str | None
    relation: str | None


@dataclass(frozen=True, repr=False)
class Collocates(Result):
    term: str
    frequency: int
    total: int  # the collocates that reach the minimum count, shown or not
    collocates: tuple[Collocate, ...]
    measure: str  # with its log base
    counting: str
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        optional = [name for name in ("relation", "pos") if any(getattr(c, name) for c in self.collocates)]
        shown = (name for name in ("relation", "term", "pos") if name == "term" or name in optional)
        names: list[str] = [*shown, "count", "frequency", "score"]
        rows = [[getattr(collocate, name) for name in names] for collocate in self.collocates]
        least = self.provenance["settings"]["min_count"]
        title = (
            f"{self.term} ({self.frequency:,}){where_clause(self.provenance)}: "
            f"{len(rows):,} of {counted(self.total, 'collocate')} seen at least {counted(least, 'time')}"
        )
        notes = [
            f"Score: {self.measure}.",
            f"Count: {self.counting}.",
            *self.warnings,
            *unit_note(self._unit),
        ]
        return View(title, Table(names, rows), notes)

    def _records(self) -> Table:
        rows = [
            (self.term, c.term, c.count, c.score, c.frequency, c.pos, c.relation) for c in self.collocates
        ]
        return Table(("query", "term", "count", "score", "frequency", "pos", "relation"), rows)


def _frequencies(scope: Scope, unit: str) -> Array:
    if scope.selection is None:
        return scope.index.vocabulary(unit).frequencies
    key, frequencies = _last_count.get(scope.index, (None, None))
    if frequencies is None or key != (unit, scope.conditions):
        frequencies = term_frequencies(scope.index, unit, scope.selection)
        _last_count[scope.index] = (unit, scope.conditions), frequencies
    return frequencies


def _window_counts(index: Index, found: Occurrences, span: Span, unit: str) -> tuple[Array, Array]:
    starts, stops = window_ranges(index, found, span)
    size, ends = len(index.vocabulary(unit)), np.cumsum(stops - starts)
    if ends[-1] < min(_POSITIONS_AT_ONCE, size // _SORTING_COST):
        return tally(index.terms_at(expand_ranges(starts, stops), unit))
    cuts = run_starts(ends // _POSITIONS_AT_ONCE)[1:]
    blocks = map(expand_ranges, np.split(starts, cuts), np.split(stops, cuts))
    counts = reduce(np.add, (np.bincount(index.terms_at(block, unit), minlength=size) for block in blocks))
    terms = np.flatnonzero(counts > 0)
    return terms, counts[terms]


@dataclass(frozen=True)
class _Candidates:
    relation: str | None
    terms: Array
    counts: Array
    frequencies: Array
    words: int


def _in_windows(scope: Scope, found: Occurrences, span: Span, unit: str) -> list[_Candidates]:
    terms, counts = _window_counts(scope.index, found, span, unit)
    frequencies = _frequencies(scope, unit)[terms].astype(np.int64)
    if found.starts is found.ends:  # every occurrence of such a word is the term, so none is in a window
        return [_Candidates(None, terms, counts, frequencies, scope.words - len(found))]
    own_terms, own_counts = tally(scope.index.terms_at(own_positions(found), unit))
    slots = locate(terms, own_terms)
    frequencies[slots[slots >= 0]] -= own_counts[slots >= 0]
    return [_Candidates(None, terms, counts, frequencies, scope.words - int(own_counts.sum()))]


def _in_relations(scope: Scope, found: Occurrences, unit: str) -> list[_Candidates]:
    _, relations, targets = grammatical_links(scope.index, found)
    keys, counts = tally(relations << 32 | scope.index.terms_at(targets, unit))
    frequencies, cuts, groups = _frequencies(scope, unit), run_starts(keys >> 32)[1:], []
    for group, group_counts in zip(np.split(keys, cuts), np.split(counts, cuts), strict=True):
        if len(group):
            name, terms = scope.index.vocabulary("relation").label(group.item(0) >> 32)[0], group & 0xFFFFFFFF
            groups.append(_Candidates(name, terms, group_counts, frequencies[terms], scope.words))
    return sorted(groups, key=lambda group: (-int(group.counts.sum()), group.relation))


def _best(
    index: Index, unit: str, group: _Candidates, frequency: int, measure: str, min_count: int, top: int
) -> list[Collocate]:
    kept = np.flatnonzero(group.counts >= min_count)
    observed, window = group.counts[kept].astype(float), np.full(len(kept), float(group.counts.sum()))
    # Conjuncts share links, so a word can have more links than occurrences. No cell may go negative.
    totals = np.maximum(group.frequencies[kept], observed)
    words = np.maximum(group.words, window + totals - observed)
    scores = MEASURES[measure].score(Contingency(observed, window, totals, words, frequency))
    if len(kept) > top:
        leading = scores >= np.partition(scores, -top)[-top]
        kept, scores = kept[leading], scores[leading]
    labels = map(index.vocabulary(unit).label, group.terms[kept].tolist())
    rows = zip(
        labels, group.counts[kept].tolist(), scores.tolist(), group.frequencies[kept].tolist(), strict=True
    )
    ranked = [
        Collocate(text, count, score, total, pos, group.relation) for (text, pos), count, score, total in rows
    ]
    return sorted(ranked, key=lambda c: (-c.score, -c.count, c.term, c.pos or ""))[:top]


def collocates(
    index: Index,
    term: str,
    *,
    window: int = DEFAULT_WINDOW,
    left: int | None = None,
    right: int | None = None,
    measure: str = "logdice",
    min_count: int = 2,
    top: int = 20,
    by_relation: bool = False,
    pos: str | None = None,
    where: Where = None,
    unit: str | None = None,
) -> Collocates:
    """The best-scoring words in a window around a term, or the best in each of its grammatical relations."""
    span = Span.of(window, left, right)
    check_choice("--measure", measure, MEASURES)
    check_range("--min-count", min_count, 1, 10**12)
    check_range("--top", top, 1, MAX_TOP)
    scope, query = Scope.of(index, where), parse_query(index, term, unit, pos)
    found, unit = require_occurrences(scope, query), query.unit
    if by_relation:
        groups, counting = _in_relations(scope, found, unit), "each grammatical link from the term, once"
    else:
        groups = _in_windows(scope, found, span, unit)
        counting = (
            f"each position up to {span.left} left or {span.right} right of the term, once, "
            "inside its document and outside the term"
        )
    settings: dict[str, object] = {} if by_relation else {"left": span.left, "right": span.right}
    settings |= {"measure": measure, "min_count": min_count, "top": top, "by_relation": bool(by_relation)}
    return Collocates(
        query.text,
        len(found),
        sum(int((group.counts >= min_count).sum()) for group in groups),
        tuple(c for group in groups for c in _best(index, unit, group, len(found), measure, min_count, top)),
        MEASURES[measure].description,
        counting,
        query.notes,
        index.provenance(**settings, pos=pos, where=scope.conditions, unit=unit),
        shown_unit(index, unit),
    )
