"""Refuses a thesaurus that needs lemmas or parses which the sources cannot have, before any indexing."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.options.thesaurus import Settings
from wordkin.options.words import WordOptions
from wordkin.reading.file_types import TOKENIZED_FORMATS
from wordkin.reading.files.discovery import find_files
from wordkin.reading.files.inputs import InputFile
from wordkin.reading.formats.annotated.vertical_columns import column_positions, columns_of
from wordkin.reading.notes import Notes
from wordkin.similarity.settings import check_parses


def _may_be_parsed(file: InputFile, reading: ReadingOptions) -> bool:
    if file.format != "vertical" or file.is_stream:
        return file.format in (*TOKENIZED_FORMATS, "tei")
    return "head" in column_positions(columns_of(file, reading))


def check_annotation(sources: Any, reading: ReadingOptions, words: WordOptions, thesaurus: Settings) -> Any:
    """Return the sources again, since looking at an iterator uses it up."""
    needs_lemmas = thesaurus.unit == "lemma" and not words.lemmas
    if words.parse or not (needs_lemmas or thesaurus.contexts == "dependency"):
        return sources
    lone = isinstance(sources, str | bytes) or not isinstance(sources, Iterable)
    rest = iter([sources] if lone else sources)
    head = list(islice(rest, 1))
    files: list[InputFile] = []
    formats: set[str | None] = set()
    if head and isinstance(head[0], str | os.PathLike):
        head += rest
        paths = [os.fsdecode(path) for path in head if isinstance(path, str | os.PathLike)]
        files = find_files(paths, reading, Notes())
        formats = {file.format for file in files} or {None}
    if None not in formats:  # the format of a stream shows only in reading it
        check_parses(thesaurus, any(_may_be_parsed(file, reading) for file in files))
        if formats.isdisjoint({*TOKENIZED_FORMATS, "tei"}):
            raise WordkinError("--unit lemma needs lemmas. Use --lemmas or --parse, or index tagged text.")
    return chain(head, rest)
