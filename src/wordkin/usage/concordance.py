"""Keyword in context: the corpus lines behind a term, a bar of a histogram, a collocate or a context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import ScopeSize
from wordkin.matching.spans import Spans
from wordkin.options.concordance import ConcordanceOptions
from wordkin.results import Cell, Result, Table, View, counted, unit_note
from wordkin.usage.hits import Hits, at_distance, in_relation, in_window, leading, parse_distance
from wordkin.usage.lines import Line, paired_line, plain_line


@dataclass(frozen=True, repr=False)
class Concordance(Result):
    term: str
    near: str | None
    total: int
    offset: int
    lines: tuple[Line, ...]
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        subject = f"{self.term} near {self.near}" if self.near else self.term
        subject += self.scope.clause
        title = f"{subject}: {len(self.lines):,} of {counted(self.total, 'line')}"
        title += f", from line {self.offset + 1:,}" if self.offset else ""
        paired = any(line.near for line in self.lines)
        rows: list[tuple[Cell, ...]] = [
            (line.document, *[line.distance] * paired, line.left.rstrip(), line.match, line.right.lstrip())
            for line in self.lines
        ]
        columns = ("document", *["distance"] * paired, "left", "match", "right")
        notes = [*self.warnings, *unit_note(self._unit)]
        return View(title, Table(columns, rows), notes, right_aligned=("left",))

    def _records(self) -> Table:
        rows = [
            (line.document, line.left, line.match, line.right, line.position, line.distance)
            for line in self.lines
        ]
        return Table(("document", "left", "match", "right", "position", "distance"), rows)


def _spans(found: Spans) -> list[tuple[int, int]]:
    return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))


def _lines(index: Index, hits: Hits, page: slice, width: int) -> tuple[Line, ...]:
    matches = _spans(hits.matches[page])
    if hits.near is None or hits.distances is None:
        return tuple(plain_line(index, match, width) for match in matches)
    rows = zip(matches, _spans(hits.near[page]), hits.distances[page].tolist(), strict=True)
    return tuple(paired_line(index, match, near, distance, width) for match, near, distance in rows)


def concordance(matches: Matches, near: Matches | None, options: ConcordanceOptions) -> Concordance:
    """One page of lines. `near` alone gives all pairs, closest first."""
    index, page, total = matches.index, slice(options.offset, options.offset + options.top), None
    bounds = None if options.distance is None else parse_distance(options.distance)
    window = options.sides if options.window_flags else None
    if options.relation is not None:
        hits = in_relation(matches, near, options.relation)
    elif near is None:
        hits, total = leading(matches.required(), page.stop), matches.count
    elif window:
        hits = in_window(matches, near, window)
    else:
        hits = at_distance(matches, near, options.ordered, bounds)
    left, right = window or (None, None)
    settings = options.cited() | {"distance": bounds, "left": left, "right": right, "unit": matches.unit}
    return Concordance(
        matches.label,
        near.label if near else None,
        total or len(hits.matches),
        options.offset,
        _lines(index, hits, page, options.width),
        matches.scope.size,
        warnings_of_all(matches, near),
        index.provenance(**settings),
        index.shown_unit(matches.unit),
    )
