"""Document identity: decides which of the documents that were read are new, known or changed.

A document with its own id is known by that id, a whole file by its source, and a record without an id by its
source and content. The ids that wordkin makes up are only for display, and play no part.
"""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from wordkin.arrays import Array, distinct, locate, read_only, run_starts, scrambled, tally
from wordkin.indexing.documents.metadata_values import MetadataValues
from wordkin.indexing.documents.origins import OWN_ID, RECORD, WHOLE_FILE, Origins
from wordkin.indexing.documents.sources import Assignment, SourceFiles
from wordkin.indexing.documents.table import Candidates
from wordkin.indexing.routine_notes import ALREADY_INDEXED, RECORDS_KEPT, REPEATS_KEPT
from wordkin.options.reading import ReadingOptions
from wordkin.reading.notes import EXAMPLES_KEPT, Notes
from wordkin.storage.columns import take_strings
from wordkin.storage.strings import Strings, eight_bytes, padded
from wordkin.storage.table_kernels import hash_spans, intern_strings

_CHANGED = "documents skipped because they are indexed with other text or metadata (--replace updates them)"
_EMPTIED = "documents removed, since the sources now have no text under their id"


@dataclass(frozen=True)
class ReadRequest:
    """The files that a command reads, and the options that decide what becomes of their documents."""

    files: SourceFiles
    reading: ReadingOptions
    sheet_fields: set[str]
    replace: bool
    had_sheet: bool  # the index was built with one


@dataclass(frozen=True)
class Selection:
    """The documents that an index is to hold."""

    candidates: Candidates  # with their final ids and metadata
    order: Array  # the candidates that it holds
    origins: Origins | None  # of those
    replaced: int = 0  # old documents that give their place to a new one


def _hashes(strings: Strings, lengths: Array) -> Array:
    """Hash the first bytes of each string."""
    starts, hashes = strings.offsets[:-1].astype(np.int64), np.empty(len(strings), np.uint64)
    hash_spans(read_only(eight_bytes(padded(strings.text))), starts, starts + lengths, hashes)
    return hashes


def _kinds(ids: Strings, names: Strings, files: Array) -> Array:
    """Apply `origins.kind_of` to many documents at once."""
    lengths, name_lengths = np.diff(ids.offsets), np.diff(names.offsets)
    shared = np.minimum(lengths, name_lengths[files])
    named = (shared > 0) & (_hashes(ids, shared) == _hashes(names, name_lengths)[files])
    numbered = named & (padded(ids.text)[ids.offsets[:-1] + shared] == ord(":"))
    choices = [named & (lengths == shared), numbered | (lengths == 0)]
    return np.select(choices, [WHOLE_FILE, RECORD], OWN_ID).astype(np.uint8)


def _combined(first: Array, second: Array) -> Array:
    return scrambled(scrambled(first, 1) + second.astype(np.uint64), 2)


def _copy_numbers(values: Array) -> Array:
    """Return, for each value, how many equal ones come before it."""
    if len(distinct(values)) == len(values):  # as is usual, and far sooner found
        return np.zeros(len(values), np.int64)
    order, numbers = np.argsort(values, kind="stable"), np.empty(len(values), np.int64)
    starts = run_starts(values[order])
    numbers[order] = np.arange(len(values)) - np.repeat(starts, np.diff(starts, append=len(values)))
    return numbers


def _first_equal(old: Array, new: Array, *keys: Array) -> Array:
    """Return, for each new document, the first old one with an equal key, or -1. Earlier keys go first."""
    found = np.full(len(new), -1)
    for key in keys:
        distinct, firsts = np.unique(key[old], return_index=True)
        found[found < 0] = np.append(old[firsts], -1)[locate(distinct, key[new[found < 0]])]
    return found


def _pairs(keys: Array, old: Array, new: Array) -> tuple[Array, Array]:
    """Pair old and new documents that have equal keys, in their order."""
    numbered = (_combined(keys[some], _copy_numbers(keys[some])) for some in (old, new))
    _, first, second = np.intersect1d(next(numbered), next(numbered), return_indices=True)
    return old[first], new[second]


class _Matching:
    """The steps from the candidates to a selection. Arrays cover the index's documents and then the new."""

    def __init__(self, candidates: Candidates, request: ReadRequest, notes: Notes) -> None:
        self.candidates, self.request, self.notes = candidates, request, notes
        self.old, self.new = np.split(np.arange(len(candidates)), [candidates.old_count])
        origins, files = request.files.origins, candidates.files
        names = Strings.of(file.name for file in request.files.files)
        self.kinds = np.append(origins.kinds, _kinds(take_strings(candidates.ids, self.new), names, files))
        self.converted = np.append(origins.converted, np.zeros(len(self.new), bool))
        folders = [file.folder if file else "" for file in request.files.inputs]
        self.values = MetadataValues.of(
            candidates, origins.value_origins, origins.converted, folders, request.reading
        )
        self.texts = self._texts()
        made_up = self.kinds[self.new] != OWN_ID
        self.assignment: Assignment = request.files.assign(
            self.texts[self.old], self.texts[self.new[made_up]], files[made_up], request.replace
        )
        sources = np.array([file.source for file in self.assignment.files])[files]
        self.sources = np.append(origins.sources, sources)

    def note(self, reason: str, documents: Array) -> None:
        _note(self.notes, reason, self.candidates.ids, documents)

    def _texts(self) -> Array:
        """Return the fingerprints. A converted document that has none gets that of its likely new reading."""
        texts, ids = self.candidates.fingerprints.copy(), self.candidates.ids
        if len(unknown := self.old[texts[self.old] == 0]):
            old, new = _pairs(_combined(intern_strings(ids)[0], self.candidates.words), unknown, self.new)
            texts[old] = texts[new]
        return texts

    def _keys(self) -> Array:
        """Return a number for each document, which its other versions share."""
        keys = _combined(self.kinds, self.sources)
        self._key_own_ids(keys, *(some[self.kinds[some] == OWN_ID] for some in (self.old, self.new)))
        self._key_records(keys, *(some[self.kinds[some] == RECORD] for some in (self.old, self.new)))
        return keys

    def _key_own_ids(self, keys: Array, old: Array, new: Array) -> None:
        """Where several files share an id, a document continues that of its own file, or else its equal."""
        ids = intern_strings(self.candidates.ids)[0]
        both = np.append(old, new)
        keys[both] = _combined(keys[both], ids[both])
        earlier = _first_equal(old, new, keys, _combined(ids, self.texts), ids)
        keys[new] = np.where(earlier < 0, keys[new], keys[earlier])

    def _key_records(self, keys: Array, old: Array, new: Array) -> None:
        if not len(old) or not len(new):
            keys[new] = _combined(keys[new], new)
            return
        texts = _combined(keys, self.texts)
        contents = texts + self.values.own_hashes()
        # Equal records of a file are numbered. Those that were not even tokenized must be the known ones.
        new = new[np.argsort(~self.candidates.skipped[new], kind="stable")]
        in_file = _combined(contents[new], self.candidates.files[new - len(self.old)])
        keys[old] = _combined(contents[old], _copy_numbers(contents[old]))
        keys[new] = _combined(contents[new], _copy_numbers(in_file))
        # The metadata of a converted record may have been read by other rules, or come from a sheet.
        left = old[self.converted[old] & ~np.isin(keys[old], keys[new])], new[~np.isin(keys[new], keys[old])]
        old, new = _pairs(texts, *left)
        keys[new] = keys[old]

    def _versions(self, keys: Array, known: Array) -> Array:
        """Carry outside metadata over to the known documents, and return a hash of every version."""
        candidates, request, place = self.candidates, self.request, known - len(self.old)
        earlier = _first_equal(self.old, known, _combined(keys, self.texts), keys)
        unknown = self.converted[earlier] & (request.had_sheet | (self.kinds[earlier] == WHOLE_FILE))
        has_row = candidates.sheet_values[place] >= 0
        self.values = self.values.carried_over(
            earlier, known, unknown, has_row, request.sheet_fields, request.reading
        )
        # Which folder a file was reached through is no change, unless the file itself has moved.
        moved = known[self.assignment.moved[candidates.files[place]] & request.replace]
        versions = _combined(keys, candidates.fingerprints) + self.values.hashes(np.isin(keys, keys[moved]))
        versions += candidates.markup_hashes
        same = candidates.skipped[known] & (self.kinds[known] == RECORD)
        versions[known[same]] = versions[_first_equal(self.old, known[same], keys)]
        return versions

    def against_the_index(self) -> tuple[Array, Array]:
        """Return what takes each old document's place (itself, another or -1), and the ones to append."""
        old, new, words, keys = self.old, self.new, self.candidates.words, self._keys()
        # Two copies of an export may both bring the same new record.
        repeated = (_copy_numbers(keys[new]) > 0) & (self.kinds[new] == RECORD)
        self.note(ALREADY_INDEXED, new[repeated])
        new = new[~repeated]
        is_known = np.isin(keys[new], keys[old])
        known, places = new[is_known], old.copy()
        versions = self._versions(keys, known)
        same = np.isin(versions[known], versions[old])
        self.note(ALREADY_INDEXED, known[same])
        if not self.request.replace:
            self.note(_CHANGED, known[~same])
            return places, new[~is_known]
        outdated = old[np.isin(keys[old], keys[known]) & ~np.isin(versions[old], versions[known])]
        replaced, successors = _pairs(keys, outdated, known[~same & (words[known] > 0)])
        # Converted documents that share an id may be of files that were not read.
        spared = self.converted[outdated] & ~np.isin(keys[outdated], keys[known[~same & (words[known] == 0)]])
        places[outdated[~spared]], places[replaced] = -1, successors
        self.note(_EMPTIED, outdated[places[outdated] < 0])
        records = old[(self.kinds[old] == RECORD) & ~np.isin(keys[old], keys[known])]
        files = [file.source for file in self.assignment.files if file.name]
        self.note(RECORDS_KEPT, records[np.isin(self.sources[records], files)])
        done = np.concatenate([known[same], successors, known[words[known] == 0]])
        return places, new[~np.isin(new, done)]

    def final_ids(self, places: Array, order: Array) -> Strings:
        """Name the new documents after their sources, and keep made-up ids apart from all others."""
        ids, files, old_count = self.candidates.ids, self.candidates.files, len(self.old)
        names = [
            (read.name, final.name)
            for read, final in zip(self.request.files.files, self.assignment.files, strict=True)
        ]
        made_up = order[
            (order >= old_count) & (self.kinds[order] != OWN_ID) & (np.diff(ids.offsets)[order] > 0)
        ]
        renamed = made_up[np.array([read != final for read, final in names])[files[made_up - old_count]]]
        pairs = zip(take_strings(ids, renamed).tolist(), files[renamed - old_count].tolist(), strict=True)
        ids = _with_ids(
            ids, renamed, [names[file][1] + each.removeprefix(names[file][0]) for each, file in pairs]
        )
        records = np.flatnonzero((places >= old_count) & (self.kinds[self.old] == RECORD))
        ids = _with_ids(ids, places[records], take_strings(ids, records).tolist())

        settled = np.append(order[~np.isin(order, made_up)], made_up)
        clashing = settled[_copy_numbers(intern_strings(take_strings(ids, settled))[0]) > 0]
        if not len(clashing := clashing[np.isin(clashing, made_up)]):
            return ids
        used, free = set(take_strings(ids, order).tolist()), []
        for each in take_strings(ids, clashing).tolist():
            free.append(next(name for number in count(2) if (name := f"{each}~{number}") not in used))
            used.add(free[-1])
        return _with_ids(ids, clashing, free)


def _with_ids(ids: Strings, documents: Array, replacements: list[str]) -> Strings:
    order = np.arange(len(ids))
    order[documents] = len(ids) + np.arange(len(documents))
    return (
        take_strings(Strings.concatenate([ids, Strings.of(replacements)]), order) if len(documents) else ids
    )


def _note(notes: Notes, reason: str, ids: Strings, documents: Array) -> None:
    notes.add(reason, *filter(None, ids.take(documents[:EXAMPLES_KEPT]).tolist()), count=len(documents))


def _note_duplicates(candidates: Candidates, order: Array, notes: Notes) -> None:
    ids, fresh = candidates.ids, order >= candidates.old_count
    copies = fresh & (_copy_numbers(candidates.fingerprints[order]) > 0)
    _note(notes, "duplicate documents kept", ids, order[copies])
    shared = fresh & (np.diff(ids.offsets)[order] > 0) & (_copy_numbers(intern_strings(ids)[0][order]) > 0)
    _note(notes, "documents kept that share an id with an earlier one", ids, order[shared])
    kept = np.zeros(len(candidates), bool)
    kept[order] = True
    kept = kept.repeat(candidates.paragraph_counts)
    hashes = candidates.paragraphs[kept]
    hashes.sort()
    if len(repeats := hashes[1:][hashes[1:] == hashes[:-1]]):
        hashes, counts = tally(repeats)
        commonest = np.argmax(kept & (candidates.paragraphs == hashes[counts.argmax()]))
        example = ids[int(candidates.paragraph_counts.cumsum().searchsorted(commonest, "right"))]
        notes.add(REPEATS_KEPT, *filter(None, [example]), count=len(repeats))


def select_documents(candidates: Candidates, request: ReadRequest | None, notes: Notes) -> Selection:
    """Choose the documents that the index is to hold. Without a request, their origins stay unknown."""
    if request is None:
        return Selection(candidates, np.flatnonzero(candidates.words), None)
    matching = _Matching(candidates, request, notes)
    places, added = matching.against_the_index() if candidates.old_count else (matching.old, matching.new)
    wordless = candidates.words[added] == 0
    # Readers have already reported those with no text at all.
    matching.note("documents without words skipped", added[wordless & (candidates.fingerprints[added] != 0)])
    order, values = np.append(places[places >= 0], added[~wordless]), matching.values
    ids = matching.final_ids(places, order) if candidates.old_count else candidates.ids
    candidates = replace(candidates, ids=ids, cell_offsets=values.offsets, document_cells=values.cells)
    _note_duplicates(candidates, order, notes)
    sources, kinds, converted = matching.sources[order], matching.kinds[order], matching.converted[order]
    origins = Origins(matching.assignment.known, sources, kinds, converted, values.origins_of(order))
    return Selection(candidates, order, origins, int((places >= candidates.old_count).sum()))
