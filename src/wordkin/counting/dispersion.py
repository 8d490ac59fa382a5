"""`frequencies --dispersion`: where a term occurs in each document, and in the corpus."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.counting.frequency_table import Frequencies
from wordkin.counting.plotting import plot_strips
from wordkin.matching.matches import Matches
from wordkin.results import Cell, Table, View, unit_note

STEPS = 1000  # places that are told apart in a strip
_COLUMNS = 50
_SHADES = ".::" + "|" * 7 + "#"  # by the number of marks in a column
_WHOLE = "all the text"


@dataclass(frozen=True)
class Strip:
    """A term's places in one document, or with no `document` in all the chosen ones, end to end."""

    term: str
    document: str | None
    count: int
    words: int
    marks: tuple[float, ...]  # each thousandth of the text that holds it, as the share before that
    dp: float | None = None  # of all the text: 0 if documents hold it by their sizes, near 1 if few hold it


def _marks(offsets: Array, words: int) -> tuple[float, ...]:
    return tuple((distinct(offsets.astype(np.int64) * STEPS // words) / STEPS).tolist())


def strips_of(matches: Matches, least: int, top: int) -> list[Strip]:
    """Return the strip of the whole scope, and then those of the documents that hold the term most."""
    scope, table, starts = matches.scope, matches.index.documents, matches.every.starts
    sizes, bounds = scope.document_words, starts.searchsorted(table.starts)
    counts, unit_words, dp = np.diff(bounds), scope.words_in(scope.units), None
    if len(starts) and np.count_nonzero(unit_words) > 1:
        dp = float(np.abs(scope.units.counts(starts) / len(starts) - unit_words / scope.words).sum() / 2)
    in_scope = scope.selection.joined(starts) if scope.selection else starts
    offsets = in_scope - np.repeat(np.cumsum(sizes) - sizes, counts)
    strips = [Strip(matches.label, None, len(starts), scope.words, _marks(in_scope, scope.words), dp)]
    held = np.flatnonzero(counts >= least)
    for document in np.sort(held[np.argsort(-counts[held], kind="stable")[:top]]).tolist():
        own, words = offsets[bounds[document] : bounds[document + 1]], sizes.item(document)
        strips.append(Strip(matches.label, table.id(document), len(own), words, _marks(own, words)))
    return strips


def _drawn(strip: Strip) -> str:
    steps = np.rint(np.array(strip.marks) * STEPS).astype(np.int64)
    counts = np.bincount(steps * _COLUMNS // STEPS, minlength=_COLUMNS)
    return "".join(_SHADES[min(count, len(_SHADES) - 1)] for count in counts.tolist())


@dataclass(frozen=True, repr=False, kw_only=True)
class Dispersion(Frequencies):
    """A row for each of the documents that hold a term most, and the strips that place it."""

    strips: tuple[Strip, ...]

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib Figure with a row of marks for each strip. A path saves it."""
        rows = [(", ".join(self._names(strip)), strip.count, strip.marks) for strip in self.strips]
        return plot_strips(self._title, rows, [strip.document is None for strip in self.strips], path)

    def _names(self, strip: Strip) -> list[str]:
        return [*[strip.term] * (len(self.terms) > 1), _WHOLE if strip.document is None else strip.document]

    def _view(self) -> View:
        columns = [*["term"] * (len(self.terms) > 1), "document", "count", "words", "from start to end"]
        cells: list[list[Cell]] = [[*self._names(s), s.count, s.words, _drawn(s)] for s in self.strips]
        notes = [
            f"DP of {strip.term}: {strip.dp:.2f}, where 0 is even over the text and 1 is bunched."
            for strip in self.strips
            if strip.dp is not None
        ]
        if sum(row.count for row in self.rows) < self.total:
            notes.append("These documents hold it most. For more, use --top.")
        return View(self._title, Table(columns, cells), [*notes, *unit_note(self._unit)])

    def _records(self) -> Table:
        rows = [
            (s.term, s.document, s.count, s.words, s.dp, " ".join(map(str, s.marks))) for s in self.strips
        ]
        return Table(("term", "document", "count", "words", "dp", "marks"), rows)
