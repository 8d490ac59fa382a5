"""Reads the terms that each segment leaves for the vocabulary, and writes a vocabulary that is in memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, joined, offsets_of
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import SearchableStrings, Strings
from wordkin.storage.table_kernels import group_items, intern_strings

# Not compressed, as queries read these all over.
PLAIN_ARRAYS = frozenset({"terms.heads", "segment_offsets", "segment_terms"})


class Terms(NamedTuple):
    strings: Strings
    frequencies: Array


def read_terms(folder: Path, layer: str, stored: StoredFile) -> Terms:
    """Return a copy of one segment's terms, so that the file's descriptor is given back."""
    arrays = Arrays(folder, stored)
    strings = Strings.load(arrays, layer)
    return Terms(Strings(strings.text.copy(), strings.offsets.copy()), arrays[f"{layer}.counts"].copy())


def united(tables: Sequence[Terms]) -> tuple[Terms, Array]:
    """Return the distinct terms by first appearance, and the number of each table's terms among them."""
    sizes = [len(table.strings) for table in tables]
    expected = (sum(sizes) + max(sizes, default=0)) // 2
    numbers, strings = intern_strings(Strings.concatenate([table.strings for table in tables]), expected)
    frequencies = np.zeros(len(strings), np.int64)
    np.add.at(frequencies, numbers, joined([table.frequencies for table in tables]))
    return Terms(strings, frequencies), numbers


def write_vocabulary(
    folder: Path, keys: SearchableStrings, frequencies: Array, terms: Array, sizes: list[int]
) -> StoredFile:
    """`terms` are those of each segment in turn, and `sizes` counts them."""
    place_offsets, places = group_items(terms, len(frequencies))
    arrays = {
        **keys.arrays("terms"),
        "frequencies": frequencies,
        "segment_offsets": offsets_of(sizes),
        "segment_terms": terms,
        "place_offsets": place_offsets,
        "places": places,
    }
    return write_arrays(folder, "vocabulary", arrays, compressed=arrays.keys() - PLAIN_ARRAYS)
