"""Whether two terms stand two words apart, as in "big and large", more often than by chance."""

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.signals.pairs import Pairs


def measure(pairs: Pairs) -> Array:
    expected = np.multiply(pairs.head_frequency, pairs.frequency, dtype=np.float64) * (2 / pairs.corpus_words)
    return ((pairs.apart + 0.5) / (expected + 0.5)).astype(np.float32)
