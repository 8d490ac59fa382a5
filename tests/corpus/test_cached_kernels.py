"""A later process gets the same answers from cached kernels, and indexes without numba's library."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUILD = """
import json
import os, sys, wordkin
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


REHEARSED = """
import sys, wordkin
from wordkin.similarity.building.rehearsal import rehearse
rehearse()
kernels = [
    found for name, module in list(sys.modules.items()) if name.startswith("wordkin.similarity")
    for found in vars(module).values() if hasattr(found, "signatures")
]
before = [len(kernel.signatures) for kernel in kernels]
wordkin.build([sys.argv[2]], sys.argv[1], min_count=2)
print(*{kernel.__name__ for kernel, count in zip(kernels, before) if len(kernel.signatures) > count})
"""


def test_the_rehearsal_leaves_a_default_thesaurus_next_to_nothing_to_compile(tmp_path):
    command = [sys.executable, "-c", REHEARSED, tmp_path / "index", FIXTURES / "village.jsonl"]
    assert subprocess.run(command, capture_output=True, check=True, text=True).stdout.split() == [
        "add_margins"
    ]


KERNEL = """
from wordkin.compiling import kernel

@kernel
def double(number):
    return 2 * number
"""
CALL = "import kernels; print(kernels.double(21), sum(kernels.double.stats.cache_hits.values()))"


def call(folder, setup="", **environment):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    command = [sys.executable, "-c", f"{setup}\n{CALL}"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout.split()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNEL)
    return tmp_path


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_emptied_cache_file_is_written_again(folder, suffix):
    call(folder)
    next(folder.rglob(f"*.{suffix}")).write_bytes(b"")
    assert (call(folder), call(folder)) == (["42", "0"], ["42", "1"])


def test_kernels_run_where_no_cache_can_be_written(folder):
    (blocked := folder / "__pycache__").touch()  # a file in the way stops even root
    places = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(blocked / "cache"))
    assert call(folder, **places) == ["42", "0"]
    assert not any(folder.rglob("*.nbi"))


def test_numbas_own_cache_stands_in_for_the_quick_one(folder):
    broken = "import sys; sys.modules['wordkin.kernel_cache'] = None"
    assert (call(folder, broken), call(folder, broken)) == (["42", "0"], ["42", "1"])
