"""A scope's documents, grouped by the values of a field."""

from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, fields_of
from wordkin.matching.scope import Scope
from wordkin.results import counted
from wordkin.structs import struct

MAX_GROUPS = 1_000_000


@struct
class Groups:
    """In the order of the field's values. A document is in as many groups as it has values."""

    scope: Scope
    field: Field
    keys: list[str]
    starts: Array | None  # of each group on the axis of its numbers or years
    bin: int | None
    documents: Array  # with `members`, each pair of a chosen document and its group
    members: Array
    warnings: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.keys)

    def total(self, by_document: Array) -> Array:
        return np.bincount(self.members, by_document[self.documents], len(self))

    @cached_property
    def words(self) -> Array:
        return self.total(self.scope.document_words).astype(np.int64)

    @cached_property
    def sizes(self) -> Array:
        """In documents."""
        return np.bincount(self.members, minlength=len(self))

    def conditions(self, group: int) -> tuple[str, ...]:
        """The --where that chooses just one group."""
        name = self.field.name
        if self.bin and self.starts is not None:
            low = int(self.starts[group])
            return (*self.scope.conditions, f"{name}>={low}", f"{name}<{low + self.bin}")
        key = self.keys[group]
        return (*self.scope.conditions, f"{name}={key}" if key.isalnum() else f'{name}="{key}"')


def _binned(field: Field, size: int) -> tuple[Array, list[str], Array]:
    if field.type == "text":
        raise WordkinError(
            f"--bin groups numbers and dates, but {field.name} is text, as in {field.values[0][:60]!r}."
        )
    floors = np.floor(field.numbers / size) * size
    starts = distinct(floors[~np.isnan(floors)])
    keys = [f"{start:.0f}" + f"-{start + size - 1:.0f}" * (size > 1) for start in starts.tolist()]
    return np.where(np.isnan(floors), -1, starts.searchsorted(floors)), keys, starts


def _by_value(field: Field) -> tuple[Array, list[str], Array | None]:
    """Values that --where takes as equal are one group: Whig and WHIG, or 1,000 and 1000."""
    groups, firsts, texts = [0] * len(field.values), dict[object, tuple[int, int]](), field.values
    same: list[Any] = field.folded_values
    if field.type != "text":
        same = [
            (low, high) if low == low else text
            for (low, high), text in zip(field.spans.tolist(), same, strict=True)
        ]
    for value in field.order.tolist():
        groups[value] = firsts.setdefault(same[value], (len(firsts), value))[0]
    examples = [value for _, value in firsts.values()]
    if field.type == "text":
        return np.array(groups, np.int64), [texts[value] for value in examples], None
    return (
        np.array(groups, np.int64),
        [field.dates[value] or texts[value] for value in examples],
        field.numbers[examples],
    )


def grouped(scope: Scope, name: str, bin: int | None = None) -> Groups:
    field = fields_of(scope.index).named(name)
    if not bin and len(field.cells) > MAX_GROUPS:
        raise WordkinError(
            f"{field.name} has more than the limit of {MAX_GROUPS:,} values. Use --bin, or another field."
        )
    groups, keys, starts = _binned(field, bin) if bin else _by_value(field)
    documents, values = field.assignments()
    kept = scope.chosen[documents] & (groups[values] >= 0)
    pairs = distinct(documents[kept].astype(np.int64) << 32 | groups[values][kept])
    used, members = np.unique(pairs & 0xFFFFFFFF, return_inverse=True)
    documents, warnings = pairs >> 32, list(field.warnings)
    placed = len(distinct(documents))
    if not placed:
        raise WordkinError(f"None of the chosen documents has a {field.name}.")
    if lacking := scope.size.documents - placed:
        warnings.append(
            f"Left out of the groups, for lack of a {field.name}: {counted(lacking, 'document')}."
        )
    if len(documents) > placed:
        warnings.append(
            f"Some documents have several values of {field.name}, and count in each of their groups."
        )
    keys = [keys[group] for group in used.tolist()]
    return Groups(
        scope, field, keys, None if starts is None else starts[used], bin, documents, members, tuple(warnings)
    )
