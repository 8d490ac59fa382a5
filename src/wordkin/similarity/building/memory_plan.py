"""The memory and disk that a build needs, and the size of its tasks under --memory."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from wordkin.cooccurrence.count_kernels import NO_RANK
from wordkin.errors import WordkinError
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.topics import DIMENSIONS, FITTED_TERMS, SAMPLED_USES
from wordkin.similarity.phrasing.discovery import MOST_PHRASES, memory_for
from wordkin.similarity.search.tiles import TILE_TERMS
from wordkin.similarity.shortlist import shortlist_size
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import topic_windows
from wordkin.workers.memory_budget import BASE_MEMORY, Budget, require_disk

_MAX_WIDTH = 2**31
_LEAST_TASK = 100 << 20
_MOST_STRETCH_WORDS = 1 << 27
_SHORT_STRETCH_WORDS = 1 << 22
_CLUSTER_STRETCHES = 64
_MOST_BLOCK_ENTRIES = 1 << 21
_MOST_HELD_WORDS = 2**31
# Without --memory, this is the most that is taken only to save time.
_DEFAULT_FOR_TEXT, _DEFAULT_FOR_THREAD, _DEFAULT_FOR_SEARCH = 1280 << 20, 160 << 20, 2 << 30
# Measured peaks, in bytes.
_PER_CONTEXT = 8  # a task's table of counts, or its spread query
_PER_TERM = 40
_PER_WORD = 48
_PER_HELD_WORD = 10
_PER_CANDIDATE = 40
_PER_LINKED_WORD = 250
_PER_BLOCK_ENTRY = 64
_PER_FITTED_ENTRY = 24
_PER_SURVEYED_TERM, _SURVEY = 500, 80 << 20
_PER_ENCODED_TERM, _ENCODER = 1600, 150 << 20
_PHRASE_TABLES = 4 << 20
_PER_STORED_COUNT, _PER_STORED_WEIGHT, _PER_STORED_PAIR = 8, 14, 22


@dataclass(frozen=True)
class MemoryPlan:
    terms: Terms
    settings: Settings
    budget: Budget
    held_words: int = 0  # of a corpus that is held in memory

    @property
    def _width(self) -> int:
        if self.settings.contexts == "window":
            return self.terms.contexts(self.settings).width
        return min(self.terms.corpus_words, 20 * self.terms.context_words)

    @property
    def _shared(self) -> int:
        sash = 8 * self.settings.children * len(self.terms) if self.settings.search == "sash" else 0
        return (
            sum(array.nbytes for array in self.terms.arrays.values())
            + sash
            + _PER_HELD_WORD * self.held_words
        )

    @property
    def _tables(self) -> int:
        return _PER_CONTEXT * self._width + _PER_TERM * len(self.terms)

    @property
    def threads(self) -> int:
        return self.budget.concurrency(self._tables + _LEAST_TASK, self._shared)

    @property
    def phrase_threads(self) -> int:
        alone = memory_for(self.terms.corpus_words, 0)
        return self.budget.concurrency(memory_for(self.terms.corpus_words, 1) - alone, self._shared + alone)

    @property
    def _task(self) -> int:
        return (self.budget.memory - BASE_MEMORY - self._shared) // self.threads - self._tables

    def _modest(self, allowed: int, default: int) -> int:
        return min(allowed, default) if self.budget.is_default else allowed

    def short_stretch(self, contexts: int | None) -> int:
        """Return the words of a task that lists their `contexts` all at once, or else their dependencies."""
        per_word = _PER_LINKED_WORD if contexts is None else _PER_WORD + 10 * contexts
        return min(_MOST_STRETCH_WORDS, _SHORT_STRETCH_WORDS, self._task // per_word)

    def long_stretch(self, words: int, on_cluster: bool) -> tuple[int, int]:
        """Return the words of a task that holds them and counts block by block, and the entries of a block.

        The longer the stretches, the fewer counts are spilled. But each thread must have as many of them.
        """
        entries, threads = min(self.block_entries, self._task // 2 // _PER_BLOCK_ENTRY), self.threads
        default = max(_DEFAULT_FOR_TEXT // threads, _DEFAULT_FOR_THREAD)
        room = self._modest(self._task - entries * _PER_BLOCK_ENTRY, default)
        most = min(_MOST_STRETCH_WORDS, room // _PER_HELD_WORD)
        if on_cluster:
            return min(most, max(words // _CLUSTER_STRETCHES + 1, _SHORT_STRETCH_WORDS)), entries
        return math.ceil(words / (threads * math.ceil(words / (threads * most)))), entries

    def search_memory(self, count: int) -> int:
        """Return the bytes left for the search's best keys, while each thread shortlists a tile."""
        each = self._tables + _PER_CANDIDATE * count * min(TILE_TERMS, len(self.terms))
        return self._modest(
            max(self.budget.spare - self._shared - self.threads * each, 0), _DEFAULT_FOR_SEARCH
        )

    def holding(self, words: int) -> "MemoryPlan":
        """Return the plan with the corpus in memory, if that leaves half free and costs no thread."""
        held, half = replace(self, held_words=words), self.budget.spare // 2
        fits = max(held._shared, *held._stages().values()) <= half
        fits &= _PER_HELD_WORD * words <= self._modest(half, _DEFAULT_FOR_TEXT)
        return held if fits and words < _MOST_HELD_WORDS and held.threads == self.threads else self

    @property
    def fits_beside_tasks(self) -> bool:
        """Whether there is room to fit the topics while the threads run other tasks."""
        spare = self._task - self.block_entries * _PER_BLOCK_ENTRY
        return self.threads > 1 and self.threads * spare >= self._fitting

    def surveys_beside_tasks(self, words: int) -> bool:
        """Whether there is room for the survey while the threads count. Stretches fill any --memory."""
        return self.threads > 1 and (self.budget.is_default or self.holding(words).held_words > 0)

    @property
    def _fitting(self) -> int:
        dense = 4 * DIMENSIONS * 2 * (topic_windows(self.terms).width + min(len(self.terms), FITTED_TERMS))
        return dense + _PER_FITTED_ENTRY * self._entries(5, 1000, FITTED_TERMS)

    @property
    def block_entries(self) -> int:
        return min(_MOST_BLOCK_ENTRIES, self._task // _PER_BLOCK_ENTRY)

    def _entries(self, per_occurrence: int, most: int, rows: int | None = None) -> int:
        return int((self.terms.frequencies[:rows] * per_occurrence).clip(max=most).sum())

    def _stages(self) -> dict[str, int]:
        """Return the least memory of each stage, beside what they share."""
        settings, terms = self.settings, self.terms
        needs = {"counting contexts": max(self._tables + _LEAST_TASK, 36 * self._width)}
        if settings.phrases:
            needs["finding phrases (which --no-phrases leaves out)"] = memory_for(terms.corpus_words, 1)
        needs["ranking"] = (
            (_PER_SURVEYED_TERM + _PER_ENCODED_TERM * bool(settings.model)) * len(terms)
            + _SURVEY
            + _ENCODER * bool(settings.model)
        )
        if settings.rerank:
            needs["re-ranking (which --no-rerank leaves out)"] = self._fitting
        return needs

    def check(self, folder: Path) -> None:
        settings, terms, needs = self.settings, self.terms, self._stages()
        if self._width >= _MAX_WIDTH or len(terms.arrays["words"]) + MOST_PHRASES >= NO_RANK:
            raise WordkinError(
                "There are too many contexts. Raise --min-count and --context-min-count, or narrow --window."
            )
        greatest = max(needs, key=needs.__getitem__)
        self.budget.require(self._shared + needs[greatest] + _PHRASE_TABLES * settings.phrases, greatest)
        require_disk(folder, self._disk(), "building this thesaurus")

    def _disk(self) -> int:
        settings, terms = self.settings, self.terms
        per_word = 2 * settings.window if settings.contexts == "window" else 2
        # A quarter of the contexts are new to their stretch, and half of those in the sampled wide windows.
        counts = _PER_STORED_COUNT * terms.corpus_words * per_word // 4
        wide = _PER_STORED_COUNT * self._entries(5, 5 * SAMPLED_USES) * settings.rerank
        # The rest lies on disk in parts and whole, and vectors also inverted.
        vectors = _PER_STORED_WEIGHT * self._entries(per_word, settings.strongest or self._width)
        topics = 3 * DIMENSIONS * len(terms) * settings.rerank
        pairs = len(terms) * min(shortlist_size(settings, settings.neighbors), len(terms))
        return counts + max(counts, wide, vectors + topics + _PER_STORED_PAIR * pairs)
