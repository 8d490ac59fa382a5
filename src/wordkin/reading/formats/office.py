"""Streams the XML parts of Word, Excel and OpenDocument files, and resolves their relationships."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END
from wordkin.reading.files.inputs import BadRecordError
from wordkin.reading.formats.field_values import flatten

Item = TypeVar("Item")

_STEP_BYTES = 1 << 16
_MOST_ITEMS = 100_000  # the relationships, sheets or styles of a file
_LONGEST_PROPERTY = 1_000


class PartReader(Generic[Item]):
    """Parses a part without building a tree, so that its size does not matter.

    A subclass is shown the elements by their local names, which Strict Open XML shares, and fills `found`.
    """

    def __init__(self) -> None:
        self.path: list[str] = []  # the open elements
        self.found: list[Item] = []
        self._muted_at = 0  # the depth of the open element that is passed over

    def read(self, package: ZipFile, part: str) -> Iterator[Item]:
        parser = etree.XMLParser(target=self, resolve_entities=False, no_network=True)
        with package.open(part) as stream:
            for block in iter(partial(stream.read, _STEP_BYTES), b""):
                parser.feed(block)
                yield from self._drained()
        parser.close()
        yield from self._drained()

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        """Called at the start of an element."""

    def text(self, text: str) -> None:
        """Called with each piece of text."""

    def closed(self, name: str) -> None:
        """Called at the end of an element, which is still in `path`."""

    def mute(self, above: int = 0) -> None:
        """Pass over the rest of the open element, or of the one so many levels above it, with its end."""
        self._muted_at = self._muted_at or len(self.path) - above

    @property
    def is_muted(self) -> bool:
        return self._muted_at > 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.path) >= limits.MAX_XML_DEPTH:
            raise BadRecordError(f"elements are nested deeper than the limit of {limits.MAX_XML_DEPTH}")
        self.path.append(name := tag.rpartition("}")[2])
        if not self._muted_at:
            self.opened(name, attributes)

    def data(self, text: str) -> None:
        if not self._muted_at:
            self.text(text)

    def end(self, tag: str) -> None:
        if not self._muted_at:
            self.closed(self.path[-1])
        elif self._muted_at == len(self.path):
            self._muted_at = 0
        self.path.pop()

    def close(self) -> None:
        """lxml calls this at the end of the input."""

    def _drained(self) -> list[Item]:
        found, self.found = self.found, []
        return found


class BodyReader(PartReader[bytes]):
    """Writes running text. A text box waits for the end of the paragraph that holds it."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting, self._open_boxes = bytearray(), 0
        self.is_in_paragraph = False

    def write(self, text: str) -> None:
        if self._open_boxes:
            self._waiting += text.encode()
        else:
            self.found.append(text.encode())
            self.is_in_paragraph = text != PARAGRAPH_END

    def open_box(self) -> None:
        self._open_boxes += 1

    def close_box(self) -> None:
        self.write(PARAGRAPH_END)
        self._open_boxes -= 1

    def end_paragraph(self) -> None:
        self.write(PARAGRAPH_END)
        if self._waiting and not self._open_boxes:
            self.found.append(bytes(self._waiting))
            self._waiting.clear()


class _Properties(PartReader[tuple[str, str]]):
    _value = ""

    def text(self, text: str) -> None:
        self._value = (self._value + text)[:_LONGEST_PROPERTY]

    def closed(self, name: str) -> None:
        self.found.append((name, self._value))
        self._value = ""


def properties(package: ZipFile, part: str | None, fields: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return a document's metadata. `fields` gives the field for each element that is wanted."""
    found = _Properties().read(package, part) if part else ()
    return flatten((fields[name], value) for name, value in found if name in fields)


class _Elements(PartReader[tuple[str, dict[str, str]]]):
    def __init__(self, wanted: tuple[str, ...]) -> None:
        super().__init__()
        self._wanted = wanted

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        if (place := "/".join(self.path[-2:])) in self._wanted:
            self.found.append((place, local_attributes(attributes)))


def local_attributes(attributes: Mapping[str, str]) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in attributes.items()}


def elements(package: ZipFile, part: str, *wanted: str) -> dict[str, list[dict[str, str]]]:
    """Return the attributes of each wanted element in a part. Elements are named as "parent/name"."""
    found: dict[str, Any] = {place: [] for place in wanted}
    for place, attributes in _Elements(wanted).read(package, part):
        if len(found[place]) == _MOST_ITEMS:
            raise BadRecordError(f"{part} lists more items than the limit of {_MOST_ITEMS:,}")
        found[place].append(attributes)
    return found


def related_parts(package: ZipFile, part: str = "") -> dict[str, str]:
    """Map the ids and type names of a part's relationships to their targets. "" is the whole file."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    stored = {member.lower(): member for member in package.namelist()}  # names of parts have no case
    parts: dict[str, str] = {}
    if part and listing not in package.namelist():
        return parts
    for link in elements(package, listing, kind := "Relationships/Relationship")[kind]:
        target = posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/").lower()
        if member := stored.get(target) or stored.get(unquote(target)):
            parts[link["Id"]] = parts[link["Type"].rpartition("/")[2]] = member
    return parts
