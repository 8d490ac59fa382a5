"""The inner loops of the inverted join: one block of queries against one tile of terms."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import float32, types, uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from wordkin.arrays import Array
from wordkin.compiling import inlined, kernel

MINIMUM, PRODUCT, SUM = range(3)
UNION, TOTAL, MEAN, LENGTHS = range(4)
LANES = 64  # tiles are padded to a multiple of this
_SLACK = np.float32(0.9999)  # so that rounding in a bound never hides a neighbor


def _reaching_signature(typing: Any, sums: Any, norms: Any, at: Any, base: Any, slope: Any) -> Any:
    """Bit i is set where sums[at + i] > base + slope * norms[at + i]. LLVM does not find this by itself."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def load(number: int) -> Any:
            data = context.make_array(signature.args[number])(context, builder, arguments[number]).data
            return builder.load(
                builder.bitcast(builder.gep(data, [arguments[2]]), vector.as_pointer()), align=4
            )

        def repeat(value: Any) -> Any:
            first = builder.insert_element(ir.Constant(vector, None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(
                first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
            )

        floor = builder.fadd(repeat(arguments[3]), builder.fmul(repeat(arguments[4]), load(1)))
        return builder.bitcast(builder.fcmp_ordered(">", load(0), floor), ir.IntType(LANES))

    return types.uint64(sums, norms, types.int64, types.float32, types.float32), generate


_reaching = intrinsic(_reaching_signature)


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
    low, high = 0, size - 1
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
    while ours < len(contexts) and theirs < len(tile_contexts):
        context, other = contexts[ours], tile_contexts[theirs]
        lists[ours] = tile_lists[theirs] * uint64(context == other)
        ours += uint64(context <= other)
        theirs += uint64(context >= other)


@kernel
def join_tile(
    queries: tuple[Array, Array, Array, Array, Array],
    lists: Array,
    tile: tuple[Array, Array, Array, Array],
    first_term: int,
    overlap: int,
    divisor: int,
    count: int,
    best: tuple[Array, Array, Array],
) -> None:
    """Add the tile's terms to each query's best keys.

    A list is its start (high half) and length (low half), or with length 0, a dense row counted from 1.
    Every sum runs in context order, dense or not, so scores do not depend on how terms are tiled.
    """
    terms, offsets, slots, weights, norms = queries
    members, member_weights, dense, tile_norms = tile
    keys, sizes, floors = best
    width = dense.shape[1]
    sums = np.zeros(width, np.float32)
    longest = np.max(offsets[1:] - offsets[:-1]) + 2
    found, found_weights = np.zeros(longest, np.uint64), np.zeros(longest, np.float32)
    least_norm, most_norm = np.min(np.where(tile_norms > 0, tile_norms, np.inf)), np.max(tile_norms)
    for query in range(len(terms)):
        norm, floor = norms[query], floors[query]
        base, slope = _bound(divisor, np.uint32(floor >> uint64(32)).view(np.float32), norm)
        # An overlap of minima is at most the smaller norm, which rules out tiles of far rarer or commoner terms.
        if overlap == MINIMUM and (
            norm <= base + slope * least_norm or most_norm <= base + slope * most_norm
        ):
            continue
        matched = 0
        for entry in range(offsets[query], offsets[query + 1]):
            found[uint64(matched)] = lists[slots[uint64(entry)]]
            found_weights[uint64(matched)] = weights[uint64(entry)]
            matched += found[uint64(matched)] != 0
        found[matched] = 1  # not a dense row
        step = 0
        while step < matched:
            start, length = found[step] >> uint64(32), found[step] & uint64(0xFFFFFFFF)
            weight = found_weights[step]
            step += 1
            if length:
                for entry in range(start, start + length):
                    sums[members[entry]] += _share(overlap, weight, member_weights[entry])
            elif found[step] & uint64(0xFFFFFFFF):
                row = start - uint64(1)
                for term in range(width):
                    sums[term] += _share(overlap, weight, dense[row, term])
            else:  # two dense rows in one pass
                row, next_row = start - uint64(1), (found[step] >> uint64(32)) - uint64(1)
                next_weight = found_weights[step]
                step += 1
                for term in range(width):
                    partial = sums[term] + _share(overlap, weight, dense[row, term])
                    sums[term] = partial + _share(overlap, next_weight, dense[next_row, term])
        if not matched:
            continue
        if 0 <= terms[query] - first_term < width:
            sums[terms[query] - first_term] = 0
        size = sizes[query]
        for at in range(0, width, LANES):
            reaching = _reaching(sums, tile_norms, at, base, slope)
            while reaching:
                member = uint64(at) + trailing_zeros(reaching)
                reaching &= reaching - uint64(1)
                score = np.float32(_score(divisor, sums[member], norm, tile_norms[member]))
                key = uint64(score.view(np.uint32)) << uint64(32) | uint64(0xFFFFFFFF - first_term) - member
                keys[query, uint64(size)] = key
                size += key > floor
            if size > keys.shape[1] - LANES:
                floor, size = _keep_best(keys, query, size, count), count
                base, slope = _bound(divisor, np.uint32(floor >> uint64(32)).view(np.float32), norm)
        sizes[query], floors[query] = size, floor
        sums[:] = 0
