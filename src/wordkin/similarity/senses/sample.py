"""A sample of a term's uses as vectors, from which its senses are drafted or learned."""

from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_intdigest

from wordkin.arrays import Array, distinct, expand_ranges, run_starts, scrambled
from wordkin.cooccurrence.windows import at_offset
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.similarity.profiles import Profile
from wordkin.similarity.senses.names import NameRule
from wordkin.similarity.senses.vectors import VIEWS, Space, Words, all_views_of, views_of
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.structs import unlocked_property

SAMPLED_USES = 800
FEW_PASSAGES = 20
_PASSAGE_WORDS = 500
_KEY_OFFSETS = (-2, -1, 1, 2)
_NAME_WEIGHT = 0.7


def anchors(matches: Matches) -> Spans:
    """Return a span of words for each match, even for one of punctuation alone."""
    return replace(matches.every, steps=None)


def _content_keys(index: Index, found: Spans) -> Array:
    """Return a random number for each use that follows from the words beside it, and not from its position.

    So the same uses are drawn, in the same order, after other text is added or left out.
    """
    keys, vocabulary = np.zeros(len(found), np.uint64), index.vocabulary("form")
    for offset in _KEY_OFFSETS:
        owners, positions = at_offset(index, found, offset)
        terms = index.terms_at(positions, "form")
        hashes, seen = np.zeros(len(vocabulary), np.uint64), distinct(terms)
        hashes[seen] = [xxh3_64_intdigest(text.encode()) for text in vocabulary.texts(seen)]
        keys[owners] += scrambled(hashes[terms], offset + len(_KEY_OFFSETS))
    # A set phrase is drawn in proportion, and not all or nothing.
    order = np.argsort(keys, kind="stable")
    lengths = np.diff(run_starts(keys[order]), append=len(keys))
    keys[order] += expand_ranges(np.zeros_like(lengths), lengths).astype(np.uint64)
    return scrambled(keys, 0)


class Sample:
    """It is drawn from all the text of the thesaurus, so a sense means the same under any --where.

    A vector holds the sums of `VIEWS` one after another, and last a mark for a use in a name.
    """

    def __init__(self, thesaurus: Thesaurus, matches: Matches) -> None:
        if not thesaurus.settings.rerank:
            raise WordkinError(
                f"Senses need topic vectors, which the thesaurus {thesaurus.name!r} lacks: it was built with "
                "--preset classic or --no-rerank. Build another with: wordkin thesaurus INDEX --name senses, "
                "and ask with --name senses."
            )
        self.thesaurus, self.whole = thesaurus, Matches(thesaurus.scope, matches.query)
        keys = _content_keys(thesaurus.index, every := anchors(self.whole))
        self.drawn = np.sort(np.argsort(keys, kind="stable")[:SAMPLED_USES])
        self.spans, self.keys = every[self.drawn], keys[self.drawn]

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def space(self) -> Space:
        thesaurus = self.thesaurus
        return thesaurus.index.cache.get(Space, thesaurus.name, lambda: Space(thesaurus), keep=2)

    @unlocked_property
    def profile(self) -> Profile:
        thesaurus, whole = self.thesaurus, self.whole
        return (
            Profile.of(thesaurus, whole)
            if whole.unit == thesaurus.settings.unit
            else Profile(thesaurus, whole)
        )

    @unlocked_property
    def passages(self) -> Array:
        """The passage of each use. Passages are documents, unless there are too few to go by."""
        passages = self.thesaurus.index.documents.containing(self.spans.starts)
        if len(distinct(passages)) < FEW_PASSAGES:
            passages = passages + self.spans.starts // _PASSAGE_WORDS
        return np.unique(passages, return_inverse=True)[1]

    @unlocked_property
    def weights(self) -> Array:
        """What each use counts for: the n uses of one passage count as the root of n."""
        return (np.bincount(self.passages)[self.passages] ** -0.5).astype(np.float32)

    @unlocked_property
    def _name_rule(self) -> NameRule:
        return NameRule.of(self.thesaurus.index, self.spans)

    @unlocked_property
    def _views(self) -> list[Words]:
        return all_views_of(self.thesaurus, self.spans)

    @unlocked_property
    def _word_weights(self) -> list[Array]:
        pairs = zip(self._views, VIEWS, strict=True)
        return [words.word_weights(self.thesaurus, view, self.passages) for words, view in pairs]

    def _sums(self, views: list[Words]) -> list[Array]:
        pairs = zip(views, self._word_weights, strict=True)
        return [self.space.sums(words.rows, words.weights(weights)) for words, weights in pairs]

    @unlocked_property
    def sums(self) -> list[Array]:
        """For each view, the sum of each sampled use."""
        return self._sums(self._views)

    @unlocked_property
    def _scales(self) -> list[float]:
        """For each view, the factor that gives its sums their weight, on average."""
        lengths = (max(float(np.linalg.norm(sums, axis=1).mean()), 1e-6) for sums in self.sums)
        return [view.weight**0.5 / length for view, length in zip(VIEWS, lengths, strict=True)]

    def _joined(self, sums: list[Array], found: Spans) -> Array:
        marks = self._name_rule.flags(self.thesaurus.index, found)[:, None] * np.float32(_NAME_WEIGHT)
        return np.hstack([*(part * scale for part, scale in zip(sums, self._scales, strict=True)), marks])

    @unlocked_property
    def vectors(self) -> Array:
        return self._joined(self.sums, self.spans)

    @unlocked_property
    def products(self) -> Array:
        """Of every two sampled uses."""
        return self.vectors @ self.vectors.T

    @property
    def in_names(self) -> Array:
        return self.vectors[:, -1] > 0

    def vectors_of(self, found: Spans) -> Array:
        """Return the vectors of a few ascending uses."""
        return self._joined(self._sums(all_views_of(self.thesaurus, found)), found)

    def scores(self, directions: Array, found: Spans) -> Array:
        """Return the product of each ascending use with each direction, without making the uses' vectors.

        A use is scored alone, whatever others there are.
        """
        space, parts = self.space, np.split(directions[:, :-1], len(VIEWS), axis=1)
        known = np.zeros((len(VIEWS), self.thesaurus.terms.word_rows), bool)
        tables, batches = np.zeros((*known.shape, len(directions)), np.float32), []
        for views in views_of(self.thesaurus, found):
            batches.append(scores := np.zeros((len(views[0].rows), len(directions)), np.float32))
            for view, words in enumerate(views):
                new = distinct(words.rows[~known[view].take(words.rows)])
                known[view, new], tables[view, new] = (
                    True,
                    space.products(new, parts[view] * self._scales[view]),
                )
                for rows, weights in zip(
                    words.rows.T, words.weights(self._word_weights[view]).T, strict=True
                ):
                    scores += tables[view].take(rows, axis=0) * weights[:, None]
        marks = self._name_rule.flags(self.thesaurus.index, found)[:, None] * _NAME_WEIGHT
        return np.vstack(batches) + marks * directions[:, -1]
