"""How far a word's use shifts between two parts. A document's use is the mean topic of the words around."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from wordkin.arrays import Array, joined, run_starts, scrambled
from wordkin.cooccurrence.windows import offsets_within, words_around
from wordkin.errors import WordkinError
from wordkin.lookup.ranges import Ranges
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans
from wordkin.results import counted
from wordkin.similarity.change.permutation_tests import LEAST_DOCUMENTS, SHUFFLES, distance_between
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import unit_rows
from wordkin.stopping import checkpoint
from wordkin.workers.query_threads import map_query_tasks

REACH = 5
_SAMPLED_USES = 1000  # of a word in each part
_SAMPLED_DOCUMENTS = 200  # at least, where a part has so many
_AXES = 128
_CONTEXT_WORDS = 2**16 - 1
_COMMON = 1e-3  # a context word with this share of the text counts half
_USES_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Shift:
    """The score and the p-value of one term."""

    item: int
    score: float
    chance: float


@dataclass(frozen=True)
class Parts:
    """Two scopes that share no text, and the thesaurus whose topics describe both.

    What a test shuffles is called a document here: all that one of the scopes' `units` gives to one part.
    """

    thesaurus: Thesaurus
    scopes: tuple[Scope, Scope]

    def __post_init__(self) -> None:
        thesaurus = self.thesaurus
        if not len(thesaurus):
            raise WordkinError(" ".join(thesaurus.warnings))
        if not thesaurus.settings.rerank:
            raise WordkinError(
                f"changes needs topic vectors, and the thesaurus {thesaurus.name!r} was built without them. "
                "Build another with: wordkin thesaurus INDEX --name topics, and ask with --name topics."
            )
        for scope, documents in zip(self.scopes, self._sizes, strict=True):
            if documents < LEAST_DOCUMENTS:
                raise WordkinError(
                    f"Too few documents to test: the part {', '.join(scope.conditions)} has "
                    f"{counted(scope.size.documents, 'document')}, and shuffling needs {LEAST_DOCUMENTS} in "
                    "each. Widen the part, or index the texts by chapter. `keywords` works on any number."
                )

    @cached_property
    def _units(self) -> Ranges:
        """The documents, unless either part has so few that its ranges must serve."""
        first, second = self.scopes
        return first.units.cut_at(second.units.starts)

    @cached_property
    def _words(self) -> Array:
        """A row for each part, with its words in each unit."""
        return np.array([scope.words_in(self._units) for scope in self.scopes])

    @cached_property
    def _sizes(self) -> list[int]:
        return [int(np.count_nonzero(words)) for words in self._words]

    @cached_property
    def _share_units(self) -> bool:
        return bool(self._words.all(axis=0).any())

    @cached_property
    def document_words(self) -> Array:
        return self._words.ravel() if self._share_units else self._words.sum(axis=0)

    @cached_property
    def in_first(self) -> Array:
        """Flags the documents of the first part."""
        return np.append(self._words[0] > 0, np.zeros(len(self._units), bool))

    def documents_at(self, positions: Array) -> Array:
        """Return each position's document. Where the parts share units, the second's are numbered anew."""
        numbers, second = self._units.containing(positions), self.scopes[1].selection
        return (
            numbers + len(self._units) * second.contains(positions)
            if second and self._share_units
            else numbers
        )

    @cached_property
    def _ranges(self) -> Ranges:
        return self.scopes[0].beside(self.scopes[1])[0]

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(note for scope in self.scopes for note in (*scope.warnings, *scope.unit_notes))

    def provenance(self, settings: dict[str, Any]) -> dict[str, Any]:
        cited = self.scopes[0].index.provenance(**settings | {"unit": self.thesaurus.settings.unit})
        return cited | {"thesaurus": self.thesaurus.provenance()["thesaurus"]}

    @cached_property
    def frequencies(self) -> Array:
        """A row for each part, with the frequency of each of the thesaurus's single words."""
        terms, unit = self.thesaurus.terms, self.thesaurus.settings.unit
        return np.array(
            [scope.frequencies(unit)[terms.arrays["words"][: terms.word_rows]] for scope in self.scopes]
        )

    @cached_property
    def _topics(self) -> Array:
        """By rank, a word's topic times its weight, and last the weight. A row of zeros ends the table."""
        count = min(self.thesaurus.terms.word_rows, _CONTEXT_WORDS)
        topics = self.thesaurus.arrays("topics").lazy("topics")[:count]
        axes = np.sort(
            np.argsort(np.square(topics[:2000], dtype=np.int32).sum(axis=0), kind="stable")[-_AXES:]
        )
        shares = self.frequencies[:, :count].sum(axis=0) / sum(scope.words for scope in self.scopes)
        table = np.ones((count + 1, len(axes) + 1), np.float32)
        table[:-1, :-1] = unit_rows(topics[:, axes].astype(np.float32))
        return table * np.append(_COMMON / (_COMMON + shares), 0).astype(np.float32)[:, None]

    @cached_property
    def _drift(self) -> Array:
        """The first part's mean topic less the second's. What shifts for all words is no change in one."""
        sums = self.frequencies[:, : len(self._topics) - 1].astype(np.float32) @ self._topics[:-1]
        first, second = sums[:, :-1] / np.maximum(sums[:, -1:], 1e-9)
        return first - second

    def sampling(self, frequencies: Array) -> Array:
        """From terms' frequencies in the two parts: the share of uses read, and of each part's documents.

        A document must be read alike in either part, or shuffling would not compare like with like. So the
        share of uses is the same in both, and the part with more uses gives fewer of its documents.
        """
        uses = np.minimum(_SAMPLED_USES / np.maximum(frequencies.min(axis=0), 1), 1)
        least = [[_SAMPLED_DOCUMENTS / documents] for documents in self._sizes]
        documents = np.maximum(_SAMPLED_USES / np.maximum(uses * frequencies, 1), least)
        return np.vstack([uses, np.minimum(documents, 1)])

    def sampled(self, positions: Array, documents: Array, items: Array, sampling: Array) -> Array:
        """The indexes of the uses that are read. `items` are their terms' columns in `sampling`."""
        kept = np.flatnonzero(scrambled(positions, 0) <= sampling[0].take(items) * 2.0**64)
        documents = documents[kept]
        shares = sampling[2 - self.in_first[documents], items[kept]]
        return kept[scrambled(documents, 1) <= shares * 2.0**64]

    def words_around(self, found: Spans) -> Array:
        """A row of context words for each use."""
        index, nothing = self.scopes[0].index, len(self._topics) - 1
        around = words_around(index, found, self.thesaurus.ranks_at, REACH, by_sentence=False)
        rows = [np.minimum(words, nothing).T.astype(np.uint16, order="C") for _, words in around]
        table = joined(rows, np.uint16).reshape(-1, 2 * REACH)
        if self._ranges is not index.documents:
            (starts, stops), offsets = self._ranges.bounds(found.starts), offsets_within(REACH)
            table[
                (offsets < (starts - found.starts)[:, None]) | (offsets >= (stops - found.ends)[:, None])
            ] = nothing
        return table

    def shifts(self, items: Array, documents: Array, around: Array, shuffles: int = SHUFFLES) -> list[Shift]:
        """Test each item that enough documents of both parts use. Uses ascend by item, then by document."""
        firsts = run_starts(items)
        batches = pairwise([*firsts[run_starts(firsts // _USES_AT_ONCE)].tolist(), len(items)])

        def test(batch: tuple[int, int]) -> list[Shift]:
            own = slice(*batch)
            return list(self._shifts(items[own], documents[own], around[own], shuffles))

        return [shift for found in map_query_tasks(test, batches, around.size) for shift in found]

    def _shifts(self, items: Array, documents: Array, around: Array, shuffles: int) -> Iterator[Shift]:
        from scipy.sparse import csr_array

        checkpoint()
        nearness = (1 / (3 + np.abs(offsets_within(REACH)))).astype(np.float32)
        cells = np.append(run_starts(items.astype(np.int64) << 32 | documents), len(items))
        entries = np.tile(nearness, len(items)), around.ravel().astype(np.int32)
        offsets = (cells * len(nearness)).astype(np.int32)
        sums = csr_array((*entries, offsets), (len(cells) - 1, len(self._topics))) @ self._topics
        filled = np.flatnonzero(sums[:, -1])
        sums = sums if len(filled) == len(sums) else sums[filled]
        owners, in_first = items[cells[filled]], self.in_first[documents[cells[filled]]]
        weights = np.sqrt(np.diff(cells)[filled], dtype=np.float32)
        for start, stop in pairwise([*run_starts(owners).tolist(), len(owners)]):
            own = slice(start, stop)
            if LEAST_DOCUMENTS <= np.count_nonzero(in_first[own]) <= stop - start - LEAST_DOCUMENTS:
                vectors = sums[own, :-1] / sums[own, -1:]
                assured, chance = distance_between(
                    vectors, weights[own], in_first[own], self._drift, shuffles
                )
                yield Shift(owners.item(start), float(assured**0.5), chance)
