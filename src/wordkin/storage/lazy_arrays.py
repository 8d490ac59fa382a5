"""Stored arrays that read each block when it is first needed, and compare it with its checksum."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from wordkin.arrays import Array, read_only
from wordkin.storage.compression import compress, decompress
from wordkin.structs import struct

BLOCK_BYTES = 1 << 15
_SMALL_BLOCKS = 512


def block_layout(dtype: np.dtype[Any], shape: tuple[int, ...]) -> tuple[int, int, int]:
    """Return the base-2 logarithm of the rows in a block, a block's bytes, and the number of blocks."""
    row = dtype.itemsize * math.prod(shape[1:])
    shift = max((BLOCK_BYTES // max(row, 1)).bit_length() - 1, 0)
    return shift, row << shift, -(-shape[0] >> shift) if row else 0


@struct
class StoredBlocks:
    """The blocks of one array, as they lie in a file."""

    content: memoryview  # with the padding, which belongs to the last block
    borders: range | list[int]  # where each block starts
    checksums: Array
    damaged: Callable[[], Exception]

    def verified(self, block: int) -> memoryview:
        stop = self.borders[block + 1] if block + 1 < len(self.borders) else None
        content = self.content[self.borders[block] : stop]
        if xxh3_64_intdigest(content) != self.checksums.item(block):
            raise self.damaged()
        return content


class LazyArray:
    """A mapped array that verifies only the rows asked for. Indexing it gives plain arrays and numbers."""

    def __init__(self, values: Array, stored: StoredBlocks, ready: bytearray | None = None) -> None:
        """`ready` is the flags of an earlier mapping of the same array."""
        self.shape, self.dtype, self._values, self._stored = values.shape, values.dtype, values, stored
        self._shift, _, self._blocks = block_layout(values.dtype, values.shape)
        # A flag for each block that has been read, and as many zeros, on which a negative row lands.
        self.ready = ready or bytearray(2 * self._blocks)
        self._complete = self.ready.find(0, 0, self._blocks) < 0
        # Looking up the flags of a small array so often costs about as much as reading all of it.
        self._looks_left = 32 + self._blocks if self._blocks <= _SMALL_BLOCKS else math.inf

    def __len__(self) -> int:
        return self.shape[0]

    def _read_block(self, block: int) -> None:
        self._stored.verified(block)

    def _read(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            if not self.ready[block]:
                self._read_block(block)
                self.ready[block] = 1
        self._complete = self.ready.find(0, 0, self._blocks) < 0

    def _read_rows(self, rows: Any) -> None:
        if isinstance(rows, np.ndarray) and rows.dtype.kind in "iu":
            self._looks_left -= 1
            if self._looks_left < 0:
                self.whole()
            elif 0 in np.frombuffer(self.ready, np.uint8).take(rows >> self._shift, mode="wrap").tobytes():
                touched = np.zeros(self._blocks, bool)
                touched[rows % np.intp(len(self)) >> self._shift] = True
                self._read(np.flatnonzero(touched).tolist())
        elif isinstance(rows, slice) and rows.step is None:
            self.between(*rows.indices(len(self))[:2])
        elif isinstance(rows, int | np.integer):
            self._read([int(rows) % len(self) >> self._shift])
        else:
            self.whole()

    def between(self, start: int, stop: int) -> Array:
        """Return `self[start:stop]`, sooner. Neither end may be negative."""
        if not self._complete and start < stop:
            first, last = start >> self._shift, min((stop - 1 >> self._shift) + 1, self._blocks)
            if self.ready.find(0, first, last) >= 0:
                self._read(range(first, last))
        return self._values[start:stop]

    def whole(self) -> Array:
        return self._values if self._complete else self.between(0, len(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.whole(), dtype, copy=copy)

    def __getitem__(self, key: Any) -> Any:
        if not self._complete:
            self._read_rows(key[0] if isinstance(key, tuple) else key)
        return self._values[key]

    def take(self, rows: Array) -> Array:
        """Return `self[rows]`, sooner."""
        if not self._complete:
            self._read_rows(np.asarray(rows))
        return self._values.take(rows, 0)

    def item(self, row: int) -> Any:
        """Return one number of an array of one dimension."""
        if not (self._complete or self.ready[row >> self._shift]):
            self._read([row % len(self) >> self._shift])
        return self._values.item(row)


def ascends(chunks: Iterable[Array]) -> bool:
    """Tell whether the rows of an array are whole numbers that ascend, and so are compressed as steps."""
    last = None
    for block in _blocks(chunks):  # comparing a whole array would take a byte for each number
        if block.dtype.kind not in "iu" or (block[1:] < block[:-1]).any():
            return False
        if last is not None and (block[0] < last).any():
            return False
        last = block[-1]
    return True


def _blocks(chunks: Iterable[Array]) -> Iterator[Array]:
    """Cut an array that comes in chunks of any length into its blocks."""
    rest = None
    for chunk in chunks:
        rest = chunk if rest is None else np.concatenate([rest, chunk])
        shift, _, count = block_layout(rest.dtype, rest.shape)
        whole = min(len(rest) >> shift, count)
        yield from (rest[block << shift : block + 1 << shift] for block in range(whole))
        rest = rest[whole << shift :]
    if rest is not None and rest.size:
        yield rest


def compressed_frames(chunks: Iterable[Array], ascending: bool) -> Iterator[bytes]:
    """Compress each block of an array."""
    for block in _blocks(chunks):
        yield compress(np.concatenate([block[:1], block[1:] - block[:-1]]) if ascending else block)


class CompressedArray(LazyArray):
    """Reads what `compressed_frames` made. A block takes memory only once it has been read."""

    def __init__(self, room: Array, stored: StoredBlocks, size: int, ascending: bool) -> None:
        """`room` is an empty array for the values, and `size` the bytes of all the frames."""
        super().__init__(read_only(room), stored)
        self._room, self._size, self._ascending = room, size, ascending

    def _read_block(self, block: int) -> None:
        frame = self._stored.verified(block)[: self._size - self._stored.borders[block]]
        rows = self._room[block << self._shift : block + 1 << self._shift]
        values = decompress(frame, rows.dtype, rows.size).reshape(rows.shape)
        # Only finished values are written, since another thread may be reading these rows.
        rows[:] = np.cumsum(values, 0, values.dtype, values) if self._ascending else values
