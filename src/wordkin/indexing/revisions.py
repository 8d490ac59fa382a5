"""Makes the next revision of an index: by merging in newly indexed parts, or by removing documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.indexing.documents.field_typing import with_typed_fields
from wordkin.indexing.documents.identity import ReadRequest, Selection, select_documents
from wordkin.indexing.documents.log import MEMORY_PER_LOG_BYTE, log_files
from wordkin.indexing.documents.near_duplicates import note_near_duplicates
from wordkin.indexing.documents.origins import Origins
from wordkin.indexing.documents.table import Candidates
from wordkin.indexing.segments.rewriting import rearranged
from wordkin.indexing.segments.tag_sets import with_whole_lemmas
from wordkin.indexing.segments.vocabulary_merging import merge_vocabulary, whole_memory
from wordkin.lookup.index import Index
from wordkin.options.words import WordOptions
from wordkin.reading.notes import Notes
from wordkin.storage.files import Arrays, StoredFile
from wordkin.storage.manifest import Manifest, SegmentEntry
from wordkin.storage.receipts import Receipt
from wordkin.workers.memory_budget import Budget
from wordkin.workers.pool import Pool, map_threads

_LAYERS_WITH_LEMMAS = ("form", "lemma", "contraction", "relation")


@dataclass(frozen=True)
class Changes:
    """The counts of a revision. A replaced document counts once, but its words as removed and as added."""

    added_documents: int = 0
    added_words: int = 0
    removed_documents: int = 0
    removed_words: int = 0
    replaced_documents: int = 0


@dataclass(frozen=True)
class Revision:
    manifest: Manifest
    changes: Changes


def no_words(notes: Notes) -> WordkinError:
    """Return the error for sources that leave the index empty."""
    seen = "; ".join(f"{reason}: {count:,}" for reason, count in notes.counts.items())
    return WordkinError(
        f"The sources hold no words{f' ({seen})' if seen else ''}. "
        "Check the paths, and --include, --input-format and --text-field."
    )


def _came_as_tokens(receipts: Sequence[Receipt], old: Manifest | None) -> bool:
    kinds = {receipt.facts["punctuation"] is not None for receipt in receipts if receipt.facts["sizes"]}
    kinds |= {old.punctuation is not None} if old else set()
    if len(kinds) > 1:
        raise WordkinError(
            "Parsed and unparsed documents cannot share an index. Choose one kind with --include, "
            "or build a second index."
        )
    return kinds.pop()


def _corpus_hash(folder: Path, manifest: Manifest) -> str:
    """Hash the table of documents, which has a hash of every text and is the same however work is cut."""
    digest = xxhash.xxh3_128(orjson.dumps([manifest.settings, manifest.sentences]))
    # Not the file's checksum: another version of Zstandard may compress the same arrays differently.
    for key, array in Arrays(folder, manifest.documents).items():
        digest.update(orjson.dumps([key, array.shape]))
        digest.update(array.data)
    return digest.hexdigest()


def _revised(folder: Path, manifest: Manifest, selection: Selection) -> Revision:
    """Complete a manifest whose segments and table are those of the selected documents."""
    order, words, old_count = selection.order, selection.candidates.words, selection.candidates.old_count
    gone = np.setdiff1d(np.arange(old_count), order, assume_unique=True)
    new, replaced = order[order >= old_count], selection.replaced
    return Revision(
        replace(manifest, corpus_hash=_corpus_hash(folder, manifest)),
        Changes(
            len(new) - replaced, int(words[new].sum()), len(gone) - replaced, int(words[gone].sum()), replaced
        ),
    )


def _documents_memory(previous: Index | None, logs: Sequence[StoredFile], budget: Budget) -> int:
    """Return the bytes that the table of documents takes to merge, or refuse the budget."""
    size = sum(log.size for log in logs) + (previous.manifest.documents.size if previous else 0)
    budget.require(MEMORY_PER_LOG_BYTE * size, "the table of documents and their metadata")
    return MEMORY_PER_LOG_BYTE * size


def with_parts(
    folder: Path,
    previous: Index | None,
    receipts: Sequence[Receipt],
    words: WordOptions,
    request: ReadRequest | None,
    segment_words: int,
    pool: Pool,
    notes: Notes,
) -> Revision:
    """Merge indexed parts into a new index, or into the previous one."""
    old, budget = previous.manifest if previous else None, pool.budget
    new: Sequence[tuple[SegmentEntry, StoredFile]] = [
        (SegmentEntry(receipt.files[f"segment-{number}"], size), receipt.files[f"terms-{number}"])
        for receipt in receipts
        for number, size in enumerate(receipt.facts["sizes"])
    ]
    if not new and not old:
        raise no_words(notes)
    tokenized = _came_as_tokens(receipts, old)
    if tokenized:
        new = with_whole_lemmas(folder, previous, new, notes)
    segments, term_files = (
        [*(old.segments if old else ()), *(pair[0] for pair in new)],
        [pair[1] for pair in new],
    )
    layers = _LAYERS_WITH_LEMMAS if tokenized or words.lemmas else ("form",)
    logs = [stored for receipt in receipts for stored in log_files(receipt.files)]
    threads = min(2, budget.concurrency(_documents_memory(previous, logs, budget)))

    def merge_layer(layer: str) -> StoredFile:
        earlier = old.vocabularies[layer] if old else None
        if earlier and not term_files:
            return earlier
        return merge_vocabulary(folder, layer, earlier, term_files, budget.spare // threads, pool)

    def merge_documents() -> tuple[Selection, StoredFile, StoredFile | None]:
        numbers = request.files.numbers if request else [[0]]
        candidates = Candidates.of(folder, previous.documents if previous else None, logs, numbers)
        selection = select_documents(candidates, request, notes)
        origins = selection.origins.write(folder) if selection.origins else None
        return selection, selection.candidates.write(folder, selection.order), origins

    jobs: list[Callable[[], Any]] = [merge_documents, *(partial(merge_layer, layer) for layer in layers)]
    (selection, documents, origins), *vocabularies = map_threads(lambda job: job(), jobs, threads)
    candidates, order = selection.candidates, selection.order
    if not len(order):
        raise no_words(notes)
    if old and np.array_equal(order, np.arange(candidates.old_count)):
        return Revision(replace(old, origins=origins), Changes())

    def total(fact: str) -> int:
        return (getattr(old, fact, 0) or 0) + sum(receipt.facts[fact] or 0 for receipt in receipts)

    manifest = Manifest(
        old.settings if old else words.as_dict(),
        "",
        total("punctuation") if tokenized else None,
        total("sentences"),
        tuple(segments),
        documents,
        dict(zip(layers, vocabularies, strict=True)),
        thesauri=old.thesauri if old else {},
        origins=origins,
        attributes=tuple(
            sorted(set(old.attributes if old else ()).union(*(r.facts["attributes"] for r in receipts)))
        ),
        reading=old.reading if old else {},
    )
    if request:
        note_near_duplicates(Index(folder, manifest).documents, order >= candidates.old_count, notes)
    if old:
        index, borders = Index(folder, manifest), (candidates.starts[order], candidates.starts[order + 1])
        # Merging small segments only tidies up, so it waits for a run that has the memory.
        merge = all(whole_memory(index.vocabulary(layer)) <= budget.spare for layer in manifest.vocabularies)
        manifest = rearranged(index, *borders, segment_words, merge, budget)
    return _revised(folder, manifest, selection)


def without_documents(index: Index, gone: Array, budget: Budget) -> Revision:
    """Write the index without the documents that `gone` flags."""
    folder, order = index.folder, np.flatnonzero(~gone)
    _documents_memory(index, [], budget)
    candidates = Candidates.of(folder, index.documents, [], [])
    # No segment outgrows the largest, which the user may have chosen.
    longest = max(segment.words for segment in index.manifest.segments)
    borders = candidates.starts[order], candidates.starts[order + 1]
    manifest = rearranged(index, *borders, longest, False, budget)
    origins = Origins.load(folder, index.manifest.origins, index.documents)
    origins = origins.of_documents(~gone, np.diff(candidates.cell_offsets))
    manifest = replace(manifest, documents=candidates.write(folder, order), origins=origins.write(folder))
    revision = _revised(folder, manifest, Selection(candidates, order, origins))
    return replace(revision, manifest=with_typed_fields(folder, revision.manifest, index.manifest))
