"""The one way in which kernels are compiled. Importing this loads numba, so queries never do."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_quick_cache(function: Function, **options: Any) -> Any:
    """This reaches into numba, so it may raise anything under a version that it does not know."""
    from wordkin.kernel_cache import QuickCache

    compiled = numba.njit(**options)(function)
    if not hasattr(compiled, "_cache"):
        raise AttributeError("_cache")
    compiled._cache = QuickCache(function)
    return compiled


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk where that is possible, and release the GIL.

    The cache only notices edits to the kernel's own file, so a kernel calls no helper from another,
    bar single instructions such as those below.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    with suppress(Exception):
        return cast(Function, _with_quick_cache(function, **options))
    with suppress(RuntimeError, OSError):  # no folder can be written
        return cast(Function, numba.njit(cache=True, **options)(function))
    return cast(Function, numba.njit(**options)(function))


def awaits_caching(compiled: Any) -> bool:
    """Whether a kernel has a cache on disk, and is not yet in it."""
    with suppress(Exception):
        return not compiled._cache._cache_file._load_index()
    return False


def inlined(function: Function) -> Function:
    """A helper for inner loops: a real call would count references to each array that it takes."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def helper(function: Function) -> Function:
    """For kernels of its own file to call. It cannot allocate, and compiles faster than an inlined one."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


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


# Eight items of a contiguous array, from an index on. Where a processor is told not to guess, as in most
# clouds, a load waits for every earlier store whose address is unknown. Loading ahead avoids most such waits.
eight: Any = intrinsic(_eight_signature)
# The bits of a single-precision number, which order positive ones as their values do, and the way back.
bits_of: Any = intrinsic(_bits_of_signature)
float_of: Any = intrinsic(_float_of_signature)
# Starts to load an item of a contiguous array, counted as if it were flat, without waiting for it.
prefetch: Any = intrinsic(_prefetch_signature)
# The number of zeros below an integer's lowest one.
lowest_bit: Any = intrinsic(_lowest_bit_signature)
