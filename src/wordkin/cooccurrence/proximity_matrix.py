"""Counts the `proximity.Company` of many terms with their candidates at once. Only builds import this."""

import numpy as np

from wordkin.arrays import Array, offsets_of, read_only
from wordkin.cooccurrence.count_kernels import NO_RANK
from wordkin.cooccurrence.matrix import Counts
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.proximity import CLOSEST, COUNTS, FAR, FUNCTION_WORDS, NEAR
from wordkin.cooccurrence.proximity_kernels import SIEVE_SIZE, count_proximity
from wordkin.cooccurrence.ranked_text import Occurrences, RankedTerms, Text

PROXIMITY_ENTRIES = 8 * (FAR + 2 * MOST_WORDS + 1)  # the most that one occurrence brings


def _openings(terms: RankedTerms) -> tuple[int, Array, Array]:
    """Return the first phrase's row, and as offsets and entries, the ranks of each one's first two words."""
    if not (lexicon := terms.lexicon):
        return len(terms), np.zeros(1, np.int64), np.empty((0, 2), np.int64)
    ranks = terms.arrays["ranks"][lexicon.readings[np.argsort(lexicon.owners), :2]]
    offsets = offsets_of(np.bincount(lexicon.owners, minlength=len(lexicon)))
    return terms.word_rows, offsets, np.ascontiguousarray(np.minimum(ranks, NO_RANK), np.int64)


def proximity_counts(text: Text, occurrences: Occurrences, terms: RankedTerms, neighbors: Array) -> Counts:
    """Count the `proximity.Company` of each term with each of its row of `neighbors`, which -1 pads.

    A context is the neighbor's slot times COUNTS, plus the number of the count.
    """
    most = occurrences.most_entries(PROXIMITY_ENTRIES, COUNTS * neighbors.shape[1]).sum() + 1
    found = np.zeros(len(occurrences.offsets), np.int64), np.empty(most, np.uint32), np.empty(most, np.uint32)
    count_proximity(
        (text.words, text.document_starts),
        (text.phrase_index, text.phrases.starts, text.phrases.ends, text.phrases.phrases),
        tuple(occurrences),
        (read_only(neighbors), _openings(terms)),
        (CLOSEST, NEAR, FAR, FUNCTION_WORDS),
        (
            np.zeros(len(terms) + 1, np.uint32),
            np.zeros(SIEVE_SIZE, np.uint8),
            np.zeros((neighbors.shape[1] + 1, COUNTS), np.uint32),
        ),
        found,
    )
    return Counts(*found).span(0, len(neighbors))
