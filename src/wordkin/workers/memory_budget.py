"""The memory and threads that a job may use, and the checks that refuse a job that needs more."""

import ctypes
import math
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wordkin.errors import UsageError, WordkinError, check_range
from wordkin.options.shared import MAX_THREADS

BASE_MEMORY = 200 << 20  # the interpreter, NumPy and numba
LEAST_MEMORY = 400 << 20
_SIZE = re.compile(r"\s*(\d{1,18}(?:\.\d{1,9})?)\s*([KMGT]?)(?:I?B)?\s*", re.IGNORECASE)
_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class ShortageError(WordkinError):
    """Too little memory or disk for a job that is otherwise sound."""


class MemoryShortageError(ShortageError):
    def __init__(self, memory: int, needed: int, purpose: str) -> None:
        super().__init__(memory, needed, purpose)

    def __str__(self) -> str:
        memory, needed, purpose = self.args
        megabytes = 10 * math.ceil(needed / (10 << 20))
        figure, unit = (megabytes, "M") if megabytes <= 1000 else (math.ceil(10 * needed / 2**30) / 10, "G")
        return (
            f"--memory {format_size(memory)} is too little: {purpose} needs about {figure} {unit}B. "
            f"Raise --memory to {figure}{unit}."
        )


def format_size(size: float) -> str:
    for unit in ("bytes", "KB", "MB", "GB"):
        if size < 1024:
            return f"{size:.0f} {unit}" if size >= 100 or unit == "bytes" else f"{size:.1f} {unit}"
        size /= 1024
    return f"{size:.1f} TB"


def parse_size(size: int | str) -> int:
    match = _SIZE.fullmatch(str(size))
    if not match:
        raise UsageError(f"--memory cannot be {size!r}. Give a size such as 800M or 4G.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2].upper() or " "))


def _cgroup_limits() -> Iterator[int]:
    """Yield the memory limits that a container, a batch job or systemd puts on this process."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/") if controllers in ("", "memory") else "")  # cgroups v2, or v1
        for group in (own, *own.parents):
            for name in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
                with suppress(OSError, ValueError):
                    yield int((_CGROUP_ROOT / name).read_text())


def _default_memory() -> int:
    import psutil

    return max(min([psutil.virtual_memory().total, *_cgroup_limits()]) // 2, LEAST_MEMORY)


def thread_count(threads: int | None) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    check_range("--threads", threads, 1, MAX_THREADS)
    return threads


@dataclass(frozen=True)
class Budget:
    """The values of --threads and --memory."""

    threads: int
    memory: int
    is_default: bool = False  # a job then takes only what it needs

    @classmethod
    def of(cls, threads: int | None, memory: int | str | None) -> "Budget":
        size = _default_memory() if memory is None else parse_size(memory)
        budget = cls(thread_count(threads), size, memory is None)
        budget.require(LEAST_MEMORY - BASE_MEMORY, "any build")
        return budget

    @property
    def spare(self) -> int:
        return self.memory - BASE_MEMORY

    def require(self, size: int, purpose: str) -> None:
        if size > self.spare:
            raise MemoryShortageError(self.memory, BASE_MEMORY + size, purpose)

    def share(self, shared: int = 0) -> int:
        """Return the bytes for each thread, once `shared` are set aside."""
        return (self.spare - shared) // self.threads

    def concurrency(self, task: int, shared: int = 0) -> int:
        """Return how many tasks of this size may run at once."""
        return max(1, min(self.threads, (self.spare - shared) // max(task, 1)))


def release_memory() -> None:
    """Give freed memory back to the system. glibc would keep it, each thread's for that thread alone."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def require_disk(folder: Path, size: int, purpose: str) -> None:
    free = shutil.disk_usage(folder).free
    if size > free:
        raise ShortageError(
            f"Too little disk space at {folder}: {purpose} needs about {format_size(size)}, and "
            f"{format_size(free)} is free. Free some space, or put the index on another disk."
        )
