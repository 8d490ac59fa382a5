"""The memory and disk that a build needs, and the size of its tasks under --memory."""

from dataclasses import dataclass, replace
from pathlib import Path

from wordkin.cooccurrence.count_kernels import NO_RANK
from wordkin.errors import WordkinError
from wordkin.options.thesaurus import Settings
from wordkin.similarity.building.topics import DIMENSIONS, FITTED_TERMS
from wordkin.similarity.phrasing.discovery import memory_for
from wordkin.similarity.search.tiles import TILE_TERMS
from wordkin.similarity.shortlist import shortlist_size
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import topic_windows
from wordkin.workers.memory_budget import BASE_MEMORY, Budget, require_disk

_MAX_WIDTH = 2**31
_LEAST_TASK = 100 << 20
_MOST_STRETCH_WORDS = 1 << 22
_MOST_BLOCK_ENTRIES = 1 << 22
_MOST_HELD_WORDS = 2**31
# Measured peaks, in bytes.
_PER_CONTEXT = 8  # a task's table of counts, or its spread query
_PER_TERM = 40
_PER_WORD = 48
_PER_HELD_WORD = 10
_PER_CANDIDATE = 40
_PER_LINKED_WORD = 250
_PER_BLOCK_ENTRY = 64
_PER_FITTED_ENTRY = 20
_PER_SURVEYED_TERM, _SURVEY = 500, 80 << 20
_PER_ENCODED_TERM, _ENCODER = 1600, 150 << 20
_PHRASE_ROWS = 4 << 20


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

    def stretch_words(self, contexts: int | None) -> int:
        """Return the words of a counting task. Each brings so many `contexts`, or else its dependencies."""
        per_word = _PER_LINKED_WORD if contexts is None else _PER_WORD + 10 * contexts
        return min(_MOST_STRETCH_WORDS, self._task // per_word)

    def search_memory(self, count: int) -> int:
        """Return the bytes left for the search's best keys, while each thread shortlists a tile."""
        each = self._tables + _PER_CANDIDATE * count * min(TILE_TERMS, len(self.terms))
        return max(self.budget.spare - self._shared - self.threads * each, 0)

    def holding(self, words: int) -> "MemoryPlan":
        """Return the plan with the corpus in memory, if that leaves half free and costs no thread."""
        held = replace(self, held_words=words)
        fits = max(held._shared, *held._stages().values()) <= self.budget.spare // 2
        return held if fits and words < _MOST_HELD_WORDS and held.threads == self.threads else self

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
            dense = 4 * DIMENSIONS * 2 * (topic_windows(terms).width + min(len(terms), FITTED_TERMS))
            sparse = _PER_FITTED_ENTRY * self._entries(5, 1000, FITTED_TERMS)
            needs["re-ranking (which --no-rerank leaves out)"] = dense + sparse
        return needs

    def check(self, folder: Path) -> None:
        settings, terms, needs = self.settings, self.terms, self._stages()
        if self._width >= _MAX_WIDTH or len(terms.arrays["words"]) + _PHRASE_ROWS // 64 >= NO_RANK:
            raise WordkinError(
                "There are too many contexts. Raise --min-count and --context-min-count, or narrow --window."
            )
        greatest = max(needs, key=needs.__getitem__)
        self.budget.require(self._shared + needs[greatest] + _PHRASE_ROWS * settings.phrases, greatest)
        per_word = 2 * settings.window if settings.contexts == "window" else 2
        # Half of the contexts in a stretch are repeats. Vectors lie on disk in parts, whole and inverted.
        counts = 4 * terms.corpus_words * (per_word * 3 // 2 + 10 * settings.rerank)
        vectors = 3 * 6 * self._entries(per_word, settings.strongest or self._width)
        neighbors = 4 * 12 * len(terms) * min(shortlist_size(settings, settings.neighbors), len(terms))
        require_disk(folder, counts + vectors + neighbors, "building this thesaurus")
