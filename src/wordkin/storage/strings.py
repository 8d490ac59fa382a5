"""Tables of strings that are read and searched in place."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, narrowed, offsets_of
from wordkin.storage.files import Arrays
from wordkin.storage.lazy_arrays import LazyArray
from wordkin.structs import struct

PADDING = 64  # bytes after the text, so that a kernel can load as many at once from anywhere in it
_THIS_AND_NEXT = np.arange(2)
SLOTS_PER_HEAD, LEAST_WITH_HEADS = 16, 1024
_DEEPEST_ROUND = 56  # strings that agree this far may agree for megabytes, and are compared whole
_FEW_STRINGS = 200  # more are decoded sooner in one piece


def padded(text: bytes | Array) -> Array:
    """Return the bytes of a text, followed by `PADDING` zeros."""
    return np.concatenate([np.frombuffer(text, np.uint8), np.zeros(PADDING, np.uint8)])


def eight_bytes(text: Array, dtype: str = "<u8") -> Array:
    """Return a view of padded text in which item i is the eight bytes from i on."""
    return np.ndarray((len(text) - 7,), dtype, text, strides=(1,))


@struct
class Strings:
    """A list of strings in two arrays."""

    text: Array  # UTF-8, end to end
    offsets: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = list(map(str.encode, strings))
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(lengths))

    @classmethod
    def from_spans(cls, text: Array, starts: Array, stops: Array) -> "Strings":
        return cls(text[expand_ranges(starts, stops)], offsets_of(stops - starts))

    @classmethod
    def concatenate(cls, tables: Sequence["Strings"]) -> "Strings":
        lengths = joined([np.diff(table.offsets) for table in tables])
        return cls(joined([table.text for table in tables], np.uint8), offsets_of(lengths))

    @classmethod
    def load(cls, arrays: Mapping[str, Array], name: str) -> "Strings":
        return cls(arrays[f"{name}.text"], arrays[f"{name}.offsets"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.text": self.text, f"{name}.offsets": narrowed(self.offsets)}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def encoded(self, number: int) -> bytes:
        return self.text.data[self.offsets.item(number) : self.offsets.item(number + 1)].tobytes()

    def __getitem__(self, number: int) -> str:
        return self.encoded(number).decode()

    def take(self, numbers: Array) -> "Strings":
        return Strings.from_spans(self.text, self.offsets[numbers], self.offsets[numbers + 1])

    def tolist(self) -> list[str]:
        text = self.text.tobytes()
        if len(self) > _FEW_STRINGS and self.offsets[-1] - self.offsets[0] == len(text) and b"\0" not in text:
            return np.insert(self.text, self.offsets[1:-1].astype(np.intp), 0).tobytes().decode().split("\0")
        return [text[start:stop].decode() for start, stop in pairwise(self.offsets.tolist())]

    def heads(self) -> Array:
        """Return the first eight bytes of each string, as numbers that sort as the strings do."""
        past_end = 64 - 8 * np.minimum(np.diff(self.offsets), 8).astype(np.uint64)
        return (
            eight_bytes(padded(self.text), ">u8")[self.offsets[:-1]].astype(np.uint64) >> past_end << past_end
        )

    def byte_order(self) -> Array:
        """Return the strings' numbers, sorted by bytes. Each round compares seven more bytes of the ties."""
        chunks = eight_bytes(padded(self.text), ">u8")
        starts, lengths = self.offsets[:-1].astype(np.int64), np.diff(self.offsets).astype(np.int64)
        order = np.arange(len(self))
        slots, groups, depth = order.copy(), np.zeros(len(self), np.int64), 0
        while len(slots) and depth < _DEEPEST_ROUND:
            members = order[slots]
            left = np.minimum(lengths[members] - depth, 8).astype(np.uint64)
            spare = 64 - 8 * np.minimum(left, 7)
            # The last byte of a key says how many are left, so that a prefix sorts first.
            keys = chunks[starts[members] + depth].astype(np.uint64) >> spare << spare | left
            ranking = np.lexsort((keys, groups)) if depth else np.argsort(keys, kind="stable")
            order[slots], keys = members[ranking], keys[ranking]
            tied = (keys[1:] == keys[:-1]) & (groups[1:] == groups[:-1]) & (keys[1:] & 0xFF == 8)
            unsettled = np.append(tied, False) | np.append(False, tied)
            slots, groups = slots[unsettled], np.cumsum(np.append(True, ~tied))[unsettled]
            depth += 7
        order[slots] = sorted(order[slots].tolist(), key=self.encoded)
        return order


class StoredStrings(Strings):
    """Strings in a file. Taking some of them reads only their blocks."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._text, self._offsets = arrays.lazy(f"{name}.text"), arrays.lazy(f"{name}.offsets")

    @property
    def text(self) -> Array:
        return self._text.whole()

    @property
    def offsets(self) -> Array:
        return self._offsets.whole()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def encoded(self, number: int) -> bytes:
        return self._text.between(self._offsets.item(number), self._offsets.item(number + 1)).tobytes()

    def take(self, numbers: Array) -> Strings:
        starts, stops = self._offsets.take(np.add.outer(_THIS_AND_NEXT, numbers))
        return Strings(self._text.take(expand_ranges(starts, stops)), offsets_of(stops - starts))


@struct
class SearchableStrings:
    """Strings with their sort order, for binary search."""

    strings: Strings
    slots: Array | LazyArray  # string numbers, sorted by bytes
    heads: Array | None = None  # the first eight bytes of every few slots, with which a search reads less

    @property
    def order(self) -> Array:
        return np.asarray(self.slots)

    @classmethod
    def of(cls, strings: Strings) -> "SearchableStrings":
        return cls(strings, strings.byte_order())

    @classmethod
    def load(cls, arrays: Arrays, name: str) -> "SearchableStrings":
        return cls(StoredStrings(arrays, name), arrays.lazy(f"{name}.order"), arrays.get(f"{name}.heads"))

    def arrays(self, name: str) -> dict[str, Array]:
        arrays = self.strings.arrays(name) | {f"{name}.order": narrowed(self.order)}
        if len(self.strings) >= LEAST_WITH_HEADS:
            arrays[f"{name}.heads"] = self.strings.take(self.order[::SLOTS_PER_HEAD]).heads()
        return arrays

    def _slots_near(self, text: bytes) -> tuple[int, int]:
        """Return a range of slots in which a text would stand."""
        if self.heads is None:
            return 0, len(self.slots)
        head = np.uint64(int.from_bytes(text[:8].ljust(8, b"\0")))
        first, last = int(self.heads.searchsorted(head)) - 1, int(self.heads.searchsorted(head, "right"))
        return max(first, 0) * SLOTS_PER_HEAD, min(last * SLOTS_PER_HEAD, len(self.slots))

    def _between(self, low: bytes, high: bytes) -> Array:
        def key(slot: int) -> bytes:
            return self.strings.encoded(self.slots.item(slot))

        slots = range(len(self.slots))
        first = last = bisect_left(slots, low, *self._slots_near(low), key=key)
        # Most look-ups match one string or none, and then this stops at once.
        while last < min(first + 2, len(slots)) and key(last) < high:
            last += 1
        if last == first + 2:
            last = bisect_left(slots, high, *self._slots_near(high), key=key)
        return self.slots[first:last].astype(np.int64)

    def equal_to(self, text: str) -> Array:
        """Return the numbers of the strings that equal `text`."""
        encoded = text.encode(errors="surrogatepass")
        return self._between(encoded, encoded + b"\x00")

    def starting_with(self, prefix: str) -> Array:
        """Return the numbers of the strings with this prefix, in byte order."""
        encoded = prefix.encode(errors="surrogatepass")
        return self._between(encoded, encoded + b"\xff")
