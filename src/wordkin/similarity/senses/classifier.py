"""Gives every use the nearest sense, and learns the senses from a few labelled lines."""

import numpy as np

from wordkin.arrays import Array
from wordkin.matching.spans import Spans
from wordkin.similarity.senses.kept import KeptSenses
from wordkin.similarity.senses.sample import Sample
from wordkin.similarity.topic_vectors import unit_rows
from wordkin.structs import struct

_ROUNDS = 3
_TEMPERATURE = 0.02  # in cosines
_PRIOR = 0.03  # what a sense gains, in cosines, for being e times as common
_LABEL_WEIGHT, _DRAFTED_WEIGHT = 15, 2  # in unlabelled uses
_NOISE = 0.8  # of one use's squared length
_TYPICAL_USES = 24


@struct
class SenseModel:
    """A use goes to the sense whose direction, plus its bias, scores highest."""

    names: tuple[str | None, ...]
    directions: Array
    biases: Array  # minus infinity for a sense that nothing shows

    @classmethod
    def undivided(cls, names: tuple[str | None, ...] = (None,), only: int = 0) -> "SenseModel":
        return cls(names, np.empty(0), np.where(np.arange(len(names)) == only, 0, -np.inf))

    def classify(self, sample: Sample, found: Spans) -> tuple[Array, Array]:
        """Return the sense of each of some ascending uses, from 0, and how far it is ahead of the next."""
        if not len(found) or np.isfinite(self.biases).sum() < 2:
            return np.full(len(found), self.biases.argmax()), np.zeros(len(found))
        scores = sample.scores(self.directions, found) + self.biases
        return scores.argmax(axis=1), np.diff(np.sort(scores, axis=1)[:, -2:])[:, 0]


def _biases(weighted: Array) -> Array:
    return _PRIOR * np.log(weighted.sum(axis=1) / max(float(weighted.sum()), 1e-6) + 0.01)


def fit(sample: Sample, members: Array) -> tuple[Array, Array]:
    """Return each sense's direction and bias. `members` flags its sampled uses."""
    weighted = (members * sample.weights).astype(np.float32)
    return unit_rows(weighted @ sample.vectors), _biases(weighted)


def learn(sample: Sample, kept: KeptSenses) -> SenseModel:
    """Return the model of a kept entry. Its lines sort the sample, which then sharpens the senses."""
    shown = np.bincount(kept.senses, minlength=len(kept.names)) > 0
    if shown.sum() < 2 or not len(sample):
        return SenseModel.undivided(kept.names, int(shown.argmax()))
    vectors, weights = sample.vectors_of(kept.uses), np.where(kept.labelled, _LABEL_WEIGHT, _DRAFTED_WEIGHT)
    lines = ((kept.senses == np.arange(len(shown))[:, None]) * weights).astype(np.float32)
    # Much of the length of a few lines' sum is noise. Drafted lines were chosen to have little, so beside
    # them a new sense would win no use unless that is taken off.
    noise = 0 if kept.labelled.all() else _NOISE * np.square(lines) @ np.square(vectors).sum(axis=1)
    in_passage = sample.products * (sample.passages[:, None] == sample.passages)
    weighted, absent = np.zeros((len(shown), len(sample)), np.float32), np.where(shown, 0, -np.inf)
    for _ in range(_ROUNDS + 1):
        sums = weighted @ sample.vectors + lines @ vectors
        squares = np.square(sums).sum(axis=1)
        lengths = np.sqrt(np.maximum(squares - noise, 0.1 * squares + 1e-12))[:, None]
        biases = _biases(weighted) + absent
        # A use is scored without its own passage, which would hold it in place.
        scores = (sums @ sample.vectors.T - weighted @ in_passage) / lengths + biases[:, None]
        shares = np.exp((scores - scores.max(axis=0)) / _TEMPERATURE)
        weighted = (shares / shares.sum(axis=0) * sample.weights).astype(np.float32)
    return SenseModel(kept.names, sums / lengths, biases)


def typical(sample: Sample, members: Array) -> Array:
    """Return the positions of a few of some sampled uses, whose sum points as the sum of them all does."""
    products, weights = sample.products[np.ix_(members, members)], sample.weights[members]
    toward, overlaps, chosen = products @ weights, np.zeros(len(weights)), list[int]()
    for _ in range(min(_TYPICAL_USES, len(weights))):
        length = overlaps[chosen].sum() + 2 * overlaps + products.diagonal()
        gains = (toward[chosen].sum() + toward) / np.sqrt(np.maximum(length, 1e-6))
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        overlaps += products[best]
    return np.sort(sample.spans.starts[members][chosen])
