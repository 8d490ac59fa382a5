"""Streams the XML parts of Word and Excel files (Office Open XML), and resolves their relationships."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.files.inputs import BadRecordError

Item = TypeVar("Item")

_STEP_BYTES = 1 << 16
_MOST_ITEMS = 100_000  # the relationships, sheets or styles of a file


class PartReader(Generic[Item]):
    """Parses a part without building a tree, so that its size does not matter.

    A subclass is shown the elements by their local names, which Strict Open XML shares, and fills `found`.
    """

    def __init__(self) -> None:
        self.path: list[str] = []  # the open elements
        self.found: list[Item] = []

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

    def closed(self, name: str) -> None:
        """Called at the end of an element, which is still in `path`."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.path) >= limits.MAX_XML_DEPTH:
            raise BadRecordError(f"elements are nested deeper than the limit of {limits.MAX_XML_DEPTH}")
        self.path.append(name := tag.rpartition("}")[2])
        self.opened(name, attributes)

    def end(self, tag: str) -> None:
        self.closed(self.path[-1])
        self.path.pop()

    def close(self) -> None:
        """lxml calls this at the end of the input."""

    def _drained(self) -> list[Item]:
        found, self.found = self.found, []
        return found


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
    parts = {}
    for link in elements(package, listing, kind := "Relationships/Relationship")[kind]:
        target = posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/").lower()
        if member := stored.get(target) or stored.get(unquote(target)):
            parts[link["Id"]] = parts[link["Type"].rpartition("/")[2]] = member
    return parts
