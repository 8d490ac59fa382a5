"""A later process gets the same answers from cached kernels, and indexes without numba's library."""

import json
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUILD = """
import json, sys, wordkin
out, *sources = sys.argv[1:]
corpora = [wordkin.index([source], f"{out}-{number}") for number, source in enumerate(sources)]
answers, compiler_loaded = [], "numba.np.linalg" in sys.modules
for corpus in corpora:
    for options in ({}, {"search": "sash"}, {"search": "naive", "canonical": 5}):
        corpus.thesaurus(min_count=2, **options)
        answers.append(corpus.similar("wheat").to_dict()["neighbors"])
print(json.dumps([answers, compiler_loaded]))
"""


def build(out):
    command = [sys.executable, "-c", BUILD, out, FIXTURES / "village.jsonl", FIXTURES / "village.conllu"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_cached_kernels_give_the_same_answers_without_the_compiler(tmp_path):
    first, _ = build(tmp_path / "first")
    second, compiler_loaded = build(tmp_path / "second")
    assert first[0]
    assert second == first
    assert not compiler_loaded
