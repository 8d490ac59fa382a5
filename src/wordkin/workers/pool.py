"""Maps a function over tasks, on threads or on Dask, and returns the results in order."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wordkin.stopping import stop_when
from wordkin.storage.receipts import Receipt, load_receipt, save_receipt
from wordkin.workers.memory_budget import Budget
from wordkin.workers.progress import advance, is_watched, progress_bar

if TYPE_CHECKING:
    from wordkin.workers.cluster import Cluster

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], threads: int, ahead: int | None = None
) -> Iterator[Result]:
    """Like `map`, on threads, drawing at most `ahead` tasks before their results are taken.

    Long tasks call `checkpoint`, so that Ctrl-C or another task's error need not wait for them.
    """
    if threads == 1:
        yield from map(function, tasks)
        return
    abandoned = threading.Event()
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for task in tasks:
                with stop_when(abandoned):
                    context = contextvars.copy_context()
                pending.append(pool.submit(context.run, function, task))
                if len(pending) == ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)


def _resumed(function: Callable[[Path, Task], Receipt], folder: Path, task: Task) -> Receipt:
    """Run a task, or return its receipt from an interrupted run."""
    description = f"{function.__module__}.{function.__name__} {task!r}"
    if receipt := load_receipt(folder, description):
        return Receipt(receipt.files, receipt.facts | {"resumed": True})
    receipt = function(folder, task)
    save_receipt(folder, description, receipt)
    return receipt


@dataclass(frozen=True)
class Pool:
    """Runs the tasks of a job on threads or a cluster, within a budget."""

    budget: Budget
    cluster: "Cluster | None" = None
    show_progress: bool = False

    def map(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], threads: int | None = None
    ) -> Iterator[Result]:
        """Map a function over tasks. On a cluster all three are pickled, so keep tasks and results small."""
        if self.cluster:
            return self.cluster.map(function, tasks)
        return map_threads(function, tasks, max(1, min(threads or self.budget.threads, len(tasks))))

    def resumable(
        self,
        function: Callable[[Path, Task], Receipt],
        folder: Path,
        tasks: Sequence[Task],
        threads: int | None = None,
    ) -> Iterator[Receipt]:
        """Map a function that writes files, skipping finished tasks. A task's `repr` must fix its result."""
        return self.map(partial(_resumed, function, folder), tasks, threads)

    def stage(
        self,
        label: str,
        function: Callable[[Path, Task], Receipt],
        folder: Path,
        tasks: Sequence[Task],
        threads: int | None = None,
    ) -> list[Receipt]:
        """Run `resumable` to the end, under a progress bar."""
        receipts = []
        with progress_bar(label, len(tasks), "part", self.show_progress):
            for receipt in self.resumable(function, folder, tasks, threads):
                receipts.append(receipt)
                advance(1)
        return receipts

    def require_visible(self, paths: Iterable[str | Path]) -> None:
        """Raise unless a cluster's workers can read these paths."""
        if self.cluster:
            self.cluster.require_visible(sorted(set(map(str, paths))))

    def require_shared(self, folder: Path) -> None:
        """Raise unless a cluster's workers share this index folder, which must be open for writing."""
        if self.cluster:
            self.cluster.require_shared(folder)


@contextmanager
def open_pool(
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: Any = None,
    progress: bool | None = None,
) -> Iterator[Pool]:
    """Open a pool. `scheduler` is a Dask address or client. Bars default to terminals and notebooks."""
    budget = Budget.of(threads, memory)
    with ExitStack() as stack:
        cluster = None
        if scheduler is not None:
            from wordkin.workers.cluster import connect

            cluster = stack.enter_context(connect(scheduler))
        yield Pool(budget, cluster, is_watched() if progress is None else progress)
