"""The metadata fields of an index, with their values as numbers and dates."""

import re
import shlex
import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined
from wordkin.errors import WordkinError
from wordkin.lookup.documents import CELL_SEPARATOR, DOCUMENT, Documents, FieldSource, Holders, qualified
from wordkin.lookup.index import Index
from wordkin.lookup.ranges import Ranges
from wordkin.reading.fields.dates import FIRST_SHORT_YEAR, YEAR, in_seconds, iso_text, zone_text
from wordkin.reading.fields.field_types import MISSING, FieldFormat, infer_format, may_be_typed, sample_of
from wordkin.reading.fields.numerals import Span
from wordkin.storage.files import Arrays

_STYLES = {
    "decimal-point": "a number with a decimal point",
    "decimal-comma": "a number with a decimal comma",
    "day-first": "a date with the day first",
    "month-first": "a date with the month first",
    "year-first": "a date with the year first",
    "serial": "a spreadsheet's serial number for a date",
    "unix": "a Unix time",
    "number": "a plain number",
}
FINER_THAN_SECONDS = re.compile(r":\d\d[.,]\d*[1-9]")


def folded(text: str) -> str:
    """Return a name or a value without the differences of letter case and kinds of space."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


class Field:
    """A field of documents or their structures. Arrays and lists have an item for each distinct value."""

    def __init__(
        self,
        documents: Documents,
        name: str,
        language: str = "en",
        stored: tuple[FieldFormat, Array] | None = None,
        declared: str = "",
    ) -> None:
        self.documents, self.name, self.language = documents, name, language
        self._stored, self._declared = stored, declared
        self.source = documents.fields.get(name, FieldSource(name, (DOCUMENT,)))

    @property
    def structures(self) -> tuple[str, ...]:
        """The kinds of structure that have it."""
        return tuple(kind for kind in self.source.kinds if kind != DOCUMENT)

    @cached_property
    def _holders(self) -> list[Holders]:
        own = [self.documents.holders] if DOCUMENT in self.source.kinds else []
        return [*own, self.documents.structures(self.structures)] if self.structures else own

    def _holding(self, cells: Array) -> Iterator[tuple[Holders, Array, Array]]:
        """Yield the documents and then the structures, with which of them hold which of some cells."""
        wanted = np.zeros(len(self.documents.cells.order), bool)
        wanted[cells] = True
        return ((holders, *holders.holding(wanted)) for holders in self._holders)

    @cached_property
    def _all_cells(self) -> Array:
        cells = self.documents.cells_of(self.source.attribute)
        if self.source.shared:
            return cells[np.isin(cells, joined([held for *_, held in self._holding(cells)]))]
        return cells

    @cached_property
    def _cells_not_missing(self) -> Array:
        cells, table = self._all_cells, self.documents.cells
        missing = joined([table.equal_to(self.source.attribute + CELL_SEPARATOR + text) for text in MISSING])
        return cells[~np.isin(cells, missing)] if len(missing) else cells

    @cached_property
    def cells(self) -> Array:
        """The id of each value in the table of documents. NA is left out of numeric and date fields."""
        return self._all_cells if self.type == "text" else self._cells_not_missing

    @cached_property
    def ranges(self) -> Ranges:
        """The documents, cut wherever a structure with this field starts or stops."""
        if not self.structures:
            return self.documents
        *_, (structures, numbers, _) = self._holding(self._all_cells)
        return self.documents.cut_at(np.append(structures.starts[numbers], structures.stops[numbers]))

    @cached_property
    def values(self) -> list[str]:
        return self.values_at(np.arange(len(self.cells)))

    @cached_property
    def folded_values(self) -> list[str]:
        return list(map(folded, self.values))

    def values_at(self, indexes: Array) -> list[str]:
        return self._texts(self.cells[indexes])

    def _texts(self, cells: Array) -> list[str]:
        return self.documents.cell_values(self.source.attribute, cells)

    def _covered(self, cells: Array, ranges: Ranges) -> Iterator[tuple[Array, Array]]:
        """Yield the numbers of the ranges that have one of some cells, and the cell of each."""
        for holders, numbers, held in self._holding(cells):
            if ranges is self.documents and not self.structures:
                yield numbers, held
            else:
                firsts, lasts = (ranges.starts.searchsorted(ends[numbers]) for ends in holders[:2])
                yield expand_ranges(firsts, lasts), np.repeat(held, lasts - firsts)

    def assignments(self, ranges: Ranges) -> tuple[Array, Array]:
        """Return ascending range numbers, and the index of a value of each. One may have several.

        `ranges` are the field's own, or a finer division.
        """
        indexes, count = np.zeros(len(self.documents.cells.order), np.int32), max(len(self.cells), 1)
        indexes[self.cells] = np.arange(len(self.cells))
        pairs = [numbers * count + indexes[held] for numbers, held in self._covered(self.cells, ranges)]
        return np.divmod(distinct(joined(pairs)), count)

    def having(self, wanted: Array) -> Array:
        """Flag those of its `ranges` that have one of the flagged values."""
        chosen = np.zeros(len(self.ranges), bool)
        for numbers, _ in self._covered(self.cells[wanted], self.ranges):
            chosen[numbers] = True
        return chosen

    def count_documents(self, chosen: Array) -> int:
        """Count the documents that hold any of the flagged `ranges`."""
        return len(distinct(self.documents.containing(self.ranges.starts[:-1][chosen])))

    @cached_property
    def _typed(self) -> tuple[FieldFormat, Array]:
        if self._stored:
            return self._stored
        cells = self._cells_not_missing
        sample = self._texts(cells[sample_of(len(cells))])
        # The ids of structures are many, and only labels unless they are plain numbers.
        labels = self.structures and self.source.attribute == "id" and not "".join(sample).isdecimal()
        if not self._declared and (labels or not sample or not may_be_typed(sample)):
            return FieldFormat(), np.empty((0, 2))
        values = self._texts(cells)
        format, table = infer_format(self.source.attribute, values, self._declared, self.language)
        if format.type == "date" and not np.isnan(zones := format.zones(values)).all():
            table = np.column_stack([table, zones])
        return format, table

    @property
    def table(self) -> Array:
        """The stored array: the two columns of `spans`, and `zones` if any value has a time zone."""
        return self._typed[1]

    @property
    def format(self) -> FieldFormat:
        return self._typed[0]

    @property
    def type(self) -> str:
        """One of "number", "date" and "text"."""
        return self.format.type

    @property
    def spans(self) -> Array:
        """The least and the greatest that each value may mean, or NaN. Dates are spelled YYYYMMDDhhmmss."""
        return np.full((len(self.cells), 2), np.nan) if self.type == "text" else self.table[:, :2]

    @property
    def zones(self) -> Array:
        """How many seconds each time's zone is ahead of UTC, or NaN."""
        return self.table[:, 2] if self.table.shape[1] > 2 else np.full(len(self.cells), np.nan)

    @cached_property
    def mixes_zones(self) -> bool:
        zones = self.zones[~np.isnan(self.zones)]
        return bool((zones != zones[:1]).any())

    @property
    def _comparable_spans(self) -> Array:
        """The spans, but as instants where times are in several zones."""
        return in_seconds(self.spans) - np.nan_to_num(self.zones)[:, None] if self.mixes_zones else self.spans

    def key(self, text: str) -> str:
        """Return a key under which equal values compare equal: 1,000 is 1000.0, but 007 is not 7."""
        return (self.type == "number" and self.format.plain(text)) or unicodedata.normalize("NFC", text)

    @cached_property
    def keys(self) -> list[Hashable]:
        """For each value, a key that it shares only with other spellings of the same value."""
        if self.type != "date":
            return list(map(self.key, self.values))
        return [
            (low, high) if low == low and not FINER_THAN_SECONDS.search(text) else text
            for (low, high), text in zip(self._comparable_spans.tolist(), self.values, strict=True)
        ]

    @property
    def numbers(self) -> Array:
        """Each number, or each date's year, or NaN. A range gives its start."""
        return np.floor(self.spans[:, 0] / YEAR) if self.type == "date" else self.spans[:, 0]

    @cached_property
    def dates(self) -> list[str]:
        """Each date in ISO 8601, to the precision given. Any other value gives an empty string."""
        if self.type != "date":
            return [""] * len(self.cells)
        zones = self.zones if self.mixes_zones else np.full(len(self.cells), np.nan)
        return [
            iso_text(Span(low, high)) + (zone_text(zone) if zone == zone else "")
            if low == low and not FINER_THAN_SECONDS.search(text)
            else ""
            for (low, high), zone, text in zip(self.spans.tolist(), zones.tolist(), self.values, strict=True)
        ]

    @cached_property
    def order(self) -> Array:
        """The indexes of the values from first to last, and then those that cannot be read."""
        if self.type == "text":
            return np.array(sorted(range(len(self.cells)), key=self.folded_values.__getitem__), np.int64)
        return np.lexsort(self._comparable_spans.T[::-1])

    @property
    def description(self) -> str:
        """The type and its format, as in "date, day-first"."""
        format = self.format
        style = "" if format.style == "decimal-point" else format.style
        details = "ambiguous" if format.rival else style, format.unit and f"in {format.unit}"
        return ", ".join(filter(None, (self.type, *details)))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What to say beside a result that relies on `order`, `numbers` or `dates`."""
        unread = np.zeros(0, bool) if self.type == "text" else np.isnan(self.spans[:, 0])
        said = [self.ambiguity(self.format), self.short_years(self.format)]
        if unread.any():
            example = self.values_at(np.flatnonzero(unread)[:1])[0][:60]
            count = self.count_documents(self.having(unread))
            said.append(f"In {count:,} of the documents, {self.name} is no {self.type}, as with {example!r}.")
        return tuple(filter(None, said))

    def flag(self, kind: str) -> str:
        return "--field-type " + shlex.quote(f"{self.name}={kind}")

    def ambiguity(self, format: FieldFormat) -> str:
        """Say how the values can be read in two ways, and which flag settles it. Empty if they cannot."""
        if not format.rival:
            return ""
        first = "number" if format.rival in ("serial", "unix") else format.style
        return (
            f"The field {self.name} is ambiguous: {format.example!r} may be {_STYLES[first]} or "
            f"{_STYLES[format.rival]}. Say which by building with {self.flag(first)} or "
            f"{self.flag(format.rival)}."
        )

    def short_years(self, format: FieldFormat) -> str:
        years = f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"
        return f"The two-digit years of {self.name} are read as {years}." if format.short_years else ""


class _IdField(Field):
    """The ids as a field: a value for each document."""

    @cached_property
    def _cells_not_missing(self) -> Array:
        return np.arange(len(self.documents))

    @cached_property
    def cells(self) -> Array:
        return self._cells_not_missing

    def _texts(self, cells: Array) -> list[str]:
        return [self.documents.id(number) for number in cells.tolist()]

    def assignments(self, ranges: Ranges) -> tuple[Array, Array]:
        return np.arange(len(ranges)), self.documents.spread(self.cells, ranges)

    def having(self, wanted: Array) -> Array:
        return wanted.copy()


class Fields(Mapping[str, Field]):
    """The fields by name, with the formats and tables that the index stores for them."""

    def __init__(
        self, documents: Documents, language: str, formats: Mapping[str, Any], tables: Mapping[str, Array]
    ) -> None:
        self.documents, self.language = documents, language
        self._formats, self._tables = formats, tables
        self._opened: dict[str, Field] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.documents.fields)

    def __len__(self) -> int:
        return len(self.documents.fields)

    def __getitem__(self, name: str) -> Field:
        if name not in self._opened:
            if name not in self.documents.fields:
                raise KeyError(name)
            stored = FieldFormat(**self._formats.get(name, {})), self._tables.get(name, np.empty((0, 2)))
            self._opened[name] = Field(self.documents, name, self.language, stored)
        return self._opened[name]

    @cached_property
    def _ids(self) -> Field:
        return _IdField(self.documents, "id", self.language)

    def find(self, name: str) -> Field | None:
        if name in self:
            return self[name]
        alike = [field for field in self if folded(field) == folded(name)]
        # An attribute of only one kind may be named with that kind too.
        alike += [
            field
            for field, (attribute, kinds, _) in self.documents.fields.items()
            if folded(qualified(kinds[0], attribute)) == folded(name)
        ]
        return self[alike[0]] if alike else self._ids if folded(name) == "id" else None

    def named(self, name: str) -> Field:
        """Return the field of this name in any letter case. "id" gives the documents' ids."""
        if field := self.find(name):
            return field
        listed = ", ".join(dict.fromkeys([*self, "id"]))
        raise WordkinError(f"The documents have no field {name!r}. Their fields are: {listed}.")


def fields_of(index: Index) -> Fields:
    def load() -> Fields:
        manifest = index.manifest
        tables = Arrays(index.folder, manifest.fields) if manifest.fields else {}
        return Fields(index.documents, index.options.language or "en", manifest.field_types, tables)

    return index.cache.get(Fields, None, load, keep=1)
