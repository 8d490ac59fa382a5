"""Infers whether a metadata field holds numbers, dates or text, and in which format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from wordkin.arrays import Array
from wordkin.reading.fields import dates
from wordkin.reading.fields.numerals import Span, plain_number, read_loose_number, read_number, split_unit

SAMPLE_SIZE = 48
# What R, pandas, SQL and spreadsheets write for a missing number or date. Among text they are values.
MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL")
_DECIMAL_MARKS = {"decimal-point": ".", "decimal-comma": ","}
_NAMES_A_DATE = re.compile(
    r"(?i)date|datum|fecha|timestamp|created|published|modified|posted|issued|released|"
    r"^(day|time|when|sent)$|_(at|on)$"
)
_COUNTS_OF_TIME = {"serial": (10_000, 80_000), "unix": (1e8, 5e12)}
_TIMESTAMP = re.compile(r"(1[5-9]|20)\d\d(0[1-9]|1[0-2])(\d\d){0,4}|1\d{9}(\d{3})?(\.\d+)?")
_EMPTY_FRACTION = re.compile(r"\.0+$")
_MAY_BE_GROUPED = re.compile(r"^[-+]?[1-9]\d{0,2}\.\d{3}$", re.M)
_UNREAD = Span(np.nan, np.nan)


@dataclass(frozen=True)
class FieldFormat:
    """How a field's values are read. The manifest stores it."""

    type: str = "text"
    style: str = ""  # a decimal mark, an order of day and month, or a count of time: as in --field-type
    rival: str = ""  # another style that fits the values as well
    example: str = ""  # a value that the two styles read differently
    declared: str = ""  # what --field-type said. A declared style admits no other.
    unit: str = ""  # beside every number
    language: str = "en"  # of the names of months
    short_years: bool = False

    def plain(self, text: str) -> str | None:
        """Respell a number without its unit, separators or a fraction of .0. Other zeros stay."""
        if self.unit and (parts := split_unit(text)) and parts[1] == self.unit:
            text = parts[0]
        for style in self._styles(tuple(_DECIMAL_MARKS)):
            if plain := plain_number(text, _DECIMAL_MARKS[style]):
                return _EMPTY_FRACTION.sub("", plain) if plain.strip("-+")[0] != "." else plain
        return None

    def number(self, text: str) -> Span[Decimal] | None:
        plain = self.plain(text)
        return Span(Decimal(plain), Decimal(plain)) if plain else read_loose_number(text)

    def date(self, text: str) -> Span[float] | None:
        if self.style in _COUNTS_OF_TIME and (count := read_number(text) or read_number(text, ",")):
            return dates.read_serial_time(float(count), self.style)
        for order in self._styles(dates.ORDERS):
            if span := dates.read_date(text, order, self.language):
                return span
        if len(text) == len("YYYYMM") and _TIMESTAMP.fullmatch(text):
            return dates.read_date(f"{text[:4]}-{text[4:]}", "year-first")
        return None

    def zones(self, values: Sequence[str]) -> Array:
        """Return how many seconds each time's zone is ahead of UTC, or NaN."""
        if self.style == "unix":
            return np.zeros(len(values))
        return np.array([dates.read_zone(v) if len(v) > len("YYYY-MM-DD") else np.nan for v in values], float)

    def spans(self, values: Sequence[str]) -> Array:
        """Return a row for each value: the least and the greatest that it may mean, or NaN."""
        plain = self.type == "number" and self.style != "decimal-comma"
        if plain and (numbers := _plain_numbers(values)) is not None:
            return np.column_stack([numbers, numbers])
        read = self.number if self.type == "number" else self.date
        spans = np.array([read(value) or _UNREAD for value in values], float).reshape(-1, 2)
        spans[~np.isfinite(spans).all(axis=1)] = np.nan
        return spans

    def as_rival(self) -> "FieldFormat":
        return replace(self, type="number" if self.rival in _DECIMAL_MARKS else "date", style=self.rival)

    def _styles(self, styles: tuple[str, ...]) -> tuple[str, ...]:
        if self.style not in styles:
            return styles
        return (self.style,) if self.declared == self.style else (self.style, *styles)


def may_be_typed(sample: Sequence[str]) -> bool:
    """Tell from a few values whether a field may hold numbers or dates, without reading all of it."""
    short = [value for value in sample if len(value) <= dates.LONGEST_DATE]
    return 4 * sum(any(map(str.isdecimal, value)) for value in short) >= len(sample)


def look_like_timestamps(sample: Sequence[str]) -> bool:
    """Tell whether most of some numbers could be dates without separators, or Unix times."""
    return 2 * sum(bool(_TIMESTAMP.fullmatch(value)) for value in sample) >= len(sample)


def sample_of(count: int) -> Array:
    return np.linspace(0, count - 1, min(count, SAMPLE_SIZE)).astype(np.int64)


def infer_format(
    name: str, values: Sequence[str], declared: str = "", language: str = "en"
) -> tuple[FieldFormat, Array]:
    """Return the format of a field, judged from all its distinct values, and their spans in it."""
    text = FieldFormat(declared=declared), np.empty((0, 2))
    if declared == "text":
        return text
    if declared:
        numeric = declared == "number" or declared in _DECIMAL_MARKS
        format, spans = as_numbers(values) if numeric else as_dates(values, language)
        if declared in ("number", "date"):
            return replace(format, declared=declared), spans
        format = replace(format, style=declared, declared=declared, rival="", example="")
        format = replace(format, short_years=format.short_years and declared in dates.ORDERS)
        return format, format.spans(values)
    sample = [values[n] for n in sample_of(len(values))]
    candidates = []
    if 4 * _readable(as_numbers(sample)[1]) >= len(sample):
        candidates.append(as_numbers(values))
    all_numbers = bool(candidates) and _readable(candidates[0][1]) == len(values)
    if all_numbers and not any("-" in value[1:] or "/" in value for value in sample):
        return _numbers_that_may_be_dates(name, values, *candidates[0])
    if 4 * _readable(as_dates(sample, language)[1]) >= len(sample):
        format, spans = as_dates(values, language)
        if (spans[:, 1] - spans[:, 0] < 11 * dates.MONTH).any():  # bare years are numbers
            candidates.insert(0, (format, spans))
    best = max(candidates, key=lambda candidate: _readable(candidate[1]), default=text)
    if 2 * _readable(best[1]) < len(values):
        return text
    return _numbers_that_may_be_dates(name, values, *best) if best[0].type == "number" else best


def as_numbers(values: Sequence[str]) -> tuple[FieldFormat, Array]:
    format = FieldFormat("number")
    if (plain := _plain_numbers(values)) is not None:
        lines = "\n".join(values)
        if lines.count(".") != len(_MAY_BE_GROUPED.findall(lines)) or "." not in lines:
            return format, np.column_stack([plain, plain])
    split = [parts for value in values if not read_loose_number(value) and (parts := split_unit(value))]
    units = {unit for _, unit in split}
    if len(units) == 1 and not any(map(str.isdecimal, values)):
        format = replace(format, unit=units.pop())
    return _in_best_style(format, tuple(_DECIMAL_MARKS), values)


def as_dates(values: Sequence[str], language: str = "en") -> tuple[FieldFormat, Array]:
    sample = [values[n] for n in sample_of(len(values))]
    format, most = FieldFormat("date"), 0
    for candidate in dict.fromkeys(["en", language, *dates.MONTH_LANGUAGES]):
        read = [FieldFormat("date", language=candidate).date(value) is not None for value in sample]
        if sum(read) > most:
            format, most = FieldFormat("date", language=candidate), sum(read)
        if not any(dates.may_name_a_month(v) for v, done in zip(sample, read, strict=True) if not done):
            break
    format, spans = _in_best_style(format, dates.ORDERS, values)
    days = np.flatnonzero(spans[:, 1] - spans[:, 0] < dates.DAY).tolist()
    return replace(format, short_years=any(dates.has_short_year(values[n]) for n in days)), spans


def _plain_numbers(values: Sequence[str]) -> Array | None:
    try:
        numbers = np.fromiter(map(float, values), float, len(values))
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() and "_" not in "".join(values) else None


def _readable(spans: Array) -> int:
    return int(np.isfinite(spans[:, 0]).sum())


def _in_best_style(
    format: FieldFormat, styles: tuple[str, ...], values: Sequence[str]
) -> tuple[FieldFormat, Array]:
    """Choose the style that reads the most values. Another is its rival unless it reads only fewer."""
    if format.type == "date" and not any(map(dates.depends_on_order, values)):
        return format, format.spans(values)
    readings = {style: replace(format, style=style, declared=style).spans(values) for style in styles}
    best, *others = sorted(styles, key=lambda style: -_readable(readings[style]))
    spans, read = readings[best].copy(), np.isfinite(readings[best][:, 0])
    for style in others:
        other, also_read = readings[style], np.isfinite(readings[style][:, 0])
        differing = np.flatnonzero(read & also_read & (other[:, 0] != readings[best][:, 0]))
        if len(differing) and not format.rival and ((also_read > read).any() or (also_read == read).all()):
            format = replace(format, rival=style, example=values[differing[0]])
        spans = np.where(np.isnan(spans), other, spans)
    alike = all(np.array_equal(readings[best], readings[style], equal_nan=True) for style in others)
    return replace(format, style="" if alike else best), spans


def _numbers_that_may_be_dates(
    name: str, values: Sequence[str], format: FieldFormat, spans: Array
) -> tuple[FieldFormat, Array]:
    """Take 20240131 as a date. In a field that is named as one, so is 202401, and 45322 may be."""
    if format.unit:
        return format, spans
    named, most = bool(_NAMES_A_DATE.search(name)), np.nanmax(spans)
    timestamps = look_like_timestamps([values[n] for n in sample_of(len(values))])
    if named + timestamps + int(most >= 1000_01_01) >= 2:  # any one sign may be chance
        dated = FieldFormat("date").spans(values)
        if _readable(dated) >= _readable(spans):
            return FieldFormat("date"), dated
    if named:
        for style, (low, high) in _COUNTS_OF_TIME.items():
            if low <= most <= high:
                return replace(format, rival=style, example=values[int(np.nanargmax(spans[:, 1]))]), spans
    return format, spans
