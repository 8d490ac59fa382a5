"""Finds the text that meets one --where condition. `=` keeps 007 and 7 apart if the corpus does."""

import re
import unicodedata
from functools import cached_property

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.fields import FINER_THAN_SECONDS, Field, folded
from wordkin.matching.field_ranges import (
    ORDERINGS,
    VALUES_SHOWN,
    FieldRange,
    IncomparableError,
    ValueMatches,
    is_iso,
    listed,
)
from wordkin.reading.fields.field_types import MISSING
from wordkin.reading.fields.numerals import read_loose_number, read_number

_ALTERNATIVE = re.compile(r"""\s*("[^"]*"|'[^']*')\s*(?=\||$)|([^|]+)""")
_LEADING_ZERO, _TRAILING_ZERO = re.compile(r"^[-+]?0\d"), re.compile(r"\.\d+0$")
_FRACTION = re.compile(r"[.,]\d*$|$")


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _certain(flags: Array) -> ValueMatches:
    return ValueMatches(flags, flags)


class FieldCondition:
    """Tests conditions on one field. It collects ambiguities in `doubts`, and notes in `remarks`."""

    def __init__(self, field: Field) -> None:
        self.field, self.doubts, self.remarks = field, list[str](), list[str]()
        self._range, self._typed = FieldRange(field, self.doubts), set[str]()

    def ranges(self, sign: str, value: str) -> Array:
        """Flag the field's ranges that meet the condition. Raises WordkinError if none does."""
        field, negated = self.field, sign.startswith("!")
        if sign in ORDERINGS:
            verdicts = self._range.test([(sign, _unquoted(value))])
        else:
            verdicts = self._any_of(value, contained="~" in sign, negated=negated)
        chosen = field.having(verdicts.certain)
        doubtful = verdicts.possible & ~verdicts.certain
        undecided = field.having(doubtful) & ~chosen if doubtful.any() else np.zeros_like(chosen)
        if negated:
            chosen = field.having(np.ones_like(doubtful)) & ~chosen
        if undecided.any():
            self.doubts.append(
                f"{field.name}{sign}{value} {'keeps' if negated else 'leaves out'} "
                f"{'parts of ' * bool(field.structures)}{field.count_documents(undecided):,} "
                f"of the documents, whose {field.name} could not be compared: {listed(field, doubtful)}."
            )
        if not chosen.any():
            said = [f"No document has {field.name}{sign}{value}.", *self.doubts, *self.remarks]
            raise WordkinError(" ".join([*said, f"The values of {field.name} are: {listed(field)}"]))
        return chosen

    @cached_property
    def _indexes_by_folded_value(self) -> dict[str, list[int]]:
        indexes: dict[str, list[int]] = {}
        for index, text in enumerate(self.field.folded_values):
            indexes.setdefault(text, []).append(index)
        return indexes

    def _flags(self, indexes: list[int]) -> Array:
        flags = np.zeros(len(self.field.cells), bool)
        flags[indexes] = True
        return flags

    def _any_of(self, value: str, contained: bool, negated: bool) -> ValueMatches:
        """Test alternatives. A stored value is taken whole before it is split at a bar."""
        alternatives = [value]
        if "|" in value and folded(_unquoted(value)) not in self._indexes_by_folded_value:
            found = (quoted or bare.strip() for quoted, bare in _ALTERNATIVE.findall(value))
            alternatives = list(dict.fromkeys(filter(None, found))) or alternatives
        self._typed = {unicodedata.normalize("NFC", _unquoted(text)) for text in alternatives}
        certain, possible = np.zeros((2, len(self.field.cells)), bool)
        absent = []
        for alternative in alternatives:
            verdicts = self._containing(alternative) if contained else self._equal(alternative)
            certain |= verdicts.certain
            possible |= verdicts.possible
            if not verdicts.certain.any():
                absent.append(_unquoted(alternative))
        if negated or certain.any():
            self.doubts += [self._absence(text, "~" if contained else "=") for text in absent[:VALUES_SHOWN]]
            if len(absent) > VALUES_SHOWN:
                self.doubts.append(f"Nor has any document {len(absent) - VALUES_SHOWN:,} more of the values.")
        return ValueMatches(certain, possible)

    def _absence(self, text: str, sign: str) -> str:
        from rapidfuzz import fuzz, process

        close = process.extract(text, self.field.values, scorer=fuzz.ratio, processor=folded, score_cutoff=75)
        offer = ", ".join(value for value, _, _ in close[:3]) if self.field.type == "text" else ""
        return f"No document has {self.field.name}{sign}{text}." + (
            f" Close values: {offer}." if offer else ""
        )

    def _containing(self, text: str) -> ValueMatches:
        wanted = folded(_unquoted(text))
        return _certain(np.array([wanted in value for value in self.field.folded_values], bool))

    def _equal(self, typed: str) -> ValueMatches:
        field, text = self.field, _unquoted(typed)
        stored = folded(text) in self._indexes_by_folded_value
        if text == typed and not stored and text.count("..") == 1 and "..." not in text and text != "..":
            ends = zip((">=", "<="), (_unquoted(end.strip()) for end in text.split("..")), strict=True)
            return self._range.test([(sign, end) for sign, end in ends if end])
        if field.type != "text" and text in MISSING:
            self.remarks.append(f"{text} is a missing {field.type}, unless built with {field.flag('text')}.")
        if field.type == "number" and (field.format.plain(text) or not stored):
            return self._equal_number(text)
        if field.type == "date":
            # 850-900 and a doubtful 01/02/2020 name a stored value, and not all that lies within it.
            plain = is_iso(text) or read_number(text) is not None
            literal = stored and not plain and (read_loose_number(text) or field.format.rival)
            if not literal and not FINER_THAN_SECONDS.search(text):
                return self._within(text)
        return self._equal_text(text)

    def _equal_text(self, text: str) -> ValueMatches:
        """Take the value as it is spelled, or else the only one that differs just in letter case."""
        field, alike = self.field, self._indexes_by_folded_value.get(folded(text), [])
        keys = {index: field.key(field.values[index]) for index in alike}
        exact = [index for index in alike if keys[index] == field.key(text)]
        if not exact and len(set(keys.values())) > 1:
            raise WordkinError(
                f"{field.name}={text} may mean any of: {listed(field, self._flags(alike))}. "
                "Write one as it is spelled, or several with | between them."
            )
        if exact and (others := [index for index in alike if keys[index] not in self._typed]):
            self.remarks.append(f"{field.name}={text} is not: {listed(field, self._flags(others))}.")
        return _certain(self._flags(exact or alike))

    def _within(self, text: str) -> ValueMatches:
        """Take all that lies within a date or a span, and the value that is spelled so."""
        spelled = self._flags(self._indexes_by_folded_value.get(folded(text), []))
        try:
            certain, possible = self._range.test([(">=", text), ("<=", text)])
        except IncomparableError:
            return self._equal_text(text)
        return ValueMatches(certain | spelled, possible | spelled)

    def _equal_number(self, text: str) -> ValueMatches:
        """Take a number, with or without separators. 007 is not 7, and 1.10 is not 1.1."""
        field = self.field
        if not (number := field.format.number(text)):
            return self._equal_text(text)
        if number.low != number.high:
            self.doubts.append(f"{text!r} is read as {number.low}..{number.high}.")
            return self._within(text)
        lows, highs = field.spans.T
        holding = (lows <= float(number.low)) & (float(number.low) <= highs)
        values = {n: field.values[n] for n in np.flatnonzero(holding & (lows == highs)).tolist()}
        taken = [n for n, value in values.items() if field.key(value) == field.key(text)]
        inexact = len(taken) > 1
        if not taken:
            equal = [n for n, value in values.items() if field.format.number(value) == number]
            taken, inexact = equal if self._is_respelled(text, [values[n] for n in equal]) else [], True
        if inexact and any(values[n] not in self._typed for n in taken):
            self.doubts.append(f"{field.name}={text} takes: {listed(field, self._flags(taken))}.")
        return ValueMatches(self._flags(taken), self._flags(taken) | (holding & (lows < highs)))

    def _is_respelled(self, text: str, equal: list[str]) -> bool:
        """Tell whether a typed number can only mean a stored one that is spelled otherwise.

        It can if any zeros in that only fill the field's fixed width, as in the months 01 to 12.
        """
        typed, keys = self.field.key(text), set(map(self.field.key, equal))
        if len(keys) != 1 or _LEADING_ZERO.search(typed) or _TRAILING_ZERO.search(typed):
            return False
        (key,), values = keys, self.field.values
        if _LEADING_ZERO.search(key) and len(set(map(len, values))) > 1:
            return False
        fractions = (len(_FRACTION.findall(value)[0]) for value in values)
        return not _TRAILING_ZERO.search(key) or len(set(fractions)) == 1
