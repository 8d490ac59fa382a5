"""The unreviewed pairs that a search engine can use without harm. `benchmarks/retrieval.py` measures them.

A term and its synonyms count as one term, as common as the commonest of them. So a commoner synonym drowns
a term. And a rule for a phrase makes its words count only where they stand together.
"""

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.exporting.candidates import of_kind, stored_pairs, with_kinds
from wordkin.exporting.words import Words
from wordkin.similarity.kinds.spelling import without_accents
from wordkin.similarity.thesaurus import Thesaurus

_LEAST_CONFIDENCE = 0.7  # of a neighbor that is merely similar
# The most that a neighbor's frequency may be, as a multiple of its term's.
_COMMONEST = {"variant": np.inf, "form": 4, "similar": 0.5}
_SHARED_START = 2  # letters, of all forms and variants
_PLAIN = regex.compile(r"[\p{L}\p{M} ']+")


def safe_pairs(thesaurus: Thesaurus, words: Words, rows: Array) -> Array:
    """Return the variants, forms and surest rarer neighbors of the single words among some rows."""
    texts = [text for text, _ in words.labels[: len(thesaurus)]]
    # Numbers that look alike are different numbers, and a tokenizer may drop the symbols of "c++".
    plain = np.array([*(_PLAIN.fullmatch(text) is not None for text in texts), False])
    starts = np.array([without_accents(text).replace(" ", "") for text in texts], f"U{_SHARED_START}")
    starts = np.unique(starts, return_inverse=True)[1].astype(np.int32)
    rows = rows[plain[rows] & (rows < thesaurus.terms.word_rows)]
    neighbors = thesaurus.neighbor_rows[rows]
    likely = starts[neighbors] == starts[rows, None]
    likely |= thesaurus.neighbor_confidences[rows] >= _LEAST_CONFIDENCE
    places, slots = np.nonzero(likely & plain[neighbors])
    table = with_kinds(thesaurus, stored_pairs(thesaurus, rows[places], slots))
    ratios = thesaurus.frequencies[table["neighbor"]] / thesaurus.frequencies[table["term"]]
    safe = np.any([of_kind(table, kind) & (ratios <= most) for kind, most in _COMMONEST.items()], axis=0)
    sure = (table["confidence"] >= _LEAST_CONFIDENCE) & (table["neighbor"] < thesaurus.terms.word_rows)
    return table[safe & (sure | ~of_kind(table, "similar"))]
