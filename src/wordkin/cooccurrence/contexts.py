"""What a context is: a relation and a word, under one number. Words go by their rank in frequency."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array, joined, locate, tally
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans
from wordkin.structs import struct

# From positions to the ranks of the words there. An unranked word has a rank past every other.
RanksAt = Callable[[Array], Array]
UNRANKED = 2**31 - 1
_POSITIONS_AT_ONCE = 1 << 20


@struct
class Windows:
    """The words nearby in the sentence, among the commonest `words`."""

    reach: int
    words: int
    by_offset: bool = True  # otherwise the window is a bag of words, with one relation

    @property
    def relations(self) -> int:
        return 2 * self.reach if self.by_offset else 1

    @property
    def width(self) -> int:
        return self.words * self.relations

    def number(self, words: Array, offset: int) -> Array:
        relation = offset + self.reach - (offset > 0) if self.by_offset else 0
        return words.astype(np.int64) * self.relations + relation

    def word_of(self, contexts: Array) -> Array:
        return contexts // self.relations

    def relation_of(self, contexts: Array) -> Array:
        return contexts % self.relations

    def relation_name(self, index: Index, relation: int) -> str:
        return f"{relation - self.reach + (relation >= self.reach):+d}"


@struct
class Dependencies:
    """The words that grammatical relations lead to. Few of the combinations occur, so those are listed."""

    words: int
    relation_terms: Array  # by rank, the numbers in the index's vocabulary of relations
    relation_ranks: Array  # the other way round
    codes: Array  # ascending; a context is a place in this list

    @property
    def relations(self) -> int:
        return len(self.relation_terms)

    @property
    def width(self) -> int:
        return len(self.codes)

    def word_of(self, contexts: Array) -> Array:
        return self.codes[contexts] // self.relations

    def relation_of(self, contexts: Array) -> Array:
        return self.codes[contexts] % self.relations

    def relation_name(self, index: Index, relation: int) -> str:
        return index.vocabulary("relation").label(self.relation_terms[relation])[0]

    def encode(self, relations: Array, words: Array) -> Array:
        """The code of each link, or -1 where its word is too rare or its relation is new or left out."""
        ranks = np.append(self.relation_ranks, UNRANKED).take(relations, mode="clip")
        known = (words < self.words) & (ranks != UNRANKED)
        return np.where(known, words.astype(np.int64) * self.relations + ranks, -1)

    def count(self, index: Index, found: Spans, ranks_at: RanksAt) -> tuple[Array, Array]:
        """The distinct contexts, ascending, and their counts. A phrase has the links out of its last word."""
        pieces = []
        for first in range(0, len(found), _POSITIONS_AT_ONCE):
            part = found[first : first + _POSITIONS_AT_ONCE]
            sources, relations, targets = index.links_at(part.ends)
            outside = (targets > sources) | (targets < part.starts[part.ends.searchsorted(sources)])
            codes = self.encode(relations[outside], ranks_at(targets[outside]))
            pieces.append(locate(self.codes, codes))
        contexts = joined(pieces)
        return tally(contexts[contexts >= 0])


Contexts = Windows | Dependencies


def ranks_of(ranking: Array, size: int) -> Array:
    """The inverse of a ranking of some of the numbers below `size`."""
    ranks = np.full(size, UNRANKED, np.int32)
    ranks[ranking] = np.arange(len(ranking), dtype=np.int32)
    return ranks
