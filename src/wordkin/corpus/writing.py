"""The commands that write to an index. Each makes one commit, or none."""

import dataclasses
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from wordkin.corpus.closing_report import Report, doubts_of, report_of
from wordkin.corpus.options import WORDS, check_annotation, checked_keywords, pick, pool_for
from wordkin.corpus.remembering import naming_recalled, reading_for, recalled_options, remembered
from wordkin.corpus.removal import doomed, id_list
from wordkin.corpus.reports import whole
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.words import WordOptions
from wordkin.matching.where import Where, condition_texts
from wordkin.reading.notes import Notes
from wordkin.reading.planning import Sources
from wordkin.similarity.settings import OPTIONS, check_options
from wordkin.similarity.thesaurus import DEFAULT_NAME, check_name
from wordkin.storage.receipts import has_receipts
from wordkin.storage.writer import ResumableError, Writer, writing
from wordkin.workers.budget import MemoryShortageError, ShortageError
from wordkin.workers.pool import Pool

if TYPE_CHECKING:
    from wordkin.indexing.revising import Revision

# What a thesaurus needs shows only in the vocabulary. At the default settings it is seldom more than this.
_USUAL_THESAURUS_MEMORY = 1 << 30


@contextmanager
def _job(command: str, folder: Path, options: Mapping[str, Any]) -> Iterator[tuple[Pool, Writer]]:
    """The budget and the cluster are checked before the folder is touched."""
    creating, overwrite = command in ("build", "index"), options.get("overwrite", False)
    with pool_for(options) as pool, writing(folder, command, creating, overwrite) as writer:
        pool.require_shared(folder)
        try:
            yield pool, writer
        except ShortageError as error:
            kept = " The indexed parts are kept for the next run." if has_receipts(folder) else ""
            raise ResumableError(f"{error}{kept}") from error


def _committed(writer: Writer) -> Index:
    assert writer.previous
    return Index(writer.folder, writer.previous)


def _commit(writer: Writer, index: Index, report: Report) -> Report:
    """The report is made first, since a command that fails must have changed nothing."""
    writer.commit(index.manifest)
    return report


def _with_thesaurus(index: Index, name: str, options: Mapping[str, Any], pool: Pool) -> Index:
    from wordkin.similarity.building.stages import build_thesaurus

    entry = build_thesaurus(index, name, pick(options, OPTIONS), pool)
    thesauri = index.manifest.thesauri | {name: entry}
    return Index(index.folder, dataclasses.replace(index.manifest, thesauri=thesauri))


def _keep_index(writer: Writer, index: Index, error: WordkinError) -> NoReturn:
    """The thesaurus of a build has failed. Hours of indexing may have gone before it."""
    if not writer.is_first_build:
        kept = " The indexed parts are kept for the next run." if has_receipts(writer.folder) else ""
        raise ResumableError(f"{error} The index that was there is unchanged.{kept}") from error
    writer.commit_half(index.manifest)
    kind = _ResumableUsageError if isinstance(error, UsageError) else ResumableError
    raise kind(
        f"{error} The index is kept, without a thesaurus. Put that right and run the command again, "
        "or use: wordkin thesaurus INDEX"
    ) from error


class _ResumableUsageError(ResumableError, UsageError):
    """A wrong call that showed only once the sources were indexed."""


def create(command: str, sources: Sources, folder: Path, options: Mapping[str, Any]) -> Report:
    """`index`, or `build`, which adds a thesaurus before the commit."""
    started, notes, options = time.monotonic(), Notes(), checked_keywords(command, options)
    words = WordOptions(**pick(options, WORDS)).checked()
    reading = reading_for(options, words)
    name = options.get("name", DEFAULT_NAME) if command == "build" else None
    if name is not None:
        check_name(name)
        check_options(pick(options, OPTIONS))
        sources = check_annotation(sources, reading, words, options)
    with _job(command, folder, options) as (pool, writer):
        from wordkin.indexing.building import index_sources

        try:
            revision = index_sources(
                folder, None, sources, reading, words, options.get("segment_words"), pool, notes
            )
        except MemoryShortageError as error:
            memory, needed, purpose = error.args
            if name is None or needed >= _USUAL_THESAURUS_MEMORY:
                raise
            raise MemoryShortageError(
                memory, _USUAL_THESAURUS_MEMORY, f"{purpose}, and then a thesaurus,"
            ) from error
        index = Index(folder, dataclasses.replace(revision.manifest, reading=remembered(reading)))
        try:
            index = index if name is None else _with_thesaurus(index, name, options, pool)
        except WordkinError as error:
            _keep_index(writer, index, error)
        return _commit(
            writer, index, report_of(command, index, notes, started, built=name, **vars(revision.changes))
        )


def add(folder: Path, sources: Sources, options: Mapping[str, Any]) -> Report:
    from wordkin.indexing.building import index_sources

    started, notes, options = time.monotonic(), Notes(), checked_keywords("add", options)
    with _job("add", folder, options) as (pool, writer):
        previous = whole(_committed(writer))
        recalled = {} if options.get("default_reading") else recalled_options(previous, options, notes)
        reading = reading_for(recalled | options, previous.options, previous)
        size, replacing = options.get("segment_words"), options.get("replace", False)
        with naming_recalled(recalled):
            revision = index_sources(
                folder, previous, sources, reading, previous.options, size, pool, notes, replacing
            )
        _note_lost_repeats(previous, revision, notes)
        index = Index(folder, revision.manifest)
        if options.get("strict") and (doubts := doubts_of(index, previous, notes)):
            raise WordkinError("\n  ".join(["Nothing was added, because of --strict:", *doubts]))
        return _commit(
            writer,
            index,
            report_of("add", index, notes, started, remembered=recalled, **vars(revision.changes)),
        )


def _note_lost_repeats(previous: Index, revision: "Revision", notes: Notes) -> None:
    if previous.options.drop_repeated:
        reason = (
            "documents gone, whose paragraphs --drop-repeated may have cut from others (rebuild for those)"
        )
        notes.add(reason, count=revision.changes.removed_documents + revision.changes.replaced_documents)


def remove(folder: Path, ids: object, where: Where, options: Mapping[str, Any]) -> Report:
    started, notes = time.monotonic(), Notes()
    names, conditions = [] if ids is None else id_list(ids), condition_texts(where)
    # An empty list of ids beside a condition must not come to mean every document that meets it.
    if not names and (ids is not None or not conditions):
        raise UsageError("remove takes one or more ids, or --where. See: wordkin remove --help")
    with _job("remove", folder, options) as (pool, writer):
        from wordkin.indexing.revising import verify_tables, without_documents

        previous = whole(_committed(writer))
        verify_tables(previous)
        revision = without_documents(previous, doomed(previous, names, conditions), pool.budget)
        _note_lost_repeats(previous, revision, notes)
        index = Index(folder, revision.manifest)
        return _commit(writer, index, report_of("remove", index, notes, started, **vars(revision.changes)))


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
        return _commit(writer, index, report_of("thesaurus", index, Notes(), started, built=name))
