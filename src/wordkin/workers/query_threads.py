"""Shares a query's work among a few threads, where there is enough of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
_LEAST_WORDS = 1 << 21
_MOST_THREADS = 4


def query_threads() -> int:
    from wordkin.workers.memory_budget import thread_count

    return min(thread_count(None), _MOST_THREADS)


def map_query_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], words: int
) -> Iterator[Result]:
    """Like `map`, for tasks that read about this many words in all."""
    if words < _LEAST_WORDS:
        return map(function, tasks)
    from wordkin.workers.pool import map_threads

    threads = query_threads()
    return map_threads(function, tasks, threads, 2 * threads)
