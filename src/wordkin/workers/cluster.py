"""Runs partition tasks on a Dask cluster whose workers share the client's file system."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wordkin.errors import UsageError, WordkinError, import_extra
from wordkin.storage.files import SCRATCH, partial_path
from wordkin.storage.writer import ResumableError
from wordkin.version import __version__

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 15
NO_WORKERS_SECONDS = 60  # time for a lost worker to be restarted
ADAPTIVE_SECONDS = 1800  # an adaptive cluster may have to queue for its workers


def _version() -> str:
    import wordkin.version

    return wordkin.version.__version__


def _unseen(paths: list[str]) -> list[str]:
    return [path for path in paths if not os.access(path, os.R_OK)][:1]


def _other_version(machine: str, version: object) -> ResumableError:
    found = f"wordkin {version}" if isinstance(version, str) else "no usable wordkin"
    return ResumableError(
        f"{machine} has {found}, and this is wordkin {__version__}. "
        "Install the same version on every machine."
    )


@dataclass(frozen=True)
class _Call:
    """A function with its task, wrapped so that Dask does not search the task for keys and futures."""

    function: Callable[[Any], Any]
    task: Any
    version: str = __version__

    def __call__(self) -> Any:
        # A worker may join after the first check.
        if _version() != self.version:
            raise ResumableError(
                f"A Dask worker has wordkin {_version()}, not {self.version}. Install the same version on it."
            )
        return self.function(self.task)


@contextmanager
def _failures_explained() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise ResumableError(
            "Several Dask workers died on the same part, perhaps for lack of memory. Lower --memory, "
            "and run the command again to resume."
        ) from error
    except (CancelledError, CommClosedError, ConnectionError) as error:
        raise ResumableError(
            "The Dask cluster lost its scheduler or all its workers. "
            "Start them, and run the same command again to resume."
        ) from error


@dataclass(frozen=True)
class Cluster:
    client: Any

    def _patience(self, usual: int) -> int:
        return ADAPTIVE_SECONDS if getattr(self.client.cluster, "_adaptive", None) else usual

    @contextmanager
    def with_workers(self) -> Iterator[None]:
        """Wait for a first worker. A dummy task makes an adaptive cluster start one, and keep it."""
        task = self.client.submit(int, pure=False)
        try:
            try:
                self.client.wait_for_workers(1, timeout=self._patience(FIRST_WORKER_SECONDS))
            except TimeoutError:
                raise WordkinError(
                    "The Dask scheduler has no workers. Start some: dask worker ADDRESS"
                ) from None
            yield
        finally:
            task.release()

    def require_same_version(self) -> None:
        try:
            self.client.run_on_scheduler(_version)  # it unpickles the tasks
        except ImportError:
            raise _other_version("The Dask scheduler", None) from None
        for worker, version in self.client.run(_version, on_error="return").items():
            if version != __version__ and not isinstance(version, OSError):  # as from one that just died
                raise _other_version(f"The Dask worker at {worker}", version)

    def require_visible(self, paths: list[str], shown: Path | None = None) -> None:
        """Raise unless every worker can read these paths."""
        with _failures_explained():
            replies = self.client.run(_unseen, paths, on_error="ignore")
        for worker, unseen in replies.items():
            if unseen:
                raise ResumableError(
                    f"The Dask worker at {worker} cannot see {shown or unseen[0]}. The sources and the index "
                    "must be on a file system that every worker mounts at the same path."
                )

    def require_shared(self, folder: Path) -> None:
        """Raise unless the workers see this very folder, and not a copy of their own at the same path."""
        probe = partial_path(folder / SCRATCH)
        probe.touch()
        try:
            self.require_visible([str(probe)], folder)
        finally:
            probe.unlink()

    def _has_workers(self) -> bool:
        try:
            return bool(self.client.nthreads())
        except (OSError, RuntimeError, AttributeError) as error:  # the last two from a client that gave up
            raise ConnectionError from error

    def _result(self, future: Any) -> Any:
        with_workers = time.monotonic()
        while True:
            try:
                return future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    return future.result()
            if self._has_workers():
                with_workers = time.monotonic()
            elif time.monotonic() - with_workers > self._patience(NO_WORKERS_SECONDS):
                raise ConnectionError

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        futures = []
        try:
            with _failures_explained():
                for task in tasks:
                    if self.client.status != "running":
                        raise ConnectionError
                    futures.append(self.client.submit(_Call(function, task), pure=False))
                for future in futures:
                    yield self._result(future)
        finally:
            # Dask drops a task, finished or not, once no client holds its future.
            for future in futures:
                future.release()


def _without_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info


@contextmanager
def _client_at(address: object) -> Iterator[Any]:
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    try:
        _, port = get_address_host_port(address)  # type: ignore[arg-type]
    except (ValueError, TypeError, NotImplementedError):
        port = 0
    if not 0 < port < 1 << 16:
        raise UsageError(
            f"--scheduler cannot be {address!r}. Give an address such as tcp://host:8786, or a Dask client."
        )
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordkinError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and pass the "
            "address that it prints."
        ) from error
    # A client that loses its scheduler logs tracebacks, of which our own message says all that matters.
    logger = logging.getLogger("distributed.client")
    logger.addFilter(_without_traceback)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()
        logger.removeFilter(_without_traceback)


@contextmanager
def connect(scheduler: Any) -> Iterator[Cluster]:
    """Connect to a scheduler, and check its workers. A client that the caller made stays open."""
    given = isinstance(scheduler, import_extra("distributed", "cluster").Client)
    with nullcontext(scheduler) if given else _client_at(scheduler) as client:
        if client.status != "running":
            raise UsageError("This Dask client is closed. Make a new one, or pass the scheduler's address.")
        cluster = Cluster(client)
        with cluster.with_workers():
            with _failures_explained():
                cluster.require_same_version()
            yield cluster
