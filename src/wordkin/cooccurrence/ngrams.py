"""Lists and counts n-grams, each under one 64-bit key. Two share a key about once in 10^19 pairs."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wordkin.arrays import Array, joined, run_starts, tally
from wordkin.structs import struct

MOST_WORDS = 4  # in a phrase of the thesaurus
MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def extended(keys: Array | None, words: Array) -> Array:
    """Return the keys of some n-grams with one more word each, or without `keys` those of single words."""
    longer = words.astype(np.uint64)
    longer += np.uint64(1)
    if keys is not None:
        mixed = keys >> _HALF
        mixed ^= keys
        longer += mixed
    longer *= MIXER
    return longer


def keys_of(ngrams: Array) -> Array:
    """Return the key of each row of words. A shorter n-gram is padded with -1."""
    keys = np.zeros(len(ngrams), np.uint64)
    for words in ngrams.T:
        keys = np.where(words >= 0, extended(keys, words), keys)
    return keys


def widths_of(ngrams: Array) -> Array:
    return np.count_nonzero(ngrams >= 0, axis=1)


def ngrams_from(starts: Array, words: Array, linked: Array, longest: int) -> Iterator[tuple[Array, Array]]:
    """Yield the starts and keys of the 2-grams that begin at `starts`, then of the 3-grams, and so on.

    `linked` flags each token that an n-gram may join to the next. It must hold at each of `starts`.
    """
    keys = extended(None, words.take(starts))
    for step in range(1, longest):
        if step > 1:
            longer = np.flatnonzero(linked[step - 1 :].take(starts))
            starts, keys = starts.take(longer), keys.take(longer)
        keys = extended(keys, words[step:].take(starts))
        yield starts, keys


def grouping_order(keys: Array) -> Array:
    """Return a stable `argsort` of some keys, several times as fast, by sorting each one's place with it."""
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys & ~low | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & low).view(np.int64)
    # Keys that differ only in their low bits may be left out of order.
    ordered = keys.take(order)
    return order[np.argsort(ordered, kind="stable")] if (ordered[1:] < ordered[:-1]).any() else order


def run_sums(rows: Array, starts: Array) -> Array:
    """Add up the runs of columns that begin at `starts`. For short runs, `np.add.reduceat` is slow."""
    totals = np.zeros((len(rows), rows.shape[1] + 1), rows.dtype)
    np.cumsum(rows, axis=1, dtype=rows.dtype, out=totals[:, 1:])
    return np.diff(totals.take(np.append(starts, rows.shape[1]), axis=1))


def _cells(keys: Array, table: Array) -> Array:
    """Return the cell of each key in a table whose size is a power of two."""
    return (keys >> np.uint64(65 - len(table).bit_length())).view(np.int64)


@struct
class KeyFilter:
    """A hash table of flags that passes every wanted key, and few others. It is quicker than a search."""

    flags: Array

    @classmethod
    def of(cls, keys: Array, bits: int) -> "KeyFilter":
        flags = np.zeros(1 << bits, bool)
        flags[_cells(keys, flags)] = True
        return cls(flags)

    def passing(self, keys: Array) -> Array:
        """Return the indexes of the keys that pass."""
        return np.flatnonzero(self.flags.take(_cells(keys, self.flags)))


@struct
class NgramCounts:
    """Distinct n-grams, by ascending key."""

    keys: Array
    tallies: Array  # a row of counts, and then a row for each further thing that the caller counts
    examples: Array | None = None  # the caller's number for one occurrence of each

    @classmethod
    def of(cls, keys: Array) -> "NgramCounts":
        """Count some keys, which are sorted in place."""
        distinct, counts = tally(keys)
        return cls(distinct, counts[None])

    @classmethod
    def sum(cls, parts: list["NgramCounts"]) -> "NgramCounts":
        """Add up one or more parts. Their keys may repeat, and come in any order."""
        keys = joined([part.keys for part in parts], np.uint64)
        order = grouping_order(keys)
        keys, tallies = keys.take(order), np.hstack([part.tallies for part in parts]).take(order, axis=1)
        starts, examples = run_starts(keys), [part.examples for part in parts if part.examples is not None]
        sums = run_sums(tallies, starts)
        return cls(keys.take(starts), sums, joined(examples)[order[starts]] if examples else None)

    @property
    def counts(self) -> Array:
        return self.tallies[0]

    def take(self, chosen: Array) -> "NgramCounts":
        examples = None if self.examples is None else self.examples.take(chosen)
        return NgramCounts(self.keys.take(chosen), self.tallies.take(chosen, axis=1), examples)

    def between(self, low: int, width: int) -> "NgramCounts":
        """Return the n-grams whose keys lie in a range."""
        last = np.uint64(min(low + width, 2**64) - 1)
        start, stop = self.keys.searchsorted(np.uint64(low)), self.keys.searchsorted(last, "right")
        return self if stop - start == len(self.keys) else self.take(np.arange(start, stop))


def count_ngrams(read: Callable[[], Iterable[NgramCounts]], least: int, room: int) -> Iterator[NgramCounts]:
    """Add up the counts of one or more blocks of text, and yield the n-grams that occur `least` times.

    About `room` n-grams are held at once. If there are more, `read` is called again for each range of keys.
    """
    low, width = 0, 2**64
    while low < 2**64:
        parts, held = list[NgramCounts](), 0
        for block in read():
            parts.append(block.between(low, width))
            if (held := held + len(parts[-1].keys)) > room:
                parts = [NgramCounts.sum(parts)]
                while (held := len(parts[0].keys)) > room // 2 + 1:
                    width //= 2
                    parts = [parts[0].between(low, width)]
        total, parts = NgramCounts.sum(parts), []
        yield total.take(np.flatnonzero(total.counts >= least))
        low += width
