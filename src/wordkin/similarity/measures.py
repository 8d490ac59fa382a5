"""Similarity measures. Each is a sum over shared contexts plus a number per term, so one join serves all."""

import numpy as np

from wordkin.arrays import Array
from wordkin.structs import struct

# What a shared context adds to the overlap.
MINIMUM, PRODUCT, SUM = range(3)
# What the overlap is divided by. The kernels repeat these numbers.
UNION, TOTAL, MEAN, LENGTHS = range(4)


@struct
class Measure:
    overlap: int
    divisor: int
    on_sets: bool = False

    def prepared(self, weights: Array) -> Array:
        return np.ones(len(weights), np.float32) if self.on_sets else weights.astype(np.float32, copy=False)

    def norm(self, weights: Array) -> np.float32:
        """Return a vector's norm, summed in order in single precision so that equal vectors score 1."""
        terms = weights * weights if self.divisor == LENGTHS else weights
        total = np.cumsum(terms, dtype=np.float32)[-1] if len(weights) else np.float32(0)
        return np.sqrt(total) if self.divisor == LENGTHS else total

    def shares(self, first: Array, second: Array) -> Array:
        """Return what each context of the second term adds to the overlap."""
        if self.overlap == SUM:
            return (first + second) * (first > 0)
        return np.minimum(first, second) if self.overlap == MINIMUM else first * second

    def scores(self, overlaps: Array, first_norm: np.float32, second_norms: Array) -> Array:
        total = first_norm + second_norms
        divisors = (total - overlaps, total, total / 2, first_norm * second_norms)[self.divisor]
        return np.divide(overlaps, divisors, out=np.zeros_like(overlaps), where=overlaps > 0)


MEASURES = {
    "jaccard": Measure(MINIMUM, UNION),
    "dice-min": Measure(MINIMUM, MEAN),
    "lin": Measure(SUM, TOTAL),
    "cosine": Measure(PRODUCT, LENGTHS),
    "dice": Measure(PRODUCT, TOTAL),
    "set-jaccard": Measure(MINIMUM, UNION, on_sets=True),
    "set-dice": Measure(MINIMUM, MEAN, on_sets=True),
    "set-cosine": Measure(PRODUCT, LENGTHS, on_sets=True),
}
