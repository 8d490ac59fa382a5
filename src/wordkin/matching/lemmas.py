"""How one typed word is looked up: as a form, as a lemma, or as a contraction."""

import numpy as np

from wordkin.arrays import Array, tally
from wordkin.lookup.index import Index
from wordkin.matching.query import Slot
from wordkin.structs import struct

_LEMMA_SAMPLE = 200
_STRAY_SHARE = 0.5  # a lemma under this share of the form that is spelled the same is not its usual one


def _lemma_of_form(index: Index, form: int) -> str:
    """The commonest lemma among a form's first occurrences."""
    sample = np.empty(0, np.int64)
    for segment, number in zip(*index.vocabulary("form").places(form), strict=True):
        local = index.segment(int(segment)).positions("form", number)[: _LEMMA_SAMPLE - len(sample)]
        sample = np.append(sample, local + index.bases[segment])
        if len(sample) == _LEMMA_SAMPLE:
            break
    lemmas, counts = tally(index.terms_at(sample, "lemma"))
    return index.vocabulary("lemma").label(lemmas[counts.argmax()])[0]


def _count(index: Index, layer: str, word: str) -> int:
    vocabulary = index.vocabulary(layer)
    return int(vocabulary.frequencies[vocabulary.find(word)].sum())


@struct
class Word:
    name: str
    slots: list[Slot]  # the ways in which the corpus stores it
    note: str | None = None


def _by_lemma(index: Index, word: str, pos: str | None, in_phrase: bool) -> tuple[str, Array, str | None]:
    """Users type forms too, and taggers leave a few of most forms behind as lemmas ("dogs")."""
    lemmas, forms = index.vocabulary("lemma"), index.vocabulary("form")
    terms, spelled = lemmas.find(word, pos), forms.find(word)
    count = int(lemmas.frequencies[terms].sum())
    stray = len(spelled) and count < _STRAY_SHARE * forms.frequencies[spelled[0]]
    if not len(spelled) or not (stray or in_phrase) or (usual := _lemma_of_form(index, spelled[0])) == word:
        return word, terms, None
    others = lemmas.find(usual, pos)
    if in_phrase:  # the other words tell "rolling stones" from "roll stone"
        return word if count else usual, np.append(terms, others), None
    if pos is not None and (count or not len(others)):
        note = f"{word!r} is taken as a lemma here, but is mostly a form of {usual!r}."
        return word, terms, note if count and len(others) else None
    note = f"{word!r} is read as its usual lemma, {usual!r}."
    if count:
        tag = lemmas.label(terms[0])[1]
        note += f" The lemma {word!r} ({count:,}) is left out" + (f": ask with --pos {tag}." if tag else ".")
    return usual, others, note


def read_word(index: Index, word: str, unit: str, pos: str | None = None, in_phrase: bool = False) -> Word:
    slots, note = [], None
    if index.has_lemmas:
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
