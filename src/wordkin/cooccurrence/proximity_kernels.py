"""The inner loop that counts, in a build, how often each term stands near each of its candidates."""

import numpy as np
from numba import boolean, int64, uint16, uint64

from wordkin.arrays import Array
from wordkin.compiling import helper, kernel, lowest_bit, prefetch
from wordkin.cooccurrence.count_kernels import NO_RANK, TAG_BITS, TAGS

_AHEAD = 4
_LINE = 16  # words in a cache line
_OPENS = 1 << 15  # flags a word that may open a phrase among the neighbors


@helper
def _mark(marks: Array, neighbors: Array, term: int, openers: tuple[Array, Array], on: bool) -> None:
    """Give each neighbor one more than its slot, and flag the first words of phrases. Or clear all that."""
    for slot in range(neighbors.shape[1]):
        if neighbors[term, slot] >= 0:
            row = uint64(neighbors[term, slot])
            marks[row] = (marks[row] | slot + 1) * on
            if len(openers[1]):
                for at in range(openers[0][row], openers[0][row + uint64(1)]):
                    marks[uint64(openers[1][at])] = (marks[uint64(openers[1][at])] | _OPENS) * on


@helper
def _marked(marks: Array, words: Array, start: int, stop: int) -> np.uint64:
    """Return a bit for each of up to 64 words, set where it is marked. A list of them would be slower."""
    bits, last = uint64(0), uint64(len(marks) - 1)
    for at in range(stop - 1, start - 1, -1):
        bits += bits + uint64(marks[min(uint64(words[uint64(at)] >> TAG_BITS), last)] != 0)
    return bits


@helper
def _frame(words: Array, one: int, other: int) -> int:
    """Return the rank of a word that stands at both places, or -1."""
    rank = int64(words[uint64(one)] >> TAG_BITS & NO_RANK)
    return rank if rank == words[uint64(other)] >> TAG_BITS & NO_RANK and rank != NO_RANK else -1


@helper
def _any_bit(bits: Array, start: int, length: int) -> bool:
    """Whether any of 1 to 63 successive bits is set."""
    word, shift = uint64(start >> 6), uint64(start & 63)
    run = bits[word] >> shift | bits[word + uint64(1)] << uint64(1) << uint64(63) - shift
    return bool(run << uint64(64 - length) != 0)


@kernel
def count_proximity(
    text: tuple[Array, Array],
    phrases: tuple[Array, ...],
    occurrences: tuple[Array, ...],
    lists: tuple[Array, tuple[Array, Array]],
    limits: tuple[int, int, int, int, int],
    room: tuple[Array, Array],
    found: tuple[Array, ...],
) -> None:
    """Write a sparse row for each term, with the four counts of each neighbor, at four times its slot.

    `room` has a mark for each term and one for all other words, and the tallies of each slot.
    """
    words, document_starts = text
    phrase_index, phrase_starts, phrase_ends, phrase_rows = phrases
    offsets, positions, extents = occurrences
    neighbors, openers = lists
    closest, near, far, function_words, longest = limits
    marks, tallies = room
    found_offsets, contexts, counts = found
    size, before_phrase = 0, longest - 1 if len(phrase_starts) else 0
    for term in range(len(neighbors)):
        if offsets[term] < offsets[term + 1]:
            _mark(marks, neighbors, term, openers, boolean(True))
            for at in range(offsets[term], offsets[term + 1]):
                coming = positions[uint64(min(at + _AHEAD, len(positions) - 1))]
                for step in range(-far - before_phrase, far + _LINE, _LINE):
                    prefetch(words, coming + step)
                prefetch(document_starts, coming >> 6)
                start = int64(positions[uint64(at)])
                end, lowest = start + extents[uint64(term)], start - far - before_phrase
                before = _marked(marks, words, lowest, start)
                after = _marked(marks, words, end + 1, end + far + 1)
                while before | after:
                    if before:
                        first, before = lowest + int64(lowest_bit(before)), before & before - uint64(1)
                    else:
                        first, after = end + 1 + int64(lowest_bit(after)), after & after - uint64(1)
                    mark = marks[uint64(min(words[uint64(first)] >> TAG_BITS, len(marks) - 1))]
                    last, span = first, len(phrase_starts)
                    if mark & _OPENS:
                        span = int64(phrase_index[first >> 6])
                        while span < len(phrase_starts) and phrase_starts[span] < first:
                            span += 1
                    while True:  # the word itself, and then each phrase that starts with it
                        slot, left, right = (
                            uint64(mark & uint16(_OPENS - 1)),
                            min(end, last),
                            max(start, first),
                        )
                        if right - left > near:
                            if right - left <= far:
                                tallies[slot, 3] += not _any_bit(document_starts, left + 1, right - left)
                        elif right - left >= closest and not (words[left] ^ words[right]) & TAGS - 1:
                            frame = max(_frame(words, start - 1, first - 1), _frame(words, end + 1, last + 1))
                            tallies[slot, 0] += 1
                            tallies[slot, 1] += frame >= 0
                            tallies[slot, 2] += frame >= function_words
                        if span == len(phrase_starts) or phrase_starts[span] != first:
                            break
                        mark, last, span = marks[phrase_rows[span]], int64(phrase_ends[span]), span + 1
            _mark(marks, neighbors, term, openers, boolean(False))
            for slot in range(1, len(tallies)):
                if tallies[slot, 0] | tallies[slot, 3]:
                    for count in range(4):
                        contexts[size], counts[size] = 4 * slot - 4 + count, tallies[slot, count]
                        size += tallies[slot, count] > 0
                        tallies[slot, count] = 0
        found_offsets[term + 1] = size
