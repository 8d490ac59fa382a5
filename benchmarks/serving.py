"""Times a word's page against a trivial route, with several clients on loopback.

Run: python -m benchmarks.serving INDEX SYNONYMS.tsv
"""

import argparse
import http.client
import random
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.measuring import wordkin

TRIVIAL = "/api/health"


@contextmanager
def server(index: Path) -> Iterator[int]:
    """A new process, which has seen no word yet. Yields its port."""
    with tempfile.TemporaryDirectory() as folder:
        command = wordkin("serve", index, "--port", 0, "--review", Path(folder) / "review.tsv")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                greeting = process.stderr.readline() if process.stderr else ""
                if not (port := re.search(r"127\.0\.0\.1:(\d+)/", greeting)):
                    raise SystemExit(greeting)
                yield int(port[1])
            finally:
                process.terminate()


def page_of(word: str, top: int = 20) -> str:
    """The one request that the page makes to show a word: its frequency, neighbors and collocates."""
    return f"/api/word?{urlencode({'term': word, 'top': top})}"


def ask(port: int, paths: list[str]) -> list[float]:
    """One client's seconds for each request, without a pause between. Any error ends the benchmark."""
    seconds = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.connect()
        for path in paths:
            start = time.perf_counter()
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read()
            seconds.append(time.perf_counter() - start)
            if response.status != 200:
                raise SystemExit(f"{path} answered {response.status}: {body.decode()}")
    return seconds


def crowd(port: int, paths: list[str], clients: int) -> list[float]:
    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(lambda client: ask(port, paths[client::clients]), range(clients))
        return [seconds for share in shares for seconds in share]


@contextmanager
def asking_for(port: int, word: str, seconds: list[float]) -> Iterator[None]:
    """One more client, which asks for a word again and again."""
    done = threading.Event()

    def keep_asking() -> None:
        for top in range(20, 200):  # never the same page, which the server would remember
            if not done.is_set():
                seconds.extend(ask(port, [page_of(word, top)]))

    with ThreadPoolExecutor(1) as pool:
        client = pool.submit(keep_asking)
        try:
            yield
        finally:
            done.set()
        client.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("synonyms", type=Path, help="a tab-separated file with headwords in its first column")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--common", default="the", help="the very common word")
    options = parser.parse_args()
    lines = options.synonyms.read_text(encoding="utf-8").splitlines()
    pages = [page_of(line.split("\t")[0]) for line in lines if line.strip()]
    trivial, cold, again, beside, common = ([] for _ in range(5))
    for seed in range(options.rounds):
        random.Random(seed).shuffle(pages)
        with server(options.index) as port:
            ask(port, ["/", "/api/corpus", TRIVIAL])  # as a browser does on opening the page
            trivial += crowd(port, [TRIVIAL] * len(pages), options.clients)
            cold += crowd(port, pages, options.clients)
            again += crowd(port, pages, options.clients)
        with server(options.index) as port:
            ask(port, ["/", "/api/corpus"])
            with asking_for(port, options.common, common):
                beside += crowd(port, pages, options.clients)

    print(f"{options.clients} clients, {len(pages)} words, {options.rounds} rounds, no errors. Milliseconds:")
    print(f"{'':32}{'median':>9}{'95th':>9}{'longest':>9}{'95th / trivial':>16}")
    rows = {
        "trivial route": trivial,
        "a word's page, first time": cold,
        "a word's page, second time": again,
        f"first time, beside {options.common!r}": beside,
        f"the page of {options.common!r}": common,
    }
    for name, seconds in rows.items():
        median, high, longest = np.percentile(seconds, [50, 95, 100]) * 1000
        ratio = high / 1000 / np.percentile(trivial, 95)
        print(f"{name:32}{median:9.1f}{high:9.1f}{longest:9.1f}{ratio:16.1f}")


if __name__ == "__main__":
    main()
