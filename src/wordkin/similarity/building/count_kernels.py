"""The inner loops of context counting. Each term is counted in a dense table, which is then cleared."""

import numpy as np
from numba import uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel, lowest_bit, prefetch

_BATCH = 64
_AHEAD = 64


@kernel
def group_positions(ranks: Array, wanted: Array, offsets: Array, positions: Array) -> None:
    """Sort the wanted positions by rank. `offsets` comes as zeros, two more than there are terms."""
    for position in range(len(ranks)):
        if wanted[position]:
            offsets[uint64(ranks[position] + 2)] += 1
    for term in range(2, len(offsets)):
        offsets[term] += offsets[term - 1]
    for position in range(len(ranks)):
        if wanted[position]:
            slot = uint64(ranks[position] + 1)
            positions[uint64(offsets[slot])] = position
            offsets[slot] += 1


@kernel
def count_windows(
    words: Array,
    relations: Array,
    offsets: Array,
    positions: Array,
    table: Array,
    found: tuple[Array, Array, Array],
) -> None:
    """`words` are context numbers less their relation, and are padded so that no window leaves its sentence.

    Padding and rare words fall into the table's last slots, which are never reported. Reading, counting and
    listing are separate passes: a load waits for any earlier store whose address is not yet known.
    """
    found_offsets, contexts, counts = found
    span, reach = len(relations), len(relations) // 2
    unused = len(table) - np.max(relations) - 1
    batch, repeats = np.empty(_BATCH * span, np.uint32), np.empty(_BATCH * span, np.uint32)
    steps = np.arange(span) + (np.arange(span) >= reach) - reach
    size = uint64(0)
    for term in range(len(offsets) - 1):
        first = size
        table[unused:] = 1
        for start in range(offsets[term], offsets[term + 1], _BATCH):
            occurrences = min(_BATCH, offsets[term + 1] - start)
            for at in range(start + _AHEAD, min(start + occurrences + _AHEAD, len(positions))):
                prefetch(words, positions[uint64(at)] - reach)
                prefetch(words, positions[uint64(at)] + reach)
            for step in range(span):
                shift, relation, base = steps[step], relations[step], step * occurrences
                for at in range(occurrences):
                    batch[uint64(base + at)] = words[uint64(positions[uint64(start + at)] + shift)] + relation
            for at in range(occurrences * span):
                context = batch[at]
                repeats[at] = table[context]
                table[context] += 1
            for at in range(occurrences * span):
                contexts[size] = batch[at]  # no branch on the data
                size += uint64(repeats[at] == 0)
        for entry in range(first, size):
            counts[entry] = table[contexts[entry]]
        for entry in range(first, size):
            table[contexts[entry]] = 0
        found_offsets[term + 1] = size


@kernel
def add_rows(
    borders: Array, contexts: Array, counts: Array, table: Array, found: tuple[Array, Array, Array]
) -> None:
    """Add up pieces of rows; piece p of row r starts at borders[p, r]. Contexts come out ascending."""
    found_offsets, found_contexts, found_counts = found
    one, six, low = uint64(1), uint64(6), uint64(63)
    present = np.zeros(len(table) // 64 + 1, np.uint64)
    groups = np.zeros(len(present) // 64 + 1, np.uint64)  # which words of `present` are not zero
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
    for entry in range(len(contexts)):
        context_counts[contexts[entry]] += counts[entry]
        context_terms[contexts[entry]] += 1
