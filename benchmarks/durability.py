"""Kills each command that writes an index at random moments, and checks that nothing is lost."""

import argparse
import multiprocessing
import random
import shutil
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import orjson

import wordkin
from benchmarks.indexing import texts_of
from wordkin.corpus.removal import UnknownDocumentError
from wordkin.storage.manifest import MANIFEST, Manifest, read_manifest

_DOCUMENTS = 24


def _state(folder: Path) -> Manifest | None:
    """The committed manifest, which holds every file's checksum. Damage raises an error."""
    if not (folder / MANIFEST).exists():
        return None
    corpus = wordkin.open(folder)
    corpus.check()
    vocabulary = corpus.snapshot().index.vocabulary("form")
    commonest = vocabulary.label(vocabulary.frequencies.argmax())[0]
    corpus.similar(commonest)
    corpus.concordance(commonest)
    return read_manifest(folder)


class Job:
    def __init__(self, name: str, run: Callable[[], object], start: Path | None, folder: Path) -> None:
        self.name, self.run, self.start, self.folder = name, run, start, folder
        self.reset()
        self.before = _state(folder)
        run()  # which also loads its kernels, for every fork to inherit
        self.after = _state(folder)
        if self.after == self.before:
            raise SystemExit(f"{name} changed nothing.")
        self.reset()
        started = time.perf_counter()
        self._fork().join()
        self.seconds = time.perf_counter() - started

    def reset(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.start:
            shutil.copytree(self.start, self.folder)

    def _fork(self) -> multiprocessing.process.BaseProcess:
        process = multiprocessing.get_context("fork").Process(target=self.run)
        process.start()
        return process

    def kill(self, share: float) -> str | None:
        """Where the kill fell; None if the writer ended first."""
        self.reset()
        process = self._fork()
        time.sleep(share * self.seconds)
        process.kill()
        process.join()
        # Run times vary. This keeps the kills spread over the whole run, the clean-up included.
        self.seconds *= 1.01 if process.exitcode else 0.9
        if process.exitcode == 0:
            return None
        if process.exitcode != -signal.SIGKILL:
            raise SystemExit(f"{self.name} failed before its kill.")
        state = _state(self.folder)
        if state not in (self.before, self.after):
            raise SystemExit(f"LOST: a killed {self.name} left neither the old index nor the new.")
        with suppress(UnknownDocumentError):  # a removal that was committed has only to clean up
            self.run()
        kept = {path.name for path in self.folder.iterdir()} - {MANIFEST, "wordkin.lock", "wordkin.flock"}
        again = _state(self.folder)
        if again is None or again != self.after or kept != {stored.name for stored in again.files()}:
            raise SystemExit(f"LOST: the run after a killed {self.name} gave another index, or left files.")
        return "before the commit" if state == self.before else "after the commit"


def _jobs(source: Path, words: int, work: Path) -> list[Job]:
    texts = (" ".join(text.split()[: words // _DOCUMENTS]) for text in texts_of([source]))

    def records(name: str, numbers: range) -> Path:
        rows = (
            orjson.dumps({"id": f"d{number}", "year": 1900 + number, "text": next(texts)})
            for number in numbers
        )
        (work / name).write_bytes(b"\n".join(rows))
        return work / name

    old, new = (
        records("old.jsonl", range(_DOCUMENTS)),
        records("new.jsonl", range(_DOCUMENTS, 2 * _DOCUMENTS)),
    )
    revised, folder = records("revised.jsonl", range(2, _DOCUMENTS + 5, 5)), work / "index"
    sized = {"segment_words": words // 4, "threads": 2}
    start = wordkin.build(old, work / "start", **sized).path

    def build() -> object:
        return wordkin.build(new, folder, overwrite=True, **sized)

    changes = {
        "build --overwrite": build,
        "add": lambda: wordkin.open(folder).add(new, **sized),
        "add --replace": lambda: wordkin.open(folder).add(revised, replace=True, **sized),
        "remove": lambda: wordkin.open(folder).remove(["d1", "d13"], threads=2),
        "thesaurus": lambda: wordkin.open(folder).thesaurus(min_count=8, threads=2),
    }
    return [
        Job("build", build, None, folder),
        *(Job(name, run, start, folder) for name, run in changes.items()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--words", type=int, default=2400, help="the size of the corpus")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    generator, outcomes = random.Random(options.seed), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as work:
        jobs = _jobs(options.file, options.words, Path(work))
        while outcomes.total() < options.kills:
            job = jobs[outcomes.total() % len(jobs)]
            if outcome := job.kill(generator.random()):
                outcomes[job.name, outcome] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{count:>5}  {name}, killed {outcome}")
    print(f"{outcomes.total():,} kills, nothing lost.")


if __name__ == "__main__":
    main()
