"""Short runs of words under one 64-bit key each. Two runs share a key about once in 10^19 pairs."""

import numpy as np

from wordkin.arrays import Array

MOST_WORDS = 4  # in a phrase
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def extended(keys: Array, words: Array) -> Array:
    """The keys of some runs with one more word each. The key of no words is zero."""
    return ((keys ^ keys >> _HALF) + words.astype(np.uint64) + np.uint64(1)) * _MIXER


def keys_of(runs: Array) -> Array:
    """Of each row of words. A short run ends in -1."""
    keys = np.zeros(len(runs), np.uint64)
    for words in runs.T:
        keys = np.where(words >= 0, extended(keys, words), keys)
    return keys


def widths_of(runs: Array) -> Array:
    return np.count_nonzero(runs >= 0, axis=1)


def cells_of(keys: Array, table: Array) -> Array:
    """Where keys fall in a table whose size is a power of two."""
    return (keys >> np.uint64(65 - len(table).bit_length())).view(np.int64)
