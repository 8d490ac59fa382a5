"""Decides which of the documents that were read join an index, and which old ones they replace."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.indexing.cleaning import repeats
from wordkin.indexing.document_writing import Candidates
from wordkin.indexing.remarks import ALREADY_INDEXED, REPEATS_KEPT
from wordkin.reading.notes import EXAMPLES_KEPT, Notes
from wordkin.storage.table_kernels import intern_strings

_CHANGED = (
    "documents skipped because their id is indexed with other text or metadata (--replace updates them)"
)


@dataclass(frozen=True)
class Admission:
    order: Array  # the candidates that the index will hold
    replaced: int = 0  # old documents that give their place to a new one


def _scrambled(numbers: Array) -> Array:
    """Spread over 64 bits, so that sums of different numbers differ."""
    bits = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift in (32, 29):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(0xBF58476D1CE4E5B9)
    return bits


def _versions(candidates: Candidates, id_numbers: Array) -> Array:
    """A hash of each document's id, text and metadata."""
    sums = np.append(np.uint64(0), np.cumsum(_scrambled(2 * candidates.document_cells.astype(np.int64))))
    metadata = np.diff(sums[candidates.cell_offsets])
    return candidates.fingerprints + metadata + _scrambled(2 * id_numbers.astype(np.int64) + 1)


def _copy_numbers(values: Array) -> Array:
    """For each value, how many equal ones come before it."""
    order, numbers = np.argsort(values, kind="stable"), np.empty(len(values), np.int64)
    starts = run_starts(values[order])
    numbers[order] = np.arange(len(values)) - np.repeat(starts, np.diff(starts, append=len(values)))
    return numbers


def _successors(id_numbers: Array, outdated: Array, changed: Array) -> Array:
    """The new document for each outdated one, or -1. Several of one id are paired in their order."""
    keys = [
        id_numbers[some].astype(np.int64) << 32 | _copy_numbers(id_numbers[some])
        for some in (outdated, changed)
    ]
    _, old, new = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    successors = np.full(len(outdated), -1)
    successors[old] = changed[new]
    return successors


def admit(candidates: Candidates, replace: bool, notes: Notes) -> Admission:
    ids, old_count = candidates.ids, candidates.old_count

    def note(reason: str, chosen: Array) -> None:
        notes.add(reason, *filter(None, ids.take(chosen[:EXAMPLES_KEPT]).tolist()), count=len(chosen))

    id_numbers, named = intern_strings(ids)[0], np.diff(ids.offsets) > 0
    old, new = np.arange(old_count), np.arange(old_count, len(candidates))
    admitted, replaced = np.ones(len(candidates), bool), 0
    if old_count:
        versions = _versions(candidates, id_numbers)
        known = new[named[new] & np.isin(id_numbers[new], id_numbers[old])]
        same = np.isin(versions[known], versions[old])
        note(ALREADY_INDEXED, known[same])
        admitted[known[same] if replace else known] = False
        if replace:
            outdated = old[
                np.isin(id_numbers[old], id_numbers[known]) & ~np.isin(versions[old], versions[known])
            ]
            changed = known[~same & (candidates.words[known] > 0)]
            old[outdated] = successors = _successors(id_numbers, outdated, changed)
            note(
                "documents removed, since their id has fewer documents with words than it had",
                outdated[successors < 0],
            )
            old, replaced = old[old >= 0], int((successors >= 0).sum())
            admitted[successors[successors >= 0]] = False
        else:
            note(_CHANGED, known[~same])
    new = new[admitted[new]]
    note("documents without words skipped", new[candidates.words[new] == 0])
    order = np.append(old, new[candidates.words[new] > 0])

    fresh = order >= old_count
    note("duplicate documents kept", order[fresh & (_copy_numbers(candidates.fingerprints[order]) > 0)])
    shared = fresh & named[order] & (_copy_numbers(id_numbers[order]) > 0)
    note("documents kept that share an id with an earlier one", order[shared])
    paragraphs = np.flatnonzero(np.isin(candidates.paragraph_documents, order))
    extra, commonest = repeats(candidates.paragraphs[paragraphs])
    if commonest is not None:
        example = ids[candidates.paragraph_documents[paragraphs[commonest]]]
        notes.add(REPEATS_KEPT, *filter(None, [example]), count=extra)
    return Admission(order, replaced)
