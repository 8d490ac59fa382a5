"""The multiword terms of a corpus, and where they occur.

A phrase occurs wherever a query for its text would find it, so its count is that of its concordance.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from math import prod

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate
from wordkin.cooccurrence.ngrams import MOST_WORDS, cells_of, extended, keys_of, widths_of
from wordkin.lookup.index import Index
from wordkin.matching.query import Query
from wordkin.storage.strings import Strings
from wordkin.structs import struct

_MOST_READINGS = 256
_OPENING_CELLS = 1 << 20

Reading = tuple[int, ...]


def readings_of(slots: Sequence[Sequence[int]]) -> list[Reading]:
    """The runs of terms that fill some slots: a lemma may have several parts of speech."""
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
    """Phrases by number. Each has one reading or more, which are kept in the order of their keys."""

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
        """The phrase that has just the occurrences of a query."""
        if len(query.phrases) != 1 or any(slot.layer != query.unit for slot in query.phrases[0]):
            return None
        if not (readings := readings_of([slot.terms for slot in query.phrases[0]])):
            return None
        owners = self._owners_of(keys_of(_padded(readings)))
        same = (owners == owners[0]).all() and np.count_nonzero(self.owners == owners[0]) == len(readings)
        return owners.item(0) if same else None

    def slots(self, phrase: int) -> list[tuple[int, ...]]:
        """The terms that may fill each of its places."""
        columns = self.readings[self.owners == phrase].T.tolist()
        return [tuple(sorted(set(terms))) for terms in columns if terms[0] >= 0]

    def nested_with(self, slots: Sequence[Sequence[int]]) -> Array:
        """The phrases that hold a run of slots, and those that lie inside it."""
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
        """The phrases that have no other words than these."""
        return self.owners[(np.isin(self.readings, terms) | (self.readings < 0)).all(axis=1)]

    def inner_phrases(self) -> tuple[Array, Array]:
        """Pairs of a phrase and a shorter one inside it."""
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
        """Flags the cells of the phrases' first two words."""
        table = np.zeros(_OPENING_CELLS, bool)
        table[self._opening_cells(self.readings[:, 0], self.readings[:, 1])] = True
        return table

    @staticmethod
    def _opening_cells(first: Array, second: Array) -> Array:
        cells = first.view(np.uint32) * np.uint32(0x9E3779B1)
        cells += second.view(np.uint32)
        cells *= np.uint32(0x85EBCA6B)
        cells >>= np.uint32(33 - _OPENING_CELLS.bit_length())
        return cells

    @cached_property
    def _finder(self) -> Array:
        """Flags the cells of whole readings. Reading it is quicker than a search that fails."""
        table = np.zeros(_OPENING_CELLS, bool)
        table[cells_of(self.arrays["keys"], table)] = True
        return table

    def _starting_at(self, index: Index, starts: Array, terms_at: Callable[[Array], Array]) -> PhraseSpans:
        keys, found = extended(np.zeros(len(starts), np.uint64), terms_at(starts)), []
        for step in range(1, MOST_WORDS):
            keys = extended(keys, terms_at(starts + step))
            likely = np.flatnonzero(self._finder.take(cells_of(keys, self._finder)))
            found.append(np.array([starts[likely], starts[likely] + step, self._owners_of(keys[likely])]))
        spans = PhraseSpans(*np.hstack(found))
        documents = index.documents.containing
        return spans[(spans.phrases >= 0) & (documents(spans.starts) == documents(spans.ends))]

    def touching(self, index: Index, unit: str, ends: Array, starts: Array) -> Array:
        """The phrase of each occurrence that ends at one of some positions, or starts at one of others."""
        terms_at, earlier = (
            partial(index.terms_at, unit=unit),
            distinct((ends - np.arange(1, MOST_WORDS)[:, None]).ravel()),
        )
        before = self._starting_at(index, earlier[earlier >= 0], terms_at)
        return np.append(
            before.phrases[locate(ends, before.ends) >= 0], self._starting_at(index, starts, terms_at).phrases
        )

    def within(self, index: Index, start: int, terms: Array) -> PhraseSpans:
        """The occurrences inside a stretch of terms that begins at `start`. Positions count from there."""
        openings = np.flatnonzero(self._openings.take(self._opening_cells(terms[:-1], terms[1:])))
        spans = self._starting_at(index, openings + start, lambda at: terms.take(at - start, mode="clip"))
        return PhraseSpans(spans.starts - start, spans.ends - start, spans.phrases)[
            spans.ends < start + len(terms)
        ]
