"""EPUB books, through lxml: the chapters in reading order, as one document."""

import codecs
import posixpath
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.documents import PARAGRAPH_END, Passage
from wordkin.reading.files.containers import open_package, past_limit, reading_as
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading, text_passages
from wordkin.reading.formats.prose.html import xhtml_text

_FIELDS = {"title": "title", "creator": "author", "date": "date", "language": "lang", "subject": "keywords"}
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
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
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    )


def _fields(package: Any) -> list[tuple[str, str]]:
    return flatten(
        (field, element.text)
        for name, field in _FIELDS.items()
        for element in package.iter(_DUBLIN_CORE + name)
        # EPUB 2 also dates the file itself.
        if not {"conversion", "modification"}.intersection(element.attrib.values())
    )


def _texts(book: ZipFile, chapters: dict[str, None]) -> Iterator[bytes]:
    for path in chapters:
        with book.open(path) as page:
            wide = page.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # type: ignore[attr-defined]
            blocks = iter(partial(page.read, limits.BLOCK_BYTES), b"")
            yield from xhtml_text(
                map(str.encode, codecs.iterdecode(blocks, "utf-16" if wide else "utf-8-sig"))
            )
        yield PARAGRAPH_END.encode()
