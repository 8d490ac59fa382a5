"""Runs each request where it delays the others least, and only while its reader waits."""

import asyncio
import threading
from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar

import anyio
from starlette.requests import Request

from wordkin.corpus.explorer import Explorer
from wordkin.options.explorer import PAGE_ROWS
from wordkin.stopping import checkpoint, stop_when
from wordkin.web.parameters import Values

Answer = TypeVar("Answer")

_INSTANT_POSITIONS = 20_000
_HEAVY_POSITIONS = 300_000
_TERM_PARAMETERS = ("term", "near", "first", "second")
_WHOLE_CORPUS_ROUTES = ("frequencies", "phrases", "keywords", "changes")


class Priority(Enum):
    INSTANT = auto()  # over sooner than a hand-over to a thread would be
    ORDINARY = auto()
    HEAVY = auto()  # one at a time, which also bounds the memory
    REVIEW = auto()  # in the order of arrival, so that a page that is reloaded sees what it saved


_THREADS = {Priority.ORDINARY: 4, Priority.HEAVY: 1, Priority.REVIEW: 1}


def terms_among(values: Values) -> list[str]:
    given = (values[name] for name in _TERM_PARAMETERS if name in values)
    return [term for each in given for term in ([each] if isinstance(each, str) else each)]


def priority_of(page: Explorer, route: str, values: Values) -> Priority:
    if route in ("review", "decisions"):
        return Priority.REVIEW
    if route == "spellings":
        return Priority.ORDINARY
    if route == "export":
        return Priority.ORDINARY if values.get("accepted_only") else Priority.HEAVY
    terms = terms_among(values)
    if route in _WHOLE_CORPUS_ROUTES and not terms:
        return Priority.ORDINARY if "by" in values else Priority.HEAVY
    if route == "concordance" and values.get("top", 0) > PAGE_ROWS:
        return Priority.HEAVY
    positions, stored = page.cost(terms)
    if positions > _HEAVY_POSITIONS:
        return Priority.HEAVY
    looked_up = route == "word" and stored and not any(map(values.get, ("where", "pos", "sense", "examples")))
    return Priority.INSTANT if looked_up and positions <= _INSTANT_POSITIONS else Priority.ORDINARY


class Scheduler:
    def __init__(self) -> None:
        self._limits = {priority: anyio.CapacityLimiter(threads) for priority, threads in _THREADS.items()}

    async def run(self, priority: Priority, work: Callable[[], Answer], request: Request) -> Answer:
        """Once the reader has left, a query ends at its next checkpoint. A decision is still saved."""
        if priority is Priority.INSTANT:
            return work()
        if priority is Priority.REVIEW:
            return await anyio.to_thread.run_sync(work, limiter=self._limits[priority])
        left = threading.Event()

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            left.set()

        def stoppable() -> Answer:
            with stop_when(left):
                checkpoint()
                return work()

        watcher = asyncio.ensure_future(watch())
        try:
            return await anyio.to_thread.run_sync(stoppable, limiter=self._limits[priority])
        finally:
            watcher.cancel()
