"""The commands that write to an index. Each makes one commit, or none."""

import dataclasses
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from wordkin.corpus.annotation_check import check_annotation
from wordkin.corpus.info import as_flags, whole
from wordkin.corpus.removal import documents_to_remove, id_list
from wordkin.corpus.report import Report, doubts_of, report_of
from wordkin.corpus.stored_options import (
    merged_reading,
    merged_settings,
    naming_stored,
    reading_to_store,
    stored_reading,
)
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
from wordkin.stopping import StoppedError
from wordkin.storage.files import DamagedIndexError
from wordkin.storage.receipts import has_receipts
from wordkin.storage.writer import ResumableError, Writer, writing
from wordkin.workers.memory_budget import MemoryShortageError, ShortageError
from wordkin.workers.pool import Pool, open_pool

if TYPE_CHECKING:
    from wordkin.indexing.revisions import Revision

# What a thesaurus needs shows only in the vocabulary. At the default settings it is seldom more than this.
_USUAL_THESAURUS_MEMORY = 1 << 30


@contextmanager
def _job(command: str, folder: Path, options: ResourceOptions) -> Iterator[tuple[Pool, Writer]]:
    """Open the workers and lock the index. The budget and the cluster are checked first."""
    creating, overwrite = command in ("build", "index"), options.given.get("overwrite", False)
    resources = options.only(ResourceOptions).given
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
    """Commit, and return the report. That is made first, as a command that fails must change nothing."""
    writer.commit(index.manifest)
    return report


def _with_thesaurus(index: Index, name: str, asked: Settings, pool: Pool) -> Index:
    """Build a thesaurus. One that exists keeps the settings that are not asked for."""
    from wordkin.similarity.building.stages import build_thesaurus

    settings = merged_settings(index, index.manifest.thesauri.get(name), asked)
    entry = build_thesaurus(index, name, settings, pool)
    entry = dataclasses.replace(entry, facts=entry.facts | {"given": sorted(settings.given)})
    thesauri = index.manifest.thesauri | {name: entry}
    return Index(index.folder, dataclasses.replace(index.manifest, thesauri=thesauri))


def _without_thesaurus(index: Index, name: str) -> Index:
    thesauri = {other: entry for other, entry in index.manifest.thesauri.items() if other != name}
    return Index(index.folder, dataclasses.replace(index.manifest, thesauri=thesauri))


class _Refresh(NamedTuple):
    result: Index
    refreshed: tuple[str, ...]
    deleted: dict[str, str]  # the warning for each name


def _refresh_thesauri(folder: Path, revision: "Revision", pool: Pool) -> _Refresh:
    """Rebuild the thesauri after text has gone, so that none keeps a trace of it. Delete those that fail."""
    index, refreshed, deleted = Index(folder, revision.manifest), [], {}
    for name, entry in revision.manifest.thesauri.items():
        if not revision.changes.removed_words or not entry.is_stale(index.manifest):
            continue
        try:
            index = _with_thesaurus(index, name, Settings(), pool)
            refreshed.append(name)
        except (DamagedIndexError, ResumableError, StoppedError):
            raise  # these say nothing against the thesaurus
        except WordkinError as error:
            index = _without_thesaurus(index, name)
            flags = as_flags({"name": name} | merged_settings(index, entry, Settings()).given)
            deleted[name] = (
                f"Thesaurus {name!r} is deleted, since it could not be rebuilt without the old text. {error} "
                f"It was built with: {flags}"
            )
    return _Refresh(index, tuple(refreshed), deleted)


def _keep_index(writer: Writer, index: Index, error: WordkinError) -> NoReturn:
    """Fail a build whose thesaurus has failed, but keep what may be hours of indexing."""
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
    """Run `index`, or with BuildOptions `build`, which adds a thesaurus before the commit."""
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
        index = Index(folder, dataclasses.replace(revision.manifest, reading=reading_to_store(reading)))
        try:
            index = index if name is None else _with_thesaurus(index, name, settings, pool)
        except WordkinError as error:
            _keep_index(writer, index, error)
        return _commit(
            writer, index, report_of(command, index, notes, started, built=name, **vars(revision.changes))
        )


def add(folder: Path, sources: Sources, options: AddOptions) -> Report:
    """Index the documents that are new and, with `replace`, those that have changed."""
    from wordkin.indexing.building import index_sources

    started, notes, given = time.monotonic(), Notes(), options.only(ReadingOptions).given
    with _job("add", folder, options) as (pool, writer):
        previous = whole(_committed(writer))
        stored = {} if options.default_reading else stored_reading(previous, given)
        reading = checked_reading(merged_reading(stored, given))
        with naming_stored(stored):
            revision = index_sources(
                folder,
                previous,
                sources,
                reading,
                previous.options,
                options.segment_words,
                pool,
                notes,
                options.replace,
            )
        if previous.manifest.reading.get("metadata") and not (reading.metadata or options.default_reading):
            reason = "documents added without the metadata sheet of the others (give --metadata again)"
            notes.add(reason, count=revision.changes.added_documents)
        _note_lost_repeats(previous, revision, notes)
        if options.strict:
            _refuse_doubts(doubts_of(Index(folder, revision.manifest), previous, notes))
        refresh = _refresh_thesauri(folder, revision, pool)
        if options.strict:
            _refuse_doubts(
                [warning.replace("is deleted", "would be deleted", 1) for warning in refresh.deleted.values()]
            )
        report = _update_report("add", revision, refresh, notes, started, remembered=stored)
        return _commit_update(writer, refresh.result, report, options.entries)


def _refuse_doubts(doubts: list[str]) -> None:
    if doubts:
        raise WordkinError("\n  ".join(["Nothing was added, because of --strict:", *doubts]))


def _note_lost_repeats(previous: Index, revision: "Revision", notes: Notes) -> None:
    if previous.options.drop_repeated:
        reason = (
            "documents gone, whose paragraphs --drop-repeated may have cut from others (rebuild for those)"
        )
        notes.add(reason, count=revision.changes.removed_documents + revision.changes.replaced_documents)


def _update_report(
    command: str, revision: "Revision", refresh: _Refresh, notes: Notes, started: float, **facts: Any
) -> Report:
    index, refreshed, deleted = refresh
    facts |= vars(revision.changes) | {"refreshed": refreshed, "deleted": tuple(deleted)}
    return report_of(command, index, notes, started, deleted.values(), **facts)


def _commit_update(writer: Writer, index: Index, report: Report, entries: str | None) -> Report:
    """Commit, once the lines of the documents that are gone have left the kept entries."""
    if report.removed_words:
        from wordkin.corpus.keeping import clear_removed_lines

        clear_removed_lines(_committed(writer), index, entries)
    return _commit(writer, index, report)


def remove(folder: Path, ids: object, options: RemoveOptions) -> Report:
    """Remove documents from the index and from its thesauri."""
    started, notes = time.monotonic(), Notes()
    names, conditions = [] if ids is None else id_list(ids), condition_texts(options.where)
    # An empty list of ids beside a condition must not come to mean every document that meets it.
    if not names and (ids is not None or not conditions):
        raise UsageError("remove takes one or more ids, or --where. See: wordkin remove --help")
    with _job("remove", folder, options) as (pool, writer):
        from wordkin.indexing.revisions import without_documents

        previous = whole(_committed(writer))
        revision = without_documents(previous, documents_to_remove(previous, names, conditions), pool.budget)
        _note_lost_repeats(previous, revision, notes)
        refresh = _refresh_thesauri(folder, revision, pool)
        report = _update_report("remove", revision, refresh, notes, started)
        return _commit_update(writer, refresh.result, report, options.entries)


def thesaurus(folder: Path, options: ThesaurusOptions) -> Report:
    """Build, refresh or delete a thesaurus."""
    started, settings = time.monotonic(), options.only(Settings)
    with_preset(settings)
    with _job("thesaurus", folder, options) as (pool, writer):
        index = _committed(writer)
        names = list(index.manifest.thesauri)
        # With no setting, it means the thesaurus that a query without --name reads.
        usual = names[0] if len(names) == 1 and not settings.given else DEFAULT_NAME
        name = usual if options.name is None else options.name
        if not options.delete:
            index = _with_thesaurus(index, name, settings, pool)
            return _commit(writer, index, report_of("thesaurus", index, Notes(), started, built=name))
        if name not in names:
            held = f"It has: {', '.join(names)}. Choose one with --name." if names else "It has none."
            raise WordkinError(f"{folder} has no thesaurus {name!r} to delete. {held}")
        index = _without_thesaurus(index, name)
        return _commit(writer, index, report_of("thesaurus", index, Notes(), started, deleted=(name,)))
