"""Drafts the senses of a term from a sample of its uses.

Each of many runs resamples the uses, cuts them into a dozen clusters, and joins those that are alike in
subject and in the words that could stand in for the term. A split is offered only if it recurs: its parts
must be unlike on average over all runs, and a run that lacks it counts against it.
"""

from collections.abc import Iterator

import numpy as np

from wordkin.arrays import Array, distinct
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
from wordkin.similarity.topic_vectors import unit_rows
from wordkin.structs import struct

IN_NAMES = "in names"

_RUNS = 40
_RESAMPLED = 0.85
_MOST_CLUSTERS, _USES_PER_CLUSTER = 12, 10
_CONTEXT_WEIGHT = 0.08  # of the substitutes by close context, beside the views
# The likeness of two clusters: by subject, by the substitutes of their close contexts, and of their subjects.
_SUBJECT, _CONTEXT, _TOPIC = 0.52, 0.1, 0.38
# Close contexts that are less alike than this mark another construction, as a noun's do beside a verb's.
_LEAST_CONTEXT, _OTHER_CONSTRUCTION, _USES_FOR_CONSTRUCTIONS = 0.13, 1.3, 400
_MOST_LIKENESS = 0.425  # of two senses
# A further split is nearly as clear as the first, or clear in itself. Any other is a subject of one sense.
_BEYOND_FIRST, _CLEAR = 0.13, 0.27
# What a split's likeness gains for a part that is e times smaller: always, and below the size of a sense.
_SMALL_PART, _TOO_SMALL = 0.02, 0.3
_NO_SPLIT = 0.7
_LEAST_USES, _LEAST_SHARE, _LEAST_PASSAGES = 8, 0.04, 3
_LEAST_NAMES_SHARE = 0.07


@struct
class _Runs:
    """Many clusterings of the sampled uses that have a weight, and how each one's clusters are joined."""

    weights: Array
    labels: Array
    tree: Tree

    @property
    def _least(self) -> float:
        return max(_LEAST_USES, _LEAST_SHARE * float(self.weights.sum()))

    def _cuts(self, senses: int) -> list[Array]:
        """Return, for each run that has so many large groups at some step, a row of flags for each group."""
        tree, large, cuts = self.tree, self.tree.sizes >= self._least, []
        for run, labels in enumerate(self.labels):
            for step in np.flatnonzero(large[run].sum(axis=1) == senses)[-1:]:
                cuts.append(tree.groups[run, step][labels] == np.flatnonzero(large[run, step])[:, None])
        return cuts

    def sense_count(self) -> int:
        """Return the number of senses. It rests on means over all runs, which a little text seldom tips."""
        smaller = np.maximum(self.tree.smaller, 0.1)
        likeness = self.tree.likeness - _SMALL_PART * np.log(4 * smaller / self.weights.sum())
        likeness += _TOO_SMALL * np.maximum(np.log(1.3 * self._least / smaller), 0)
        splits = np.sort(np.minimum(likeness, _NO_SPLIT), axis=1).mean(axis=0)
        most = min(_MOST_LIKENESS, max(splits[0] + _BEYOND_FIRST, _CLEAR))
        return 1 + int(np.count_nonzero(splits < most))

    def consensus(self, senses: int) -> Array | None:
        """Return each use's group, of so many: those of the most typical run, amended by all the others."""
        if senses < 2 or not (cuts := self._cuts(senses)):
            return None if senses <= 2 else self.consensus(senses - 1)
        groups = np.vstack(cuts).astype(np.float32)
        shared, sizes = groups * self.weights @ groups.T, groups @ self.weights
        agreement = (np.square(shared) / sizes / sizes[:, None]).reshape(len(cuts), -1).sum(axis=1)
        best = slice(start := senses * int(agreement.argmax()), start + senses)
        return (shared[best] / sizes[best, None] @ groups).argmax(axis=0)


def _between(members: Array, products: Array) -> Array:
    """Return, for each run, the sums of a matrix over each pair of clusters."""
    return (members.reshape(-1, len(products)) @ products).reshape(members.shape) @ members.transpose(0, 2, 1)


def _cosines_of_centers(members: Array, cosines: Array, pairs: Array) -> Array:
    """Return the cosines that the clusters' centers would have, given endless uses."""
    means = _between(members, cosines) / pairs
    own = np.sqrt(np.maximum(np.einsum("rii->ri", means), 0.01))
    return np.clip(means / own[:, :, None] / own[:, None], 0, 1)


def _clusterings(sample: Sample, substitutes: Substitutes, weights: Array) -> Iterator[_Runs]:
    """Yield the runs joined by meaning, and then, given many uses, with constructions kept apart too.

    Two uses in one passage are never compared, so that one text's own words make no sense of their own.
    """
    if weights.sum() < 2 * _LEAST_USES:
        return
    apart = (sample.passages[:, None] != sample.passages).astype(np.float32)
    subjects, contexts = unit_rows(sample.sums[0]), substitutes.by_context()
    by_subject, by_context = subjects @ subjects.T * apart, contexts @ contexts.T * apart
    lengths = np.sqrt(np.maximum(sample.products.diagonal(), 1e-12))
    cosines = sample.products / lengths / lengths[:, None] * apart + _CONTEXT_WEIGHT * by_context
    resampled = weights * (draws(sample.keys, _RUNS, 3) < _RESAMPLED) / np.float32(_RESAMPLED)
    # With few uses there are fewer clusters. Their number grows in one run at a time.
    counts = np.clip(weights.sum() / _USES_PER_CLUSTER - np.arange(_RUNS) / _RUNS, 3, _MOST_CLUSTERS).astype(
        int
    )
    clusters = int(counts.max())
    labels = k_means(embedded(cosines, weights, sample.keys), resampled, sample.keys, counts)
    members = membership(labels, resampled, clusters)
    pairs, sizes = np.maximum(_between(members, apart), 1e-6), members.sum(axis=2)
    standing_in = substitutes.by_topic(members.reshape(-1, len(weights)) @ subjects).reshape(
        _RUNS, clusters, -1
    )
    in_context = _cosines_of_centers(members, by_context, pairs)
    likeness = _SUBJECT * _cosines_of_centers(members, by_subject, pairs) + _CONTEXT * in_context
    likeness += _TOPIC * (standing_in @ standing_in.transpose(0, 2, 1))
    yield _Runs(weights, labels, joined_by_likeness(likeness, sizes))
    if len(sample) >= _USES_FOR_CONSTRUCTIONS:
        likeness -= _OTHER_CONSTRUCTION * np.maximum(_LEAST_CONTEXT - in_context, 0)
        yield _Runs(weights, labels, joined_by_likeness(likeness, sizes))


def _in_enough_passages(sample: Sample, members: Array) -> bool:
    return len(distinct(sample.passages[members])) >= _LEAST_PASSAGES


def draft(sample: Sample, substitutes: Substitutes) -> SenseModel:
    """Return the senses that a sample suggests, commonest first. The uses in names come last, if enough."""
    plain, parts = ~sample.in_names & sample.sums[0].any(axis=1), []
    for runs in _clusterings(sample, substitutes, sample.weights * plain):
        if (groups := runs.consensus(runs.sense_count())) is not None:
            parts = [plain & (groups == number) for number in distinct(groups[plain])]
            break
    parts = [part for part in parts if _in_enough_passages(sample, part)] or [plain]
    directions, biases = fit(sample, np.array(parts))
    sizes = np.bincount((sample.vectors[plain] @ directions.T + biases).argmax(axis=1), minlength=len(parts))
    order, names = np.argsort(-sizes, kind="stable"), (None,) * len(parts)
    least = max(_LEAST_USES, _LEAST_NAMES_SHARE * float(sample.weights.sum()))
    if sample.weights[sample.in_names].sum() < least:
        return SenseModel(names, directions[order], biases[order])
    marked = 10 * np.eye(1, directions.shape[1], directions.shape[1] - 1, np.float32)  # outscores any cosine
    return SenseModel(
        (*names, IN_NAMES), np.vstack([directions[order], marked]), np.append(biases[order], -3)
    )


def halves(sample: Sample, substitutes: Substitutes, members: Array) -> tuple[Array, Array] | None:
    """Return the two parts into which some of the sampled uses divide best, as flags."""
    runs = next(_clusterings(sample, substitutes, sample.weights * members), None)
    groups = None if runs is None else runs.consensus(2)
    return None if groups is None else (members & (groups == 0), members & (groups == 1))
