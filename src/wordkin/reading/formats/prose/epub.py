"""EPUB books, through lxml: the chapters in reading order, as one document."""

import codecs
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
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
from wordkin.reading.formats.prose.style_sheets import MOST_CHARACTERS

_FIELDS = {"title": "title", "creator": "author", "date": "date", "language": "lang", "subject": "keywords"}
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_PACKAGE = "{http://www.idpf.org/2007/opf}"
_EVENTS_OF_THE_FILE = ("conversion", "modification")
_NO_DATE = "0101-01-01"  # as Calibre writes it
_PICTURES = "EPUB pages left out, which are pictures or of an unknown type"
_LARGEST_LISTING = 4 << 20  # it is held as a tree


def read(source: Input) -> Iterator[Passage]:
    with reading_as(source, "an EPUB book"), open_package(source) as book:
        listing = partial(_listing, source, book)
        path = listing("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = listing(path)
        chapters = _chapters(source, package, posixpath.dirname(path))
        if "META-INF/encryption.xml" in book.namelist():
            locked = listing("META-INF/encryption.xml").iter("{*}CipherReference")
            if any(unquote(entry.get("URI", "")) in chapters for entry in locked):
                raise ValueError("its text is locked by DRM")
        yield from text_passages(Heading(source.file.name, _fields(package)), _texts(source, book, chapters))


def _listing(source: Input, book: ZipFile, path: str) -> Any:
    if book.getinfo(path).file_size > _LARGEST_LISTING:
        raise past_limit(source, path, _LARGEST_LISTING)
    with book.open(path) as stream:
        return etree.parse(stream, etree.XMLParser(resolve_entities=False, no_network=True)).getroot()


def _address(folder: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(href)))


def _chapters(source: Input, package: Any, folder: str) -> dict[str, None]:
    """The paths of the spine's pages, each once, without the table of contents."""
    items = {item.get("id"): item for item in package.iter("{*}item")}
    chapters: dict[str, None] = {}
    for entry in package.iter("{*}itemref"):
        listed = items[entry.get("idref")]
        forms = (listed, items.get(listed.get("fallback"), listed))
        pages = [
            item for item in forms if re.search("html|dtbook|oeb1-document", item.get("media-type", "html"))
        ]
        if not pages:
            source.notes.add_file(_PICTURES, f"{source.file.label}: {listed.get('href')}")
        elif "nav" not in pages[0].get("properties", "").split():
            chapters[_address(folder, pages[0].get("href"))] = None
    return chapters


def _fields(package: Any) -> list[tuple[str, str]]:
    """The book's metadata. Its authors are not its translators, and its date is that of the original."""
    roles = [meta for meta in package.iter("{*}meta") if meta.get("property") == "role"]
    with_roles = {meta.get("refines") for meta in roles}
    others = with_roles - {meta.get("refines") for meta in roles if (meta.text or "").strip() == "aut"}

    def qualifier(element: Any, name: str) -> str:
        return (element.get(_PACKAGE + name) or element.get(name) or "").strip()

    found = {field: list(package.iter(_DUBLIN_CORE + name)) for name, field in _FIELDS.items()}
    found["author"] = [
        creator
        for creator in found["author"]
        if qualifier(creator, "role") in ("", "aut") and f"#{creator.get('id')}" not in others
    ]
    dates = [date for date in found["date"] if qualifier(date, "event") not in _EVENTS_OF_THE_FILE]
    dates = [date for date in dates if not (date.text or "").startswith(_NO_DATE)]
    found["date"] = [date for date in dates if "original" in qualifier(date, "event")][:1] or dates[:1]
    return flatten((field, element.text) for field, elements in found.items() for element in elements)


def _texts(source: Input, book: ZipFile, chapters: dict[str, None]) -> Iterator[bytes]:
    def styles(folder: str, href: str) -> str:
        with suppress(KeyError), book.open(_address(folder, href)) as sheet:
            return sheet.read(MOST_CHARACTERS).decode(errors="replace")
        return ""

    for path in chapters:
        with book.open(path) as page:
            wide = page.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # type: ignore[attr-defined]
            blocks = iter(partial(page.read, limits.BLOCK_BYTES), b"")
            texts = codecs.iterdecode(blocks, "utf-16" if wide else "utf-8-sig")
            yield from xhtml_text(source, map(str.encode, texts), partial(styles, posixpath.dirname(path)))
        yield PARAGRAPH_END.encode()
