"""Parses dates as people write them.

A date is the span of time that it covers, from one number of the form YYYYMMDDhhmmss to another, by the clock
that it was written in. Its time zone is read apart.
"""

import datetime
import re
from functools import cache, lru_cache
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.reading.fields.numerals import Span, read_loose_number, with_plain_marks, without_circa

YEAR, MONTH, DAY = 10**10, 10**8, 10**6
ORDERS = ("day-first", "month-first", "year-first")
# Tried after the corpus's own language, since a catalogue is often kept in another.
MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "ru", "tr")
FIRST_SHORT_YEAR = 1969  # as in POSIX. A date library would move it with today's date.
LONGEST_DATE = 80

_ISO = re.compile(r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?|(\d{4})[-/](\d\d?)|(\d{4})(\d\d)(\d\d)")
_IN_EITHER_ORDER = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_HAS_YEAR = re.compile(r"(?<![\w.])\d{3,4}\b|\b\d\d?\W{0,2}[^\W\d]+\W{0,2}\d\d|\b\d\d?, \d\d\b")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?)?")
_TIME = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
    r"(?: ?(?P<zone>(?-i:[A-Z]{1,4}|z))\b)?(?: ?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?"
    r"(?: ?\((?-i:[A-Z]{3,4})\))?",
    re.I,
)
_COMPACT_TIME = re.compile(r"(\d{8})[T_ ]?(\d\d)(\d\d)(\d\d)?(Z|[-+]\d\d(?::?\d\d)?)?")
# Hours east of UTC: the names of RFC 5322, and others that stand for one zone only.
_ZONES = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2,
    "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
_BETWEEN = re.compile(r"(?<=\d)(?:/(?=\d{4}-\d\d)| - | to )")
_WORD = re.compile(r"[^\W\d_]+")
_FILLERS = frozenset({"de", "del", "er", "the", "le", "den", "r", "г", "года", "º"})
_EPOCHS = {"serial": datetime.datetime(1899, 12, 30), "unix": datetime.datetime(1970, 1, 1)}


def read_date(text: str, order: str, language: str = "en") -> Span[float] | None:
    """Parse a date or a range of dates. `order` says how to read 01/02/2020."""
    if len(text) > LONGEST_DATE:
        return None
    text = with_plain_marks(text)
    ends = [_read_moment(end, order, language) for end in _BETWEEN.split(text, maxsplit=1)]
    if ends[0] and ends[-1] and ends[0].low <= ends[-1].high:
        return Span(ends[0].low, ends[-1].high)
    return None


def read_zone(text: str) -> float:
    """Return how many seconds a time's zone is ahead of UTC, or NaN if it names none."""
    time = _TIME.search(_with_colons(with_plain_marks(text))) if len(text) <= LONGEST_DATE else None
    if time and time["sign"]:
        return (-1 if time["sign"] == "-" else 1) * (
            int(time["hours"]) * 3600 + int(time["minutes"] or 0) * 60
        )
    return _ZONES.get((time["zone"] or "").upper(), np.nan) * 3600 if time else np.nan


def zone_text(seconds: float) -> str:
    hours, minutes = divmod(abs(int(seconds)) // 60, 60)
    return f"{'-' if seconds < 0 else '+'}{hours:02}:{minutes:02}" if seconds else "Z"


def in_seconds(moments: Array) -> Array:
    """Convert numbers of the form YYYYMMDDhhmmss to seconds since 1970. NaN stays."""
    digits = np.nan_to_num(moments).astype(np.int64)
    months = ((digits // YEAR - 1970) * 12 + digits // MONTH % 100 - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]").astype(np.int64) + digits // DAY % 100 - 1
    seconds = days * 86400 + digits // 10000 % 100 * 3600 + digits // 100 % 100 * 60 + digits % 100
    return np.where(np.isnan(moments), np.nan, seconds)


def read_serial_time(number: float, epoch: str) -> Span[float] | None:
    """Convert a spreadsheet's count of days, or Unix's count of seconds or milliseconds."""
    seconds = number * 86400 if epoch == "serial" else number / 1000 if abs(number) > 1e11 else number
    try:
        moment = _EPOCHS[epoch] + datetime.timedelta(seconds=round(seconds))
    except (OverflowError, ValueError):
        return None
    day = _span(moment.year, moment.month, moment.day)
    if day is None or (epoch == "serial" and number.is_integer()):
        return day
    return _at(day, moment.hour, moment.minute, moment.second)


def iso_text(span: Span[float]) -> str:
    """Spell a date in ISO 8601, to the precision that was given. A range shows its start."""
    low, high = f"{int(span.low):014}", f"{int(span.high):014}"
    text = f"{low[:4]}-{low[4:6]}-{low[6:8]}T{low[8:10]}:{low[10:12]}:{low[12:]}"
    if low[8:] != "000000" or high[8:] != "235959":
        return text if low[12:] == high[12:] else text[:16]
    return text[:4] if (low[4:8], high[4:8]) == ("0101", "1231") else text[: 7 if _is_month(span) else 10]


def has_short_year(text: str) -> bool:
    return not text[:4].isdecimal() and not re.search(r"\d{3}", _TIME.sub("", text))


def depends_on_order(text: str) -> bool:
    return not text[:4].isdecimal() and _IN_EITHER_ORDER.search(with_plain_marks(text)) is not None


def may_name_a_month(text: str) -> bool:
    words = _WORD.findall(text) if len(text) <= LONGEST_DATE else []
    return 0 < len(words) <= 5 and max(map(len, words)) >= 3 and _HAS_YEAR.search(text) is not None


def _is_month(span: Span[float]) -> bool:
    return span == _span(int(span.low // YEAR), int(span.low // MONTH % 100))


def _span(year: int, month: int | None = None, day: int | None = None) -> Span[float] | None:
    try:
        first = datetime.date(year, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    if day is None and month not in (None, 12):
        day = (first.replace(month=first.month + 1) - first).days
    low = year * YEAR + first.month * MONTH + first.day * DAY
    return Span(float(low), float(year * YEAR + (month or 12) * MONTH + (day or 31) * DAY + 235959))


def _at(day: Span[float], hour: int, minute: int, second: int | None) -> Span[float] | None:
    if day.high - day.low > DAY or hour > 23 or minute > 59 or (second or 0) > 60:
        return None
    low = day.low + hour * 10000 + minute * 100
    return Span(low, low + 59) if second is None else Span(low + second, low + second)


def _with_colons(text: str) -> str:
    """Respell 20191231T103000 or 20191231103000 as 20191231T10:30:00."""
    found = _COMPACT_TIME.fullmatch(text)
    return f"{found[1]}T{':'.join(filter(None, found.group(2, 3, 4)))}{found[5] or ''}" if found else text


def _read_moment(text: str, order: str, language: str) -> Span[float] | None:
    text = _with_colons(text)
    time = _TIME.search(text) if ":" in text else None
    if not time:
        return _read_day(text, order, language)
    day = _read_day(text[: time.start()] + text[time.end() :], order, language)
    hour = int(time[1]) % 12 + 12 * (time[4] in "pP") if time[4] else int(time[1])
    return day and _at(day, hour, int(time[2]), int(time[3]) if time[3] else None)


@lru_cache(maxsize=1 << 16)
def _read_day(text: str, order: str, language: str) -> Span[float] | None:
    text = without_circa(text)
    found = _ISO.fullmatch(text) or _EAST_ASIAN.fullmatch(text)
    if found and (span := _span(*map(int, filter(None, found.groups())))):
        return span
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return _span(int(found[2]), int(found[1]))
    if found := _IN_EITHER_ORDER.fullmatch(text):
        first, second, third = int(found[1]), int(found[3]), int(found[4])
        short = len(found[4]) == 2
        if short and found[2] == "." and len(text) < len("01.02.03"):  # a version, such as 1.2.10
            return None
        if order == "year-first":
            return _span(_full_year(first), second, third) if short and len(found[1]) == 2 else None
        day, month = (first, second) if order == "day-first" else (second, first)
        return _span(_full_year(third) if short else third, month, day)
    if years := read_loose_number(text):
        ends = [_span(int(year)) if 0 < year < 3000 else None for year in years]
        return Span(ends[0].low, ends[1].high) if ends[0] and ends[1] else None
    return _read_with_month_name(text, language)


def _full_year(short: int) -> int:
    return FIRST_SHORT_YEAR + (short - FIRST_SHORT_YEAR) % 100


def _read_with_month_name(text: str, language: str) -> Span[float] | None:
    if not may_name_a_month(text):
        return None
    parser = _parser(language)
    if sum(parser.info.month(word) is not None for word in _WORD.findall(text)) != 1:
        return None
    text = _WORD.sub(lambda word: " " if word[0].lower() in _FILLERS else word[0], text).replace(".", " ")
    try:
        # What the text leaves out shows as a difference between two defaults.
        one, other = (
            parser.parse(text, default=datetime.datetime(year, 1, day), ignoretz=True)
            for year, day in ((2000, 1), (2004, 2))
        )
    except (ValueError, ArithmeticError):
        return None
    if one.year != other.year or one.time() != datetime.time():
        return None
    given_day = one.day == other.day and str(one.day) in (n.lstrip("0") for n in re.findall(r"\d+", text))
    return _span(one.year, one.month, one.day if given_day else None)


@cache
def _parser(language: str) -> Any:
    from dateutil import parser

    months, weekdays = parser.parserinfo.MONTHS, parser.parserinfo.WEEKDAYS
    if language != "en":
        months, weekdays = _calendar_names(language)
        weekdays = [tuple(set(names).difference(*months)) for names in weekdays]  # mar: martes or marzo

    class Names(parser.parserinfo):  # type: ignore[misc]
        MONTHS, WEEKDAYS = months, weekdays

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _full_year(year)

    return parser.parser(Names(dayfirst=True))


def _calendar_names(language: str) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """The spellings of each month and of each weekday."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return [], []

    def spellings(names: Any, number: int) -> tuple[str, ...]:
        styles = [names[use][width] for use in ("format", "stand-alone") for width in ("wide", "abbreviated")]
        return tuple(style[number].rstrip(".") for style in styles)

    return [spellings(locale.months, n + 1) for n in range(12)], [spellings(locale.days, n) for n in range(7)]
