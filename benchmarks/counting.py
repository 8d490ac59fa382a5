"""Counting: whole processes beside NumPy's start-up, and the top trigrams beside collections.Counter."""

import argparse
import json
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

import wordkin
from benchmarks import measuring


def everyday(index: Path, where: str, field: str, rounds: int) -> None:
    commands = {
        "NumPy's start-up": [sys.executable, "-c", "import numpy"],
        "frequencies": measuring.wordkin("frequencies", index),
        f"keywords --where {where}": measuring.wordkin("keywords", index, "--where", where),
        f"frequencies war --by {field}": measuring.wordkin("frequencies", index, "war", "--by", field),
    }
    runs = [[measuring.measure(command) for command in commands.values()] for _ in range(rounds)]
    medians = [measuring.median(costs).wall for costs in zip(*runs, strict=True)]
    for name, seconds in zip(commands, medians, strict=True):
        print(f"{name}: {seconds:.3f} s, {seconds / medians[0]:.1f} times NumPy's start-up", flush=True)


def trigrams(folder: Path, memory: str) -> None:
    ours = measuring.measure(measuring.wordkin("frequencies", folder, "--length", 3, "--format", "json"))
    rows = [(row["key"], row["count"]) for row in json.loads(ours.output)["rows"]]
    print(f"The top trigrams, as a whole process: {ours}", flush=True)
    # So long a list cannot skip the rarer words, and so fills its budget.
    deep = "frequencies", folder, "--length", 3, "--top", 100_000, "--format", "csv"
    free, bound = (
        measuring.measure(measuring.wordkin(*deep, *flags)) for flags in ((), ("--memory", memory))
    )
    print(f"The top 100,000: {free}\n  with --memory {memory}: {bound}")
    index = wordkin.open(folder).snapshot().index
    vocabulary, segments = index.vocabulary("form"), enumerate(index.bases[:-1].tolist())
    texts = np.array(vocabulary.texts(np.arange(len(vocabulary))), object)
    tokens = texts[index.terms_at(np.arange(index.words), "form")].tolist()
    starts = [base + start for n, base in segments for start in index.segment(n).sentence_starts.tolist()]
    sentences = [tokens[start:stop] for start, stop in pairwise([*starts, index.words])]
    started, counter = time.perf_counter(), Counter[tuple[str, ...]]()
    for words in sentences:
        counter.update(zip(words, words[1:], words[2:], strict=False))
    top = [(" ".join(gram), count) for gram, count in counter.most_common(len(rows))]
    seconds = time.perf_counter() - started
    print(f"Counter on ready tokens: {seconds:.1f} s, {seconds / ours.wall:.1f} times ours")
    if top != rows or free.output != bound.output:
        raise SystemExit("The counts DIFFER.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--where", default="title<M", help="chooses the part whose keywords are listed")
    parser.add_argument("--by", default="title")
    parser.add_argument("--memory", default="500M")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--no-trigrams", action="store_true")
    arguments = parser.parse_args()
    everyday(arguments.index, arguments.where, arguments.by, arguments.rounds)
    if not arguments.no_trigrams:
        trigrams(arguments.index, arguments.memory)


if __name__ == "__main__":
    main()
