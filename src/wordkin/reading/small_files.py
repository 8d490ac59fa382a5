"""Reads a run of small plain text files as one bundle. Opening each as a stream would cost far more."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.documents import Bundle
from wordkin.reading.fields.document_fields import inherited_fields
from wordkin.reading.file_types import compression_of
from wordkin.reading.files.decoding import BOM, is_utf8, unify_line_ends
from wordkin.reading.files.inputs import InputFile
from wordkin.reading.formats.misnamed_files import kind_of_token_rows
from wordkin.reading.formats.passages import unwrapped
from wordkin.storage.columns import Column
from wordkin.storage.strings import Strings

_LARGEST_BYTES = 1 << 16
_FILES_AT_ONCE = 1024
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def _is_small(file: InputFile) -> bool:
    whole = file.name and not (file.member or file.start or file.end or file.encoding)
    fits = file.size <= min(_LARGEST_BYTES, limits.PASSAGE_BYTES)
    return bool(whole and fits and file.format == "text" and not compression_of(file.path))


def _text(file: InputFile, wrapped: bool) -> bytes:
    """Return a file's text, or nothing if the usual reader must report on the file."""
    with suppress(OSError, UnicodeDecodeError):
        descriptor = os.open(file.path, _READ_ONLY)
        try:
            text = os.read(descriptor, file.size + 1)
        finally:
            os.close(descriptor)
        if len(text) == file.size and "\0" not in text.decode():
            text = unify_line_ends(text.removeprefix(BOM))
            if not text.isspace() and not kind_of_token_rows(text):
                return unwrapped(text) if wrapped else text
    return b""


def _bundle(files: Sequence[InputFile], texts: Sequence[bytes], options: ReadingOptions) -> Bundle:
    fields = [inherited_fields(file, options) for file in files]
    cells = Column.of(f"{field}\0{value}" for pairs in fields for field, value in pairs)
    counts = np.array(list(map(len, fields)))
    return Bundle(Strings.of(file.name or "" for file in files), list(texts), cells.values, counts, cells.ids)


def with_bundles(
    files: Sequence[InputFile], options: ReadingOptions
) -> Iterator[Bundle | Sequence[InputFile]]:
    """Yield bundles of small files, and between them the runs of files that remain to be read."""
    if not is_utf8(options):
        yield files
        return
    for small, group in groupby(files, _is_small):
        run = list(group)
        if not small:
            yield run
            continue
        for start in range(0, len(run), _FILES_AT_ONCE):
            read = [
                (file, _text(file, options.lines is None)) for file in run[start : start + _FILES_AT_ONCE]
            ]
            for plain, pairs in groupby(read, lambda pair: pair[1] != b""):
                some, texts = zip(*pairs, strict=True)
                yield _bundle(some, texts, options) if plain else some
