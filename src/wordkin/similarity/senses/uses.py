"""A use of a term as a vector: the weighted sum of the topic vectors of the words around it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, distinct, run_starts
from wordkin.cooccurrence.windows import offsets_within, words_around
from wordkin.matching.spans import Spans
from wordkin.similarity.reranking import in_bytes, unit_rows
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.structs import struct

REACH = 25
_HALF_WEIGHT_SHARE = 1e-4  # of the corpus, for a word to count half
_HALF_WEIGHT_DISTANCE = 4
_OTHER_SENTENCE = 0.5
_WORDS_SUMMED = 24  # the weightiest; the rest add next to nothing
_USES_AT_ONCE = 32
_ROWS_AT_ONCE = 512
_ROWS_SURVEYED, _SURVEY_STEP = 2000, 10


@struct
class Space:
    """A vector of bytes for each term, and its length.

    Each axis is scaled to the same spread, or the broadest topics, such as places and dates, would decide.
    """

    topics: Array
    lengths: Array

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Space":
        return cls(arrays["topics"], arrays["lengths"])

    @cached_property
    def _scales(self) -> Array:
        rows = slice(
            0, _ROWS_SURVEYED * _SURVEY_STEP, _SURVEY_STEP if len(self.topics) > _ROWS_SURVEYED else 1
        )
        spreads = np.sqrt(np.square(self.topics[rows] / self.lengths[rows, None]).mean(axis=0))
        return (1 / np.maximum(spreads, max(spreads.mean() / 2, 1e-6))).astype(np.float32)

    def products(self, rows: Array, directions: Array) -> Array:
        """In proportion to the cosines. The sums are of whole numbers, so they are the same in any order."""
        whole, scales = in_bytes(directions * self._scales)
        columns, products = whole.T.astype(np.float32), np.empty((len(rows), len(whole)), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            products[part] = self.topics.take(rows[part], axis=0).astype(np.float32) @ columns
        return products * scales / self.lengths[rows, None]

    def sums(self, rows: Array, weights: Array) -> Array:
        """For each line of rows, the direction of their weighted sum."""
        sums = np.empty((len(rows), 1, self.topics.shape[1]), np.float32)
        scaled = (weights / self.lengths[rows]).astype(np.float32)[:, None]
        for start in range(0, len(rows), _USES_AT_ONCE):
            part = slice(start, start + _USES_AT_ONCE)
            np.matmul(scaled[part], self.topics.take(rows[part], axis=0).astype(np.float32), out=sums[part])
        return unit_rows(sums[:, 0] * self._scales)


@struct
class Uses:
    """A line for each use: the rows of the words around it, and how much each one's place counts."""

    words: Array
    places: Array

    @classmethod
    def read(cls, thesaurus: Thesaurus, found: Spans) -> Iterator["Uses"]:
        """Some at a time. A word that is no term, or is the term itself again, counts for nothing."""
        index, offsets = thesaurus.index, offsets_within(REACH)
        nearness = (1 / (1 + np.abs(offsets) / _HALF_WEIGHT_DISTANCE)).astype(np.float32)
        for batch, ranks in words_around(index, found, thesaurus.ranks_at, REACH, by_sentence=False):
            part, words = found[batch], ranks.T
            own = np.where(part.starts == part.ends, thesaurus.ranks_at(part.starts), -1)
            before = part.starts - index.sentence_bounds(part.starts)[0]
            after = index.sentence_bounds(part.ends)[1] - part.ends
            inside = (offsets >= -before[:, None]) & (offsets < after[:, None])
            known = (words < thesaurus.terms.word_rows) & (words != own[:, None])
            yield cls(words * known, np.where(inside, nearness, nearness * _OTHER_SENTENCE) * known)

    @classmethod
    def of(cls, thesaurus: Thesaurus, found: Spans) -> "Uses":
        parts = list(cls.read(thesaurus, found))
        return cls(np.vstack([part.words for part in parts]), np.vstack([part.places for part in parts]))

    def word_weights(self, thesaurus: Thesaurus, passages: Array) -> Array:
        """For each word of the thesaurus: more if it is rare, and if it is near the term in many passages."""
        terms, counted = thesaurus.terms, self.places > 0
        shares = terms.frequencies[: terms.word_rows] / terms.corpus_words
        sightings = distinct((self.words.astype(np.int64) << 32 | passages[:, None])[counted]) >> 32
        firsts = run_starts(sightings)
        seen, repeats = sightings[firsts], np.diff(firsts, append=len(sightings)) - 1
        attraction = np.zeros(len(shares))
        attraction[seen] = np.log1p(repeats / (shares[seen] * len(sightings) + 0.5))
        return (np.sqrt(attraction + 0.3) / (1 + shares / _HALF_WEIGHT_SHARE)).astype(np.float32)

    def vectors(self, space: Space, word_weights: Array) -> Array:
        weights = word_weights[self.words] * self.places
        kept = np.argsort(-weights, axis=1, kind="stable")[:, :_WORDS_SUMMED]
        return space.sums(*(np.take_along_axis(table, kept, axis=1) for table in (self.words, weights)))
