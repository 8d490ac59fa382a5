"""A published frequency list, as the other side of `keywords`."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.reading.count_lists import read_counts
from wordkin.reading.small_tables import Source
from wordkin.structs import struct


@struct
class ReferenceList:
    """The counts of a list's words, spelled as an index spells them."""

    index: Index
    name: str
    unit: str
    counts: Counter[str]
    unlisted: int  # the count of a word that the list lacks

    @classmethod
    def read(cls, index: Index, source: Source | Mapping[str, int], unit: str | None) -> "ReferenceList":
        listed, counts = read_counts(source), Counter[str]()
        for word, count in listed.rows:
            counts[normalize(word, index.options)] += count
        unit, least = unit or ("lemma" if listed.of_lemmas else "form"), min(n for _, n in listed.rows)
        if unit == "lemma" and not index.has_lemmas:
            raise WordkinError(
                f"{listed.label} would be compared by lemma, and this index has no lemmas. "
                "Build it with --lemmas, or give a list of word forms."
            )
        if not any(len(index.vocabulary(unit).find(word)) for word in counts):
            raise WordkinError(
                f"No word of {listed.label}, such as {listed.rows[0][0][:40]!r}, is in the corpus. "
                "Check its language, and head its columns `word` and `count`."
            )
        return cls(index, Path(listed.label).name, unit, counts, least if least > 1 else 0)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.counts.items())).encode()).hexdigest()

    @property
    def warnings(self) -> list[str]:
        cut = (
            f"The list stops at a count of {self.unlisted:,}. A word that it lacks is given that count, "
            "the most that it can have, and the list's sum stands for the size of its corpus."
        )
        return [cut] if self.unlisted else []

    def counts_of(self, terms: Array) -> Array:
        texts = self.index.vocabulary(self.unit).texts(terms)
        return np.array([self.counts.get(text, self.unlisted) for text in texts], np.int64)
