"""A cache of compiled kernels that loads sooner than numba's own, and never stops a build."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys


class QuickCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import the compiler's whole library, and SciPy.
        with suppress(Exception):
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        with suppress(Exception):  # for a numba whose private methods have changed
            return super().load_overload(signature, context)
        with suppress(OSError):  # its files are damaged, as a power cut or a full disk leaves them
            self.flush()
        return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, data)
