"""Lexical affinity of one pair of terms or of many, here or on a cluster."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from wordkin.affinity.fitting import common_fields, fitted
from wordkin.affinity.pair_counts import Summary, combine, summarize
from wordkin.affinity.result import Affinity
from wordkin.cooccurrence.pairs import absent_term
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.query import Query
from wordkin.matching.scope import Scope
from wordkin.options.affinity import AffinityOptions
from wordkin.structs import struct

if TYPE_CHECKING:
    from wordkin.workers.pool import Pool

MOST_RUNS = 64
PAIRS_PER_TASK = 128
TermPair = tuple[Matches, Matches]


@struct
class _Task:
    index: Index
    conditions: tuple[str, ...]
    within: str | None
    ordered: bool
    queries: tuple[tuple[Query, Query], ...]
    segments: range


def _summarize_run(task: _Task) -> list[Summary]:
    scope = Scope.of(task.index, task.conditions, task.within)
    return [
        summarize(Matches(scope, first), Matches(scope, second), task.ordered, task.segments)
        for first, second in task.queries
    ]


def _on_cluster(pairs: Iterator[TermPair], ordered: bool, pool: "Pool") -> Iterator[tuple[TermPair, Summary]]:
    while batch := tuple(islice(pairs, PAIRS_PER_TASK)):
        scope = batch[0][0].scope
        index, segments = scope.index, len(scope.index.manifest.segments)
        pool.require_visible([index.folder, index.folder / index.manifest.documents.name])
        cuts = np.linspace(0, segments, min(segments, MOST_RUNS) + 1).astype(int).tolist()
        # A pattern's match may be of any length, so no run can find its own alone.
        local = [bool(first.query.pattern or second.query.pattern) for first, second in batch]
        queries = tuple((a.query, b.query) for (a, b), here in zip(batch, local, strict=True) if not here)
        tasks = [
            _Task(index, scope.conditions, scope.within, ordered, queries, range(*cut))
            for cut in pairwise(cuts)
        ]
        runs = zip(*pool.map(_summarize_run, tasks), strict=True)
        for pair, here in zip(batch, local, strict=True):
            yield pair, summarize(*pair, ordered) if here else combine(scope, list(next(runs)), ordered)


def affinity(first: Matches, second: Matches, options: AffinityOptions) -> Affinity:
    """Measure how the attraction between two terms changes with their distance."""
    summary = summarize(first, second, options.ordered)
    if absent := absent_term(first, second, summary.counts):
        raise absent.absence()
    return fitted(first, second, summary, options)


def _row(first: Matches, second: Matches, summary: Summary, options: AffinityOptions) -> Affinity:
    absent = absent_term(first, second, summary.counts)
    if absent is None:
        return fitted(first, second, summary, options)
    place = "chosen documents" if first.scope.selection else "corpus"
    return Affinity(
        **common_fields(first, second, options),
        status="absent",
        frequencies=summary.counts[:2],
        warnings=(f"{absent.label!r} is not in the {place}.", *warnings_of_all(first, second)),
    )


def affinities(
    pairs: Iterable[TermPair], options: AffinityOptions, pool: "Pool | None" = None
) -> Iterator[Affinity]:
    """Return a result for each pair, in order. A pair with an absent term gets the status "absent"."""
    if pool and pool.cluster:
        summaries = _on_cluster(iter(pairs), options.ordered, pool)
    else:
        summaries = ((pair, summarize(*pair, options.ordered)) for pair in pairs)
    return (_row(*pair, summary, options) for pair, summary in summaries)
