"""The inner loops of the topic space and of re-ranking."""

import math

from numba import float32, int16, int32, uint8, uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel, prefetch, row_product
from wordkin.similarity.topic_vectors import LARGEST_FACTOR, LEVELS

_MOST_FACTORS = 255  # bytes times factors with this sum add up within 16 bits
_LINE = 64  # bytes in a cache line


@kernel
def weigh_in_levels(
    counted: tuple[Array, Array, Array],
    log_shares: Array,
    logs: Array,
    most: int,
    room: tuple[Array, Array, Array],
    found: tuple[Array, Array, Array],
) -> None:
    """Write the `topic_vectors.topic_levels` that are not 0, for each row.

    A row keeps its `most` strongest contexts and any of the same level, so their order does not matter.
    """
    offsets, contexts, counts = counted
    weights, levels, tallies = room
    found_offsets, found_contexts, found_levels = found
    size = uint64(0)
    for row in range(len(offsets) - 1):
        first, entries, f_term = uint64(offsets[row]), uint64(offsets[row + 1] - offsets[row]), 0
        for entry in range(entries):
            f_term += counts[first + entry]
        log_term, largest = float32(math.log(f_term)), float32(1e-30)
        for entry in range(entries):
            count = counts[first + entry]
            if count < len(logs) - 1:
                log_f, log_more = logs[uint64(count)], logs[uint64(count + 1)]
            else:
                log_f, log_more = float32(math.log(count)), float32(math.log(count + 1))
            weights[entry] = weight = (log_f - log_term - log_shares[contexts[first + entry]]) * log_more
            largest = max(largest, weight)
        scale, least = float32(LEVELS) / largest, 1
        for entry in range(entries):
            levels[entry] = max(weights[entry], float32(0)) * scale + float32(0.5)
        if entries > most:
            for level in range(LEVELS + 1):
                tallies[level] = 0
            for entry in range(entries):
                tallies[uint8(levels[entry])] += 1
            least, above = LEVELS, tallies[LEVELS]
            while above < most and least > 1:
                least -= 1
                above += tallies[least]
        for entry in range(entries):
            level = levels[entry]
            found_contexts[size], found_levels[size] = contexts[first + entry], level
            size += uint64(level >= least)
        found_offsets[row + 1] = size


@kernel
def multiply(
    sparse: tuple[Array, Array, Array],
    dense: Array,
    scales: Array,
    room: tuple[Array, ...],
    product: Array,
) -> None:
    """Multiply sparse rows by a matrix of bytes with a scale for each row, four entries at a pass.

    The factors are rounded to small whole numbers, which multiply fastest and add up alike in any order.
    `room` has the entries that remain, and zeros for the recent sums in 16 bits and for the whole ones.
    """
    offsets, contexts, weights = sparse
    picked, factors, recent, sums = room
    width = dense.shape[1]
    for row in range(len(product)):
        entries, largest, size = range(uint64(offsets[row]), uint64(offsets[row + 1])), float32(1e-30), 0
        for entry in entries:
            largest = max(largest, float32(weights[entry]) * scales[contexts[entry]])
        step = largest / float32(LARGEST_FACTOR)
        for entry in entries:
            factor = int16(float32(weights[entry]) * scales[contexts[entry]] / step + float32(0.5))
            picked[uint64(size)], factors[uint64(size)] = contexts[entry], factor
            size += factor > 0
        for at in range(size, size + 12):
            picked[at], factors[at] = 0, 0
        load = 0
        for at in range(0, size, 4):
            for coming in range(at + 8, at + 12):
                for line in range(0, width, _LINE):
                    prefetch(dense, picked[uint64(coming)] * width + line)
            a, b, c, d = picked[at], picked[at + 1], picked[at + 2], picked[at + 3]
            fa, fb, fc, fd = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
            load += fa + fb + fc + fd
            if load > _MOST_FACTORS:
                load = fa + fb + fc + fd
                for column in range(width):
                    sums[column] += recent[column]
                    recent[column] = 0
            for column in range(width):
                first = fa * dense[a, column] + fb * dense[b, column]
                recent[column] += int16(first + fc * dense[c, column] + fd * dense[d, column])
        for column in range(width):
            product[row, column] = float32(int32(sums[column] + recent[column])) * step
            sums[column], recent[column] = 0, 0


@kernel
def dot_products(vectors: Array, rows: Array, others: Array, products: Array) -> None:
    """Multiply pairs of vectors of bytes."""
    for pair in range(len(rows)):
        coming = others[min(pair + 8, len(rows) - 1)]
        for column in range(0, vectors.shape[1], _LINE):
            prefetch(vectors, coming * vectors.shape[1] + column)
        products[pair] = row_product(vectors, rows[pair], others[pair])


@kernel
def counts_apart(
    counted: tuple[Array, Array, Array],
    relations: int,
    pair: tuple[int, int],
    candidates: Array,
    table: Array,
    found: Array,
) -> None:
    """Add each candidate's count in a `pair` of relations. `table` has a zero for each context."""
    offsets, contexts, counts = counted
    for row in range(len(candidates)):
        entries = range(uint64(offsets[row]), uint64(offsets[row + 1]))
        for entry in entries:
            table[contexts[entry]] = counts[entry]
        for slot in range(candidates.shape[1]):
            first = max(candidates[row, slot], 0) * relations
            found[row, slot] += table[uint64(first + pair[0])]
            if pair[1] != pair[0]:
                found[row, slot] += table[uint64(first + pair[1])]
        for entry in entries:
            table[contexts[entry]] = 0
