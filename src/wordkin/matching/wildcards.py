"""Expands wildcards into terms: `secur*`, `*ness`, and a star alone."""

import re
from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize, word_spans

STAR = re.compile(r"(?<!\\)\*+")
# The literal parts of one word, between which a star stands. A word without a star has one part.
Shape = tuple[str, ...]
ANY_WORD: Shape = ("", "")


def places_in(text: str, shape: Shape) -> list[int] | None:
    """Return where each part of a wildcard starts in a text, or None if the text does not fit."""
    at, stop, places = len(shape[0]), len(text) - len(shape[-1]), [0]
    if at > stop or not text.startswith(shape[0]) or not text.endswith(shape[-1]):
        return None
    for part in shape[1:-1]:
        if (at := text.find(part, at, stop)) < 0:
            return None
        places.append(at)
        at += len(part)
    return [*places, stop]


def wildcard_terms(index: Index, unit: str, shape: Shape, pos: str | None = None) -> Array:
    """Return the terms that a wildcard matches, ascending."""
    vocabulary = index.vocabulary(unit)
    terms = vocabulary.with_parts(shape[0], shape[-1], max(shape[1:-1], key=len, default=""))
    if len(shape) > 2:
        terms = terms[np.array([bool(places_in(text, shape)) for text in vocabulary.texts(terms)], bool)]
    if pos is not None:
        terms = terms[vocabulary.tagged(pos)[terms]]
    return np.sort(terms)


def split_wildcards(index: Index, chunk: str, unit: str, dropped: Callable[[str], None]) -> list[Shape]:
    """Split text without spaces into words, as the corpus was: `well-kn*` is "well" and `kn*`."""
    parts = [part.replace("\\*", "*") for part in STAR.split(chunk)]
    whole = tuple(normalize(part, index.options) for part in parts)
    if whole == ANY_WORD or len(wildcard_terms(index, unit, whole)):
        return [whole]
    shapes, growing = list[Shape](), list[str]()
    for part in parts:
        growing.append("")
        done = 0
        for start, stop in word_spans(part, index.options):
            if start:
                dropped(part[done:start])
                shapes, growing = [*shapes, tuple(growing)], [""]
            growing[-1], done = normalize(part[start:stop], index.options), stop
        if done < len(part):
            dropped(part[done:])
            shapes, growing = [*shapes, tuple(growing)], [""]
    return [shape for shape in (*shapes, tuple(growing)) if shape != ("",)]
