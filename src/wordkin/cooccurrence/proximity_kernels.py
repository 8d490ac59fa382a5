"""The inner loops that count, in a build, how often each term stands near each of its candidates."""

import numpy as np
from numba import int64, uint16, uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import helper, kernel, lowest_bit, prefetch
from wordkin.cooccurrence.count_kernels import NO_RANK, TAG_BITS, TAGS
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.proximity import FAR

SIEVE_SIZE = 1 << 16
_AHEAD = 8
_LINE = 16  # words in a cache line
_BEFORE, _AFTER = 44, 40  # the words looked at. As constants, they let the loops be unrolled
assert _BEFORE >= FAR + MOST_WORDS - 1 and _AFTER >= FAR
_OPENS, _FOLLOWS = 1 << 31, 1 << 30  # flag the first and the second word of a phrase among the candidates


@helper
def _mark(
    room: tuple[Array, ...], candidates: Array, openings: tuple[int, Array, Array], on: np.int64
) -> None:
    """Give each candidate one more than its slot, and flag the words that open a phrase. Or clear that."""
    marks, sieve, _ = room
    word_rows, offsets, ranks = openings
    for slot in range(len(candidates)):
        row = candidates[slot]
        if row >= 0:
            marks[uint64(row)] = (marks[uint64(row)] | slot + 1) * on
            if row < word_rows:
                sieve[uint16(row)] = on
                continue
            for at in range(offsets[row - word_rows], offsets[row - word_rows + 1]):
                sieve[uint16(ranks[at, 0])] = on
                for place, flag in enumerate((_OPENS, _FOLLOWS)):
                    word = min(ranks[at, place], len(marks) - 1)
                    marks[word] = (marks[word] | flag) * on


@helper
def _sifted(sieve: Array, words: Array, start: int, length: int) -> np.uint64:
    """Return a bit for each of up to 64 words, set where it may be marked. A list of them would be slower."""
    bits = uint64(0)
    for group in range(length - 4, -1, -4):
        four = uint64(0)
        for lane in range(3, -1, -1):
            four += four + uint64(sieve[uint16(words[uint64(start + group + lane)] >> TAG_BITS)])
        bits = bits << uint64(4) | four
    return bits


@helper
def _mark_at(marks: Array, words: Array, position: np.int64) -> np.uint32:
    return uint32(marks[min(uint64(words[uint64(position)] >> TAG_BITS), uint64(len(marks) - 1))])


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
    lists: tuple[Array, tuple[int, Array, Array]],
    limits: tuple[int, int, int, int],
    room: tuple[Array, ...],
    found: tuple[Array, ...],
) -> None:
    """Write a sparse row for each term, with the four counts of each candidate, at four times its slot.

    `room` has a mark for each term and one for all other words, a sieve that flags the low bits of the
    marked ranks and so fits in the fastest cache, and the tallies of each slot.
    """
    words, document_starts = text
    phrase_index, phrase_starts, phrase_ends, phrase_rows = phrases
    offsets, positions, extents = occurrences
    candidates, openings = lists
    closest, near, far, function_words = limits
    marks, sieve, tallies = room
    found_offsets, contexts, counts = found
    size = 0
    for term in range(len(candidates)):
        if offsets[term] < offsets[term + 1]:
            _mark(room, candidates[term], openings, int64(1))
            for at in range(offsets[term], offsets[term + 1]):
                coming = positions[uint64(min(at + _AHEAD, len(positions) - 1))]
                for step in range(-_BEFORE, _AFTER + _LINE, _LINE):
                    prefetch(words, coming + min(step, _AFTER))
                prefetch(document_starts, coming >> 6)
                start = int64(positions[uint64(at)])
                end = start + extents[uint64(term)]
                before = _sifted(sieve, words, start - _BEFORE, _BEFORE)
                after = _sifted(sieve, words, end + 1, _AFTER)
                while before | after:
                    if before:
                        first, before = (
                            start - _BEFORE + int64(lowest_bit(before)),
                            before & before - uint64(1),
                        )
                    else:
                        first, after = end + 1 + int64(lowest_bit(after)), after & after - uint64(1)
                    mark, last, span = _mark_at(marks, words, first), first, len(phrase_starts)
                    if mark & _OPENS and _mark_at(marks, words, first + 1) & _FOLLOWS:
                        span = int64(phrase_index[first >> 6])
                        while span < len(phrase_starts) and phrase_starts[span] < first:
                            span += 1
                    while True:  # the word itself, and then each phrase that starts with it
                        slot, left, right = uint64(mark & _FOLLOWS - 1), min(end, last), max(start, first)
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
            _mark(room, candidates[term], openings, int64(0))
            for listed in range(1, len(tallies)):
                if tallies[listed, 0] | tallies[listed, 3]:
                    for count in range(4):
                        contexts[size], counts[size] = 4 * listed - 4 + count, tallies[listed, count]
                        size += tallies[listed, count] > 0
                        tallies[listed, count] = 0
        found_offsets[term + 1] = size
