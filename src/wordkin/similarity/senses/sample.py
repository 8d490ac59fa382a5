"""A sample of a term's uses as vectors, from which its senses are drafted or learned."""

from dataclasses import replace

import numpy as np

from wordkin.arrays import Array, distinct, scrambled
from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.similarity.profiles import Profile
from wordkin.similarity.senses.uses import Space, Uses
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.structs import unlocked_property

SAMPLED_USES = 1200
FEW_PASSAGES = 20
SUBSTITUTES_AMONG = 20_000  # the commonest words
_PASSAGE_WORDS = 500
_SUBSTITUTES_TRIED = 3000
_SUBSTITUTES = 100
_FIT_POWER = 2.25
_LEVELLED_FITS = 6


def anchors(matches: Matches) -> Spans:
    """Return a span of words for each match, even for one of punctuation alone."""
    return replace(matches.every, steps=None)


def sample_of(found: Spans, most: int) -> Spans:
    if len(found) <= most:
        return found
    return found[np.sort(np.argpartition(scrambled(np.arange(len(found)), 0), most)[:most])]


class Sample:
    """It is drawn from all the text of the thesaurus, so a sense means the same under any --where."""

    def __init__(self, thesaurus: Thesaurus, matches: Matches) -> None:
        if not thesaurus.settings.rerank:
            raise WordkinError(
                f"Senses need topic vectors, which the thesaurus {thesaurus.name!r} lacks: it was built with "
                "--preset classic or --no-rerank. Build another with: wordkin thesaurus INDEX --name senses, "
                "and ask with --name senses."
            )
        self.thesaurus, self.whole = thesaurus, Matches(thesaurus.scope, matches.query)
        self.spans = sample_of(anchors(self.whole), SAMPLED_USES)

    def __len__(self) -> int:
        return len(self.spans)

    @unlocked_property
    def space(self) -> Space:
        return Space.load(self.thesaurus.arrays("topics"))

    @unlocked_property
    def passages(self) -> Array:
        """The passage of each use. Passages are documents, unless there are too few to go by."""
        passages = self.thesaurus.index.documents.containing(self.spans.starts)
        if len(distinct(passages)) < FEW_PASSAGES:
            passages = passages + self.spans.starts // _PASSAGE_WORDS
        return np.unique(passages, return_inverse=True)[1]

    @unlocked_property
    def _uses(self) -> Uses:
        return Uses.of(self.thesaurus, self.spans)

    @unlocked_property
    def _word_weights(self) -> Array:
        return self._uses.word_weights(self.thesaurus, self.passages)

    @unlocked_property
    def vectors(self) -> Array:
        return self._uses.vectors(self.space, self._word_weights)

    def vectors_of(self, found: Spans) -> Array:
        return Uses.of(self.thesaurus, found).vectors(self.space, self._word_weights)

    def scores(self, directions: Array, found: Spans) -> Array:
        """Return how near each use is to each direction. A use is scored alone, whatever others there are."""
        table = np.zeros((len(self._word_weights), len(directions)), np.float32)
        known, parts = np.zeros(len(table), bool), [np.zeros((0, len(directions)), np.float32)]
        for uses in Uses.read(self.thesaurus, found):
            new = distinct(uses.words[~known[uses.words]])
            known[new] = True
            table[new] = self.space.products(new, directions) * self._word_weights[new, None]
            scores = np.zeros((len(uses.words), len(directions)), np.float32)
            for words, places in zip(uses.words.T, uses.places.T, strict=True):
                scores += table.take(words, axis=0) * places[:, None]
            parts.append(scores)
        return np.concatenate(parts)

    @unlocked_property
    def profile(self) -> Profile:
        thesaurus, whole = self.thesaurus, self.whole
        return (
            Profile.of(thesaurus, whole)
            if whole.unit == thesaurus.settings.unit
            else Profile(thesaurus, whole)
        )

    @unlocked_property
    def fits(self) -> tuple[Array, Array]:
        """The common words that fit the term's close contexts best, and how well."""
        scores = self.profile.scan(range(min(self.thesaurus.terms.word_rows, SUBSTITUTES_AMONG)))
        own = distinct(self.thesaurus.ranks_at(self.spans.starts[self.spans.starts == self.spans.ends]))
        scores[own[own < len(scores)]] = 0
        rows = np.sort(np.argsort(-scores, kind="stable")[:_SUBSTITUTES_TRIED])
        return rows, scores[rows]

    def substitutes(self, topics: Array) -> Array:
        """Return, for each topic's direction, how well some words could stand in for the term there."""
        rows, fits = self.fits
        # The very best are often the term's own forms, which would make all its topics alike.
        fits = np.minimum(fits, np.sort(fits)[-_LEVELLED_FITS:][0])
        scores = np.maximum(self.space.products(rows, topics).T, 0) * fits**_FIT_POWER
        return scores * (scores >= np.sort(scores, axis=1)[:, -_SUBSTITUTES:][:, :1])
