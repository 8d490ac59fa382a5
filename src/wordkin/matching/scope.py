"""Which text a query reads, and which of its pairs count."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import UsageError, check_choice
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences, find
from wordkin.matching.terms import Query, unknown_term_error
from wordkin.matching.where import Selection, Where, select

WITHIN = ("corpus", "document", "sentence")


@dataclass(frozen=True)
class Scope:
    index: Index
    selection: Selection | None = None
    ordered: bool = False
    within: str = "corpus"

    @classmethod
    def of(cls, index: Index, where: Where = None, ordered: bool = False, within: str = "corpus") -> "Scope":
        check_choice("--within", within, WITHIN)
        if not isinstance(ordered, bool):
            raise UsageError(f"ordered must be True or False, not {ordered!r}.")
        return cls(index, select(index.documents, where), ordered, within)

    @property
    def words(self) -> int:
        return self.selection.words if self.selection else self.index.words

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.selection.conditions if self.selection else ()

    @cached_property
    def _stretches(self) -> tuple[Array, Array]:
        if self.selection is None:
            return np.array([0]), np.array([self.index.words])
        changes = np.flatnonzero(np.diff(self.selection.chosen, prepend=False, append=False))
        borders = self.index.documents.starts[changes].astype(np.int64)
        return borders[::2], borders[1::2]

    def stretches(self, start: int, stop: int) -> tuple[Array, Array]:
        """The unbroken stretches of chosen text inside a range, as starts and stops."""
        starts, stops = np.maximum(self._stretches[0], start), np.minimum(self._stretches[1], stop)
        return starts[starts < stops], stops[starts < stops]

    def passages(self, positions: Array) -> tuple[Array, Array]:
        """The start and stop of each ascending position's document, or sentence under --within sentence."""
        if self.within == "sentence":
            return self.index.sentence_bounds(positions)
        return document_bounds(self.index, positions)


def document_bounds(index: Index, positions: Array) -> tuple[Array, Array]:
    numbers, starts = index.documents.containing(positions), index.documents.starts
    return starts[numbers].astype(np.int64, copy=False), starts[numbers + 1].astype(np.int64, copy=False)


def where_clause(provenance: Mapping[str, Any]) -> str:
    conditions = provenance["settings"]["where"]
    return f" where {', '.join(conditions)}" if conditions else ""


def unit_note(unit: str | None) -> list[str]:
    """Results carry a unit only where the corpus offers a choice."""
    return [f"Counted by {unit}."] if unit else []


def shown_unit(index: Index, unit: str) -> str | None:
    return unit if index.has_lemmas else None


def require_occurrences(scope: Scope, query: Query) -> Occurrences:
    found = find(scope.index, query, scope.selection)
    if not len(found):
        raise unknown_term_error(scope.index, query, scope.conditions)
    return found


def term_frequencies(index: Index, unit: str, selection: Selection | None) -> Array:
    """Each term's frequency in the chosen documents."""
    vocabulary = index.vocabulary(unit)
    if selection is None:
        return vocabulary.frequencies
    frequencies = np.zeros(len(vocabulary), np.int64)
    for number in range(len(index.manifest.segments)):
        chosen = np.flatnonzero(selection.mask(index.bases[number], index.bases[number + 1]))
        if len(chosen):
            terms = vocabulary.of_segment(number)
            frequencies[terms] += np.bincount(index.segment(number).terms(unit, chosen), minlength=len(terms))
    return frequencies
