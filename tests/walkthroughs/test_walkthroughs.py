"""Runs every command of the walk-throughs as it is written, on the demo corpus."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

PAGES = Path(__file__).parents[2] / "docs" / "walkthroughs"
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the walk-throughs are written for a POSIX shell")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (PAGES / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def serve_and_interrupt(command, folder):
    words = [*shlex.split(command), "--port", "0"]
    with subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert (
                httpx.get(f"{address}api/word?term=freedom", trust_env=False, timeout=30).status_code == 200
            )
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()


def follow(page, demo, folder):
    """What each command printed."""
    shutil.copytree(demo, folder / demo.name)
    commands = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands += [shlex.join([sys.executable, "-c", block]) for block in blocks(page, "python")]
    printed = {}
    for command in commands:
        if command.startswith("wordkin serve"):
            serve_and_interrupt(command, folder)
            continue
        done = subprocess.run(
            command, shell=True, cwd=folder, env=ENVIRONMENT, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        printed[command] = done.stdout + done.stderr
    return printed


def words_from(printed, part):
    return set(re.findall(r"\w+", next(text for command, text in printed.items() if part in command)))


def test_lexicographer(demo, tmp_path):
    printed = follow("lexicographer.md", demo, tmp_path)
    assert words_from(printed, "compare") >= {"religious", "greater", "from", "life", "property"}
    assert "freedom,,liberty" in (tmp_path / "entries.csv").read_text("utf-8")
    assert words_from(printed, "senses") >= {"concern", "advantage", "debt", "premium"}
    assert zipfile.is_zipfile(tmp_path / "addresses.oxt")


def test_digital_humanist(demo, tmp_path):
    printed = follow("digital-humanist.md", demo, tmp_path)
    assert words_from(printed, "changes demo.wordkin energy") >= {"zeal", "vigor", "fuel", "water"}
    changed = words_from(printed, "changes demo.wordkin --where")
    assert changed >= {"ending", "fiscal"} and not changed & {"mr", "june"}
    assert "<svg" in (tmp_path / "slavery.svg").read_text("utf-8")
    assert (tmp_path / "energy.png").read_bytes().startswith(b"\x89PNG")
    assert "corpus demo.wordkin, 1,991,695 words" in (tmp_path / "energy.csv").read_text("utf-8")


def test_search_engineer(demo, tmp_path):
    printed = follow("search-engineer.md", demo, tmp_path)
    assert "unreviewed" in words_from(printed, "candidates.csv")
    candidates = (tmp_path / "candidates.csv").read_text("utf-8")
    assert "ships,,vessels" in candidates and "increase,,reduction" in candidates
    written = (tmp_path / "synonyms.txt").read_text("utf-8").splitlines()
    assert set(blocks("search-engineer.md", "text")[0].splitlines()) <= set(written)
    assert words_from(printed, "evaluate") >= {"nDCG", "imf", "monetary"}
