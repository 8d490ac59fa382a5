"""The state of one thesaurus build, which its stages share."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from wordkin.arrays import Array
from wordkin.cooccurrence.phrase_places import PhrasePlaces
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.counting import (
    Block,
    BlockSize,
    Counting,
    Held,
    count_stretch,
    plan_blocks,
    plan_held_blocks,
)
from wordkin.similarity.building.memory_plan import MemoryPlan
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.encoding import Encoder
from wordkin.similarity.phrasing.census import take_census
from wordkin.similarity.terms import Terms
from wordkin.storage.files import StoredFile, concatenate_files, write_arrays
from wordkin.storage.manifest import ThesaurusEntry
from wordkin.storage.receipts import Receipt
from wordkin.storage.writer import discard
from wordkin.workers.memory_budget import release_memory
from wordkin.workers.pool import Pool
from wordkin.workers.progress import progress_bar

Task = TypeVar("Task")


class Build:
    def __init__(self, index: Index, settings: Settings, pool: Pool) -> None:
        index.segment.cache_clear()
        release_memory()
        # A pass reads one segment after another, so those behind its threads need not stay in memory.
        index = Index(index.folder, index.manifest, open_segments=pool.budget.threads + 1)
        self.index, self.folder, self.settings, self.pool = index, index.folder, settings, pool
        self.encoder = Encoder(settings.model, download=True) if settings.model else None
        self.terms = Terms.of(index, settings)
        self.needs = MemoryPlan(self.terms, settings, pool.budget)
        self.needs.check(self.folder)
        self._places: PhrasePlaces | None = None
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
        self.shortlists = RowFiles(())

    def _find_phrases(self) -> None:
        index, settings = self.index, self.settings
        with progress_bar("Finding phrases", 1, "corpus", self.pool.show_progress):
            selection, threads = select(index, settings.where), self.needs.phrase_threads
            census = take_census(index, selection, settings.unit, settings.min_count, threads, self.folder)
        self.terms = self.terms.with_phrases(census.lexicon, census.inside)
        self._places = census.places
        self.needs = dataclasses.replace(self.needs, terms=self.terms)

    def stage(
        self, label: str, function: Callable[[Path, Task], Receipt], tasks: Sequence[Task]
    ) -> list[StoredFile]:
        receipts = self.pool.stage(label, function, self.folder, tasks, self.needs.threads)
        release_memory()
        return [stored for receipt in receipts for stored in receipt.files.values()]

    def keep(self, kind: str, parts: list[StoredFile]) -> None:
        self.files[kind] = concatenate_files(self.folder, kind, parts)

    def _stretch(self, start: int, stop: int) -> Stretch:
        index, settings, whole = self.index, self.settings, self.held.text if self.held else None
        shared = index, index.manifest.corpus_hash, self.files["terms"], settings.unit, settings.where
        return Stretch(*shared, start, min(stop, index.words), self._places, whole)

    def stretches(self, size: int) -> list[Stretch]:
        return [self._stretch(start, start + size) for start in range(0, self.index.words, size)]

    def _read_corpus(self, shares: Array | None) -> Held:
        with progress_bar("Reading the corpus", 1, "corpus", self.pool.show_progress):
            release_memory()
            corpus, threads = self._stretch(0, self.index.words), self.needs.threads
            text = Text.read(corpus, self.terms, threads)
            self.index.segment.cache_clear()
            release_memory()
            return Held(corpus, text, Occurrences.of(text, self.terms, threads, shares))

    @contextmanager
    def holding_corpus(self, shares: Array | None = None) -> Iterator[None]:
        """Keep the corpus in memory for a while, if it fits there. `shares` are of the uses to be counted."""
        needs = self.needs
        self.needs = needs if self.pool.cluster else needs.holding(self.index.words)
        self.held = self._read_corpus(shares) if self.needs.held_words else None
        try:
            yield
        finally:
            self.needs, self.held = needs, None
            release_memory()

    def blocks(self, spilled: list[StoredFile], width: int, row_entries: int = 0) -> list[Block]:
        size = BlockSize(self.needs.block_entries, row_entries)
        return plan_blocks(self.folder, spilled, self.terms, width, size)

    def count(
        self, counting: Counting, label: str = "Counting contexts", row_entries: int = 0
    ) -> list[Block]:
        """Count stretch by stretch, and return the blocks. A corpus in memory is counted block by block."""
        if self.held:
            return plan_held_blocks(
                self.held, counting, self.terms, BlockSize(self.needs.block_entries, row_entries)
            )
        words, size = self.needs.long_stretch(self.index.words, bool(self.pool.cluster))
        tasks = [(stretch, counting, BlockSize(size, row_entries)) for stretch in self.stretches(words)]
        return self.blocks(self.stage(label, count_stretch, tasks), counting.width, row_entries)

    def discard_counts(self, blocks: Sequence[Block]) -> None:
        discard(self.folder, {stored for block in blocks for stored in block.spilled})

    def entry(self) -> ThesaurusEntry:
        return ThesaurusEntry(
            self.settings.to_dict(), self.index.manifest.corpus_hash, self.facts, self.files
        )
