"""Reads a text's metadata from its TEI header."""

import re
from collections.abc import Mapping

from wordkin.reading import limits
from wordkin.reading.files.inputs import BadRecordError
from wordkin.reading.formats.field_values import flatten

# (element, the element around it): field
_FIELDS = {
    ("title", "titlestmt"): "title",
    ("author", "titlestmt"): "author",
    ("term", "keywords"): "keywords",
}
_LONGEST_VALUE = 1_000
# Where a date may stand, from the best witness of when the work was made to the worst.
_DATE_PLACES = {
    "creation": "<creation>",
    "origdate": "<origDate>",
    "correspaction": "<correspAction>",
    "written": "an <event> of writing",
    "printed": "an <event> of printing or first performance",
    "first": "the first edition in <sourceDesc>",
    "sourcedesc": "<sourceDesc>",
    "setting": "<setting>",
    "digital": "a digital source in <sourceDesc>",
}
_EVENTS = {"written": "written", "print": "printed", "premiere": "printed"}  # as in DraCor's plays
# A date inside one of these belongs to a person, to a later event, or to the words of a title.
_NOT_OF_THE_WORK = frozenset(
    "author editor persname person respstmt title note acquisition provenance additional binding".split()  # noqa: SIM905
)
_FIRST_EDITION = re.compile("first|original|princeps|erst", re.IGNORECASE)
_DIGITAL = re.compile("digital|electronic|online|web|access|retriev", re.IGNORECASE)


class Header:
    """Collects a text's metadata from the elements outside its body."""

    def __init__(self, metadata: list[tuple[str, str]]) -> None:
        self._metadata = metadata
        self._kinds: dict[int, str] = {}  # the `type` of the open element at each depth
        self._open: tuple[str, int] | None = None  # the field or the date's place being read, and its depth
        self._value = ""
        self._dates: list[tuple[int, int, str, str]] = []

    def start(self, path: list[str], attributes: Mapping[str, str]) -> None:
        self._kinds[len(path)] = attributes.get("type", "")
        if self._open:
            return
        if path[-1] in ("date", "origdate"):
            field = self._place_of_date(path)
        elif path[-1] == "event" and "standoff" in path:
            field = _EVENTS.get(attributes.get("type", "")) if normalized_date(attributes) else None
        else:
            field = next(
                (field for (name, around), field in _FIELDS.items() if name == path[-1] and around in path),
                None,
            )
        if field in _DATE_PLACES and (given := normalized_date(attributes)):
            self._add(field, given)
        elif field:
            self._open, self._value = (field, len(path)), ""

    def data(self, path: list[str], text: str) -> None:
        if self._open and "idno" not in path[self._open[1] :]:  # an identifier is no part of a name
            self._value = (self._value + text)[:_LONGEST_VALUE]

    def end(self, path: list[str]) -> None:
        if self._open and self._open[1] == len(path):
            self._add(self._open[0], " ".join(self._value.split()))
            self._open = None

    def settle_date(self) -> str | None:
        """Set `date` to the earliest date in the most trusted element, and return where that was found."""
        dates, self._dates = self._dates, []
        if not dates or any(field == "date" for field, _ in self._metadata):
            return None
        _, _, place, value = min(dates, key=lambda date: date[:2])
        self._metadata.append(("date", value))
        return _DATE_PLACES[place]

    def _place_of_date(self, path: list[str]) -> str | None:
        kinds = " ".join(self._kinds.get(depth, "") for depth in range(3, len(path) + 1))
        place = next((place for place in _DATE_PLACES if place in path), None)
        if not _NOT_OF_THE_WORK.isdisjoint(path) or "received" in kinds:
            return None
        if place == "sourcedesc" and _DIGITAL.search(kinds):
            return "digital"
        return "first" if place == "sourcedesc" and _FIRST_EDITION.search(kinds) else place

    def _add(self, field: str, value: str) -> None:
        if len(self._metadata) + len(self._dates) >= limits.MAX_METADATA_VALUES:
            raise BadRecordError(
                f"there are more metadata values than the limit of {limits.MAX_METADATA_VALUES:,}"
            )
        if field not in _DATE_PLACES:
            self._metadata += flatten([(field, value)])
        elif flatten([(field, value)]):
            year = re.search(r"\d{3,4}", value)
            rank = list(_DATE_PLACES).index(field) + (0 if year else len(_DATE_PLACES))
            self._dates.append((rank, int(year[0]) if year else 0, field, value))


def normalized_date(attributes: Mapping[str, str]) -> str:
    """Return the date in an element's attributes: `when`, or a range from its two ends."""
    given = {name.removesuffix("-iso"): value.strip() for name, value in attributes.items()}
    ends = given.get("from") or given.get("notBefore"), given.get("to") or given.get("notAfter")
    return given.get("when") or " to ".join(dict.fromkeys(filter(None, ends)))
