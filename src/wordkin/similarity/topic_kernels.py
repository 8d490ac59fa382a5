"""The inner loops of the topic space and of re-ranking."""

import numpy as np
from numba import int32, uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel


@kernel
def multiply(offsets: Array, contexts: Array, weights: Array, dense: Array, product: Array) -> None:
    """Add sparse rows times `dense` to `product`, four entries at a pass."""
    for row in range(len(offsets) - 1):
        entry, stop = offsets[row], offsets[row + 1]
        while entry + 4 <= stop:
            a, b, c, d = contexts[entry], contexts[entry + 1], contexts[entry + 2], contexts[entry + 3]
            wa, wb, wc, wd = weights[entry], weights[entry + 1], weights[entry + 2], weights[entry + 3]
            for column in range(dense.shape[1]):
                pairs = (
                    wa * dense[a, column] + wb * dense[b, column],
                    wc * dense[c, column] + wd * dense[d, column],
                )
                product[row, column] += pairs[0] + pairs[1]
            entry += 4
        for last in range(entry, stop):
            context, weight = contexts[last], weights[last]
            for column in range(dense.shape[1]):
                product[row, column] += weight * dense[context, column]


@kernel
def topic_products(topics: Array, first_row: int, candidates: Array, products: Array) -> None:
    for row in range(len(candidates)):
        term = uint64(first_row + row)
        for slot in range(candidates.shape[1]):
            other, total = uint64(max(candidates[row, slot], 0)), int32(0)
            for column in range(topics.shape[1]):
                total = int32(total + int32(topics[term, column]) * int32(topics[other, column]))
            products[row, slot] = total


@kernel
def counts_apart(
    counted: tuple[Array, Array, Array],
    relations: int,
    pair: tuple[int, int],
    candidates: Array,
    found: Array,
) -> None:
    """Add each candidate's count in a `pair` of relations. Window contexts ascend in each row."""
    offsets, contexts, counts = counted
    for row in range(len(candidates)):
        for slot in range(candidates.shape[1]):
            first = np.int64(candidates[row, slot]) * relations
            entry, size = offsets[row], offsets[row + 1] - offsets[row]
            while size > 1:  # no branch on the data
                half = size >> 1
                entry += half * (contexts[uint64(entry + half)] < first)
                size -= half
            while entry < offsets[row + 1] and contexts[entry] < first + relations:
                if contexts[entry] - first in pair:
                    found[row, slot] += counts[entry]
                entry += 1
