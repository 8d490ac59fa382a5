"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_advance: ContextVar[Callable[[int], object] | None] = ContextVar("advance", default=None)


def _compiling_shown(show: Callable[[str], object]) -> AbstractContextManager[object]:
    """On the first run a bar stands still for a long time, so say why."""
    from numba.core import event

    class Compiling(event.Listener):
        def on_start(self, _: object) -> None:
            show("compiling, on first use only")

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Compiling())


@contextmanager
def progress_bar(label: str, total: int, unit: str, shown: bool) -> Iterator[None]:
    if not shown:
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
