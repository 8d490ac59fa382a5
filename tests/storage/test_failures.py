"""A command that fails changes nothing, keeps finished work, and says what helps."""

import errno
import json
import os
import re
import sys
import tracemalloc
import types
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import filelock
import pytest
import zstandard
from front_support import records, write_records
from storage.storage_support import before_each_step, files_of, leftovers
from threadpoolctl import threadpool_info, threadpool_limits

import wordkin
from wordkin import Document, WordkinError
from wordkin.indexing import building, revisions
from wordkin.indexing.documents import log as document_log
from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Passage
from wordkin.storage import files, writer
from wordkin.storage.manifest import MANIFEST, encode_manifest, read_manifest
from wordkin.workers.memory_budget import Budget, MemoryShortageError, parse_size


@pytest.fixture
def source(tmp_path):
    return write_records(tmp_path / "texts.jsonl", records())


def at_the_commit(*errors):
    left = list(errors)

    def fail(name, *arguments):
        if name == "replace" and arguments[1].name == MANIFEST and left:
            raise left.pop()

    return before_each_step(fail)


def resumed(report):
    return sum(note.count for note in report.notes if "resumed" in note.reason)


@pytest.mark.parametrize("command", ["index", "add"])
@pytest.mark.parametrize("slip", ["path", "bad record", "option"])
def test_a_slip_on_resuming_leaves_the_finished_parts(source, tmp_path, command, slip):
    out, bad = tmp_path / "index", tmp_path / "bad.jsonl"
    bad.write_text("{broken\n")
    corpus = wordkin.index(Document("first"), out) if command == "add" else None

    def run(sources, **options):
        return corpus.add(sources, **options) if corpus else wordkin.index(sources, out, **options).report

    with pytest.raises(KeyboardInterrupt), at_the_commit(KeyboardInterrupt()):
        run(source)
    before = files_of(out)
    with pytest.raises(WordkinError):
        run(
            {"path": tmp_path / "txets.jsonl", "bad record": bad}.get(slip, source),
            text_field=["txet"] * (slip == "option"),
        )
    assert files_of(out) == before
    assert resumed(run(source)) == 1
    assert not leftovers(out)


def test_a_refused_rename_is_tried_again_and_at_worst_leaves_the_parts(source, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_RENAME_PAUSES", (0, 0))
    refusal = PermissionError(errno.EACCES, "Access is denied")
    with at_the_commit(refusal, refusal):
        assert wordkin.index(source, tmp_path / "soon").check()
    with pytest.raises(WordkinError, match=r"parts are kept.*another program"), at_the_commit(*[refusal] * 3):
        wordkin.index(source, tmp_path / "later")
    assert resumed(wordkin.index(source, tmp_path / "later").report) == 1


def test_lost_thesaurus_files_stop_additions_and_can_be_built_again(source, tmp_path):
    corpus = wordkin.build(source, tmp_path / "index")
    corpus.thesaurus(name="other", window=1)
    for entry in read_manifest(corpus.path).thesauri.values():
        (corpus.path / entry.files["neighbors"].name).unlink()
    before = files_of(corpus.path)
    for change in (lambda: corpus.add(Document("more")), lambda: corpus.remove("d1")):
        with pytest.raises(WordkinError, match=r"neighbors.*is missing.*new folder"):
            change()
    assert files_of(corpus.path) == before
    corpus.thesaurus(name="default")
    corpus.thesaurus(name="other")
    assert corpus.add(Document("more")).documents == 13


@pytest.mark.parametrize("needed", [401 << 20, 1000 << 20, (1000 << 20) + 1, (1 << 30) + 1, 37_123_456_789])
def test_the_figure_in_the_advice_is_enough_and_not_much_more(needed):
    said = str(MemoryShortageError(400 << 20, needed, "it"))
    for figure in re.search(r"about (.+B)\. Raise --memory to (.+)\.$", said).groups():
        assert needed <= parse_size(figure) < 1.1 * needed


@pytest.mark.parametrize("command", ["index", "build"])
def test_raising_the_memory_as_advised_resumes_and_is_enough(source, tmp_path, monkeypatch, command):
    # Parts whose size follows the budget, and a merge that needs more than it.
    monkeypatch.setattr(building, "_LEAST_PART_BYTES", 1)
    monkeypatch.setattr(building, "_MEMORY_PER_TEXT_BYTE", 50_000)
    monkeypatch.setattr(revisions, "MEMORY_PER_LOG_BYTE", 50_000)
    run = getattr(wordkin, command)
    with pytest.raises(WordkinError, match=r"table of documents.*parts are kept") as refusal:
        run(source, tmp_path / "index", memory="400M", threads=1)
    figure = re.search(r"Raise --memory to (\S+)\. ", str(refusal.value))[1]
    report = run(source, tmp_path / "index", memory=figure, threads=1).report
    assert resumed(report) == report.segments > 1


@pytest.mark.parametrize("wrong", [{"where": "colour=red"}, {"where": "year>2000"}, {"memory": "400M"}])
def test_a_build_whose_thesaurus_fails_keeps_its_index_and_can_be_finished(
    source, tmp_path, monkeypatch, wrong
):
    def require(budget, size, purpose, checked=Budget.require):
        checked(
            budget, size + (300 << 20) * (not re.search("any build|vocabulary|table of", purpose)), purpose
        )

    monkeypatch.setattr(Budget, "require", require)
    for _ in range(2):
        with pytest.raises(WordkinError, match="index is kept"):
            wordkin.build(source, tmp_path / "index", **wrong)
        assert wordkin.open(tmp_path / "index").concordance("cat").lines
    assert resumed(wordkin.build(source, tmp_path / "index", memory="2G").report) == 1
    before = read_manifest(tmp_path / "index")
    with pytest.raises(WordkinError, match="already holds"):
        wordkin.build(source, tmp_path / "index")
    with pytest.raises(WordkinError, match="was there is unchanged"):
        wordkin.build(source, tmp_path / "index", overwrite=True, keep_case=True, **wrong)
    assert read_manifest(tmp_path / "index") == before


def test_bulky_metadata_of_one_part_goes_to_disk_as_it_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(document_log, "_SPILL_BYTES", 1 << 20)
    (tmp_path / files.SCRATCH).mkdir()
    passages = ((Passage(str(n), [("html", f"{n} " * 6000)], b"x"), True) for n in range(1000))
    tracemalloc.start()
    list(document_log.DocumentLog(tmp_path, 1 << 40, ReadingOptions()).watch(passages))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20 < sum(path.stat().st_size for path in tmp_path.glob("*/rows*")) / 4


def test_spilling_changes_no_byte(tmp_path, monkeypatch):
    source = tmp_path / "texts.jsonl.zst"
    source.write_bytes(zstandard.compress("\n".join(map(json.dumps, records())).encode()))
    whole = wordkin.index(source, tmp_path / "whole")
    monkeypatch.setattr(document_log, "_SPILL_BYTES", 300)
    assert files_of(wordkin.index(source, tmp_path / "spilled").path) == files_of(whole.path)


def test_a_setting_of_a_later_version_asks_for_an_upgrade(source, tmp_path):
    settings = {"stem": True}
    folder = wordkin.index(source, tmp_path / "index").path
    manifest = read_manifest(folder)
    (folder / MANIFEST).write_bytes(encode_manifest(replace(manifest, settings=manifest.settings | settings)))
    with pytest.raises(WordkinError, match="made by a newer wordkin"):
        wordkin.open(folder)


@pytest.mark.parametrize("error", [OSError(errno.ENOLCK, "No locks available"), NotImplementedError()])
def test_a_file_system_without_locks_is_named(source, tmp_path, monkeypatch, error):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    with pytest.raises(WordkinError, match=r"has no locks.*local disk"):
        wordkin.index(source, tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_macos_is_asked_to_flush_the_drive(tmp_path, monkeypatch):
    calls = []
    fcntl = types.SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: calls.append(command))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", fcntl)
        patch.setattr(os, "fsync", lambda _: calls.append("fsync"))
        writer._sync(tmp_path)
    assert calls == [51]


def test_builds_in_threads_agree_and_leave_blas_as_it_was(source, tmp_path):
    def build(number):
        return wordkin.build(source, tmp_path / str(number)).similar("cat").provenance["thesaurus"]

    alone = build(0)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(3) as pool:
        before = threadpool_info()
        assert set(pool.map(build, range(1, 4))) == {alone}
        assert threadpool_info() == before
    wordkin.open(tmp_path / "0").thesaurus(window=1)
    assert wordkin.open(tmp_path / "0").similar("cat").provenance["thesaurus"] != alone
