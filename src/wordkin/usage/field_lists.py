"""The metadata that a page offers for filtering, and shows beside lines."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from wordkin.lookup.fields import Field, fields_of, folded
from wordkin.lookup.index import Index

_FIELDS_LISTED, _VALUES_LISTED, _LONGEST_VALUE = 100, 200, 200


@dataclass(frozen=True)
class FieldSummary:
    name: str
    type: str
    description: str
    total: int  # of distinct values
    values: list[str]  # the first few
    range: tuple[float, float] | None  # of numbers, or of the years of dates
    parts: tuple[str, ...]  # the kinds of part that have it, such as "sp"; none if only documents do


def _summary(field: Field) -> FieldSummary:
    first = field.values_at(np.arange(min(len(field.cells), _VALUES_LISTED)))
    numbers = field.numbers[np.isfinite(field.numbers)]
    return FieldSummary(
        field.name,
        field.type,
        field.description,
        len(field.cells),
        [value for value in first if len(value) <= _LONGEST_VALUE],
        (float(numbers.min()), float(numbers.max())) if len(numbers) else None,
        field.structures,
    )


def field_summaries(index: Index) -> list[FieldSummary]:
    return [_summary(field) for field in islice(fields_of(index).values(), _FIELDS_LISTED)]


def values_containing(index: Index, name: str, text: str, count: int) -> list[str]:
    """Return the values of a field that contain a text, those that start with it first."""
    field, wanted = fields_of(index).named(name), folded(text)
    values = (field.values[number] for number in field.order.tolist())
    found = [value for value in values if len(value) <= _LONGEST_VALUE and wanted in folded(value)]
    return sorted(found, key=lambda value: not folded(value).startswith(wanted))[:count]


def metadata_at(index: Index, positions: list[int]) -> list[dict[str, str]]:
    """Return the fields of the document and its parts at each position. Long values are cut short."""
    return [
        {name: value[:_LONGEST_VALUE] for name, value in index.documents.metadata_at(position).items()}
        for position in positions
    ]
