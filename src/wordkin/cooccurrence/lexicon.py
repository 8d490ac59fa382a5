"""The multiword terms of a corpus, and where they occur.

A phrase occurs wherever a query for its text would find it, so its count is that of its concordance.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from math import prod

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate
from wordkin.cooccurrence.ngrams import MOST_WORDS, KeyFilter, extended, keys_of, widths_of
from wordkin.cooccurrence.windows import at_offset
from wordkin.lookup.index import Index
from wordkin.matching.query import Query
from wordkin.matching.scope import in_one_passage
from wordkin.matching.spans import Spans
from wordkin.storage.strings import Strings
from wordkin.structs import struct

LEAST_COUNT = 5  # of a phrase that is found
_MOST_READINGS = 256
_FILTER_BITS = 20
_SPANS_AT_ONCE = 1 << 17

Reading = tuple[int, ...]


def readings_of(slots: Sequence[Sequence[int]]) -> list[Reading]:
    """Return every sequence of terms that can fill the slots, as a lemma may have several tags."""
    fits = 1 < len(slots) <= MOST_WORDS and prod(map(len, slots)) <= _MOST_READINGS
    return list(product(*slots)) if fits else []


def _padded(readings: Sequence[Reading]) -> Array:
    rows = [(*reading, *[-1] * (MOST_WORDS - len(reading))) for reading in readings]
    return np.array(rows, np.int32).reshape(-1, MOST_WORDS)


@struct
class PhraseSpans:
    """Occurrences of phrases, in no order. One may lie inside another."""

    starts: Array
    ends: Array  # the last word of each
    phrases: Array

    def __getitem__(self, chosen: Array) -> "PhraseSpans":
        return PhraseSpans(self.starts[chosen], self.ends[chosen], self.phrases[chosen])


@struct
class Lexicon:
    """A table of phrases. Each has one or more readings (sequences of terms), sorted by hash key."""

    arrays: Mapping[str, Array]

    @classmethod
    def of(cls, phrases: Mapping[str, Sequence[Reading]]) -> "Lexicon":
        readings = _padded([reading for listed in phrases.values() for reading in listed])
        owners = np.repeat(np.arange(len(phrases), dtype=np.int32), list(map(len, phrases.values())) or 0)
        keys = keys_of(readings)
        order = np.argsort(keys)
        tables = {"readings": readings[order], "keys": keys[order], "owners": owners[order]}
        return cls(Strings.of(phrases).arrays("texts") | tables)

    @cached_property
    def texts(self) -> Strings:
        return Strings.load(self.arrays, "texts")

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def readings(self) -> Array:
        """Rows of terms in the index's vocabulary. A short one ends in -1."""
        return self.arrays["readings"]

    @property
    def owners(self) -> Array:
        return self.arrays["owners"]

    def _owners_of(self, keys: Array) -> Array:
        places = locate(self.arrays["keys"], keys)
        return np.where(places < 0, -1, self.owners[places]) if len(self) else places

    def find(self, query: Query) -> int | None:
        """Return the phrase whose occurrences are exactly those of a query, if there is one."""
        if len(query.phrases) != 1 or any(slot.layer != query.unit for slot in query.phrases[0]):
            return None
        if not (readings := readings_of([slot.terms for slot in query.phrases[0]])):
            return None
        owners = self._owners_of(keys_of(_padded(readings)))
        same = (owners == owners[0]).all() and np.count_nonzero(self.owners == owners[0]) == len(readings)
        return owners.item(0) if same else None

    def slots(self, phrase: int) -> list[tuple[int, ...]]:
        """Return the terms that may fill each place of a phrase."""
        columns = self.readings[self.owners == phrase].T.tolist()
        return [tuple(sorted(set(terms))) for terms in columns if terms[0] >= 0]

    def nested_with(self, slots: Sequence[Sequence[int]]) -> Array:
        """Return the phrases that hold a run of slots, and those that lie inside it."""
        widths, nested = widths_of(self.readings), np.zeros(len(self.readings), bool)
        fitting = [np.isin(self.readings, terms) | (self.readings < 0) for terms in slots]
        for shift in range(1 - MOST_WORDS, len(slots) - 1 if len(slots) > 1 else 1):
            holds, inside = (
                (shift <= 0) & (widths + shift >= len(slots)),
                (shift >= 0) & (widths + shift <= len(slots)),
            )
            places = range(max(-shift, 0), min(len(slots) - shift, MOST_WORDS))
            nested |= (holds | inside) & np.all([fitting[at + shift][:, at] for at in places], axis=0)
        return self.owners[nested]

    def made_of(self, terms: Sequence[int]) -> Array:
        """Return the phrases that have no other words than these."""
        return self.owners[(np.isin(self.readings, terms) | (self.readings < 0)).all(axis=1)]

    def inner_phrases(self) -> tuple[Array, Array]:
        """Return pairs of a phrase and a shorter one inside it."""
        outer, inner, widths = [], [], widths_of(self.readings)
        for width in range(2, MOST_WORDS):
            for start in range(MOST_WORDS - width + 1):
                longer = np.flatnonzero((widths > width) & (widths >= start + width))
                found = self._owners_of(keys_of(self.readings[longer, start : start + width]))
                outer.append(self.owners[longer[found >= 0]])
                inner.append(found[found >= 0])
        return joined(outer), joined(inner)

    @cached_property
    def _openings(self) -> Array:
        """A filter for the phrases' first two words. It sees every token, so its hash has only 32 bits."""
        table = np.zeros(1 << _FILTER_BITS, bool)
        table[self._opening_cells(self.readings[:, 0], self.readings[:, 1])] = True
        return table

    @staticmethod
    def _opening_cells(first: Array, second: Array) -> Array:
        cells = first.view(np.uint32) * np.uint32(0x9E3779B1)
        cells += second.view(np.uint32)
        cells *= np.uint32(0x85EBCA6B)
        cells >>= np.uint32(32 - _FILTER_BITS)
        return cells

    @cached_property
    def _filter(self) -> KeyFilter:
        return KeyFilter.of(self.arrays["keys"], _FILTER_BITS)

    @cached_property
    def _beginnings(self) -> KeyFilter:
        """A filter for the words with which a longer phrase begins."""
        widths = widths_of(self.readings)
        keys = [keys_of(self.readings[widths > width, :width]) for width in range(2, MOST_WORDS)]
        return KeyFilter.of(joined(keys, np.uint64), _FILTER_BITS - 2)

    def _starting_at(self, index: Index, starts: Array, terms_at: Callable[[Array], Array]) -> PhraseSpans:
        keys, found = extended(None, terms_at(starts)), []
        for step in range(1, MOST_WORDS):
            keys = extended(keys, terms_at(starts + step))
            likely = self._filter.passing(keys)
            phrases, firsts = self._owners_of(keys[likely]), starts[likely]
            whole = (phrases >= 0) & in_one_passage(index, "sentence", firsts, firsts + step)
            found.append(np.array([firsts, firsts + step, phrases])[:, whole])
            longer = self._beginnings.passing(keys)
            starts, keys = starts.take(longer), keys.take(longer)
        return PhraseSpans(*np.hstack(found))

    def occurrences(self, index: Index, start: int, terms: Array) -> PhraseSpans:
        """Return the occurrences in a stretch of terms that begins at `start`. Positions count from there."""
        openings = np.flatnonzero(self._openings.take(self._opening_cells(terms[:-1], terms[1:])))
        spans = self._starting_at(index, openings + start, lambda at: terms.take(at - start, mode="clip"))
        spans = spans[spans.ends < start + len(terms)]
        return PhraseSpans(spans.starts - start, spans.ends - start, spans.phrases)

    def count_apart(self, index: Index, unit: str, found: Spans, distance: int) -> Array:
        """Return how often each phrase stands a distance before or after the spans, in their sentence."""
        counts = np.zeros(len(self), np.int64)
        for batch in index.batches(found.starts, _SPANS_AT_ONCE):
            ends, starts = (at_offset(index, found[batch], offset)[1] for offset in (-distance, distance))
            np.add.at(counts, self._touching(index, unit, ends, starts), 1)
        return counts

    def _touching(self, index: Index, unit: str, ends: Array, starts: Array) -> Array:
        """Return the phrase of each occurrence that ends at one of `ends`, or starts at one of `starts`."""
        terms_at = partial(index.terms_at, unit=unit)
        earlier = distinct((ends - np.arange(1, MOST_WORDS)[:, None]).ravel())
        before, after = (self._starting_at(index, at, terms_at) for at in (earlier[earlier >= 0], starts))
        return np.append(before.phrases[locate(ends, before.ends) >= 0], after.phrases)
