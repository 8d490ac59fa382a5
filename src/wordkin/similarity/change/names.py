"""Tells numbers and names from other words, by their spelling and tags alone."""

import numpy as np

from wordkin.arrays import Array, locate
from wordkin.lookup.index import Index

_TAGS = ("NUM", "PROPN")
_NAME_SHARE = 0.9  # of a name's uses inside a sentence, at least so many start with a capital
# Where more of the commonest words have a capital, as German nouns do, a capital marks no name.
_COMMONEST, _MOST_NAMES = 1000, 0.25


def _capital_shares(index: Index, unit: str, terms: Array) -> Array:
    """For each of some ascending terms, the share of its uses inside a sentence that have a capital."""
    counts = np.zeros((2, len(terms)))
    for number in range(len(index.manifest.segments)):
        segment = index.segment(number)
        pieces, spellings = segment.pieces(slice(None)), segment.piece_spellings
        by_piece = np.bincount(pieces, minlength=len(spellings))
        by_piece -= np.bincount(pieces[segment.sentence_starts], minlength=len(spellings))
        slots = locate(terms, index.vocabulary(unit).of_segment(number))[segment.spelling_terms(unit)]
        wanted, uses = np.flatnonzero(slots >= 0), np.bincount(spellings, by_piece, len(slots))
        capitals = [text[:1].isupper() for text in segment.spellings.take(wanted).tolist()]
        np.add.at(counts, (np.array(capitals, np.intp), slots[wanted]), uses[wanted])
    return counts[1] / np.maximum(counts.sum(axis=0), 1)


def numbers_and_names(index: Index, unit: str, terms: Array) -> Array:
    """Flags the terms that hold a digit or no letter, nearly always have a capital, or are tagged as such."""
    vocabulary = index.vocabulary(unit)
    commonest = np.argsort(-vocabulary.frequencies, kind="stable")[:_COMMONEST]
    examined = np.union1d(terms, commonest)
    capitalized = _capital_shares(index, unit, examined) >= _NAME_SHARE
    if capitalized[examined.searchsorted(commonest)].mean() > _MOST_NAMES:
        capitalized[:] = False
    others = [
        tag in _TAGS or any(map(str.isdecimal, text)) or not any(map(str.isalpha, text))
        for text, tag in map(vocabulary.label, terms.tolist())
    ]
    return capitalized[examined.searchsorted(terms)] | np.array(others, bool)
