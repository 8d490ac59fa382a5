"""The inner loops that count co-occurrence in a build. Each term is counted in a dense table in turn."""

import numpy as np
from numba import boolean, int64, uint16, uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import eight, helper, kernel, lowest_bit, prefetch

TAG_BITS = 6  # the low bits of a word in a `Text`
TAGS = 1 << TAG_BITS
NO_RANK = (1 << 31 - TAG_BITS) - 1
BATCH = 32
_AHEAD = 4
_LINE = 16  # words in a cache line
_OPENS = 1 << 15  # flags a word that may open a phrase among the neighbors


@kernel
def group_positions(words: Array, start: int, stop: int, cursors: Array, positions: Array) -> None:
    """Put each term's positions at its cursor. Without room for them, only advance the cursors."""
    for position in range(start, stop):
        rank = words[uint64(position)] >> TAG_BITS
        if rank < len(cursors):
            cursor = cursors[uint64(rank)]
            cursors[uint64(rank)] = cursor + 1
            if len(positions):
                coming = min(words[uint64(position + 32)] >> TAG_BITS, len(cursors) - 1)
                prefetch(positions, cursors[uint64(coming)])
                positions[cursor] = position


@kernel
def count_windows(
    words: Array,
    occurrences: tuple[Array, ...],
    windows: tuple[int, int, int],
    room: tuple[Array, ...],
    found: tuple[Array, ...],
) -> None:
    """Write a sparse row of window contexts for each term.

    `windows` gives the reach, the ranks that make contexts, and the relations. Rare words and those of
    another sentence fall into the table's last slots, which are never reported.
    Reading, counting and listing are separate passes, for the reason given at `eight`.
    """
    offsets, positions, extents = occurrences
    reach, ranks, relations = windows
    table, batch, repeats = room
    found_offsets, contexts, counts = found
    size, beyond = uint64(0), uint32(ranks)
    for term in range(len(extents)):
        first, extent = size, extents[term]
        for relation in range(relations):
            table[uint64(ranks * relations + relation)] = 1
        for start in range(offsets[term], offsets[term + 1], BATCH):
            many, filled = min(BATCH, offsets[term + 1] - start), 0
            for at in range(start + BATCH, min(start + many + BATCH, len(positions))):
                prefetch(words, positions[uint64(at)] - reach)
                prefetch(words, positions[uint64(at)] + reach)
            for side in range(2):
                edge, shift = extent * side, 1 if side else -reach
                for at in range(many):
                    repeats[uint64(at)] = words[uint64(positions[uint64(start + at)] + edge)]
                for step in range(reach):
                    place = uint32(side * reach + step if relations > 1 else 0)
                    for at in range(many):
                        batch[uint64(filled + at)] = words[
                            uint64(positions[uint64(start + at)] + edge + shift + step)
                        ]
                    for at in range(many):
                        word = batch[uint64(filled + at)]
                        apart = uint32(uint32(word ^ repeats[uint64(at)]) << 32 - TAG_BITS)
                        rank = min(uint32(word >> TAG_BITS | apart), beyond)
                        batch[uint64(filled + at)] = uint32(rank * uint32(relations)) + place
                    filled += many
            for at in range(filled, filled + 8):
                batch[uint64(at)] = ranks * relations
            for at in range(0, filled, 8):
                some = eight(batch, at)
                for lane in range(8):
                    repeats[uint64(at + lane)] = seen = table[some[lane]]
                    table[some[lane]] = seen + 1
            for at in range(0, filled, 8):
                some, before = eight(batch, at), eight(repeats, at)
                for lane in range(8):
                    contexts[size] = some[lane]  # no branch on the data
                    size += uint64(before[lane] == 0)
        for entry in range(first, size):
            counts[entry] = table[contexts[entry]]
        for entry in range(first, size):
            table[contexts[entry]] = 0
        found_offsets[term + 1] = size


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


@kernel
def add_rows(
    borders: Array,
    contexts: Array,
    counts: Array,
    room: tuple[Array, ...],
    found: tuple[Array, ...],
) -> None:
    """Add up pieces of rows; piece p of row r starts at borders[p, r]. Contexts come out ascending.

    `room` has a count and a bit for each context, and a bit for each word of those bits.
    """
    table, present, groups = room
    found_offsets, found_contexts, found_counts = found
    one, six, low = uint64(1), uint64(6), uint64(63)
    size = uint64(0)
    for row in range(borders.shape[1] - 1):
        for piece in range(len(borders)):
            for entry in range(uint64(borders[piece, row]), uint64(borders[piece, row + 1])):
                context = uint64(contexts[entry])
                table[context] += counts[entry]
                present[context >> six] |= one << (context & low)
                groups[context >> six >> six] |= one << (context >> six & low)
        for group in range(len(groups)):
            words, groups[group] = groups[group], 0
            while words:
                word = uint64(group) << six | lowest_bit(words)
                words &= words - one
                bits, present[word] = present[word], 0
                while bits:
                    context = word << six | lowest_bit(bits)
                    bits &= bits - one
                    found_contexts[size], found_counts[size] = context, table[context]
                    table[context] = 0
                    size += one
        found_offsets[row + 1] = size


@kernel
def add_margins(contexts: Array, counts: Array, context_counts: Array, context_terms: Array) -> None:
    """Add some entries to each context's total count and to its number of terms."""
    for entry in range(len(contexts)):
        context_counts[contexts[entry]] += counts[entry]
        context_terms[contexts[entry]] += 1
