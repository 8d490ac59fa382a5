"""Whether two terms fit the same slots: the overlap of their close contexts."""

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.signals.pairs import Pairs

_HEAD_START = np.float32(0.01)  # lets the other signals order the pairs that share next to no context


def measure(pairs: Pairs) -> Array:
    return pairs.overlap + _HEAD_START
