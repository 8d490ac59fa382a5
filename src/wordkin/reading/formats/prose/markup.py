"""The streaming parser of TEI and HTML: lxml calls a collector as it parses, so that no tree is built."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.files.decoding import BOM
from wordkin.reading.files.inputs import BadRecordError
from wordkin.reading.formats.passages import Heading


class Collector:
    """The base of a parser target. It gathers text by document, until `drain` hands that on."""

    max_depth = limits.MAX_XML_DEPTH

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.path: list[str] = []  # the open elements
        self.muted_at: int | None = None  # the depth of the open element whose text is left out
        self._texts: list[tuple[Heading, list[str]]] = []

    def check_depth(self, below: int = 0) -> None:
        if len(self.path) + below >= self.max_depth:
            raise BadRecordError(f"elements are nested deeper than the limit of {self.max_depth:,}")

    def enter(self, name: str) -> None:
        self.check_depth()
        self.path.append(name)

    def mute(self) -> None:
        self.muted_at = self.muted_at or len(self.path)

    def leave(self) -> None:
        if self.muted_at == len(self.path):
            self.muted_at = None
        del self.path[-1:]

    def write(self, text: str) -> None:
        if self.muted_at is None:
            if not self._texts or self._texts[-1][0] is not self.heading:
                self._texts.append((self.heading, []))
            self._texts[-1][1].append(text)

    def drain(self) -> list[tuple[Heading, bytes]]:
        texts, self._texts = self._texts, []
        return [(heading, "".join(pieces).encode()) for heading, pieces in texts]

    def close(self) -> None:
        """lxml calls this at the end of the input."""


def collect(parser: Any, collector: Collector, blocks: Iterable[bytes]) -> Iterator[tuple[Heading, bytes]]:
    """Parse the blocks and yield the collector's text. Raises BadRecordError and XMLSyntaxError."""
    begun = False
    for block in blocks:
        # XML allows nothing before its declaration, and lxml refuses an input with nothing in it.
        if block := block if begun else block.removeprefix(BOM).lstrip():
            begun = True
            parser.feed(block)
            yield from collector.drain()
    if begun:
        parser.close()
    # A parser that recovers from faults may give up without raising.
    for entry in parser.feed_error_log.filter_from_fatals():
        raise etree.XMLSyntaxError(entry.message, entry.type, entry.line, entry.column)
    yield from collector.drain()
