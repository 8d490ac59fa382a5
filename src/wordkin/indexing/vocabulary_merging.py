"""Merges the term tables of new segments into a corpus-level vocabulary."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, joined, offsets_of
from wordkin.indexing.table_kernels import group_items, intern_strings
from wordkin.lookup.vocabulary import Vocabulary
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import SearchableStrings, Strings
from wordkin.workers.budget import Budget

_LEAST_GROUP = 2_000_000
# Measured: sorting the terms takes the most. A place is one term in one segment.
_MEMORY_PER_TERM, _MEMORY_PER_TERM_BYTE, _MEMORY_PER_PLACE = 120, 4, 12


def merge_vocabulary(
    folder: Path, layer: str, previous: Vocabulary | None, term_files: Sequence[StoredFile], budget: Budget
) -> StoredFile:
    terms = previous.keys.strings if previous else Strings.of([])
    frequencies = previous.frequencies if previous else np.zeros(0, np.int64)
    segment_terms = [previous.arrays["segment_terms"]] if previous else []
    sizes = np.diff(previous.arrays["segment_offsets"]).tolist() if previous else []
    group: list[Strings] = []
    counts: list[Array] = []
    waiting = 0
    for number, stored in enumerate(term_files, 1):
        arrays = Arrays(folder, stored)
        table = Strings.load(arrays, layer)
        # Copies, so that the file's descriptor is given back.
        group.append(Strings(table.text.copy(), table.offsets.copy()))
        counts.append(arrays[f"{layer}.counts"].copy())
        sizes.append(len(table))
        waiting += len(table)
        # A group as large as the vocabulary keeps both time and memory in step with the corpus.
        if waiting >= max(len(terms), _LEAST_GROUP) or number == len(term_files):
            ids, terms = intern_strings(Strings.concatenate([terms, *group]), len(terms) + waiting // 2)
            segment_terms.append(ids[len(frequencies) :].copy())
            frequencies = np.pad(frequencies, (0, len(terms) - len(frequencies)))
            np.add.at(frequencies, segment_terms[-1], joined(counts))
            group, counts, waiting = [], [], 0
            need = _MEMORY_PER_TERM * len(terms) + _MEMORY_PER_TERM_BYTE * len(terms.text)
            budget.require(
                need + _MEMORY_PER_PLACE * sum(sizes), f"a vocabulary of {len(terms):,} terms or more"
            )
    all_terms = joined(segment_terms, np.int32)
    place_offsets, places = group_items(all_terms, len(terms))
    merged = {
        **SearchableStrings.of(terms).arrays("terms"),
        "frequencies": frequencies,
        "segment_offsets": offsets_of(sizes),
        "segment_terms": all_terms,
        "place_offsets": place_offsets,
        "places": places,
    }
    return write_arrays(folder, "vocabulary", merged)
