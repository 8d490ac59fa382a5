"""The words that are typical of a term's surroundings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from wordkin.arrays import Array, expand_ranges, locate, run_starts, tally
from wordkin.matching.matches import Matches
from wordkin.matching.scope import ScopeSize
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.windows import Window
from wordkin.results import Result, Table, View, counted, unit_note
from wordkin.usage.association import MEASURES, Contingency
from wordkin.usage.windows import grammatical_links, window_ranges

_POSITIONS_AT_ONCE = 1 << 22
_SORTING_COST = 16  # sorting one position costs as much as scanning this many entries of a table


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
    scope: ScopeSize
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
            f"{self.term} ({self.frequency:,}){self.scope.clause}: "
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


def _window_counts(matches: Matches, window: Window) -> tuple[Array, Array]:
    index, unit, (starts, stops) = matches.index, matches.unit, window_ranges(matches, window)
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


def _in_windows(matches: Matches, window: Window) -> list[_Candidates]:
    scope, unit, found = matches.scope, matches.unit, matches.spans
    terms, counts = _window_counts(matches, window)
    frequencies = scope.frequencies(unit)[terms].astype(np.int64)
    if (
        matches.single_words is not None
    ):  # every occurrence of such a word is the term, so none is in a window
        return [_Candidates(None, terms, counts, frequencies, scope.words - len(found))]
    own_terms, own_counts = tally(scope.index.terms_at(found.covered(), unit))
    slots = locate(terms, own_terms)
    frequencies[slots[slots >= 0]] -= own_counts[slots >= 0]
    return [_Candidates(None, terms, counts, frequencies, scope.words - int(own_counts.sum()))]


def _in_relations(matches: Matches) -> list[_Candidates]:
    scope, unit, (_, relations, targets) = matches.scope, matches.unit, grammatical_links(matches)
    keys, counts = tally(relations << 32 | scope.index.terms_at(targets, unit))
    frequencies, cuts, groups = scope.frequencies(unit), run_starts(keys >> 32)[1:], []
    for group, group_counts in zip(np.split(keys, cuts), np.split(counts, cuts), strict=True):
        if len(group):
            name, terms = scope.index.vocabulary("relation").label(group.item(0) >> 32)[0], group & 0xFFFFFFFF
            groups.append(_Candidates(name, terms, group_counts, frequencies[terms], scope.words))
    return sorted(groups, key=lambda group: (-int(group.counts.sum()), group.relation))


def _best(matches: Matches, group: _Candidates, options: CollocatesOptions) -> list[Collocate]:
    kept, top = np.flatnonzero(group.counts >= options.min_count), options.top
    observed, window = group.counts[kept].astype(float), np.full(len(kept), float(group.counts.sum()))
    # Conjuncts share links, so a word can have more links than occurrences. No cell may go negative.
    totals = np.maximum(group.frequencies[kept], observed)
    words = np.maximum(group.words, window + totals - observed)
    scores = MEASURES[options.measure].score(Contingency(observed, window, totals, words, matches.count))
    if len(kept) > top:
        leading = scores >= np.partition(scores, -top)[-top]
        kept, scores = kept[leading], scores[leading]
    labels = map(matches.index.vocabulary(matches.unit).label, group.terms[kept].tolist())
    rows = zip(
        labels, group.counts[kept].tolist(), scores.tolist(), group.frequencies[kept].tolist(), strict=True
    )
    ranked = [
        Collocate(text, count, score, total, pos, group.relation) for (text, pos), count, score, total in rows
    ]
    return sorted(ranked, key=lambda c: (-c.score, -c.count, c.term, c.pos or ""))[:top]


def collocates(matches: Matches, options: CollocatesOptions) -> Collocates:
    """The best-scoring words in a window around a term, or the best in each of its grammatical relations."""
    index, window, settings = (
        matches.required().index,
        options.sides,
        options.cited() | {"unit": matches.unit},
    )
    if options.by_relation:
        groups, counting = _in_relations(matches), "each grammatical link from the term, once"
    else:
        groups, passage = (
            _in_windows(matches, window),
            "sentence" if options.within == "sentence" else "document",
        )
        counting = (
            f"each position up to {window.left} left or {window.right} right of the term, once, "
            f"inside its {passage} and outside the term"
        )
        settings |= window._asdict()
    return Collocates(
        matches.label,
        matches.count,
        sum(int((group.counts >= options.min_count).sum()) for group in groups),
        tuple(collocate for group in groups for collocate in _best(matches, group, options)),
        MEASURES[options.measure].description,
        counting,
        matches.scope.size,
        matches.warnings,
        index.provenance(**settings),
        index.shown_unit(matches.unit),
    )
