"""Reads HTML, keeping the text that a browser shows."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.files.decoding import is_utf8, shows_utf8, text_blocks
from wordkin.reading.files.inputs import BadRecordError, Input
from wordkin.reading.files.opening import peeked
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading, document_passages
from wordkin.reading.formats.prose.markup import Collector, collect
from wordkin.reading.html_elements import BLOCK_TAGS, UNSEEN_TAGS

_HIDING_STYLE = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.I)
# Page numbers and note marks, as EPUB, ARIA, DTBook, Project Gutenberg and pandoc call them.
_MARK_NAMES = frozenset(
    {"pagebreak", "noteref", "doc-pagebreak", "doc-noteref", "pagenum", "fnanchor", "footnote-ref"}
)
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
    return document_passages(_parse(page, text_blocks(_as_declared(source))))


def xhtml_text(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Extract the text of a page that is in UTF-8."""
    return map(itemgetter(1), _parse(_Page(Heading(None, [])), blocks))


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


def _is_no_text(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element is hidden, or is a page number or a note's mark."""
    if tag in ("html", "body"):  # a script shows such a page once it has loaded
        return False
    if attributes.get("hidden", "until-found") != "until-found" or _HIDING_STYLE.search(
        attributes.get("style", "")
    ):
        return True
    names = " ".join(attributes.get(name, "") for name in ("epub:type", "role", "class")).split()
    is_citation = tag == "sup" and "reference" in names  # Wikipedia's
    return tag in ("a", "span", "sup") and (is_citation or not _MARK_NAMES.isdisjoint(names))


class _Fragment(Collector):
    max_depth = limits.MAX_HTML_DEPTH
    paragraph_end = "\n\n"  # a paragraph end under any --lines
    line_break = "\n"

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.enter(tag)
        if tag in UNSEEN_TAGS or tag in _MARK_NAMES or (attributes and _is_no_text(tag, attributes)):
            self.mute()
        elif tag in BLOCK_TAGS:
            self.write(self.paragraph_end)
        elif tag == "br":
            self.write(self.line_break)

    def end(self, tag: str) -> None:
        if tag in BLOCK_TAGS:
            self.write(self.paragraph_end)
        self.leave()

    def data(self, text: str) -> None:
        self.write(text.replace("\r", " "))


class _Page(_Fragment):
    paragraph_end = PARAGRAPH_END
    line_break = SOFT_BREAK

    def __init__(self, heading: Heading) -> None:
        super().__init__(heading)
        self._title = ""
        self._after_break = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "br":
            if self._after_break:  # two in a row make a blank line
                self.write(PARAGRAPH_END)
            self._after_break = True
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
        self.write(text.replace("\n", SOFT_BREAK))

    def _describe(self, field: str, value: str | None) -> None:
        if all(field != known for known, _ in self.heading.metadata):
            self.heading.metadata += flatten([(field, value)])
