"""Word documents, through python-docx: the body as it reads with all changes accepted."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.files.containers import checked_package, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.plain import prose_passages

_MARKS = {"tab": " ", "ptab": " ", "br": SOFT_BREAK, "cr": SOFT_BREAK, "noBreakHyphen": "-"}
# A fallback repeats a text box for older programs, and rt is a reading aid above the line.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt"})
_ASIDES = frozenset({"footnoteReference", "endnoteReference", "commentReference"})


def read(source: Input) -> Iterator[Passage]:
    docx = import_extra("docx", "office")
    with reading_as(source, "a Word document"), checked_package(source, limits.MAX_WHOLE_BYTES) as stream:
        document = docx.Document(stream)
        fields = _properties(document)
        text = "".join(_texts(source, document.element.body))
    mode = "documents" if source.options.lines == "documents" else "paragraphs"
    return prose_passages(Heading(source.file.name, fields), [text.encode()], mode, source.options)


def _properties(document: Any) -> list[tuple[str, str]]:
    if not any(link.reltype.endswith("core-properties") for link in document.part.package.rels.values()):
        return []  # the library would make some up
    given = document.core_properties
    return flatten([("title", given.title), ("author", given.author), ("keywords", given.keywords)])


def _texts(source: Input, body: Any) -> Iterator[str]:
    """The library's own list of paragraphs misses insertions, tables, text boxes and form fields."""
    walk = etree.iterwalk(body, events=("start", "end"))
    for event, element in walk:
        name = str(element.tag).rpartition("}")[2]
        if event == "end":
            yield PARAGRAPH_END * (name == "p")
        elif name in _UNREAD:
            walk.skip_subtree()
        elif name == "t":
            yield (element.text or "").replace("\n", " ")
        elif name in _ASIDES:
            source.notes.add("footnotes and comments in Word files left out", source.file.label)
        else:
            yield PARAGRAPH_END if name == "txbxContent" else _MARKS.get(name, "")
