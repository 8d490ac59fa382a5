"""Parses numbers as people write them: with separators, in other scripts, or as a range such as 850-900."""

import re
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

Number = TypeVar("Number", Decimal, float)

_PLAIN_MARKS = str.maketrans("，．－＋／：−–—‐‑\u00a0\u202f\u2009\u3000’٫٬", ",.-+/:-----    '.'")
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")
_WHOLE_PART = {
    ".": re.compile(r"[-+]?(?!0)\d{1,3}([, '])\d{3}(\1\d{3})*"),
    ",": re.compile(r"[-+]?(?!0)\d{1,3}([. '])\d{3}(\1\d{3})*"),
}
# Without a separator these are as likely to be years: (1850), 1850-.
_ACCOUNTANTS = re.compile(r"\((\d+[.,][\d.,]+)\)|(\d+[.,][\d.,]+)-")
_CIRCA = re.compile(r"^\[?(?:(?:circa|ca|c)\.? ?)?|\??\]?\??$", re.I)
_ERA = re.compile(r"(?:a\.?d\.? ?)?(\d{1,5}) ?(?:(b\.?c\.?(?:e\.?)?)|a\.?d\.?|c\.?e\.?)?", re.I)
_DECADE = re.compile(r"(\d{2,3}0)'?s")
_RANGE = re.compile(r"(\d{1,9})(?: ?- ?| to )(\d{1,9})|(\d{4})/(\d{2}|\d{4})")
_WITH_UNIT = re.compile(r"(-?)([$€£¥₹] ?|[A-Z]{3} )?([-+]?\d(?:[\d.,' ]*\d)?) ?([^\d\s.,'-][^\d\s]{0,9})?")


class Span(NamedTuple, Generic[Number]):
    """The range that a value covers: 1850 to 1859 for "1850s". An exact value has equal ends."""

    low: Number
    high: Number


def with_plain_marks(text: str) -> str:
    return text.strip() if text.isascii() else text.translate(_PLAIN_MARKS).strip()


def without_circa(text: str) -> str:
    """Strip a cataloguer's marks of an uncertain date: c. 1150, [1150], 1150?"""
    return _CIRCA.sub("", text)


def plain_number(text: str, decimal: str = ".") -> str | None:
    """Respell a number with a decimal point and no separators, given its decimal mark. Zeros stay."""
    text = with_plain_marks(text)
    if negative := _ACCOUNTANTS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    whole, mark, fraction = text.partition(decimal)
    if _WHOLE_PART[decimal].fullmatch(whole):
        whole = re.sub("[,. ']", "", whole)
    elif "." in whole:
        return None
    text = whole + "." * bool(mark) + fraction
    return text if _PLAIN.fullmatch(text) else None


def read_number(text: str, decimal: str = ".") -> Decimal | None:
    """Parse a number, given its decimal mark. A Decimal keeps all the digits of a long id."""
    plain = plain_number(text, decimal)
    return None if plain is None else Decimal(plain)


def read_loose_number(text: str) -> Span[Decimal] | None:
    """Parse a whole number or a span as years are given: c. 1150, 44 BC, 1850s, 850-900, 1914-18."""
    text = without_circa(with_plain_marks(text))
    if year := _ERA.fullmatch(text):
        number = Decimal(year[1]) * (-1 if year[2] else 1)
        return Span(number, number)
    if decade := _DECADE.fullmatch(text):
        return Span(Decimal(decade[1]), Decimal(decade[1]) + (99 if decade[1].endswith("00") else 9))
    if ends := _RANGE.fullmatch(text):
        first, last = filter(None, ends.groups())
        if len(first) > 2:
            last = first[: -len(last)] + last
        if int(first) <= int(last):
            return Span(Decimal(first), Decimal(last))
    return None


def split_unit(text: str) -> tuple[str, str] | None:
    """Split $12, 12 kg or 12% into number and unit. The unit of a bare number is empty."""
    found = _WITH_UNIT.fullmatch(with_plain_marks(text))
    if not found or (found[2] and found[4]):
        return None
    return found[1] + found[3], (found[2] or found[4] or "").strip()
