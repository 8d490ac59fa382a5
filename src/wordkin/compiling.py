"""The one way in which kernels are compiled. Importing this loads numba, so queries never do."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL.

    The cache only notices edits to the kernel's own file, so a kernel calls no helper from another.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A helper for inner loops: a real call would count references to each array that it takes."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
