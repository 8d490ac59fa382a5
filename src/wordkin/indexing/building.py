"""Plans the parts of the sources, has them indexed, and merges the results into a manifest."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import groupby
from pathlib import Path

import orjson
import xxhash

from wordkin.errors import WordkinError, check_range
from wordkin.indexing.cleaning import merge_surveys
from wordkin.indexing.document_writing import merge_documents
from wordkin.indexing.parsing import load_model
from wordkin.indexing.part_indexing import PartTask, index_part, spool_part, survey_part
from wordkin.indexing.vocabulary_merging import merge_vocabulary
from wordkin.lookup.index import Index
from wordkin.lookup.segment import MAX_SEGMENT_WORDS
from wordkin.lookup.words import WordOptions, has_unspaced_script
from wordkin.reading.notes import Notes
from wordkin.reading.options import ReadingOptions
from wordkin.reading.planning import Sources, plan_parts
from wordkin.storage.files import StoredFile, verify
from wordkin.storage.manifest import Manifest, SegmentEntry
from wordkin.storage.receipts import Receipt
from wordkin.storage.writer import ResumableError
from wordkin.workers.budget import ShortageError, require_disk
from wordkin.workers.pool import Pool, map_threads
from wordkin.workers.progress import advance, progress_bar

DEFAULT_SEGMENT_WORDS = 1 << 23
_USUAL_PART_BYTES = 32 << 20
_LEAST_PART_BYTES = 4 << 20
_MEMORY_PER_TEXT_BYTE = 10
_MEMORY_PER_LOG_BYTE = 4
_DISK_PER_TEXT_BYTE = 2
_PARSED_LAYERS = ("form", "lemma", "contraction", "relation")


def _part_bytes(segment_words: int, pool: Pool) -> int:
    """A part of prose fills most of one segment. Where segments are set small, it fills several."""
    wanted = max(4 * segment_words, min(64 * segment_words, _USUAL_PART_BYTES))
    return min(wanted, max(pool.budget.share() // _MEMORY_PER_TEXT_BYTE, _LEAST_PART_BYTES))


def _run(
    function: Callable[[Path, PartTask], Receipt], folder: Path, tasks: list[PartTask], pool: Pool
) -> Iterator[Receipt]:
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
            notes.add("parts resumed from an interrupted build", count=int(resumed))
            # Local parts of raw text move the bar themselves, batch by batch.
            if pool.cluster or resumed or (receipt.facts["punctuation"] is not None and not task.words.parse):
                advance(task.part.size)
    return receipts


def _no_words(notes: Notes) -> WordkinError:
    seen = "; ".join(f"{reason}: {count:,}" for reason, count in notes.counts.items())
    return WordkinError(
        f"The sources hold no words{f' ({seen})' if seen else ''}. "
        "Check the paths, and --include, --input-format and --text-field."
    )


def _is_parsed(receipts: list[Receipt], previous: Index | None) -> bool:
    kinds = {receipt.facts["punctuation"] is not None for receipt in receipts if receipt.facts["sizes"]}
    if len(kinds | ({previous.has_lemmas} if previous else set())) > 1:
        raise WordkinError(
            "Parsed and unparsed documents cannot share an index. Choose one kind with --include, "
            "or build a second index."
        )
    return previous.has_lemmas if previous else kinds.pop()


def _note_unspaced(index: Index, notes: Notes) -> None:
    if index.options.tokens == "words" and not index.has_lemmas:
        vocabulary = index.vocabulary("form")
        common = (vocabulary.frequencies * 2000 > index.words).nonzero()[0]
        unspaced = [
            term for term in vocabulary.keys.strings.take(common).tolist() if has_unspaced_script(term)
        ]
        reason = (
            "common characters of a script without spaces, each indexed as one word (query longer words "
            "as phrases, or keep your own segmentation with --tokens whitespace)"
        )
        notes.add(reason, *unspaced, count=len(unspaced))


def _merged(
    folder: Path,
    previous: Index | None,
    receipts: list[Receipt],
    words: WordOptions,
    pool: Pool,
    notes: Notes,
) -> Manifest:
    old = previous.manifest if previous else None
    segments, term_files = list(old.segments if old else ()), list[StoredFile]()
    for receipt in receipts:
        for number, size in enumerate(receipt.facts["sizes"]):
            segments.append(SegmentEntry(receipt.files[f"segment-{number}"], size))
            term_files.append(receipt.files[f"terms-{number}"])
    if not segments:
        raise _no_words(notes)
    parsed = _is_parsed(receipts, previous)
    layers = _PARSED_LAYERS if parsed else ("form",)

    def merge_layer(layer: str) -> StoredFile:
        known = previous.vocabulary(layer) if previous else None
        return merge_vocabulary(folder, layer, known, term_files, pool.budget)

    logs = [receipt.files["log"] for receipt in receipts]
    jobs = [partial(merge_layer, layer) for layer in layers]
    jobs.append(partial(merge_documents, folder, previous.documents if previous else None, logs, notes))
    need = _MEMORY_PER_LOG_BYTE * (sum(log.size for log in logs) + (old.documents.size if old else 0))
    threads = min(pool.budget.threads, 2) if 8 * need < pool.budget.memory else 1
    try:
        pool.budget.require(need, "the table of so many documents")
        *vocabularies, documents = map_threads(lambda job: job(), jobs, threads)
    except ShortageError as error:
        raise ResumableError(f"{error} The indexed parts are kept for the next run.") from error

    def total(fact: str) -> int:
        return (getattr(old, fact, 0) or 0) + sum(receipt.facts[fact] or 0 for receipt in receipts)

    settings, sentences = old.settings if old else asdict(words), total("sentences")
    # The documents file is the same however the corpus was cut, and it holds a hash of every text.
    corpus_hash = xxhash.xxh3_128_hexdigest(orjson.dumps([documents.checksum, settings, sentences]))
    return Manifest(
        settings,
        corpus_hash,
        total("punctuation") if parsed else None,
        sentences,
        tuple(segments),
        documents,
        dict(zip(layers, vocabularies, strict=True)),
        old.thesauri if old else {},
        tuple(sorted(set(old.attributes if old else ()).union(*(r.facts["attributes"] for r in receipts)))),
    )


def index_sources(
    folder: Path,
    previous: Index | None,
    sources: Sources,
    reading: ReadingOptions,
    words: WordOptions,
    segment_words: int | None,
    pool: Pool,
    notes: Notes,
) -> Manifest:
    """Write the files of a new or an extended index. The caller commits the manifest."""
    segment_words = DEFAULT_SEGMENT_WORDS if segment_words is None else segment_words
    check_range("--segment-words", segment_words, 1, MAX_SEGMENT_WORDS)
    part_bytes = _part_bytes(segment_words, pool)
    parts = plan_parts(sources, reading, notes, part_bytes)
    if not parts:
        raise _no_words(notes)
    require_disk(folder, _DISK_PER_TEXT_BYTE * sum(part.size for part in parts), "indexing")
    pool.require_visible([folder, *(path for part in parts for path in part.paths)])
    if words.parse and not pool.cluster:
        load_model(words.parse)
    known = None
    if previous:
        known = previous.manifest.documents
        for stored in (known, *previous.manifest.vocabularies.values()):
            verify(folder, stored)
    batch_bytes = part_bytes + part_bytes // 8  # so that a full part leaves no sliver of a segment
    tasks = [
        PartTask(part, n, reading, words, segment_words, batch_bytes, known) for n, part in enumerate(parts)
    ]
    if words.dehyphenate or words.drop_repeated:
        tasks = _surveyed(folder, tasks, previous, pool, notes)
    manifest = _merged(folder, previous, _index_parts(folder, tasks, pool, notes), words, pool, notes)
    _note_unspaced(Index(folder, manifest), notes)
    return manifest
