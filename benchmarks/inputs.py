"""Indexing of prose, annotated text, records and small files, beside an earlier wordkin."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import input_shapes
from benchmarks.indexing import small_sample
from benchmarks.measuring import Cost, measure, wordkin


class Shape(NamedTuple):
    file_name: str
    write: Callable[[Path, Sequence[Path], Path, int], None]
    size: int
    unit: str


SHAPES = {
    "vertical": Shape("corpus.vert", input_shapes.write_vertical, 5_000_000, "tokens"),
    "conllu": Shape("corpus.conllu", input_shapes.write_conllu, 5_000_000, "tokens"),
    "records": Shape("records.jsonl", input_shapes.write_records, 1_000_000, "records"),
    "table": Shape("records.csv", input_shapes.write_table, 1_000_000, "records"),
    "wide": Shape("wide.jsonl", input_shapes.write_wide, 100_000, "records"),
    "files": Shape("files", input_shapes.write_files, 100_000, "files"),
}


def made(shape: Shape, size: int, options: argparse.Namespace, folder: Path) -> Path:
    path = folder / f"{size}-{shape.file_name}"
    if not path.exists():
        shape.write(partial := folder / "partial", options.prose, options.treebank, size)
        partial.rename(path)
    return path


def indexed(sources: Sequence[Path], package: Path | None) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        command = wordkin("index", *sources, "--out", out, "--threads", 2)
        return measure(command, {"PYTHONPATH": str(package)} if package else None)


def words_read(cost: Cost) -> int:
    return int(re.findall(r"([\d,]+) words", cost.output)[0].replace(",", ""))


def compare(name: str, options: argparse.Namespace, inputs: Path) -> None:
    """Run the versions in turn, and print the fastest run of each."""
    if shape := SHAPES.get(name):
        size = int(shape.size * options.scale)
        title, sources = f"{size:,} {shape.unit}", [made(shape, size, options, inputs)]
        sample = made(shape, 2_000, options, inputs)
    else:
        title, sources, sample = (
            "the files as given",
            options.prose,
            small_sample(options.prose, inputs / "prose.jsonl"),
        )
    versions = {"this": None} | ({"earlier": options.earlier} if options.earlier else {})
    for package in versions.values():
        indexed([sample], package)  # compiles the kernels
    runs = [[indexed(sources, package) for package in versions.values()] for _ in range(options.rounds)]
    best = [min(costs, key=lambda cost: cost.wall) for costs in zip(*runs, strict=True)]
    print(f"{name}: {title}")
    for version, cost in zip(versions, best, strict=True):
        print(f"  {version:<9}{cost}", flush=True)
    if options.earlier:
        ours, theirs = best
        if abs(words_read(ours) / words_read(theirs) - 1) > 0.01:
            sys.exit(f"The two read {words_read(ours):,} and {words_read(theirs):,} words.")
        print(f"  Time over the earlier version's: {ours.wall / theirs.wall:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--treebank", type=Path, required=True, help="a CoNLL-U file")
    parser.add_argument("--earlier", type=Path, help="the src folder of another version")
    parser.add_argument("--shape", choices=["prose", *SHAPES], action="append", help="default: all")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of each made input")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        inputs = options.keep or Path(work)
        inputs.mkdir(parents=True, exist_ok=True)
        for name in options.shape or ["prose", *SHAPES]:
            compare(name, options, inputs)


if __name__ == "__main__":
    main()
