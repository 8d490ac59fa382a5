"""Progress bars on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

_advance: ContextVar[Callable[[int], object] | None] = ContextVar("advance", default=None)


def _compiling_shown(show: Callable[[str], object]) -> AbstractContextManager[object]:
    """Show when numba is compiling, since the bar stands still meanwhile."""
    if "numba" not in sys.modules:  # a query, which compiles nothing
        return nullcontext()
    from numba.core import event

    class Compiling(event.Listener):
        def on_start(self, _: object) -> None:
            show("compiling, on first use only")

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Compiling())


def is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules


@contextmanager
def progress_bar(label: str, total: int, unit: str, shown: bool | None) -> Iterator[None]:
    """Show a bar that `advance` moves. With `shown` None, that is on a terminal and in a notebook."""
    if not (is_watched() if shown is None else shown):
        yield
        return
    from tqdm import tqdm

    bar = tqdm(desc=label, total=total or None, unit=unit, unit_scale=unit in ("B", "word"), leave=False)
    with bar, _compiling_shown(bar.set_postfix_str):
        token = _advance.set(bar.update)
        try:
            yield
        finally:
            _advance.reset(token)


def advance(amount: int) -> None:
    """Move the bar of the current stage, if one is shown."""
    if update := _advance.get():
        update(amount)
