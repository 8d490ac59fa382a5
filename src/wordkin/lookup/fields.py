"""The metadata fields of an index, with their values as numbers and dates."""

import shlex
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.documents import Documents
from wordkin.lookup.index import Index
from wordkin.reading.dates import FIRST_SHORT_YEAR, YEAR, iso_text
from wordkin.reading.field_types import Spelling, may_be_typed, sample_of, settle
from wordkin.reading.numerals import Span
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


def folded(text: str) -> str:
    """Names and values match whatever their case and their kind of spaces."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


class Field:
    """One field. Arrays and lists have an item for each of its distinct values."""

    def __init__(
        self,
        documents: Documents,
        name: str,
        language: str = "en",
        stored: tuple[Spelling, Array] | None = None,
        declared: str = "",
    ) -> None:
        self.documents, self.name, self.language = documents, name, language
        self._stored, self._declared = stored, declared

    @cached_property
    def cells(self) -> Array:
        return self.documents.cells_of(self.name)

    @cached_property
    def values(self) -> list[str]:
        return self.values_at(np.arange(len(self.cells)))

    @cached_property
    def folded_values(self) -> list[str]:
        return list(map(folded, self.values))

    def values_at(self, indexes: Array) -> list[str]:
        return self.documents.cell_values(self.name, self.cells[indexes])

    def assignments(self) -> tuple[Array, Array]:
        """Ascending document numbers, and the index of a value of each. One may have several, or none."""
        return self.documents.assignments(self.cells)

    def having(self, wanted: Array) -> Array:
        """For each document, whether it has one of the flagged values."""
        return self.documents.having(self.cells[wanted])

    @cached_property
    def _settled(self) -> tuple[Spelling, Array]:
        if self._stored:
            return self._stored
        if not self._declared and not may_be_typed(self.values_at(sample_of(len(self.cells)))):
            return Spelling(), np.empty((0, 2))
        return settle(self.name, self.values, self._declared, self.language)

    @property
    def spelling(self) -> Spelling:
        return self._settled[0]

    @property
    def type(self) -> str:
        """One of "number", "date" and "text"."""
        return self.spelling.type

    @property
    def spans(self) -> Array:
        """The least and the greatest that each value may mean, or NaN. Dates are spelled YYYYMMDDhhmmss."""
        return np.full((len(self.cells), 2), np.nan) if self.type == "text" else self._settled[1]

    @property
    def numbers(self) -> Array:
        """Each number, or each date's year, or NaN. A range gives its start."""
        return np.floor(self.spans[:, 0] / YEAR) if self.type == "date" else self.spans[:, 0]

    @cached_property
    def dates(self) -> list[str]:
        """Each date in ISO's spelling, to the precision given. Any other value gives an empty string."""
        dated = self.type == "date"
        return [
            iso_text(Span(low, high)) if dated and low == low else "" for low, high in self.spans.tolist()
        ]

    @cached_property
    def order(self) -> Array:
        """The indexes of the values from first to last, and then those that cannot be read."""
        if self.type == "text":
            return np.array(sorted(range(len(self.cells)), key=self.folded_values.__getitem__), np.int64)
        return np.lexsort((self.spans[:, 1], self.spans[:, 0]))

    @property
    def description(self) -> str:
        """The type and its spelling, as in "date, day-first"."""
        spelling = self.spelling
        style = "" if spelling.style == "decimal-point" else spelling.style
        details = "ambiguous" if spelling.rival else style, spelling.unit and f"in {spelling.unit}"
        return ", ".join(filter(None, (self.type, *details)))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What to say beside a result that relies on `order`, `numbers` or `dates`."""
        unread = np.zeros(0, bool) if self.type == "text" else np.isnan(self.spans[:, 0])
        said = [self.ambiguity(self.spelling), self.short_years(self.spelling)]
        if unread.any():
            example = self.values_at(np.flatnonzero(unread)[:1])[0][:60]
            count = int(self.having(unread).sum())
            said.append(f"In {count:,} of the documents, {self.name} is no {self.type}, as with {example!r}.")
        return tuple(filter(None, said))

    def flag(self, kind: str) -> str:
        return "--field-type " + shlex.quote(f"{self.name}={kind}")

    def ambiguity(self, spelling: Spelling) -> str:
        """Why the values can be read in two ways, and the flag that settles it. Empty if they cannot."""
        if not spelling.rival:
            return ""
        first = "number" if spelling.rival in ("serial", "unix") else spelling.style
        return (
            f"The field {self.name} is ambiguous: {spelling.example!r} may be {_STYLES[first]} or "
            f"{_STYLES[spelling.rival]}. Say which by building with {self.flag(first)} or "
            f"{self.flag(spelling.rival)}."
        )

    def short_years(self, spelling: Spelling) -> str:
        years = f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"
        return f"The two-digit years of {self.name} are read as {years}." if spelling.short_years else ""


class _IdField(Field):
    """The ids as a field: a value for each document."""

    @cached_property
    def cells(self) -> Array:
        return np.arange(len(self.documents))

    def values_at(self, indexes: Array) -> list[str]:
        return [self.documents.id(number) for number in indexes.tolist()]

    def assignments(self) -> tuple[Array, Array]:
        return self.cells, self.cells

    def having(self, wanted: Array) -> Array:
        return wanted.copy()


class Fields(Mapping[str, Field]):
    """Without stored types, as in format 1, a field's type is settled when it is first asked for."""

    def __init__(
        self,
        documents: Documents,
        language: str = "en",
        types: Mapping[str, Any] | None = None,
        spans: Mapping[str, Array] | None = None,
    ) -> None:
        self.documents, self.language = documents, language
        self._types, self._spans = types or {}, spans
        self._opened: dict[str, Field] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.documents.fields)

    def __len__(self) -> int:
        return len(self.documents.fields)

    def __getitem__(self, name: str) -> Field:
        if name not in self._opened:
            if name not in self.documents.fields:
                raise KeyError(name)
            stored = None
            if self._spans is not None:
                stored = Spelling(**self._types.get(name, {})), self._spans.get(name, np.empty((0, 2)))
            self._opened[name] = Field(self.documents, name, self.language, stored)
        return self._opened[name]

    @cached_property
    def _ids(self) -> Field:
        return _IdField(self.documents, "id", self.language)

    def find(self, name: str) -> Field | None:
        if name in self:
            return self[name]
        alike = (self[field] for field in self if folded(field) == folded(name))
        return next(alike, self._ids if folded(name) == "id" else None)

    def named(self, name: str) -> Field:
        """The field of this name in any letter case. "id" gives the documents' ids."""
        if field := self.find(name):
            return field
        listed = ", ".join(dict.fromkeys([*self, "id"]))
        raise WordkinError(f"The documents have no field {name!r}. Their fields are: {listed}.")


_OF_INDEX: WeakKeyDictionary[Index, Fields] = WeakKeyDictionary()


def fields_of(index: Index) -> Fields:
    if index not in _OF_INDEX:
        manifest = index.manifest
        spans = Arrays(index.folder, manifest.fields) if manifest.fields else None
        _OF_INDEX[index] = Fields(
            index.documents, index.options.language or "en", manifest.field_types, spans
        )
    return _OF_INDEX[index]
