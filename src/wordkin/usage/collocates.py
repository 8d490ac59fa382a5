"""The words that are typical of a term's surroundings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate, run_starts, tally
from wordkin.cooccurrence.contexts import grammatical_links
from wordkin.cooccurrence.windows import WindowTerms
from wordkin.errors import WordkinError
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.matching.matches import Matches
from wordkin.matching.query import Query, Slot
from wordkin.matching.scope import ScopeSize
from wordkin.matching.stop_list import NO_STOP_LIST, StopList
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.windows import Window
from wordkin.results import Cell, Result, Table, View, counted, sense_clause, unit_note
from wordkin.structs import struct
from wordkin.usage.association import LEAST_RATIO, MEASURES, Contingency, attracted
from wordkin.usage.examples import good_examples
from wordkin.usage.hits import in_relation, in_window
from wordkin.usage.lines import Line, marked

_LEAST_COUNT, _ENOUGH_DOCUMENTS = 2, 3


@dataclass(frozen=True)
class Collocate:
    term: str
    count: int
    score: float
    frequency: int
    pos: str | None
    relation: str | None
    documents: int  # in which it is seen with the term
    examples: tuple[Line, ...] = ()


@dataclass(frozen=True, repr=False)
class Collocates(Result):
    term: str
    status: str  # ok, or in a batch absent
    frequency: int
    total: int  # the collocates that pass the filters, shown or not
    collocates: tuple[Collocate, ...]
    measure: str  # with its log base
    counting: str
    selection: str  # what a word needs in order to be listed
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        if self.status == "absent":
            return View(f"{self.term}: not in the corpus")
        optional = [name for name in ("relation", "pos") if any(getattr(c, name) for c in self.collocates)]
        shown = (name for name in ("relation", "term", "pos") if name == "term" or name in optional)
        names: list[str] = [*shown, "count", "documents", "frequency", "score"]
        rows = [[getattr(collocate, name) for name in names] for collocate in self.collocates]
        title = (
            f"{self.term}{sense_clause(self.provenance)} ({self.frequency:,}){self.scope.clause}: "
            f"{len(rows):,} of {counted(self.total, 'collocate')}"
        )
        notes = [
            *(f"  {found.term}: {marked(line)}" for found in self.collocates for line in found.examples),
            f"Listed: {self.selection}.",
            f"Score: {self.measure}.",
            f"Count: {self.counting}.",
            *self.warnings,
            *unit_note(self._unit),
        ]
        return View(title, Table(names, rows), notes)

    def _records(self) -> Table:
        columns = ["query", "term", "count", "score", "frequency", "pos", "relation", "documents"]
        examples = self.provenance["settings"]["examples"]
        rows: list[list[Cell]] = []
        for found in self.collocates:
            lines = [*map(marked, found.examples), *[None] * (examples - len(found.examples))]
            rows.append([self.term, *(getattr(found, name) for name in columns[1:]), *lines])
        columns += [f"example_{number}" for number in range(1, examples + 1)]
        return Table(
            columns, [[self.term, *[None] * (len(columns) - 1)]] if self.status == "absent" else rows
        )


@struct
class _Threshold:
    """What a word needs in order to be listed."""

    count: int
    documents: int
    attraction: bool = False

    @classmethod
    def suited_to(cls, matches: Matches, documents: int) -> "_Threshold":
        """The default. A common term meets more words by accident, so it asks for more evidence."""
        count = max(round(matches.count**0.25), _LEAST_COUNT)
        sources = len(run_starts(matches.index.documents.containing(matches.spans.starts)))
        return cls(count, max(documents, min(count, _ENOUGH_DOCUMENTS, -(-sources // 5))), True)

    def __str__(self) -> str:
        return (
            f"words seen with it at least {counted(self.count, 'time')}"
            + f", in {self.documents:,} documents" * (self.documents > 1)
            + f", and {LEAST_RATIO} times as often as elsewhere" * self.attraction
        )


@struct
class _Candidates:
    """The words in a term's windows, or in one of its relations."""

    relation: str | None
    terms: Array  # ascending
    counts: Array
    frequencies: Array
    words: int
    sightings: Callable[[Array], Iterable[tuple[Array, Array]]]  # of some terms: each one, and its match

    def table(self, matches: Matches, kept: Array) -> Contingency:
        window = int(self.counts.sum())
        return Contingency.of(self.counts[kept], window, self.frequencies[kept], self.words, matches.count)

    def documents(self, matches: Matches, terms: Array) -> Array:
        """For each of some ascending terms, in how many documents it is seen with the matches."""
        documents, starts = matches.index.documents, matches.spans.starts
        keys = [
            distinct(terms.searchsorted(seen) << 40 | documents.containing(starts[owners]))
            for seen, owners in self.sightings(terms)
        ]
        return np.bincount(distinct(joined(keys)) >> 40, minlength=len(terms))


def _in_windows(matches: Matches, window: Window) -> list[_Candidates]:
    scope, unit, found, words = matches.scope, matches.unit, matches.spans, WindowTerms(matches, window)
    terms, counts = words.counts()
    frequencies, covered = scope.frequencies(unit)[terms].astype(np.int64), len(found)
    if matches.single_words is None:  # otherwise each occurrence of its words is a match, and in no window
        own_terms, own_counts = tally(scope.index.terms_at(found.covered(), unit))
        slots, covered = locate(terms, own_terms), int(own_counts.sum())
        frequencies[slots[slots >= 0]] -= own_counts[slots >= 0]
    return [_Candidates(None, terms, counts, frequencies, scope.words - covered, words.sightings)]


def _in_relations(matches: Matches) -> list[_Candidates]:
    scope, unit, (owners, relations, targets) = matches.scope, matches.unit, grammatical_links(matches)
    linked, frequencies = scope.index.terms_at(targets, unit), scope.frequencies(unit)

    def group(links: Array) -> _Candidates:
        def sightings(wanted: Array) -> list[tuple[Array, Array]]:
            chosen = links[locate(wanted, linked[links]) >= 0]
            return [(linked[chosen], owners[chosen])]

        name = scope.index.vocabulary("relation").label(relations[links[0]])[0]
        terms, counts = tally(linked[links])
        return _Candidates(name, terms, counts, frequencies[terms], scope.words, sightings)

    order = np.argsort(relations, kind="stable")
    groups = [group(links) for links in np.split(order, run_starts(relations[order])[1:]) if len(links)]
    return sorted(groups, key=lambda group: (-int(group.counts.sum()), group.relation))


def _tags(matches: Matches, terms: Array) -> list[str]:
    keys = matches.index.vocabulary(matches.unit).keys.strings.take(terms).tolist()
    return [key.partition(KEY_SEPARATOR)[2].upper() for key in keys]


def _passing(
    matches: Matches, group: _Candidates, least: _Threshold, tags: tuple[str, ...], stopped: Array
) -> Array:
    """The indexes of the candidates that pass every filter."""
    kept = np.flatnonzero(group.counts >= max(least.count, least.documents))
    if least.attraction:
        kept = kept[attracted(group.table(matches, kept))]
    if len(stopped):
        kept = kept[locate(stopped, group.terms[kept]) < 0]
    if wanted := {tag.upper() for tag in tags}:
        kept = kept[np.array([tag in wanted for tag in _tags(matches, group.terms[kept])], bool)]
    if least.documents > 1:
        kept = kept[group.documents(matches, group.terms[kept]) >= least.documents]
    return kept


def _examples(
    matches: Matches, group: _Candidates, term: int, options: CollocatesOptions
) -> tuple[Line, ...]:
    near = Matches(matches.scope, Query("", matches.unit, ((Slot(matches.unit, (term,)),),), ()))
    if group.relation is None:
        return good_examples(matches.index, in_window(matches, near, options.sides), options.examples)
    owners = distinct(joined([owners for _, owners in group.sightings(np.array([term]))]))
    hits = in_relation(matches.only(matches.spans[owners], matches.label), near, group.relation)
    return good_examples(matches.index, hits, options.examples)


def _best(matches: Matches, group: _Candidates, kept: Array, options: CollocatesOptions) -> list[Collocate]:
    scores, top = MEASURES[options.measure].score(group.table(matches, kept)), options.top
    if len(kept) > top:
        leading = scores >= np.partition(scores, -top)[-top]
        kept, scores = kept[leading], scores[leading]
    terms, label = group.terms[kept], matches.index.vocabulary(matches.unit).label
    columns = terms, group.counts[kept], scores, group.frequencies[kept], group.documents(matches, terms)
    ranked = [
        (Collocate(text, count, score, total, pos, group.relation, documents), term)
        for term, count, score, total, documents in zip(*(column.tolist() for column in columns), strict=True)
        for text, pos in [label(term)]
    ]
    ranked.sort(key=lambda pair: (-pair[0].score, -pair[0].count, pair[0].term, pair[0].pos or ""))
    if options.examples:
        return [
            replace(found, examples=_examples(matches, group, term, options)) for found, term in ranked[:top]
        ]
    return [found for found, _ in ranked[:top]]


def _tag_warnings(matches: Matches, groups: list[_Candidates], wanted: tuple[str, ...]) -> list[str]:
    if not wanted or not groups:
        return []
    seen = set(_tags(matches, distinct(joined([group.terms for group in groups])))) - {""}
    if not seen and any(len(group.terms) for group in groups):
        raise WordkinError(
            "--collocate-pos needs lemmas with parts of speech: a tagged corpus, with --unit lemma."
        )
    missing = " or ".join(tag for tag in wanted if tag.upper() not in seen)
    return [f"No collocate is tagged {missing}. There are: {', '.join(sorted(seen))}."] if missing else []


def collocates(
    matches: Matches, options: CollocatesOptions, stop_list: StopList = NO_STOP_LIST
) -> Collocates:
    """The best-scoring words in a window around a term, or the best in each of its grammatical relations.

    Without any match, the result has the status "absent".
    """
    index, window, settings = matches.index, options.sides, options.cited() | {"unit": matches.unit}
    if options.by_relation:
        counting = "each grammatical link from the term, once"
    else:
        counting = (
            f"each position up to {window.left} left or {window.right} right of the term, once, "
            f"inside its {'sentence' if options.within == 'sentence' else 'document'} and outside the term"
        )
        settings |= window._asdict()
    groups, warnings = [], [*matches.warnings] if matches.count else [str(matches.absence())]
    if matches.count:
        groups = _in_relations(matches) if options.by_relation else _in_windows(matches, window)
    warnings += _tag_warnings(matches, groups, options.collocate_pos)
    stopped = stop_list.terms(index, matches.unit)
    thresholds = [_Threshold(options.min_count or _LEAST_COUNT, options.min_documents)]
    if options.min_count is None and options.measure != "count":
        thresholds.insert(0, _Threshold.suited_to(matches, options.min_documents))
    for least in thresholds:  # where no word is attracted, the selection says what is listed instead
        passing = [(g, _passing(matches, g, least, options.collocate_pos, stopped)) for g in groups]
        if any(len(kept) for _, kept in passing):
            break
    lacking = "none is clearly drawn to it, so these are all " * (least is not thresholds[0])
    return Collocates(
        matches.label,
        "ok" if matches.count else "absent",
        matches.count,
        sum(len(kept) for _, kept in passing),
        tuple(
            found for group, kept in passing if len(kept) for found in _best(matches, group, kept, options)
        ),
        MEASURES[options.measure].description,
        counting,
        f"{lacking}{least}",
        matches.scope.size,
        tuple(warnings),
        index.provenance(**settings, **stop_list.cited),
        index.shown_unit(matches.unit),
    )
