"""Default builds, beside those of an earlier wordkin: time, memory, disk and the fixed costs."""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.indexing import size_of, small_sample, words_in
from benchmarks.measuring import Cost, measure, wordkin

_SMALL_WORDS = 20_000


class Version:
    """A wordkin with its own index and its own cache of compiled kernels."""

    def __init__(self, name: str, source: Path | None, work: Path) -> None:
        self.name, self.index, self.kernels = name, work / name, work / f"{name}-kernels"
        self.environment = {"NUMBA_CACHE_DIR": str(self.kernels)}
        self.environment |= {"PYTHONPATH": str(source)} if source else {}

    def run(self, command: str, files: Sequence[Path]) -> Cost:
        shutil.rmtree(self.index, ignore_errors=True)
        return measure(wordkin(command, *files, "--out", self.index, "--threads", 2), self.environment)


def compare(
    title: str, versions: Sequence[Version], command: str, files: Sequence[Path], rounds: int
) -> None:
    """Run the versions in turn, and print the fastest run of each, with its memory and disk."""
    runs = [[version.run(command, files) for version in versions] for _ in range(rounds)]
    words, figures = words_in(versions[0].index), []
    print(f"{title}: {words:,} words")
    for version, costs in zip(versions, zip(*runs, strict=True), strict=True):
        best, size = min(costs, key=lambda cost: cost.wall), size_of(version.index)
        figures.append((best.wall, max(cost.peak for cost in costs), size))
        print(f"  {version.name:<8}{best}; disk {size / 1e6:,.0f} MB, {size / words:.2f} bytes a word")
        print(f"  {'':<8}{best.output.splitlines()[-1]}", flush=True)
    if len(figures) == 2:
        time, memory, disk = (ours / theirs for ours, theirs in zip(*figures, strict=True))
        print(f"  {1 / time:.2f} times as fast, in {memory:.2f} of the memory and {disk:.2f} of the disk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--earlier", type=Path, help="the src folder of another version")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        versions = [Version("this", None, work)]
        versions += [Version("earlier", options.earlier, work)] if options.earlier else []
        small = [small_sample(options.files, work / "small.jsonl", _SMALL_WORDS)]
        compare("The first build after installing", versions, "build", small, 1)
        compare("A small build", versions, "build", small, options.rounds)
        compare("The index alone", versions, "index", options.files, options.rounds)
        compare("The whole build", versions, "build", options.files, options.rounds)


if __name__ == "__main__":
    main()
