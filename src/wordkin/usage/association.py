"""Association measures over the two-by-two table of a term's windows and one collocate."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array
from wordkin.structs import struct


@struct
class Contingency:
    """Floats, one for each collocate: products of counts can pass 2^63."""

    observed: Array  # O, the collocate's count in the windows
    window: Array  # f1, the positions in the windows
    frequency: Array  # f2, the collocate's frequency
    words: Array  # N, the positions outside the term
    term_frequency: int

    @property
    def expected(self) -> Array:
        return self.window * self.frequency / self.words


def _log_likelihood(table: Contingency) -> Array:
    surplus, total = table.observed - table.expected, np.zeros(len(table.observed))
    for row, row_sign in ((table.window, 1), (table.words - table.window, -1)):
        for column, column_sign in ((table.frequency, 1), (table.words - table.frequency, -1)):
            expected, change = row * column / table.words, row_sign * column_sign * surplus
            observed = np.rint(expected + change)
            filled = observed > 0
            total[filled] += observed[filled] * np.log1p(change[filled] / expected[filled])
    return 2 * np.sign(surplus) * np.maximum(total, 0)


def _log_ratio(table: Contingency) -> Array:
    # Half an occurrence stands in for none, as in Hardie's measure.
    outside = np.maximum(table.frequency - table.observed, 0.5) / np.maximum(table.words - table.window, 1)
    return np.log2(table.observed / table.window / outside)


@struct
class Association:
    description: str
    score: Callable[[Contingency], Array]


MEASURES = {
    "logdice": Association(
        "logDice, log base 2", lambda t: 14 + np.log2(2 * t.observed / (t.term_frequency + t.frequency))
    ),
    "llr": Association("signed log-likelihood, natural log", _log_likelihood),
    "mi": Association("mutual information, log base 2", lambda t: np.log2(t.observed / t.expected)),
    "tscore": Association("t-score", lambda t: (t.observed - t.expected) / np.sqrt(t.observed)),
    "logratio": Association("log ratio, log base 2", _log_ratio),
    "count": Association("the count itself", lambda t: t.observed),
}
