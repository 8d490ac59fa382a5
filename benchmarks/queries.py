"""Times everyday queries on an English index, alone or beside an earlier wordkin."""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import numpy as np

import wordkin
from benchmarks import measuring

_PATTERNS = (
    '[lc="civil"] [lc="war"]',
    '[lc="of"] [lc="the"]',
    '[lc="secur.*"]',
    '[lc=".*ness"]',
    '[lc="as"] [] [lc="as"]',
    '[lc="not"] [lc="only"] []{1,8} [lc="but"]',
    '[lc="the"] [lc=".*est"] []{0,2} [lc="in"]',
    '[word="[A-Z].*"] [word=","] [lc="who"]',
)
_COMMON_PHRASES = ("united states", "at the same time", "as well as", "new york", "one of the most")
_RARE_PHRASES = ("steam engine", "olive oil", "the speed of light", "a grain of salt", "coral reef")
_COMMONEST_WORDS = ("the", "and", "in", "to", "was")
_BANDS = {"rare": (1, 10), "common": (100, 1000)}  # uses in a million words
_WORDS_PER_BAND = 10
_WHOLE_PROCESSES = (
    ("similar", "church"),
    ("compare", "church", "temple"),
    ("affinity", "war", "peace"),
    ("collocates", "church"),
    ("concordance", "church"),
    ("concordance", "civil war"),
    ("concordance", '[lc=".*ness"]'),
)
# Versions differ a little in their rules for words, and in whether a phrase may cross a sentence's end.
_COUNT_TOLERANCE = 0.03
_CACHING_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package has it
_ANSWERING = """
import json, sys, time, wordkin
corpus, clock = wordkin.open(sys.argv[1]), getattr(time, sys.argv[2])
for line in sys.stdin:
    name, *terms = json.loads(line)
    start = clock()
    result = getattr(corpus, name)(*terms)
    seconds = clock() - start
    count = sum(result.frequencies) if name == "affinity" else getattr(result, "frequency", 0) or result.total
    print(json.dumps([seconds, count]), flush=True)
"""

Query = tuple[str, ...]  # a command and its terms


class Version:
    """A wordkin with its index, and a process that keeps that open."""

    def __init__(self, source: Path | None, index: Path, cpu: bool, stack: ExitStack) -> None:
        self.index, self.cpu, self.environment = index, cpu, dict(_CACHING_BYTECODE)
        self.environment |= {"PYTHONPATH": str(source)} if source else {}
        command = [sys.executable, "-c", _ANSWERING, str(index), "process_time" if cpu else "perf_counter"]
        pipe, environment = subprocess.PIPE, os.environ | self.environment
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True)
        )

    def ask(self, query: Query) -> tuple[float, int]:
        """Return the seconds that the open index takes, and the count of matches."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps(query), file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            raise SystemExit(f"{query} failed on {self.index}.")
        seconds, count = json.loads(line)
        return seconds, count

    def start(self, query: Query) -> float:
        """Return the seconds that a whole process takes."""
        cost = measuring.measure(measuring.wordkin(query[0], self.index, *query[1:]), self.environment)
        return cost.cpu if self.cpu else cost.wall


class Kind(NamedTuple):
    family: str
    name: str
    queries: list[Query]


def _words(index: Path) -> dict[str, list[str]]:
    """Draw some plain words from each band of frequency."""
    opened, chosen = wordkin.open(index).snapshot().index, {}
    vocabulary = opened.vocabulary("form")
    rates = vocabulary.frequencies * 1e6 / opened.words
    for band, (low, high) in _BANDS.items():
        texts = vocabulary.texts(np.flatnonzero((rates >= low) & (rates < high)))
        plain = sorted(text for text in texts if text.isascii() and text.isalpha() and len(text) > 3)
        chosen[band] = random.Random(0).sample(plain, 4 * _WORDS_PER_BAND)
    return chosen


def _kinds(index: Path) -> Iterator[Kind]:
    for pattern in _PATTERNS:
        yield Kind("patterns", f"`{pattern}`", [("concordance", pattern)])
    for band, phrases in (("rare", _RARE_PHRASES), ("common", _COMMON_PHRASES)):
        yield Kind("phrases", f"Lines of a {band} phrase", [("concordance", phrase) for phrase in phrases])
    words = _words(index)
    for band, drawn in words.items():
        yield Kind(
            "collocates", f"Collocates of a {band} word", [("collocates", word) for word in drawn[::4]]
        )
    for band, drawn in words.items():
        pairs = zip(drawn[1::4], drawn[2::4], strict=True)
        yield Kind("affinity", f"Affinity of two {band} words", [("affinity", *pair) for pair in pairs])
    pairs = zip(_COMMONEST_WORDS, words["rare"][3::4], strict=False)
    yield Kind(
        "affinity", "Affinity of a rare word with *the* or its like", [("affinity", *p) for p in pairs]
    )


def _times(versions: list[Version], query: Query, rounds: int) -> np.ndarray:
    """Return a row for the first asking and one for the best of the later, with a column for each version."""
    answers = np.array([[version.ask(query) for version in versions] for _ in range(1 + rounds)])
    if not np.allclose(answers[..., 1], answers[0, 0, 1], rtol=_COUNT_TOLERANCE, atol=2):
        raise SystemExit(f"The counts of {query} disagree: {answers[0, :, 1]}.")
    return np.array([answers[0, :, 0], answers[1:, :, 0].min(axis=0)])


def _cells(seconds: np.ndarray) -> str:
    """Show this version's median time, and its speed over the earlier one's. A row is a query."""
    speed = f" ({geometric_mean(seconds[:, 1] / seconds[:, 0]):.2f})" if seconds.shape[1] > 1 else ""
    return f"{median(seconds[:, 0]) * 1000:,.1f}{speed}"


def _warm(versions: list[Version], rounds: int) -> dict[str, list[float]]:
    """Print the times on an open index, and return the speeds of each family of queries."""
    for query in _WHOLE_PROCESSES[2:]:  # loads the code
        _times(versions, (query[0], *["time", "space"][: len(query) - 1]), 1)
    speeds: dict[str, list[float]] = {}
    print("| On an open index | First time, ms | Warm, ms |\n| --- | ---: | ---: |")
    for kind in _kinds(versions[0].index):
        first, warm = np.stack([_times(versions, query, rounds) for query in kind.queries], axis=1)
        speeds.setdefault(kind.family, []).append(geometric_mean(warm[:, -1] / warm[:, 0]))
        print(f"| {kind.name} | {_cells(first)} | {_cells(warm)} |", flush=True)
    return speeds


def _start_up(versions: list[Version], rounds: int) -> list[float]:
    """Print the times of whole processes, and return their speeds."""
    speeds, has_thesaurus = [], bool(wordkin.open(versions[0].index).snapshot().index.manifest.thesauri)
    print("\n| A whole process | ms |\n| --- | ---: |")
    for query in _WHOLE_PROCESSES[0 if has_thesaurus else 2 :]:
        best = np.min([[version.start(query) for version in versions] for _ in range(rounds)], axis=0)
        speeds.append(best[-1] / best[0])
        print(f"| `{' '.join(query)}` | {_cells(best[None])} |", flush=True)
    return speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument(
        "--earlier",
        nargs=2,
        type=Path,
        metavar=("SRC", "INDEX"),
        help="a version, and its index of the same text",
    )
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="take CPU time, for a busy machine")
    options = parser.parse_args()
    with ExitStack() as stack:
        sources = [(None, options.index), *([options.earlier] if options.earlier else [])]
        versions = [Version(source, index, options.cpu, stack) for source, index in sources]
        speeds = _warm(versions, options.rounds) | {"start-up": _start_up(versions, options.rounds)}
    if options.earlier:
        means = {family: geometric_mean(values) for family, values in speeds.items()}
        listed = ", ".join(f"{family} {mean:.2f}" for family, mean in means.items())
        print(f"\nSpeed over the earlier version's: {listed}; in all {geometric_mean(means.values()):.2f}.")


if __name__ == "__main__":
    main()
