"""The inner loop that counts how each term keeps company with its neighbors."""

from typing import Any

import numpy as np
from numba import uint16, uint64

from wordkin.arrays import Array
from wordkin.compiling import inlined, kernel, lowest_bit, prefetch

_AHEAD = 8
_LINE = 16  # rows in a cache line
_OPENS = 1 << 15  # flags a word that may open a phrase among the neighbors


@inlined
def _mark(marks: Array, neighbors: Array, openers: tuple[Array, Array], on: int) -> None:
    """Give each neighbor one more than its slot, and flag the first words of phrases. Or clear all that."""
    for slot in range(len(neighbors)):
        if neighbors[slot] >= 0:
            row = uint64(neighbors[slot])
            marks[row] = (marks[row] | slot + 1) * on
            for at in range(openers[0][row], openers[0][row + uint64(1)]):
                marks[uint64(openers[1][at])] = (marks[uint64(openers[1][at])] | _OPENS) * on


@inlined
def _marked(marks: Array, rows: Array, start: Any, stop: Any) -> np.uint64:
    """A bit for each of up to 64 words. A list would be slower: a load waits for stores to unknown places."""
    bits = uint64(0)
    for step in range(stop - start):
        bits |= uint64(marks[uint64(rows[uint64(start + step)])] != 0) << uint64(step)
    return bits


@inlined
def _frame(ranks: Array, one: Any, other: Any) -> int:
    """The rank of a word that stands at both places, or -1."""
    return ranks[uint64(one)] if ranks[uint64(one)] == ranks[uint64(other)] else -1


@kernel
def count_company(
    text: tuple[Array, Array, Array],
    phrases: tuple[Array, Array, Array],
    occurrences: tuple[Array, Array, Array],
    lists: tuple[Array, tuple[Array, Array]],
    limits: tuple[int, int, int, int, int],
    found: tuple[Array, Array, Array],
) -> None:
    """For each term, a sparse row with the four counts of each neighbor, at four times its slot.

    The text is padded. `ranks` has -1 for an unranked word, and `rows` one past the last term for a word
    that is none. Phrases ascend by start, and `earlier` counts those that start before each position.
    """
    ranks, rows, sentences = text
    earlier, phrase_ends, phrase_rows = phrases
    offsets, positions, extents = occurrences
    neighbors, openers = lists
    closest, near, far, function_words, longest = limits
    found_offsets, contexts, counts = found
    marks, tallies = np.zeros(len(neighbors) + 1, np.uint16), np.zeros((neighbors.shape[1] + 1, 4), np.uint32)
    size = 0
    for term in range(len(neighbors)):
        if offsets[term] < offsets[term + 1]:
            _mark(marks, neighbors[term], openers, 1)
            for at in range(offsets[term], offsets[term + 1]):
                coming = positions[uint64(min(at + _AHEAD, len(positions) - 1))]
                for step in range(-far, far + _LINE, _LINE):
                    prefetch(rows, coming + step)
                start = np.int64(positions[uint64(at)])
                end, lowest = start + extents[uint64(term)], start - far - longest + 1
                before, after = (
                    _marked(marks, rows, lowest, start),
                    _marked(marks, rows, end + 1, end + far + 1),
                )
                while before | after:
                    if before:
                        first, before = lowest + np.int64(lowest_bit(before)), before & before - uint64(1)
                    else:
                        first, after = end + 1 + np.int64(lowest_bit(after)), after & after - uint64(1)
                    mark, last, span, stop = marks[uint64(rows[uint64(first)])], first, 0, 0
                    if mark & _OPENS:
                        span, stop = earlier[uint64(first)], earlier[uint64(first + 1)]
                    while True:  # the word itself, and then each phrase that starts with it
                        slot, left, right = (
                            uint64(mark & uint16(_OPENS - 1)),
                            min(end, last),
                            max(start, first),
                        )
                        if right - left > near:
                            tallies[slot, 3] += right - left <= far
                        elif slot and right - left >= closest and sentences[left] == sentences[right]:
                            frame = max(_frame(ranks, start - 1, first - 1), _frame(ranks, end + 1, last + 1))
                            tallies[slot, 0] += 1
                            tallies[slot, 1] += frame >= 0
                            tallies[slot, 2] += frame >= function_words
                        if span == stop:
                            break
                        mark, last, span = marks[uint64(phrase_rows[span])], phrase_ends[span], span + 1
            _mark(marks, neighbors[term], openers, 0)
            for slot in range(1, len(tallies)):
                if tallies[slot, 0] | tallies[slot, 3]:
                    for count in range(4):
                        contexts[size], counts[size] = 4 * slot - 4 + count, tallies[slot, count]
                        size += tallies[slot, count] > 0
                        tallies[slot, count] = 0
        found_offsets[term + 1] = size
