"""Converting an old index is safe under kills, damage, other processes and read-only folders."""

import errno
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from storage.storage_support import before_each_step, files_of, leftovers

import wordkin
from wordkin import WordkinError
from wordkin.exporting.review import review_path
from wordkin.migration import conversion, migrate
from wordkin.storage.manifest import FORMAT_VERSION, MANIFEST, read_envelope, read_manifest

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = files_of(FIXTURES / "format-2/raw")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FIXTURES / "format-2/raw", tmp_path / "village.wordkin")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    return tmp_path / "cache"


def without_locks(folder):
    return {name: content for name, content in files_of(folder).items() if not name.startswith("wordkin.")}


def test_a_kill_at_any_step_leaves_the_old_index_or_the_new(tmp_path, old, monkeypatch):
    remains = []
    monkeypatch.setattr("wordkin.workers.memory_budget.thread_count", lambda _: 1)
    # A copy of the folder is what a kill at that moment would leave.
    with before_each_step(lambda *_: remains.append(shutil.copytree(old, tmp_path / str(len(remains))))):
        migrate(old)
    versions = [read_envelope(copy).format_version for copy in remains]
    commit = versions.index(FORMAT_VERSION)
    assert commit > 10
    assert versions == [2] * commit + [FORMAT_VERSION] * (len(remains) - commit)
    assert all(RELEASED.items() <= files_of(copy).items() for copy in remains[:commit])
    for copy in [*remains[:commit:15], remains[commit - 1]]:
        assert read_manifest(migrate(copy)) == read_manifest(old)
        assert not leftovers(copy)
    assert wordkin.open(remains[commit]).check().status == "ok"


def test_a_full_disk_leaves_the_folder_as_it_was(old):
    def fail(name, *arguments):
        if name == "replace" and arguments[1].name == MANIFEST:
            raise OSError(errno.ENOSPC, "No space left")

    with pytest.raises(WordkinError, match="No space left"), before_each_step(fail):
        migrate(old)
    assert without_locks(old) == RELEASED


@pytest.mark.parametrize("kind", ["segment", "vocabulary", "documents", "manifest"])
@pytest.mark.parametrize("damage", ["changed", "cut", "missing"])
def test_a_damaged_index_is_refused_and_left_alone(old, kind, damage):
    path = next(old.glob(f"{kind}*"))
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink() if damage == "missing" else path.write_bytes(content[: 100 if damage == "cut" else None])
    before = without_locks(old)
    with pytest.raises(WordkinError, match=f"damaged.*{path.name}|not a wordkin index"):
        migrate(old)
    assert without_locks(old) == before


def test_those_who_open_it_at_once_share_one_conversion(old, monkeypatch):
    calls, converted = [], conversion.converted
    monkeypatch.setattr(conversion, "converted", lambda *given: calls.append(given) or converted(*given))
    with ThreadPoolExecutor(3) as threads:
        words = list(threads.map(lambda folder: wordkin.open(folder).info().words, [old] * 3))
    assert (words, len(calls), leftovers(old)) == ([157] * 3, 1, set())


def test_a_read_only_index_is_converted_into_the_cache_once(old, cache, monkeypatch):
    old.chmod(0o555)
    with pytest.warns(UserWarning, match="converted copy"):
        copy = migrate(old)
    assert copy.is_relative_to(cache)
    assert wordkin.open(copy).similar("horse").neighbors[0].term == "ox"
    assert os.name == "nt" or not copy.parent.stat().st_mode & 0o077
    with monkeypatch.context() as patch:
        patch.delattr(conversion, "converted")
        assert migrate(old) == copy
    with pytest.raises(WordkinError, match="Cannot write"):
        wordkin.open(old).add(wordkin.Document("New words."))
    assert files_of(old) == RELEASED
    old.chmod(0o755)
    assert migrate(old) == old
    assert not files_of(cache)


@pytest.mark.filterwarnings("ignore:.*converted copy")
def test_a_read_only_index_keeps_the_review_file_beside_it(tmp_path, old):
    old.chmod(0o555)
    corpus = wordkin.open(old)

    def rules():
        corpus.export("solr", tmp_path / "synonyms.txt", top=5)
        return (tmp_path / "synonyms.txt").read_text()

    assert re.search(r"\bhorse =>.*\box\b", rules())
    review_path(old).write_text("term\tneighbor\tdecision\nhorse\tox\treject\n")
    assert not re.search(r"\bhorse =>.*\box\b", rules())
    old.chmod(0o755)


def test_a_read_only_index_without_a_cache_says_what_to_do(old, cache):
    old.chmod(0o555)
    cache.touch()  # a file in the way stops even root
    with pytest.raises(WordkinError, match="Copy it to a folder that you can write"):
        migrate(old)
    old.chmod(0o755)


def test_a_read_only_mount(old, cache):
    """Unlike permission bits, this also stops root."""
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    script = 'mount --bind -o ro "$1" "$1" && "$0" -m wordkin similar "$1" horse'
    command, environment = [*private, "sh", "-c", script, sys.executable, old], {"XDG_CACHE_HOME": str(cache)}
    answer = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert "ox" in answer.stdout, answer.stderr
    assert files_of(old) == RELEASED
    assert MANIFEST in files_of(cache)


def test_overwrite_replaces_an_old_index_without_converting_it(old, monkeypatch):
    monkeypatch.delattr(conversion, "converted")
    with pytest.raises(WordkinError, match="--overwrite"):
        wordkin.index(wordkin.Document("New words."), old)
    assert wordkin.index(wordkin.Document("New words."), old, overwrite=True).info().words == 2
    assert not leftovers(old)
