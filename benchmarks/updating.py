"""Updating: the time of a removal beside indexing, and of queries after many small additions."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import wordkin
from benchmarks import measuring
from benchmarks.indexing import small_sample, texts_of

_QUERIES: dict[str, Callable[[wordkin.Corpus], object]] = {
    "concordance war": lambda corpus: corpus.concordance("war"),
    'concordance "civil war"': lambda corpus: corpus.concordance("civil war"),
    "collocates war": lambda corpus: corpus.collocates("war"),
    "affinity civil war": lambda corpus: corpus.affinity("civil", "war"),
}


def removal(files: Sequence[Path], work: Path, rounds: int) -> None:
    sample = small_sample(files, work / "sample.jsonl")
    wordkin.index(sample, work / "compiled").remove("sample.jsonl:1")
    indexing, removing, index = [], [], work / "index"
    for number in range(rounds):
        indexing.append(measuring.measure(measuring.wordkin("index", *files, "--out", index, "--threads", 2)))
        documents = wordkin.open(index).snapshot().index.documents
        name = documents.id((2 * number + 1) * len(documents) // (2 * rounds))
        removing.append(measuring.measure(measuring.wordkin("remove", index, name, "--threads", 2)))
        shutil.rmtree(index)
    whole, one = measuring.median(indexing), measuring.median(removing)
    print(f"Whole processes, the median of {rounds}:\n  index   {whole}\n  remove  {one}")
    print(f"Time of removing one document over indexing: {one.wall / whole.wall:.2f}")


def _seconds(query: Callable[[wordkin.Corpus], object], folder: Path) -> float:
    """With the index opened anew, as by a process, but without the start-up that would hide a difference."""
    started = time.perf_counter()
    query(wordkin.open(folder))
    return time.perf_counter() - started


def additions(files: Sequence[Path], work: Path, count: int, rounds: int) -> None:
    batches, texts = [], texts_of(files)
    for number in range(count):
        batches.append(work / f"addition-{number}.txt")
        batches[-1].write_text("\n\n".join(islice(texts, 5)), encoding="utf-8")
    fresh, grown = wordkin.index([*files, *batches], work / "fresh"), wordkin.index(files, work / "grown")
    words = grown.info().words
    seconds = [grown.add(batch).seconds for batch in batches]
    print(
        f"{count} additions of {(grown.info().words - words) // count:,} words to {words:,}, in a median of "
        f"{statistics.median(seconds):.2f} s: {grown.info().segments} segments, "
        f"and {fresh.info().segments} when fresh."
    )
    for name, query in _QUERIES.items():
        if query(fresh).to_dict() != query(grown).to_dict():
            raise SystemExit(f"{name} answers differently after the additions.")
        times = [[_seconds(query, corpus.path) for corpus in (fresh, grown)] for _ in range(rounds)]
        before, after = map(statistics.median, zip(*times, strict=True))
        print(
            f"  {name:<26}{1000 * before:6.1f} ms fresh, {1000 * after:6.1f} ms grown: {after / before:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=["removal", "additions"])
    parser.add_argument("files", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--additions", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if options.measurement == "removal":
            removal(options.files, Path(work), rounds=3)
        else:
            additions(options.files, Path(work), options.additions, rounds=31)


if __name__ == "__main__":
    main()
