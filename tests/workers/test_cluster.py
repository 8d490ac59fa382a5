"""Builds on a real Dask cluster equal local ones, and a cluster that cannot work harms nothing."""

import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from front_support import WORDKIN, records, run_process, same_index, snapshot, write_records
from reading.reading_support import write
from reading.test_tei_speakers import parliament
from workers.cluster_support import running_cluster, wait_for

import wordkin
from wordkin import WordkinError
from wordkin.errors import UsageError
from wordkin.indexing.segments import vocabulary_merging
from wordkin.storage.manifest import read_manifest

pytest.importorskip("distributed")

SMALL = {"segment_words": 300}  # so that one file makes several parts, and each part several segments

# A worker that stops inside its first part, once a segment of it is on disk.
STALLS = """
import pathlib, time
from wordkin.indexing import part_indexing

def stall(*_):
    pathlib.Path("stalled").touch()
    time.sleep(600)

part_indexing.sync_files = stall
"""
# As on another machine, whose own disk has these paths but none of the client's files.
SEES_ONLY = """
import os
os.access = lambda path, mode, **more: os.path.exists(path) and {hidden!r} not in str(path)
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_records(tmp_path_factory.mktemp("source") / "texts.jsonl", records(60))


@pytest.fixture(scope="module")
def local(source, tmp_path_factory):
    return wordkin.build(source, tmp_path_factory.mktemp("local") / "index", **SMALL)


@pytest.fixture(scope="module")
def cluster(local, tmp_path_factory):
    """After the local build, so that the workers find the kernels compiled."""
    with running_cluster(tmp_path_factory.mktemp("cluster"), workers=2) as running:
        yield running


@pytest.fixture
def third_worker(cluster):
    started = []
    yield lambda preload: started.extend(cluster.start_workers(1, preload)) or started[-1]
    for worker in started:
        cluster.kill(worker)
    (cluster.folder / "stalled").unlink(missing_ok=True)


def tasks_run(cluster):
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_build_from_the_command_line_uses_both_workers_and_equals_a_local_one(
    cluster, source, local, tmp_path
):
    before = tasks_run(cluster)
    words = "--segment-words", 300, "--scheduler", cluster.address
    done = run_process("build", os.path.relpath(source, tmp_path), "--out", "index", *words, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert same_index(tmp_path / "index", local.path)
    assert [count > before[worker] for worker, count in tasks_run(cluster).items()] == [True, True]


def test_workers_merge_a_vocabulary_in_shards(cluster, source, local, tmp_path, monkeypatch):
    monkeypatch.setattr(vocabulary_merging, "_MOST_AT_ONCE", 0)
    monkeypatch.setattr(vocabulary_merging, "_MOST_TASK_MEMORY", 50_000)
    wordkin.index(source, tmp_path / "index", scheduler=cluster.client, **SMALL)
    assert read_manifest(tmp_path / "index").vocabularies == read_manifest(local.path).vocabularies


def test_speeches_and_their_speakers_equal_local_ones(cluster, tmp_path):
    for name, text in parliament(tagged=True).items():
        write(tmp_path / "in" / name, text)
    for name, options in ("here", {"memory": "1G"}), ("there", {"scheduler": cluster.client}):
        corpus = wordkin.index(tmp_path / "in", tmp_path / name, segment_words=2, **options)
        assert corpus.frequencies(where="party=Greens").words == 2
    assert same_index(tmp_path / "here", tmp_path / "there")


def test_index_add_and_thesaurus_equal_local_ones(cluster, source, tmp_path):
    more = write_records(tmp_path / "more.jsonl", records(25, first=55))
    for name, scheduler in ("here", None), ("there", cluster.client):
        corpus = wordkin.index(source, tmp_path / name, scheduler=scheduler, drop_repeated=True, **SMALL)
        assert corpus.add(more, scheduler=scheduler, **SMALL).added_documents == 20
        corpus.thesaurus(scheduler=scheduler, where="year>1910")
        corpus.thesaurus(scheduler=scheduler, name="classic", preset="classic", search="sash")
    assert same_index(tmp_path / "here", tmp_path / "there")
    assert cluster.client.status == "running"


@pytest.mark.parametrize("options", [{}, {"ordered": True}, {"within": "document", "where": "year<1930"}])
def test_affinity_batches_equal_local_ones(cluster, local, options):
    pairs = [("salt", "pepper"), ("we drank", "cat|dog"), ("w1", "w1"), ("cat", "unicorn")]
    before = sum(tasks_run(cluster).values())
    assert local.affinity(pairs, scheduler=cluster.address, **options) == local.affinity(pairs, **options)
    assert sum(tasks_run(cluster).values()) > before


def test_one_pair_on_a_cluster_is_as_one_asked_here(cluster, local):
    done = run_process(
        "affinity", local.path, "cat", "tea", "--scheduler", cluster.address, "--format", "json"
    )
    assert json.loads(done.stdout) == local.affinity("cat", "tea").to_dict()
    with pytest.raises(WordkinError, match="unicorn"):
        local.affinity("cat", "unicorn", scheduler=cluster.client)


def test_a_worker_killed_midway_changes_nothing(cluster, third_worker, source, local, tmp_path):
    doomed = third_worker(STALLS)
    with ThreadPoolExecutor(1) as background:
        built = background.submit(
            wordkin.build, source, tmp_path / "index", scheduler=cluster.address, **SMALL
        )
        try:
            wait_for(lambda: (cluster.folder / "stalled").exists() or built.done())
            assert not built.done()
        finally:
            cluster.kill(doomed)
        assert built.result(timeout=300).check().status == "ok"
    assert same_index(tmp_path / "index", local.path)
    assert snapshot(tmp_path / "index") == snapshot(local.path)


def test_bad_input_on_a_worker_is_the_usual_error(cluster, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "fine"}\n{"text": broken\n')
    with pytest.raises(WordkinError, match=r"bad\.jsonl, line 2"):
        wordkin.build(tmp_path / "bad.jsonl", tmp_path / "index", scheduler=cluster.client)
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize(
    ("preload", "message"),
    [
        ("import wordkin.version; wordkin.version.__version__ = '0.0.0'", "has wordkin 0.0.0, and this is"),
        ("import sys; sys.modules['wordkin'] = None", "has no usable wordkin"),
        (SEES_ONLY.format(hidden="texts.jsonl"), r"cannot see .*texts\.jsonl"),
        (SEES_ONLY.format(hidden="index/"), r"cannot see .*index\. "),
    ],
    ids=["other version", "not installed", "no sources", "own copy of the index"],
)
def test_an_unfit_worker_is_named_and_nothing_changes(
    cluster, third_worker, source, tmp_path, preload, message
):
    corpus = wordkin.index([wordkin.Document("Some first words.")], tmp_path / "index")
    before = snapshot(tmp_path)
    third_worker(preload)
    with pytest.raises(WordkinError, match=f"worker at tcp://127.0.0.1:.*{message}"):
        corpus.add(source, scheduler=cluster.client)
    with pytest.raises(WordkinError, match=message):
        wordkin.build(source, tmp_path / "new-index", scheduler=cluster.client)
    assert snapshot(tmp_path) == before
    assert not (tmp_path / "new-index").exists()


def test_an_unreachable_scheduler_gets_one_message(local):
    before = snapshot(local.path)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # and never listens
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = run_process("thesaurus", local.path, "--window", 3, "--scheduler", address)
    assert done.returncode == 1
    (message,) = done.stderr.splitlines()
    assert f"No Dask scheduler answers at {address}" in message
    assert snapshot(local.path) == before


@pytest.mark.parametrize("scheduler", ["", "127.0.0.1", "what://127.0.0.1:1", "127.0.0.1:99999", 8786])
def test_what_is_no_address_is_a_wrong_call(local, scheduler):
    with pytest.raises(UsageError, match="tcp://host:8786"):
        local.thesaurus(scheduler=scheduler)


def test_an_adaptive_cluster_starts_its_first_worker(source, local, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=0, local_directory=tmp_path, **options) as cluster:
        cluster.adapt(minimum=0, maximum=1)
        with distributed.Client(cluster, set_as_default=False) as client:
            corpus = wordkin.index(source, tmp_path / "index", scheduler=client)
    assert corpus.info().provenance["corpus"] == local.info().provenance["corpus"]


def test_a_build_that_loses_its_scheduler_resumes_here(source, local, tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.workers.cluster.FIRST_WORKER_SECONDS", 1)
    out = tmp_path / "index"
    with running_cluster(tmp_path, workers=0) as cluster:
        with pytest.raises(WordkinError, match="no workers"):
            wordkin.build(source, out, scheduler=cluster.client)
        cluster.start_workers(
            1, STALLS.replace("    pathlib", '    if not any(_[0].glob("*/receipt-*")): return\n    pathlib')
        )
        words = "build", source, "--out", out, "--segment-words", "300", "--scheduler", cluster.address
        with subprocess.Popen([*WORDKIN, *words], stderr=subprocess.PIPE, text=True) as build:
            try:
                wait_for((tmp_path / "stalled").exists)
                cluster.scheduler.kill()
                errors = build.communicate(timeout=120)[1]
            finally:
                build.kill()
    assert build.returncode == 1
    assert "lost its scheduler" in errors and "Traceback" not in errors
    notes = wordkin.build(source, out, **SMALL).report.notes
    assert [note.count for note in notes if "resumed" in note.reason] == [1]
    assert same_index(out, local.path)
