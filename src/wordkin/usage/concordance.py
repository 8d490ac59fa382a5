"""Keyword in context: the corpus lines behind a term, a bar of a histogram, a collocate or a context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wordkin.errors import UsageError, check_range
from wordkin.lookup.index import Index
from wordkin.matching.phrases import Occurrences
from wordkin.matching.scope import Scope, shown_unit, unit_note, where_clause
from wordkin.matching.terms import parse_query
from wordkin.matching.where import Where
from wordkin.results import Cell, Result, Table, View, counted
from wordkin.usage.hits import Distance, Hits, at_distance, in_relation, in_window, leading, parse_distance
from wordkin.usage.lines import Line, paired_line, plain_line
from wordkin.usage.windows import DEFAULT_WINDOW, Span

MAX_TOP = 1_000_000
MAX_WIDTH = 200


@dataclass(frozen=True, repr=False)
class Concordance(Result):
    term: str
    near: str | None
    total: int
    offset: int
    lines: tuple[Line, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        subject = f"{self.term} near {self.near}" if self.near else self.term
        subject += where_clause(self.provenance)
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


def _spans(found: Occurrences) -> list[tuple[int, int]]:
    return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))


def _lines(index: Index, hits: Hits, page: slice, width: int) -> tuple[Line, ...]:
    matches = _spans(hits.matches[page])
    if hits.near is None or hits.distances is None:
        return tuple(plain_line(index, match, width) for match in matches)
    rows = zip(matches, _spans(hits.near[page]), hits.distances[page].tolist(), strict=True)
    return tuple(paired_line(index, match, near, distance, width) for match, near, distance in rows)


def _check_combination(scope: Scope, near: object, near_pos: object, *ways: object) -> None:
    distance, span, relation = (way is not None for way in ways)
    if distance + span + relation > 1:
        raise UsageError("Give only one of --distance, --window and --relation.")
    if near is None and (distance or span or near_pos is not None):
        raise UsageError("--distance, --window and --near-pos describe a second term. Name it with --near.")
    if (scope.ordered or scope.within != "corpus") and (near is None or span or relation):
        raise UsageError("--ordered and --within apply to pairs: use --near, with no --window or --relation.")


def concordance(
    index: Index,
    term: str,
    *,
    near: str | None = None,
    near_pos: str | None = None,
    pos: str | None = None,
    distance: Distance | None = None,
    window: int | None = None,
    left: int | None = None,
    right: int | None = None,
    relation: str | None = None,
    ordered: bool = False,
    within: str = "corpus",
    top: int = 20,
    offset: int = 0,
    width: int = 7,
    where: Where = None,
    unit: str | None = None,
) -> Concordance:
    """One page of lines, with `width` words on each side. `near` alone gives all pairs, closest first."""
    check_range("--top", top, 0, MAX_TOP)
    check_range("--offset", offset, 0, 10**15)
    check_range("--width", width, 0, MAX_WIDTH)
    bounds, span = None if distance is None else parse_distance(distance), None
    if (window, left, right) != (None, None, None):
        span = Span.of(DEFAULT_WINDOW if window is None else window, left, right)
    if not isinstance(relation, str | None):
        raise UsageError(
            f'--relation is the name of a relation, or an offset such as "+1", not {relation!r}.'
        )
    scope = Scope.of(index, where, ordered, within)
    _check_combination(scope, near, near_pos, bounds, span, relation)
    query = parse_query(index, term, unit, pos)
    other = None if near is None else parse_query(index, near, unit, near_pos)
    total = None
    if relation is not None:
        hits = in_relation(scope, query, other, relation)
    elif other is None:
        hits, total = leading(scope, query, offset + top)
    else:
        hits = in_window(scope, query, other, span) if span else at_distance(scope, query, other, bounds)
    provenance = index.provenance(
        pos=pos,
        near_pos=near_pos,
        distance=bounds,
        left=span and span.left,
        right=span and span.right,
        relation=relation,
        ordered=ordered,
        within=within,
        width=width,
        where=scope.conditions,
        unit=query.unit,
    )
    lines = _lines(index, hits, slice(offset, offset + top), width)
    near_text, shown = other.text if other else None, shown_unit(index, query.unit)
    notes = query.notes + (other.notes if other else ())
    return Concordance(
        query.text, near_text, total or len(hits.matches), offset, lines, notes, provenance, shown
    )
