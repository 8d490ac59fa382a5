"""Lets long work end early once nobody waits for its result."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wordkin.errors import WordkinError

_events: ContextVar[tuple[threading.Event, ...]] = ContextVar("stop", default=())


class StoppedError(WordkinError):
    """Work that was abandoned."""


@contextmanager
def stop_when(event: threading.Event) -> Iterator[None]:
    """Inside this block, `checkpoint` raises once the event is set."""
    token = _events.set((*_events.get(), event))
    try:
        yield
    finally:
        _events.reset(token)


def checkpoint() -> None:
    for event in _events.get():
        if event.is_set():
            raise StoppedError("The work was stopped before it ended.")
