"""Drafts the senses of a term from a sample of its uses.

Each of many runs resamples the uses, cuts them into a dozen clusters, and joins those that are alike in
subject and in the words that could stand in for the term. A split is offered only if it recurs: the parts
must be unlike on average over all runs, and the more so, the less the runs agree on them.
"""

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.similarity.reranking import unit_rows
from wordkin.similarity.senses.classifier import SenseModel, fit
from wordkin.similarity.senses.clustering import (
    Tree,
    draws,
    embedded,
    joined_by_likeness,
    k_means,
    membership,
)
from wordkin.similarity.senses.sample import Sample
from wordkin.similarity.senses.substitutes import Substitutes

IN_NAMES = "in names"

_RUNS = 32
_RESAMPLED = 0.85
_MOST_CLUSTERS, _USES_PER_CLUSTER = 12, 10
_CONTEXT_WEIGHT = 0.08  # of the substitutes by close context, beside the views
# The likeness of two clusters: by subject, by the substitutes of their close contexts, and of their subjects.
_SUBJECT, _CONTEXT, _TOPIC = 0.52, 0.1, 0.38
_MOST_LIKENESS, _RECURRENCE = 0.315, 0.15  # of two senses; and how much more, if every run finds the same two
_BEYOND_FIRST = 0.14  # a further split is nearly as clear as the first, or it is only a subject of one sense
_SMALL_PART = 0.02  # what a split's likeness gains each time that its smaller part is e times smaller
_NO_SPLIT = 0.7
_LEAST_USES, _LEAST_SHARE, _LEAST_PASSAGES = 8, 0.04, 3
_LEAST_NAMES_SHARE = 0.07


def _between(members: Array, products: Array) -> Array:
    """Return, for each run, the sums of a matrix over each pair of clusters."""
    return (members.reshape(-1, len(products)) @ products).reshape(members.shape) @ members.transpose(0, 2, 1)


def _cosines_of_centers(members: Array, cosines: Array, pairs: Array) -> Array:
    """Return the cosines that the clusters' centers would have, given endless uses."""
    means = _between(members, cosines) / pairs
    own = np.sqrt(np.maximum(np.einsum("rii->ri", means), 0.01))
    return np.clip(means / own[:, :, None] / own[:, None], 0, 1)


class _Runs:
    """Many clusterings of those sampled uses that have a weight.

    Two uses in one passage are never compared, so that one text's own words make no sense of their own.
    """

    def __init__(self, sample: Sample, substitutes: Substitutes, weights: Array) -> None:
        self._weights, self.least = weights, max(_LEAST_USES, _LEAST_SHARE * float(weights.sum()))
        apart = (sample.passages[:, None] != sample.passages).astype(np.float32)
        subjects, contexts = unit_rows(sample.sums[0]), substitutes.by_context()
        by_subject, by_context = subjects @ subjects.T * apart, contexts @ contexts.T * apart
        lengths = np.sqrt(np.maximum(sample.products.diagonal(), 1e-12))
        cosines = sample.products / lengths / lengths[:, None] * apart
        vectors = embedded(cosines + _CONTEXT_WEIGHT * by_context, weights, sample.keys)
        resampled = weights * (draws(sample.keys, _RUNS, 3) < _RESAMPLED) / np.float32(_RESAMPLED)
        clusters = int(np.clip(weights.sum() // _USES_PER_CLUSTER, 3, _MOST_CLUSTERS))
        self._labels = k_means(vectors, resampled, sample.keys, clusters)
        members = membership(self._labels, resampled, clusters)
        pairs = np.maximum(_between(members, apart), 1e-6)
        standing_in = substitutes.by_topic(members.reshape(-1, len(weights)) @ subjects).reshape(
            _RUNS, clusters, -1
        )
        likeness = _SUBJECT * _cosines_of_centers(members, by_subject, pairs)
        likeness += _CONTEXT * _cosines_of_centers(members, by_context, pairs)
        likeness += _TOPIC * (standing_in @ standing_in.transpose(0, 2, 1))
        self._tree: Tree = joined_by_likeness(likeness, members.sum(axis=2))

    def sense_count(self) -> int:
        tree = self._tree
        likeness = tree.likeness - _SMALL_PART * np.log(4 * np.maximum(tree.smaller, 1) / self._weights.sum())
        splits = np.sort(np.where(tree.smaller >= self.least, likeness, _NO_SPLIT), axis=1).mean(axis=0)
        most = min(_MOST_LIKENESS + _RECURRENCE * self._recurrence(), splits[0] + _BEYOND_FIRST)
        return 1 + int(np.count_nonzero(splits < most))

    def _cuts(self, senses: int) -> list[Array]:
        """Return, for each run that has so many large groups at some step, a row of flags for each group."""
        tree, large, cuts = self._tree, self._tree.sizes >= self.least, []
        for run, labels in enumerate(self._labels):
            for step in np.flatnonzero(large[run].sum(axis=1) == senses)[-1:]:
                cuts.append(tree.groups[run, step][labels] == np.flatnonzero(large[run, step])[:, None])
        return cuts

    def _recurrence(self) -> float:
        """Return the mean correlation between the first splits of two runs."""
        used = self._weights > 0
        sides = [min(cut[:, used], key=np.sum).astype(np.float32) for cut in self._cuts(2)]
        rows = unit_rows(np.array([side - side.mean() for side in sides]).reshape(-1, int(used.sum())))
        return float(np.abs(rows @ rows.T).sum() - len(rows)) / (_RUNS * (_RUNS - 1))

    def consensus(self, senses: int) -> Array | None:
        """Return each use's group, of so many: those of the most typical run, amended by all the others."""
        if not (cuts := self._cuts(senses)):
            return None
        groups = np.vstack(cuts).astype(np.float32)
        shared, sizes = groups * self._weights @ groups.T, groups @ self._weights
        agreement = (np.square(shared) / sizes / sizes[:, None]).reshape(len(cuts), -1).sum(axis=1)
        best = slice(start := senses * int(agreement.argmax()), start + senses)
        return (shared[best] / sizes[best, None] @ groups).argmax(axis=0)


def _has_many_names(sample: Sample) -> bool:
    members, least = sample.in_names, max(_LEAST_USES, _LEAST_NAMES_SHARE * float(sample.weights.sum()))
    return bool(
        sample.weights[members].sum() >= least and len(distinct(sample.passages[members])) >= _LEAST_PASSAGES
    )


def draft(sample: Sample, substitutes: Substitutes) -> SenseModel:
    """Return the senses that a sample suggests, commonest first. The uses in names come last, if enough."""
    plain = ~sample.in_names & sample.sums[0].any(axis=1)
    groups = None
    if (weights := sample.weights * plain).sum() >= 2 * _LEAST_USES:
        runs = _Runs(sample, substitutes, weights)
        groups = runs.consensus(senses) if (senses := runs.sense_count()) > 1 else None
    parts = [] if groups is None else [plain & (groups == number) for number in distinct(groups[plain])]
    parts = [part for part in parts if len(distinct(sample.passages[part])) >= _LEAST_PASSAGES] or [plain]
    directions, biases = fit(sample, np.array(sorted(parts, key=lambda part: -part.sum())))
    names: tuple[str | None, ...] = (None,) * len(parts)
    if not _has_many_names(sample):
        return SenseModel(names, directions, biases)
    marked = np.eye(1, directions.shape[1], directions.shape[1] - 1, np.float32)  # outscores any cosine
    return SenseModel((*names, IN_NAMES), np.vstack([directions, 10 * marked]), np.append(biases, -3))


def halves(sample: Sample, substitutes: Substitutes, members: Array) -> tuple[Array, Array] | None:
    """Return the two parts into which some of the sampled uses divide best, as flags."""
    if (weights := sample.weights * members).sum() < 2 * _LEAST_USES:
        return None
    groups = _Runs(sample, substitutes, weights).consensus(2)
    return None if groups is None else (members & (groups == 0), members & (groups == 1))
