"""Compares a field's values with bounds, for the <, <=, >, >= and ranges of --where."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, folded
from wordkin.reading.fields import dates
from wordkin.reading.fields.field_types import (
    FieldFormat,
    as_dates,
    as_numbers,
    look_like_timestamps,
    sample_of,
)
from wordkin.reading.fields.numerals import Span, read_number

VALUES_SHOWN = 8
Bounds = list[tuple[str, str]]  # operators, each with its value
_LEADING_DATE = re.compile(r"^(\d{4}-\d\d(?:-\d\d)?)[^\d:/]*[^\W\d].*")  # as in 2015-03-02-notes.txt
# For each operator: the test, the end of the bound that it is made against, and the end of a value
# that passes it last. The other end passes it first.
ORDERINGS: dict[str, tuple[Callable[[Any, Any], Any], int, int]] = {
    "<": (operator.lt, 0, 1),
    "<=": (operator.le, 1, 1),
    ">": (operator.gt, 1, 0),
    ">=": (operator.ge, 0, 0),
}


class ValueMatches(NamedTuple):
    """Flags which values certainly match, and which possibly do: also unreadable or straddling ones."""

    certain: Array
    possible: Array


class IncomparableError(WordkinError):
    """The bound and the values are not of one type. They can still be equal as text."""


def listed(field: Field, flags: Array | None = None) -> str:
    """Return the first few of a field's values, or of the flagged ones, for a message."""
    indexes = np.arange(len(field.cells)) if field.type == "text" else field.order
    indexes = indexes if flags is None else indexes[flags[indexes]]
    shown = [value[:60] for value in field.values_at(indexes[:VALUES_SHOWN])]
    return ", ".join(shown) + (", ..." if len(indexes) > VALUES_SHOWN else "")


def is_iso(text: str) -> bool:
    return re.fullmatch(r"\d{4}(-\d\d){0,2}", text) is not None


def _impossible_day(text: str) -> Span[float]:
    """Return the empty span between two days that 20160000 or 20159999 stands for."""
    year, month, day = int(text[:4]), int(text[4:6]), int(text[6:])
    month = 1 if not month else 13 if month > 12 else month + (day > 0)
    following = year * dates.YEAR + month * dates.MONTH + dates.DAY
    return Span(float(following), float(following - dates.DAY + 235959))


def _names_a_month(text: str) -> bool:
    span = None if text.isdecimal() else FieldFormat("date").date(text)
    return span is not None and span.high - span.low < 11 * dates.MONTH


class FieldRange:
    """Tests a field's values against bounds, and adds to `doubts` where it had to guess."""

    def __init__(self, field: Field, doubts: list[str]) -> None:
        self.field, self.doubts = field, doubts

    def test(self, bounds: Bounds) -> ValueMatches:
        field, texts = self.field, [text for _, text in bounds]
        reading = self._reading_for(texts)
        if reading is None:
            if not field.format.declared and re.search(r"\d", "".join(texts)):
                self.doubts.append(f"{field.name} holds text, so it is compared letter by letter.")
            values = np.array(field.folded_values, object)
            passed = np.logical_and.reduce([ORDERINGS[s][0](values, folded(text)) for s, text in bounds])
            return ValueMatches(passed, passed)
        format, spans = reading
        verdicts = self._within(format, spans, bounds)
        if format.type == "number":
            self._refuse_year_against_timestamps(format, texts)
        if format.rival not in ("", "serial", "unix"):
            rival = format.as_rival()
            if (self._within(format, rival.spans(field.values), bounds).certain != verdicts.certain).any():
                if format.type == "date":
                    raise WordkinError(field.ambiguity(format))
                self.doubts.append(field.ambiguity(format) + " The first is assumed.")
        self.doubts += filter(None, [field.short_years(format)])
        return verdicts

    def _refuse_year_against_timestamps(self, format: FieldFormat, texts: list[str]) -> None:
        """Refuse to compare 2021 with 202012 or 1609545600 as numbers, unless the user declared them so."""
        field, years = self.field, [text for text in texts if re.fullmatch(r"[12]\d{3}", text)]
        if years and format.rival in ("serial", "unix"):
            raise WordkinError(field.ambiguity(format))
        sample = field.values_at(sample_of(len(field.cells)))
        if years and not field.format.declared and look_like_timestamps(sample):
            kind = "unix" if sum(len(value.partition(".")[0]) in (10, 13) for value in sample) else "date"
            raise WordkinError(
                f"The field {field.name} is ambiguous: {sample[-1]!r} may be a date and {years[0]} a year, "
                f"or both may be plain numbers. Say which by building with {field.flag(kind)} or "
                f"{field.flag('number')}."
            )

    def _reading_for(self, texts: list[str]) -> tuple[FieldFormat, Array] | None:
        """Return the format and spans to compare with these bounds, or None to compare text."""
        field, format = self.field, self.field.format
        if format.type == "date":
            return format, field.spans
        dated = any(_names_a_month(text) for text in texts)
        if format.type == "number" and not dated:
            return format, field.spans
        if format.declared == "text" or not (dated or all(map(FieldFormat("number").number, texts))):
            return None
        if format.rival in ("serial", "unix"):
            raise WordkinError(field.ambiguity(format))
        # A field that is mostly text may hold some numbers or dates, and one of numbers may hold years.
        readings = [] if dated else [as_numbers(field.values)]
        if dated or all(map(is_iso, texts)):
            readings.append(as_dates([_LEADING_DATE.sub(r"\1", v) for v in field.values], field.language))
        best = min(readings, key=lambda reading: np.isnan(reading[1]).sum())
        if np.isnan(best[1]).all():
            kind = "date" if dated else "number"
            advice = (
                f"If they count time, build with {field.flag('serial')} or {field.flag('unix')}."
                if format.type == "number"
                else f"To compare them letter by letter, build with {field.flag('text')}."
            )
            raise IncomparableError(
                f"No value of {field.name} can be read as a {kind}: {listed(field)}. {advice}"
            )
        return best

    def _within(self, format: FieldFormat, spans: Array, bounds: Bounds) -> ValueMatches:
        certain, possible = np.ones((2, len(spans)), bool)
        scaled = [self._on_one_scale(format, spans, text) for _, text in bounds]
        if len(bounds) > 1 and scaled[0][1].low > scaled[-1][1].high:
            raise WordkinError(
                f"The range {bounds[0][1]}..{bounds[-1][1]} ends before it starts. Swap its ends."
            )
        for (sign, _), (ends, limit) in zip(bounds, scaled, strict=True):
            test, side, end = ORDERINGS[sign]
            last, first = test(ends[:, end], float(limit[side])), test(ends[:, 1 - end], float(limit[side]))
            if format.type == "number" and abs(limit[side]) >= 2**53:  # where floats run ids together
                tied = np.flatnonzero(ends[:, end] == float(limit[side]))
                exact = map(format.number, self.field.values_at(tied))
                last[tied] = first[tied] = [bool(span and test(span[end], limit[side])) for span in exact]
            certain &= last
            possible &= first | np.isnan(ends[:, 0])
        return ValueMatches(certain, possible)

    def _on_one_scale(self, format: FieldFormat, spans: Array, text: str) -> tuple[Array, Span[Any]]:
        """Return the values and a bound as numbers, or as seconds.

        A time with a zone is an instant. A day is compared with each value's own date, whatever its zone.
        """
        limit, field = self._bound(format, text), self.field
        if format.type == "number":
            return spans, limit
        zone, seconds = dates.read_zone(text), dates.in_seconds(np.array(limit))
        if not np.isnan(zone):
            zones = np.nan_to_num(field.zones, nan=zone)
            return dates.in_seconds(spans) - zones[:, None], Span(*(seconds - zone).tolist())
        if field.mixes_zones and seconds[1] - seconds[0] < 60:
            raise WordkinError(
                f"The times of {field.name} are in several zones, and {text!r} names none. "
                "End it in Z for UTC, or in an offset such as -05:00."
            )
        return dates.in_seconds(spans), Span(*seconds.tolist())

    def _bound(self, format: FieldFormat, text: str) -> Span[Any]:
        """Parse a value that the user typed, as a number or a date like the field's."""
        name, lenient = self.field.name, replace(format, declared="")
        if format.type == "number":
            if not (number := lenient.number(text)):
                raise IncomparableError(
                    f"{name} holds numbers, and {text!r} is not one. Write a number or a range, "
                    f"as in {name}=1800..1899."
                )
            either = {read_number(text), read_number(text, ",")} - {None}
            if len(either) > 1 and (format.style == "decimal-comma" or ("," in text and self._has_fractions)):
                self.doubts.append(f"{text!r} is read as {number.low}.")
            return number
        if format.style in ("serial", "unix") and is_iso(text):
            lenient = FieldFormat("date")
        if re.fullmatch(r"\d{8}", text) and not lenient.date(text):
            return _impossible_day(text)
        readings = {dates.read_date(text, order) for order in dates.ORDERS} - {None}
        if len(readings) > 1 and (format.rival or format.style not in dates.ORDERS):
            raise WordkinError(f"{text!r} may have the day or the month first. Write it as YYYY-MM-DD.")
        if not (date := lenient.date(text) or FieldFormat("date").date(text)):
            raise IncomparableError(
                f"{name} holds dates, and {text!r} is not one. Write it as 1999, 1999-03 or 1999-03-25."
            )
        return date

    @property
    def _has_fractions(self) -> bool:
        return bool((self.field.spans % 1 > 0).any())
