"""`keywords`: the words or n-grams that one part uses more than another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.counting.lines_of import lines_of
from wordkin.counting.ngrams import Grams, Words, codes_of, counter_of
from wordkin.counting.spread import Spread, burstiness
from wordkin.matching.scope import Scope, ScopeSize
from wordkin.options.counting import KeywordsOptions
from wordkin.results import Result, Table, View, unit_note
from wordkin.usage.association import MEASURES, Contingency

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
    other_documents: int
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
    against: ScopeSize
    reference: str | None  # the name of the other index
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        own = f"{', '.join(self.scope.where) or 'the corpus'} ({self.scope})"
        other = self.reference or ", ".join(self.against.where)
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
        return View(f"Keywords of {own} against {other} ({self.against})", Table(columns, rows), notes)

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
    scope: Scope, other: Scope, unit: str, options: KeywordsOptions
) -> tuple[Words | Grams, Words | Grams]:
    """A counter for each part. Both number their words as the first part's index does."""
    vocabulary = scope.index.vocabulary(unit)
    codes = other_codes = codes_of(scope, unit, options.pos)
    if other.index is not scope.index:
        theirs = other.index.vocabulary(unit)
        known = dict(
            zip(vocabulary.texts(np.arange(len(vocabulary))), vocabulary.heads.tolist(), strict=True)
        )
        other_codes = np.array(
            [known.get(text, -1) for text in theirs.texts(np.arange(len(theirs)))], np.int64
        )
        other_codes[codes_of(other, unit, options.pos) < 0] = -1
    first, second = (
        Words(part, unit, own, len(vocabulary)) for part, own in ((scope, codes), (other, other_codes))
    )
    return counter_of(first, options.length, options.memory), counter_of(
        second, options.length, options.memory
    )


def _spreads(first: Words | Grams, second: Words | Grams, keys: Array) -> list[Spread]:
    if isinstance(first, Words) and first.scope.index is second.scope.index:
        return Spread.of([first.scope, second.scope], len(keys), first.cells(keys))
    return [Spread.of([part.scope], len(keys), part.cells(keys))[0] for part in (first, second)]


def _best(
    first: Words | Grams, second: Words | Grams, keys: Array, bounds: Array, options: KeywordsOptions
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


def keywords(scope: Scope, other: Scope, options: KeywordsOptions, warnings: list[str]) -> Keywords:
    """The words or n-grams that `scope` uses more than `other`, which may lie in another index."""
    elsewhere = other.index is not scope.index
    scope, other = (other, scope) if options.reverse else (scope, other)
    index = scope.index
    unit = index.unit(options.unit or (None if other.index.has_lemmas else "form"))
    for each in (index, other.index):
        each.check_pos(options.pos, each.unit(unit))
    first, second = _counters(scope, other, unit, options)
    sizes = first.total, second.total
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
    rows = [
        Keyword(
            " ".join(words),
            (counts.item(at), others.item(at)),
            (counts.item(at) * 1e6 / scope.words, others.item(at) * 1e6 / other.words),
            held,
            other_held,
            llrs.item(at),
            ratios.item(at),
            -minus,
            *lines_of(index, unit, words),
        )
        for minus, words, at, (held, other_held) in sorted(found)[: options.top]
    ]
    if scope.size.documents < _FEW_DOCUMENTS:
        warnings.append(
            "The first part has too few documents to tell a keyword from one document's favorite word."
        )
    cited = options.cited() | {
        "unit": unit,
        "reference": other.index.manifest.corpus_hash if elsewhere else None,
    }
    return Keywords(
        tuple(rows),
        SCORES[options.measure],
        sizes,
        scope.size,
        other.size,
        other.index.folder.name if elsewhere else None,
        tuple(dict.fromkeys([*scope.warnings, *other.warnings, *warnings])),
        index.provenance(**cited),
        index.shown_unit(unit),
    )
