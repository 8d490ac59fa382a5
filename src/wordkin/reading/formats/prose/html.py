"""Reads HTML, keeping the text that a browser shows."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.file_types import suffix_of
from wordkin.reading.files.decoding import is_utf8, shows_utf8, text_blocks
from wordkin.reading.files.inputs import BadRecordError, Input
from wordkin.reading.files.opening import peeked
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading, document_passages
from wordkin.reading.formats.prose.markup import Collector, collect
from wordkin.reading.formats.prose.note_marks import raised
from wordkin.reading.formats.prose.style_sheets import MOST_CHARACTERS, StyleSheet
from wordkin.reading.html_elements import BLOCK_TAGS, UNSEEN_TAGS
from wordkin.reading.notes import HIDDEN_TEXT

# Page numbers and note marks, as EPUB and ARIA call them on any element.
_MARK_ROLES = frozenset({"pagebreak", "noteref", "backlink", "doc-pagebreak", "doc-noteref", "doc-backlink"})
# Their classes in Project Gutenberg's books, Wikipedia, and what pandoc, Word and LibreOffice save.
_MARK_CLASSES = _MARK_ROLES | {
    "pagenum", "pageno", "linenum", "fnanchor", "mw-editsection", "mw-cite-backlink", "footnote-ref",
    "footnote-back", "MsoFootnoteReference", "MsoEndnoteReference", "sdfootnoteanc", "sdfootnotesym",
    "sdendnoteanc", "sdendnotesym",
}  # fmt: skip
# With MathML's second copy of a formula, and the marks of DTBook, in which older EPUBs may be written.
_UNSEEN = UNSEEN_TAGS | {
    "datalist", "noembed", "noframes", "annotation", "annotation-xml", "pagenum", "linenum", "noteref",
}  # fmt: skip
_BLOCKS = BLOCK_TAGS | {
    "doctitle", "docauthor", "covertitle", "hd", "bridgehead", "byline", "dateline", "author", "line", "lic",
    "note", "prodnote", "sidebar", "epigraph",
}  # fmt: skip
_CDATA_BORDER = re.compile(rb"(<!\[CDATA\[|\]\]>)")
_META_FIELDS = ("author", "date", "description", "keywords")
_LONGEST_TITLE = 1_000
_DECLARATION = re.compile(rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*+=[\s"']*+([\w-]+)""", re.I)
_DECLARATION_BYTES = 1 << 14
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
# What browsers take these names to mean.
_SUPERSETS = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874",
    "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949",
}  # fmt: skip


def read(source: Input) -> Iterator[Passage]:
    page = _Page(Heading(source.file.name, []))
    blocks = text_blocks(_as_declared(source))
    is_xml = suffix_of(source.file.name or "") == ".xhtml"
    yield from document_passages(_parse(page, _without_cdata(blocks) if is_xml else blocks))
    source.notes.add_file(HIDDEN_TEXT, source.file.label, count=page.hidden_elements)


def xhtml_text(
    source: Input, blocks: Iterable[bytes], linked_styles: Callable[[str], str]
) -> Iterator[bytes]:
    """Extract the text of a page that is in UTF-8. `linked_styles` gives the CSS at an address."""
    page = _Page(Heading(None, []), linked_styles)
    yield from map(itemgetter(1), _parse(page, _without_cdata(blocks)))
    source.notes.add_file(HIDDEN_TEXT, source.file.label, count=page.hidden_elements)


def _without_cdata(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Write XML's CDATA sections as escaped text, since the HTML parser would take them for comments."""
    inside, held = False, b""
    for block in chain(filter(None, blocks), [b""]):
        pieces = _CDATA_BORDER.split(held + block)
        # A border may be cut by the block's end.
        held = pieces[-1][-8:] if block else b""
        pieces[-1] = pieces[-1].removesuffix(held)
        for number, piece in enumerate(pieces):
            if number % 2 and inside == (piece == b"]]>"):
                inside, pieces[number] = not inside, b""
            elif inside:
                pieces[number] = piece.replace(b"&", b"&amp;").replace(b"<", b"&lt;")
        yield b"".join(pieces)


def _as_declared(source: Input) -> Input:
    """Return the input in the encoding that the page declares, unless --encoding is given."""
    if not is_utf8(source.options):
        return source
    head, stream = peeked(source, limits.BLOCK_BYTES)
    encoding = "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    found = _DECLARATION.search(_COMMENT.sub(b"", head[:_DECLARATION_BYTES]))
    # Editors that convert a page to UTF-8 leave its declaration as it was.
    if found and not shows_utf8(head):
        with suppress(LookupError, UnicodeError):
            label = found[1].decode().lower().removeprefix("x-").replace("windows-874", "cp874")
            if "<".encode(label) == b"<":
                name = codecs.lookup(label).name
                encoding = _SUPERSETS.get(name, name)
    return replace(source, stream=stream, options=source.options.with_values(encoding=encoding))


def without_markup(pieces: Iterable[tuple[Heading, bytes]]) -> Iterator[tuple[Heading, bytes]]:
    """Remove all tags, for --strip-html. Line breaks stay, for --lines to interpret."""
    for heading, group in groupby(pieces, itemgetter(0)):
        yield from _parse(_Fragment(heading), map(itemgetter(1), group))


def _parse(collector: Collector, blocks: Iterable[bytes]) -> Iterator[tuple[Heading, bytes]]:
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True, no_network=True)
    try:
        # The push parser holds back an input of a few bytes, so every input gets a start.
        yield from collect(parser, collector, chain([b"<!DOCTYPE html>"], blocks))
    except etree.XMLSyntaxError as error:
        raise BadRecordError(f"the HTML cannot be parsed ({error.msg})") from error


def _is_mark(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element is a page number or a note's mark."""
    roles = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}".split()
    classes = attributes.get("class", "").split()
    is_citation = tag == "sup" and "reference" in classes  # Wikipedia's
    has_class = tag in ("a", "span", "sup") and not _MARK_CLASSES.isdisjoint(classes)
    return is_citation or has_class or not _MARK_ROLES.isdisjoint(roles)


def _is_for_screens(attributes: Mapping[str, str]) -> bool:
    return attributes.get("media", "all") in ("all", "screen")


class _Fragment(Collector):
    max_depth = limits.MAX_HTML_DEPTH
    paragraph_end = "\n\n"  # a paragraph end under any --lines
    line_break = "\n"

    def __init__(self, heading: Heading) -> None:
        super().__init__(heading)
        self.hidden_elements = 0
        self._styles = StyleSheet()
        self._css: str | None = None  # of the open <style>, if it applies
        self._opens_link = False  # nothing has come yet in a link to a place in a page

    def _is_unseen(self, tag: str, attributes: Mapping[str, str]) -> bool:
        # A script shows a hidden page once it has loaded.
        if not attributes or tag in ("html", "body"):
            return False
        if attributes.get("hidden", "until-found") != "until-found" or self._styles.hides(tag, attributes):
            self.hidden_elements += 1
            return True
        return _is_mark(tag, attributes)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        # In the path, whatever CSS raises stands as <sup>.
        self.enter("sup" if tag == "span" and self._styles.raises(tag, attributes) else tag)
        if tag == "a":
            self._opens_link = "#" in attributes.get("href", "")
        elif tag == "style" and _is_for_screens(attributes) and "noscript" not in self.path:
            self._css = ""
        is_raised_link = self._opens_link and self.path[-2:] in (["sup", "a"], ["a", "sup"])
        is_poem_title = tag == "title" and self.path[-2:-1] == ["poem"]  # DTBook's
        if is_raised_link or (tag in _UNSEEN and not is_poem_title) or self._is_unseen(tag, attributes):
            self.mute()
        elif tag in _BLOCKS:
            self.write(self.paragraph_end)
        elif tag == "br":
            self.write(self.line_break)

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.write(self.paragraph_end)
        elif self._css is not None:
            self._styles.add(self._css)
            self._css = None
        self.leave()

    def data(self, text: str) -> None:
        self._take(text.replace("\r", " "))

    def _take(self, text: str) -> None:
        self._opens_link = False
        if self._css is not None and len(self._css) < MOST_CHARACTERS:
            self._css += text
        self.write(raised(text) if "sup" in self.path[-3:] else text)


class _Page(_Fragment):
    paragraph_end = PARAGRAPH_END
    line_break = SOFT_BREAK

    def __init__(self, heading: Heading, linked_styles: Callable[[str], str] = lambda _: "") -> None:
        super().__init__(heading)
        self._linked_styles = linked_styles
        self._title = ""
        self._after_break = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "br":
            if self._after_break:  # two in a row make a blank line
                self.write(PARAGRAPH_END)
            self._after_break = True
        elif tag == "link" and attributes.get("rel") == "stylesheet" and _is_for_screens(attributes):
            self._styles.add(self._linked_styles(attributes.get("href", "")))
        elif tag == "html":
            self._describe("lang", attributes.get("lang"))
        elif tag == "meta" and (name := attributes.get("name", "").lower()) in _META_FIELDS:
            self._describe(name, attributes.get("content"))

    def end(self, tag: str) -> None:
        if self.path[-2:] == ["head", "title"]:
            self._describe("title", " ".join(self._title.split()))
        super().end(tag)

    def data(self, text: str) -> None:
        if self.path[-2:] == ["head", "title"]:
            self._title = (self._title + text)[:_LONGEST_TITLE]
        self._after_break = self._after_break and text.isspace()
        self._take(text.replace("\n", SOFT_BREAK))

    def _describe(self, field: str, value: str | None) -> None:
        if all(field != known for known, _ in self.heading.metadata):
            self.heading.metadata += flatten([(field, value)])
