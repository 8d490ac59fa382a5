"""Sorts the keywords of the building commands into their groups, and checks them before any work."""

import dataclasses
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import Any

from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.words import WordOptions
from wordkin.reading.discovery import find_files
from wordkin.reading.formats import TOKENIZED_FORMATS
from wordkin.reading.inputs import InputFile
from wordkin.reading.notes import Notes
from wordkin.reading.options import ReadingOptions
from wordkin.reading.vertical_columns import column_positions
from wordkin.similarity.settings import OPTIONS, check_parses
from wordkin.workers.pool import Pool, open_pool

READING = tuple(field.name for field in dataclasses.fields(ReadingOptions))
WORDS = tuple(field.name for field in dataclasses.fields(WordOptions) if field.name != "rules")
RESOURCES = ("threads", "memory", "scheduler", "progress")
KEYWORDS = {
    "build": (*READING, *WORDS, "segment_words", "overwrite", "name", *OPTIONS, *RESOURCES),
    "index": (*READING, *WORDS, "segment_words", "overwrite", *RESOURCES),
    "add": (*READING, "replace", "strict", "default_reading", "segment_words", *RESOURCES),
    "thesaurus": ("name", *OPTIONS, *RESOURCES),
}
_SWITCHES = (
    *(
        field.name
        for options in (ReadingOptions, WordOptions)
        for field in dataclasses.fields(options)
        if field.default is False
    ),
    *("overwrite", "replace", "strict", "default_reading", "progress"),
)


def checked_keywords(command: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """None stands for an option's default."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in options:
        if command == "add" and name in WORDS:
            raise UsageError(f"add cannot change {name}: it keeps the word options of the index.")
        if name not in KEYWORDS[command]:
            raise UsageError(f"{command} has no option {name!r}. It takes: {', '.join(KEYWORDS[command])}.")
        if name in _SWITCHES and not isinstance(given.get(name, False), bool):
            raise UsageError(f"{name} must be True or False, not {given[name]!r}.")
    return given


def pick(options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}


def pool_for(options: Mapping[str, Any]) -> AbstractContextManager[Pool]:
    watched = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
    return open_pool(**{"progress": watched} | pick(options, RESOURCES))


def _may_be_parsed(file: InputFile, reading: ReadingOptions) -> bool:
    if file.format != "vertical" or file.is_stream:
        return file.format in (*TOKENIZED_FORMATS, "tei")
    from wordkin.reading.formats.vertical import columns_of

    return "head" in column_positions(columns_of(file, reading))


def check_annotation(
    sources: Any, reading: ReadingOptions, words: WordOptions, thesaurus: Mapping[str, Any]
) -> Any:
    """Refuse a thesaurus that needs lemmas or parses which the sources cannot have.

    Returns the sources again, as looking at an iterator uses it up.
    """
    needs_lemmas = thesaurus.get("unit") == "lemma" and not words.lemmas
    if words.parse or not (needs_lemmas or thesaurus.get("contexts") == "dependency"):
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
