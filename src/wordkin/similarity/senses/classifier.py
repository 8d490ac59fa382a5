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
_LABEL_WEIGHT = 15  # in unlabelled uses
_DRAFTED_WEIGHT = 0.25  # in labelled lines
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


def fit(sample: Sample, members: Array, anchors: Array | float = 0) -> tuple[Array, Array]:
    """Return each sense's direction and bias. `members` has its share of each sampled use."""
    weighted = (members * sample.weights).astype(np.float32)
    shares = weighted.sum(axis=1) / max(float(weighted.sum()), 1e-6)
    return unit_rows(weighted @ sample.vectors + anchors), _PRIOR * np.log(shares + 0.01)


def memberships(scores: Array) -> Array:
    """Return each sense's share of each use, from a row of scores for each sense."""
    shares = np.exp((scores - scores.max(axis=0)) / _TEMPERATURE)
    return shares / shares.sum(axis=0)


def _scores_apart(sample: Sample, members: Array, anchors: Array) -> Array:
    """Return the sampled uses' scores, each without its own passage, which would hold it in place."""
    weighted = (members * sample.weights).astype(np.float32)
    sums, same = weighted @ sample.vectors + anchors, sample.passages[:, None] == sample.passages
    products = sums @ sample.vectors.T - weighted @ (sample.products * same)
    return (
        products / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        + fit(sample, members)[1][:, None]
    )


def learn(sample: Sample, kept: KeptSenses) -> SenseModel:
    """Return the model of a kept entry. Its lines sort the sample, which then sharpens the senses."""
    shown = np.bincount(kept.senses, minlength=len(kept.names)) > 0
    if shown.sum() < 2 or not len(sample):
        return SenseModel.undivided(kept.names, int(shown.argmax()))
    lines = (kept.senses == np.arange(len(shown))[:, None]) * np.where(kept.labelled, 1, _DRAFTED_WEIGHT)
    anchors = _LABEL_WEIGHT * lines.astype(np.float32) @ sample.vectors_of(kept.uses)
    absent, scores = np.where(shown, 0, -np.inf), unit_rows(anchors) @ sample.vectors.T
    for _ in range(_ROUNDS - 1):
        scores = _scores_apart(sample, memberships(scores + absent[:, None]), anchors)
    directions, biases = fit(sample, memberships(scores + absent[:, None]), anchors)
    return SenseModel(kept.names, directions, biases + absent)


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
