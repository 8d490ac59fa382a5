"""Past memory and past one process: a corpus ten times as large, budgets, Dask and many segments."""

import argparse
import resource
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.indexing import size_of, small_sample, words_in
from benchmarks.measuring import Cost, measure, median, wordkin
from wordkin.lookup.index import Index
from wordkin.storage.manifest import read_manifest

_THREADS = ("--threads", 2)
_OPEN_FILES = 256


def _show(name: str, cost: Cost, index: Path) -> None:
    print(f"  {name:<18}{cost}; {cost.cpu / words_in(index) * 1e9:,.0f} CPU ns a word", flush=True)


def _compile(files: Sequence[Path], work: Path, *flags: object) -> None:
    """The first run ever compiles the kernels, which is not what is measured."""
    sample = small_sample(files, work / "sample.jsonl", 500_000)
    measure(wordkin("build", sample, "--out", work / "sample", "--overwrite", *flags))


def _require_same(first: Path, second: Path) -> None:
    """Segments may be cut differently. The corpus, and every byte of the neighbors and scores, may not."""
    results = [
        (manifest.corpus_hash, manifest.thesauri["default"].files["neighbors"])
        for manifest in map(read_manifest, (first, second))
    ]
    if results[0] != results[1]:
        raise SystemExit(f"The results DIFFER: {results}")
    print("The results are identical.")


def generate(options: argparse.Namespace, work: Path) -> None:
    from benchmarks.growing import grow

    measure(wordkin("index", *options.files, "--out", work / "seed"))
    grow(Index(work / "seed", read_manifest(work / "seed")), options.words, options.big / "corpus")


def index(options: argparse.Namespace, work: Path) -> None:
    flags = ("--memory", options.memory or "2G", "--overwrite", *_THREADS)
    small, big = work / "small", options.big / "index"
    small_cost = median(measure(wordkin("index", *options.files, "--out", small, *flags)) for _ in range(3))
    _show("the seed corpus", small_cost, small)
    big_cost = measure(wordkin("index", options.big / "corpus", "--out", big, *flags))
    _show("the large corpus", big_cost, big)
    words, terms = words_in(big), len(Index(big, read_manifest(big)).vocabulary("form"))
    print(f"{words:,} words, {terms:,} terms, {size_of(big) / words:.2f} bytes a word")
    slower = big_cost.wall / small_cost.wall
    print(f"{words / words_in(small):.1f} times the words in {slower:.1f} times the time")


def thesaurus(options: argparse.Namespace, work: Path) -> None:
    big = options.big / "index"
    cost = measure(wordkin("thesaurus", big, "--memory", options.memory or "4G", *_THREADS))
    _show("thesaurus", cost, big)
    print(cost.output, end="")


def _beside_local(options: argparse.Namespace, work: Path, name: str, *flags: object) -> None:
    _compile(options.files, work, *flags)
    local = measure(wordkin("build", *options.files, "--out", work / "local", *_THREADS))
    _show("two local threads", local, work / "local")
    other = measure(wordkin("build", *options.files, "--out", work / "other", *flags))
    print(f"  {name:<18}{other}")
    print(f"Time over that of two local threads with no limit: {other.wall / local.wall:.2f}")
    _require_same(work / "local", work / "other")


def budget(options: argparse.Namespace, work: Path) -> None:
    memory = options.memory or "600M"
    _beside_local(options, work, f"--memory {memory}", "--memory", memory, *_THREADS)


def cluster(options: argparse.Namespace, work: Path) -> None:
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **loopback) as workers:
        _beside_local(options, work, "Dask (the client)", "--scheduler", workers.scheduler_address)


def segments(options: argparse.Namespace, work: Path) -> None:
    few, many = work / "few", work / "many"
    measure(wordkin("build", *options.files, "--out", few))
    measure(wordkin("build", *options.files, "--out", many, "--segment-words", words_in(few) // 1000))
    _require_same(few, many)
    resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    numpy = median(measure([sys.executable, "-c", "import numpy"]) for _ in range(5)).wall
    counts = " and ".join(f"{len(read_manifest(folder).segments):,}" for folder in (few, many))
    print(
        f"Whole processes with {counts} segments and {_OPEN_FILES} open files; NumPy starts in {numpy:.2f} s"
    )
    first, second = options.terms
    for command, *terms in (
        ("similar", first),
        ("similar", f"{first} {second}"),
        ("affinity", first, second),
        ("collocates", first),
        ("concordance", first),
    ):
        costs = [median(measure(wordkin(command, at, *terms)) for _ in range(5)) for at in (few, many)]
        if costs[0].output != costs[1].output:
            raise SystemExit(f"The answers of {command} DIFFER.")
        times = "".join(f"{cost.wall:7.2f} s ({cost.wall / numpy:.1f} x NumPy)" for cost in costs)
        print(f"  {command:<12}{', '.join(terms):<16}{times}")


def main() -> None:
    steps = {step.__name__: step for step in (generate, index, thesaurus, budget, cluster, segments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("files", nargs="*", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--big", type=Path, help="the folder for the large corpus and its index")
    parser.add_argument("--words", type=int, default=500_000_000, help="how many to generate")
    parser.add_argument("--memory", help="2G for index, 4G for thesaurus and 600M for budget by default")
    parser.add_argument("--terms", nargs=2, default=["civil", "war"], help="to query; they form a phrase")
    options = parser.parse_intermixed_args()
    if options.big is None and options.step in ("generate", "index", "thesaurus"):
        parser.error(f"{options.step} needs --big")
    if not options.files and options.step != "thesaurus":
        parser.error(f"{options.step} needs the files of a corpus")
    with tempfile.TemporaryDirectory() as work:
        steps[options.step](options, Path(work))


if __name__ == "__main__":
    main()
