"""A real Dask scheduler and workers, as processes on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

DASK = (sys.executable, "-m", "dask")
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def _start(self, *words):
        with (self.folder / f"process-{len(self.processes)}.log").open("w") as log:
            self.processes.append(subprocess.Popen([*DASK, *words], cwd=self.folder, stdout=log, stderr=log))
        return self.processes[-1]

    def start_scheduler(self):
        distributed = pytest.importorskip("distributed")
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", *_LOOPBACK, "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def start_workers(self, count, preload=None):
        """`preload` is code that each worker runs first."""
        words = ["worker", self.address, *_LOOPBACK, "--nthreads", "1", "--no-nanny"]
        if preload:
            script = self.folder / f"preload_{len(self.processes)}.py"
            script.write_text(preload)
            words += ["--preload", script]
        wanted = len(self.client.nthreads()) + count
        workers = [self._start(*words, "--local-directory", self.folder) for _ in range(count)]
        wait_for(lambda: len(self.client.nthreads()) == wanted)
        return workers

    def kill(self, worker):
        worker.send_signal(signal.SIGKILL)
        worker.wait()
        wait_for(lambda: worker.pid not in self.client.run(os.getpid, on_error="ignore").values())


@contextmanager
def running_cluster(folder, workers):
    cluster = Cluster(folder)
    try:
        cluster.start_scheduler()
        cluster.start_workers(workers)
        yield cluster
    finally:
        if hasattr(cluster, "client"):
            cluster.client.close(timeout=5)
        for process in cluster.processes:
            process.kill()
            process.wait()
