"""Times a word's page against a trivial route, with several clients on loopback, and then the other views.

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


def route(name: str, **parameters: object) -> str:
    return f"/api/{name}?{urlencode(parameters)}"


def page_of(word: str, top: int = 20) -> str:
    """The request for an entry's first content: its frequency, neighbors and collocates."""
    return route("word", term=word, top=top)


def other_requests(words: list[str], where: str) -> dict[str, list[str]]:
    """What the other views ask, each only once, since the server remembers slow answers."""
    return {
        "senses": [route("senses", term=word, top=6) for word in words],
        "frequency by document": [route("frequencies", term=word, by="id", top=6) for word in words],
        "lines, sorted": [route("concordance", term=word, sort="right", width=10) for word in words],
        "a wildcard's entry": [page_of(f"{word[:5]}*") for word in words],
        "a term in two parts": [route("changes", term=word, where=where) for word in words],
        "queue of these words": [route("queue", terms=",".join(words))],
        "word list": [route("frequencies", top=100)],
        "phrase list": [route("phrases", top=100)],
        "keywords": [route("keywords", where=where, top=30)],
    }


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
def asking_for(port: int, paths: list[str], seconds: list[float]) -> Iterator[None]:
    """One more client, which asks for one path after another."""
    done = threading.Event()

    def keep_asking() -> None:
        for path in paths:
            if not done.is_set():
                seconds.extend(ask(port, [path]))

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
    parser.add_argument("--where", default="id~1", help="the part that is compared with the rest")
    options = parser.parse_args()
    lines = options.synonyms.read_text(encoding="utf-8").splitlines()
    words = [line.split("\t")[0] for line in lines if line.strip()]
    pages, others = list(map(page_of, words)), other_requests(words[:: len(words) // 30 or 1], options.where)
    common_pages = [page_of(options.common, top) for top in range(20, 200)]  # none is remembered
    trivial, cold, again, beside, common, beside_senses = ([] for _ in range(6))
    for seed in range(options.rounds):
        random.Random(seed).shuffle(pages)
        with server(options.index) as port:
            ask(port, ["/", "/api/corpus", TRIVIAL])  # as a browser does on opening the page
            trivial += crowd(port, [TRIVIAL] * len(pages), options.clients)
            cold += crowd(port, pages, options.clients)
            again += crowd(port, pages, options.clients)
        for paths, own, beside_them in (common_pages, common, beside), (others["senses"], [], beside_senses):
            with server(options.index) as port:
                ask(port, ["/", "/api/corpus"])
                with asking_for(port, paths, own):
                    beside_them += crowd(port, pages, options.clients)

    print(f"{options.clients} clients, {len(pages)} words, {options.rounds} rounds, no errors. Milliseconds:")
    print(f"{'':36}{'median':>9}{'95th':>9}{'longest':>9}{'95th / trivial':>16}")
    rows = {
        "trivial route": trivial,
        "a word's page, first time": cold,
        "a word's page, second time": again,
        "first time, beside senses": beside_senses,
        f"first time, beside {options.common!r}": beside,
        f"the page of {options.common!r}": common,
    }
    with server(options.index) as port:
        rows |= {f"alone: {name}": ask(port, paths) for name, paths in others.items()}
    for name, seconds in rows.items():
        median, high, longest = np.percentile(seconds, [50, 95, 100]) * 1000
        ratio = high / 1000 / np.percentile(trivial, 95)
        print(f"{name:36}{median:9.1f}{high:9.1f}{longest:9.1f}{ratio:16.1f}")


if __name__ == "__main__":
    main()
