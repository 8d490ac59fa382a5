"""Records the documents of each part, and merges those records into the corpus-level table."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array, expand_ranges, joined, narrowed, offsets_of
from wordkin.indexing.cleaning import repeats
from wordkin.indexing.table_kernels import copy_spans, intern_strings
from wordkin.lookup.documents import CELL_SEPARATOR, Documents
from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import SearchableStrings, Strings

_CONTINUES, _ALREADY_INDEXED = 1, 2
_FIRST_EDITION_FIELDS = 7  # of a Token: an index under rules 1 holds no more


def is_indexed(documents: Documents | None, passage: Passage) -> bool:
    return bool(documents and passage.id and len(documents.ids.equal_to(passage.id)))


def _fingerprint(passage: Passage, rules: int) -> int:
    """A document's fingerprint is the sum of these, so it does not matter which part read which passage."""
    if not passage.sentences:
        return xxhash.xxh3_64_intdigest(passage.text) if passage.text else 0
    kept = slice(_FIRST_EDITION_FIELDS if rules == 1 else None)
    encoded = (orjson.dumps([token[kept] for token in sentence]) for sentence in passage.sentences)
    return sum(map(xxhash.xxh3_64_intdigest, encoded)) % 2**64


class DocumentLog:
    """A row for each passage of a part."""

    def __init__(self, rules: int) -> None:
        self._rules = rules
        self._ids: list[str] = []
        self._cells: dict[str, int] = {}
        self._flags, self._fingerprints = array("B"), array("Q")
        self._cell_counts, self._row_cells = array("q"), array("q")
        self._words: list[Array] = []
        self._paragraphs: list[Array] = []
        self._paragraph_passages: list[Array] = []
        self._indexed_passages = 0

    def watch(self, passages: Iterable[Passage], known: Documents | None) -> Iterator[Passage]:
        """Record every passage, and pass on those of new documents."""
        for passage in passages:
            indexed = is_indexed(known, passage)
            cells = () if passage.continues or indexed else passage.metadata
            self._ids.append(passage.id or "")
            self._flags.append(passage.continues * _CONTINUES + indexed * _ALREADY_INDEXED)
            self._fingerprints.append(_fingerprint(passage, self._rules))
            self._cell_counts.append(len(cells))
            for field, value in cells:
                cell = field.replace(CELL_SEPARATOR, "") + CELL_SEPARATOR + value
                self._row_cells.append(self._cells.setdefault(cell, len(self._cells)))
            if not indexed:
                # A batch of short records would hold more metadata than text.
                yield Passage(passage.id, (), passage.text, passage.sentences, passage.continues)

    def record_batch(self, passage_words: Array, paragraphs: Array, paragraph_passages: Array) -> None:
        self._words.append(passage_words)
        self._paragraphs.append(paragraphs)
        self._paragraph_passages.append(paragraph_passages + self._indexed_passages)
        self._indexed_passages += len(passage_words)

    def write(self, folder: Path) -> StoredFile:
        flags = np.array(self._flags, np.uint8)
        new_rows = np.flatnonzero(flags & _ALREADY_INDEXED == 0)
        words = np.zeros(len(flags), np.int64)
        words[new_rows] = joined(self._words)
        arrays = {
            **Strings.of(self._ids).arrays("ids"),
            **Strings.of(self._cells).arrays("cells"),
            "flags": flags,
            "words": words,
            "fingerprints": np.array(self._fingerprints, np.uint64),
            "cell_counts": np.array(self._cell_counts, np.int64),
            "row_cells": np.array(self._row_cells, np.int64),
            "paragraphs": joined(self._paragraphs, np.uint64),
            "paragraph_rows": new_rows[joined(self._paragraph_passages)],
        }
        return write_arrays(folder, "log", arrays, scratch=True)


def _as_log(documents: Documents) -> dict[str, Array]:
    arrays = documents.arrays
    return {
        **documents.ids.strings.arrays("ids"),
        **documents.cells.strings.arrays("cells"),
        "flags": np.zeros(len(documents), np.uint8),
        "words": np.diff(documents.starts),
        "fingerprints": arrays["fingerprints"],
        "cell_counts": np.diff(arrays["cell_offsets"]),
        "row_cells": arrays["document_cells"],
        "paragraphs": np.zeros(0, np.uint64),
        "paragraph_rows": np.zeros(0, np.int64),
    }


def _note(notes: Notes, reason: str, ids: Strings, chosen: Array) -> None:
    notes.add(reason, *filter(None, ids.take(chosen[:3]).tolist()), count=len(chosen))


def _taken(strings: Strings, chosen: Array) -> Strings:
    """Metadata can be as large as the text, too large for `Strings.take`."""
    return copy_spans(strings.text, strings.offsets[chosen], strings.offsets[chosen + 1])


def _later_copies(values: Array) -> Array:
    order = np.argsort(values, kind="stable")
    return np.sort(order[1:][values[order[1:]] == values[order[:-1]]])


def merge_documents(
    folder: Path, previous: Documents | None, log_files: Sequence[StoredFile], notes: Notes
) -> StoredFile:
    """Write the table. Its bytes do not depend on how the sources were cut into parts or additions."""
    logs = [_as_log(previous)] if previous else []
    logs += [{key: values.copy() for key, values in Arrays(folder, stored).items()} for stored in log_files]

    def column(key: str, shifts: Array | None = None) -> Array:
        parts = [log[key] if shifts is None else log[key] + shifts[n] for n, log in enumerate(logs)]
        return joined(parts, parts[0].dtype if shifts is None else np.int64)

    row_ids = Strings.concatenate([Strings.load(log, "ids") for log in logs])
    flags = column("flags")
    openers = np.flatnonzero(flags & _CONTINUES == 0)
    ids, indexed = _taken(row_ids, openers), flags[openers] & _ALREADY_INDEXED > 0
    words = np.add.reduceat(column("words"), openers)
    fingerprints = np.add.reduceat(column("fingerprints"), openers)
    kept = np.flatnonzero(words)
    old_count = len(previous) if previous else 0

    id_numbers = intern_strings(ids)[0]
    versions = fingerprints + id_numbers.astype(np.uint64)
    unchanged = np.isin(versions, versions[:old_count])
    _note(notes, "documents skipped as already indexed", ids, np.flatnonzero(indexed & unchanged))
    changed = (
        "documents skipped because their id is indexed with other text (rebuild the index to update them)"
    )
    _note(notes, changed, ids, np.flatnonzero(indexed & ~unchanged))
    _note(notes, "documents without words skipped", ids, np.flatnonzero(~indexed & (words == 0)))
    ids, words, fingerprints = _taken(ids, kept), words[kept], fingerprints[kept]
    copies = _later_copies(fingerprints)
    _note(notes, "duplicate documents kept", ids, copies[copies >= old_count])
    copies = _later_copies(id_numbers[kept])
    copies = copies[(copies >= old_count) & (np.diff(ids.offsets)[copies] > 0)]
    _note(notes, "documents kept that share an id with an earlier one", ids, copies)
    extra, commonest = repeats(column("paragraphs"))
    if commonest is not None:
        row = column("paragraph_rows", offsets_of([len(log["flags"]) for log in logs]))[commonest]
        reason = "repeated paragraphs kept (--drop-repeated keeps one of each)"
        notes.add(reason, *filter(None, [row_ids[row]]), count=extra)

    tables = [Strings.load(log, "cells") for log in logs]
    cell_offsets = offsets_of(column("cell_counts"))
    starts, stops = cell_offsets[openers[kept]], cell_offsets[openers[kept] + 1]
    cell_ids, cells = intern_strings(Strings.concatenate(tables))
    document_cells = cell_ids[column("row_cells", offsets_of([len(table) for table in tables]))]
    used, document_cells = np.unique(document_cells[expand_ranges(starts, stops)], return_inverse=True)
    cells = _taken(cells, used)
    arrays = {
        "starts": offsets_of(words),
        "fingerprints": fingerprints,
        **SearchableStrings.of(ids).arrays("ids"),
        **SearchableStrings.of(cells).arrays("cells"),
        "cell_offsets": offsets_of(stops - starts),
        "document_cells": narrowed(document_cells),
    }
    return write_arrays(folder, "documents", arrays)
