"""Scores pairs of terms from a list of signals."""

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.signals import coordination, overlap, topic
from wordkin.similarity.signals.pairs import Pairs

SIGNALS = ((overlap, 1), (topic, 0.75), (coordination, 0.1))  # each with its power


def score(pairs: Pairs) -> Array:
    product = np.ones(pairs.overlap.shape, np.float32)
    for signal, power in SIGNALS:
        product *= signal.measure(pairs) ** power
    return np.minimum(product, 1)
