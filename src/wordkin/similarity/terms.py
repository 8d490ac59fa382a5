"""The words of a thesaurus, ranked by descending frequency and then by their bytes.

The first ranks are its terms, and a term's rank is its row.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.matching.scope import term_frequencies
from wordkin.matching.where import select
from wordkin.similarity.contexts import UNRANKED, Contexts, Dependencies, Windows, ranks_of
from wordkin.similarity.settings import Settings


@dataclass(frozen=True)
class Terms:
    arrays: Mapping[str, Array]

    @classmethod
    def of(cls, index: Index, settings: Settings) -> "Terms":
        """The table of dependency contexts is still empty."""
        vocabulary = index.vocabulary(settings.unit)
        frequencies = term_frequencies(index, settings.unit, select(index.documents, settings.where))
        frequencies = frequencies.astype(np.int64)
        terms, context_words = (
            np.count_nonzero(frequencies >= least)
            for least in (settings.min_count, settings.context_min_count)
        )
        words = vocabulary.ranking(frequencies)[: max(terms, context_words)]
        relations = np.empty(0, np.int64)
        if settings.contexts == "dependency":
            relations = index.vocabulary("relation").ranking(index.vocabulary("relation").frequencies)
        arrays = {
            "words": words.astype(np.int32),
            "ranks": ranks_of(words, len(vocabulary)),
            "frequencies": frequencies[words[:terms]],
            "sizes": np.array([context_words, frequencies.sum()], np.int64),
            "relations": relations,
            "codes": np.empty(0, np.int64),
        }
        return cls(arrays)

    def __len__(self) -> int:
        return len(self.frequencies)

    @property
    def frequencies(self) -> Array:
        return self.arrays["frequencies"]

    @property
    def context_words(self) -> int:
        return self.arrays["sizes"].item(0)

    @property
    def corpus_words(self) -> int:
        return self.arrays["sizes"].item(1)

    def word(self, rank: int) -> int:
        """Its number in the index's vocabulary, which later additions do not change."""
        return self.arrays["words"].item(rank)

    def ranks(self, words: Array) -> Array:
        ranks = self.arrays["ranks"]
        return np.where(words < len(ranks), ranks.take(words, mode="clip"), UNRANKED)

    def contexts(self, settings: Settings) -> Contexts:
        if settings.contexts == "window":
            return Windows(settings.window, self.context_words)
        return Dependencies(self.context_words, self.arrays["relations"], self.arrays["codes"])
