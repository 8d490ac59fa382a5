"""Searches that compare one pair of terms at a time: naive and SASH. They share one comparison."""

import numpy as np
from numba import float32, uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel

MINIMUM, PRODUCT, SUM = range(3)
UNION, TOTAL, MEAN, LENGTHS = range(4)

# Offsets, contexts, weights, norms; then canonical offsets (empty for none) and contexts.
Matrix = tuple[Array, Array, Array, Array, Array, Array]
# The query's weights and canonical flags, spread over all contexts.
Spread = tuple[Array, Array]


@kernel
def _spread(matrix: Matrix, spread: Spread, term: int, present: int) -> None:
    offsets, contexts, weights, _, canonical_offsets, canonical_contexts = matrix
    for entry in range(offsets[term], offsets[term + 1]):
        spread[0][contexts[entry]] = weights[entry] * present
    if len(canonical_offsets):
        for entry in range(canonical_offsets[term], canonical_offsets[term + 1]):
            spread[1][canonical_contexts[entry]] = present


@kernel
def _compare(
    matrix: Matrix, spread: Spread, measure: tuple[int, int], term: int, others: Array, salt: int, keys: Array
) -> int:
    """Key each of `others` by its score, then by its number XOR `salt`. Returns the full comparisons made."""
    offsets, contexts, weights, norms, canonical_offsets, canonical_contexts = matrix
    query, flags = spread
    overlap, divisor = measure
    comparisons = 0
    for slot in range(len(others)):
        other = others[slot]
        meets = other != term
        if meets and len(canonical_offsets):
            meets = False
            for entry in range(canonical_offsets[other], canonical_offsets[other + 1]):
                if flags[canonical_contexts[uint64(entry)]]:
                    meets = True
                    break
        shared = score = float32(0)
        if meets:
            comparisons += 1
            for entry in range(uint64(offsets[other]), uint64(offsets[other + 1])):
                first, second = query[contexts[entry]], weights[entry]
                if overlap == MINIMUM:
                    shared += first if first < second else second
                elif overlap == PRODUCT:
                    shared += first * second
                elif first > 0:
                    shared += first + second
        if shared > 0:
            total = norms[term] + norms[other]
            if divisor == LENGTHS:
                score = shared / (norms[term] * norms[other])
            elif divisor == UNION:
                score = shared / (total - shared)
            else:
                score = shared / (total * float32(0.5) if divisor == MEAN else total)
        if other == term:  # its children are the likeliest neighbors of all
            score = float32(np.inf)
        keys[slot] = uint64(np.float32(score).view(np.uint32)) << uint64(32) | uint64(uint32(other ^ salt))
    return comparisons


@kernel
def _sift(heap: Array, size: int, parent: int, key: np.uint64) -> None:
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if key <= heap[child]:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = key


@kernel
def _select(keys: Array, count: int) -> int:
    """Move the `count` largest keys to the front, in any order, and return how many those are."""
    if len(keys) > count:
        for parent in range(count // 2, -1, -1):
            _sift(keys, count, parent, keys[parent])
        for key in keys[count:]:
            if key > keys[0]:
                _sift(keys, count, 0, key)
    return min(count, len(keys))


@kernel
def _report(keys: Array, count: int, found: Array, row: int) -> None:
    for slot in range(_select(keys, count)):
        found[row, slot] = keys[slot]


@kernel
def compare_listed(
    matrix: Matrix,
    spread: Spread,
    measure: tuple[int, int],
    terms: Array,
    candidates: tuple[Array, Array, Array],
    found: Array,
) -> int:
    """Compare each term with its own stretch of a list of candidates."""
    starts, stops, listed = candidates
    keys = np.empty(np.max(stops - starts), np.uint64)
    comparisons = 0
    for row, term in enumerate(terms):
        others = listed[starts[row] : stops[row]]
        _spread(matrix, spread, term, 1)
        comparisons += _compare(matrix, spread, measure, term, others, 0xFFFFFFFF, keys)
        _spread(matrix, spread, term, 0)
        _report(keys[: len(others)], found.shape[1], found, row)
    return comparisons


@kernel
def descend(
    matrix: Matrix,
    spread: Spread,
    measure: tuple[int, int],
    terms: Array,
    salts: Array,
    root: int,
    children: Array,
    widths: Array,
    last_level_only: bool,
    found: Array,
) -> int:
    """Search a SASH from the root, keeping `widths[i]` terms at level i. A row of `children` ends in -1."""
    room = min(len(children), np.max(widths) * children.shape[1]) + 1
    others, keys = np.empty(room, np.int32), np.empty(room, np.uint64)
    kept = np.empty(np.sum(widths), np.uint64)
    seen_by = np.full(len(children), -1, np.int32)
    comparisons = 0
    for row, term in enumerate(terms):
        _spread(matrix, spread, term, 1)
        others[0], listed = root, 1
        level_start = total = 0
        for level, width in enumerate(widths):
            if level:
                listed = 0
                for key in kept[level_start:total]:
                    for child in children[uint32(np.int64(key) ^ salts[row])]:
                        if child < 0:
                            break
                        others[listed] = child
                        listed += seen_by[child] != row
                        seen_by[child] = row
            comparisons += _compare(matrix, spread, measure, term, others[:listed], salts[row], keys)
            level_start = total
            for slot in range(_select(keys[:listed], width)):
                kept[total] = keys[slot]
                total += 1
        _spread(matrix, spread, term, 0)
        _report(kept[level_start if last_level_only else 0 : total], found.shape[1], found, row)
    return comparisons


@kernel
def adopt(orphans: Array, candidates: Array, children: Array, child_counts: Array, homed: Array) -> None:
    """Give each orphan to the first of its candidates that has room."""
    for row, orphan in enumerate(orphans):
        for parent in candidates[row]:
            if parent >= 0 and child_counts[parent] < children.shape[1]:
                children[parent, child_counts[parent]] = orphan
                child_counts[parent] += 1
                homed[orphan] = True
                break


@kernel
def sum_rows(offsets: Array, weights: Array, squared: bool, totals: Array) -> None:
    """Sum each row, in the order and the precision in which overlaps are summed."""
    for row in range(len(totals)):
        total = float32(0)
        for weight in weights[offsets[row] : offsets[row + 1]]:
            total += weight * weight if squared else weight
        totals[row] = total
