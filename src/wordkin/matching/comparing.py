"""Compares the values of one field with what a --where condition asks for."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, folded
from wordkin.reading import dates
from wordkin.reading.field_types import Spelling, as_dates, as_numbers
from wordkin.reading.numerals import Span, read_loose_number, read_number

_VALUES_SHOWN = 8
_ALTERNATIVE = re.compile(r"""\s*("[^"]*"|'[^']*')\s*(?=\||$)|([^|]+)""")
_LEADING_DATE = re.compile(r"^(\d{4}-\d\d(?:-\d\d)?)[^\d:/]*[^\W\d].*")  # as in 2015-03-02-notes.txt
_FINER_THAN_SECONDS = re.compile(r":\d\d[.,]\d")
# For each operator: the test, the end of the bound that it is made against, and the end of a value
# that passes it last. The other end passes it first.
_ORDERINGS: dict[str, tuple[Callable[[Any, Any], Any], int, int]] = {
    "<": (operator.lt, 0, 1),
    "<=": (operator.le, 1, 1),
    ">": (operator.gt, 1, 0),
    ">=": (operator.ge, 0, 0),
}


class _Verdicts(NamedTuple):
    """Flags for each value. One that cannot be read, or that lies across a bound, is only possible."""

    certain: Array
    possible: Array


class Comparison:
    """The work of one condition, and its warnings."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.warnings: list[str] = []

    def documents(self, sign: str, value: str) -> Array:
        """For each document, whether it meets the condition."""
        field, negated = self.field, sign.startswith("!")
        if sign in _ORDERINGS:
            verdicts = self._ordered([(sign, _unquoted(value))])
        else:
            verdicts = self._any_of(value, contained="~" in sign, negated=negated)
        chosen = field.having(verdicts.certain)
        doubtful = verdicts.possible & ~verdicts.certain
        undecided = field.having(doubtful) & ~chosen if doubtful.any() else np.zeros_like(chosen)
        if negated:
            chosen = field.having(np.ones_like(doubtful)) & ~chosen
        if undecided.any():
            self.warnings.append(
                f"{field.name}{sign}{value} {'keeps' if negated else 'leaves out'} {undecided.sum():,} "
                f"of the documents, whose {field.name} could not be compared: {self._listed(doubtful)}."
            )
        if not chosen.any():
            problem = f"No document has {field.name}{sign}{value}."
            listed = f"The values of {field.name} are: {self._listed(np.ones_like(doubtful))}"
            raise WordkinError(" ".join([problem, *self.warnings, listed]))
        return chosen

    @cached_property
    def _folded(self) -> Array:
        return np.array(self.field.folded_values, object)

    @cached_property
    def _indexes_by_text(self) -> dict[str, list[int]]:
        indexes: dict[str, list[int]] = {}
        for index, text in enumerate(self._folded.tolist()):
            indexes.setdefault(text, []).append(index)
        return indexes

    def _listed(self, flags: Array) -> str:
        indexes = (
            np.flatnonzero(flags) if self.field.type == "text" else self.field.order[flags[self.field.order]]
        )
        shown = [value[:60] for value in self.field.values_at(indexes[:_VALUES_SHOWN])]
        return ", ".join(shown) + (", ..." if len(indexes) > _VALUES_SHOWN else "")

    def _any_of(self, value: str, contained: bool, negated: bool) -> _Verdicts:
        """A stored value is taken whole before it is split at | or at two dots."""
        alternatives = [value]
        if "|" in value and folded(_unquoted(value)) not in self._indexes_by_text:
            found = (quoted or bare.strip() for quoted, bare in _ALTERNATIVE.findall(value))
            alternatives = list(dict.fromkeys(filter(None, found))) or alternatives
        certain, possible = np.zeros((2, len(self.field.cells)), bool)
        absent = []
        for alternative in alternatives:
            verdicts = self._containing(alternative) if contained else self._equal(alternative)
            certain |= verdicts.certain
            possible |= verdicts.possible
            if not verdicts.certain.any():
                absent.append(_unquoted(alternative))
        if negated or certain.any():
            self.warnings += [
                self._absence(text, "~" if contained else "=") for text in absent[:_VALUES_SHOWN]
            ]
            if len(absent) > _VALUES_SHOWN:
                self.warnings.append(
                    f"Nor has any document {len(absent) - _VALUES_SHOWN:,} more of the values."
                )
        return _Verdicts(certain, possible)

    def _absence(self, text: str, sign: str) -> str:
        from rapidfuzz import fuzz, process

        close = process.extract(text, self.field.values, scorer=fuzz.ratio, processor=folded, score_cutoff=75)
        offer = ", ".join(value for value, _, _ in close[:3]) if self.field.type == "text" else ""
        return f"No document has {self.field.name}{sign}{text}." + (
            f" Close values: {offer}." if offer else ""
        )

    def _containing(self, text: str) -> _Verdicts:
        wanted = folded(_unquoted(text))
        found = np.array([wanted in value for value in self._folded], bool)
        return _Verdicts(found, found)

    def _equal(self, typed: str) -> _Verdicts:
        text = _unquoted(typed)
        same = np.zeros(len(self.field.cells), bool)
        same[self._indexes_by_text.get(folded(text), [])] = True
        if text == typed and not same.any() and text.count("..") == 1 and "..." not in text and text != "..":
            ends = zip((">=", "<="), (_unquoted(end.strip()) for end in text.split("..")), strict=True)
            return self._ordered([(sign, end) for sign, end in ends if end])
        spelling = self.field.spelling
        plain = _is_iso(text) or read_number(text) is not None
        # 850-900 and a doubtful 01/02/2020 name a stored value, and not all that lies within it.
        literal = not plain and (spelling.type == "text" or read_loose_number(text) or spelling.rival)
        if spelling.declared == "text" or _FINER_THAN_SECONDS.search(text) or (literal and same.any()):
            return _Verdicts(same, same)
        if not (plain or (spelling.type != "text" and (spelling.number(text) or spelling.date(text)))):
            return _Verdicts(same, same)
        try:
            verdicts = self._ordered([(">=", text), ("<=", text)])
        except _IncomparableError:
            return _Verdicts(same, same)
        possible = verdicts.certain if spelling.type == "text" else verdicts.possible
        return _Verdicts(verdicts.certain | same, possible | same)

    def _ordered(self, bounds: list[tuple[str, str]]) -> _Verdicts:
        field, texts = self.field, [text for _, text in bounds]
        reading = self._reading_for(texts)
        if reading is None:
            if not field.spelling.declared and re.search(r"\d", "".join(texts)):
                self.warnings.append(f"{field.name} holds text, so it is compared letter by letter.")
            passed = np.logical_and.reduce(
                [_ORDERINGS[s][0](self._folded, folded(text)) for s, text in bounds]
            )
            return _Verdicts(passed, passed)
        spelling, spans = reading
        verdicts = self._within(spelling, spans, bounds)
        if spelling.rival in ("serial", "unix"):
            if any((end := spelling.number(text)) and 1000 <= end.low < 3000 for text in texts):
                raise WordkinError(field.ambiguity(spelling))
        elif spelling.rival:
            rival = spelling.as_rival()
            if (self._within(spelling, rival.spans(field.values), bounds).certain != verdicts.certain).any():
                if spelling.type == "date":
                    raise WordkinError(field.ambiguity(spelling))
                self.warnings.append(field.ambiguity(spelling) + " The first is assumed.")
        self.warnings += filter(None, [field.short_years(spelling)])
        return verdicts

    def _reading_for(self, texts: list[str]) -> tuple[Spelling, Array] | None:
        """How to read the values beside these bounds. None means as text."""
        field, spelling = self.field, self.field.spelling
        if spelling.type == "date":
            return spelling, field.spans
        dated = any(_names_a_month(text) for text in texts)
        if spelling.type == "number" and not dated:
            return spelling, field.spans
        if spelling.declared == "text" or not (dated or all(map(Spelling("number").number, texts))):
            return None
        if spelling.rival in ("serial", "unix"):
            raise WordkinError(field.ambiguity(spelling))
        # A field that is mostly text may hold some numbers or dates, and one of numbers may hold years.
        readings = [] if dated else [as_numbers(field.values)]
        if dated or all(map(_is_iso, texts)):
            readings.append(as_dates([_LEADING_DATE.sub(r"\1", v) for v in field.values], field.language))
        best = min(readings, key=lambda reading: np.isnan(reading[1]).sum())
        if np.isnan(best[1]).all():
            kind = "date" if dated else "number"
            advice = (
                f"If they count time, build with {field.flag('serial')} or {field.flag('unix')}."
                if spelling.type == "number"
                else f"To compare them letter by letter, build with {field.flag('text')}."
            )
            listed = self._listed(np.ones(len(field.cells), bool))
            raise _IncomparableError(f"No value of {field.name} can be read as a {kind}: {listed}. {advice}")
        return best

    def _within(self, spelling: Spelling, spans: Array, bounds: list[tuple[str, str]]) -> _Verdicts:
        certain, possible = np.ones((2, len(spans)), bool)
        limits = [self._bound(spelling, text) for _, text in bounds]
        if limits[0].low > limits[-1].high:
            raise WordkinError(
                f"The range {bounds[0][1]}..{bounds[-1][1]} ends before it starts. Swap its ends."
            )
        for (sign, _), limit in zip(bounds, limits, strict=True):
            test, side, end = _ORDERINGS[sign]
            last, first = test(spans[:, end], float(limit[side])), test(spans[:, 1 - end], float(limit[side]))
            if spelling.type == "number" and abs(limit[side]) >= 2**53:  # where floats run ids together
                tied = np.flatnonzero(spans[:, end] == float(limit[side]))
                exact = map(spelling.number, self.field.values_at(tied))
                last[tied] = first[tied] = [bool(span and test(span[end], limit[side])) for span in exact]
            certain &= last
            possible &= first | np.isnan(spans[:, 0])
        return _Verdicts(certain, possible)

    def _bound(self, spelling: Spelling, text: str) -> Span[Any]:
        name, lenient = self.field.name, replace(spelling, declared="")
        if spelling.type == "number":
            if not (number := lenient.number(text)):
                raise _IncomparableError(
                    f"{name} holds numbers, and {text!r} is not one. Write a number or a range, "
                    f"as in {name}=1800..1899."
                )
            either = {read_number(text), read_number(text, ",")} - {None}
            if len(either) > 1 and (
                spelling.style == "decimal-comma" or ("," in text and self._has_fractions)
            ):
                self.warnings.append(f"{text!r} is read as {number.low}.")
            return number
        if spelling.style in ("serial", "unix") and _is_iso(text):
            lenient = Spelling("date")
        if re.fullmatch(r"\d{8}", text) and not lenient.date(text):  # as in 20160000
            return Span(float(text) * dates.DAY, float(text) * dates.DAY + 235959)
        readings = {dates.read_date(text, order) for order in dates.ORDERS} - {None}
        if len(readings) > 1 and (spelling.rival or spelling.style not in dates.ORDERS):
            raise WordkinError(f"{text!r} may have the day or the month first. Write it as YYYY-MM-DD.")
        if not (date := lenient.date(text) or Spelling("date").date(text)):
            raise _IncomparableError(
                f"{name} holds dates, and {text!r} is not one. Write it as 1999, 1999-03 or 1999-03-25."
            )
        return date

    @property
    def _has_fractions(self) -> bool:
        return bool((self.field.spans % 1 > 0).any())


class _IncomparableError(WordkinError):
    """The bound and the values are not of one type. They can still be equal as text."""


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _is_iso(text: str) -> bool:
    return re.fullmatch(r"\d{4}(-\d\d){0,2}", text) is not None


def _names_a_month(text: str) -> bool:
    span = None if text.isdecimal() else Spelling("date").date(text)
    return span is not None and span.high - span.low < 11 * dates.MONTH
