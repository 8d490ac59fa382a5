"""The inner loops that list the n-grams which may be phrases, and sift out the rare ones."""

import numpy as np
from numba import uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel, prefetch
from wordkin.cooccurrence.ngrams import MIXER

_AHEAD = 16  # keys between asking for a cell and reading it
_HALF, _ONE = np.uint64(32), np.uint64(1)


@kernel
def list_candidates(
    words: Array, pauses: Array, edges: Array, longest: int, keys: Array, places: Array
) -> int:
    """List the n-grams that hold no pause and no word 0, and start and end in `edges`. Return their number.

    A key is that of `ngrams.keys_of`, and a place is a start times eight, plus the width.
    """
    size = uint64(0)
    for start in range(len(words)):
        if edges[uint64(words[start])]:
            key, last = (uint64(words[start]) + _ONE) * MIXER, uint64(start)
            for width in range(2, longest + 1):
                if pauses[last] or not words[last + _ONE]:
                    break
                last += _ONE
                key = (uint64(words[last]) + _ONE + (key >> _HALF ^ key)) * MIXER
                keys[size], places[size] = key, start * 8 + width
                size += uint64(edges[uint64(words[last])])
    return int(size)


@kernel
def tally_keys(keys: Array, shift: int, table: Array) -> None:
    """Count each key in the cell that its high bits name, up to 255."""
    for at in range(len(keys)):
        prefetch(table, keys[min(at + _AHEAD, len(keys) - 1)] >> uint64(shift))
        cell = keys[at] >> uint64(shift)
        table[cell] += table[cell] < 255
