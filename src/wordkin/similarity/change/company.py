"""Each document's use of a word as one vector: the mean topic of the words around it there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from wordkin.arrays import Array, joined, run_starts, scrambled
from wordkin.cooccurrence.windows import offsets_within, words_around
from wordkin.errors import WordkinError
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans
from wordkin.results import counted
from wordkin.similarity.change.shuffling import LEAST_DOCUMENTS, distance_between
from wordkin.similarity.reranking import unit_rows
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.stopping import checkpoint
from wordkin.workers.sharing import map_quickly

REACH = 5
SAMPLED_USES = 1000  # of a word in each part
_AXES = 128
_CONTEXT_WORDS = 2**16 - 1
_COMMON = 1e-3  # a context word with this share of the text counts half
_USES_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Shift:
    """The outcome for one term."""

    item: int
    score: float
    chance: float


@dataclass(frozen=True)
class Parts:
    """Two scopes that share no document, and the thesaurus whose topics describe both."""

    thesaurus: Thesaurus
    scopes: tuple[Scope, Scope]

    def __post_init__(self) -> None:
        thesaurus = self.thesaurus
        if thesaurus.entry.corpus or not len(thesaurus):
            raise WordkinError(" ".join(thesaurus.warnings))
        if not thesaurus.settings.rerank:
            raise WordkinError(
                f"changes needs topic vectors, and the thesaurus {thesaurus.name!r} was built without them. "
                "Build another with: wordkin thesaurus INDEX --name topics, and ask with --name topics."
            )
        for scope in self.scopes:
            if scope.size.documents < LEAST_DOCUMENTS:
                raise WordkinError(
                    f"Too few documents to test: the part {', '.join(scope.conditions)} has "
                    f"{counted(scope.size.documents, 'document')}, and shuffling needs {LEAST_DOCUMENTS} in "
                    "each. Widen the part, or index the texts by chapter. `keywords` works on any number."
                )

    def provenance(self, settings: dict[str, Any]) -> dict[str, Any]:
        cited = self.scopes[0].index.provenance(**settings | {"unit": self.thesaurus.settings.unit})
        return cited | {"thesaurus": self.thesaurus.provenance()["thesaurus"]}

    @cached_property
    def frequencies(self) -> Array:
        """In each part, those of the single words that have a row."""
        terms, unit = self.thesaurus.terms, self.thesaurus.settings.unit
        return np.array(
            [scope.frequencies(unit)[terms.arrays["words"][: terms.word_rows]] for scope in self.scopes]
        )

    @cached_property
    def _topics(self) -> Array:
        """By rank, a word's topic times its weight, and last the weight. A row of zeros ends the table."""
        count = min(self.thesaurus.terms.word_rows, _CONTEXT_WORDS)
        topics = self.thesaurus.arrays("topics")["topics"][:count]
        axes = np.sort(
            np.argsort(np.square(topics[:2000], dtype=np.int32).sum(axis=0), kind="stable")[-_AXES:]
        )
        shares = self.frequencies[:, :count].sum(axis=0) / sum(scope.words for scope in self.scopes)
        table = np.ones((count + 1, len(axes) + 1), np.float32)
        table[:-1, :-1] = unit_rows(topics[:, axes].astype(np.float32))
        return table * np.append(_COMMON / (_COMMON + shares), 0).astype(np.float32)[:, None]

    @cached_property
    def _centers(self) -> Array:
        """The mean topic of each part. What shifts for all words alike is no change in one of them."""
        sums = self.frequencies[:, : len(self._topics) - 1].astype(np.float32) @ self._topics[:-1]
        return sums[:, :-1] / np.maximum(sums[:, -1:], 1e-9)

    def sampled(self, positions: Array, frequencies: Array | int) -> Array:
        """Flags the uses that are read, given their terms' frequencies in their parts."""
        return (scrambled(positions, 0) >> np.uint64(40)).astype(np.int64) * frequencies < SAMPLED_USES << 24

    def words_around(self, found: Spans) -> Array:
        """A row of context words for each use."""
        index, nothing = self.scopes[0].index, len(self._topics) - 1
        around = words_around(index, found, self.thesaurus.ranks_at, REACH, by_sentence=False)
        rows = [np.minimum(words, nothing).T.astype(np.uint16, order="C") for _, words in around]
        return joined(rows, np.uint16).reshape(-1, 2 * REACH)

    def shifts(self, items: Array, documents: Array, around: Array) -> list[Shift]:
        """Test each item that enough documents of both parts use. Uses ascend by item, then by document."""
        firsts = run_starts(items)
        batches = pairwise([*firsts[run_starts(firsts // _USES_AT_ONCE)].tolist(), len(items)])

        def test(batch: tuple[int, int]) -> list[Shift]:
            return list(self._shifts(*(values[slice(*batch)] for values in (items, documents, around))))

        return [shift for found in map_quickly(test, batches, around.size) for shift in found]

    def _shifts(self, items: Array, documents: Array, around: Array) -> Iterator[Shift]:
        from scipy.sparse import csr_array

        checkpoint()
        nearness = (1 / (3 + np.abs(offsets_within(REACH)))).astype(np.float32)
        cells = np.append(run_starts(items.astype(np.int64) << 32 | documents), len(items))
        entries = np.tile(nearness, len(items)), around.ravel().astype(np.int32)
        offsets = (cells * len(nearness)).astype(np.int32)
        sums = csr_array((*entries, offsets), (len(cells) - 1, len(self._topics))) @ self._topics
        filled = np.flatnonzero(sums[:, -1])
        sums = sums if len(filled) == len(sums) else sums[filled]
        owners, in_first = items[cells[filled]], self.scopes[0].chosen[documents[cells[filled]]]
        weights = np.sqrt(np.diff(cells)[filled], dtype=np.float32)
        for start, stop in pairwise([*run_starts(owners).tolist(), len(owners)]):
            own = slice(start, stop)
            if LEAST_DOCUMENTS <= np.count_nonzero(in_first[own]) <= stop - start - LEAST_DOCUMENTS:
                vectors = sums[own, :-1] / sums[own, -1:]
                vectors -= self._centers.take(~in_first[own], axis=0)
                assured, chance = distance_between(vectors, weights[own], in_first[own])
                yield Shift(owners.item(start), float(assured**0.5), chance)
