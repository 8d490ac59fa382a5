"""The unreviewed pairs that a search engine can use without harm, as `benchmarks/retrieval.py` measures it.

A term and its synonyms count as one term, as common as the commonest of them, so a commoner synonym drowns
a term. A rule for a phrase makes its words count only where they stand together. And where a stemmer follows
the rules, each form of a term counts the term once more. Merely similar words are never safe: even the surest
gained nothing, and did harm under a stemmer.
"""

from itertools import starmap

import numpy as np
import regex

from wordkin.arrays import Array, run_starts
from wordkin.exporting.candidates import of_kind, stored_pairs, with_kinds
from wordkin.exporting.words import Words
from wordkin.lookup.words import without_accents
from wordkin.similarity.kinds.spelling import Edit
from wordkin.similarity.thesaurus import Thesaurus

_COMMONEST_FORM = 4  # times as common as its term
_LONGEST_ENDING = 3  # letters; a corpus may also have a habit of "dropdb" and "dropuser"
_SHARED_START = 2  # letters, of all forms and variants
# Numbers that look alike are different numbers, and a tokenizer may drop the symbols of "c++".
_PLAIN = regex.compile(r"[\p{L}\p{M} ]+")


def _candidates(thesaurus: Thesaurus, words: Words, rows: Array) -> Array:
    """Return the stored pairs of plain single words whose neighbor starts as the word does."""
    texts = [text for text, _ in words.labels[: len(thesaurus)]]
    plain = np.array([*(_PLAIN.fullmatch(text) is not None for text in texts), False])
    beginnings = np.array([without_accents(text).replace(" ", "") for text in texts], f"U{_SHARED_START}")
    starts = np.unique(beginnings, return_inverse=True)[1].astype(np.int32)
    rows = rows[plain[rows] & (rows < thesaurus.terms.word_rows)]
    neighbors = thesaurus.neighbor_rows[rows]
    places, slots = np.nonzero(plain[neighbors] & (starts[neighbors] == starts[rows, None]))
    table = stored_pairs(thesaurus, rows[places], slots)
    return with_kinds(thesaurus, table[words.text_of[table["term"]] != words.text_of[table["neighbor"]]])


def _inflected(term: str, form: str) -> bool:
    edit = Edit.between(term, form)
    return max(len(edit.one), len(edit.other)) <= _LONGEST_ENDING <= min(len(term), len(form))


def safe_pairs(thesaurus: Thesaurus, words: Words, rows: Array) -> Array:
    """Return the variants and the closest form of the words among some rows."""
    table = _candidates(thesaurus, words, rows)
    ratios = thesaurus.frequencies[table["neighbor"]] / thesaurus.frequencies[table["term"]]
    forms = table[of_kind(table, "form") & (ratios <= _COMMONEST_FORM)]
    texts = ((words.labels[a][0], words.labels[b][0]) for a, b in forms[["term", "neighbor"]].tolist())
    forms = forms[np.fromiter(starmap(_inflected, texts), bool, len(forms))]
    return np.concatenate([table[of_kind(table, "variant")], forms[run_starts(forms["term"])]])
