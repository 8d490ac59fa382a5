"""Groups the vectors of a term's uses into senses.

Uses are first cut into many small topics. Topics are then joined where they are alike, or where the same
words could stand in for the term: "however" is "but" in any topic, while "mouse" is "rat" in only some.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, scrambled
from wordkin.similarity.reranking import unit_rows

LEAST_USES = 6  # of a sense, where the n uses of one passage count as the root of n
_MOST_TOPICS = 16
_USES_PER_TOPIC = 20
_ROUNDS = 8
_SUBSTITUTES_SHARE = 0.4
_LEAST_LIKENESS = 0.25
_LEAST_SHARE = 0.04

# From the directions of some topics to those of the words that could stand in for the term there.
Substitutes = Callable[[Array], Array]


@dataclass(frozen=True)
class Grouping:
    """A use belongs to the sense of the nearest topic."""

    topics: Array
    senses: Array  # of each topic, from 0


def _members(labels: Array, weights: Array, count: int) -> Array:
    return (labels == np.arange(count)[:, None]) * weights


def _topics(vectors: Array, weights: Array) -> Array:
    """The topic of each use, by spherical k-means."""
    count = min(max(3, len(vectors) // _USES_PER_TOPIC), _MOST_TOPICS)
    draws = (scrambled(np.arange(len(vectors)), 0) / 2.0**64) ** (1 / weights)
    centers = vectors[np.argsort(-draws)[:count]]
    for _ in range(_ROUNDS):
        labels = (vectors @ centers.T).argmax(axis=1)
        centers = unit_rows(_members(labels, weights, count) @ vectors)
    return np.unique(labels, return_inverse=True)[1]


def _likeness(vectors: Array, members: Array) -> Array:
    """The cosines that the topics' centers would have, given endless uses."""
    sums, sizes, own = members @ vectors, members.sum(axis=1), np.diag(np.square(members).sum(axis=1))
    means = np.maximum((sums @ sums.T - own) / np.maximum(np.outer(sizes, sizes) - own, 1e-6), 1e-4)
    return np.minimum(means / np.sqrt(np.outer(means.diagonal(), means.diagonal())), 1)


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


def group(vectors: Array, passages: Array, substitutes: Substitutes) -> Grouping | None:
    """None where there is one sense."""
    weights = (np.bincount(passages)[passages] ** -0.5).astype(np.float32)
    if weights.sum() < 2 * LEAST_USES:
        return None
    labels = _topics(vectors, weights)
    members = _members(labels, weights, labels.max() + 1)
    topics, sizes = unit_rows(members @ vectors), members.sum(axis=1)
    standing_in = substitutes(topics)
    likeness = (1 - _SUBSTITUTES_SHARE) * _likeness(vectors, members)
    groups = _joined(likeness + _SUBSTITUTES_SHARE * standing_in @ standing_in.T, sizes)
    kept = np.bincount(groups, sizes)[groups] >= max(LEAST_USES, _LEAST_SHARE * sizes.sum())
    found, senses = np.unique(groups[kept], return_inverse=True)
    return Grouping(topics[kept], senses) if len(found) > 1 else None
