"""Clusters weighted items many times over at once: arrays have the run as their first axis."""

import numpy as np

from wordkin.arrays import Array, scrambled
from wordkin.structs import struct

_DIMENSIONS = 14
_SPARE_DIMENSIONS = 4
_POWER_ROUNDS = 3
_MEANS_ROUNDS, _SHARPNESS = 4, 22


def draws(keys: Array, count: int, seed: int) -> Array:
    """Return `count` rows of numbers from 0 to 1. An item's column follows from its key alone."""
    return (scrambled(keys + np.arange(count, dtype=np.uint64)[:, None], seed) / 2.0**64).astype(np.float32)


def normalized(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)), 1e-12)


def embedded(cosines: Array, weights: Array, keys: Array) -> Array:
    """Return a short unit vector for each item, by spectral embedding of their cosines."""
    graph = np.maximum(cosines, 0)
    graph *= np.square(graph)
    scales = np.sqrt(weights / np.maximum(graph @ weights, 1e-9))
    graph *= scales[:, None]
    graph *= scales
    basis = draws(keys, _DIMENSIONS + _SPARE_DIMENSIONS, 1).T - np.float32(0.5)
    for _ in range(_POWER_ROUNDS):
        basis = np.linalg.qr(graph @ (graph @ basis))[0]
    values, axes = np.linalg.eigh(basis.T @ graph @ basis)
    return normalized((basis @ axes * values**4)[:, -_DIMENSIONS:])


def k_means(vectors: Array, weights: Array, keys: Array, clusters: Array) -> Array:
    """Return each item's cluster in each run. `weights` has a row for each run, and `clusters` a count.

    Memberships are soft until the end, so that a small change to the items stays small.
    """
    priorities = np.log(draws(keys, len(weights), 2) + 1e-12) / np.maximum(weights, 1e-12)
    centers = vectors[np.argsort(-priorities, axis=1, kind="stable")[:, : clusters.max()]]
    unused = np.where(np.arange(centers.shape[1]) < clusters[:, None], 0, -np.inf).astype(np.float32)[
        :, :, None
    ]
    for _ in range(_MEANS_ROUNDS):
        shares = np.exp((centers @ vectors.T - 1) * np.float32(_SHARPNESS) + unused)
        centers = normalized(shares * (weights / np.maximum(shares.sum(axis=1), 1e-30))[:, None] @ vectors)
    return (centers @ vectors.T + unused).argmax(axis=1)


def membership(labels: Array, weights: Array, clusters: int) -> Array:
    """Return each item's weight in each cluster of each run."""
    members = np.zeros((len(labels), clusters, labels.shape[1]), np.float32)
    np.put_along_axis(members, labels[:, None], weights[:, None], axis=1)
    return members


@struct
class Tree:
    """The steps by which each run's clusters are joined, the most alike first."""

    groups: Array  # run, step, cluster: its group before that step, and after the last
    sizes: Array  # run, step, group
    likeness: Array  # run, step: of the two groups that it joins
    smaller: Array  # run, step: the size of the smaller of the two


def joined_by_likeness(likeness: Array, sizes: Array) -> Tree:
    """Join clusters by average linkage."""
    (runs, clusters), sizes = sizes.shape, sizes.astype(np.float64) + 1e-6
    every, group = np.arange(runs), np.tile(np.arange(clusters), (runs, 1))
    totals = likeness * sizes[:, :, None] * sizes[:, None]
    steps: list[list[Array]] = [[group], [sizes.copy()], [], []]
    for _ in range(clusters - 1):
        pairs = sizes[:, :, None] * sizes[:, None]
        means = np.where(np.triu(pairs > 0, 1), totals / np.maximum(pairs, 1e-15), -np.inf).reshape(runs, -1)
        kept, taken = np.divmod(means.argmax(axis=1), clusters)
        smaller = np.minimum(sizes[every, kept], sizes[every, taken])
        totals[every, kept] += totals[every, taken]
        totals[every, :, kept] += totals[every, :, taken]
        sizes[every, kept] += sizes[every, taken]
        sizes[every, taken] = 0
        group = np.where(group == taken[:, None], kept[:, None], group)
        for column, value in zip(steps, (group, sizes.copy(), means.max(axis=1), smaller), strict=True):
            column.append(value)
    return Tree(*(np.stack(column, axis=1) for column in steps))
