"""Groups the vectors of a term's uses into senses.

Uses are first cut into a dozen topics. Topics are then joined where they are alike, or where the same words
could stand in for the term: "however" is "but" in any topic, while "mouse" is "rat" in only some.
"""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array, distinct, scrambled
from wordkin.similarity.reranking import unit_rows
from wordkin.similarity.senses.classifier import SenseModel
from wordkin.similarity.senses.sample import Sample

_MOST_TOPICS = 12
_USES_PER_TOPIC = 20
_ROUNDS = 8
_LEAST_COHERENCE = 0.06  # the mean cosine within topics. The uses of "the" have next to none
_SUBSTITUTES_SHARE = 0.5
_LEAST_LIKENESS = 0.23
# What a sense must have. The n uses of one passage count as the root of n.
_LEAST_USES, _LEAST_SHARE, _LEAST_PASSAGES = 10, 0.05, 3

# From the directions of some topics to a row for each, of how well each of some words could stand in there.
Substitutes = Callable[[Array], Array]


def _members(labels: Array, weights: Array, count: int) -> Array:
    return (labels == np.arange(count)[:, None]) * weights


def _smoothed(vectors: Array, cosines: Array, weights: Array) -> Array:
    """Each use drawn toward those most like it, since one sentence says little."""
    pull = np.maximum(cosines, 0)
    pull *= np.square(pull)
    return unit_rows(2 * unit_rows(pull @ (vectors * weights[:, None])) + vectors)


def _topics(vectors: Array, weights: Array) -> Array:
    """The topic of each use, by spherical k-means."""
    count = min(max(3, len(vectors) // _USES_PER_TOPIC), _MOST_TOPICS)
    draws = (scrambled(np.arange(len(vectors)), 0) / 2.0**64) ** (1 / weights)
    centers = vectors[np.argsort(-draws)[:count]]
    for _ in range(_ROUNDS):
        labels = (vectors @ centers.T).argmax(axis=1)
        centers = unit_rows(_members(labels, weights, count) @ vectors)
    return np.unique(labels, return_inverse=True)[1]


def _joined(likeness: Array, sizes: Array) -> Array:
    """The group of each topic, by average linkage."""
    groups = np.arange(len(sizes))
    while groups.max():
        shares = _members(groups, sizes, groups.max() + 1)
        shares /= shares.sum(axis=1, keepdims=True)
        between = np.triu(shares @ likeness @ shares.T, 1)
        if between.max() < _LEAST_LIKENESS:
            break
        first, second = np.unravel_index(between.argmax(), between.shape)
        groups = np.unique(np.where(groups == second, first, groups), return_inverse=True)[1]
    return groups


def group(vectors: Array, passages: Array, substitutes: Substitutes) -> Array | None:
    """The direction of each sense, or None where there is one.

    Two uses in one passage are never compared, so that one text's own words make no sense of their own.
    """
    weights = (np.bincount(passages)[passages] ** -0.5).astype(np.float32)
    if weights.sum() < 2 * _LEAST_USES:
        return None
    apart = (passages[:, None] != passages).astype(np.float32)
    cosines = vectors @ vectors.T
    cosines *= apart
    labels = _topics(_smoothed(vectors, cosines, weights), weights)
    members = _members(labels, weights, labels.max() + 1)
    sums, sizes = members @ vectors, members.sum(axis=1)
    means = np.maximum(members @ cosines @ members.T / np.maximum(members @ apart @ members.T, 1e-6), 1e-4)
    if np.average(means.diagonal(), weights=sizes) < _LEAST_COHERENCE:
        return None
    # The cosines that the topics' centers would have, given endless uses.
    likeness = np.minimum(means / np.sqrt(np.outer(means.diagonal(), means.diagonal())), 1)
    standing_in = unit_rows(substitutes(unit_rows(sums)))
    likeness += _SUBSTITUTES_SHARE * (np.square(standing_in @ standing_in.T) - likeness)
    groups, least = _joined(likeness, sizes), max(_LEAST_USES, _LEAST_SHARE * sizes.sum())
    senses = [
        sums[groups == number].sum(axis=0)
        for number in np.flatnonzero(np.bincount(groups, sizes) >= least)
        if len(distinct(passages[groups[labels] == number])) >= _LEAST_PASSAGES
    ]
    return unit_rows(np.array(senses)) if len(senses) > 1 else None


def draft(sample: Sample) -> SenseModel:
    """Return the senses that a sample suggests, commonest first."""
    told = sample.vectors.any(axis=1)
    if (directions := group(sample.vectors[told], sample.passages[told], sample.substitutes)) is None:
        return SenseModel.undivided()
    sizes = np.bincount((sample.vectors @ directions.T).argmax(axis=1), minlength=len(directions))
    return SenseModel(
        (None,) * len(sizes), directions[np.argsort(-sizes, kind="stable")], np.arange(len(sizes))
    )


def halves(sample: Sample, members: Array) -> tuple[Array, Array] | None:
    """Return the two parts into which some of the sampled uses divide best, as flags."""
    if members.sum() < _LEAST_USES:
        return None
    centered = sample.vectors - sample.vectors[members].mean(axis=0)
    side = centered @ np.linalg.svd(centered[members], full_matrices=False)[2][0] > 0
    return members & side, members & ~side
