"""What a signal is, and what it may read. Builds and queries fill these alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.options.thesaurus import Settings
from wordkin.similarity.terms import Terms
from wordkin.storage.files import Arrays
from wordkin.structs import struct

SURVEYED_CANDIDATES = 20

Values = dict[str, Array]
# From a table of vectors (maybe lazy), their lengths and two arrays of rows, to the cosine of each pair.
Cosines = Callable[[Any, Array, Array, Array], Array]
Reason = tuple[bool, str]  # whether it speaks for the pair, and a clause that says what was seen


def log(values: Array | float, floor: float = 0) -> Array:
    return np.log(np.add(values, floor, dtype=np.float32))


@struct
class Described:
    """Some terms: all those of a thesaurus, or the one that a query asks for."""

    texts: Sequence[str]
    frequencies: Array
    scores: Array  # a row for each, with the rough scores of its shortlist


@struct
class Survey:
    """A whole thesaurus, after the search and before the ranking."""

    index: Index
    settings: Settings
    terms: Terms
    texts: Sequence[str]
    described: Values  # what the signals' `describe` gave
    shortlists: Array  # each term's first SURVEYED_CANDIDATES; -1 pads a row
    topics_of: Callable[[Array], Array] | None  # the topic vectors of some ascending rows, if there are any
    embeddings: Values  # the encoder's vectors, if there are any
    cosines: Cosines


@struct
class Side:
    """The traits of the headwords, or of their candidates.

    A term without a row has its `own` described traits, and borrows the surveyed ones from a like term.
    """

    stored: Arrays
    rows: Array
    own: Values = field(default_factory=dict)
    borrowed: bool = False  # whether `rows` are those of other terms

    def __getitem__(self, trait: str) -> Array:
        if trait not in self.own:
            self.own[trait] = self.stored.lazy(trait).take(self.rows)
        return self.own[trait]


@struct
class Pairs:
    """Some headwords with their candidates. Arrays broadcast to a row a headword and a column a candidate."""

    head: Side
    candidate: Side
    evidence: Mapping[str, Array]  # of each pair: a shortlist's columns, and the grades of its company
    corpus_words: int
    cosines: Cosines

    @property
    def stored(self) -> Arrays:
        """Return all that the signals' `describe` and `survey` gave."""
        return self.candidate.stored

    def part(self, heads: Array, slots: slice) -> "Pairs":
        """Return the pairs of some of the headwords, with a range of their shortlists."""
        own = {trait: values[heads] for trait, values in self.head.own.items()}
        head = replace(self.head, rows=self.head.rows[heads], own=own)
        evidence = {key: values[heads, slots] for key, values in self.evidence.items()}
        candidate = Side(self.stored, self.candidate.rows[heads, slots])
        return replace(self, head=head, candidate=candidate, evidence=evidence)

    def both(self, trait: str) -> Values:
        """Return a trait of each side, as two inputs of the network."""
        return {f"head {trait}": self.head[trait], f"candidate {trait}": self.candidate[trait]}

    def gap(self, trait: str) -> Values:
        """Return how far the sides differ in a trait, as an input."""
        return {f"{trait} gap": np.abs(self.head[trait] - self.candidate[trait])}


@struct
class Signal:
    measure: Callable[[Pairs], Values]  # named inputs of the network
    reasons: Callable[[Mapping[str, float]], Iterable[Reason]] = lambda _: ()  # from one pair's inputs
    describe: Callable[[Described], Values] = lambda _: {}  # traits that follow from a term alone
    survey: Callable[[Survey], Values] = lambda _: {}  # traits and tables that need the whole thesaurus
    needs: tuple[str, ...] = ("shortlist",)  # among the sources of `ranker.NETWORKS`
