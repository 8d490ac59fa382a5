"""The scope of a query: the subcorpus that it reads, and the borders that a match may not cross."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.ranges import Ranges
from wordkin.matching.spans import Spans
from wordkin.matching.where import Selection, Where, select
from wordkin.results import counted
from wordkin.stopping import checkpoint
from wordkin.structs import struct
from wordkin.workers.query_threads import map_query_tasks

FEW_DOCUMENTS = 5  # fewer cannot show how a count varies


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
    """The text that --where chose, and the borders that --within set."""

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
    def ranges(self) -> Ranges:
        """The documents, cut where chosen text meets text that is left out. No window crosses their ends."""
        return self.selection.ranges if self.selection else self.index.documents

    @property
    def chosen(self) -> Array:
        """Flags the ranges that are in the scope."""
        return self.selection.chosen if self.selection else np.ones(len(self.index.documents), bool)

    @property
    def is_partial(self) -> bool:
        return self.selection is not None and self.selection.is_partial

    @property
    def units(self) -> Ranges:
        """What statistics take as independent: documents, or the ranges of a few, as of a single play."""
        few = self.is_partial and self.size.documents < min(FEW_DOCUMENTS, int(self.chosen.sum()))
        return self.ranges if few else self.index.documents

    @property
    def unit_notes(self) -> tuple[str, ...]:
        """What to say beside a statistic, if its `units` are not documents."""
        if self.units is self.index.documents:
            return ()
        runs = counted(int(self.chosen.sum()), "unbroken run")
        return (
            f"With only {counted(self.size.documents, 'document')} for {', '.join(self.conditions)}, the "
            f"statistics go by its {runs} of text. They say nothing about other documents.",
        )

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.selection.conditions if self.selection else ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.selection.warnings if self.selection else ()

    @cached_property
    def size(self) -> ScopeSize:
        documents = np.count_nonzero(self.document_words) if self.selection else len(self.index.documents)
        return ScopeSize(self.conditions, int(documents), self.words)

    def contains(self, positions: Array) -> Array:
        return self.selection.contains(positions) if self.selection else np.ones(len(positions), bool)

    def kept(self, found: Spans) -> Spans:
        """Return the spans that lie in the chosen text."""
        if self.selection is None:
            return found
        if self.is_partial and not found.single:
            return found[self.selection.holds(found.starts, found.ends)]
        return found[self.selection.contains(found.starts)]

    def only(self, ranges: Ranges, chosen: Array) -> "Scope":
        """Return a scope of the flagged ranges of any division, labeled with the same conditions."""
        selection = self.selection or Selection(self.index.documents, ranges, chosen, ())
        return replace(self, selection=selection.choosing(ranges, chosen))

    def beside(self, other: "Scope") -> tuple[Ranges, Array, Array]:
        """Return a division that suits two scopes, and the flags of each one's ranges in it."""
        ranges = self.ranges.cut_at(other.ranges.starts)
        return ranges, self.ranges.spread(self.chosen, ranges), other.ranges.spread(other.chosen, ranges)

    def rest(self) -> "Scope":
        """Return the scope of all the text that this one leaves out."""
        if self.selection is None or self.selection.chosen.all():
            met = (
                f"meets {', '.join(self.conditions)}"
                if self.conditions
                else "is chosen, as there is no --where"
            )
            raise WordkinError(f"The rest of the corpus is empty: every document {met}.")
        others = Selection(
            self.index.documents, self.ranges, ~self.chosen, (f"not ({', '.join(self.conditions)})",)
        )
        return replace(self, selection=others)

    def words_in(self, ranges: Ranges) -> Array:
        """Count the chosen words in each range of any division."""
        if self.selection is None:
            return ranges.lengths
        if ranges is self.ranges:
            return ranges.lengths * self.chosen
        return np.diff(self.selection.joined(ranges.starts))

    @cached_property
    def document_words(self) -> Array:
        """The chosen words of each document."""
        return self.words_in(self.index.documents)

    def first_words(self, words: int) -> "Scope":
        """Return the scope as it was when it held this many words, before documents were added."""
        return self.only(self.ranges, self.chosen & (np.cumsum(self.words_in(self.ranges)) <= words))

    @cached_property
    def _stretches(self) -> tuple[Array, Array]:
        if self.selection is None:
            return np.array([0]), np.array([self.index.words])
        changes = np.flatnonzero(np.diff(self.selection.chosen, prepend=False, append=False))
        borders = self.ranges.starts[changes]
        return borders[::2], borders[1::2]

    def stretches(self, start: int, stop: int) -> tuple[Array, Array]:
        """The unbroken stretches of chosen text inside a range, as starts and stops."""
        starts, stops = np.maximum(self._stretches[0], start), np.minimum(self._stretches[1], stop)
        return starts[starts < stops], stops[starts < stops]

    def bounds(self, border: str, positions: Array) -> tuple[Array, Array]:
        """As `passage_bounds`, but a passage also ends where the chosen text does."""
        starts, stops = passage_bounds(self.index, border, positions)
        if not self.is_partial:
            return starts, stops
        lows, highs = self.ranges.bounds(positions)
        return np.maximum(starts, lows), np.minimum(stops, highs)

    def in_one_passage(self, border: str, firsts: Array, lasts: Array) -> Array:
        """Flag each pair of an earlier and a later position that lie within the same `bounds`."""
        if self.is_partial:
            return lasts < self.bounds(border, firsts)[1]
        return in_one_passage(self.index, border, firsts, lasts)

    def passages(self, positions: Array) -> tuple[Array, Array]:
        """The start and stop of each position's range, or of its sentence under --within sentence."""
        return self.bounds(self.window_border, positions)

    def frequencies(self, unit: str) -> Array:
        """Each term's frequency in the chosen text."""
        if self.selection is None:
            return self.index.vocabulary(unit).frequencies
        # Counting reads all the chosen text, and `keywords` asks for the rest next.
        index, selection = self.index, self.selection
        others = replace(selection, chosen=~selection.chosen)
        if (rest := index.cache.peek(term_frequencies, (unit, others.key))) is not None:
            return index.vocabulary(unit).frequencies - rest
        key = unit, selection.key
        return index.cache.get(
            term_frequencies, key, lambda: term_frequencies(index, unit, selection), keep=1
        )


def term_frequencies(index: Index, unit: str, selection: Selection | None) -> Array:
    """Each term's frequency in the chosen text. Of each segment, only the smaller part is read."""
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

    numbers = np.flatnonzero(np.diff(selection.joined(index.bases))).tolist()
    for number, counts in zip(numbers, map_query_tasks(count, numbers, index.words), strict=True):
        np.add.at(frequencies, vocabulary.of_segment(number), counts)
    return frequencies
