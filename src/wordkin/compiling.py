"""The one way in which kernels are compiled. Importing this loads numba, so queries never do."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the compiler's whole library and SciPy, as numba would."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL.

    The cache only notices edits to the kernel's own file, so a kernel calls no helper from another,
    bar single instructions such as those below.
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper for inner loops: a real call would count references to each array that it takes."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def _prefetch_signature(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])

    return types.void(array, index), generate


# Starts to load an item of a contiguous array, counted as if it were flat, without waiting for it.
prefetch: Any = intrinsic(_prefetch_signature)
lowest_bit: Any = trailing_zeros
