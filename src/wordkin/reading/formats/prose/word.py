"""Word documents: the body as Word shows it, with all changes accepted."""

import email
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from zipfile import ZipFile

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.file_types import suffix_of
from wordkin.reading.files.binary_files import open_package, past_limit, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.office import BodyReader, local_attributes, properties, related_parts
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose import html
from wordkin.reading.formats.prose.note_marks import raised
from wordkin.reading.formats.prose.plain import prose_passages
from wordkin.reading.formats.prose.word_styles import Styles, is_on
from wordkin.reading.notes import HIDDEN_TEXT

_MARKS = {"tab": " ", "ptab": " ", "br": SOFT_BREAK, "cr": SOFT_BREAK, "noBreakHyphen": "-"}
# A fallback repeats a text box for older programs, and rt is a reading aid above the line.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange"})
_NOTES = ("footnoteReference", "endnoteReference", "commentReference")
_OBJECTS = ("oMath", "object", "chart", "relIds")
_NOTES_LEFT = "footnotes and comments in Word files left out"
_OBJECTS_LEFT = "equations, charts and other objects in Word files left out"
_SYMBOLS_LEFT = "characters of symbol fonts in Word files left out"
_EMBEDDED_LEFT = "files embedded in Word files left out (open and save them in Word, which merges them)"
# What the font Symbol has in the places of A to Z and a to z.
_GREEK = dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
_GREEK |= zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)
_PROPERTIES = {"title": "title", "creator": "author", "keywords": "keywords"}


def read(source: Input) -> Iterator[Passage]:
    mode = "documents" if source.options.lines == "documents" else "paragraphs"
    with reading_as(source, "a Word document"), open_package(source, limits.MAX_WHOLE_BYTES) as package:
        parts = related_parts(package)
        heading = Heading(source.file.name, properties(package, parts.get("core-properties"), _PROPERTIES))
        main = parts["officeDocument"]
        blocks = _Body(source, package, related_parts(package, main)).read(package, main)
        yield from prose_passages(heading, blocks, mode, source.options)


def _embedded_text(source: Input, package: ZipFile, part: str) -> bytes | None:
    """Return the text of a web page or a text file that a report generator has put in whole."""
    suffix = suffix_of(part)
    if suffix not in (".htm", ".html", ".xhtml", ".mht", ".mhtml", ".txt"):
        return None
    if package.getinfo(part).file_size > limits.MAX_WHOLE_BYTES:
        raise past_limit(source, part, limits.MAX_WHOLE_BYTES)
    content, encoding = package.read(part), "utf-8"
    if suffix.startswith(".mht"):
        pages = (
            each for each in email.message_from_bytes(content).walk() if each.get_content_subtype() == "html"
        )
        if (page := next(pages, None)) is None:
            return None
        content, encoding = page.get_payload(decode=True), page.get_content_charset("utf-8")  # type: ignore[assignment]
    elif suffix == ".txt":
        content = b"<p>".join(content.replace(b"&", b"&amp;").replace(b"<", b"&lt;").splitlines())
    inner = replace(source, stream=io.BytesIO(content), options=source.options.with_values(encoding=encoding))
    return b"".join(passage.text for passage in html.read(inner))


@dataclass
class _Format:
    """The formatting of a paragraph's mark or of a run, so far as it bears on the words."""

    style: str = ""
    hidden: bool | None = None  # None leaves it to the styles
    raised: bool | None = None


class _Body(BodyReader):
    def __init__(self, source: Input, package: ZipFile, parts: dict[str, str]) -> None:
        super().__init__()
        self._source, self._package, self._parts = source, package, parts
        self._styles = Styles(package, parts.get("styles"))
        self._embedded: set[str] = set()
        # Those that are open. A text box puts paragraphs inside a run.
        self._paragraphs, self._runs = [_Format()], [_Format()]
        self._fields: list[bool] = []  # for each open field, whether its result has begun

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        parent = self.path[-2] if len(self.path) > 1 else ""
        if name in ("p", "r"):
            (self._paragraphs if name == "p" else self._runs).append(_Format())
        elif parent in ("rPr", "pPr") and not name.endswith("Change"):
            self._set_format(name, attributes)
        elif (name == "showingPlcHdr" and is_on(attributes)) or (parent, name) in (
            ("trPr", "del"),
            ("tcPr", "cellDel"),
        ):
            self.mute(above=2)  # these describe a form field, a row or a cell
        elif name in _UNREAD:
            self.mute()
        elif name == "txbxContent":
            self.open_box()
        elif name == "fldChar":
            self._follow_field(local_attributes(attributes).get("fldCharType"))
        elif name == "altChunk":
            self._embed(self._parts.get(local_attributes(attributes).get("id", "")))
        elif name in _MARKS and parent != "tabs":
            self._show(_MARKS[name])
        elif name == "sym":
            self._show(self._symbol(local_attributes(attributes)))
        elif name in _OBJECTS:
            self._source.notes.add_file(_OBJECTS_LEFT, self._source.file.label)
            self._show(" ")
            self.mute()
        elif name in _NOTES:
            self._source.notes.add_file(_NOTES_LEFT, self._source.file.label)
            if local_attributes(attributes).get("customMarkFollows") in ("1", "true", "on"):
                self.mute(above=1)
                self._runs.pop()

    def _set_format(self, name: str, attributes: Mapping[str, str]) -> None:
        if "p" in self.path[-4:-1] and "pPr" in self.path[-3:-1]:
            target, own_style = self._paragraphs[-1], "pStyle"
        elif self.path[-3:-2] == ["r"]:
            target, own_style = self._runs[-1], "rStyle"
        else:
            return
        if name == own_style:
            target.style = local_attributes(attributes).get("val", "")
        elif name in ("vanish", "del", "moveFrom"):
            target.hidden = target.hidden or is_on(attributes)
        elif name == "vertAlign":
            target.raised = local_attributes(attributes).get("val") == "superscript"

    def _follow_field(self, mark: str | None) -> None:
        if mark == "begin":
            self._fields.append(False)
        else:
            self._fields[-1:] = [True] if mark == "separate" and self._fields else []

    def _symbol(self, symbol: Mapping[str, str]) -> str:
        if symbol.get("font") == "Symbol" and (letter := _GREEK.get(int(symbol.get("char", "0"), 16) & 0xFF)):
            return letter
        self._source.notes.add_file(_SYMBOLS_LEFT, self._source.file.label)
        return " "

    def _embed(self, part: str | None) -> None:
        """Write an embedded file. A second use is only reported, so that a small file cannot multiply it."""
        is_new = part and part not in self._embedded
        text = _embedded_text(self._source, self._package, part) if part and is_new else None
        if part and text is not None:
            self._embedded.add(part)
            self.write(text.decode() + PARAGRAPH_END)
        else:
            self._source.notes.add_file(_EMBEDDED_LEFT, self._source.file.label)

    def _is_hidden(self, own: _Format, style: str = "") -> bool:
        """Direct formatting decides. Otherwise a run's hiding style toggles its paragraph's."""
        if own.hidden is not None:
            return own.hidden
        return (self._paragraphs[-1].style in self._styles.hiding) != (style in self._styles.hiding)

    def _show(self, text: str) -> None:
        run = self._runs[-1]
        # A field's instruction may hold the results of other fields.
        if self._fields[-2:] == [False, True]:
            return
        if self._is_hidden(run, run.style):
            self._source.notes.add_file(HIDDEN_TEXT, self._source.file.label)
        else:
            is_raised = run.style in self._styles.raising if run.raised is None else run.raised
            self.write(raised(text) if is_raised else text)

    def text(self, text: str) -> None:
        if self.path[-1] == "t":
            self._show(text.replace("\n", " "))

    def closed(self, name: str) -> None:
        if name == "r":
            self._runs.pop()
        elif name == "p":
            # Where its end is deleted or hidden, a paragraph runs on into the next.
            if not self._is_hidden(self._paragraphs[-1]):
                self.end_paragraph()
            self._paragraphs.pop()
        elif name == "txbxContent":
            self.close_box()
        elif name == "body" or (name == "tc" and self.is_in_paragraph):
            self.end_paragraph()
