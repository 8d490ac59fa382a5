"""Builds KWIC concordances: of a term alone, or with a second term by distance, window or relation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wordkin.arrays import Array
from wordkin.errors import UnknownTermError
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import ScopeSize
from wordkin.matching.spans import Spans
from wordkin.options.concordance import ConcordanceOptions
from wordkin.results import Cell, Result, Table, View, counted, sense_clause, unit_note
from wordkin.usage.hits import at_distance, in_relation, in_window, leading, parse_distance
from wordkin.usage.lines import Line, Speller, marked

_SPEAKER_FIELDS = ("who", "speaker", "speaker_name", "speaker_id")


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
    _fields: tuple[str, ...] = ()

    def _view(self) -> View:
        subject = self.term + sense_clause(self.provenance) + f" near {self.near}" * bool(self.near)
        subject += self.scope.clause
        title = f"{subject}: {len(self.lines):,} of {counted(self.total, 'line')}"
        title += f", from line {self.offset + 1:,}" if self.offset else ""
        paired, apart = any(line.near for line in self.lines), any(line.near_document for line in self.lines)
        rows: list[tuple[Cell, ...]] = [
            (
                line.place,
                *[line.near_place if line.near_document else ""] * apart,
                *line.fields.values(),
                *[line.distance] * paired,
                *self._texts(line),
            )
            for line in self.lines
        ]
        texts = ("left", "match", "right") if self._aligned else ("text",)
        columns = ("document", *["‖ other document"] * apart, *self._fields, *["distance"] * paired, *texts)
        notes = [*self.warnings, *unit_note(self._unit)]
        return View(title, Table(columns, rows), notes, right_aligned=("left",))

    @property
    def _aligned(self) -> bool:
        """Whether the lines are aligned on their matches. Whole sentences are too long for that."""
        return self.provenance["settings"]["context"] == "words"

    def _texts(self, line: Line) -> tuple[str, ...]:
        if self._aligned:
            return line.left.rstrip(), line.match, line.right.lstrip()
        return (marked(line),)

    def _records(self) -> Table:
        own = ("document", "left", "match", "right", "position", "distance", "place", "near_place")
        rows = [(*(getattr(line, name) for name in own), *line.fields.values()) for line in self.lines]
        return Table((*own, *(f"field:{name}" if name in own else name for name in self._fields)), rows)


def _field_names(index: Index, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the fields to show: those asked for, or else who speaks, if parts of documents say so."""
    if not names:
        known = index.documents.fields if index.documents.kinds else {}
        return tuple(name for name in _SPEAKER_FIELDS if name in known and any(known[name].kinds))[:1]
    from wordkin.lookup.fields import fields_of

    fields = fields_of(index)
    asked = (part.strip() for name in names for part in ([name] if name in fields else name.split(",")))
    return tuple(dict.fromkeys(fields.named(name).name for name in asked))


def _with_text(matches: Matches, text: str) -> Matches:
    from wordkin.usage.matched import matched_texts

    texts = matched_texts(matches, matches.every, matches.unit)
    number = texts.number_of(text)
    number = texts.number_of(normalize(text, matches.index.options)) if number is None else number
    if number is None:
        raise UnknownTermError(f"No match of {matches.label} is {text!r}. `wordkin frequencies` lists them.")
    return matches.only(matches.every[texts.numbers == number], f"{matches.label} as {texts.text(number)!r}")


def concordance(
    matches: Matches,
    near: Matches | None,
    options: ConcordanceOptions,
    key: Callable[[Spans], Array] | None = None,
) -> Concordance:
    """Return a page of KWIC lines. `near` alone gives all pairs, closest first. A `key` replaces --sort."""
    index, page, total = matches.index, slice(options.offset, options.offset + options.top), None
    bounds = None if options.distance is None else parse_distance(options.distance)
    window = options.sides if options.window_flags else None
    speller = Speller(index, options.width, options.context, _field_names(index, options.fields))
    if options.matched is not None:
        matches = _with_text(matches.required(), options.matched)
    if options.relation is not None:
        hits = in_relation(matches, near, options.relation)
    elif near is None:
        hits, total = leading(matches.required(), matches.count if options.sort else page.stop), matches.count
    elif window:
        hits = in_window(matches, near, window)
    else:
        hits = at_distance(matches, near, options.ordered, bounds)
    alone = near is None and options.relation is None
    chosen: slice | Array = page
    warnings = matches.search_warnings if alone else warnings_of_all(matches, near)
    if options.sort:
        from wordkin.usage.sorting import sort_keys, sorted_page

        keys, doubts = ([key], ()) if key else sort_keys(matches, options.sort, options.seed)
        chosen, warnings = sorted_page(hits.matches, keys, page), (*warnings, *doubts)
    left, right = window or (None, None)
    settings = options.cited() | {"distance": bounds, "left": left, "right": right, "unit": matches.unit}
    return Concordance(
        matches.label,
        None if near is None else near.label,
        total or len(hits.matches),
        options.offset,
        hits[chosen].lines(speller),
        matches.scope.size,
        warnings,
        index.provenance(**settings),
        index.shown_unit(matches.unit),
        speller.fields,
    )
