"""The inner loops of the inverted join: one block of queries against one tile of terms."""

import numpy as np
from numba import float32, uint64

from wordkin.arrays import Array
from wordkin.compiling import inlined, kernel, lowest_bit, prefetch
from wordkin.similarity.search.instructions import LANES, add_dense, reaching

MINIMUM, PRODUCT, SUM = range(3)
UNION, TOTAL, MEAN, LENGTHS = range(4)
_AHEAD = np.uint64(6)  # lists between asking for one and adding it
_SLACK = np.float32(0.9999)  # so that rounding in a bound never hides a neighbor
_ONE, _HALF, _LOW = np.uint64(1), np.uint64(32), np.uint64(0xFFFFFFFF)
TileArrays = tuple[Array, Array, Array, Array]  # the lists' members and weights, dense rows, norms


@inlined
def _share(overlap: int, first: np.float32, second: np.float32) -> np.float32:
    if overlap == MINIMUM:
        return first if first < second else second
    if overlap == PRODUCT:
        return first * second
    return first + second if second > 0 else float32(0)


@inlined
def _score(divisor: int, shared: np.float32, first: np.float32, second: np.float32) -> np.float32:
    if divisor == LENGTHS:
        return shared / (first * second)
    total = first + second
    return shared / (
        total - shared if divisor == UNION else total * float32(0.5) if divisor == MEAN else total
    )


@inlined
def _bound(divisor: int, floor: np.float32, norm: np.float32) -> tuple[np.float32, np.float32]:
    """A term reaches the score `floor` only if its overlap exceeds base + slope * its norm."""
    floor = floor * _SLACK
    if divisor == LENGTHS:
        return float32(0), floor * norm
    slope = (
        floor / (float32(1) + floor)
        if divisor == UNION
        else floor * float32(0.5)
        if divisor == MEAN
        else floor
    )
    return slope * norm, slope


@inlined
def _keep_best(keys: Array, query: int, size: int, count: int) -> np.uint64:
    """Move the `count` largest of a row's distinct keys to its front, and return the least of those."""
    low, high = np.int64(0), np.int64(size - 1)
    while low < high:
        middle = (low + high) // 2
        pivot = keys[query, middle]
        keys[query, middle] = keys[query, high]
        border = uint64(low)
        for slot in range(low, high):  # no branch on the data
            key = keys[query, uint64(slot)]
            keys[query, uint64(slot)] = keys[query, border]
            keys[query, border] = key
            border += uint64(key > pivot)
        keys[query, high] = keys[query, border]
        keys[query, border] = pivot
        if np.int64(border) >= count - 1:
            high = np.int64(border) - 1
        if np.int64(border) <= count - 1:
            low = np.int64(border) + 1
    return keys[query, count - 1]


@kernel
def match_lists(contexts: Array, tile_contexts: Array, tile_lists: Array, lists: Array) -> None:
    """For each of the queries' contexts, where its list lies in the tile. Both are sorted."""
    lists[:] = 0
    ours = theirs = uint64(0)
    while ours < uint64(len(contexts)) and theirs < uint64(len(tile_contexts)):
        context, other = contexts[ours], tile_contexts[theirs]
        lists[ours] = tile_lists[theirs] * uint64(context == other)
        ours += uint64(context <= other)
        theirs += uint64(context >= other)


@inlined
def _add_lists(
    overlap: int, sums: Array, found: Array, weights: Array, count: np.uint64, tile: TileArrays
) -> None:
    """In context order, dense or not, so that scores do not depend on how terms are tiled."""
    members, member_weights, dense, _ = tile
    step = uint64(0)
    while step < count:
        start, length = found[step] >> _HALF, found[step] & _LOW
        if length:
            weight, coming = weights[step], found[step + _AHEAD] >> _HALF
            prefetch(members, coming)
            prefetch(member_weights, coming)
            prefetch(members, coming + 32)
            prefetch(member_weights, coming + 16)
            prefetch(member_weights, coming + 32)
            for entry in range(start, start + length):
                sums[members[entry]] += _share(overlap, weight, member_weights[entry])
            step += _ONE
            continue
        a, b, c, d = step, step + _ONE, step + uint64(2), step + uint64(3)
        rows = (
            start - _ONE,
            (found[b] >> _HALF) - _ONE,
            (found[c] >> _HALF) - _ONE,
            (found[d] >> _HALF) - _ONE,
        )
        if found[b] & _LOW:
            add_dense(overlap, sums, dense, (rows[0],), (weights[a],))
            step = b
        elif (found[c] | found[d]) & _LOW:
            add_dense(overlap, sums, dense, (rows[0], rows[1]), (weights[a], weights[b]))
            step = c
        else:
            add_dense(overlap, sums, dense, rows, (weights[a], weights[b], weights[c], weights[d]))
            step = d + _ONE


@kernel
def join_tile(
    queries: tuple[Array, Array, Array, Array, Array],
    looking: Array,
    lists: Array,
    tile: TileArrays,
    first_term: int,
    formula: tuple[int, int],
    count: int,
    best: tuple[Array, Array, Array],
) -> None:
    """Add the tile's terms to the best keys of each query that is `looking`.

    A list is its start (high half) and length (low half). With length 0 it is dense, and starts count from 1.
    """
    terms, offsets, slots, weights, norms = queries
    (overlap, divisor), tile_norms = formula, tile[3]
    keys, sizes, floors = best
    width = len(tile_norms)
    sums = np.zeros(width + LANES, np.float32)
    sums = sums[-np.int64(sums.ctypes.data) % 64 // 4 :][:width]  # on a cache line
    longest = np.max(offsets[1:] - offsets[:-1]) + 8
    found, found_weights = np.zeros(longest, np.uint64), np.zeros(longest, np.float32)
    least_norm, most_norm = np.min(np.where(tile_norms > 0, tile_norms, np.inf)), np.max(tile_norms)
    for query in looking:
        norm, floor = norms[query], floors[query]
        base, slope = _bound(divisor, np.uint32(floor >> _HALF).view(np.float32), norm)
        # An overlap of minima is at most the smaller norm, which rules out far rarer or commoner tiles.
        if overlap == MINIMUM and (
            norm <= base + slope * least_norm or most_norm <= base + slope * most_norm
        ):
            continue
        first, entries, matched = (
            uint64(offsets[query]),
            uint64(offsets[query + 1] - offsets[query]),
            uint64(0),
        )
        for entry in range(entries):
            found[entry] = lists[slots[first + entry]]
        for entry in range(entries):
            listed = found[entry]
            found[matched], found_weights[matched] = listed, weights[first + entry]
            matched += uint64(listed != 0)
        if not matched:
            continue
        found[matched] = 1  # ends any run of dense rows
        if overlap == MINIMUM:  # a copy of the loops for each, so that none holds a branch
            _add_lists(MINIMUM, sums, found, found_weights, matched, tile)
        elif overlap == PRODUCT:
            _add_lists(PRODUCT, sums, found, found_weights, matched, tile)
        else:
            _add_lists(SUM, sums, found, found_weights, matched, tile)
        if 0 <= terms[query] - first_term < width:
            sums[terms[query] - first_term] = 0
        size = sizes[query]
        for at in range(0, width, LANES):
            passing = reaching(sums, tile_norms, at, base, slope)
            while passing:
                member = uint64(at) + lowest_bit(passing)
                passing &= passing - _ONE
                score = np.float32(_score(divisor, sums[member], norm, tile_norms[member]))
                key = uint64(score.view(np.uint32)) << _HALF | uint64(0xFFFFFFFF - first_term) - member
                keys[query, uint64(size)] = key
                size += key > floor
            if size > keys.shape[1] - LANES:
                floor, size = _keep_best(keys, query, size, count), count
                base, slope = _bound(divisor, np.uint32(floor >> _HALF).view(np.float32), norm)
        sizes[query], floors[query] = size, floor
        sums[:] = 0
