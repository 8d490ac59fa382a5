"""What a half-typed term may become: its completions, and a lemma's parts of speech."""

import re
from dataclasses import dataclass

import numpy as np

from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.matching.terms import parse_query

_LAST_WORD = re.compile(r"[^\s|]*$")
_TAGS_PER_LEMMA = 4  # candidates fetched for each completion, since they merge by text


@dataclass(frozen=True)
class Completion:
    text: str
    frequency: int  # of its last word


@dataclass(frozen=True)
class Reading:
    pos: str
    frequency: int


def completions(index: Index, typed: str, unit: str, count: int) -> list[Completion]:
    """The commonest ways to finish the last word."""
    last = _LAST_WORD.search(typed)
    prefix = normalize(last[0], index.options) if last else ""
    if not last or not prefix:
        return []
    vocabulary = index.vocabulary(unit)
    terms = np.concatenate([vocabulary.completions(prefix, count * _TAGS_PER_LEMMA), vocabulary.find(prefix)])
    frequencies = {
        text: int(vocabulary.frequencies[vocabulary.find(text)].sum())
        for text in dict.fromkeys(vocabulary.label(term)[0] for term in terms.tolist())
    }
    ranked = sorted(frequencies, key=lambda text: (text != prefix, -frequencies[text], text))[:count]
    return [Completion(typed[: last.start()] + text, frequencies[text]) for text in ranked]


def readings(index: Index, term: str, unit: str) -> list[Reading]:
    """The parts of speech of one lemma, commonest first."""
    if unit != "lemma":
        return []
    vocabulary = index.vocabulary(unit)
    tags = ((vocabulary.label(word)[1], word) for word in parse_query(index, term, unit).terms or ())
    return [Reading(tag, vocabulary.frequencies.item(word)) for tag, word in tags if tag]
