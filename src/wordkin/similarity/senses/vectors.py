"""A use of a term as a vector: weighted sums of the topic vectors of the words around it.

There are three sums. The wide one gives the subject. The left and right ones take the few closest words,
and any that a grammatical link leads to, so that a verb goes by its object and an adjective by its noun.
"""

from collections.abc import Iterator

import numpy as np

from wordkin.arrays import Array, distinct, run_starts
from wordkin.cooccurrence.windows import offsets_within, window_bounds, words_around
from wordkin.matching.spans import Spans
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import in_bytes
from wordkin.structs import struct

REACH = 25
COMMON_WORDS = 20_000  # among which substitutes and a sense's neighbors are sought
_HALF_WEIGHT_DISTANCE = 4
_OTHER_SENTENCE = 0.5
_LEFT_PLACES, _RIGHT_PLACES = (0.4, 0.6, 1), (1, 0.7, 0.5, 0.3)
_LINKED_WORDS = 3  # on each side
_WORDS_SUMMED = 24  # the weightiest; the rest add next to nothing
_USES_AT_ONCE = 32
_ROWS_AT_ONCE = 512
_ROWS_SURVEYED = 10_000


@struct
class View:
    """One of the sums."""

    half_weight_share: float  # of the corpus, for a word to count half
    weight: float  # its squared length in a use's vector


VIEWS = View(1e-4, 1), View(1e-2, 0.1), View(1e-2, 0.15)  # wide, left, right


class Space:
    """The topic vectors of a thesaurus.

    Each axis is scaled to the same spread, or the broadest topics, such as places and dates, would decide.
    """

    def __init__(self, thesaurus: Thesaurus) -> None:
        arrays = thesaurus.arrays("topics")
        self.topics, self.lengths = arrays.lazy("topics"), arrays["lengths"]
        self._common = self.topics[: min(COMMON_WORDS, thesaurus.terms.word_rows)].astype(np.float32)
        surveyed = self._common[:_ROWS_SURVEYED]
        shares = self.lengths[: len(surveyed)] ** -2 / max(len(surveyed), 1)
        spreads = np.sqrt(np.einsum("ij,ij,i->j", surveyed, surveyed, shares))
        self._scales = (1 / np.maximum(spreads, max(spreads.mean() / 2, 1e-6))).astype(np.float32)

    @property
    def dimensions(self) -> int:
        return self.topics.shape[1]

    def products(self, rows: Array, directions: Array) -> Array:
        """Return each row's product with each direction. Whole numbers are summed, so order cannot matter."""
        whole, scales = in_bytes(directions * self._scales)
        columns, products = whole.T.astype(np.float32), np.empty((len(rows), len(whole)), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            products[part] = self.topics.take(rows[part]).astype(np.float32) @ columns
        return products * scales / self.lengths[rows, None]

    def common_products(self, directions: Array) -> Array:
        """Return `products` for all the common words."""
        whole, scales = in_bytes(directions * self._scales)
        return self._common @ whole.T.astype(np.float32) * scales / self.lengths[: len(self._common), None]

    def sums(self, rows: Array, weights: Array) -> Array:
        """Return, for each line of rows, the weighted sum of their vectors."""
        if rows.shape[1] > _WORDS_SUMMED:
            kept = np.argsort(-weights, axis=1, kind="stable")[:, :_WORDS_SUMMED]
            rows, weights = np.take_along_axis(rows, kept, axis=1), np.take_along_axis(weights, kept, axis=1)
        sums = np.empty((len(rows), 1, self.dimensions), np.float32)
        scaled = (weights / self.lengths[rows]).astype(np.float32)[:, None]
        for start in range(0, len(rows), _USES_AT_ONCE):
            part = slice(start, start + _USES_AT_ONCE)
            np.matmul(scaled[part], self.topics.take(rows[part]).astype(np.float32), out=sums[part])
        return sums[:, 0] * self._scales


@struct
class Words:
    """A line for each use: the rows of the words in one view, and how much each one's place counts."""

    rows: Array
    places: Array

    def word_weights(self, thesaurus: Thesaurus, view: View, passages: Array) -> Array:
        """Return a weight for each word of the thesaurus: more if it is rare, and here in many passages."""
        terms = thesaurus.terms
        shares = (terms.frequencies[: terms.word_rows] / terms.corpus_words).astype(np.float32)
        sightings = distinct((self.rows.astype(np.int64) << 32 | passages[:, None])[self.places > 0]) >> 32
        firsts = run_starts(sightings)
        seen, repeats = sightings[firsts], np.diff(firsts, append=len(sightings)) - 1
        attraction = np.zeros(len(shares), np.float32)
        attraction[seen] = np.log1p(repeats / (shares[seen] * len(sightings) + 0.5))
        return np.sqrt(attraction + 0.3) / (1 + shares / view.half_weight_share)

    def weights(self, word_weights: Array) -> Array:
        """Return each word's weight in its line. The squares of a line's weights add up to 1."""
        weights = word_weights.take(self.rows) * self.places
        return weights / np.maximum(np.sqrt(np.einsum("ij,ij->i", weights, weights)), 1e-20)[:, None]


def _linked(thesaurus: Thesaurus, found: Spans, side: int) -> Array:
    """Return the rows of a few words on one side that each use has a grammatical link to, or -1."""
    heads, slots = np.unique(found.ends, return_inverse=True)
    sources, _, targets = thesaurus.index.links_at(heads)
    chosen = np.sign(targets - sources) == side
    owners, rows = heads.searchsorted(sources[chosen]), np.full((len(heads), _LINKED_WORDS), -1)
    order = np.arange(len(owners)) - owners.searchsorted(owners)
    kept = order < _LINKED_WORDS
    rows[owners[kept], order[kept]] = thesaurus.ranks_at(targets[chosen][kept])
    return rows[slots]


def views_of(thesaurus: Thesaurus, found: Spans) -> Iterator[list[Words]]:
    """Yield the words of each view, for batches of ascending uses.

    A word that is no term, or is the term itself again, gets weight 0.
    """
    index, offsets = thesaurus.index, offsets_within(REACH)
    nearness = 1 / (1 + np.abs(offsets) / _HALF_WEIGHT_DISTANCE)
    for batch, ranks in words_around(index, found, thesaurus.ranks_at, REACH, by_sentence=False):
        part, around = found[batch], ranks.T
        own = np.where(part.starts == part.ends, thesaurus.ranks_at(part.starts), -1)[:, None]
        starts, stops = window_bounds(index, part, REACH, REACH, "sentence")
        inside = (offsets >= (starts - part.starts)[:, None]) & (offsets < (stops - part.ends)[:, None])
        views = [(around, np.where(inside, nearness, nearness * _OTHER_SENTENCE))]
        for side, places, first in ((-1, _LEFT_PLACES, REACH - len(_LEFT_PLACES)), (1, _RIGHT_PLACES, REACH)):
            rows, weights = (
                around[:, first : first + len(places)],
                inside[:, first : first + len(places)] * places,
            )
            if index.has_parses:
                rows = np.hstack([rows, _linked(thesaurus, part, side)])
                weights = np.hstack([weights, np.ones((len(rows), _LINKED_WORDS))])
            views.append((rows, weights))
        known = [(rows >= 0) & (rows < thesaurus.terms.word_rows) & (rows != own) for rows, _ in views]
        yield [
            Words(rows * ok, (places * ok).astype(np.float32))
            for (rows, places), ok in zip(views, known, strict=True)
        ]


def all_views_of(thesaurus: Thesaurus, found: Spans) -> list[Words]:
    """Return the words of each view, for a few uses."""
    return [
        Words(np.vstack([part.rows for part in parts]), np.vstack([part.places for part in parts]))
        for parts in zip(*views_of(thesaurus, found), strict=True)
    ]
