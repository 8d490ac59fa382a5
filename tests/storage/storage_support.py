"""Small jobs that write an index, and a way to step in at each thing that they do to the disk."""

import json
import os
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from support import random_corpus, texts_of

import wordkin
from wordkin.corpus.removal import UnknownDocumentError
from wordkin.storage.manifest import MANIFEST, read_manifest

COMMANDS = ["build", "rebuild", "add", "replace", "remove", "thesaurus"]
_SMALL = {"threads": 1, "segment_words": 150}
_WEIGHT = {"weight": "ttest"}  # the default finds few neighbors in random text


def write_corpus(path, seed):
    texts = texts_of(random_corpus(seed, documents=6, sentences=8, vocabulary=15))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


class Jobs:
    def __init__(self, folder):
        self.first, self.second = (write_corpus(folder / f"{seed}.jsonl", seed) for seed in (1, 2))
        (folder / "revised").mkdir()
        self.revised = write_corpus(folder / "revised/1.jsonl", 3)
        self.start = wordkin.build([self.first], folder / "start", **_SMALL, **_WEIGHT).path

    def prepare(self, command, folder):
        if command != "build":
            shutil.copytree(self.start, folder)
        return folder

    def run(self, command, folder):
        if command == "add":
            wordkin.open(folder).add([self.second], **_SMALL)
        elif command == "replace":
            wordkin.open(folder).add([self.revised], replace=True, **_SMALL)
        elif command == "remove":
            # Once it is committed, a second run has nothing to remove, and only cleans up.
            with suppress(UnknownDocumentError):
                wordkin.open(folder).remove("1.jsonl:2", threads=1)
        elif command == "thesaurus":
            wordkin.open(folder).thesaurus(window=1, threads=1, **_WEIGHT)
        else:
            wordkin.build([self.second], folder, overwrite=True, **_SMALL, **_WEIGHT)


def committed(folder):
    """The manifest of an index that is whole and answers, or None where there is no index yet."""
    if not (folder / MANIFEST).exists():
        with pytest.raises(wordkin.WordkinError, match="build"):
            wordkin.open(folder)
        return None
    corpus = wordkin.open(folder)
    corpus.check()
    assert corpus.similar("w0").neighbors
    return read_manifest(folder)


def leftovers(folder):
    listed = {stored.name for stored in read_manifest(folder).files()}
    return {path.name for path in folder.iterdir()} - listed - {MANIFEST, "wordkin.lock", "wordkin.flock"}


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def before_each_step(hook):
    """Call `hook(name, *arguments)` before a file is opened for writing, synced, renamed or deleted."""
    inside = False

    def stepping(name, function, counts=lambda *_, **__: True):
        def step(*arguments, **keywords):
            nonlocal inside
            if not inside and counts(*arguments, **keywords):
                inside = True
                try:
                    hook(name, *arguments)
                finally:
                    inside = False
            return function(*arguments, **keywords)

        return step

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", stepping("write", Path.open, lambda _, mode="r", *a, **k: "w" in mode))
        patch.setattr(os, "fsync", stepping("fsync", lambda descriptor: None))
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, stepping(name, getattr(Path, name)))
        yield
