"""Runs each request where it delays the others least, and only while its reader waits."""

import asyncio
import threading
from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar

import anyio
from starlette.requests import Request

from wordkin.options.explorer import PAGE_ROWS
from wordkin.stopping import checkpoint, stop_when
from wordkin.web.answers import Answers, Values

Answer = TypeVar("Answer")

_INSTANT_POSITIONS = 20_000
_HEAVY_POSITIONS = 300_000
_TERM_PARAMETERS = ("term", "near", "first", "second")
_WHOLE_CORPUS_ROUTES = ("frequencies", "phrases", "keywords", "changes")


class Lane(Enum):
    INSTANT = auto()  # over sooner than a hand-over to a thread would be
    ORDINARY = auto()
    HEAVY = auto()  # one at a time, which also bounds the memory
    REVIEW = auto()  # in the order of arrival, so that a page that is reloaded sees what it saved


_THREADS = {Lane.ORDINARY: 4, Lane.HEAVY: 1, Lane.REVIEW: 1}


def terms_among(values: Values) -> list[str]:
    given = (values[name] for name in _TERM_PARAMETERS if name in values)
    return [term for each in given for term in ([each] if isinstance(each, str) else each)]


def lane_for(answers: Answers, route: str, values: Values) -> Lane:
    if route in ("review", "decisions"):
        return Lane.REVIEW
    if route == "export":
        return Lane.ORDINARY if values["accepted_only"] else Lane.HEAVY
    terms = terms_among(values)
    if route in _WHOLE_CORPUS_ROUTES and not terms:
        return Lane.ORDINARY if "by" in values else Lane.HEAVY
    if route == "concordance" and values["top"] > PAGE_ROWS:
        return Lane.HEAVY
    positions, stored = answers.corpus._cost(terms, values.get("name"))
    if positions > _HEAVY_POSITIONS:
        return Lane.HEAVY
    looked_up = route == "word" and stored and not any(map(values.get, ("where", "pos", "sense", "examples")))
    return Lane.INSTANT if looked_up and positions <= _INSTANT_POSITIONS else Lane.ORDINARY


class Lanes:
    def __init__(self) -> None:
        self._limits = {lane: anyio.CapacityLimiter(threads) for lane, threads in _THREADS.items()}

    async def run(self, lane: Lane, work: Callable[[], Answer], request: Request) -> Answer:
        """Once the reader has left, a query ends at its next checkpoint. A decision is still saved."""
        if lane is Lane.INSTANT:
            return work()
        if lane is Lane.REVIEW:
            return await anyio.to_thread.run_sync(work, limiter=self._limits[lane])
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
            return await anyio.to_thread.run_sync(stoppable, limiter=self._limits[lane])
        finally:
            watcher.cancel()
