"""EPUB books, through lxml: the chapters in reading order, as one document."""

import codecs
import html
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, Passage
from wordkin.reading.files.binary_files import open_package, past_limit, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading, text_passages
from wordkin.reading.formats.prose.html import xhtml_text

_FIELDS = {"title": "title", "creator": "author", "date": "date", "language": "lang", "subject": "keywords"}
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_PACKAGE = "{http://www.idpf.org/2007/opf}"
_EVENTS_OF_THE_FILE = ("conversion", "modification")
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_LARGEST_LISTING = 4 << 20  # it is held as a tree


def read(source: Input) -> Iterator[Passage]:
    with reading_as(source, "an EPUB book"), open_package(source) as book:
        listing = partial(_listing, source, book)
        path = listing("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = listing(path)
        chapters = _chapters(package, posixpath.dirname(path))
        if "META-INF/encryption.xml" in book.namelist():
            locked = listing("META-INF/encryption.xml").iter("{*}CipherReference")
            if any(unquote(entry.get("URI", "")) in chapters for entry in locked):
                raise ValueError("its text is locked by DRM")
        yield from text_passages(Heading(source.file.name, _fields(package)), _texts(book, chapters))


def _listing(source: Input, book: ZipFile, path: str) -> Any:
    if book.getinfo(path).file_size > _LARGEST_LISTING:
        raise past_limit(source, path, _LARGEST_LISTING)
    with book.open(path) as stream:
        return etree.parse(stream, etree.XMLParser(resolve_entities=False, no_network=True)).getroot()


def _chapters(package: Any, folder: str) -> dict[str, None]:
    """The paths of the spine's pages, each once, without the table of contents."""
    items = {item.get("id"): item for item in package.iter("{*}item")}
    spine = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
    return dict.fromkeys(
        posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in spine
        if re.search("html|dtbook", item.get("media-type", "html"))
        and "nav" not in item.get("properties", "").split()
    )


def _fields(package: Any) -> list[tuple[str, str]]:
    """The book's metadata. Its authors are not its translators, and its date is that of the original."""
    roles = {
        meta.get("refines"): meta.text for meta in package.iter("{*}meta") if meta.get("property") == "role"
    }

    def qualifier(element: Any, name: str) -> str:
        return (element.get(_PACKAGE + name) or element.get(name) or "").strip()

    found = {field: list(package.iter(_DUBLIN_CORE + name)) for name, field in _FIELDS.items()}
    found["author"] = [
        creator
        for creator in found["author"]
        if (qualifier(creator, "role") or roles.get(f"#{creator.get('id')}") or "aut").strip() == "aut"
    ]
    dates = [date for date in found["date"] if qualifier(date, "event") not in _EVENTS_OF_THE_FILE]
    found["date"] = [date for date in dates if "original" in qualifier(date, "event")][:1] or dates[:1]
    return flatten((field, element.text) for field, elements in found.items() for element in elements)


def _texts(book: ZipFile, chapters: dict[str, None]) -> Iterator[bytes]:
    for path in chapters:
        with book.open(path) as page:
            wide = page.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # type: ignore[attr-defined]
            blocks = iter(partial(page.read, limits.BLOCK_BYTES), b"")
            texts = codecs.iterdecode(blocks, "utf-16" if wide else "utf-8-sig")
            # The HTML parser would take CDATA for a comment.
            yield from xhtml_text(
                _CDATA.sub(lambda found: html.escape(found[1]), text).encode() for text in texts
            )
        yield PARAGRAPH_END.encode()
