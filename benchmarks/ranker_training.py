"""Fits one network to examples, with Adam.

The hidden layer serves two outputs, one for strict thesauri and one for broad ones. Their mean is the
network's log-odds, which is then calibrated on the broad ones.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.network import EXACT_SUM, STEPS

HIDDEN, EPOCHS, BATCH = 32, 14, 32  # a batch is so many headwords
RATE, DECAY = 0.01, 0.08
LIST_SHARE = 0.4  # of the loss, for the order within a list; the rest is for each pair's own chance
BROAD_SHARE = 0.5  # of the log-odds
SCARCE_WEIGHT, PLENTY_WEIGHT = 3, 0.7  # of a broad list beside a strict one, and of one that stands alone
ANTONYM_WEIGHT = 6  # an opposite does more harm among synonyms than any other error
ROUGH_WEIGHT = 0.6  # of the rough score, added after the fit: it helps in a language that was not seen
_RANGE = 0.0005, 0.9995  # the quantiles at which an input is cut off


def sigmoid(odds: Array) -> Array:
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


def _weights(labels: Array) -> Array:
    """Return the weight of each pair in the loss of each output."""
    known, opposed = (
        labels[..., :2] >= 0,
        (labels[..., 2:] > 0) & (labels[..., :2] <= 0).all(axis=-1, keepdims=True),
    )
    scarce = known[..., 0].any(axis=1)[:, None]
    weights = known * np.stack(np.broadcast_arrays(1, np.where(scarce, SCARCE_WEIGHT, PLENTY_WEIGHT)), -1)
    return np.where(opposed, ANTONYM_WEIGHT, weights)


def _slopes(odds: Array, listed: Array, weights: Array) -> Array:
    """Return the gradient of the loss: log loss for each pair, and softmax loss for each list."""
    shares = np.exp(odds - odds.max(axis=1, keepdims=True)) * (weights > 0)
    shares /= shares.sum(axis=1, keepdims=True) + 1e-9
    wanted = listed.sum(axis=1, keepdims=True)
    by_list = 1.5 * (shares * wanted - listed) / np.sqrt(np.maximum(wanted, 1))
    return weights * ((1 - LIST_SHARE) * (sigmoid(odds) - listed) + LIST_SHARE * by_list)


def _descend(inputs: Array, labels: Array) -> list[Array]:
    """Return the two layers' weights and biases, for standardized inputs."""
    generator, size = np.random.default_rng(0), inputs.shape[-1]
    starts = generator.normal(0, size**-0.5, (size, HIDDEN)), np.zeros(HIDDEN)
    starts += generator.normal(0, 0.1, (HIDDEN, 1)).repeat(2, 1), np.array([-4.5, -3])
    layers = [start.astype(np.float32) for start in starts]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    listed, weights = (labels[..., :2] > 0).astype(np.float32), _weights(labels).astype(np.float32)
    steps = max(EPOCHS * len(inputs) // BATCH, 2000)
    for step in range(1, steps + 1):
        batch = generator.integers(len(inputs), size=BATCH)
        seen = inputs[batch].reshape(-1, size)
        hidden = np.maximum(seen @ layers[0] + layers[1], 0)
        odds = (hidden @ layers[2] + layers[3]).reshape(BATCH, -1, 2)
        outer = _slopes(odds, listed[batch], weights[batch]).reshape(-1, 2) / BATCH
        inner = (outer @ layers[2].T) * (hidden > 0)
        slopes = seen.T @ inner, inner.sum(axis=0), hidden.T @ outer, outer.sum(axis=0)
        rate = RATE * min(1, 2 * (1 - step / steps))
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (
                mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * layer * (layer.ndim > 1)
            )
    return layers


def _calibrate(odds: Array, labels: Array) -> Array:
    """Return the slope and offset that turn log-odds into those of a broad listing (Platt scaling).

    The languages count alike, and only the upper part of the range, where users draw their line.
    """
    english = (labels[..., 0] >= 0).any(axis=1, keepdims=True)
    used = (labels[..., 1] >= 0) & (odds > np.quantile(odds, 0.9))
    groups = np.broadcast_to(english, odds.shape)[used].astype(int)
    design, listed = np.column_stack([odds[used], np.ones(len(groups))]), labels[..., 1][used]
    line, weights = np.zeros(2), 1 / np.bincount(groups)[groups]
    for _ in range(20):  # Newton's method
        chances = sigmoid(design @ line)
        curvature = design.T * (weights * chances * (1 - chances)) @ design
        line -= np.linalg.solve(curvature, design.T @ (weights * (chances - listed)))
    return line


def fit(tables: Sequence[Mapping[str, Array]]) -> dict[str, Any]:
    """Return the numbers of a `Network`."""
    names, labels = (
        [name for name in tables[0] if name != "labels"],
        np.concatenate([t["labels"] for t in tables]),
    )
    inputs, columns = np.empty((len(names), *labels.shape[:2]), np.float32), []
    for name, values in zip(names, inputs, strict=True):
        np.concatenate([table[name] for table in tables], out=values)
        low, high = np.quantile(sample := values[:, ::5], _RANGE)
        low, high = (low, high) if low < high else (values.min(), max(values.max(), values.min() + 1))
        mean, spread = values.clip(low, high, out=values).mean(), max(sample.std(), (high - low) / 10)
        values[:] = (values - mean) / spread
        columns.append(((low + high) / 2, 2 * STEPS / (high - low), mean, spread))
    centers, scales, typical, spreads = np.array(columns).T
    inputs = np.ascontiguousarray(np.moveaxis(inputs, 0, -1))
    first, biases, second, offsets = _descend(inputs, labels)
    mixture = np.array([1 - BROAD_SHARE, BROAD_SHARE], np.float32)
    outputs, offset = second @ mixture, offsets @ mixture
    if "topic" in names and "encoder" not in names:  # one more hidden unit, which is never off
        rough = (np.array(names) == "score for head") * spreads
        first, biases = np.column_stack([first, rough]).astype(np.float32), np.append(biases, np.float32(20))
        outputs = np.append(outputs, np.float32(ROUGH_WEIGHT))
        offset -= 20 * ROUGH_WEIGHT
    slope, shift = _calibrate(np.maximum(inputs @ first + biases, 0) @ outputs + offset, labels)
    # Fold the standardization into the first layer, and scale each hidden unit to whole numbers.
    weights, biases = first.T / (spreads * scales), biases + first.T @ ((centers - typical) / spreads)
    alive = np.abs(outputs) * np.abs(first).max(axis=0) > 1e-4
    weights, biases, outputs = weights[alive], biases[alive], outputs[alive]
    units = (STEPS * np.abs(weights).sum(axis=1) + np.abs(biases)) / (EXACT_SUM / 2)

    def short(values: Array) -> Any:
        return np.vectorize(lambda value: float(f"{value:.6g}"))(values).tolist()

    return {
        "inputs": names,
        "centers": short(centers),
        "scales": short(scales),
        "typical": short(typical),
        "weights": np.rint(weights / units[:, None]).astype(int).tolist(),
        "biases": np.rint(biases / units).astype(int).tolist(),
        "outputs": short(slope * outputs * units),
        "offset": short(slope * offset + shift),
    }
