"""Runs each request where it delays the others least."""

from collections.abc import Callable
from enum import Enum
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from wordkin.matching.terms import positions_read
from wordkin.web.answers import Answers

Answer = TypeVar("Answer")

_INSTANT_POSITIONS = 20_000
_HEAVY_POSITIONS = 300_000


class Lane(Enum):
    INSTANT = 0  # over sooner than a hand-over to a thread would be
    ORDINARY = 4
    HEAVY = 1  # one at a time, which also bounds the memory


def lane_for(answers: Answers, terms: list[str], stored_answer: bool) -> Lane:
    """`stored_answer` says that the request reads only a word's neighbors and its windows."""
    queries = [answers.query(term) for term in terms]
    positions = sum(positions_read(answers.index, query) for query in queries)
    if positions > _HEAVY_POSITIONS:
        return Lane.HEAVY
    thesaurus = answers.thesaurus
    stored = stored_answer and thesaurus and thesaurus.rows_among(queries[0].terms or ())
    return Lane.INSTANT if stored and positions <= _INSTANT_POSITIONS else Lane.ORDINARY


class Lanes:
    def __init__(self) -> None:
        self._limits = {lane: CapacityLimiter(lane.value) for lane in (Lane.ORDINARY, Lane.HEAVY)}

    async def run(self, lane: Lane, work: Callable[[], Answer]) -> Answer:
        return work() if lane is Lane.INSTANT else await to_thread.run_sync(work, limiter=self._limits[lane])
