"""The corpus-level table of one layer: each term's text and frequency, and the segments that have it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, expand_ranges
from wordkin.storage.files import Arrays
from wordkin.storage.strings import SearchableStrings

# A lemma's key ends in its part of speech, and a contraction's in its number of words.
KEY_SEPARATOR = "\t"
_SUGGESTION_POOL = 60_000
_SUGGESTION_CUTOFF = 0.6


class Vocabulary:
    """Terms are numbered by first appearance, so adding documents changes no number."""

    def __init__(self, arrays: Arrays, layer: str) -> None:
        self.arrays, self.layer = arrays, layer
        self.keys = SearchableStrings.load(arrays, "terms")
        self.frequencies = arrays["frequencies"]

    def __len__(self) -> int:
        return len(self.frequencies)

    def label(self, term: int) -> tuple[str, str | None]:
        """A term's text, and its part of speech if it has one."""
        text, _, tag = self.keys.strings[term].partition(KEY_SEPARATOR)
        return text, tag or None

    def find(self, text: str, pos: str | None = None) -> Array:
        """The terms with this normalized text, commonest first: a lemma may have several parts of speech."""
        if self.layer in ("form", "relation"):
            return self.keys.equal_to(text)
        terms = self.keys.starting_with(text + KEY_SEPARATOR)
        if pos is not None:
            terms = terms[[(self.label(term)[1] or "").upper() == pos.upper() for term in terms]]
        return self.commonest(terms)

    def commonest(self, terms: Array) -> Array:
        return terms[np.argsort(-self.frequencies[terms], kind="stable")]

    def ranking(self, frequencies: Array) -> Array:
        """All terms by descending frequency, then by their bytes."""
        order = self.keys.order.astype(np.int64)
        return order[np.argsort(-frequencies[order], kind="stable")]

    def of_segment(self, segment: int) -> Array:
        """The corpus-level number of each of a segment's terms."""
        offsets = self.arrays["segment_offsets"]
        return self.arrays["segment_terms"][offsets[segment] : offsets[segment + 1]]

    def places(self, term: int) -> tuple[Array, Array]:
        """The segments that have a term, ascending, and its number in each."""
        offsets, segment_offsets = self.arrays["place_offsets"], self.arrays["segment_offsets"]
        places = self.arrays["places"][offsets.item(term) : offsets.item(term + 1)].astype(np.int64)
        segments = segment_offsets.searchsorted(places, "right") - 1
        return segments, places - segment_offsets[segments]

    def all_places(self, terms: Sequence[int] | Array) -> tuple[Array, Array]:
        """As `places`, for many terms together. A segment comes once for each term that it has."""
        offsets, segment_offsets = self.arrays["place_offsets"], self.arrays["segment_offsets"]
        numbers = np.asarray(terms, np.int64)
        places = np.sort(self.arrays["places"][expand_ranges(offsets[numbers], offsets[numbers + 1])])
        segments = segment_offsets.searchsorted(places, "right") - 1
        return segments, places.astype(np.int64) - segment_offsets[segments]

    def completions(self, prefix: str, count: int) -> Array:
        """The commonest terms that start with a normalized prefix."""
        return self.commonest(self.keys.starting_with(prefix))[:count]

    @cached_property
    def _lengths(self) -> Array:
        return np.diff(self.keys.strings.offsets).astype(np.int64)

    def close_spellings(self, text: str, count: int = 5) -> list[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        surplus = self._lengths - len(text.encode(errors="replace"))
        similar_length = np.flatnonzero((surplus >= -3) & (surplus <= (3 if self.layer == "form" else 9)))
        keys = self.keys.strings.take(self.commonest(similar_length)[:_SUGGESTION_POOL]).tolist()
        pool = list(dict.fromkeys(key.partition(KEY_SEPARATOR)[0] for key in keys))
        scorer = OSA.normalized_similarity
        matches = process.extract(text, pool, scorer=scorer, limit=count, score_cutoff=_SUGGESTION_CUTOFF)
        return [match[0] for match in matches if match[0] != text]
