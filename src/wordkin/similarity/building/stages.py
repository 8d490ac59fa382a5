"""Builds a thesaurus, stage by stage. No result depends on how the work is cut into tasks."""

import contextvars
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
from wordkin.similarity.building.neighbor_files import (
    RerankFiles,
)
from wordkin.similarity.building.ranking import grade_company, rank
from wordkin.similarity.building.searching import find_neighbors, prepare_search
from wordkin.similarity.building.topics import (
    FITTED_TERMS,
    TopicBlock,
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
from wordkin.stopping import stop_when
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.manifest import ThesaurusEntry
from wordkin.storage.writer import discard
from wordkin.workers.pool import Pool
from wordkin.workers.progress import progress_bar

Result = TypeVar("Result")

_CANONICAL_RELATIONS = ("subject", "object", "indirect_object")


@contextmanager
def _in_background(job: Callable[[], Result], threaded: bool) -> Iterator[Callable[[], Result]]:
    """Start a job on a thread, and yield a function that waits for it. Leaving the block stops it."""
    abandoned = threading.Event()
    with stop_when(abandoned):
        context = contextvars.copy_context()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(context.run, job).result if threaded else job
        finally:
            abandoned.set()


def _list_dependencies(build: Build) -> None:
    codes = build.terms.arrays["codes"]
    for stored in build.stage("Listing contexts", list_codes, build.stretches(None)):
        codes = distinct(joined([codes, Arrays(build.folder, stored)["codes"]]))
    build.terms = Terms({**build.terms.arrays, "codes": codes})
    build.files["terms"] = write_arrays(build.folder, "terms", build.terms.arrays)


def _count_contexts(build: Build, contexts: Contexts) -> Collected:
    if isinstance(contexts, Windows):
        return _collect(build, build.count(InWindows(contexts)))
    counted = build.stage("Counting contexts", count_links, build.stretches(None))
    return _collect(build, build.blocks(counted, contexts.width))


def _collect(build: Build, blocks: list[Block]) -> Collected:
    collected = build.stage("Adding up contexts", collect_block, blocks)
    discard(build.folder, blocks[0].stretches)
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
    build.facts["entries"] = len(Arrays(build.folder, build.files["vectors"])["rows.weights"])


def _place_in_topics(build: Build) -> None:
    windows = topic_windows(build.terms)
    blocks = build.count(InWindows(windows), "Counting topics")
    wide = build.stage("Weighing topics", weigh_topics, [TopicBlock(b, build.files["terms"]) for b in blocks])
    discard(build.folder, blocks[0].stretches)
    keys = build.index.vocabulary(build.settings.unit).keys.strings
    words = keys.take(build.terms.arrays["words"][: min(build.terms.word_rows, FITTED_TERMS)]).tolist()
    with progress_bar("Fitting topics", 1, "fit", build.pool.show_progress):
        space = fit_space(build.folder, wide, words, windows.width, build.pool.budget.threads)
    build.files["space"] = write_arrays(build.folder, "space", space)
    build.keep(
        "topics", build.stage("Placing terms", project_block, [(b, build.files["space"]) for b in wide])
    )


def _prepare(build: Build) -> RerankFiles | None:
    """Run every stage before the search."""
    build.hold_corpus()
    if build.settings.contexts == "dependency":
        _list_dependencies(build)
    contexts = build.terms.contexts(build.settings)
    counts = _count_contexts(build, contexts)
    _weigh(build, contexts, counts)
    if not build.settings.rerank:
        return None
    words = build.terms.word_rows
    if isinstance(contexts, Windows) and contexts.reach >= APART and contexts.words >= words:
        near = contexts
    else:
        counts = _count_contexts(build, near := Windows(APART, words))
    phrase_counts: Collected = ()
    if build.terms.lexicon:
        counted = build.stage("Counting beside phrases", count_phrases_apart, build.stretches(2 * APART))
        phrase_counts = _collect(build, build.blocks(counted, len(build.terms)))
    _place_in_topics(build)
    return RerankFiles(build.files["topics"], near, counts, phrase_counts)


def unsearched(build: Build) -> Thesaurus:
    """Return the vectors without neighbors, on which searches can be compared."""
    _prepare(build)
    return Thesaurus(build.index, entry=build.entry())


def _write_abbreviations(build: Build) -> StoredFile:
    found = find_abbreviations(build.index, select(build.index, build.settings.where), build.settings.unit)
    return write_arrays(build.folder, "abbreviations", found.arrays())


def _rank(build: Build) -> None:
    # The survey is mostly Python too, and company is counted by a kernel.
    with _in_background(partial(survey, build, encode_terms(build)), build.needs.threads > 1) as surveyed:
        grades = grade_company(build)
        build.files |= surveyed()
    rank(build, grades)


def run_stages(build: Build) -> ThesaurusEntry:
    if not len(build.terms):
        build.files["abbreviations"] = _write_abbreviations(build)
        return build.entry()
    reranking = _prepare(build)
    files = prepare_search(build, build.terms.contexts(build.settings).width)
    # Abbreviations are found in Python, so beside the search, whose kernels do not need the GIL.
    with _in_background(partial(_write_abbreviations, build), build.needs.threads > 1) as abbreviations:
        find_neighbors(build, files, reranking)
        _rank(build)
        build.files["abbreviations"] = abbreviations()
    return build.entry()


def build_thesaurus(index: Index, name: str, options: Settings, pool: Pool) -> ThesaurusEntry:
    """Build a thesaurus. Without options, one that exists is refreshed with its stored settings."""
    check_name(name)
    existing = index.manifest.thesauri.get(name)
    if existing and not options.given:
        return run_stages(Build(index, stored_settings(existing.settings), pool))
    return run_stages(Build(index, settings_for(index, options), pool))
