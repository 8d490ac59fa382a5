import math
import shutil
import threading
from collections import Counter

import numpy as np
import pytest
from front_support import records, same_index, write_records

import wordkin
from wordkin import Document, WordkinError
from wordkin.errors import UsageError
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building import memory_plan
from wordkin.similarity.building.memory_plan import MemoryPlan
from wordkin.similarity.terms import Terms
from wordkin.stopping import StoppedError, checkpoint
from wordkin.workers import memory_budget
from wordkin.workers.memory_budget import Budget, parse_size
from wordkin.workers.pool import Pool, map_threads


@pytest.fixture
def source(tmp_path):
    return write_records(tmp_path / "texts.jsonl", records())


def free_disk(monkeypatch, size):
    usage = shutil.disk_usage(".")._replace(free=size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


@pytest.mark.parametrize(
    ("typed", "size"),
    [("2G", 2 << 30), ("2 gb", 2 << 30), ("1.5GiB", 3 << 29), ("800m", 800 << 20), (1 << 30, 1 << 30)],
)
def test_sizes_as_people_type_them(typed, size):
    assert parse_size(typed) == size


@pytest.mark.parametrize("typed", ["", "lots", "-1G", "2X", "1,5G", True])
def test_what_is_no_size_is_a_wrong_call(typed):
    with pytest.raises(UsageError, match="800M or 4G"):
        parse_size(typed)


def test_too_little_memory_is_reported_before_anything_is_read(tmp_path):
    documents = iter([Document("unread")])
    with pytest.raises(WordkinError, match="--memory 100 MB is too little"):
        wordkin.build(documents, tmp_path / "index", memory="100M")
    assert next(documents).text == "unread"
    assert not (tmp_path / "index").exists()


def test_too_little_disk_is_reported_before_indexing(source, tmp_path, monkeypatch):
    free_disk(monkeypatch, 1000)
    with pytest.raises(WordkinError, match=r"Too little disk space.*indexing needs about"):
        wordkin.build(source, tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_a_shortage_that_only_the_vocabulary_shows_keeps_the_indexed_parts(source, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        free_disk(patch, 4 * source.stat().st_size)
        with pytest.raises(WordkinError, match=r"thesaurus needs about.*index is kept"):
            wordkin.build(source, tmp_path / "index")
    assert wordkin.open(tmp_path / "index").concordance("cat").lines
    report = wordkin.build(source, tmp_path / "index").report
    assert any("resumed" in note.reason for note in report.notes)


def test_a_budget_that_binds_cuts_the_work_finer_and_changes_no_result(source, tmp_path, monkeypatch):
    # At these costs, a small corpus fills the budget as a large one does.
    for cost in ("_PER_WORD", "_PER_HELD_WORD", "_PER_BLOCK_ENTRY"):
        monkeypatch.setattr(memory_plan, cost, 200_000)
    tasks, run = Counter(), Pool.stage

    def stage(pool, label, function, folder, listed, threads=None):
        tasks[folder.name, label] += len(listed)
        return run(pool, label, function, folder, listed, threads)

    monkeypatch.setattr(Pool, "stage", stage)
    wordkin.build(source, tmp_path / "tight", memory="500M", threads=1)
    wordkin.build(source, tmp_path / "roomy", memory="90G", threads=3)
    assert tasks["tight", "Counting contexts"] > 1 > tasks["roomy", "Counting contexts"]
    assert tasks["tight", "Weighing"] > 2 * tasks["roomy", "Weighing"]
    assert same_index(tmp_path / "tight", tmp_path / "roomy")


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_a_large_corpus_takes_the_machines_memory_only_when_told_to(threads):
    words = 10**9
    terms = Terms({"frequencies": words // 15 // np.arange(1, 10**6), "sizes": np.array([10**6, words])})
    modest, told = (
        MemoryPlan(terms, Settings(contexts="window"), Budget(threads, 64 << 30, is_default))
        for is_default in (True, False)
    )
    assert told.holding(words).held_words and not modest.holding(words).held_words
    assert modest.holding(words // 10).held_words
    stretch, _ = modest.long_stretch(words, on_cluster=False)
    assert 10**8 <= threads * stretch <= 1.4 * 10**8 and math.ceil(words / stretch) % threads == 0
    assert modest.search_memory(150) == 2 << 30 < told.search_memory(150)
    tight = MemoryPlan(terms, Settings(contexts="window"), Budget(threads, 2 << 30))
    beside = [plan.surveys_beside_tasks(words) for plan in (modest, told, tight)]
    assert beside == [threads > 1, threads > 1, False]


def test_an_error_in_one_task_stops_the_others():
    running, outcome = threading.Event(), []

    def task(number):
        if number == 0:
            running.wait(60)
            raise KeyError
        running.set()
        try:
            for _ in range(6000):
                checkpoint()
                threading.Event().wait(0.01)
        except StoppedError:
            outcome.append("stopped")

    with pytest.raises(KeyError):
        list(map_threads(task, range(2), threads=2))
    assert outcome == ["stopped"]


@pytest.mark.parametrize(
    ("membership", "limit_file"),
    [
        ("0::/", "memory.max"),
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("5:cpu:/other\n4:memory:/slurm/job_7/step_0", "memory/slurm/job_7/memory.limit_in_bytes"),
        ("4:memory:/docker/4f2a", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_default_budget_is_half_of_a_containers_or_a_batch_jobs_limit(
    tmp_path, monkeypatch, membership, limit_file
):
    (tmp_path / "cgroup").write_text(membership)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / limit_file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / limit_file).write_text(f"{1 << 30}\n")
    monkeypatch.setattr(memory_budget, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory_budget, "_CGROUP_ROOT", tmp_path)
    assert memory_budget.Budget.of(1, None).memory == 1 << 29
