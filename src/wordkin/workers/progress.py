"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_advance: ContextVar[Callable[[int], object] | None] = ContextVar("advance", default=None)


@contextmanager
def progress_bar(label: str, total: int, unit: str, shown: bool) -> Iterator[None]:
    if not shown:
        yield
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total or None, unit=unit, unit_scale=unit == "B", leave=False) as bar:
        token = _advance.set(bar.update)
        try:
            yield
        finally:
            _advance.reset(token)


def advance(amount: int) -> None:
    """Move the bar of the current stage, if one is shown."""
    if update := _advance.get():
        update(amount)
