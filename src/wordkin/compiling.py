"""Decorators and single instructions for numba kernels. Importing this loads numba, so queries never do."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on first use, cache it on disk where that is possible, and release the GIL.

    The cache only notices edits to the kernel's own file, so a kernel calls no helper from another file,
    except the single instructions below.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no cache folder can be written
        return cast(Function, numba.njit(**options)(function))
    _delete_empty_files(compiled.stats.cache_path)
    return cast(Function, compiled)


@cache
def _delete_empty_files(cache_folder: str) -> None:
    """A power cut can leave a cache file empty, and numba would then fail on it in every build."""
    for path in Path(cache_folder).glob("*.nb[ic]"):
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


@kernel
def _nothing() -> None:
    pass


def _start_numba() -> None:
    """Load a first kernel with SciPy's linear algebra out of sight.

    numba would import all of it only to learn whether it is there, which doubles the time that it takes.
    """
    hidden = "scipy.linalg"
    if hidden not in sys.modules:
        sys.modules[hidden] = None  # type: ignore[assignment]
        try:
            _nothing()
        finally:
            del sys.modules[hidden]


_start_numba()


def inlined(function: Function) -> Function:
    """Compile a function into each kernel that calls it, before types are known. For the innermost loops."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def helper(function: Function) -> Function:
    """Compile a function once, for the kernels of its own file. This compiles faster than `inlined`."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


def _prefetch_signature(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])

    return types.void(array, index), generate


def _lowest_bit_signature(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return number(number), generate


def _bytes_between_signature(_: Any, text: Any, index: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, wide = ir.VectorType(ir.IntType(8), 64), ir.IntType(32)

        def in_each_lane(byte: Any) -> Any:
            first = builder.insert_element(lanes(None), byte, wide(0))
            return builder.shuffle_vector(first, first, ir.VectorType(wide, 64)(None))

        first = builder.gep(context.make_array(text)(context, builder, arguments[0]).data, [arguments[1]])
        loaded = builder.load(builder.bitcast(first, lanes.as_pointer()), align=1)
        low, high = map(in_each_lane, arguments[2:])
        inside = builder.icmp_unsigned("<=", builder.sub(loaded, low), builder.sub(high, low))
        return builder.bitcast(inside, ir.IntType(64))

    return types.uint64(text, types.int64, types.uint8, types.uint8), generate


def _bits_of_signature(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(32)), ir.IntType(64))

    return types.uint64(types.float32), generate


def _float_of_signature(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.trunc(arguments[0], ir.IntType(32)), ir.FloatType())

    return types.float32(types.uint64), generate


def _eight_signature(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        items = [builder.load(builder.gep(first, [ir.IntType(64)(step)])) for step in range(8)]
        return context.make_tuple(builder, signature.return_type, items)

    return types.UniTuple(array.dtype, 8)(array, types.int64), generate


def _row_product_signature(_: Any, matrix: Any, row: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, number = context.make_array(matrix)(context, builder, arguments[0]), ir.IntType(64)
        width, wide = builder.extract_value(array.shape, 1), ir.IntType(32)
        starts = [builder.gep(array.data, [builder.mul(each, width)]) for each in arguments[1:]]
        whole, eights = builder.and_(width, number(-16)), ir.VectorType(wide, 8)
        lanes, rest = (cgutils.alloca_once_value(builder, zero) for zero in (eights(None), wide(0)))
        with cgutils.for_range_slice(builder, number(0), whole, number(16)) as (at, _):
            pointer = ir.VectorType(ir.IntType(8), 16).as_pointer()
            loaded = (
                builder.load(builder.bitcast(builder.gep(start, [at]), pointer), align=1) for start in starts
            )
            products = builder.mul(*(builder.sext(each, ir.VectorType(wide, 16)) for each in loaded))
            # Adding the even products to the odd ones is part of the same instruction.
            halves = (
                builder.shuffle_vector(products, products, eights(list(range(n, 16, 2)))) for n in (0, 1)
            )
            builder.store(builder.add(builder.load(lanes), builder.add(*halves)), lanes)
        with cgutils.for_range_slice(builder, whole, width, number(1)) as (at, _):
            items = (builder.sext(builder.load(builder.gep(start, [at])), wide) for start in starts)
            builder.store(builder.add(builder.load(rest), builder.mul(*items)), rest)
        total = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(wide, [eights]), "llvm.vector.reduce.add.v8i32"
        )
        return builder.add(builder.call(total, [builder.load(lanes)]), builder.load(rest))

    return types.int32(matrix, types.int64, types.int64), generate


# The dot product of two rows of a contiguous matrix of signed bytes.
row_product: Any = intrinsic(_row_product_signature)
# Eight items of a contiguous array, from an index on. Where a processor is told not to guess, as in most
# clouds, a load waits for every earlier store whose address is unknown. Loading ahead avoids most such waits.
eight: Any = intrinsic(_eight_signature)
# The bits of a single-precision number, which order positive ones as their values do, and the way back.
bits_of: Any = intrinsic(_bits_of_signature)
float_of: Any = intrinsic(_float_of_signature)
# Starts to load an item of a contiguous array, counted as if it were flat, without waiting for it.
prefetch: Any = intrinsic(_prefetch_signature)
# A bit for each of 64 contiguous bytes from an index on, which is set where low <= byte <= high.
bytes_between: Any = intrinsic(_bytes_between_signature)
# The number of zeros below an integer's lowest one.
lowest_bit: Any = intrinsic(_lowest_bit_signature)
