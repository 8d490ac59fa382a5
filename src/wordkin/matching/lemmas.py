"""Looks up one typed word: as a form, as a lemma, or as a contraction."""

import numpy as np

from wordkin.arrays import Array, distinct, joined, tally
from wordkin.lookup.index import Index
from wordkin.matching.query import Slot
from wordkin.structs import struct

_LEMMA_SAMPLE = 200
# A lemma under this share of the form that is spelled the same is not its usual one. Without parts of speech
# the share is lower, as --pos cannot ask for that lemma.
_STRAY_SHARE, _UNTAGGED_STRAY_SHARE = 0.5, 0.2


def _lemma_of_form(index: Index, form: int) -> str:
    """Return the commonest lemma among a form's first occurrences."""
    sample = np.empty(0, np.int64)
    for segment, number in zip(*index.vocabulary("form").places(form), strict=True):
        local = index.segment(int(segment)).positions("form", number)[: _LEMMA_SAMPLE - len(sample)]
        sample = np.append(sample, local + index.bases[segment])
        if len(sample) == _LEMMA_SAMPLE:
            break
    lemmas, counts = tally(index.terms_at(sample, "lemma"))
    return index.vocabulary("lemma").label(lemmas[counts.argmax()])[0]


def _lemmas_of_form(index: Index, form: int) -> Array:
    """Return every lemma that a form has."""
    found = []
    for number, term in zip(*index.vocabulary("form").places(form), strict=True):
        segment = index.segment(int(number))
        local = segment.terms_of("lemma", np.flatnonzero(segment.spelling_terms("form") == term))
        found.append(index.vocabulary("lemma").from_segment(number, local))
    return distinct(joined(found))


def _count(index: Index, layer: str, word: str) -> int:
    vocabulary = index.vocabulary(layer)
    return int(vocabulary.stored_frequencies.take(vocabulary.find(word)).sum())


@struct
class Word:
    name: str
    slots: list[Slot]  # the ways in which the corpus stores it
    note: str | None = None


def _other_lemmas_note(index: Index, word: str, form: int) -> str | None:
    others = [name for name in index.vocabulary("lemma").texts(_lemmas_of_form(index, form)) if name != word]
    listed = " or ".join(map(repr, others))
    return f"{word!r} is taken as a lemma. Its uses as a form of {listed} are left out." if others else None


def _by_lemma(index: Index, word: str, pos: str | None, in_phrase: bool) -> tuple[str, Array, str | None]:
    """Return the lemma that a typed word stands for, its terms, and any warning.

    Users type forms too, and taggers leave a few of most forms behind as lemmas ("dogs").
    """
    lemmas, forms = index.vocabulary("lemma"), index.vocabulary("form")
    terms, spelled = lemmas.find(word, pos), forms.find(word)
    count = int(lemmas.frequencies[terms].sum())
    if not len(spelled):
        return word, terms, None
    if in_phrase and index.options.lemmas:  # "he left" and "on the left" are both found as typed
        name = word if count else _lemma_of_form(index, spelled[0])
        return name, distinct(np.append(terms, _lemmas_of_form(index, spelled[0]))), None
    stray = (
        count < (_STRAY_SHARE if index.annotated else _UNTAGGED_STRAY_SHARE) * forms.frequencies[spelled[0]]
    )
    if not (stray or in_phrase) or (usual := _lemma_of_form(index, spelled[0])) == word:
        return word, terms, _other_lemmas_note(index, word, spelled[0]) if index.options.lemmas else None
    others = lemmas.find(usual, pos)
    if in_phrase:  # the other words tell "rolling stones" from "roll stone"
        return word if count else usual, np.append(terms, others), None
    if pos is not None and (count or not len(others)):
        note = f"{word!r} is taken as a lemma here, but is mostly a form of {usual!r}."
        return word, terms, note if count and len(others) else None
    note = f"{word!r} is read as its usual lemma, {usual!r}."
    if count:
        tag = lemmas.label(terms[0])[1]
        note += f" The lemma {word!r} ({count:,}) is left out" + (
            f": ask with --pos {tag}." if tag else f': ask for [lemma_lc="{word}"].'
        )
    return usual, others, note


def read_word(index: Index, word: str, unit: str, pos: str | None = None, in_phrase: bool = False) -> Word:
    """Look up one normalized word."""
    slots, note = [], None
    if index.has_lemmas and (index.annotated or unit == "lemma"):  # in raw text a contraction is one form
        contractions = index.vocabulary("contraction")
        for term in contractions.find(word).tolist():
            slots.append(Slot("contraction", (term,), int(contractions.label(term)[1] or 1)))
    # French "des" is mostly a contraction, but "dogs" is one only as a slip for "dog's".
    if unit == "lemma" and (not slots or _count(index, "contraction", word) < _count(index, "form", word)):
        typed, (word, terms, note) = word, _by_lemma(index, word, pos, in_phrase)
        slots = slots if word == typed or in_phrase else []
    else:
        terms = index.vocabulary(unit).find(word, pos)
    if pos is not None and len(terms):  # "your" as a pronoun is no slip for "you're"
        slots = []
    return Word(word, [Slot(unit, tuple(terms.tolist())), *slots] if len(terms) else slots, note)
