"""The `check` command: verifies every checksum, and then that the files agree with each other."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.options.shared import UNITS
from wordkin.results import Result, Table, View, counted
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import Arrays, DamagedIndexError, StoredFile, verify
from wordkin.workers.memory_budget import format_size

_FILES_NAMED = 10
_ROWS_AT_ONCE = 1 << 14


@dataclass(frozen=True, repr=False)
class Check(Result):
    status: str  # always "ok": damage is an error
    files: int
    size: int
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)

    def _view(self) -> View:
        checked = f"{counted(self.files, 'file')} ({format_size(self.size)})"
        return View(f"OK: {checked} match their checksums and agree with each other.")

    def _records(self) -> Table:
        return Table(("status", "files", "size"), [(self.status, self.files, self.size)])


def _check_sums(index: Index, files: list[StoredFile]) -> None:
    damaged: list[DamagedIndexError] = []
    for stored in files:
        try:
            verify(index.folder, stored)
        except DamagedIndexError as error:
            damaged.append(error)
        except OSError as error:
            raise WordkinError(f"Cannot read {index.folder / stored.name}: {error.strerror}.") from error
    if damaged:
        (path, problem), *others = (error.args for error in damaged)
        named = [f"{other.name} {why}" for other, why in others[: _FILES_NAMED - 1]]
        rest = len(others) - len(named)
        raise DamagedIndexError(path, "; ".join([problem, *named, *[f"and {rest:,} more"] * bool(rest)]))


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


@contextmanager
def _blaming(index: Index, stored: StoredFile) -> Iterator[None]:
    """Report a failed check as damage to this file."""
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        raise DamagedIndexError(index.folder / stored.name, f"is inconsistent ({error})") from error


def _covers(offsets: Array, end: int) -> bool:
    """Tell whether offsets ascend from 0 to `end`."""
    return bool(offsets[0] == 0 and offsets[-1] == end and (offsets[1:] >= offsets[:-1]).all())


def _term_counts(index: Index, number: int, unit: str) -> Array:
    """Count a segment's terms, and check that its postings agree with its text."""
    entry = index.manifest.segments[number]
    segment = Segment(Arrays(index.folder, entry.file), entry.words)  # what it decodes is not kept
    counts = segment.frequencies(unit).astype(np.int64)
    _require(counts.sum() == segment.words, "its length is not the manifest's")
    terms, by_word = np.arange(len(counts), dtype=np.int32), segment.terms(unit, slice(None))
    listed = by_word[segment.postings(unit).of_each(terms)]
    _require(np.array_equal(listed, terms.repeat(counts)), "its positions and words differ")
    starts = segment.sentence_starts
    _require((starts[1:] >= starts[:-1]).all() and (starts < segment.words).all(), "bad sentence borders")
    return counts


def _check_unit(index: Index, unit: str) -> None:
    stored = index.manifest.vocabularies[unit]
    with _blaming(index, stored):
        vocabulary = index.vocabulary(unit)
        frequencies = np.zeros(len(vocabulary), np.int64)
        for number, entry in enumerate(index.manifest.segments):
            with _blaming(index, entry.file):
                counts = _term_counts(index, number, unit)
            frequencies[vocabulary.of_segment(number)] += counts
        _require(np.array_equal(frequencies, vocabulary.frequencies), "its counts are not the segments'")


def _check_thesaurus(index: Index, name: str) -> None:
    entry = index.manifest.thesauri[name]
    with _blaming(index, entry.files["terms"]):
        thesaurus = Thesaurus(index, name)
        _require(len(thesaurus) == entry.facts["terms"], "its length is not the manifest's")
    if not len(thesaurus):
        return
    starts = range(0, len(thesaurus), _ROWS_AT_ONCE)
    parts = [slice(start, min(start + _ROWS_AT_ONCE, len(thesaurus))) for start in starts]
    with _blaming(index, entry.files["vectors"]):
        rows = thesaurus.vectors.rows
        widest = max(rows.span(part.start, part.stop).contexts.max(initial=0) for part in parts)
        _require(len(rows) == len(thesaurus) and widest < thesaurus.width, "its rows do not fit the terms")
    with _blaming(index, entry.files["neighbors"]):
        neighbors = thesaurus.neighbor_rows
        known = all(neighbors[part].max(initial=0) < len(thesaurus) for part in parts)
        _require(len(neighbors) == len(thesaurus) and known, "its neighbors do not fit the terms")


def _check_corpus(index: Index) -> None:
    manifest = index.manifest
    for unit in UNITS:
        if unit in manifest.vocabularies:
            _check_unit(index, unit)
    with _blaming(index, manifest.documents):
        _require(_covers(index.documents.starts, index.words), "its documents do not cover the words")
        if index.documents.kinds:
            starts, stops = index.documents.structures()[:2]
            inside = (starts < stops) & (stops <= index.document_bounds(starts)[1])
            _require(inside.all() and (starts[1:] >= starts[:-1]).all(), "its parts do not fit the documents")


def check(index: Index) -> Check:
    files = list(dict.fromkeys(index.manifest.files()))
    _check_sums(index, files)
    _check_corpus(index)
    for name in index.manifest.thesauri:
        _check_thesaurus(index, name)
    return Check("ok", len(files), sum(stored.size for stored in files), (), index.provenance())
