"""Builds a thesaurus, stage by stage. No result depends on how the work is cut into tasks."""

import contextvars
import dataclasses
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from wordkin.arrays import distinct, joined
from wordkin.cooccurrence.contexts import Contexts, Dependencies, Windows
from wordkin.cooccurrence.proximity import COUNTS
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.counting import (
    Block,
    Collected,
    Counting,
    Held,
    InWindows,
    collect_block,
    count_links,
    count_phrases_apart,
    count_stretch,
    list_codes,
    plan_blocks,
    plan_held_blocks,
)
from wordkin.similarity.building.memory_plan import MemoryPlan
from wordkin.similarity.building.neighbor_files import (
    RerankFiles,
    SearchFiles,
    SearchTask,
    search_rows,
    write_tile,
)
from wordkin.similarity.building.proximity_files import Neighborhood
from wordkin.similarity.building.ranking import RankTask, rank_block
from wordkin.similarity.building.recall import measure_recall
from wordkin.similarity.building.topics import (
    FITTED_TERMS,
    TopicBlock,
    fit_space,
    project_block,
    weigh_topics,
)
from wordkin.similarity.building.traits import embeddings_of, habits_of, traits_of
from wordkin.similarity.building.vector_files import Weighing, context_table, margins_of, weigh_block
from wordkin.similarity.encoding import Encoder
from wordkin.similarity.kinds.abbreviation_finding import find_abbreviations
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.phrasing.census import take_census
from wordkin.similarity.search.join import tile_count
from wordkin.similarity.search.methods import LEAST_RECALL, needs_tiles, query_blocks, query_runs
from wordkin.similarity.search.sash import build_sash
from wordkin.similarity.settings import settings_for, stored_settings
from wordkin.similarity.shortlist import candidate_count, shortlist_size
from wordkin.similarity.terms import Terms
from wordkin.similarity.thesaurus import Thesaurus, check_name
from wordkin.similarity.topic_vectors import APART, topic_windows
from wordkin.stopping import stop_when
from wordkin.storage.files import Arrays, StoredFile, concatenate_files, verify_once, write_arrays
from wordkin.storage.manifest import ThesaurusEntry
from wordkin.storage.receipts import Receipt
from wordkin.storage.writer import discard
from wordkin.workers.pool import Pool
from wordkin.workers.progress import advance, progress_bar

Task = TypeVar("Task")
_CANONICAL_RELATIONS = ("subject", "object", "indirect_object")


@contextmanager
def _in_background(job: Callable[[], StoredFile], threaded: bool) -> Iterator[Callable[[], StoredFile]]:
    """Start a job on a thread, and yield a function that waits for it. Leaving the block stops it."""
    abandoned = threading.Event()
    with stop_when(abandoned):
        context = contextvars.copy_context()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(context.run, job).result if threaded else job
        finally:
            abandoned.set()


class Build:
    def __init__(self, index: Index, settings: Settings, pool: Pool) -> None:
        self.index, self.folder, self.settings, self.pool = index, index.folder, settings, pool
        for stored in (index.manifest.documents, *index.manifest.vocabularies.values()):
            verify_once(self.folder, stored)
        self.encoder = Encoder(settings.model, download=True) if settings.model else None
        self.terms = Terms.of(index, settings)
        self.needs = MemoryPlan(self.terms, settings, pool.budget)
        self.needs.check(self.folder)
        if settings.phrases and len(self.terms):
            self._find_phrases()
        self.facts: dict[str, Any] = {
            "terms": len(self.terms),
            "phrases": len(self.terms) - self.terms.word_rows,
            "words": index.words,
            "contexts": 0,
            "entries": 0,
            "search": "exact",
            "recall": 1.0,
            **({"model_revision": self.encoder.revision} if self.encoder else {}),
        }
        self.files = {"terms": write_arrays(self.folder, "terms", self.terms.arrays)}
        self.held: Held | None = None

    def _find_phrases(self) -> None:
        index, settings = self.index, self.settings
        for segment in index.manifest.segments:
            verify_once(self.folder, segment.file)
        with progress_bar("Finding phrases", 1, "corpus", self.pool.show_progress):
            selection, threads = select(index, settings.where), self.needs.phrase_threads
            census = take_census(index, selection, settings.unit, settings.min_count, threads)
        self.terms = self.terms.with_phrases(*census)
        self.needs = dataclasses.replace(self.needs, terms=self.terms)

    def _stage(
        self, label: str, function: Callable[[Path, Task], Receipt], tasks: Sequence[Task]
    ) -> list[StoredFile]:
        receipts = self.pool.stage(label, function, self.folder, tasks, self.needs.threads)
        return [stored for receipt in receipts for stored in receipt.files.values()]

    def _keep(self, kind: str, parts: list[StoredFile]) -> None:
        self.files[kind] = concatenate_files(self.folder, kind, parts)

    def _stretch(self, start: int, stop: int) -> Stretch:
        index, settings, whole = self.index, self.settings, self.held.text if self.held else None
        shared = index, index.manifest.corpus_hash, self.files["terms"], settings.unit, settings.where
        return Stretch(*shared, start, min(stop, index.words), whole)

    def _stretches(self, contexts: int | None) -> list[Stretch]:
        size = self.needs.stretch_words(contexts)
        return [self._stretch(start, start + size) for start in range(0, self.index.words, size)]

    def _hold_corpus(self) -> None:
        self.needs = self.needs if self.pool.cluster else self.needs.holding(self.index.words)
        if self.needs.held_words:
            with progress_bar("Reading the corpus", 1, "corpus", self.pool.show_progress):
                corpus, threads = self._stretch(0, self.index.words), self.needs.threads
                text = Text.read(corpus, self.terms, threads)
                self.held = Held(corpus, text, Occurrences.of(text, self.terms, threads))

    def _list_dependencies(self) -> None:
        codes = self.terms.arrays["codes"]
        for stored in self._stage("Listing contexts", list_codes, self._stretches(None)):
            codes = distinct(joined([codes, Arrays(self.folder, stored)["codes"]]))
        self.terms = Terms({**self.terms.arrays, "codes": codes})
        self.files["terms"] = write_arrays(self.folder, "terms", self.terms.arrays)

    def _blocks(self, counted: list[StoredFile], width: int, row_entries: int = 0) -> list[Block]:
        sizes = len(self.terms), width, self.index.words, self.needs.block_entries, row_entries
        return plan_blocks(self.folder, counted, *sizes)

    def _count(
        self, counting: Counting, label: str = "Counting contexts", row_entries: int = 0
    ) -> list[Block]:
        """Count stretch by stretch, and return the blocks. A corpus in memory is counted block by block."""
        if self.held:
            return plan_held_blocks(self.held, counting, self.needs.block_entries, row_entries)
        contexts = counting.per_occurrence if isinstance(counting, InWindows) else 2 * APART
        tasks = [(stretch, counting) for stretch in self._stretches(contexts)]
        return self._blocks(self._stage(label, count_stretch, tasks), counting.width, row_entries)

    def _count_contexts(self, contexts: Contexts) -> Collected:
        if isinstance(contexts, Windows):
            return self._collect(self._count(InWindows(contexts)))
        counted = self._stage("Counting contexts", count_links, self._stretches(None))
        return self._collect(self._blocks(counted, contexts.width))

    def _collect(self, blocks: list[Block]) -> Collected:
        collected = self._stage("Adding up contexts", collect_block, blocks)
        discard(self.folder, blocks[0].stretches)
        return tuple(
            (block.start, block.stop, stored) for block, stored in zip(blocks, collected, strict=True)
        )

    def _canonical_relations(self, contexts: Contexts) -> tuple[int, ...] | None:
        if not isinstance(contexts, Dependencies):
            return None
        names = (contexts.relation_name(self.index, relation) for relation in range(contexts.relations))
        return tuple(
            rank for rank, name in enumerate(names) if name.removesuffix("_of") in _CANONICAL_RELATIONS
        )

    def _weigh(self, contexts: Contexts, counts: Collected) -> None:
        margins = margins_of(self.folder, counts, contexts, self.terms.word_rows)
        self.files["margins"] = write_arrays(self.folder, "margins", margins.arrays())
        table = None
        if self.settings.weight == "smilog":
            table = write_arrays(self.folder, "table", {"table": context_table(margins, True)}, scratch=True)
        shared = (
            self.files["terms"],
            self.files["margins"],
            self.settings,
            self._canonical_relations(contexts),
            table,
        )
        self._keep(
            "vectors",
            self._stage("Weighing", weigh_block, [Weighing(part, *shared) for _, _, part in counts]),
        )
        self.facts["contexts"] = int(np.count_nonzero(margins.context_terms))
        self.facts["entries"] = len(Arrays(self.folder, self.files["vectors"])["rows.weights"])

    def _place_in_topics(self) -> None:
        windows = topic_windows(self.terms)
        blocks = self._count(InWindows(windows), "Counting topics")
        wide = self._stage(
            "Weighing topics", weigh_topics, [TopicBlock(b, self.files["terms"]) for b in blocks]
        )
        discard(self.folder, blocks[0].stretches)
        keys = self.index.vocabulary(self.settings.unit).keys.strings
        words = keys.take(self.terms.arrays["words"][: min(self.terms.word_rows, FITTED_TERMS)]).tolist()
        with progress_bar("Fitting topics", 1, "fit", self.pool.show_progress):
            space = fit_space(self.folder, wide, words, windows.width, self.pool.budget.threads)
        self.files["space"] = write_arrays(self.folder, "space", space)
        self._keep(
            "topics", self._stage("Placing terms", project_block, [(b, self.files["space"]) for b in wide])
        )

    def _prepare_search(self, width: int) -> SearchFiles:
        settings, files = self.settings, SearchFiles(self.files["vectors"], width, self.settings)
        vectors = files.open(self.folder).vectors
        if settings.search == "sash":
            with progress_bar("Building SASH", len(vectors), "term", self.pool.show_progress):
                sash = build_sash(vectors, MEASURES[settings.measure], settings, self.needs.threads)
            self.files["sash"] = write_arrays(self.folder, "sash", sash.arrays())
            return dataclasses.replace(files, sash=self.files["sash"])
        if needs_tiles(settings):
            tiles = self._stage(
                "Inverting", write_tile, [(files, tile) for tile in range(tile_count(vectors))]
            )
            files = dataclasses.replace(files, tiles=tuple(tiles))
        return files

    def _search(self, files: SearchFiles, reranking: RerankFiles | None) -> None:
        terms, count = len(self.terms), candidate_count(self.settings, self.settings.neighbors)
        local = files.tiles and not self.pool.cluster
        runs = (
            query_runs(terms, min(count, terms), self.needs.search_memory(min(count, terms))) if local else []
        )
        # Threads share the work of one run, or else each takes a block.
        inner, outer = (self.needs.threads, 1) if runs else (1, self.needs.threads)
        tasks = [
            SearchTask(files, self.files["terms"], reranking, rows, inner)
            for rows in runs or query_blocks(terms, count)
        ]
        parts = list[StoredFile]()
        with progress_bar("Searching", terms, "term", self.pool.show_progress):
            for task, receipt in zip(
                tasks, self.pool.resumable(search_rows, self.folder, tasks, outer), strict=True
            ):
                parts += receipt.files.values()
                advance(len(task.rows) if self.pool.cluster or receipt.facts.get("resumed") else 0)
        self._keep("neighbors", parts)

    def _entry(self) -> ThesaurusEntry:
        return ThesaurusEntry(
            self.settings.to_dict(), self.index.manifest.corpus_hash, self.facts, self.files
        )

    def _recall(self) -> float | None:
        return measure_recall(Thesaurus(self.index, entry=self._entry()), self.needs.threads)[0]

    def _prepare(self) -> RerankFiles | None:
        """Run every stage before the search."""
        self._hold_corpus()
        if self.settings.contexts == "dependency":
            self._list_dependencies()
        contexts = self.terms.contexts(self.settings)
        counts = self._count_contexts(contexts)
        self._weigh(contexts, counts)
        if not self.settings.rerank:
            return None
        words = self.terms.word_rows
        if isinstance(contexts, Windows) and contexts.reach >= APART and contexts.words >= words:
            near = contexts
        else:
            counts = self._count_contexts(near := Windows(APART, words))
        phrase_counts: Collected = ()
        if self.terms.lexicon:
            counted = self._stage("Counting beside phrases", count_phrases_apart, self._stretches(2 * APART))
            phrase_counts = self._collect(self._blocks(counted, len(self.terms)))
        self._place_in_topics()
        return RerankFiles(self.files["topics"], near, counts, phrase_counts)

    def unsearched(self) -> Thesaurus:
        """Return the vectors without neighbors, on which searches can be compared."""
        self._prepare()
        return Thesaurus(self.index, entry=self._entry())

    def _find_neighbors(self, files: SearchFiles, reranking: RerankFiles | None) -> None:
        settings = self.settings
        count = candidate_count(settings, settings.neighbors)
        if band := files.open(self.folder).automatic_band(count, self.terms.word_rows):
            self._search(dataclasses.replace(files, band=band), reranking)
            if (recall := self._recall() or 0) >= LEAST_RECALL:
                self.facts |= {"search": "banded", "recall": recall}
                return
        self._search(files, reranking)
        self.facts["search"] = "exact" if settings.search == "auto" else settings.search
        if settings.search == "sash" or settings.canonical:
            self.facts["recall"] = self._recall()

    def _survey(self) -> None:
        """Store what the shortlists tell of each term and of the corpus's spelling."""
        thesaurus, embeddings = Thesaurus(self.index, entry=self._entry()), {}
        texts, shown = thesaurus.texts(np.arange(len(thesaurus))), self.pool.show_progress
        if self.encoder:
            with progress_bar("Encoding terms", len(texts), "term", shown):
                embeddings = embeddings_of(self.encoder, texts, self.needs.threads)
        with progress_bar("Surveying terms", 1, "thesaurus", shown):
            self.files["habits"] = write_arrays(self.folder, "habits", habits_of(thesaurus, texts).arrays())
            traits = traits_of(thesaurus, texts, embeddings, self.needs.threads)
            self.files["traits"] = write_arrays(self.folder, "traits", traits)

    def _rank(self) -> None:
        size = min(shortlist_size(self.settings, self.settings.neighbors), len(self.terms))
        self.shortlists = self.files["neighbors"]
        shortlists = Neighborhood(self.files["terms"], self.shortlists, COUNTS * size)
        blocks = self._count(shortlists, "Counting company", 2 * size)
        tasks = [
            RankTask(block, shortlists, self.files["traits"], self.settings.neighbors) for block in blocks
        ]
        self._keep("neighbors", self._stage("Ranking", rank_block, tasks))

    def _write_abbreviations(self) -> StoredFile:
        found = find_abbreviations(self.index, select(self.index, self.settings.where), self.settings.unit)
        return write_arrays(self.folder, "abbreviations", found.arrays())

    def run(self) -> ThesaurusEntry:
        if not len(self.terms):
            self.files["abbreviations"] = self._write_abbreviations()
            return self._entry()
        reranking = self._prepare()
        files = self._prepare_search(self.terms.contexts(self.settings).width)
        # Abbreviations are found in Python, so beside the search, whose kernels do not need the GIL.
        with _in_background(self._write_abbreviations, self.needs.threads > 1) as abbreviations:
            self._find_neighbors(files, reranking)
            self._survey()
            self._rank()
            self.files["abbreviations"] = abbreviations()
        return self._entry()


def build_thesaurus(index: Index, name: str, options: Settings, pool: Pool) -> ThesaurusEntry:
    """Build a thesaurus. Without options, one that exists is refreshed with its stored settings."""
    check_name(name)
    existing = index.manifest.thesauri.get(name)
    if existing and not options.given:
        return Build(index, stored_settings(existing.settings), pool).run()
    return Build(index, settings_for(index, options), pool).run()
