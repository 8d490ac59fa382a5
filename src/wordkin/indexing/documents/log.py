"""Logs the documents of one part of the sources as they are read."""

import shlex
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from wordkin.arrays import Array, joined, offsets_of
from wordkin.indexing.documents.shingle_kernels import Shingles
from wordkin.indexing.documents.structures import markup_hash, tag_log
from wordkin.indexing.segments.stream import StreamMarkup
from wordkin.lookup.documents import CELL_SEPARATOR
from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Bundle, Passage
from wordkin.reading.formats.annotated.token_table import sentences_of
from wordkin.reading.formats.structure_tags import ParsedTags
from wordkin.reading.notes import Notes
from wordkin.storage.columns import Column, take_strings
from wordkin.storage.files import StoredFile, write_arrays
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_strings
from wordkin.workers.memory_budget import ShortageError, format_size

MEMORY_PER_LOG_BYTE = 4
_BULKY_BYTES = 2_000
CONTINUES, SKIPPED = 1, 2
# A compressed file is one part, however large. So its rows go to disk as they come.
_SPILL_BYTES = 16 << 20
_TAGS_AT_ONCE = 1 << 16
_STRING_BYTES = 100  # what Python takes for a string, beyond its characters


def fingerprint_of(passage: Passage) -> int:
    """Hash a passage. A document's fingerprint is the sum of these, whichever parts read them."""
    if passage.fingerprint is not None:
        return passage.fingerprint
    if passage.sentences:
        return sentences_of(passage).fingerprint
    return xxhash.xxh3_64_intdigest(passage.text) if passage.text else 0


def cell_of(field: str, value: str) -> str:
    return field.replace(CELL_SEPARATOR, "") + CELL_SEPARATOR + value


class _BulkyFields:
    """Watches for metadata that is as long as a text, such as a page's HTML beside its words."""

    def __init__(self, spare_memory: int) -> None:
        self._room = spare_memory // MEMORY_PER_LOG_BYTE
        self._sizes, self._counts = Counter[str](), Counter[str]()

    def add(self, field: str, size: int) -> None:
        """Refuse as soon as the long values alone could not be merged."""
        self._sizes[field] += size
        self._counts[field] += 1
        if self._sizes.total() > self._room:
            field, size = self._sizes.most_common(1)[0]
            raise ShortageError(
                f"The metadata field {field!r} holds {format_size(size)} in its first "
                f"{self._counts[field]:,} long values, which is more than --memory has room for. "
                f"Leave it out with {_drop_flag(field)}, or raise --memory to {MEMORY_PER_LOG_BYTE + 1} "
                "times the size of all the metadata."
            )

    def report(self, notes: Notes) -> None:
        for field, count in self._counts.items():
            notes.add(
                f"bulky values kept in the field {field!r} ({_drop_flag(field)} leaves it out)", count=count
            )


def _drop_flag(field: str) -> str:
    return f"--drop-field {shlex.quote(field)}"


class _Rows(NamedTuple):
    ids: Strings
    cells: Strings
    fingerprints: Array
    cell_counts: Array
    row_cells: Array


class DocumentLog:
    """Collects the id, metadata, fingerprint and markup of each passage of a part."""

    def __init__(self, folder: Path, room: int, reading: ReadingOptions) -> None:
        self._folder, self._reading = folder, reading
        self.bulk = _BulkyFields(room)
        self._spills: list[StoredFile] = []
        self._flags, self._files, self._sheet_values = array("B"), array("i"), array("i")
        self._words: list[Array] = []
        self._shingles: list[Shingles] = []
        self._paragraphs: list[Array] = []
        self._paragraph_counts: list[Array] = []
        self._indexed_passages = self._skipped_passages = self._held = 0
        self._markup_hashes: dict[int, int] = {}  # by row
        self._tag_passages: list[Array] = []
        self._held_tags: list[tuple[int, str]] = []  # of raw text, each with its passage
        self._held_rows: list[_Rows] = []
        self._start_rows()

    def _start_rows(self) -> None:
        self._ids: list[str] = []
        self._cells: dict[str, int] = {}
        self._fingerprints, self._cell_counts, self._row_cells = array("Q"), array("q"), array("i")

    def _close_rows(self) -> None:
        """Append the rows that came one by one to those of the bundles."""
        if self._ids or not self._held_rows:
            numbers = map(np.array, (self._fingerprints, self._cell_counts, self._row_cells))
            self._held_rows.append(_Rows(Strings.of(self._ids), Strings.of(self._cells), *numbers))
            self._start_rows()

    def _spill(self) -> None:
        self._close_rows()
        ids, tables, fingerprints, counts, rows = zip(*self._held_rows, strict=True)
        numbers, cells = intern_strings(Strings.concatenate(tables))
        shifts = offsets_of(list(map(len, tables))).tolist()
        arrays = {
            **Strings.concatenate(ids).arrays("ids"),
            **cells.arrays("cells"),
            "fingerprints": joined(list(fingerprints), np.uint64),
            "cell_counts": joined(list(counts)),
            "row_cells": joined(
                [numbers[at:].take(row) for at, row in zip(shifts, rows, strict=False)], np.int32
            ),
        }
        self._spills.append(write_arrays(self._folder, "rows", arrays, scratch=True))
        if self._held_tags:
            passages, tags = zip(*self._held_tags, strict=True)
            self._log_tags(StreamMarkup(np.array(passages), np.zeros(len(tags), np.int64), Column.of(tags)))
        self._held_rows, self._held_tags, self._held = [], [], 0

    def _log_tags(self, markup: StreamMarkup) -> None:
        for start in range(0, len(markup.passages), _TAGS_AT_ONCE):
            some, options = slice(start, start + _TAGS_AT_ONCE), self._reading
            tags = ParsedTags.of(markup.tags.take(some)).kept(options.keep_field, options.drop_field)
            arrays = tag_log(tags, markup.offsets[some])
            self._spills.append(write_arrays(self._folder, "tags", arrays, scratch=True))
        self._tag_passages.append(markup.passages)

    def _add_markup(self, passage: Passage, skipped: bool) -> None:
        if hashed := markup_hash(passage):
            self._markup_hashes[len(self._flags)] = hashed
        if skipped:
            self._skipped_passages += 1
        elif passage.markup:
            self._held_tags += [(len(self._flags) - self._skipped_passages, tag) for tag in passage.markup]
            self._held += sum(_STRING_BYTES + len(tag) for tag in passage.markup)

    def _add_bundle(self, bundle: Bundle, files: int | Array) -> None:
        self._close_rows()
        cells, count = bundle.cells, len(bundle.texts)
        fingerprints = np.fromiter(map(xxhash.xxh3_64_intdigest, bundle.texts), np.uint64, count)
        self._held_rows.append(_Rows(bundle.ids, cells, fingerprints, bundle.cell_counts, bundle.row_cells))
        self._flags.frombytes(bytes(count))
        self._files.frombytes(np.full(count, files, np.intc).tobytes())
        self._sheet_values.frombytes(np.full(count, -1, np.intc).tobytes())
        self._held += (
            len(bundle.ids.text) + len(cells.text) + 8 * (len(cells) + len(bundle.row_cells) + 3 * count)
        )
        for cell in take_strings(cells, np.flatnonzero(np.diff(cells.offsets) > _BULKY_BYTES)).tolist():
            field, _, value = cell.partition(CELL_SEPARATOR)
            if len(value) > _BULKY_BYTES:
                self.bulk.add(field, len(value))

    def _add(self, passage: Passage, skipped: bool) -> None:
        metadata = () if passage.continues else passage.metadata
        self._add_markup(passage, skipped)
        self._ids.append(passage.id or "")
        self._flags.append(passage.continues * CONTINUES + skipped * SKIPPED)
        self._files.append(int(passage.file))
        self._sheet_values.append(passage.sheet_values)
        self._fingerprints.append(fingerprint_of(passage))
        self._cell_counts.append(len(metadata))
        self._held += _STRING_BYTES + 8 * len(metadata)
        for field, value in metadata:
            cell = cell_of(field, value)
            if (number := self._cells.get(cell)) is None:
                number = self._cells[cell] = len(self._cells)
                self._held += _STRING_BYTES + len(cell)
                if len(value) > _BULKY_BYTES:
                    self.bulk.add(field, len(value))
            self._row_cells.append(number)

    def watch(self, passages: Iterable[tuple[Passage, bool]]) -> Iterator[Passage]:
        """Record every passage, and pass on those that are not to be skipped."""
        for passage, skipped in passages:
            if bundle := passage.bundle:
                self._add_bundle(bundle, passage.file)
            else:
                self._add(passage, skipped)
            if self._held > _SPILL_BYTES:
                self._spill()
            # A batch of short records would hold more metadata than text.
            if bundle:
                yield Passage(None, (), bundle=bundle._replace(cells=Strings.of([]), row_cells=np.empty(0)))
            elif not skipped:
                yield Passage(passage.id, (), passage.text, passage.sentences, passage.continues)

    def record_markup(self, markup: StreamMarkup) -> None:
        """Record the tags among the tokens of the batch that is recorded next."""
        self._log_tags(markup._replace(passages=markup.passages + self._indexed_passages))

    def record_batch(
        self, passage_words: Array, shingles: Shingles, paragraphs: Array, paragraph_passages: Array
    ) -> None:
        self._words.append(passage_words)
        self._shingles.append(shingles)
        self._paragraphs.append(paragraphs)
        self._paragraph_counts.append(np.bincount(paragraph_passages, minlength=len(passage_words)))
        self._indexed_passages += len(passage_words)

    def write(self) -> dict[str, StoredFile]:
        self._spill()
        flags = np.array(self._flags, np.uint8)
        new_rows = np.flatnonzero(flags & SKIPPED == 0)
        words, shingle_counts = np.zeros(len(flags), np.int64), np.zeros(len(flags), np.int32)
        words[new_rows] = joined(self._words)
        shingle_counts[new_rows] = joined([each.counts for each in self._shingles])
        paragraph_counts = np.zeros(len(flags), np.int32)
        paragraph_counts[new_rows] = joined(self._paragraph_counts)
        markup_hashes = np.zeros(len(flags), np.uint64)
        markup_hashes[list(self._markup_hashes)] = np.array(list(self._markup_hashes.values()), np.uint64)
        arrays: dict[str, Array] = {
            "flags": flags,
            "files": np.array(self._files, np.int32),
            "sheet_values": np.array(self._sheet_values, np.int32),
            "words": words,
            "shingles": joined([each.hashes for each in self._shingles], np.uint32),
            "shingle_counts": shingle_counts,
            "paragraphs": joined(self._paragraphs, np.uint64),
            "paragraph_counts": paragraph_counts,
            "markup_hashes": markup_hashes,
            "tag_rows": new_rows[joined(self._tag_passages)],
        }
        files = {f"log-rows-{number}": stored for number, stored in enumerate(self._spills)}
        return files | {"log": write_arrays(self._folder, "log", arrays, scratch=True)}


def log_files(files: Mapping[str, StoredFile]) -> list[StoredFile]:
    """Return the files that a part's `DocumentLog` wrote, in order."""
    return [stored for name, stored in files.items() if name.startswith("log")]
