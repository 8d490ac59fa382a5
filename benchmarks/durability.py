"""Kills build, add and thesaurus at random moments, and checks that nothing is lost."""

import argparse
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import wordkin
from benchmarks import measuring
from benchmarks.indexing import small_sample
from wordkin.storage.files import SCRATCH
from wordkin.storage.manifest import MANIFEST, Manifest, read_manifest

_SEGMENT_WORDS = 20_000


def _state(folder: Path) -> Manifest | None:
    """The committed manifest, which holds every file's checksum. Damage raises an error."""
    if not (folder / MANIFEST).exists():
        return None
    corpus = wordkin.open(folder)
    corpus.check()
    corpus.similar(corpus._index().vocabulary("form").label(0)[0])
    return read_manifest(folder)


def _start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    """Returns once the writer has written something, so that no kill is spent on Python's start-up."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None and not any((folder / SCRATCH).glob("*")):
        time.sleep(0.001)
    return process


class Job:
    def __init__(self, name: str, source: Path, start: Path, folder: Path) -> None:
        self.name, self.source, self.start, self.folder = name, source, start, folder
        sized = ["--segment-words", _SEGMENT_WORDS]
        arguments = {
            "build": ["build", source, "--out", folder, *sized],
            "build --overwrite": ["build", source, "--out", folder, "--overwrite", *sized],
            "add": ["add", folder, source],
            "thesaurus": ["thesaurus", folder, "--min-count", 3],
        }
        self.command = measuring.wordkin(*arguments[name])
        self.reset()
        self.before = _state(folder)
        process, started = _start(self.command, folder), time.perf_counter()
        while process.poll() is None and (folder / SCRATCH).exists():
            time.sleep(0.001)
        self.seconds = time.perf_counter() - started
        if process.wait():
            raise SystemExit(f"{name} failed without a kill.")
        self.after = _state(folder)

    def reset(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.name != "build":
            shutil.copytree(self.start, self.folder)

    def run_again(self) -> None:
        if self.name == "add":
            wordkin.open(self.folder).add([self.source])
        elif self.name == "thesaurus":
            wordkin.open(self.folder).thesaurus(min_count=3)
        else:
            wordkin.build([self.source], self.folder, overwrite=True, segment_words=_SEGMENT_WORDS)

    def kill(self, share: float) -> str | None:
        """Where the kill fell; None if the writer ended first."""
        self.reset()
        process = _start(self.command, self.folder)
        time.sleep(share * self.seconds)
        process.kill()
        ended, state = process.wait() == 0, _state(self.folder)
        # Run times vary. This keeps most kills, but not all, ahead of the commit.
        self.seconds *= 1.04 if state == self.before else 0.8
        if ended:
            return None
        if state not in (self.before, self.after):
            raise SystemExit(f"LOST: a killed {self.name} left neither the old index nor the new.")
        self.run_again()
        kept = {path.name for path in self.folder.iterdir()} - {MANIFEST, "wordkin.lock", "wordkin.flock"}
        again = _state(self.folder)
        if again is None or again != self.after or kept != {stored.name for stored in again.files()}:
            raise SystemExit(f"LOST: the run after a killed {self.name} gave another index, or left files.")
        return "before the commit" if state == self.before else "after the commit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--kills", type=int, default=60)
    parser.add_argument("--words", type=int, default=100_000, help="how much of the file to use")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    generator, outcomes = random.Random(options.seed), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        old = small_sample([options.file], work / "old.jsonl", options.words // 2)
        new = small_sample([options.file], work / "new.jsonl", options.words)
        start = wordkin.build([old], work / "start").path
        names = ("build", "build --overwrite", "add", "thesaurus")
        jobs = [Job(name, new, start, work / "index") for name in names]
        while outcomes.total() < options.kills:
            job = jobs[outcomes.total() % len(jobs)]
            if outcome := job.kill(generator.random()):
                outcomes[job.name, outcome] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{count:>5}  {name}, killed {outcome}")
    print(f"{outcomes.total()} kills, nothing lost.")


if __name__ == "__main__":
    main()
