"""Instructions for the join that the compiler does not choose by itself. LLVM fits them to any processor.

numba's cache misses edits to this file: after one, touch the kernels that import it.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.similarity.measures import MINIMUM, PRODUCT, SUM

LANES = 64  # tiles are padded to a multiple of this
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _data(context: Any, builder: Any, signature: Any, values: Any, *arguments: int) -> list[Any]:
    return [context.make_array(signature.args[n])(context, builder, values[n]).data for n in arguments]


def _lanes(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


def _least(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


def _share(builder: Any, overlap: int, first: Any, second: Any) -> Any:
    if overlap == SUM:
        zero = ir.Constant(first.type, None)
        return builder.select(builder.fcmp_ordered(">", second, zero), builder.fadd(first, second), zero)
    return _least(builder, first, second) if overlap == MINIMUM else builder.fmul(first, second)


def _each_overlap(builder: Any, overlap: Any) -> Iterator[int]:
    """Emits the caller's loop once for each, so that none holds a branch."""
    for kind in (MINIMUM, PRODUCT, SUM):
        with builder.if_then(builder.icmp_signed("==", overlap, overlap.type(kind))):
            yield kind


def _add_list_code(
    typing: Any, overlap: Any, sums: Any, members: Any, weights: Any, start: Any, length: Any, weight: Any
) -> Any:
    """Add the shares of a list's weights to its members' sums."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        totals, numbers, theirs = _data(context, builder, signature, values, 1, 2, 3)
        first, size, own = values[4:]
        middle, later = (builder.add(first, builder.and_(size, size.type(-step))) for step in (8, 2))
        for kind in _each_overlap(builder, values[0]):
            for begin, end, step in (
                (first, middle, 8),
                (middle, later, 2),
                (later, builder.add(first, size), 1),
            ):
                with cgutils.for_range_slice(builder, begin, end, size.type(step)) as (at, _):
                    entries = [builder.add(at, at.type(extra)) for extra in range(step)]
                    # No member occurs twice in a list, so all loads may come before the stores.
                    targets = [
                        builder.gep(totals, [builder.zext(builder.load(builder.gep(numbers, [e])), at.type)])
                        for e in entries
                    ]
                    shares = [
                        _share(builder, kind, own, builder.load(builder.gep(theirs, [e]))) for e in entries
                    ]
                    added = [builder.fadd(builder.load(t), s) for t, s in zip(targets, shares, strict=True)]
                    for target, total in zip(targets, added, strict=True):
                        builder.store(total, target)

    return types.void(types.int64, sums, members, weights, types.int64, types.int64, types.float32), generate


def _add_dense_code(typing: Any, overlap: Any, sums: Any, dense: Any, starts: Any, weights: Any) -> Any:
    """Add the shares of a tuple of dense rows to all sums, in one pass."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        totals, theirs = _data(context, builder, signature, values, 1, 2)
        rows = cgutils.unpack_tuple(builder, values[3])
        firsts = [_repeated(builder, weight) for weight in cgutils.unpack_tuple(builder, values[4])]
        width = context.make_array(sums)(context, builder, values[1]).nitems
        for kind in _each_overlap(builder, values[0]):
            with cgutils.for_range_slice(builder, width.type(0), width, width.type(LANES)) as (at, _):
                target = _lanes(builder, totals, at)
                total = builder.load(target, align=4)
                for row, first in zip(rows, firsts, strict=True):
                    source = builder.load(_lanes(builder, theirs, builder.add(row, at)), align=4)
                    total = builder.fadd(total, _share(builder, kind, first, source))
                builder.store(total, target, align=4)

    return types.void(types.int64, sums, dense, starts, weights), generate


def _reaching_code(typing: Any, sums: Any, norms: Any, slopes: Any, at: Any, query: Any) -> Any:
    """For the query's slope, base and factor, bit i is set where, at index `at + i`:

    sums > min(slopes, slope) * (base + factor * norms)
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        overlaps, totals, theirs = (
            builder.load(_lanes(builder, data, values[3]), align=4)
            for data in _data(context, builder, signature, values, 0, 1, 2)
        )
        slope, base, factor = (
            _repeated(builder, value) for value in cgutils.unpack_tuple(builder, values[4])
        )
        size = builder.fadd(base, builder.fmul(factor, totals, flags=["contract"]), flags=["contract"])
        floor = builder.fmul(_least(builder, theirs, slope), size)
        return builder.bitcast(builder.fcmp_ordered(">", overlaps, floor), ir.IntType(LANES))

    return types.uint64(sums, norms, slopes, types.int64, query), generate


# The compiler supplies the first argument of each, which the type checker cannot know.
add_list: Any = intrinsic(_add_list_code)
add_dense: Any = intrinsic(_add_dense_code)
reaching: Any = intrinsic(_reaching_code)
