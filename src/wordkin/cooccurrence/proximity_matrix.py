"""Counts the `proximity.Company` of many terms with their candidates at once. Only builds import this."""

import numpy as np

from wordkin.arrays import Array, distinct, offsets_of, read_only
from wordkin.cooccurrence.matrix import Counts
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.proximity import CLOSEST, COUNTS, FAR, FUNCTION_WORDS, NEAR
from wordkin.cooccurrence.proximity_kernels import count_proximity
from wordkin.cooccurrence.ranked_text import Occurrences, RankedTerms, Text

PROXIMITY_ENTRIES = 8 * (FAR + 2 * MOST_WORDS + 1)  # the most that one occurrence brings


def _first_words(terms: RankedTerms) -> tuple[Array, Array]:
    """Return, as offsets and entries, the rows of the words that may open each row that is a phrase."""
    keys = np.empty(0, np.int64)
    if lexicon := terms.lexicon:
        firsts = np.minimum(terms.arrays["ranks"][lexicon.readings[:, 0]], len(terms))
        keys = distinct(lexicon.owners.astype(np.int64) + terms.word_rows << 32 | firsts)
    return offsets_of(np.bincount(keys >> 32, minlength=len(terms))).astype(np.int32), keys.astype(np.int32)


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
        (read_only(neighbors), _first_words(terms)),
        (CLOSEST, NEAR, FAR, FUNCTION_WORDS, MOST_WORDS),
        (np.zeros(len(terms) + 1, np.uint16), np.zeros((neighbors.shape[1] + 1, COUNTS), np.uint32)),
        found,
    )
    return Counts(*found).span(0, len(neighbors))
