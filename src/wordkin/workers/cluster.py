"""Runs partition tasks on a Dask cluster whose workers share the client's file system."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wordkin.errors import UsageError, WordkinError, import_extra
from wordkin.storage.writer import ResumableError
from wordkin.version import __version__

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 5
NO_WORKERS_SECONDS = 60


def _worker_version() -> str:
    import wordkin.version

    return wordkin.version.__version__


def _unseen(paths: list[str]) -> list[str]:
    return [path for path in paths if not Path(path).exists()][:1]


def _on_worker(version: str, function: Callable[[Task], Result], task: Task) -> Result:
    # A worker may join after the first check.
    if _worker_version() != version:
        raise ResumableError(f"A worker has wordkin {_worker_version()}, not {version}. Install the same.")
    return function(task)


@dataclass(frozen=True)
class Cluster:
    client: Any

    def require_same_version(self) -> None:
        for worker, version in self.client.run(_worker_version, on_error="return").items():
            if version != __version__:
                found = f"wordkin {version}" if isinstance(version, str) else "no usable wordkin"
                raise ResumableError(
                    f"The Dask worker at {worker} has {found}, and this is wordkin {__version__}. "
                    "Install the same version on every machine."
                )

    def require_visible(self, paths: list[str]) -> None:
        for worker, unseen in self.client.run(_unseen, paths).items():
            if unseen:
                raise ResumableError(
                    f"The Dask worker at {worker} cannot see {unseen[0]}. The sources and the index must be "
                    "on a file system that every worker mounts at the same path."
                )

    def _result(self, future: Any) -> Any:
        staffed = time.monotonic()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=CONNECT_SECONDS)
            if future.done() or self.client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > NO_WORKERS_SECONDS:
                raise ConnectionError("no worker is left")
        return future.result()

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        futures = [self.client.submit(_Call(function, task), pure=False) for task in tasks]
        try:
            for future in futures:
                yield self._result(future)
        except (KilledWorker, CancelledError, CommClosedError, ConnectionError) as error:
            raise ResumableError(
                f"The Dask cluster failed ({error}). Run the same command again to resume."
            ) from error
        finally:
            with suppress(Exception):
                self.client.cancel(futures)


@dataclass(frozen=True)
class _Call:
    """Keeps Dask from looking inside a task for keys and futures."""

    function: Callable[[Any], Any]
    task: Any
    version: str = __version__

    def __call__(self) -> Any:
        return _on_worker(self.version, self.function, self.task)


@contextmanager
def connect(scheduler: Any) -> Iterator[Cluster]:
    distributed = import_extra("distributed", "cluster")
    if isinstance(scheduler, distributed.Client):
        client = scheduler
    elif not isinstance(scheduler, str) or not scheduler:
        raise UsageError("--scheduler takes an address such as tcp://host:8786, or in Python a Dask client.")
    else:
        try:
            client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WordkinError(
                f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, and pass the "
                "address that it prints."
            ) from error
    try:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WordkinError("The Dask scheduler has no workers. Start some: dask worker ADDRESS") from None
        cluster = Cluster(client)
        cluster.require_same_version()
        yield cluster
    finally:
        if client is not scheduler:
            client.close()
