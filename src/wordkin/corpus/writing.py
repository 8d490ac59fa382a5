"""The commands that write to an index. Each makes one commit, or none."""

import dataclasses
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordkin.corpus.options import READING, WORDS, check_annotation, checked_keywords, pick, pool_for
from wordkin.corpus.reports import Report, report_of
from wordkin.lookup.index import Index
from wordkin.lookup.words import WordOptions
from wordkin.reading.notes import Notes
from wordkin.reading.options import ReadingOptions
from wordkin.reading.planning import Sources
from wordkin.similarity.settings import OPTIONS, check_options
from wordkin.similarity.thesaurus import DEFAULT_NAME, check_name
from wordkin.storage.manifest import FORMAT_VERSION
from wordkin.storage.writer import ResumableError, Writer, writing
from wordkin.workers.budget import ShortageError
from wordkin.workers.pool import Pool


def _indexed(
    folder: Path,
    previous: Index | None,
    sources: Sources,
    options: Mapping[str, Any],
    pool: Pool,
    notes: Notes,
) -> Index:
    from wordkin.indexing.building import index_sources

    reading = ReadingOptions(**pick(options, READING))
    words = previous.options if previous else WordOptions(**pick(options, WORDS)).checked()
    size = options.get("segment_words")
    return Index(folder, index_sources(folder, previous, sources, reading, words, size, pool, notes))


def _with_thesaurus(index: Index, name: str, options: Mapping[str, Any], pool: Pool) -> Index:
    from wordkin.similarity.building.stages import build_thesaurus

    entry = build_thesaurus(index, name, pick(options, OPTIONS), pool)
    thesauri = index.manifest.thesauri | {name: entry}
    return Index(
        index.folder, dataclasses.replace(index.manifest, thesauri=thesauri, format_version=FORMAT_VERSION)
    )


@contextmanager
def _job(command: str, folder: Path, options: Mapping[str, Any]) -> Iterator[tuple[Pool, Writer]]:
    """The budget and the cluster are checked before the folder is touched."""
    creating, overwrite = command in ("build", "index"), options.get("overwrite", False)
    with pool_for(options) as pool, writing(folder, command, creating, overwrite) as writer:
        pool.require_shared(folder)
        yield pool, writer


def _committed(writer: Writer) -> Index:
    assert writer.previous
    return Index(writer.folder, writer.previous)


def create(command: str, sources: Sources, folder: Path, options: Mapping[str, Any]) -> Report:
    """`index`, or `build`, which adds a thesaurus before the commit."""
    started, notes, options = time.monotonic(), Notes(), checked_keywords(command, options)
    reading, words = ReadingOptions(**pick(options, READING)), WordOptions(**pick(options, WORDS)).checked()
    name = options.get("name", DEFAULT_NAME) if command == "build" else None
    if name is not None:
        check_name(name)
        check_options(pick(options, OPTIONS))
        sources = sources if words.parse else check_annotation(sources, reading, options)
    with _job(command, folder, options) as (pool, writer):
        index = _indexed(folder, None, sources, options, pool, notes)
        try:
            index = index if name is None else _with_thesaurus(index, name, options, pool)
        except ShortageError as error:
            # What a thesaurus needs shows only in the vocabulary. Hours of indexing may have gone into that.
            raise ResumableError(f"{error} The indexed parts are kept for the next run.") from error
        writer.commit(index.manifest)
        return report_of(command, index, None, notes, name, time.monotonic() - started)


def add(folder: Path, sources: Sources, options: Mapping[str, Any]) -> Report:
    started, notes, options = time.monotonic(), Notes(), checked_keywords("add", options)
    with _job("add", folder, options) as (pool, writer):
        previous = _committed(writer)
        index = _indexed(folder, previous, sources, options, pool, notes)
        writer.commit(index.manifest)
        return report_of("add", index, previous, notes, None, time.monotonic() - started)


def thesaurus(folder: Path, options: Mapping[str, Any]) -> Report:
    started, options = time.monotonic(), checked_keywords("thesaurus", options)
    check_options(pick(options, OPTIONS))
    with _job("thesaurus", folder, options) as (pool, writer):
        previous = _committed(writer)
        names = list(previous.manifest.thesauri)
        # A bare refresh means the thesaurus that a bare query reads.
        name = options.get(
            "name", names[0] if len(names) == 1 and not pick(options, OPTIONS) else DEFAULT_NAME
        )
        index = _with_thesaurus(previous, name, options, pool)
        writer.commit(index.manifest)
        return report_of("thesaurus", index, previous, Notes(), name, time.monotonic() - started)
