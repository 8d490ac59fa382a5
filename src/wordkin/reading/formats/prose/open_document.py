"""OpenDocument text, as LibreOffice saves it: the body as it is shown, with all changes accepted."""

import re
from collections.abc import Iterator, Mapping

from wordkin.reading import limits
from wordkin.reading.documents import SOFT_BREAK, Passage
from wordkin.reading.files.binary_files import open_package, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.office import BodyReader, elements, local_attributes, properties
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.note_marks import raised
from wordkin.reading.formats.prose.plain import prose_passages
from wordkin.reading.notes import HIDDEN_TEXT

_MARKS = {"s": " ", "tab": " ", "line-break": SOFT_BREAK}
# Deleted text lies in tracked-changes. A picture has a desc, and a list's item may store its number.
_UNREAD = frozenset(
    {"tracked-changes", "ruby-text", "placeholder", "script", "desc", "number", "image", "forms"}
)
_LEFT_OUT = {
    **dict.fromkeys(("note", "annotation"), "footnotes and comments in OpenDocument files left out"),
    **dict.fromkeys(
        ("object", "object-ole"), "equations, charts and other objects in OpenDocument files left out"
    ),
}
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_PICTURE_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
_RAISED = re.compile(r"super|0*[1-9]")
_PROPERTIES = {"title": "title", "initial-creator": "author", "keyword": "keywords"}


def read(source: Input) -> Iterator[Passage]:
    mode = "documents" if source.options.lines == "documents" else "paragraphs"
    with reading_as(source, "an OpenDocument text"), open_package(source, limits.MAX_WHOLE_BYTES) as package:
        names, locks = package.namelist(), "file-entry/encryption-data"
        if "META-INF/manifest.xml" in names and elements(package, "META-INF/manifest.xml", locks)[locks]:
            raise ValueError("it has a password")
        about = properties(package, "meta.xml" if "meta.xml" in names else None, _PROPERTIES)
        body = _Body(source)
        blocks = (
            block
            for part in ("styles.xml", "content.xml")
            if part in names
            for block in body.read(package, part)
        )
        yield from prose_passages(Heading(source.file.name, about), blocks, mode, source.options)


class _Body(BodyReader):
    """Reads the named styles, and then the content, which opens with styles of its own."""

    def __init__(self, source: Input) -> None:
        super().__init__()
        self._source = source
        self._styles: dict[str, dict[str, str]] = {}  # the text properties of each, with its parent's
        self._defined: dict[str, str] = {}
        self._looks: list[dict[str, str]] = []  # of the open paragraphs and spans
        self._drawing_at = 0  # the depth of the open frame or shape

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == _PICTURE_TITLE:
            self.mute()
        elif tag.startswith(_DRAWING) and not self.is_muted and not self._drawing_at:
            self._drawing_at = len(self.path)
            self.open_box()

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        given = local_attributes(attributes)
        if name == "style":
            self._defined = self._styles[given.get("name", "")] = dict(
                self._styles.get(given.get("parent-style-name", ""), {})
            )
        elif name == "text-properties" and self.path[-2] == "style":
            self._defined |= {key: given[key] for key in ("display", "text-position") if key in given}
        elif name in _UNREAD or (
            self.path[0] == "document-styles" and len(self.path) == 2 and name != "styles"
        ):
            self.mute()
        elif name in _LEFT_OUT:
            self._source.notes.add_file(_LEFT_OUT[name], self._source.file.label)
            self.mute()
        elif given.get("display") == "none" or (
            name != "hidden-paragraph" and given.get("is-hidden") == "true"
        ):
            self._source.notes.add_file(HIDDEN_TEXT, self._source.file.label)
            self.mute()
        elif given.get("is-hidden") == "true" and self._looks:
            self._looks[-1]["display"] = "none"
        elif name in ("p", "h", "span"):
            outer = self._looks[-1] if name == "span" and self._looks else {}
            self._looks.append(outer | self._styles.get(given.get("style-name", ""), {}))
        elif name in _MARKS:
            self.text(_MARKS[name])

    def text(self, text: str) -> None:
        if self._looks and self._looks[-1].get("display") == "none":
            self._source.notes.add_file(HIDDEN_TEXT, self._source.file.label)
        elif self._looks:
            text = text.replace("\n", " ")
            self.write(raised(text) if _RAISED.match(self._looks[-1].get("text-position", "")) else text)

    def closed(self, name: str) -> None:
        if name in ("p", "h", "span"):
            self._looks.pop()
        if self._drawing_at == len(self.path):
            self._drawing_at = 0
            self.close_box()
        elif name in ("p", "h", "body"):
            self.end_paragraph()
