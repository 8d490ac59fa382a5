"""The query that opens exactly the lines behind a counted word or n-gram."""

from typing import NamedTuple

from wordkin.lookup.index import Index
from wordkin.matching.lemmas import read_word
from wordkin.matching.query import quote_term


class LinesOf(NamedTuple):
    query: str
    matched: str | None  # for --matched, where the query alone may find more


def lines_of(index: Index, unit: str, words: list[str]) -> LinesOf:
    """Return the concordance query of a counted word or n-gram."""
    if not index.has_lemmas:
        return LinesOf(" ".join(map(quote_term, words)), None)

    def typed(word: str) -> str:
        """Return a TERM for one word. A star keeps a lemma from being read as another's form, or as two."""
        plain = " " not in word and (unit == "form" or read_word(index, word, unit).name == word)
        return quote_term(word) if plain else quote_term(word.partition(" ")[0]) + "*"

    return LinesOf(" ".join(map(typed, words)), " ".join(words))
