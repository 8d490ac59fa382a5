"""The inner loops of the inverted join: one group of queries against one tile of terms."""

import numpy as np
from numba import float32, int64, uint64

from wordkin.arrays import Array
from wordkin.compiling import bits_of, eight, float_of, helper, kernel, lowest_bit, prefetch
from wordkin.similarity.search.instructions import LANES, add_dense, add_list, reaching

UNION, TOTAL, MEAN, LENGTHS = range(4)
AHEAD = 6  # lists between asking for one and adding it
_SLACK = np.float32(0.9999)  # so that rounding in a bound never hides a neighbor
_ONE, _HALF, _LOW = np.uint64(1), np.uint64(32), np.uint64(0xFFFFFFFF)
BestArrays = tuple[Array, ...]  # keys, their number, the floor for a new one, its slope


@helper
def _keep_best(best: BestArrays, row: int, count: int, divisor: int) -> None:
    """Keep the `count` largest of a row's distinct keys, and raise its floor to the least of those."""
    keys, sizes, floors, slopes = best
    own, low, high = uint64(row), int64(0), sizes[row] - 1
    while low < high:
        middle, last = uint64(low + high >> 1), uint64(high)
        pivot = keys[own, middle]
        keys[own, middle] = keys[own, last]
        border = uint64(low)
        for slot in range(low, high):  # no branch on the data
            key = keys[own, uint64(slot)]
            keys[own, uint64(slot)] = keys[own, border]
            keys[own, border] = key
            border += uint64(key > pivot)
        keys[own, last] = keys[own, border]
        keys[own, border] = pivot
        if int64(border) >= count - 1:
            high = int64(border) - 1
        if int64(border) <= count - 1:
            low = int64(border) + 1
    sizes[own], floors[own] = count, keys[own, count - 1]
    # A pair reaches that score only if its overlap exceeds the slope times its norms' sum or product.
    score = float_of(floors[own] >> _HALF) * _SLACK
    slopes[own] = score / (1 + score) if divisor == UNION else score / 2 if divisor == MEAN else score


@kernel
def match_lists(contexts: Array, tile_contexts: Array, tile_lists: Array, lists: Array) -> None:
    """For each of the queries' contexts, note where its list lies in the tile. Both are sorted."""
    ours = theirs = uint64(0)
    while ours < uint64(len(contexts)) and theirs < uint64(len(tile_contexts)):
        context, other = contexts[ours], tile_contexts[theirs]
        lists[ours] = tile_lists[theirs] * uint64(context == other)
        ours += uint64(context <= other)
        theirs += uint64(context >= other)


@helper
def _add_lists(
    overlap: int, sums: Array, found: Array, weights: Array, count: np.uint64, tile: tuple[Array, ...]
) -> None:
    """Add a query's lists to the sums, in context order so that scores do not depend on the tiling.

    A list is its start (high half) and length (low half). With length 0 it is dense, and starts count from 1.
    """
    members, member_weights, dense = tile
    step = uint64(0)
    while step < count:
        start, length = found[step] >> _HALF, found[step] & _LOW
        if length:
            coming = found[step + uint64(AHEAD)] >> _HALF
            prefetch(members, coming)
            prefetch(member_weights, coming)
            prefetch(members, coming + 32)
            prefetch(member_weights, coming + 16)
            prefetch(member_weights, coming + 32)
            add_list(overlap, sums, members, member_weights, start, length, weights[step])
            step += _ONE
        elif found[step + _ONE] & _LOW:
            add_dense(overlap, sums, dense, (start - _ONE,), (weights[step],))
            step += _ONE
        else:
            rows = start - _ONE, (found[step + _ONE] >> _HALF) - _ONE
            add_dense(overlap, sums, dense, rows, (weights[step], weights[step + _ONE]))
            step += uint64(2)


@kernel
def join_tile(
    queries: tuple[Array, ...],
    lists: Array,
    tile: tuple[Array, ...],
    tile_norms: Array,
    first_term: int,
    formula: tuple[int, int],
    count: int,
    ours: BestArrays,
    theirs: BestArrays,
    room: tuple[Array, ...],
) -> None:
    """Offer the tile's terms to each query's best keys, and each query to theirs."""
    terms, offsets, slots, weights, norms = queries
    overlap, divisor = formula
    keys, sizes, floors, slopes = ours
    their_keys, their_sizes, their_floors, their_slopes = theirs
    sums, found, found_weights = room
    for query in range(len(terms)):
        first, entries, matched = uint64(offsets[query]), offsets[query + 1] - offsets[query], uint64(0)
        for entry in range(entries):
            found[entry] = lists[slots[first + uint64(entry)]]
        for entry in range(entries, entries + 8):
            found[entry] = 0
        for entry in range(entries):
            found_weights[entry] = weights[first + uint64(entry)]
        for entry in range(0, entries, 8):
            listed, own = eight(found, entry), eight(found_weights, entry)
            for lane in range(8):
                found[matched], found_weights[matched] = listed[lane], own[lane]
                matched += uint64(listed[lane] != 0)
        if not matched:
            continue
        found[matched] = 1  # ends any run of dense rows
        _add_lists(overlap, sums, found, found_weights, matched, tile)
        if 0 <= terms[query] - first_term < len(sums):
            sums[terms[query] - first_term] = 0
        norm, own_number = norms[query], uint64(0xFFFFFFFF - terms[query])
        base, factor = (float32(0), norm) if divisor == LENGTHS else (norm, float32(1))
        for at in range(0, len(sums), LANES):
            passing = reaching(sums, tile_norms, their_slopes, at, (slopes[query], base, factor))
            while passing:
                member = uint64(at) + lowest_bit(passing)
                passing &= passing - _ONE
                shared, size = sums[member], base + factor * tile_norms[member]
                size = size - shared if divisor == UNION else size * float32(0.5) if divisor == MEAN else size
                score = bits_of(shared / size) << _HALF
                key = score | uint64(0xFFFFFFFF - first_term) - member
                keys[query, uint64(sizes[query])] = key
                sizes[query] += key > floors[query]
                if sizes[query] == keys.shape[1]:
                    _keep_best(ours, query, count, divisor)
                if score | own_number > their_floors[member]:
                    their_keys[member, uint64(their_sizes[member])] = score | own_number
                    their_sizes[member] += 1
                    if their_sizes[member] == keys.shape[1]:
                        _keep_best(theirs, int64(member), count, divisor)
            for member in range(at, at + LANES):
                sums[uint64(member)] = 0
