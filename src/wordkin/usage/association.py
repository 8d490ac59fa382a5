"""Association measures over the two-by-two table of a term's windows and one collocate."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array
from wordkin.structs import struct

LEAST_RATIO = 3  # function words seldom reach it, as they are common everywhere
_LEAST_LOG_LIKELIHOOD = 10.83  # chance reaches it once in 1,000


@struct
class Contingency:
    """A 2×2 table for each collocate. The cells are floats, since products of counts can pass 2^63."""

    observed: Array  # O, the collocate's count in the windows
    window: Array  # f1, the positions in the windows
    frequency: Array  # f2, the collocate's frequency
    words: Array  # N, the positions outside the term
    term_frequency: int

    @classmethod
    def of(cls, counts: Array, window: int, frequencies: Array, words: int, matches: int) -> "Contingency":
        # Conjuncts share links, so a word can have more links than occurrences. No cell may go negative.
        observed, windows = counts.astype(float), np.full(len(counts), float(window))
        totals = np.maximum(frequencies, observed)
        return cls(observed, windows, totals, np.maximum(words, windows + totals - observed), matches)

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


def attracted(table: Contingency) -> Array:
    """Flags the words that are several times as common in the windows as outside, and beyond chance."""
    return (_log_ratio(table) >= np.log2(LEAST_RATIO)) & (_log_likelihood(table) >= _LEAST_LOG_LIKELIHOOD)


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
