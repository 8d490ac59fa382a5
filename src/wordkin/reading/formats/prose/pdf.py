"""PDF, through pypdf: the text layer of each page."""

import logging
from collections.abc import Iterator
from typing import Any

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import past_limit, reading_as, seekable
from wordkin.reading.files.decoding import to_utf8, unify_line_ends
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages

NO_TEXT_LAYER = "PDF files with no text layer skipped (they need OCR first, as with ocrmypdf)"

# Without a handler, Python would print the library's remarks on each flaw that it mends.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(source: Input) -> Iterator[Passage]:
    pypdf = import_extra("pypdf", "office")
    with reading_as(source, "a PDF"), seekable(source, limits.MAX_UNPACKED_BYTES) as stream:
        document = pypdf.PdfReader(stream)
        if document.is_encrypted and not document.decrypt(""):
            raise ValueError("it has a password")
        _check_size(source, document)
        about = document.metadata
        fields = flatten([("title", about.title), ("author", about.author)] if about else [])
        pages = [page.extract_text().replace("\0", "").strip() for page in document.pages]
    blank = [f"{source.file.label}, page {number}" for number, text in enumerate(pages, 1) if not text]
    if len(blank) == len(pages):
        source.notes.add(NO_TEXT_LAYER, source.file.label)
        return iter(())
    source.notes.add("PDF pages without text (blank, or pictures that need OCR)", *blank, count=len(blank))
    # A sentence may run on to the next page.
    blocks = (unify_line_ends(to_utf8(text + "\n")) for text in pages if text)
    mode = source.options.lines or "wrapped"
    return prose_passages(Heading(source.file.name, fields), blocks, mode, source.options)


def _check_size(source: Input, document: Any) -> None:
    """Refuse a PDF past the limits before any page is parsed, which is far slower than unpacking it."""
    total = 0
    for number, page in enumerate(document.pages, 1):
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        total += size
        if size > limits.MAX_PAGE_BYTES:
            raise past_limit(source, f"the unpacked content of page {number}", limits.MAX_PAGE_BYTES)
        if total > limits.MAX_UNPACKED_BYTES:
            raise past_limit(source, "its unpacked content", limits.MAX_UNPACKED_BYTES)
