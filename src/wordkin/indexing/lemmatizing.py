"""--lemmas: a lemma for each distinct word of raw text, from simplemma's dictionaries."""

import threading
from functools import cache
from typing import Any

import numpy as np

from wordkin.errors import UsageError, import_extra
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.lookup.words import normalize
from wordkin.options.words import WordOptions
from wordkin.storage.columns import Column
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_strings

_DICTIONARIES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_LONGEST_WORD = 100  # anything longer is its own lemma
_REMEMBERED_WORDS = 1 << 19


class Lemmatizer:
    """Threads may share one. It remembers words, as each batch has most of the last one's."""

    def __init__(self, options: WordOptions) -> None:
        simplemma = import_extra("simplemma", "lemmas")
        self._options, self._cased = options, options.with_values(keep_case=True)
        self._language = _DICTIONARIES.get(options.language or "en", options.language or "en")
        self._lemmatize: Any = simplemma.Lemmatizer(cache_max_size=0).lemmatize
        self._keys: dict[str, str] = {}
        self._lock = threading.Lock()
        try:
            self._lemmatize("a", self._language)
        except ValueError:
            raise UsageError(
                f"--lemmas has no dictionary for --language {options.language}. Leave it out, or use --parse."
            ) from None

    def _key(self, spelling: str) -> str:
        # The letter case goes in, as it tells the German noun "Essen" from the verb.
        word = normalize(spelling, self._cased)
        if word[0].isalpha() and len(word) <= _LONGEST_WORD and not any(mark in word for mark in "/@."):
            word = self._lemmatize(word, self._language)
        return (normalize(word, self._options) or normalize(spelling, self._options)) + KEY_SEPARATOR

    def lemmas(self, spellings: Strings) -> Column:
        words = spellings.tolist()
        with self._lock:
            if len(self._keys) > _REMEMBERED_WORDS:
                self._keys.clear()
            self._keys.update({word: self._key(word) for word in words if word not in self._keys})
            keys = list(map(self._keys.__getitem__, words))
        return Column(*intern_strings(Strings.of(keys)))


lemmatizer = cache(Lemmatizer)


def lemma_layers(spellings: Strings, options: WordOptions) -> dict[str, Column]:
    """The layers that parsed input has, so that queries need not tell the two apart."""
    nothing = Column(np.full(len(spellings), -1, np.int32), Strings.of([]))
    return {"lemma": lemmatizer(options).lemmas(spellings), "contraction": nothing}
