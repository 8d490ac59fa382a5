"""Numbers window and dependency contexts. A context is a relation and a word's frequency rank."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array, joined, locate, tally
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.structs import struct

# From positions to the ranks of the words there. An unranked word has a rank past every other.
RanksAt = Callable[[Array], Array]
UNRANKED = 2**31 - 1
_POSITIONS_AT_ONCE = 1 << 20


@struct
class Windows:
    """Window contexts: the words up to `reach` away in the sentence, among the commonest `words`."""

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
    """Dependency contexts, numbered by a list of the relation-word pairs that occur."""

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
        """Return the code of each link, or -1 if its word is too rare or its relation has no rank."""
        ranks = np.append(self.relation_ranks, UNRANKED).take(relations, mode="clip")
        known = (words < self.words) & (ranks != UNRANKED)
        return np.where(known, words.astype(np.int64) * self.relations + ranks, -1)

    def count(self, index: Index, found: Spans, ranks_at: RanksAt) -> tuple[Array, Array]:
        """Return the ascending contexts and their counts. A phrase has the links of its last word."""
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
    """Return the inverse of a ranking of some of the numbers below `size`."""
    ranks = np.full(size, UNRANKED, np.int32)
    ranks[ranking] = np.arange(len(ranking), dtype=np.int32)
    return ranks


def grammatical_links(matches: Matches) -> tuple[Array, Array, Array]:
    """Return the links that leave the term: from which occurrence, by which relation, to which position."""
    index, found = matches.index, matches.spans
    if not index.has_parses:
        raise WordkinError("This corpus has no grammatical relations. Index CoNLL-U, or use --parse.")
    sources, relations, targets = index.links_at(found.covered())
    owners = found.ends.searchsorted(sources)
    outward = (targets < found.starts[owners]) | (targets > found.ends[owners])
    if matches.scope.is_partial:
        outward &= matches.scope.contains(targets)
    return owners[outward], relations[outward], targets[outward]
