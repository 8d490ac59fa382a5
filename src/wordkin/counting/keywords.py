"""`keywords`: the words or n-grams that one part uses more than another."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from wordkin.arrays import Array
from wordkin.counting.lines_of import lines_of
from wordkin.counting.ngrams import Grams, Words, codes_of, counter_of
from wordkin.counting.spread import Spread, burstiness
from wordkin.lookup.ranges import Ranges
from wordkin.matching.scope import Scope, ScopeSize
from wordkin.matching.stop_list import StopList
from wordkin.options.counting import KeywordsOptions
from wordkin.results import Result, Table, View, counted, unit_note
from wordkin.usage.association import MEASURES, Contingency

if TYPE_CHECKING:
    from wordkin.counting.reference_list import ReferenceList

    Other = Words | Grams | ReferenceList

SCORES = {
    "spread": "the log-likelihood, divided by how much the word comes in bursts",
    "llr": "the log-likelihood",
    "logratio": "the log ratio of the two rates, base 2",
}
_FIRST_BATCH = {Words: 200, Grams: 5000}  # each batch of n-grams reads the whole corpus
_FEW_DOCUMENTS = 3


@dataclass(frozen=True)
class Keyword:
    term: str
    counts: tuple[int, int]
    per_million: tuple[float, float]
    documents: int  # of the first part, that hold it
    other_documents: int | None  # a reference list does not say
    llr: float
    logratio: float
    score: float
    query: str  # with `matched`, what opens its lines
    matched: str | None


@dataclass(frozen=True, repr=False)
class Keywords(Result):
    keywords: tuple[Keyword, ...]
    measure: str
    sizes: tuple[int, int]  # the words or n-grams of each part
    scope: ScopeSize
    against: ScopeSize | None  # none for a reference list
    reference: str | None  # the name of the other index, or of the list
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        own = f"{', '.join(self.scope.where) or 'the corpus'} ({self.scope})"
        other = self.reference or ", ".join(self.against.where if self.against else ())
        other += f" ({self.against or counted(self.sizes[1], 'word')})"
        columns = (
            "keyword",
            "count",
            "documents",
            "other count",
            "other documents",
            "llr",
            "log ratio",
            "score",
        )
        rows = [
            (k.term, k.counts[0], k.documents, k.counts[1], k.other_documents, k.llr, k.logratio, k.score)
            for k in self.keywords
        ]
        notes = [f"Score: {self.measure}." if rows else "Nothing is commoner there.", *unit_note(self._unit)]
        return View(f"Keywords of {own} against {other}", Table(columns, rows), notes)

    def _records(self) -> Table:
        columns = (
            "term",
            "count",
            "other_count",
            "per_million",
            "other_per_million",
            "documents",
            "other_documents",
        )
        rows = [
            (k.term, *k.counts, *k.per_million, k.documents, k.other_documents, k.llr, k.logratio, k.score)
            for k in self.keywords
        ]
        return Table((*columns, "llr", "logratio", "score"), rows)


def keyness(counts: Array, others: Array, size: int, other_size: int) -> tuple[Array, Array]:
    """The signed log-likelihood and the log ratio of counts in one part against those in another."""
    sizes = np.full(len(counts), float(size))
    table = Contingency(counts.astype(float), sizes, (counts + others).astype(float), sizes + other_size, 0)
    with np.errstate(divide="ignore"):
        return MEASURES["llr"].score(table), MEASURES["logratio"].score(table)


def _counters(
    scope: Scope, other: Scope, unit: str, options: KeywordsOptions, stop_list: StopList
) -> tuple[Words | Grams, Words | Grams]:
    """A counter for each part. Both number their words as the first part's index does."""
    vocabulary = scope.index.vocabulary(unit)
    codes = other_codes = codes_of(scope, unit, options.pos, stop_list)
    if other.index is not scope.index:
        theirs = other.index.vocabulary(unit)
        known = dict(
            zip(vocabulary.texts(np.arange(len(vocabulary))), vocabulary.heads.tolist(), strict=True)
        )
        other_codes = np.array(
            [known.get(text, -1) for text in theirs.texts(np.arange(len(theirs)))], np.int64
        )
        other_codes[codes_of(other, unit, options.pos, stop_list) < 0] = -1
    first, second = (
        Words(part, unit, own, len(vocabulary)) for part, own in ((scope, codes), (other, other_codes))
    )
    return counter_of(first, options.length, options.memory), counter_of(
        second, options.length, options.memory
    )


def _spread(counter: Words | Grams, keys: Array) -> Spread:
    """Count the documents that hold each key, and measure its bursts between the scope's units."""

    def by(units: Ranges) -> Spread:
        return Spread.of([scope], units, len(keys), counter.cells(keys, units))[0]

    scope, documents = counter.scope, counter.scope.index.documents
    spread = by(documents)
    return spread if scope.units is documents else replace(spread, variances=by(scope.units).variances)


def _spreads(first: Words | Grams, second: "Other", keys: Array) -> list[Spread]:
    if not isinstance(second, Words | Grams):
        return 2 * [_spread(first, keys)]  # a list has no documents, so its words are taken as equally bursty
    scopes, documents = [first.scope, second.scope], first.scope.index.documents
    if isinstance(first, Words) and all(scope.ranges is documents for scope in scopes):
        return Spread.of(scopes, documents, len(keys), first.cells(keys, documents))
    return [_spread(first, keys), _spread(second, keys)]


def _best(
    first: Words | Grams, second: "Other", keys: Array, bounds: Array, options: KeywordsOptions
) -> tuple[Array, Array, Array]:
    """The places of the leading keys, their scores and their documents in each part.

    No score exceeds its bound, so only the keys whose bounds still reach the top are looked up by document.
    """
    waiting, batch = np.argsort(-bounds, kind="stable"), max(options.top, _FIRST_BATCH[type(first)])
    places, scores, documents = waiting[:0], np.empty(0), np.empty((0, 2), np.int64)
    while len(waiting):
        chosen, waiting, batch = waiting[:batch], waiting[batch:], 8 * batch
        spreads = _spreads(first, second, keys[chosen])
        discount = burstiness(*spreads) if options.measure == "spread" else 1
        places, scores = np.append(places, chosen), np.append(scores, bounds[chosen] / discount)
        documents = np.vstack([documents, np.column_stack([spread.documents for spread in spreads])])
        floor = np.partition(scores, -options.top)[-options.top] if len(scores) >= options.top else -np.inf
        kept = scores >= floor
        places, scores, documents = places[kept], scores[kept], documents[kept]
        waiting = waiting[bounds[waiting] >= floor]
    return places, scores, documents


def _rows(first: Words | Grams, second: "Other", unit: str, options: KeywordsOptions) -> tuple[Keyword, ...]:
    """The leading keywords, best first."""
    scope, sizes = first.scope, (first.total, second.total)
    other = second.scope if isinstance(second, Words | Grams) else None
    keys, counts = first.frequent(options.min_count)
    others = second.counts_of(keys)
    keys, counts, others = (
        values[counts * float(sizes[1]) > others * float(sizes[0])] for values in (keys, counts, others)
    )
    llrs, ratios = keyness(counts, others, *sizes)
    places, scores, documents = _best(
        first, second, keys, ratios if options.measure == "logratio" else llrs, options
    )
    found = zip(
        (-scores).tolist(), first.words_of(keys[places]), places.tolist(), documents.tolist(), strict=True
    )
    return tuple(
        Keyword(
            " ".join(words),
            (counts.item(at), others.item(at)),
            (
                counts.item(at) * 1e6 / scope.words,
                others.item(at) * 1e6 / (other.words if other else sizes[1]),
            ),
            held,
            other_held if other else None,
            llrs.item(at),
            ratios.item(at),
            -minus,
            *lines_of(scope.index, unit, words),
        )
        for minus, words, at, (held, other_held) in sorted(found)[: options.top]
    )


def _warnings(scope: Scope, others: list[str]) -> tuple[str, ...]:
    few = "The first part has too few documents to tell a keyword from one document's favorite word."
    units = np.count_nonzero(scope.words_in(scope.units))
    return tuple(
        dict.fromkeys([*scope.warnings, *others, *[few] * int(units < _FEW_DOCUMENTS), *scope.unit_notes])
    )


def keywords(scope: Scope, other: Scope, options: KeywordsOptions, warnings: list[str]) -> Keywords:
    """The words or n-grams that `scope` uses more than `other`, which may lie in another index."""
    elsewhere = other.index is not scope.index
    scope, other = (other, scope) if options.reverse else (scope, other)
    index, stop_list = scope.index, StopList.read(options.stop_list)
    unit = index.unit(options.unit or (None if other.index.has_lemmas else "form"))
    for each in (index, other.index):
        each.check_pos(options.pos, each.unit(unit))
    first, second = _counters(scope, other, unit, options, stop_list)
    cited = {"unit": unit, "reference": other.index.manifest.corpus_hash if elsewhere else None}
    return Keywords(
        _rows(first, second, unit, options),
        SCORES[options.measure],
        (first.total, second.total),
        scope.size,
        other.size,
        other.index.folder.name if elsewhere else None,
        _warnings(scope, [*other.warnings, *warnings]),
        index.provenance(**options.cited() | stop_list.cited | cited),
        index.shown_unit(unit),
    )


def keywords_against_list(scope: Scope, listed: "ReferenceList", options: KeywordsOptions) -> Keywords:
    """The words that `scope` uses more than the corpus of a published frequency list."""
    index, unit, stop_list = scope.index, listed.unit, StopList.read(options.stop_list)
    words = Words(scope, unit, codes_of(scope, unit, None, stop_list), len(index.vocabulary(unit)))
    cited = {"unit": unit, "reference": listed.digest}
    return Keywords(
        _rows(words, listed, unit, options),
        SCORES[options.measure],
        (words.total, listed.total),
        scope.size,
        None,
        listed.name,
        _warnings(scope, listed.warnings),
        index.provenance(**options.cited() | stop_list.cited | cited),
        index.shown_unit(unit),
    )
