"""Measures the time and memory of a child process."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import psutil

from wordkin.corpus.front import Corpus
from wordkin.lookup.index import Index

_SAMPLE_SECONDS = 0.02
_SAMPLES_PER_CENSUS = 25  # listing a process's children costs far more than reading their memory

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system, with the children that the process waited for
    peak: int  # resident bytes of the process and its children
    peak_unmapped: int  # the same without mapped files, which the system can drop at any time
    output: str = ""

    def __str__(self) -> str:
        return (
            f"{self.wall:.2f} s, {self.cpu:.2f} CPU s, peak {self.peak / 2**20:,.0f} MB "
            f"({self.peak_unmapped / 2**20:,.0f} MB other than mapped files)"
        )


def wordkin(*arguments: object) -> list[str]:
    """The command line of this interpreter's wordkin."""
    return [sys.executable, "-c", "from wordkin.cli.main import run; run()", *map(str, arguments)]


class _Sampler(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root, self.ended = psutil.Process(pid), threading.Event()
        self.peak = self.peak_unmapped = 0

    def run(self) -> None:
        family, samples = [self.root], 0
        while not self.ended.wait(_SAMPLE_SECONDS):
            samples += 1
            with suppress(psutil.Error):
                if samples % _SAMPLES_PER_CENSUS == 0:
                    family = [self.root, *self.root.children(recursive=True)]
                usage = [process.memory_info() for process in family]
                resident = sum(part.rss for part in usage)
                # Only Linux tells which pages belong to files.
                mapped = sum(getattr(part, "shared", 0) for part in usage)
                self.peak = max(self.peak, resident)
                self.peak_unmapped = max(self.peak_unmapped, resident - mapped)


def _recorded_peak(usage: resource.struct_rusage) -> int:
    """Return the system's exact peak of a child, unless it may be that of this process, which it inherits."""
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) if usage.ru_maxrss > own else 0


def measure(command: Command, environment: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end. Memory is sampled 50 times a second. A failure ends the benchmark."""
    arguments = list(map(str, command))
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            arguments, stdout=output, stderr=errors, env={**os.environ, **(environment or {})}
        )
        sampler = _Sampler(process.pid)
        sampler.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        sampler.ended.set()
        sampler.join()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            message = errors.read().decode(errors="replace")[-4000:]
            raise SystemExit(f"{' '.join(arguments)} ended with status {process.returncode}:\n{message}")
        cpu = usage.ru_utime + usage.ru_stime
        peak = max(sampler.peak, _recorded_peak(usage))
        return Cost(wall, cpu, peak, sampler.peak_unmapped, output.read().decode(errors="replace"))


def median(costs: Iterable[Cost]) -> Cost:
    """The run of median wall time."""
    ordered = sorted(costs, key=lambda cost: cost.wall)
    return ordered[len(ordered) // 2]


@cache
def front(index: Index) -> Corpus:
    """The queries of an index that is already open."""
    return Corpus(index.folder)
