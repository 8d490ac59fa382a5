"""The senses of one term in a thesaurus's corpus, and the sense of any of its matches."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct, joined, scrambled
from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.results import counted
from wordkin.similarity.profiles import Profile
from wordkin.similarity.senses.grouping import group
from wordkin.similarity.senses.uses import Space, Uses
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.structs import struct
from wordkin.workers.sharing import map_quickly

SAMPLED_USES = 1200
_FEW_USES = 100
_FEW_PASSAGES = 20
_PASSAGE_WORDS = 500
_SUBSTITUTES_AMONG = 20_000  # the commonest words
_SUBSTITUTES_TRIED = 3000
_SUBSTITUTES = 100
_FIT_POWER = 2.25
_LEVELLED_FITS = 6
_CANDIDATES = 300
_WORDS_PER_USE = 500  # what labelling one costs, in words of a plain scan


def _anchors(matches: Matches) -> Spans:
    """A span of words for each match, even for one of punctuation alone."""
    return replace(matches.every, steps=None)


def sample_of(found: Spans, most: int) -> Spans:
    if len(found) <= most:
        return found
    return found[np.sort(np.argpartition(scrambled(np.arange(len(found)), 0), most)[:most])]


@struct
class Labels:
    senses: Array  # of each match, from 1
    clarity: Array  # how far that sense is ahead of the next


class Inventory:
    """Senses are found in all the text of the thesaurus, so a number means the same under any --where."""

    def __init__(self, thesaurus: Thesaurus, matches: Matches, space: Space | None = None) -> None:
        _require_topics(thesaurus)
        self.thesaurus, self.whole, self._space = thesaurus, Matches(thesaurus.scope, matches.query), space
        self.sample = sample_of(_anchors(self.whole), SAMPLED_USES)

    @cached_property
    def space(self) -> Space:
        return self._space or Space.load(self.thesaurus.arrays("topics"))

    @cached_property
    def _passages(self) -> Array:
        """Of each sampled use. They are documents, unless there are too few to go by."""
        passages = self.thesaurus.index.documents.containing(self.sample.starts)
        if len(distinct(passages)) < _FEW_PASSAGES:
            passages = passages + self.sample.starts // _PASSAGE_WORDS
        return np.unique(passages, return_inverse=True)[1]

    @cached_property
    def _uses(self) -> Uses:
        return Uses.of(self.thesaurus, self.sample)

    @cached_property
    def _word_weights(self) -> Array:
        return self._uses.word_weights(self.thesaurus, self._passages)

    @cached_property
    def _profile(self) -> Profile:
        thesaurus, whole = self.thesaurus, self.whole
        if whole.unit == thesaurus.settings.unit:
            return Profile.of(thesaurus, whole)
        return Profile(thesaurus, whole)

    @cached_property
    def _fits(self) -> tuple[Array, Array]:
        """The common words that fit the term's close contexts best, and how well."""
        scores = self._profile.scan(range(min(self.thesaurus.terms.word_rows, _SUBSTITUTES_AMONG)))
        own = distinct(self.thesaurus.ranks_at(self.sample.starts[self.sample.starts == self.sample.ends]))
        scores[own[own < len(scores)]] = 0
        rows = np.sort(np.argsort(-scores, kind="stable")[:_SUBSTITUTES_TRIED])
        return rows, scores[rows]

    def _substitutes(self, topics: Array) -> Array:
        rows, fits = self._fits
        # The very best are often the term's own forms, which would make all its topics alike.
        fits = np.minimum(fits, np.sort(fits)[-_LEVELLED_FITS:][0])
        scores = np.maximum(self.space.products(rows, topics).T, 0) * fits**_FIT_POWER
        return scores * (scores >= np.sort(scores, axis=1)[:, -_SUBSTITUTES:][:, :1])

    def _nearest(self, directions: Array, found: Spans) -> Labels:
        """Numbered as the directions are, from 0. Each use is scored alone, whatever others there are."""
        table = np.zeros((len(self._word_weights), len(directions)), np.float32)
        known, senses, clarity = np.zeros(len(table), bool), [], []
        for uses in Uses.read(self.thesaurus, found):
            new = distinct(uses.words[~known[uses.words]])
            known[new] = True
            table[new] = self.space.products(new, directions) * self._word_weights[new, None]
            scores = np.zeros((len(uses.words), len(directions)), np.float32)
            for words, places in zip(uses.words.T, uses.places.T, strict=True):
                scores += table.take(words, axis=0) * places[:, None]
            senses.append(scores.argmax(axis=1))
            clarity.append(np.diff(np.sort(scores, axis=1)[:, -2:])[:, 0])
        return Labels(joined(senses, np.uint8), joined(clarity, np.float32))

    @cached_property
    def _found(self) -> tuple[Array, Labels] | None:
        """The directions of the senses, commonest first, and the labels of all uses. None for one sense."""
        if not len(self.sample) or not len(self.thesaurus):
            return None
        steps: list[Callable[[], Any]] = [
            lambda: self._uses.vectors(self.space, self._word_weights),
            lambda: self._fits,
        ]
        vectors, _ = map_quickly(lambda step: step(), steps, self.thesaurus.index.words)
        told = vectors.any(axis=1)
        if (directions := group(vectors[told], self._passages[told], self._substitutes)) is None:
            return None
        every = _anchors(self.whole)
        halves = every[: len(every) // 2], every[len(every) // 2 :]
        parts = list(map_quickly(partial(self._nearest, directions), halves, len(every) * _WORDS_PER_USE))
        found = Labels(
            *(np.concatenate([getattr(part, key) for part in parts]) for key in ("senses", "clarity"))
        )
        counts = np.bincount(found.senses[found.clarity > 0], minlength=len(directions))
        order, senses = np.argsort(-counts, kind="stable"), np.count_nonzero(counts)
        # A use without a known word around it goes to the commonest sense.
        numbers = np.where(found.clarity > 0, np.argsort(order)[found.senses] + 1, 1).astype(np.uint8)
        return (directions[order[:senses]], Labels(numbers, found.clarity)) if senses > 1 else None

    def __len__(self) -> int:
        return len(self._found[0]) if self._found else 1

    def labels(self, matches: Matches) -> Labels:
        """Of any matches of the term, in the order of `matches.every`."""
        found, every = _anchors(matches), self.whole.every
        if self._found is None:
            return Labels(np.ones(len(found), np.uint8), np.zeros(len(found), np.float32))
        directions, whole = self._found
        slots = every.starts.searchsorted(found.starts).clip(max=len(every) - 1)
        senses, clarity = whole.senses[slots], whole.clarity[slots]
        if (new := (every.starts[slots] != found.starts) | (every.ends[slots] != found.ends)).any():
            fresh = self._nearest(directions, found[new])
            senses[new], clarity[new] = fresh.senses + 1, fresh.clarity
        return Labels(senses, clarity)

    def only(self, matches: Matches, sense: int) -> Matches:
        """The matches in one sense."""
        if sense > len(self):
            raise WordkinError(
                f"{matches.label!r} has {counted(len(self), 'sense')} here, so there is no sense {sense}. "
                "List them with: wordkin senses INDEX TERM"
            )
        kept = matches.every[self.labels(matches).senses == sense]
        return replace(matches.only(kept, matches.label, self.warnings), sense=sense)

    def profile(self, sense: int) -> Profile:
        """The term in one sense. Its neighbors are sought among the likeliest terms only."""
        matches = self.only(self.whole, sense)
        if len(self) == 1:
            return replace(self._profile, matches=replace(self._profile.matches, query=matches.query))
        return Profile(self.thesaurus, matches, pos=matches.query.pos, candidates=self._candidates[sense - 1])

    @cached_property
    def _candidates(self) -> list[Array]:
        """For each sense: the term's own neighbors, and the terms nearest to the sense's direction."""
        assert self._found
        terms, (fitting, fits) = self.thesaurus.terms, self._fits
        common = np.arange(min(terms.word_rows, _SUBSTITUTES_AMONG))
        rows = np.append(common, np.arange(terms.word_rows, len(terms)))
        stored = [self.thesaurus.neighbor_rows[row] for row in [self._profile.row] if row is not None]
        candidates = []
        for near in self.space.products(rows, self._found[0]).T:
            by_topic = rows[np.argsort(-near, kind="stable")[:_CANDIDATES]]
            by_fit = fitting[np.argsort(-near[fitting] * fits, kind="stable")[:_CANDIDATES]]
            found = distinct(joined([by_topic, by_fit, *stored]))
            candidates.append(found[found >= 0])
        return candidates

    @property
    def warnings(self) -> tuple[str, ...]:
        uses, label = self.whole.count, self.whole.label
        thin = (
            f"The evidence is thin: the senses of {label!r} rest on {counted(uses, 'use')} in "
            f"{counted(len(distinct(self._passages)), 'passage')}."
        )
        few = uses < _FEW_USES or len(distinct(self._passages)) < _FEW_PASSAGES
        return (*self.thesaurus.warnings, *[thin] * few)


def _require_topics(thesaurus: Thesaurus) -> None:
    if thesaurus.entry.corpus:
        raise WordkinError(
            "Senses need a fresh thesaurus: documents were removed or replaced after it was built. "
            f"Refresh it with: wordkin thesaurus INDEX{thesaurus.naming_flag}"
        )
    if not thesaurus.settings.rerank:
        raise WordkinError(
            f"Senses need topic vectors, which the thesaurus {thesaurus.name!r} lacks: it was built with "
            "--preset classic or --no-rerank. Build another with: wordkin thesaurus INDEX --name senses, "
            "and ask with --name senses."
        )
