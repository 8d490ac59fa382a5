"""A network with one hidden layer, whose fitted numbers ship in `networks.json`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from wordkin.arrays import Array
from wordkin.structs import struct

FITTED = Path(__file__).with_name("networks.json")
STEPS = 255  # an input is rounded to a whole number up to this size
EXACT_SUM = 2**24  # single precision holds every whole number up to this


@struct
class Network:
    """Inputs and first weights are whole numbers, so a product is the same however BLAS orders its sums."""

    inputs: list[str]
    centers: Array  # an input is centered, scaled, and cut off at the range that the fit saw
    scales: Array
    typical: Array  # each input's mean in the fit
    weights: Array  # a row for each hidden unit
    biases: Array
    outputs: Array  # the weight of each hidden unit in the log-odds
    offset: Array

    @classmethod
    def of(cls, numbers: Mapping[str, Any]) -> "Network":
        arrays = {key: np.array(value, np.float32) for key, value in numbers.items() if key != "inputs"}
        return cls(numbers["inputs"], **arrays)

    def log_odds(self, inputs: Mapping[str, Array], shape: tuple[int, ...]) -> Array:
        """Return the log-odds that a thesaurus lists each pair. The inputs broadcast to `shape`."""
        by_pair = np.array([inputs[name].shape == shape for name in self.inputs])
        hidden = self._sums(inputs, np.flatnonzero(by_pair), shape)
        hidden += self._sums(inputs, np.flatnonzero(~by_pair), (shape[0], 1)) + self.biases[:, None, None]
        np.maximum(hidden, np.zeros(shape, np.float32), out=hidden)  # four times as fast as with a plain 0
        hidden *= self.outputs[:, None, None]
        return hidden.sum(axis=0) + self.offset

    def _sums(self, inputs: Mapping[str, Array], chosen: Array, shape: tuple[int, ...]) -> Array:
        table = np.empty((len(chosen), *shape), np.float32)
        for row, at in zip(table, chosen.tolist(), strict=True):
            np.subtract(inputs[self.inputs[at]], self.centers[at], out=row)
            row *= self.scales[at]
        np.rint(table.clip(-STEPS, STEPS, out=table), out=table)
        return (self.weights[:, chosen] @ table.reshape(len(table), shape[0] * shape[1])).reshape(-1, *shape)


@cache
def fitted_network(name: str) -> Network:
    return Network.of(orjson.loads(FITTED.read_bytes())[name])
