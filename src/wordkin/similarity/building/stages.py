"""Builds a thesaurus, stage by stage. No result depends on how the work is cut into tasks."""

import contextvars
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import numpy as np

from wordkin.arrays import distinct, joined
from wordkin.cooccurrence.contexts import Contexts, Dependencies, Windows
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.counting import (
    Block,
    Collected,
    InWindows,
    collect_block,
    count_links,
    count_phrases_apart,
    list_codes,
)
from wordkin.similarity.building.neighbor_files import RerankFiles
from wordkin.similarity.building.proximity_files import sampled_shares
from wordkin.similarity.building.ranking import grade_company, rank
from wordkin.similarity.building.searching import find_neighbors, prepare_search
from wordkin.similarity.building.topics import (
    FITTED_TERMS,
    InWideWindows,
    fit_space,
    project_block,
    weigh_topics,
)
from wordkin.similarity.building.traits import encode_terms, survey
from wordkin.similarity.building.vector_files import Weighing, context_table, margins_of, weigh_block
from wordkin.similarity.kinds.abbreviation_finding import find_abbreviations
from wordkin.similarity.settings import settings_for, stored_settings
from wordkin.similarity.terms import Terms
from wordkin.similarity.thesaurus import Thesaurus, check_name
from wordkin.similarity.topic_vectors import APART, topic_windows
from wordkin.stopping import checkpoint, stop_when
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.manifest import ThesaurusEntry
from wordkin.storage.writer import sync_files
from wordkin.workers.blas import one_blas_thread
from wordkin.workers.memory_budget import release_memory
from wordkin.workers.pool import Pool
from wordkin.workers.progress import progress_bar

Result = TypeVar("Result")

_CANONICAL_RELATIONS = ("subject", "object", "indirect_object")
# Beside a job in plain Python, a thread waits this long for the GIL after each call to NumPy. 5 ms is usual.
_SWITCH_SECONDS = 0.0002
_COMPRESSED = {"topics": ("topics",), "space": ("basis",), "margins": ("counts", "terms")}


@contextmanager
def _in_background(job: Callable[[], Result], threaded: bool) -> Iterator[Callable[[], Result]]:
    """Start a job on a thread, and yield a function that waits for it. Leaving the block stops it."""
    abandoned = threading.Event()
    with stop_when(abandoned):
        context = contextvars.copy_context()
    usual = sys.getswitchinterval()
    with ThreadPoolExecutor(1) as thread:
        try:
            sys.setswitchinterval(min(usual, _SWITCH_SECONDS))
            yield thread.submit(context.run, job).result if threaded else job
        finally:
            abandoned.set()
            sys.setswitchinterval(usual)


def _list_dependencies(build: Build) -> None:
    codes = build.terms.arrays["codes"]
    for stored in build.stage(
        "Listing contexts", list_codes, build.stretches(build.needs.short_stretch(None))
    ):
        codes = distinct(joined([codes, Arrays(build.folder, stored)["codes"]]))
    build.terms = Terms({**build.terms.arrays, "codes": codes})
    build.files["terms"] = write_arrays(build.folder, "terms", build.terms.arrays)


def _count_contexts(build: Build, contexts: Contexts) -> Collected:
    if isinstance(contexts, Windows):
        return _collect(build, build.count(InWindows(contexts)))
    counted = build.stage("Counting contexts", count_links, build.stretches(build.needs.short_stretch(None)))
    return _collect(build, build.blocks(counted, contexts.width))


def _collect(build: Build, blocks: list[Block]) -> Collected:
    collected = build.stage("Adding up contexts", collect_block, blocks)
    build.discard_counts(blocks)
    return tuple((block.start, block.stop, stored) for block, stored in zip(blocks, collected, strict=True))


def _canonical_relations(build: Build, contexts: Contexts) -> tuple[int, ...] | None:
    if not isinstance(contexts, Dependencies):
        return None
    names = (contexts.relation_name(build.index, relation) for relation in range(contexts.relations))
    return tuple(rank for rank, name in enumerate(names) if name.removesuffix("_of") in _CANONICAL_RELATIONS)


def _weigh(build: Build, contexts: Contexts, counts: Collected) -> None:
    margins = margins_of(build.folder, counts, contexts, build.terms.word_rows)
    build.files["margins"] = write_arrays(build.folder, "margins", margins.arrays())
    table = None
    if build.settings.weight == "smilog":
        table = write_arrays(build.folder, "table", {"table": context_table(margins, True)}, scratch=True)
    shared = (
        build.files["terms"],
        build.files["margins"],
        build.settings,
        _canonical_relations(build, contexts),
        table,
    )
    build.keep(
        "vectors",
        build.stage("Weighing", weigh_block, [Weighing(part, *shared) for _, _, part in counts]),
    )
    build.facts["contexts"] = int(np.count_nonzero(margins.context_terms))
    build.facts["entries"] = len(Arrays(build.folder, build.files["vectors"]).lazy("rows.weights"))


def _count_apart(build: Build, contexts: Contexts, counts: Collected) -> tuple[Windows, Collected, Collected]:
    """Return windows that reach two words, their counts, and those of the phrases that stand so far off."""
    words = build.terms.word_rows
    if isinstance(contexts, Windows) and contexts.reach >= APART and contexts.words >= words:
        near = contexts
    else:
        counts = _count_contexts(build, near := Windows(APART, words))
    if not build.terms.lexicon:
        return near, counts, ()
    stretches = build.stretches(build.needs.short_stretch(2 * APART))
    spilled = build.stage("Counting beside phrases", count_phrases_apart, stretches)
    return near, counts, _collect(build, build.blocks(spilled, len(build.terms)))


def _weigh_wide_windows(build: Build) -> list[StoredFile]:
    terms = build.files["terms"]
    blocks = build.count(InWideWindows(topic_windows(build.terms), terms), "Counting topics")
    wide = build.stage("Weighing topics", weigh_topics, [(block, terms) for block in blocks])
    build.discard_counts(blocks)
    return wide


def _fit_topics(build: Build, wide: list[StoredFile]) -> StoredFile:
    terms, keys = build.terms, build.index.vocabulary(build.settings.unit).keys.strings
    words = keys.take(terms.arrays["words"][: min(terms.word_rows, FITTED_TERMS)]).tolist()
    space = fit_space(build.folder, wide, words, topic_windows(terms).width, build.pool.budget.threads)
    return write_arrays(build.folder, "space", space)


def _prepare(build: Build) -> RerankFiles | None:
    """Run every stage before the search."""
    with build.holding_corpus():
        if build.settings.contexts == "dependency":
            _list_dependencies(build)
        contexts = build.terms.contexts(build.settings)
        counts = _count_contexts(build, contexts)
        apart = _count_apart(build, contexts, counts) if build.settings.rerank else None
        wide = _weigh_wide_windows(build) if apart else []
    if not apart:
        _weigh(build, contexts, counts)
        return None
    # Each has steps for one thread only, which the other fills.
    fit = partial(_fit_topics, build, wide)
    with one_blas_thread(), _in_background(fit, build.needs.fits_beside_tasks) as fitted:
        _weigh(build, contexts, counts)
        with progress_bar("Fitting topics", 1, "fit", build.pool.show_progress):
            build.files["space"] = fitted()
    release_memory()
    tasks = [(rows, build.files["space"]) for rows in wide]
    build.keep("topics", build.stage("Placing terms", project_block, tasks))
    return RerankFiles(build.files["topics"], *apart)


def unsearched(build: Build) -> Thesaurus:
    """Return the vectors without neighbors, on which searches can be compared."""
    _prepare(build)
    return Thesaurus(build.index, entry=build.entry())


def _write_abbreviations(build: Build) -> StoredFile:
    found = find_abbreviations(build.index, select(build.index, build.settings.where), build.settings.unit)
    return write_arrays(build.folder, "abbreviations", found.arrays())


def _compressed(build: Build) -> dict[str, StoredFile]:
    """Write the files that the build's own tasks read uncompressed, as the thesaurus keeps them."""
    files = {}
    for kind in filter(build.files.__contains__, _COMPRESSED):
        checkpoint()
        arrays = Arrays(build.folder, build.files[kind])
        files[kind] = write_arrays(build.folder, kind, arrays, compressed=_COMPRESSED[kind])
    return files


def _side_jobs(build: Build) -> dict[str, StoredFile]:
    compressed = _compressed(build)
    release_memory()
    files = compressed | {"abbreviations": _write_abbreviations(build)}
    # The commit then has little left to wait for.
    sync_files(build.folder, [build.files["vectors"], *files.values()])
    return files


def _rank(build: Build) -> None:
    release_memory()
    # The survey is mostly Python too, and company is counted by a kernel.
    threaded = build.needs.surveys_beside_tasks(build.index.words)
    with _in_background(partial(survey, build, encode_terms(build)), threaded) as surveyed:
        with build.holding_corpus(sampled_shares(build.terms.frequencies)):
            grades = grade_company(build)
        build.files |= surveyed()
    rank(build, grades)


def run_stages(build: Build) -> ThesaurusEntry:
    if not len(build.terms):
        build.files["abbreviations"] = _write_abbreviations(build)
        return build.entry()
    reranking = _prepare(build)
    # These take one thread and much Python, so they run beside the search, whose kernels need no GIL.
    with _in_background(partial(_side_jobs, build), build.needs.threads > 1) as side_files:
        find_neighbors(build, prepare_search(build, build.terms.contexts(build.settings).width), reranking)
        _rank(build)
        build.files |= side_files()
    return build.entry()


def build_thesaurus(index: Index, name: str, options: Settings, pool: Pool) -> ThesaurusEntry:
    """Build a thesaurus. Without options, one that exists is refreshed with its stored settings."""
    check_name(name)
    existing = index.manifest.thesauri.get(name)
    if existing and not options.given:
        return run_stages(Build(index, stored_settings(existing.settings), pool))
    return run_stages(Build(index, settings_for(index, options), pool))
