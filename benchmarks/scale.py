"""Past memory and past one process: a billion words, budgets, Dask and many segments."""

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


def _queries(terms: Sequence[str]) -> list[tuple[str, ...]]:
    first, second = terms
    return [
        ("similar", first),
        ("similar", f"{first} {second}"),
        ("affinity", first, second),
        ("collocates", first),
        ("concordance", first),
    ]


def generate(options: argparse.Namespace, work: Path) -> None:
    from benchmarks.growing import grow

    measure(wordkin("index", *options.files, "--out", work / "seed"))
    grow(Index(work / "seed", read_manifest(work / "seed")), options.words, options.out)


def _run_and_show(command: str, options: argparse.Namespace, index: Path, *arguments: object) -> None:
    before = size_of(index) if command == "thesaurus" else 0
    memory = ("--memory", options.memory) if options.memory else ()
    cost = measure(wordkin(command, *arguments, *memory, *_THREADS))
    size, words = size_of(index) - before, words_in(index)
    print(cost.output, end="")
    _show(command, cost, index)
    print(f"  {'':<18}disk {size / 1e6:,.0f} MB, {size / words:.2f} bytes a word", flush=True)


def build(options: argparse.Namespace, work: Path) -> None:
    """A default build in one process."""
    _compile(options.files, work)
    index = options.out or work / "index"
    _run_and_show("build", options, index, *options.files, "--out", index, "--overwrite")


def stages(options: argparse.Namespace, work: Path) -> None:
    """The same as two commands, and then everyday queries."""
    _compile(options.files, work)
    index = options.out or work / "index"
    _run_and_show("index", options, index, *options.files, "--out", index, "--overwrite")
    _run_and_show("thesaurus", options, index, index)
    print("Whole processes, the median of 3:")
    for command, *terms in _queries(options.terms):
        cost = median(measure(wordkin(command, index, *terms)) for _ in range(3))
        print(f"  {command:<12}{', '.join(terms):<16}{cost}", flush=True)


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
    for command, *terms in _queries(options.terms):
        costs = [median(measure(wordkin(command, at, *terms)) for _ in range(5)) for at in (few, many)]
        if costs[0].output != costs[1].output:
            raise SystemExit(f"The answers of {command} DIFFER.")
        times = "".join(f"{cost.wall:7.2f} s ({cost.wall / numpy:.1f} x NumPy)" for cost in costs)
        print(f"  {command:<12}{', '.join(terms):<16}{times}")


def main() -> None:
    steps = {step.__name__: step for step in (generate, build, stages, budget, cluster, segments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("files", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--out", type=Path, help="the folder to generate in, or one to keep the index in")
    parser.add_argument("--words", type=int, default=1_000_000_000, help="how many to generate")
    parser.add_argument("--memory", help="by default 600M for budget, and no limit for build and stages")
    parser.add_argument("--terms", nargs=2, default=["civil", "war"], help="to query; they form a phrase")
    options = parser.parse_intermixed_args()
    if options.step == "generate" and options.out is None:
        parser.error("generate needs --out")
    with tempfile.TemporaryDirectory() as work:
        steps[options.step](options, Path(work))


if __name__ == "__main__":
    main()
