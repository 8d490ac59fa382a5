"""--ignore-accents: respells a TERM so that it finds its words with any accents, or none."""

from collections import defaultdict
from itertools import product
from math import prod

import numpy as np

from wordkin.arrays import distinct
from wordkin.errors import UsageError
from wordkin.lookup.index import Index
from wordkin.lookup.words import plain_spelling
from wordkin.matching.matches import Matches
from wordkin.matching.patterns.syntax import with_flag
from wordkin.matching.query import alternatives, quote_term, unquoted
from wordkin.matching.scope import Scope
from wordkin.matching.terms import MAX_ALTERNATIVES, word_shapes
from wordkin.matching.wildcards import Shape, places_in


def _accented(index: Index) -> dict[str, list[str]]:
    """Return the corpus's words that have accents, by their spelling without."""
    return index.cache.get(_accented, None, lambda: _find_accented(index), keep=1)


def _find_accented(index: Index) -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for vocabulary in map(
        index.vocabulary, ("form", "lemma", "contraction") if index.has_lemmas else ("form",)
    ):
        strings = vocabulary.keys.strings
        beyond_ascii = distinct(strings.offsets.searchsorted(np.flatnonzero(strings.text > 127), "right") - 1)
        for text in vocabulary.texts(beyond_ascii):
            if (plain := plain_spelling(text)) != text:
                found[plain].append(text)
    return dict(found)


def _spellings(shape: Shape, accented: dict[str, list[str]]) -> list[str]:
    """Return a word or wildcard without accents, and with those that the corpus's words put on it."""
    bare = tuple(map(plain_spelling, shape))
    found = [bare]
    if len(shape) == 1:
        found += [(text,) for text in accented.get(bare[0], ())]
    elif any(bare):
        for plain, texts in accented.items():
            if (places := places_in(plain, bare)) is not None:
                cut = [slice(at, at + len(part)) for at, part in zip(places, bare, strict=True)]
                # An accent that stands apart from its letter shifts the rest, so that word is given whole.
                found += [tuple(t[c] for c in cut) if len(t) == len(plain) else (t,) for t in texts]
    return ["*".join(map(quote_term, parts)) for parts in dict.fromkeys(found)]


def beginnings(index: Index, prefix: str) -> list[str]:
    """Return a prefix without accents, and with those that the corpus's words put on it."""
    return [unquoted(text.removesuffix("*")) for text in _spellings((prefix, ""), _accented(index))]


def _phrase(words: tuple[str, ...]) -> str:
    return " ".join(words).replace("' ", "'")  # l' is a word only where the next follows at once


def ignoring_accents(index: Index, term: str, unit: str | None) -> str:
    """Return a TERM with an alternative for each spelling that the corpus has, or a pattern with %d."""
    scope = Scope(index)
    if (query := Matches.of(scope, term, unit).query).pattern:
        return with_flag(term, "d")
    accented, found = _accented(index), list[str]()
    for typed in alternatives(term):
        words = [_spellings(shape, accented) for shape in word_shapes(index, typed, query.unit)]
        if len(found) + prod(map(len, words)) > MAX_ALTERNATIVES:
            raise UsageError(
                f"Without accents, {term[:60]!r} has over {MAX_ALTERNATIVES:,} spellings. Shorten it."
            )
        # With no accent to ignore, the text stays as typed, stops and signs included.
        unchanged = all(len(spellings) == 1 for spellings in words) and plain_spelling(typed) == typed
        spelled = [] if unchanged else map(_phrase, product(*words))
        found += [text for text in spelled if Matches.of(scope, text, unit).count] or [typed]
    return "|".join(dict.fromkeys(found))
