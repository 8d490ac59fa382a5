"""The commands that write to an index. Each makes one commit, or none."""

import dataclasses
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from wordkin.corpus.annotation_check import check_annotation
from wordkin.corpus.closing_report import Report, doubts_of, report_of
from wordkin.corpus.removal import doomed, id_list
from wordkin.corpus.reports import whole
from wordkin.corpus.stored_reading import naming_recalled, recalled_options, remembered
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.words import word_pattern
from wordkin.matching.where import condition_texts
from wordkin.options.reading import ReadingOptions
from wordkin.options.thesaurus import Settings
from wordkin.options.words import WordOptions
from wordkin.options.writing import (
    AddOptions,
    BuildOptions,
    IndexOptions,
    RemoveOptions,
    ResourceOptions,
    ThesaurusOptions,
)
from wordkin.reading.notes import Notes
from wordkin.reading.option_checks import checked_reading
from wordkin.reading.planning import Sources
from wordkin.similarity.settings import with_preset
from wordkin.similarity.thesaurus import DEFAULT_NAME, check_name
from wordkin.storage.receipts import has_receipts
from wordkin.storage.writer import ResumableError, Writer, writing
from wordkin.workers.budget import MemoryShortageError, ShortageError
from wordkin.workers.pool import Pool, open_pool

if TYPE_CHECKING:
    from wordkin.indexing.revising import Revision

# What a thesaurus needs shows only in the vocabulary. At the default settings it is seldom more than this.
_USUAL_THESAURUS_MEMORY = 1 << 30


@contextmanager
def _job(command: str, folder: Path, options: ResourceOptions) -> Iterator[tuple[Pool, Writer]]:
    """The budget and the cluster are checked before the folder is touched."""
    creating, overwrite = command in ("build", "index"), options.given.get("overwrite", False)
    watched = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
    resources = {"progress": watched} | options.only(ResourceOptions).given
    with open_pool(**resources) as pool, writing(folder, command, creating, overwrite) as writer:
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


def _with_thesaurus(index: Index, name: str, settings: Settings, pool: Pool) -> Index:
    from wordkin.similarity.building.stages import build_thesaurus

    entry = build_thesaurus(index, name, settings.only(Settings), pool)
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


def create(sources: Sources, folder: Path, options: IndexOptions) -> Report:
    """`index`, or with BuildOptions `build`, which adds a thesaurus before the commit."""
    started, notes, command, name = time.monotonic(), Notes(), "index", None
    words, reading = options.only(WordOptions), checked_reading(options.only(ReadingOptions))
    settings = options.only(Settings)
    if not words.has_word_rules:
        word_pattern(words)  # refuses a faulty --tokens
    if isinstance(options, BuildOptions):
        command, name = "build", DEFAULT_NAME if options.name is None else options.name
        check_name(name)
        with_preset(settings)
        sources = check_annotation(sources, reading, words, settings)
    with _job(command, folder, options) as (pool, writer):
        from wordkin.indexing.building import index_sources

        try:
            revision = index_sources(
                folder, None, sources, reading, words, options.segment_words, pool, notes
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
            index = index if name is None else _with_thesaurus(index, name, settings, pool)
        except WordkinError as error:
            _keep_index(writer, index, error)
        return _commit(
            writer, index, report_of(command, index, notes, started, built=name, **vars(revision.changes))
        )


def add(folder: Path, sources: Sources, options: AddOptions) -> Report:
    from wordkin.indexing.building import index_sources

    started, notes, given = time.monotonic(), Notes(), options.only(ReadingOptions).given
    with _job("add", folder, options) as (pool, writer):
        previous = whole(_committed(writer))
        recalled = {} if options.default_reading else recalled_options(previous, given, notes)
        reading = checked_reading(ReadingOptions(**recalled | given))
        size, replacing = options.segment_words, options.replace
        with naming_recalled(recalled):
            revision = index_sources(
                folder, previous, sources, reading, previous.options, size, pool, notes, replacing
            )
        _note_lost_repeats(previous, revision, notes)
        index = Index(folder, revision.manifest)
        if options.strict and (doubts := doubts_of(index, previous, notes)):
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


def remove(folder: Path, ids: object, options: RemoveOptions) -> Report:
    started, notes = time.monotonic(), Notes()
    names, conditions = [] if ids is None else id_list(ids), condition_texts(options.where)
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


def thesaurus(folder: Path, options: ThesaurusOptions) -> Report:
    started, settings = time.monotonic(), options.only(Settings)
    with_preset(settings)
    with _job("thesaurus", folder, options) as (pool, writer):
        previous = _committed(writer)
        names = list(previous.manifest.thesauri)
        # A bare refresh means the thesaurus that a bare query reads.
        usual = names[0] if len(names) == 1 and not settings.given else DEFAULT_NAME
        name = usual if options.name is None else options.name
        index = _with_thesaurus(previous, name, settings, pool)
        return _commit(writer, index, report_of("thesaurus", index, Notes(), started, built=name))
