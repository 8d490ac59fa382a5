"""The result of `frequencies`, with its bars drawn in text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from wordkin.counting.plotting import Point, Series, plot_series
from wordkin.matching.scope import ScopeSize
from wordkin.results import Cell, Result, Table, View, counted, sense_clause, unit_note

_BAR_WIDTH = 30
_GROUPS_SHOWN = 300


@dataclass(frozen=True)
class Frequency:
    """One row. `concordance QUERY --matched MATCHED --where WHERE` gives its lines."""

    key: str  # the word, the matched text or the fields' values
    count: int
    documents: int  # that hold it
    per_million: float
    query: str | None
    matched: str | None = None
    where: tuple[str, ...] = ()
    term: str | None = None  # that was asked for
    # With --by:
    values: tuple[str, ...] = ()  # one for each field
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
    by: str | tuple[str, ...] | None  # one field, or several
    total: int  # all the occurrences, shown or not
    words: int
    rows: tuple[Frequency, ...]
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _subject: str
    _notes: tuple[str, ...] = ()
    _fields: tuple[str, ...] = ()
    _axis: int | None = None  # which of them `start` belongs to
    _unit: str | None = None

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib Figure of the rates. A path ending in .png, .svg or .pdf saves it."""
        axis, middle = self._axis or 0, ((self.provenance["settings"]["bin"] or 1) - 1) / 2
        series: Series = {}
        for row in self.rows:
            others = [*[row.term or ""] * (len(self.terms) > 1), *row.values[:axis], *row.values[axis + 1 :]]
            label, place = row.values[axis] if self.by else row.key, row.start
            height = row.per_million if row.query else row.count
            point = Point(label, None if place is None else place + middle, height, row.interval)
            series.setdefault(", ".join(others), []).append(point)
        if not self.by:
            return plot_series(self._title, series, None, "per million words", path)
        measure = "per million words, with 95% intervals" if self.terms else "words"
        return plot_series(self._title, series, self._fields[axis], measure, path)

    @property
    def _title(self) -> str:
        return (
            self._subject
            + sense_clause(self.provenance)
            + (f" by {' and '.join(self._fields)}" if self.by else "")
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
            sizes: list[list[Cell]] = [[*row.values, row.documents, row.count] for row in rows]
            return View(self._title, Table((*self._fields, "documents", "words"), sizes), notes)
        longest = max((row.per_million for row in rows), default=0) or 1
        columns = [
            *["term"] * several,
            *(self._fields or ["key"]),
            "count",
            "documents",
            *["of", "words"] * bool(self.by),
            "per million",
        ]
        cells: list[list[Cell]] = [
            [
                *[row.term] * several,
                *(row.values or [row.key]),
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
        figures = ("count", "documents", "per_million", "words", "group_documents", "low", "high")
        crossed = len(self._fields) > 1  # then each field has a column of its own, for a pivot table
        fields = [f"by_{name}" if name in ("term", "key", *figures) else name for name in self._fields]
        rows = [
            (
                *(r.term, r.key, *r.values * crossed, r.count, r.documents, r.per_million),
                r.words or self.words,
                r.group_documents or self.scope.documents,
                *(r.interval or (None, None)),
            )
            for r in self.rows
        ]
        return Table(("term", "key", *fields * crossed, *figures), rows)
