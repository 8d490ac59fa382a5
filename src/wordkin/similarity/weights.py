"""Association weights: how typical each context is of a term."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, narrowed
from wordkin.options.thesaurus import Settings
from wordkin.similarity.measures import MEASURES, Measure
from wordkin.similarity.search.vectors import Rows
from wordkin.structs import struct

FEW_TERMS = 100  # a context of more terms than this is common
LEAST_EVIDENCE = 2.0  # of G²: by Akaike's criterion, what one more parameter must gain
_SMOOTHING = 0.75


@struct
class Margins:
    """Totals over all the single words among the terms of a thesaurus."""

    context_counts: Array  # f(a)
    context_terms: Array  # n(a)
    relation_counts: Array  # f(*, r, *)
    total: int
    terms: int

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Margins":
        total, terms = arrays["totals"].tolist()
        return cls(arrays["counts"], arrays["terms"], arrays["relation_counts"], total, terms)

    @cached_property
    def smoothed_shares(self) -> Array:
        """p(a), flattened so that rare contexts do not dominate."""
        powers = np.maximum(self.context_counts, 1) ** _SMOOTHING
        return powers / (powers[self.context_counts > 0].sum() or 1)

    def arrays(self) -> dict[str, Array]:
        return {
            "counts": narrowed(self.context_counts),
            "terms": self.context_terms,
            "relation_counts": self.relation_counts,
            "totals": np.array([self.total, self.terms], np.int64),
        }


@struct
class Evidence:
    """The contexts and counts of some terms, row by row. Each property has a value for every entry.

    A phrase may have a context that no term has, so no margin is taken as less than the count itself.
    """

    offsets: Array
    contexts: Array
    counts: Array
    margins: Margins
    relation_of: Callable[[Array], Array]

    @cached_property
    def rows(self) -> Array:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @cached_property
    def f(self) -> Array:
        return self.counts.astype(np.float64)

    @cached_property
    def f_term(self) -> Array:
        running = np.append(0, np.cumsum(self.f))
        return np.repeat(np.diff(running[self.offsets]), np.diff(self.offsets))

    @cached_property
    def f_context(self) -> Array:
        return np.maximum(self.margins.context_counts.take(self.contexts), self.f)

    @cached_property
    def n_context(self) -> Array:
        return np.maximum(self.margins.context_terms.take(self.contexts), 1.0)

    @property
    def total(self) -> float:
        return float(max(self.margins.total, 1))

    @cached_property
    def expected(self) -> Array:
        return self.f_term * self.f_context / self.total


def _mi(e: Evidence) -> Array:
    return np.log(e.f / e.expected)


def _ttest(e: Evidence) -> Array:
    return (e.f - e.expected) / np.sqrt(e.expected * e.total)


def _lin98a(e: Evidence) -> Array:
    relations = e.relation_of(e.contexts)
    _, groups = np.unique(e.rows * len(e.margins.relation_counts) + relations, return_inverse=True)
    f_term_relation = np.bincount(groups, e.f)[groups]
    f_relation = np.maximum(e.margins.relation_counts[relations], e.f)
    return np.log(e.f * f_relation / (f_term_relation * e.f_context))


def _chi2(e: Evidence) -> Array:
    spread = e.expected * (1 - e.f_term / e.total) * (1 - e.f_context / e.total)
    return np.where(e.f > e.expected, (e.f - e.expected) ** 2 / spread, 0)


def _llr(e: Evidence) -> Array:
    excess = e.f - e.expected
    cells = (
        (e.f, excess),
        (e.f_term - e.f, -excess),
        (e.f_context - e.f, -excess),
        (e.total - e.f_term - e.f_context + e.f, excess),
    )
    # log1p keeps the large fourth cell from cancelling to noise.
    halves = (np.where(seen > 0, seen * np.log1p(extra / (seen - extra)), 0) for seen, extra in cells)
    return np.where(excess > 0, 2 * sum(halves), 0)


def smoothed_milog(e: Evidence) -> Array:
    return np.log(e.f / (e.f_term * e.margins.smoothed_shares.take(e.contexts))) * np.log2(e.f + 1)


def _smilog(e: Evidence) -> Array:
    """Return `smoothed_milog`, but zero for a common context whose count chance explains."""
    excess = e.f - e.expected
    evident = (excess > 0) & (2 * (e.f * _mi(e) - excess) > LEAST_EVIDENCE)
    return smoothed_milog(e) * (evident | (e.n_context <= FEW_TERMS))


Weight = Callable[[Evidence], Array]
WEIGHTS: dict[str, Weight] = {
    "identity": lambda e: np.ones_like(e.f),
    "freq": lambda e: e.f,
    "relfreq": lambda e: e.f / e.f_term,
    "tfidf": lambda e: e.f / e.n_context,
    "gref94": lambda e: np.log2(e.f + 1) / np.log2(e.n_context + 1),
    "lin98a": _lin98a,
    "lin98b": lambda e: -np.log(e.n_context / e.margins.terms),
    "dice": lambda e: 2 * e.f / (e.f_term + e.f_context),
    "mi": _mi,
    "ttest": _ttest,
    "milog": lambda e: _mi(e) * np.log2(e.f + 1),
    "smilog": _smilog,
    "ttestlog": lambda e: _ttest(e) * np.log2(e.f + 1),
    "chi2": _chi2,
    "llr": _llr,
}


def weigh(weight: Weight, evidence: Evidence) -> Array:
    """Return the weights, with zero for those that are negative or undefined."""
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = weight(evidence).astype(np.float32)
    return np.where(np.isfinite(weights) & (weights > 0), weights, np.float32(0))


def strongest(offsets: Array, weights: Array, most: int | None) -> Array:
    """Flag each row's `most` largest positive weights. Among equals, the commoner context word stays."""
    kept = weights > 0
    if most:
        for row in np.flatnonzero(np.diff(offsets) > most).tolist():
            part = slice(offsets[row], offsets[row + 1])
            values = weights[part]
            least = np.partition(values, -most)[-most]
            chosen = values > least
            chosen[np.flatnonzero(values == least)[: most - np.count_nonzero(chosen)]] = True
            kept[part] &= chosen
    return kept


def rounding_step(settings: Settings, words: int) -> float | None:
    """Return the step to which the default recipe rounds its weights, so that each fits in a byte.

    `smilog` seldom exceeds 0.4 ln²(words). Single precision adds up sixteenths exactly, in any order.
    """
    if settings.preset != "default" or settings.weight != "smilog" or MEASURES[settings.measure].on_sets:
        return None
    return math.ceil(math.log(words + 2) ** 2 / 40) / 16


def as_compared(rows: Rows, measure: Measure, step: float | None) -> Rows:
    """Return weighted rows as a thesaurus stores and compares them."""
    weights = measure.prepared(rows.weights)
    if step:
        weights = np.rint(weights / step).clip(1, 255) * np.float32(step)
    return Rows(rows.offsets, rows.contexts, weights)


def weighted_rows(evidence: Evidence, weight: Weight, most: int | None) -> Rows:
    weights = weigh(weight, evidence)
    return Rows(evidence.offsets, evidence.contexts, weights).where(
        strongest(evidence.offsets, weights, most)
    )
