"""The corpus-level table of one layer: each term's text and frequency, and the segments that have it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges
from wordkin.storage.files import Arrays
from wordkin.storage.strings import SearchableStrings, Strings

# A lemma's key ends in its part of speech, and a contraction's in its number of words.
KEY_SEPARATOR = "\t"
_SUGGESTION_POOL = 80_000
_SUGGESTION_ERRORS = 0.4  # for each letter
_SUGGESTION_SLACK = 3  # letters more or fewer


class Vocabulary:
    """The terms of one layer. They are numbered by first appearance, so `add` changes no number."""

    def __init__(self, arrays: Arrays, layer: str) -> None:
        self.arrays, self.layer = arrays, layer
        self.keys = SearchableStrings.load(arrays, "terms")
        self.stored_frequencies = arrays.lazy("frequencies")
        self.segment_offsets = arrays["segment_offsets"]

    def __len__(self) -> int:
        return len(self.stored_frequencies)

    @property
    def frequencies(self) -> Array:
        """Of all terms. For a few, `stored_frequencies` reads less."""
        return self.stored_frequencies.whole()

    def label(self, term: int) -> tuple[str, str | None]:
        """Return a term's text, and its part of speech if it has one."""
        text, _, tag = self.keys.strings[term].partition(KEY_SEPARATOR)
        return text, tag or None

    def find(self, text: str, pos: str | None = None) -> Array:
        """Return the terms with this normalized text, commonest first: one for each part of speech."""
        if self.layer in ("form", "relation"):
            return self.keys.equal_to(text)
        terms = self.keys.starting_with(text + KEY_SEPARATOR)
        if pos is not None:
            terms = terms[[(self.label(term)[1] or "").upper() == pos.upper() for term in terms]]
        return self.commonest(terms)

    def commonest(self, terms: Array) -> Array:
        return terms[np.argsort(-self.stored_frequencies.take(terms), kind="stable")]

    def ranking(self, frequencies: Array) -> Array:
        """Return all terms by descending frequency, then by their bytes."""
        order = self.keys.order.astype(np.int64)
        return order[np.argsort(-frequencies[order], kind="stable")]

    def of_segment(self, segment: int) -> Array:
        """Return the corpus-level number of each of a segment's terms."""
        offsets = self.segment_offsets
        return self.arrays.lazy("segment_terms").between(offsets.item(segment), offsets.item(segment + 1))

    def from_segment(self, segment: int, terms: Array) -> Array:
        """Return the corpus-level numbers of some of a segment's terms."""
        return self.arrays.lazy("segment_terms").take(terms + self.segment_offsets[segment])

    def _located(self, places: Array) -> tuple[Array, Array]:
        segments = self.segment_offsets.searchsorted(places, "right") - 1
        return segments, places - self.segment_offsets[segments]

    def places(self, term: int) -> tuple[Array, Array]:
        """Return the segments that have a term, ascending, and its number in each."""
        start, stop = self.arrays.lazy("place_offsets").between(int(term), int(term) + 2).tolist()
        return self._located(self.arrays.lazy("places").between(start, stop).astype(np.int64))

    def all_places(self, terms: Sequence[int] | Array) -> tuple[Array, Array]:
        """Return `places` for many terms together. A segment comes once for each term that it has."""
        offsets, numbers = self.arrays.lazy("place_offsets"), np.asarray(terms, np.int64)
        slots = expand_ranges(offsets.take(numbers), offsets.take(numbers + 1))
        return self._located(np.sort(self.arrays.lazy("places").take(slots)).astype(np.int64))

    def completions(self, prefix: str, count: int) -> Array:
        """Return the commonest terms that start with a normalized prefix."""
        return self.commonest(self.keys.starting_with(prefix))[:count]

    @cached_property
    def _text_ends(self) -> Array:
        """Where each key's text ends, before any part of speech."""
        strings = self.keys.strings
        if self.layer in ("form", "relation"):
            return strings.offsets[1:]
        return np.flatnonzero(strings.text == ord(KEY_SEPARATOR))

    @cached_property
    def _last_bytes(self) -> Array:
        return self.keys.strings.text.take(self._text_ends - 1, mode="clip")

    def texts(self, terms: Array) -> list[str]:
        keys = self.keys.strings.take(terms).tolist()
        return (
            keys if self.layer in ("form", "relation") else [key.partition(KEY_SEPARATOR)[0] for key in keys]
        )

    @cached_property
    def tags(self) -> tuple[Array, list[str]]:
        """The number of each lemma's part of speech, and their names."""
        strings, names = self.keys.strings, dict[str, int]()
        tags = Strings.from_spans(strings.text, self._text_ends + 1, strings.offsets[1:]).tolist()
        return np.array([names.setdefault(tag, len(names)) for tag in tags], np.int32), list(names)

    @cached_property
    def heads(self) -> Array:
        """For each term, the first term with the same text. It groups a lemma's parts of speech."""
        terms, firsts = np.arange(len(self)), dict[str, int]()
        if self.layer != "lemma":
            return terms
        return np.array(
            [firsts.setdefault(text, term) for term, text in enumerate(self.texts(terms))], np.int64
        )

    def tagged(self, pos: str) -> Array:
        """Flag the lemmas with this part of speech."""
        numbers, names = self.tags
        return np.array([name.upper() == pos.upper() for name in names], bool)[numbers]

    def with_parts(self, prefix: str, suffix: str, inner: str = "") -> Array:
        """Return the terms with this prefix and suffix. Without either, those that contain `inner`."""
        text, offsets, ends = self.keys.strings.text, self.keys.strings.offsets, self._text_ends
        ending, terms = suffix.encode(errors="replace"), None
        if prefix:
            terms = self.keys.starting_with(prefix)
        elif ending:
            terms = np.flatnonzero(self._last_bytes == ending[-1])
        elif middle := inner.encode(errors="replace"):
            places = np.flatnonzero(text == middle[0])
            for step, byte in enumerate(middle[1:], 1):
                places = places[text.take(places + step, mode="clip") == byte]
            terms = distinct(offsets.searchsorted(places.astype(offsets.dtype), "right") - 1)
        terms = np.arange(len(self)) if terms is None else terms
        for step, byte in reversed(list(enumerate(reversed(ending), 1))):
            terms = terms[text.take(ends.take(terms) - step, mode="clip") == byte]
        return terms[ends[terms] - offsets[terms] >= len(prefix.encode(errors="replace")) + len(ending)]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        """The commonest texts by their length, as candidates for `close_spellings`."""
        pool = np.arange(len(self))
        if len(pool) > _SUGGESTION_POOL:
            least = np.partition(self.frequencies, -_SUGGESTION_POOL)[-_SUGGESTION_POOL]
            pool = np.flatnonzero(self.frequencies >= least)
        texts: dict[int, list[str]] = {}
        for text in dict.fromkeys(self.texts(self.commonest(pool)[:_SUGGESTION_POOL])):
            texts.setdefault(len(text), []).append(text)
        return texts

    def close_spellings(self, text: str, count: int = 5) -> list[str]:
        """Suggest terms for a misspelled one: the nearest first, and among equals the commonest."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        close = []
        for length in range(len(text) - _SUGGESTION_SLACK, len(text) + _SUGGESTION_SLACK + 1):
            longer = max(length, len(text))
            most = int(longer * _SUGGESTION_ERRORS + 1e-9)
            found = process.extract(
                text, self._by_length.get(length, ()), scorer=OSA.distance, limit=count, score_cutoff=most
            )
            close += [(errors / longer, other) for other, errors, _ in found if errors]
        close.sort(key=lambda pair: (pair[0], -int(self.frequencies[self.find(pair[1])].sum())))
        return [other for _, other in close[:count]]
