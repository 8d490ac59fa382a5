"""Whole builds: with phrases and without, and beside an earlier wordkin; and the first after installing."""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np

import wordkin
from benchmarks import measuring
from benchmarks.entries import stored_lists
from benchmarks.gold import synonyms_of
from benchmarks.indexing import small_sample
from wordkin.evaluation.thesaurus_scoring import list_scores


def _invr(index: Path, gold: Path) -> float:
    """Over single-word neighbors."""
    synonyms = synonyms_of(gold)
    lists = stored_lists(wordkin.open(index), synonyms, 100)
    words = ([text for text in lists.get(headword, ()) if " " not in text] for headword in synonyms)
    return np.mean([list_scores(*pair)[0] for pair in zip(words, synonyms.values(), strict=True)]).item()


def _run(arguments: list[object], out: Path, package: Path | None, cache: Path) -> measuring.Cost:
    shutil.rmtree(out, ignore_errors=True)
    environment = {"NUMBA_CACHE_DIR": str(cache)} | ({"PYTHONPATH": str(package)} if package else {})
    return measuring.measure(measuring.wordkin(*arguments, "--out", out, "--threads", 2), environment)


def first_build(options: argparse.Namespace, work: Path) -> None:
    def cold(package: Path | None) -> measuring.Cost:
        shutil.rmtree(work / "cold", ignore_errors=True)
        return _run(["demo"], work / "demo", package, work / "cold")

    rounds = [(cold(None), cold(options.earlier)) for _ in range(options.rounds)]
    ours, theirs = map(measuring.median, zip(*rounds, strict=True))
    print(f"The demo with an empty kernel cache: {ours}; {ours.wall / theirs.wall:.2f} of the earlier time")


def builds(options: argparse.Namespace, work: Path) -> None:
    ways = {"default": ([], None), "no-phrases": (["--no-phrases"], None), "earlier": ([], options.earlier)}
    ways = {name: way for name, way in ways.items() if name != "earlier" or options.earlier}
    sample = small_sample(options.files, work / "sample.jsonl", 500_000)
    for package in (None, options.earlier):
        _run(["build", sample], work / "sample", package, work / "kernels")
    command = ["build", *options.files, "--min-count", options.min_count]
    rounds = [
        [
            _run(command + flags, work / name, package, work / "kernels")
            for name, (flags, package) in ways.items()
        ]
        for _ in range(options.rounds)
    ]
    costs = dict(zip(ways, map(measuring.median, zip(*rounds, strict=True)), strict=True))
    for name, cost in costs.items():
        print(f"{name}: {cost}; {cost.wall / costs['no-phrases'].wall:.2f} of the time without phrases")
        print(f"  INVR {_invr(work / name, options.synonyms):.3f}. {cost.output.splitlines()[-1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="JSON Lines; none for the first build of the demo"
    )
    parser.add_argument("--earlier", type=Path, help="the src folder of another version")
    parser.add_argument("--synonyms", type=Path, help="a gold file, which goes with the files")
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        (builds if options.files else first_build)(options, Path(work))


if __name__ == "__main__":
    main()
