"""Whether two terms come up with the same subjects: the cosine of their topic vectors."""

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.signals.pairs import Pairs

_LEAST_COSINE = np.float32(0.01)


def measure(pairs: Pairs) -> Array:
    return np.maximum(pairs.topic, _LEAST_COSINE)
