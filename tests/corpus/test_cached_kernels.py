"""A later process gets the same answers from cached kernels, and a build needs no cache."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUILD = """
import json, sys, wordkin
out, *sources = sys.argv[1:]
corpora = [wordkin.index([source], f"{out}-{number}") for number, source in enumerate(sources)]
answers = []
for corpus in corpora:
    for options in ({}, {"search": "sash"}, {"search": "naive", "canonical": 5}):
        corpus.thesaurus(min_count=2, **options)
        answers.append(corpus.similar("wheat").to_dict()["neighbors"])
print(json.dumps(answers))
"""


def build(out):
    command = [sys.executable, "-c", BUILD, out, FIXTURES / "village.jsonl", FIXTURES / "village.conllu"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_cached_kernels_give_the_same_answers(tmp_path):
    first = build(tmp_path / "first")
    assert first[0]
    assert build(tmp_path / "second") == first


KERNEL = """
from wordkin.compiling import kernel

@kernel
def double(number):
    return 2 * number
"""
CALL = "import kernels; print(kernels.double(21), sum(kernels.double.stats.cache_hits.values()))"


def call(folder, **environment):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    command = [sys.executable, "-c", CALL]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout.split()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNEL)
    return tmp_path


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_emptied_cache_file_is_written_again(folder, suffix):
    call(folder)
    next(folder.rglob(f"kernels.*.{suffix}")).write_bytes(b"")
    assert (call(folder), call(folder)) == (["42", "0"], ["42", "1"])


def test_kernels_run_where_no_cache_can_be_written(folder):
    (blocked := folder / "__pycache__").touch()  # a file in the way stops even root
    places = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(blocked / "cache"))
    assert call(folder, **places) == ["42", "0"]
    assert not any(folder.rglob("*.nbi"))
