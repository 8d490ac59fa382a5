"""Word documents: the body as Word shows it, with all changes accepted."""

from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.files.binary_files import open_package, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.office import PartReader, local_attributes, related_parts
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages

_MARKS = {"tab": " ", "ptab": " ", "br": SOFT_BREAK, "cr": SOFT_BREAK, "noBreakHyphen": "-"}
# A fallback repeats a text box for older programs, and rt is a reading aid above the line.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange"})
_REPORTED = {
    **dict.fromkeys(
        ("footnoteReference", "endnoteReference", "commentReference"),
        "footnotes and comments in Word files left out",
    ),
    "altChunk": "files embedded in Word files left out (open and save them in Word, which merges them)",
    "sym": "characters of symbol fonts in Word files left out",
}
_PROPERTIES = {"title": "title", "creator": "author", "keywords": "keywords"}
_LONGEST_PROPERTY = 1_000


def read(source: Input) -> Iterator[Passage]:
    mode = "documents" if source.options.lines == "documents" else "paragraphs"
    with reading_as(source, "a Word document"), open_package(source, limits.MAX_WHOLE_BYTES) as package:
        parts = related_parts(package)
        heading = Heading(source.file.name, _properties(package, parts.get("core-properties")))
        blocks = _Body(source).read(package, parts["officeDocument"])
        yield from prose_passages(heading, blocks, mode, source.options)


def _properties(package: ZipFile, part: str | None) -> list[tuple[str, str]]:
    values = dict.fromkeys(_PROPERTIES, "")
    for name, text in _Properties().read(package, part) if part else ():
        values[name] = (values[name] + text)[:_LONGEST_PROPERTY]
    return flatten((_PROPERTIES[name], value) for name, value in values.items())


class _Properties(PartReader[tuple[str, str]]):
    def data(self, text: str) -> None:
        if self.path[-1] in _PROPERTIES:
            self.found.append((self.path[-1], text))


class _Body(PartReader[bytes]):
    def __init__(self, source: Input) -> None:
        super().__init__()
        self._source = source
        self._muted_at = 0  # the depth of the open element whose text is left out
        self._joined: set[int] = set()  # the depths of open paragraphs whose end is deleted or hidden
        self._boxes = bytearray()  # text boxes wait for the end of the paragraph that holds them
        self._open_boxes = 0
        self._unended = False

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        path = self.path
        if self._muted_at:
            return
        is_on = name in ("vanish", "showingPlcHdr") and local_attributes(attributes).get("val") not in (
            "0",
            "false",
            "off",
        )
        if path[-3:-1] == ["pPr", "rPr"] and (is_on or name in ("del", "moveFrom")):
            self._joined.add(len(path) - 3)
        elif is_on or (name == "del" and path[-2] == "trPr"):  # these describe a run, a form field or a row
            self._muted_at = len(path) - 2
        elif name in _UNREAD:
            self._muted_at = len(path)
        elif name in _MARKS and path[-2] != "tabs":
            self._write(_MARKS[name])
        elif name in _REPORTED:
            self._source.notes.add(_REPORTED[name], self._source.file.label)
        elif name == "txbxContent":
            self._open_boxes += 1

    def data(self, text: str) -> None:
        if not self._muted_at and self.path[-1] == "t":
            self._write(text.replace("\n", " "))

    def closed(self, name: str) -> None:
        depth = len(self.path)
        if self._muted_at:
            self._muted_at *= self._muted_at != depth
        elif name == "txbxContent":
            self._write(PARAGRAPH_END)
            self._open_boxes -= 1
        elif name == "p" and depth in self._joined:
            self._joined.remove(depth)
        elif name in ("tc", "body") and (self._unended or self._boxes):
            self.closed("p")
        elif name == "p":
            self._write(PARAGRAPH_END)
            if self._boxes and not self._open_boxes:
                self.found.append(bytes(self._boxes))
                self._boxes.clear()

    def _write(self, text: str) -> None:
        if self._open_boxes:
            self._boxes += text.encode()
        else:
            self.found.append(text.encode())
            self._unended = text != PARAGRAPH_END
