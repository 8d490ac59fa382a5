"""--where: conditions on metadata, and the text that meets them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, offsets_of, run_starts
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.documents import Documents
from wordkin.lookup.index import Index
from wordkin.lookup.ranges import Ranges
from wordkin.structs import struct

MAX_CONDITIONS = 100
MAX_CONDITION_LENGTH = 10_000
Where = str | Iterable[str] | None

_OPERATOR = re.compile(r"[<>!=]=|!?~|[<>=]")


@struct
class Condition:
    field: str
    operator: str
    value: str  # with any quotes around it


def condition_texts(where: Where) -> tuple[str, ...]:
    if where is None:
        return ()
    texts = tuple(where) if isinstance(where, Iterable) and not isinstance(where, str) else (where,)
    if len(texts) > MAX_CONDITIONS:
        raise UsageError(f"--where takes at most {MAX_CONDITIONS} conditions.")
    for text in texts:
        parse_condition(text)
    return texts


def parse_condition(text: str) -> list[Condition]:
    """Return the possible parses of a condition, likeliest first. A field's name may hold a ~."""
    if not isinstance(text, str) or len(text) > MAX_CONDITION_LENGTH:
        raise UsageError(f"A --where condition is text of at most {MAX_CONDITION_LENGTH:,} characters.")
    readings = []
    for match in _OPERATOR.finditer(text):
        field, value = text[: match.start()].strip(), text[match.end() :].strip()
        if field and value and value[0] not in "<>=":
            readings.append(Condition(field, match[0], value))
        if "~" not in match[0]:
            break
    if not readings:
        raise UsageError(
            f"--where cannot read {text!r}. Write a field, one of = != < <= > >= ~ !~, and a value, "
            'as in "year>=1900", "year=1900..1950", "party=Whig|Republican" or "author~dickens".'
        )
    return readings


@struct
class Selection:
    """A subcorpus: the chosen ranges, seen as one sequence of words."""

    documents: Documents
    ranges: Ranges  # the documents, cut only where chosen text meets text that is left out
    chosen: Array  # a flag for each range
    conditions: tuple[str, ...]
    doubts: tuple[str, ...] = ()  # a value that no document has, or a reading that may be wrong
    remarks: tuple[str, ...] = ()  # worth knowing, though the choice is certain

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.doubts, *self.remarks)

    @property
    def is_partial(self) -> bool:
        """Whether some document is chosen only in part."""
        return self.ranges is not self.documents

    @property
    def key(self) -> tuple[bytes, bytes]:
        """Equal for selections of the same text."""
        return self.chosen.tobytes(), self.ranges.starts.tobytes() if self.is_partial else b""

    def choosing(self, ranges: Ranges, chosen: Array) -> "Selection":
        """Return a selection of the flagged ranges of any division, labeled with the same conditions."""
        if ranges is self.documents:
            return replace(self, ranges=ranges, chosen=chosen)
        fewest = self.documents.cut_at(ranges.starts[run_starts(chosen)])
        return replace(self, ranges=fewest, chosen=chosen[ranges.containing(fewest.starts[:-1])])

    @cached_property
    def _joined_starts(self) -> Array:
        return offsets_of(self.ranges.lengths * self.chosen)

    @property
    def words(self) -> int:
        return int(self._joined_starts[-1])

    def contains(self, positions: Array) -> Array:
        return self.chosen[self.ranges.containing(positions)]

    def holds(self, firsts: Array, lasts: Array) -> Array:
        """Flag the runs of words, each inside one document, that are chosen from the first to the last."""
        numbers = self.ranges.containing(firsts)
        return self.chosen[numbers] & (lasts < self.ranges.starts[numbers + 1])

    def joined(self, positions: Array) -> Array:
        """Return how many chosen words come before each position, which may be the end of the corpus."""
        numbers = self.ranges.starts[:-1].searchsorted(positions, "right") - 1
        return (positions - self.ranges.starts[numbers]) * self.chosen[numbers] + self._joined_starts[numbers]

    def mask(self, start: int, stop: int) -> Array:
        """Flag the chosen positions of a stretch of the corpus."""
        first, last = self.ranges.containing(np.array([start, stop - 1]))
        borders = np.clip(self.ranges.starts[first : last + 2], start, stop)
        return np.repeat(self.chosen[first : last + 1], np.diff(borders))


def select(index: Index, where: Where) -> Selection | None:
    """Return the text that meets every condition, or None where there is no condition."""
    texts = condition_texts(where)
    if not texts:
        return None
    # A query without conditions does not wait for these.
    from wordkin.lookup.fields import fields_of
    from wordkin.matching.field_conditions import FieldCondition

    fields = fields_of(index)
    ranges: Ranges = fields.documents
    chosen, doubts, remarks = np.ones(len(fields.documents), bool), list[str](), list[str]()
    for text in texts:
        readings = parse_condition(text)
        condition = next((reading for reading in readings if fields.find(reading.field)), readings[0])
        test = FieldCondition(fields.named(condition.field))
        own, meeting = test.field.ranges, test.ranges(condition.operator, condition.value)
        finer = ranges.cut_at(own.starts)
        ranges, chosen = finer, ranges.spread(chosen, finer) & own.spread(meeting, finer)
        doubts, remarks = doubts + test.doubts, remarks + test.remarks
    if not chosen.any():
        problem = f"No document meets all of: {', '.join(texts)}. Loosen a condition."
        raise WordkinError(" ".join([problem, *doubts, *remarks]))
    said = tuple(dict.fromkeys(doubts)), tuple(remarks)
    return Selection(fields.documents, ranges, chosen, texts, *said).choosing(ranges, chosen)
