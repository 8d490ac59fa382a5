"""Instructions for the join that the compiler does not choose by itself. LLVM fits them to any processor.

Each serves both kinds of tile: weights and sums in single precision, or weights in bytes and sums in 16 bits.
numba's cache misses edits to this file: after one, touch the kernels that import it.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.similarity.measures import MINIMUM, PRODUCT, SUM

COPIED = 32  # entries of a list, by one `copy_shares`
LANES = 64  # terms, by one `reaching`
DENSE_BYTES = 256  # of each row, by one step of `add_dense`. Tiles are padded to as many terms


class _Code:
    """Emits vector operations on the arguments of an intrinsic."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.builder = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        self._items = {
            id(array): context.get_data_type(kind.dtype)
            for kind, array in zip(signature.args, self.arguments, strict=True)
            if isinstance(kind, types.Array)
        }

    def is_whole(self, array: Any) -> bool:
        return isinstance(self._items[id(array)], ir.IntType)

    def _address(self, array: Any, at: Any, lanes: int) -> Any:
        vector = ir.VectorType(self._items[id(array)], lanes)
        return self.builder.bitcast(self.builder.gep(array.data, [at]), vector.as_pointer())

    def item(self, array: Any, at: Any) -> Any:
        return self.builder.load(self.builder.gep(array.data, [at]))

    def load(self, array: Any, at: Any, lanes: int) -> Any:
        return self.builder.load(self._address(array, at, lanes), align=1)

    def store(self, vector: Any, array: Any, at: Any) -> None:
        self.builder.store(vector, self._address(array, at, vector.type.count), align=1)

    def zeros(self, array: Any, lanes: int) -> Any:
        return ir.Constant(ir.VectorType(self._items[id(array)], lanes), None)

    def repeated(self, value: Any, lanes: int) -> Any:
        empty = ir.Constant(ir.VectorType(value.type, lanes), None)
        first = self.builder.insert_element(empty, value, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.Constant(_integers(32, lanes), None))

    def less(self, first: Any, second: Any) -> Any:
        whole = isinstance(first.type.element, ir.IntType)
        return (self.builder.icmp_unsigned if whole else self.builder.fcmp_ordered)("<", first, second)

    def least(self, first: Any, second: Any) -> Any:
        return self.builder.select(self.less(first, second), first, second)

    def add(self, first: Any, second: Any) -> Any:
        whole = isinstance(first.type.element, ir.IntType)
        return (self.builder.add if whole else self.builder.fadd)(first, second)

    def shares(self, overlap: int, weight: Any, weights: Any) -> Any:
        own, zero = self.repeated(weight, weights.type.count), ir.Constant(weights.type, None)
        if overlap == SUM:
            return self.builder.select(self.less(zero, weights), self.add(own, weights), zero)
        return self.least(own, weights) if overlap == MINIMUM else self.builder.fmul(own, weights)

    def each_overlap(self, overlap: Any, weights: Any) -> Iterator[int]:
        """Emit the caller's code once for each overlap, so that no loop holds a branch."""
        for kind in (MINIMUM,) if self.is_whole(weights) else (MINIMUM, PRODUCT, SUM):
            with self.builder.if_then(self.builder.icmp_signed("==", overlap, overlap.type(kind))):
                yield kind


def _integers(bits: int, lanes: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def _copy_shares_code(
    typing: Any,
    overlap: Any,
    weight: Any,
    members: Any,
    weights: Any,
    start: Any,
    queue: Any,
    shares: Any,
    at: Any,
) -> Any:
    """Copy COPIED members from `start` to `queue[at:]`, and what each shares with a weight to `shares[at:]`.

    Processors add to 32 bits of memory twice as fast as to 16. So for sums of 16 bits the queue gets the
    number of a pair of them, and the share is shifted to its half.
    """

    def generate(*arguments: Any) -> None:
        code = _Code(*arguments)
        overlap, weight, members, weights, start, queue, shares, at = code.arguments
        builder, targets = code.builder, code.load(members, start, COPIED)
        for kind in code.each_overlap(overlap, weights):
            added = code.shares(kind, weight, code.load(weights, start, COPIED))
            if code.is_whole(weights):
                wide = _integers(32, COPIED)
                shifts = builder.and_(builder.shl(builder.zext(targets, wide), wide(4)), wide(16))
                added = builder.shl(builder.zext(added, wide), shifts)
                targets = builder.lshr(targets, targets.type(1))
            code.store(targets, queue, at)
            code.store(added, shares, at)

    number = types.int64
    return types.void(number, weights.dtype, members, weights, number, queue, shares, number), generate


def _add_dense_code(
    typing: Any, overlap: Any, sums: Any, dense: Any, starts: Any, weights: Any, rows: Any, fresh: Any
) -> Any:
    """Add to all sums what some dense rows share with a weight each, in one pass. `fresh` sums start from 0.

    Bytes are added up as bytes first, so their weights must total at most 255.
    """
    lanes = DENSE_BYTES * 8 // dense.dtype.bitwidth

    def generate(*arguments: Any) -> None:
        code = _Code(*arguments)
        overlap, sums, dense, starts, weights, rows, fresh = code.arguments
        builder, number, whole = code.builder, rows.type, code.is_whole(dense)
        total = cgutils.alloca_once(builder, code.zeros(dense, lanes).type)
        for kind in code.each_overlap(overlap, dense):
            for condition, is_fresh in ((fresh, True), (builder.not_(fresh), False)):
                with (
                    builder.if_then(condition),
                    cgutils.for_range_slice(builder, number(0), sums.nitems, number(lanes)) as (at, _),
                ):
                    from_zero = whole or is_fresh
                    builder.store(
                        code.zeros(dense, lanes) if from_zero else code.load(sums, at, lanes), total
                    )
                    with cgutils.for_range(builder, rows) as row:
                        theirs = code.load(dense, builder.add(code.item(starts, row.index), at), lanes)
                        shares = code.shares(kind, code.item(weights, row.index), theirs)
                        builder.store(code.add(builder.load(total), shares), total)
                    added = builder.load(total)
                    if whole:
                        added = builder.zext(added, _integers(16, lanes))
                        added = added if is_fresh else code.add(added, code.load(sums, at, lanes))
                    code.store(added, sums, at)

    return types.void(types.int64, sums, dense, starts, weights, types.int64, types.boolean), generate


def _reaching_code(
    typing: Any, sums: Any, norms: Any, slopes: Any, at: Any, slope: Any, base: Any, factor: Any
) -> Any:
    """Return a bit for each of LANES terms from `at` on, set where:

        sums > min(slopes, slope) * (base + factor * norms)

    In 16 bits a slope counts in 65,536ths and the factor is 1. There an overflow can only set more bits.
    """

    def generate(*arguments: Any) -> Any:
        code = _Code(*arguments)
        builder, (*arrays, at) = code.builder, code.arguments[:4]
        overlaps, norms, slopes = (code.load(array, at, LANES) for array in arrays)
        slope, base, factor = (code.repeated(value, LANES) for value in code.arguments[4:])
        slopes = code.least(slopes, slope)
        if code.is_whole(arrays[0]):
            wide = _integers(32, LANES)
            product = builder.mul(builder.zext(slopes, wide), builder.zext(code.add(base, norms), wide))
            floors = builder.trunc(builder.lshr(product, ir.Constant(wide, 16)), overlaps.type)
        else:
            sizes = builder.fadd(base, builder.fmul(factor, norms, flags=["contract"]), flags=["contract"])
            floors = builder.fmul(slopes, sizes)
        return builder.bitcast(code.less(floors, overlaps), ir.IntType(LANES))

    return types.uint64(sums, norms, slopes, types.int64, *[sums.dtype] * 3), generate


# The compiler supplies the first argument of each, which the type checker cannot know.
copy_shares: Any = intrinsic(_copy_shares_code)
add_dense: Any = intrinsic(_add_dense_code)
reaching: Any = intrinsic(_reaching_code)
