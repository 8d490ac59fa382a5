"""Texts, processes and comparisons for the tests of Corpus, the command line and the cluster."""

import json
import random
import subprocess
import sys

from wordkin.storage.manifest import read_manifest

WORDKIN = (sys.executable, "-m", "wordkin")
ANIMALS = ("cat", "dog", "horse", "goat")
DRINKS = ("tea", "coffee", "juice", "milk")


def sentence(generator):
    """Animals and drinks each keep to their own company, and salt stands by pepper."""
    pick, filler = generator.choice, f"w{generator.randrange(40)}"
    return pick(
        [
            f"The {pick(['young', 'tired'])} {pick(ANIMALS)} {pick(['ran', 'slept'])} outside {filler}.",
            f"We drank {pick(['warm', 'sweet'])} {pick(DRINKS)} {pick(['slowly', 'today'])} {filler}.",
            f"Some {filler} walked past w{generator.randrange(40)}.",
        ]
        * 4
        + [f"Add salt and pepper to {filler}."]
    )


def records(count=12, sentences=40, first=0):
    made = []
    for number in range(first, first + count):
        generator = random.Random(number)
        text = " ".join(sentence(generator) for _ in range(sentences))
        made.append({"id": f"d{number}", "year": 1900 + number, "text": text})
    return made


def write_records(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run_process(*words, **options):
    command = [*WORDKIN, *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


def snapshot(folder):
    """Every file under a folder, with its content."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def same_index(first, second):
    """Files are named by their checksums, so equal manifests mean equal bytes."""
    return read_manifest(first) == read_manifest(second)
