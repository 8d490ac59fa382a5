"""--where: conditions on metadata, and the documents that meet them."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array, offsets_of
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.documents import Documents

MAX_CONDITIONS = 100
MAX_CONDITION_LENGTH = 10_000
Where = str | Iterable[str] | None

_OPERATOR = re.compile(r"[<>!=]=|[<>=]")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_VALUES_SHOWN = 8


@dataclass(frozen=True)
class Condition:
    field: str
    operator: str
    value: str


def condition_texts(where: Where) -> tuple[str, ...]:
    if where is None:
        return ()
    texts = tuple(where) if isinstance(where, Iterable) and not isinstance(where, str) else (where,)
    if len(texts) > MAX_CONDITIONS:
        raise UsageError(f"--where takes at most {MAX_CONDITIONS} conditions.")
    for text in texts:
        parse_condition(text)
    return texts


def parse_condition(text: str) -> Condition:
    if not isinstance(text, str) or len(text) > MAX_CONDITION_LENGTH:
        raise UsageError(f"A --where condition is text of at most {MAX_CONDITION_LENGTH:,} characters.")
    match = _OPERATOR.search(text)
    field, value = (text[: match.start()].strip(), text[match.end() :].strip()) if match else ("", "")
    if not match or not field or not value or value[0] in "<>=":
        raise UsageError(
            f"--where cannot read {text!r}. Write a field, one of = != < <= > >=, and a value, "
            'as in "year>=1900" or "party=Whig".'
        )
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = value[1:-1]
    return Condition(field, match[0], value)


def _number(text: str) -> Decimal | None:
    """Not a float, in which long ids lose digits."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _satisfies(value: str, condition: Condition) -> bool:
    """Numbers compare as numbers, ISO dates as far as the condition spells them, the rest as text."""
    compare = _ORDERINGS.get(condition.operator, operator.eq)
    number, wanted = _number(value), _number(condition.value)
    if number is not None and wanted is not None:
        return compare(number, wanted)
    if _DATE.fullmatch(condition.value) and _DATE.match(value) and value[4:5] == "-":
        return compare(value[: len(condition.value)], condition.value)
    return wanted is None and compare(_folded(value), _folded(condition.value))


def _field_named(documents: Documents, name: str) -> str:
    fields = documents.fields
    matches = [name] if name in fields else [field for field in fields if _folded(field) == _folded(name)]
    if not matches:
        listed = ", ".join(dict.fromkeys([*fields, "id"]))
        raise WordkinError(f"The documents have no field {name!r}. Their fields are: {listed}.")
    return matches[0]


def _meeting(documents: Documents, condition: Condition) -> Array:
    if _folded(condition.field) == "id" and "id" not in map(_folded, documents.fields):
        values = [documents.id(number) for number in range(len(documents))]
        chosen = np.array([_satisfies(value, condition) for value in values], bool)
        chosen = ~chosen if condition.operator == "!=" else chosen
    else:
        cells, values = documents.values(_field_named(documents, condition.field))
        chosen = documents.having(cells[[_satisfies(value, condition) for value in values]])
        chosen = documents.having(cells) & ~chosen if condition.operator == "!=" else chosen
    if not chosen.any():
        shown = ", ".join(values[:_VALUES_SHOWN]) + (", ..." if len(values) > _VALUES_SHOWN else "")
        text = f"{condition.field}{condition.operator}{condition.value}"
        raise WordkinError(f"No document has {text}. The values of {condition.field} are: {shown}")
    return chosen


@dataclass(frozen=True)
class Selection:
    """Some documents, seen as one sequence of words."""

    documents: Documents
    chosen: Array  # a flag for each document
    conditions: tuple[str, ...]

    @cached_property
    def _joined_starts(self) -> Array:
        return offsets_of(np.diff(self.documents.starts) * self.chosen)

    @property
    def words(self) -> int:
        return int(self._joined_starts[-1])

    def contains(self, positions: Array) -> Array:
        return self.chosen[self.documents.containing(positions)]

    def joined(self, positions: Array) -> Array:
        """Where positions inside the chosen documents fall once the others are taken out."""
        documents = self.documents.containing(positions)
        return positions - self.documents.starts[documents] + self._joined_starts[documents]

    def mask(self, start: int, stop: int) -> Array:
        """For each position of a range, whether it is chosen."""
        first, last = self.documents.containing(np.array([start, stop - 1]))
        borders = np.clip(self.documents.starts[first : last + 2], start, stop)
        return np.repeat(self.chosen[first : last + 1], np.diff(borders))


def select(documents: Documents, where: Where) -> Selection | None:
    """The documents that meet every condition, or None where there is no condition."""
    texts = condition_texts(where)
    if not texts:
        return None
    chosen = np.logical_and.reduce([_meeting(documents, parse_condition(text)) for text in texts])
    if not chosen.any():
        raise WordkinError(f"No document meets all of: {', '.join(texts)}. Loosen a condition.")
    return Selection(documents, chosen, texts)
