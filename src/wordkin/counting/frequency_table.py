"""The result of `frequencies`, with its bars drawn in text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from wordkin.matching.scope import ScopeSize
from wordkin.results import Cell, Result, Table, View, counted, sense_clause, unit_note

_BAR_WIDTH = 30
_GROUPS_SHOWN = 300


@dataclass(frozen=True)
class Frequency:
    """`concordance QUERY --matched MATCHED --where WHERE` gives its lines."""

    key: str  # the word, the matched text or the field's value
    count: int
    documents: int  # that hold it
    per_million: float
    query: str | None
    matched: str | None = None
    where: tuple[str, ...] = ()
    term: str | None = None  # that was asked for
    # With --by:
    words: int | None = None
    group_documents: int | None = None
    interval: tuple[float, float] | None = None  # 95%, of `per_million`
    start: float | None = None  # the group's number or year


def _bar(row: Frequency, longest: float) -> str:
    length, low, high = (
        min(round(_BAR_WIDTH * rate / longest), _BAR_WIDTH + 5)
        for rate in (row.per_million, *(row.interval or (0, 0)))
    )
    return ("#" * min(low, length)).ljust(length, "=").ljust(high, "-") if row.interval else "#" * length


@dataclass(frozen=True, repr=False, kw_only=True)
class Frequencies(Result):
    terms: tuple[str, ...]
    by: str | None
    total: int  # all the occurrences, shown or not
    words: int
    rows: tuple[Frequency, ...]
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _subject: str
    _notes: tuple[str, ...] = ()
    _unit: str | None = None

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib Figure of the rates. A path ending in .png, .svg or .pdf saves it."""
        from wordkin.counting.plotting import plot_frequencies

        return plot_frequencies(self, path)

    @property
    def _title(self) -> str:
        return (
            self._subject
            + sense_clause(self.provenance)
            + (f" by {self.by}" if self.by else "")
            + self.scope.clause
        )

    def _view(self) -> View:
        rows, notes, several = self.rows, list(self._notes), len(self.terms) > 1
        if self.by and len(rows) > _GROUPS_SHOWN and not self.provenance["settings"]["top"]:
            least = sorted(row.count for row in rows)[-_GROUPS_SHOWN // 10]
            rows = tuple(row for row in rows if row.count >= max(least, 1))[:_GROUPS_SHOWN]
            notes.append(
                f"These have the highest counts of {len(self.rows):,} rows. "
                "For more, use --top, --bin or --format csv."
            )
        if self.by and not self.terms:
            sizes: list[list[Cell]] = [[row.key, row.documents, row.count] for row in rows]
            return View(self._title, Table((self.by, "documents", "words"), sizes), notes)
        longest = max((row.per_million for row in rows), default=0) or 1
        columns = [
            *["term"] * several,
            self.by or "key",
            "count",
            "documents",
            *["of", "words"] * bool(self.by),
            "per million",
        ]
        cells: list[list[Cell]] = [
            [
                *[row.term] * several,
                row.key,
                row.count,
                row.documents,
                *[row.group_documents, row.words] * bool(self.by),
                f"{row.per_million:,.1f}",
                *(["{:,.1f} to {:,.1f}".format(*row.interval)] if row.interval else []),
                _bar(row, longest),
            ]
            for row in rows
        ]
        columns += ["95% interval", ""] if self.by else [""]
        title = f"{self._title}: {self.total:,}" + (
            "" if self.scope.where else f" in {counted(self.words, 'word')}"
        )
        return View(
            title, Table(columns, cells), [*notes, *unit_note(self._unit)], ("per million", "95% interval")
        )

    def _records(self) -> Table:
        columns = (
            "term",
            "key",
            "count",
            "documents",
            "per_million",
            "words",
            "group_documents",
            "low",
            "high",
        )
        rows = [
            (
                r.term,
                r.key,
                r.count,
                r.documents,
                r.per_million,
                r.words or self.words,
                r.group_documents or self.scope.documents,
                *(r.interval or (None, None)),
            )
            for r in self.rows
        ]
        return Table(columns, rows)
