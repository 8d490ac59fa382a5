"""Plans the parts of the sources, has them indexed, and merges the results into a manifest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

from wordkin.errors import WordkinError, check_range
from wordkin.indexing.cleaning import merge_surveys
from wordkin.indexing.documents.field_typing import with_typed_fields
from wordkin.indexing.documents.identity import ReadRequest
from wordkin.indexing.documents.known import KnownDocuments
from wordkin.indexing.documents.sources import SourceFiles
from wordkin.indexing.part_indexing import PartTask, index_part, spool_part, store_streams, survey_part
from wordkin.indexing.revisions import Revision, no_words, with_parts
from wordkin.indexing.routine_notes import RESUMED
from wordkin.indexing.segments.stream import Stream
from wordkin.indexing.tokenizing.lemmatizing import lemmatizer
from wordkin.indexing.tokenizing.parsing import check_labels
from wordkin.lookup.index import Index
from wordkin.lookup.segment import MAX_SEGMENT_WORDS
from wordkin.lookup.words import has_unspaced_script
from wordkin.options.reading import ReadingOptions
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage
from wordkin.reading.fields.metadata_sheet import load_sheet
from wordkin.reading.notes import Notes
from wordkin.reading.planning import Sources, plan_parts
from wordkin.storage.manifest import Manifest
from wordkin.storage.receipts import Receipt, load_state, save_state
from wordkin.storage.writer import ResumableError
from wordkin.workers.memory_budget import Budget, release_memory, require_disk
from wordkin.workers.pool import Pool
from wordkin.workers.progress import advance, progress_bar

DEFAULT_SEGMENT_WORDS = 1 << 23
_USUAL_PART_BYTES = 32 << 20
_LEAST_PART_BYTES = 4 << 20
_MEMORY_PER_TEXT_BYTE = 10
_DISK_PER_TEXT_BYTE = 2


def _part_bytes(folder: Path, segment_words: int, budget: Budget) -> int:
    """Choose the size of a part: enough prose to fill most of a segment, or several small ones."""
    # Finished parts are of use only if the sources are cut as before, whatever the budget is now.
    name = f"part-bytes-{segment_words}"
    if (earlier := load_state(folder, name)) and earlier * _MEMORY_PER_TEXT_BYTE <= budget.spare:
        return earlier
    wanted = max(4 * segment_words, min(64 * segment_words, _USUAL_PART_BYTES))
    size = min(wanted, max(budget.share() // _MEMORY_PER_TEXT_BYTE, _LEAST_PART_BYTES))
    save_state(folder, name, size)
    return size


def _run(
    function: Callable[[Path, PartTask], Receipt], folder: Path, tasks: list[PartTask], pool: Pool
) -> Iterator[Receipt]:
    """Run the tasks on the pool, in order. A stream is read in this process."""
    threads = pool.budget.concurrency(tasks[0].batch_bytes * _MEMORY_PER_TEXT_BYTE)
    for portable, run in groupby(tasks, key=lambda task: task.part.portable):
        group = list(run)
        if not portable:
            yield from (function(folder, replace(task, threads=threads)) for task in group)
        elif pool.cluster:
            yield from pool.resumable(function, folder, group)
        else:
            # Where parts are few, the spare threads work inside them.
            outer = 1 if group[0].words.parse else min(threads, len(group))
            yield from pool.resumable(
                function, folder, [replace(t, threads=threads // outer) for t in group], outer
            )


def _surveyed(
    folder: Path, tasks: list[PartTask], previous: Index | None, pool: Pool, notes: Notes
) -> list[PartTask]:
    """Make the pass over all the text that --dehyphenate and --drop-repeated need first."""
    tasks = [
        task if task.part.portable else replace(task, spool=spool_part(folder, task, notes)) for task in tasks
    ]
    surveys = []
    with progress_bar("Surveying", len(tasks), "part", pool.show_progress):
        for receipt in _run(survey_part, folder, tasks, pool):
            surveys.append(receipt.files["survey"])
            advance(1)
    survey = merge_surveys(folder, surveys, previous.vocabulary("form") if previous else None)
    return [replace(task, survey=survey) for task in tasks]


def _index_parts(folder: Path, tasks: list[PartTask], pool: Pool, notes: Notes) -> list[Receipt]:
    receipts = []
    label = "Parsing" if tasks[0].words.parse else "Indexing"
    with progress_bar(label, sum(task.part.size for task in tasks), "B", pool.show_progress):
        for receipt, task in zip(_run(index_part, folder, tasks, pool), tasks, strict=True):
            receipts.append(receipt)
            notes.merge(Notes(**receipt.facts["notes"]))
            resumed = receipt.facts.get("resumed", False)
            notes.add(RESUMED, count=int(resumed))
            # Local parts of raw text move the bar themselves, batch by batch.
            if pool.cluster or resumed or (receipt.facts["punctuation"] is not None and not task.words.parse):
                advance(task.part.size)
    return receipts


def _note_unspaced(index: Index, notes: Notes) -> None:
    if index.options.has_word_rules and not index.options.segments and index.manifest.punctuation is None:
        vocabulary = index.vocabulary("form")
        common = (vocabulary.frequencies * 2000 > index.words).nonzero()[0]
        unspaced = [
            term for term in vocabulary.keys.strings.take(common).tolist() if has_unspaced_script(term)
        ]
        reason = (
            "common characters of a script without spaces, each indexed as one word (--language zh, ja or "
            "th finds longer words, and --tokens whitespace keeps your own segmentation)"
        )
        notes.add(reason, *unspaced, count=len(unspaced))


def index_sources(
    folder: Path,
    previous: Index | None,
    sources: Sources,
    reading: ReadingOptions,
    words: WordOptions,
    segment_words: int | None,
    pool: Pool,
    notes: Notes,
    replacing: bool = False,
) -> Revision:
    """Write the files of a new or an extended index. The caller commits the manifest."""
    segment_words = DEFAULT_SEGMENT_WORDS if segment_words is None else segment_words
    check_range("--segment-words", segment_words, 1, MAX_SEGMENT_WORDS)
    part_bytes = _part_bytes(folder, segment_words, pool.budget)
    raw = previous is not None and previous.manifest.punctuation is None
    if raw or words.parse or words.lemmas or words.dehyphenate or words.drop_repeated:
        reading = reading.with_values(untagged=True)
    parts = plan_parts(sources, reading, notes, part_bytes)
    if not parts:
        raise no_words(notes)
    require_disk(folder, _DISK_PER_TEXT_BYTE * sum(part.size for part in parts), "indexing")
    pool.require_visible(chain([folder], chain.from_iterable(part.paths for part in parts)))
    if words.parse and not pool.cluster:
        check_labels(words.parse, notes)
    if words.lemmas:
        lemmatizer(words)
    old = previous.manifest if previous else None
    files, sheet = SourceFiles.of(folder, previous, parts), parts[0].sheet
    sheet_fields = load_sheet(sheet, parts[0].sheet_key).fields if sheet else set()
    request = ReadRequest(files, reading, sheet_fields, replacing, bool(old and old.reading.get("metadata")))
    known = (
        (previous.manifest.documents, KnownDocuments.prepare(folder, previous.documents, files.origins))
        if previous
        else None
    )
    batch_bytes = part_bytes + part_bytes // 8  # so that a full part leaves no sliver of a segment
    spare = pool.budget.spare
    tasks = [
        PartTask(
            part,
            n,
            reading,
            words,
            segment_words,
            batch_bytes,
            known,
            files.known_sources(n),
            replacing,
            spare_memory=spare,
        )
        for n, part in enumerate(parts)
    ]
    if words.dehyphenate or words.drop_repeated:
        tasks = _surveyed(folder, tasks, previous, pool, notes)
    receipts = _index_parts(folder, tasks, pool, notes)
    release_memory()
    revision = with_parts(folder, previous, receipts, words, request, segment_words, pool, notes)
    if not previous:
        _note_unspaced(Index(folder, revision.manifest), notes)
    try:
        manifest = with_typed_fields(folder, revision.manifest, old, reading.field_type)
    except WordkinError as error:
        raise ResumableError(str(error)) from error
    return replace(revision, manifest=manifest)


def index_streams(
    folder: Path,
    batches: Iterable[tuple[list[Passage], Stream]],
    words: WordOptions,
    field_type: Iterable[str],
    pool: Pool,
    notes: Notes,
) -> Manifest:
    """Write the files of a new index from passages and their tokens. Their source files stay unknown."""
    receipt = store_streams(folder, batches, DEFAULT_SEGMENT_WORDS, pool.budget.spare)
    revision = with_parts(folder, None, [receipt], words, None, DEFAULT_SEGMENT_WORDS, pool, notes)
    return with_typed_fields(folder, revision.manifest, None, field_type)
