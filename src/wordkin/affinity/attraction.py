"""Lexical affinity of one pair of terms or of many, here or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from wordkin.affinity.fitting import describe, heading
from wordkin.affinity.models import BASELINES
from wordkin.affinity.pair_counts import Summary, combine, summarize
from wordkin.affinity.result import Affinity
from wordkin.errors import UsageError, check_choice
from wordkin.lookup.index import Index
from wordkin.matching.phrases import find
from wordkin.matching.scope import Scope
from wordkin.matching.terms import Query, parse_query, unknown_term_error
from wordkin.matching.where import Where

if TYPE_CHECKING:
    from wordkin.workers.pool import Pool

MOST_RUNS = 64
PAIRS_PER_TASK = 128


@dataclass(frozen=True)
class _Task:
    index: Index
    conditions: tuple[str, ...]
    ordered: bool
    within: str
    queries: tuple[tuple[Query, Query], ...]
    segments: range


def _summarize_run(task: _Task) -> list[Summary]:
    scope = Scope.of(task.index, task.conditions, task.ordered, task.within)
    return [summarize(scope, first, second, task.segments) for first, second in task.queries]


def _on_cluster(
    scope: Scope, queries: Iterator[tuple[Query, Query]], pool: "Pool"
) -> Iterator[tuple[Query, Query, Summary]]:
    pool.require_visible([scope.index.folder])
    segments = len(scope.index.manifest.segments)
    cuts = np.linspace(0, segments, min(segments, MOST_RUNS) + 1).astype(int).tolist()
    while batch := tuple(islice(queries, PAIRS_PER_TASK)):
        settings = scope.index, scope.conditions, scope.ordered, scope.within, batch
        runs = list(pool.map(_summarize_run, [_Task(*settings, range(*cut)) for cut in pairwise(cuts)]))
        for (first, second), *summaries in zip(batch, *runs, strict=True):
            yield first, second, combine(scope, summaries)


def _baseline(baseline: str | None, within: str) -> str:
    if baseline is None:
        return "chance" if within == "corpus" else "document"
    check_choice("--baseline", baseline, BASELINES)
    return baseline


def absent_term(scope: Scope, queries: tuple[Query, Query], counts: tuple[int, ...]) -> Query | None:
    """A term that is only ever found inside the other has no count, and yet is not absent."""
    for query, count in zip(queries, counts, strict=False):
        if not count and not len(find(scope.index, query, scope.selection)):
            return query
    return None


def affinity(
    index: Index,
    first: str,
    second: str,
    *,
    ordered: bool = False,
    within: str = "corpus",
    baseline: str | None = None,
    where: Where = None,
    unit: str | None = None,
) -> Affinity:
    """How the attraction between two terms changes with their distance."""
    scope, baseline = Scope.of(index, where, ordered, within), _baseline(baseline, within)
    queries = parse_query(index, first, unit), parse_query(index, second, unit)
    summary = summarize(scope, *queries)
    if absent := absent_term(scope, queries, summary.counts):
        raise unknown_term_error(index, absent, scope.conditions)
    return describe(scope, *queries, summary, baseline)


def _parsed(index: Index, pair: Iterable[str], unit: str) -> tuple[Query, Query]:
    terms = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else ()
    if len(terms) != 2:
        raise UsageError(f"Each pair is two terms, not {pair!r}.")
    return parse_query(index, terms[0], unit), parse_query(index, terms[1], unit)


def _row(scope: Scope, first: Query, second: Query, summary: Summary, baseline: str) -> Affinity:
    absent = absent_term(scope, (first, second), summary.counts)
    if absent is None:
        return describe(scope, first, second, summary, baseline)
    place = "chosen documents" if scope.selection else "corpus"
    return Affinity(
        **heading(scope, first, second, baseline),
        status="absent",
        frequencies=summary.counts[:2],
        warnings=(f"{absent.text!r} is not in the {place}.",),
    )


def affinities(
    index: Index,
    pairs: Iterable[tuple[str, str]],
    *,
    pool: "Pool | None" = None,
    ordered: bool = False,
    within: str = "corpus",
    baseline: str | None = None,
    where: Where = None,
    unit: str | None = None,
) -> Iterator[Affinity]:
    """One result a pair, in order. An absent term gets the status "absent", and the rest go on."""
    scope, chosen = Scope.of(index, where, ordered, within), _baseline(baseline, within)
    counted = index.unit(unit)
    queries = (_parsed(index, pair, counted) for pair in pairs)
    if pool and pool.cluster:
        summaries = _on_cluster(scope, queries, pool)
    else:
        summaries = ((first, second, summarize(scope, first, second)) for first, second in queries)
    return (_row(scope, *summarized, chosen) for summarized in summaries)
