"""Whatever happens to a writer, the last commit stays readable and the next run cleans up."""

import errno
import os
import shutil
import subprocess
import sys
from collections import namedtuple

import pytest
from storage.storage_support import COMMANDS, before_each_step, committed, files_of, leftovers
from stored_text import readable_bytes

import wordkin
from wordkin import WordkinError
from wordkin.storage.manifest import MANIFEST, read_manifest
from wordkin.storage.writer import writing


def outcomes(jobs, command, folder):
    """The states before and after a command, and the number of its steps."""
    steps, before = [], committed(jobs.prepare(command, folder))
    with before_each_step(lambda *step: steps.append(step)):
        jobs.run(command, folder)
    after = committed(folder)
    assert after != before
    assert len(steps) > 10
    return before, after, len(steps)


def recovers(jobs, command, folder, after):
    with before_each_step(lambda *step: None):  # which also spares the wait for the disk
        jobs.run(command, folder)
    return read_manifest(folder) == after and not leftovers(folder)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_at_any_step(tmp_path, jobs, command):
    before, after, _ = outcomes(jobs, command, tmp_path / "whole")
    folder, remains = jobs.prepare(command, tmp_path / "index"), []
    # A copy of the folder is what a kill at that moment would leave.
    with before_each_step(lambda *_: remains.append(shutil.copytree(folder, tmp_path / str(len(remains))))):
        jobs.run(command, folder)
    states = [committed(copy) for copy in remains]
    commit = states.index(after)
    assert states == [before] * commit + [after] * (len(states) - commit)
    assert all(recovers(jobs, command, copy, after) for copy in remains)


@pytest.mark.filterwarnings("ignore:.*a power cut could undo that", "ignore:.*may hold removed text")
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("fault", ["full disk", "Ctrl-C"])
def test_a_failure_at_any_step(tmp_path, jobs, command, fault):
    before, after, steps = outcomes(jobs, command, tmp_path / "whole")
    for failing in range(steps):
        folder, countdown = (
            jobs.prepare(command, tmp_path / str(failing)),
            iter(range(failing, -steps * 2, -1)),
        )

        def fail(*_, countdown=countdown):
            if next(countdown) == 0:
                raise KeyboardInterrupt if fault == "Ctrl-C" else OSError(errno.ENOSPC, "No space left")

        try:
            with before_each_step(fail):
                jobs.run(command, folder)
        except KeyboardInterrupt:
            assert committed(folder) in (before, after)
            assert failing % 4 or recovers(jobs, command, folder, after)
        except WordkinError as error:
            assert "No space left" in str(error)
            state = committed(folder)
            assert state == before
            assert not leftovers(folder) if state else not folder.exists()
        else:
            assert (fault, committed(folder)) == ("full disk", after)


@pytest.mark.parametrize("command", COMMANDS)
def test_all_is_on_the_disk_before_the_manifest_names_it(tmp_path, jobs, command):
    folder, events = jobs.prepare(command, tmp_path / "index"), []
    old = set(files_of(folder)) - {MANIFEST}

    def record(name, *arguments):
        if name == "fsync":
            events.append(os.fstat(arguments[0]).st_ino)
        elif name == "replace" and arguments[1].name == MANIFEST:
            events.append("commit")

    with before_each_step(record):
        jobs.run(command, folder)
    new = {stored.name for stored in read_manifest(folder).files()} - old
    commit = events.index("commit")
    assert {(folder / name).stat().st_ino for name in [*new, MANIFEST, "."]} <= set(events[:commit])
    assert folder.stat().st_ino in events[commit:]


def test_a_write_that_the_system_cuts_short(tmp_path, jobs):
    resource = pytest.importorskip("resource")
    folder = jobs.prepare("add", tmp_path / "index")
    before, limits = files_of(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(WordkinError, match="Nothing committed was lost"):
            jobs.run("add", folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_of(folder) == before


def test_too_little_disk_is_reported_at_the_start(tmp_path, jobs, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(100))
    with pytest.raises(WordkinError, match="Too little disk"):
        jobs.run("build", tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_an_interrupted_build_resumes_but_not_from_a_damaged_or_outdated_part(tmp_path):
    sources = [tmp_path / f"{number}.txt" for number in range(4)]
    for number, source in enumerate(sources):
        source.write_text(f"file{number} " * 20)

    def interrupt(name, *arguments):
        if name == "replace" and arguments[1].name == MANIFEST:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), before_each_step(interrupt):
        wordkin.index(sources, tmp_path / "index", segment_words=3, threads=1)
    with pytest.raises(WordkinError, match="unfinished"):
        wordkin.open(tmp_path / "index")
    sources[0].write_text("changed " * 20)
    damaged = next(path for path in (tmp_path / "index").glob("segment*") if b"file1" in readable_bytes(path))
    damaged.write_bytes(damaged.read_bytes().replace(b"file1", b"fileX"))
    resumed = wordkin.index(sources, tmp_path / "index", segment_words=3, threads=1)
    assert "resumed from an interrupted build: 2" in str(resumed.report)
    assert files_of(resumed.path) == files_of(wordkin.index(sources, tmp_path / "new", segment_words=3).path)


HOLD_THE_LOCK = """
import sys, pathlib
from wordkin.storage.writer import writing
with writing(pathlib.Path(sys.argv[1]), "add"):
    pathlib.Path(sys.argv[1], "wordkin-scratch", "unfinished").touch()
    print(flush=True)
    input()
"""


def test_a_second_writer_is_told_who_holds_the_lock_until_that_one_is_killed(tmp_path, jobs):
    folder = jobs.prepare("add", tmp_path / "index")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_THE_LOCK, folder], **pipes) as holder:
        holder.stdout.readline()
        before = files_of(folder)
        for command in COMMANDS:
            with pytest.raises(WordkinError, match=rf"written by 'add' \(process {holder.pid} on "):
                jobs.run(command, folder)
        assert committed(folder)
        assert files_of(folder) == before
        holder.kill()
    jobs.run("add", folder)
    assert not leftovers(folder)


def test_a_second_writer_in_the_same_process_is_refused(tmp_path, jobs):
    folder = jobs.prepare("add", tmp_path / "index")
    with writing(folder, "thesaurus"), pytest.raises(WordkinError, match="written by 'thesaurus'"):
        jobs.run("add", folder)


@pytest.mark.parametrize("command", COMMANDS[1:])
def test_readers_answer_from_one_commit_at_every_step_of_a_write(tmp_path, jobs, command):
    def answers(corpus):
        return corpus.similar("w0").neighbors, corpus.concordance("w1 w0").lines, corpus.info().words

    folder, seen = jobs.prepare(command, tmp_path / "index"), []
    busy, idle = wordkin.open(folder), wordkin.open(folder)
    before = answers(busy)
    with before_each_step(lambda *_: seen.append(answers(busy))):
        jobs.run(command, folder)
    after = answers(wordkin.open(folder))
    commit = seen.index(after)
    assert commit > 0
    assert seen == [before] * commit + [after] * (len(seen) - commit)
    assert answers(idle) == after


def test_a_moved_read_only_index_opens_and_stays_untouched(tmp_path, jobs):
    moved = jobs.prepare("add", tmp_path / "index").rename(tmp_path / "déplacé 索引")
    for path in list(moved.iterdir()):
        path.unlink() if path.name.startswith("wordkin.") else path.chmod(0o444)
    moved.chmod(0o555)
    before = files_of(moved)
    try:
        assert committed(moved) == read_manifest(jobs.start)
        assert files_of(moved) == before
        assert not any(os.fsencode(jobs.start.parent) in content for content in before.values())
    finally:
        moved.chmod(0o755)


def test_a_file_that_cannot_be_deleted_is_left_for_the_next_run(tmp_path, jobs):
    def refuse(name, path, *_):
        if name == "unlink" and path.suffix == ".wk":
            raise PermissionError

    folder = jobs.prepare("add", tmp_path / "index")
    with before_each_step(refuse), pytest.warns(UserWarning, match="may hold removed text: segment-"):
        jobs.run("rebuild", folder)
    assert committed(folder)
    assert leftovers(folder)
    jobs.run("thesaurus", folder)
    assert not leftovers(folder)


@pytest.mark.parametrize("name", ["notes.txt", MANIFEST])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, jobs, name, overwrite):
    (tmp_path / name).write_text("{}")
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(WordkinError, match="new or empty folder"):
            wordkin.index([jobs.first], out, overwrite=overwrite)
    assert files_of(tmp_path) == {name: b"{}"}


def test_an_index_is_replaced_only_on_request_and_a_users_file_in_it_never(tmp_path, jobs):
    folder = jobs.prepare("rebuild", tmp_path / "index")
    (folder / "notes.txt").write_text("mine")
    before = files_of(folder)
    with pytest.raises(WordkinError, match="--overwrite"):
        wordkin.index([jobs.second], folder)
    with pytest.raises(WordkinError, match="missing"):
        wordkin.index([tmp_path / "missing.txt"], folder, overwrite=True)
    assert files_of(folder) == before
    jobs.run("rebuild", folder)
    assert leftovers(folder) == {"notes.txt"}
