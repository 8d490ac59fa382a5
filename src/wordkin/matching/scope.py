"""The scope of a query: the subcorpus that it reads, and the borders that a match may not cross."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans
from wordkin.matching.where import Selection, Where, select
from wordkin.results import counted
from wordkin.stopping import checkpoint
from wordkin.structs import struct
from wordkin.workers.query_threads import map_query_tasks


@dataclass(frozen=True)
class ScopeSize:
    """The conditions and the size of the text that a result counted."""

    where: tuple[str, ...]
    documents: int
    words: int

    def __str__(self) -> str:
        return f"{counted(self.documents, 'document')}, {counted(self.words, 'word')}"

    @property
    def clause(self) -> str:
        """The text " where CONDITIONS (SIZE)" for a title, or "" for the whole corpus."""
        return f" where {', '.join(self.where)} ({self})" if self.where else ""


def passage_bounds(index: Index, border: str, positions: Array) -> tuple[Array, Array]:
    """Return the start and stop of the passage around each position: its "sentence" or its "document"."""
    return index.sentence_bounds(positions) if border == "sentence" else index.document_bounds(positions)


def in_one_passage(index: Index, border: str, firsts: Array, lasts: Array) -> Array:
    """Flag each pair of an earlier and a later position that share a "sentence" or a "document"."""
    if border == "sentence":
        return lasts < index.sentence_bounds(firsts)[1]
    return lasts < index.documents.starts[1:].take(index.documents.containing(firsts))


@struct
class Scope:
    """The documents that --where chose, and the borders that --within set."""

    index: Index
    selection: Selection | None = None
    within: str | None = None  # "sentence", "document" or "corpus"; None gives each border its default

    @classmethod
    def of(cls, index: Index, where: Where = None, within: str | None = None) -> "Scope":
        return cls(index, select(index, where), within)

    @property
    def phrase_border(self) -> str:
        """What a phrase or an n-gram must lie in: a "sentence" or a "document"."""
        return "sentence" if self.within in (None, "sentence") else "document"

    @property
    def window_border(self) -> str:
        """What a window or a pattern's match must lie in: a "sentence" or a "document"."""
        return "sentence" if self.within == "sentence" else "document"

    @property
    def pair_border(self) -> str:
        """What a pair must lie in: a "sentence", a "document" or the "corpus"."""
        return self.within or "document"

    @property
    def words(self) -> int:
        return self.selection.words if self.selection else self.index.words

    @property
    def chosen(self) -> Array:
        """Flags the documents that are in the scope."""
        return self.selection.chosen if self.selection else np.ones(len(self.index.documents), bool)

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.selection.conditions if self.selection else ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.selection.warnings if self.selection else ()

    @property
    def size(self) -> ScopeSize:
        documents = int(self.selection.chosen.sum()) if self.selection else len(self.index.documents)
        return ScopeSize(self.conditions, documents, self.words)

    def kept(self, found: Spans) -> Spans:
        """Return the spans that lie in the chosen documents."""
        return found[self.selection.contains(found.starts)] if self.selection else found

    def only(self, chosen: Array) -> "Scope":
        """Return a scope of the flagged documents, labeled with the same conditions."""
        selection = self.selection or Selection(self.index.documents, chosen, ())
        return replace(self, selection=replace(selection, chosen=chosen))

    def rest(self) -> "Scope":
        """Return the scope of all the documents that this one leaves out."""
        if self.selection is None or self.selection.chosen.all():
            met = (
                f"meets {', '.join(self.conditions)}"
                if self.conditions
                else "is chosen, as there is no --where"
            )
            raise WordkinError(f"The rest of the corpus is empty: every document {met}.")
        others = Selection(self.index.documents, ~self.chosen, (f"not ({', '.join(self.conditions)})",))
        return replace(self, selection=others)

    @cached_property
    def document_words(self) -> Array:
        """The words of each document, or 0 where it is not chosen."""
        return np.diff(self.index.documents.starts) * self.chosen

    def first_words(self, words: int) -> "Scope":
        """Return the scope as it was when it held this many words, before documents were added."""
        return self.only(self.chosen & (np.cumsum(self.document_words) <= words))

    @cached_property
    def _stretches(self) -> tuple[Array, Array]:
        if self.selection is None:
            return np.array([0]), np.array([self.index.words])
        changes = np.flatnonzero(np.diff(self.selection.chosen, prepend=False, append=False))
        borders = self.index.documents.starts[changes].astype(np.int64)
        return borders[::2], borders[1::2]

    def stretches(self, start: int, stop: int) -> tuple[Array, Array]:
        """The unbroken stretches of chosen text inside a range, as starts and stops."""
        starts, stops = np.maximum(self._stretches[0], start), np.minimum(self._stretches[1], stop)
        return starts[starts < stops], stops[starts < stops]

    def passages(self, positions: Array) -> tuple[Array, Array]:
        """The start and stop of each position's document, or of its sentence under --within sentence."""
        return passage_bounds(self.index, self.window_border, positions)

    def frequencies(self, unit: str) -> Array:
        """Each term's frequency in the chosen documents."""
        if self.selection is None:
            return self.index.vocabulary(unit).frequencies
        # Counting reads all the chosen documents, and `keywords` asks for the rest next.
        index, selection = self.index, self.selection
        if (rest := index.cache.peek(term_frequencies, (unit, (~self.chosen).tobytes()))) is not None:
            return index.vocabulary(unit).frequencies - rest
        key = unit, self.chosen.tobytes()
        return index.cache.get(
            term_frequencies, key, lambda: term_frequencies(index, unit, selection), keep=1
        )


def term_frequencies(index: Index, unit: str, selection: Selection | None) -> Array:
    """Each term's frequency in the chosen documents. Of each segment, only the smaller part is read."""
    vocabulary = index.vocabulary(unit)
    if selection is None:
        return vocabulary.frequencies
    frequencies = np.zeros(len(vocabulary), np.int64)

    def count(number: int) -> Array:
        checkpoint()
        segment, chosen = index.segment(number), selection.mask(*index.bases[number : number + 2])
        if 2 * np.count_nonzero(chosen) <= len(chosen):
            return segment.term_counts(unit, chosen)
        return segment.frequencies(unit) - segment.term_counts(unit, ~chosen)

    starts, stops = (
        index.documents.containing(index.bases[:-1]),
        index.documents.containing(index.bases[1:] - 1),
    )
    numbers = [n for n in range(len(starts)) if selection.chosen[starts[n] : stops[n] + 1].any()]
    for number, counts in zip(numbers, map_query_tasks(count, numbers, index.words), strict=True):
        np.add.at(frequencies, vocabulary.of_segment(number), counts)
    return frequencies
