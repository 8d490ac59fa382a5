"""The unreviewed pairs that a search engine can use without harm, as `benchmarks/retrieval.py` measures it.

A term and its synonyms count as one term, as common as the commonest of them, so a commoner synonym drowns
a term. A rule for a phrase makes its words count only where they stand together. And where a stemmer follows
the rules, each form of a term counts the term once more.
"""

import numpy as np
import regex

from wordkin.arrays import Array, run_starts
from wordkin.exporting.candidates import of_kind, stored_pairs, with_kinds
from wordkin.exporting.words import Words
from wordkin.similarity.kinds.spelling import without_accents
from wordkin.similarity.thesaurus import Thesaurus

_LEAST_CONFIDENCE = 0.7  # of a neighbor that is merely similar
# The most that a neighbor's frequency may be, as a multiple of its term's.
_COMMONEST_FORM, _COMMONEST_SIMILAR = 4, 0.5
_SHARED_START = 2  # letters, of all forms and variants
# Numbers that look alike are different numbers, and a tokenizer may drop the symbols of "c++".
_PLAIN = regex.compile(r"[\p{L}\p{M} ']+")


def _candidates(thesaurus: Thesaurus, words: Words, rows: Array) -> Array:
    """Return the stored pairs of plain single words whose neighbor is sure or starts as the word does."""
    texts = [text for text, _ in words.labels[: len(thesaurus)]]
    plain = np.array([*(_PLAIN.fullmatch(text) is not None for text in texts), False])
    beginnings = np.array([without_accents(text).replace(" ", "") for text in texts], f"U{_SHARED_START}")
    starts = np.unique(beginnings, return_inverse=True)[1].astype(np.int32)
    rows = rows[plain[rows] & (rows < thesaurus.terms.word_rows)]
    neighbors, sure = thesaurus.neighbor_rows[rows], thesaurus.neighbor_confidences[rows] >= _LEAST_CONFIDENCE
    places, slots = np.nonzero(plain[neighbors] & (sure | (starts[neighbors] == starts[rows, None])))
    table = stored_pairs(thesaurus, rows[places], slots)
    return with_kinds(thesaurus, table[words.text_of[table["term"]] != words.text_of[table["neighbor"]]])


def safe_pairs(thesaurus: Thesaurus, words: Words, rows: Array) -> Array:
    """Return the variants, the closest form and the surest rarer neighbors of the words among some rows."""
    table = _candidates(thesaurus, words, rows)
    ratios = thesaurus.frequencies[table["neighbor"]] / thesaurus.frequencies[table["term"]]
    forms = table[of_kind(table, "form") & (ratios <= _COMMONEST_FORM)]
    sure = of_kind(table, "similar") & (table["confidence"] >= _LEAST_CONFIDENCE)
    sure &= (ratios <= _COMMONEST_SIMILAR) & (table["neighbor"] < thesaurus.terms.word_rows)
    return np.concatenate([table[of_kind(table, "variant") | sure], forms[run_starts(forms["term"])]])
