"""What only a real process shows: imports, limits, pipes, locales and signals."""

import json
import os
import subprocess
import sys

import pytest
from front_support import WORDKIN, records, run_process, same_index, write_records

import wordkin

# Ctrl-C arrives as a task of this kind begins, once two such tasks have run.
INTERRUPTED = """
import os, signal, sys, time
from wordkin.cli.main import run
from wordkin.workers import pool

kind, real, seen = sys.argv.pop(1), pool._resumed, []

def resumed(function, *arguments):
    seen.append(function.__name__)
    if seen.count(kind) == (3 if kind == "index_part" else 1):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)
    return real(function, *arguments)

pool._resumed = resumed
run()
"""


@pytest.mark.parametrize(
    "typed",
    [
        "similar cat",
        "similar cat|dog unicorn",
        "compare cat dog",
        "affinity salt pepper",
        "collocates tea",
        "concordance tea",
        "choose cat dog tea",
        "complete salt,and,___ pepper cat",
        "info",
        "check",
    ],
)
def test_queries_import_neither_numba_nor_scipy(built, typed):
    command, *words = typed.split()
    done = run_process(command, built, *words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in packages
    assert not packages & {"numba", "scipy", "pandas", "matplotlib", "distributed"}


def test_a_thousand_segments_under_a_limit_of_256_files(tmp_path):
    resource = pytest.importorskip("resource")
    source = write_records(tmp_path / "texts.jsonl", records(45))
    whole = wordkin.build(source, tmp_path / "whole")

    def limited(*words):
        limit = resource.RLIMIT_NOFILE, (256, 256)
        done = run_process(*words, "--format", "json", preexec_fn=lambda: resource.setrlimit(*limit))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    cut = tmp_path / "cut"
    assert limited("build", source, "--out", cut, "--segment-words", 10)["segments"] >= 1000
    assert limited("check", cut)["status"] == "ok"
    assert limited("similar", cut, "cat") == whole.similar("cat").to_dict()
    assert limited("similar", cut, "we drank") == whole.similar("we drank").to_dict()
    assert limited("affinity", cut, "the", "we drank") == whole.affinity("the", "we drank").to_dict()
    assert limited("collocates", cut, "the") == whole.collocates("the").to_dict()
    assert limited("concordance", cut, "the", "--top", 600) == whole.concordance("the", top=600).to_dict()


def test_standard_input_in_and_utf8_out_in_an_ascii_locale(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    made = run_process("index", "-", "--out", tmp_path / "index", input="Un bel été indien.", env=ascii_only)
    assert made.returncode == 0, made.stderr
    pairs = run_process("affinity", tmp_path / "index", "--from", "-", input="été\tindien\n", env=ascii_only)
    assert "été (1) and indien (1): 1 pair" in pairs.stdout
    assert (
        "été"
        in run_process("concordance", tmp_path / "index", "ÉTÉ", env=os.environ | {"LC_ALL": "C"}).stdout
    )


def test_a_closed_pipe_ends_quietly(built):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*WORDKIN, "similar", built, "cat"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_message(built):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*WORDKIN, "info", built], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and "No space" in done.stderr


@pytest.mark.parametrize("stage", ["index_part", "search_rows"])
def test_ctrl_c_commits_nothing_and_the_next_run_resumes(cli, tmp_path, stage):
    source, out = write_records(tmp_path / "texts.jsonl", records(60)), tmp_path / "index"
    words = ["build", source, "--out", out, "--segment-words", "300", "--threads", "1"]
    done = subprocess.run([sys.executable, "-c", INTERRUPTED, stage, *words], capture_output=True, text=True)
    assert done.returncode == 130
    assert done.stderr == "wordkin: Interrupted. Run the same command again to resume.\n"
    assert "unfinished build" in cli("info", out).message(1)

    (report,) = cli(*words, "--format", "json").objects()
    (resumed,) = [note["count"] for note in report["notes"] if "resumed" in note["reason"]]
    assert resumed == 2 if stage == "index_part" else resumed > 2
    wordkin.build(source, tmp_path / "unbroken", segment_words=300)
    assert same_index(out, tmp_path / "unbroken")


def test_help_and_version():
    assert run_process("--version").stdout == f"wordkin {wordkin.__version__}\n"
    assert "similar" in run_process("--help").stdout
    assert "--by-relation" in run_process("help", "collocates").stdout
    assert run_process().returncode == 2
