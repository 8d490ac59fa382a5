"""Instructions for the join that the compiler does not choose by itself. LLVM fits them to any processor.

numba's cache misses edits to this file: after one, touch the kernels that import it.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.similarity.measures import MINIMUM, PRODUCT

LANES = 64  # tiles are padded to a multiple of this
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _lanes(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


def _share(builder: Any, overlap: Any, first: Any, second: Any) -> Any:
    """`overlap` is a constant at each call, so only one branch is compiled."""
    zero = ir.Constant(first.type, None)
    least = builder.select(builder.fcmp_ordered("<", first, second), first, second)
    both = builder.select(builder.fcmp_ordered(">", second, zero), builder.fadd(first, second), zero)
    is_minimum, is_product = (builder.icmp_signed("==", overlap, overlap.type(n)) for n in (MINIMUM, PRODUCT))
    return builder.select(is_minimum, least, builder.select(is_product, builder.fmul(first, second), both))


def _reaching_code(typing: Any, sums: Any, norms: Any, at: Any, base: Any, slope: Any) -> Any:
    """Bit i is set where sums[at + i] > base + slope * norms[at + i]."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        overlaps = builder.load(_lanes(context, builder, sums, values[0], values[2]), align=4)
        totals = builder.load(_lanes(context, builder, norms, values[1], values[2]), align=4)
        floor = builder.fadd(
            _repeated(builder, values[3]), builder.fmul(_repeated(builder, values[4]), totals)
        )
        return builder.bitcast(builder.fcmp_ordered(">", overlaps, floor), ir.IntType(LANES))

    return types.uint64(sums, norms, types.int64, types.float32, types.float32), generate


def _add_dense_code(typing: Any, overlap: Any, sums: Any, dense: Any, starts: Any, weights: Any) -> Any:
    """Add the shares of a tuple of dense rows to all sums, in one pass."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows = cgutils.unpack_tuple(builder, values[3])
        firsts = [_repeated(builder, weight) for weight in cgutils.unpack_tuple(builder, values[4])]
        width = context.make_array(sums)(context, builder, values[1]).nitems
        with cgutils.for_range_slice(builder, width.type(0), width, width.type(LANES)) as (at, _):
            target = _lanes(context, builder, sums, values[1], at)
            total = builder.load(target, align=4)
            for row, first in zip(rows, firsts, strict=True):
                source = _lanes(context, builder, dense, values[2], builder.add(row, at))
                total = builder.fadd(total, _share(builder, values[0], first, builder.load(source, align=4)))
            builder.store(total, target, align=4)

    return types.void(types.int64, sums, dense, starts, weights), generate


# The compiler supplies the first argument of each, which the type checker cannot know.
reaching: Any = intrinsic(_reaching_code)
add_dense: Any = intrinsic(_add_dense_code)
