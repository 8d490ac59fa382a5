"""Turns blocks of context counts into the weighted vectors that are searched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, read_only
from wordkin.cooccurrence.contexts import Contexts
from wordkin.cooccurrence.count_kernels import add_margins
from wordkin.cooccurrence.matrix import Counts
from wordkin.options.search import CANONICAL_MOST_TERMS
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.counting import Collected
from wordkin.similarity.building.weight_kernels import LOGS, weigh_smoothly
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.pairwise import row_norms
from wordkin.similarity.search.vectors import PackedRows, Rows
from wordkin.similarity.terms import Terms
from wordkin.similarity.weights import (
    FEW_TERMS,
    LEAST_EVIDENCE,
    WEIGHTS,
    Evidence,
    Margins,
    as_compared,
    rounding_step,
    strongest,
    weigh,
    weighted_rows,
)
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt

CHUNK_ENTRIES = 1 << 16  # NumPy's temporaries then stay in the cache


def margins_of(folder: Path, blocks: Collected, contexts: Contexts, terms: int) -> Margins:
    """Return the totals of the first `terms` rows. Phrases would count their words' contexts twice."""
    context_counts, context_terms = np.zeros(contexts.width, np.int64), np.zeros(contexts.width, np.int32)
    for start, stop, stored in blocks:
        counted = Counts.load(Arrays(folder, stored)).span(0, max(min(stop, terms) - start, 0))
        add_margins(counted.contexts, counted.counts, context_counts, context_terms)
    relation_counts = np.zeros(contexts.relations, np.int64)
    np.add.at(relation_counts, contexts.relation_of(np.arange(contexts.width)), context_counts)
    return Margins(context_counts, context_terms, relation_counts, int(context_counts.sum()), terms)


def context_table(margins: Margins, evidence: bool) -> Array:
    """Return what `smooth_rows` needs of each context. Without `evidence`, chance counts are kept."""
    counts = np.maximum(margins.context_counts, 1).astype(np.float64)
    common = margins.context_terms > FEW_TERMS if evidence else False
    return np.stack([np.log(margins.smoothed_shares), counts * common, np.log(counts)], axis=1)


def smooth_rows(counted: Counts, table: Array, margins: Margins, most: int) -> Rows:
    """Return `weighted_rows` for the default weight, several times as fast."""
    lengths = np.diff(counted.offsets)
    most = most or len(table)
    room = np.minimum(lengths, most).sum() + 1
    found = np.zeros_like(counted.offsets), np.empty(room, np.uint32), np.empty(room, np.float32)
    limits = float(max(margins.total, 1)), LEAST_EVIDENCE, most
    bits = np.empty(lengths.max(initial=0), np.int32)
    weigh_smoothly(counted.for_kernels(), read_only(table), LOGS, limits, bits, found)
    return Rows(*found).span(0, len(lengths))


def _canonical(evidence: Evidence, size: int, relations: Sequence[int] | None) -> Rows:
    eligible = evidence.n_context <= CANONICAL_MOST_TERMS
    if relations is not None:
        eligible &= np.isin(evidence.relation_of(evidence.contexts), relations)
    weights = weigh(WEIGHTS["ttestlog"], evidence) * eligible
    return Rows(evidence.offsets, evidence.contexts, weights).where(
        strongest(evidence.offsets, weights, size)
    )


@dataclass(frozen=True)
class Weighing:
    counts: StoredFile
    terms: StoredFile
    margins: StoredFile
    settings: Settings
    canonical_relations: tuple[int, ...] | None  # None for all
    table: StoredFile | None  # of the contexts, for the default weight


def join_arrays(parts: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def weigh_block(folder: Path, task: Weighing) -> Receipt:
    settings, measure = task.settings, MEASURES[task.settings.measure]
    terms = Terms(Arrays(folder, task.terms))
    contexts, step = terms.contexts(settings), rounding_step(settings, terms.corpus_words)
    margins, parts = Margins.load(Arrays(folder, task.margins)), []
    table = Arrays(folder, task.table)["table"] if task.table else None
    for chunk in Counts.load(Arrays(folder, task.counts)).chunks(CHUNK_ENTRIES):
        evidence = Evidence(chunk.offsets, chunk.contexts, chunk.counts, margins, contexts.relation_of)
        if table is None:
            rows = weighted_rows(evidence, WEIGHTS[settings.weight], settings.strongest)
        else:
            rows = smooth_rows(chunk, table, margins, settings.strongest)
        rows = as_compared(rows, measure, step)
        parts.append(PackedRows.arrays_of(rows, step) | {"norms": row_norms(rows, measure)})
        if settings.canonical:
            parts[-1] |= _canonical(evidence, settings.canonical, task.canonical_relations).arrays(
                "canonical"
            )
    return Receipt({"vectors": write_arrays(folder, "vectors", join_arrays(parts), scratch=True)})
