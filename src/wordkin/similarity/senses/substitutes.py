"""The words that could stand in for a term: "however" is "but" anywhere, and "mouse" is "rat" in places."""

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.windows import at_offset, offsets_within
from wordkin.similarity.senses.sample import Sample
from wordkin.similarity.senses.vectors import COMMON_WORDS
from wordkin.similarity.topic_vectors import unit_rows

_TRIED = 1000
_BY_CONTEXT = 400
_BY_TOPIC = 100
_FIT_POWER = 2.25
_LEVELLED_FITS = 6


def _close_contexts(sample: Sample) -> tuple[Array, Array]:
    """Return the sampled uses' contexts in the thesaurus, by window or by link, as uses and contexts."""
    thesaurus, spans, contexts = sample.thesaurus, sample.spans, sample.thesaurus.contexts
    if isinstance(contexts, Windows):
        uses, numbers = [], []
        for offset in offsets_within(contexts.reach).tolist():
            owners, positions = at_offset(thesaurus.index, spans, offset)
            known = (ranks := thesaurus.ranks_at(positions)) < contexts.words
            uses.append(owners[known])
            numbers.append(contexts.number(ranks[known], offset))
        return joined(uses), joined(numbers)
    heads, firsts = np.unique(spans.ends, return_index=True)
    sources, relations, targets = thesaurus.index.links_at(heads)
    found = locate(contexts.codes, contexts.encode(relations, thesaurus.ranks_at(targets)))
    return firsts[heads.searchsorted(sources)][found >= 0], found[found >= 0]


class Substitutes:
    """The common words that fit the term's close contexts best: their `rows` and `fits`, best first."""

    def __init__(self, sample: Sample) -> None:
        thesaurus, spans, self._sample = sample.thesaurus, sample.spans, sample
        scores = sample.profile.scan(range(min(thesaurus.terms.word_rows, COMMON_WORDS)))
        own = distinct(thesaurus.ranks_at(spans.starts[spans.starts == spans.ends]))
        scores[own[own < len(scores)]] = 0
        self.rows = np.argsort(-scores, kind="stable")[:_TRIED]
        self.fits = scores[self.rows]

    def by_context(self) -> Array:
        """Return, for each sampled use, a unit vector of how well each substitute fits its close contexts."""
        uses, contexts = _close_contexts(self._sample)
        wanted, slots = np.unique(contexts, return_inverse=True)
        vectors = self._sample.thesaurus.vectors.rows.take(np.sort(self.rows[:_BY_CONTEXT]))
        places = np.full(self._sample.thesaurus.width, len(wanted), np.int32)
        places[wanted] = np.arange(len(wanted))
        table = np.zeros((len(wanted) + 1, len(vectors)), np.float32)  # the last row takes all other contexts
        table[places.take(vectors.contexts), np.repeat(np.arange(len(vectors)), np.diff(vectors.offsets))] = (
            vectors.weights
        )
        table = unit_rows(table - table.mean(axis=1, keepdims=True))
        sums, order = np.zeros((len(self._sample), len(vectors)), np.float32), np.argsort(uses, kind="stable")
        having, firsts = np.unique(uses[order], return_index=True)
        sums[having] = np.add.reduceat(table[slots[order]], firsts) if len(uses) else 0
        return unit_rows(sums)

    def by_topic(self, directions: Array) -> Array:
        """Return, for each direction of the topic space, a unit vector of the best substitutes there."""
        # The very best are often the term's own forms, which would make all its topics alike.
        fits = np.minimum(self.fits, self.fits[:_LEVELLED_FITS][-1])
        scores = np.maximum(self._sample.space.products(self.rows, directions).T, 0) * fits**_FIT_POWER
        least = np.partition(scores, last := -min(_BY_TOPIC, len(fits)), axis=1)[:, last]
        return unit_rows(scores * (scores >= least[:, None]))
