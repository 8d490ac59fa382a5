"""Stored arrays that compare each block with its checksum when it is first read."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from wordkin.arrays import Array

BLOCK_BYTES = 1 << 15


def block_layout(dtype: np.dtype[Any], shape: tuple[int, ...]) -> tuple[int, int, int]:
    """Return the base-2 logarithm of the rows in a block, a block's bytes, and the number of blocks."""
    row = dtype.itemsize * math.prod(shape[1:])
    shift = max((BLOCK_BYTES // max(row, 1)).bit_length() - 1, 0)
    return shift, row << shift, -(-shape[0] >> shift) if row else 0


class LazyArray:
    """A mapped array that verifies only the rows asked for. Indexing it gives plain arrays and numbers."""

    def __init__(
        self,
        values: Array,
        stored: memoryview,
        checksums: Array,
        verified: dict[str, bytearray],
        name: str,
        damaged: Callable[[], Exception],
    ) -> None:
        """`stored` is the values' bytes with their padding. `verified` outlives this mapping of the file."""
        self.shape, self.dtype = values.shape, values.dtype
        self._values, self._stored, self._checksums, self._damaged = values, stored, checksums, damaged
        self._shift, self._block_bytes, self._blocks = block_layout(values.dtype, values.shape)
        # A flag for each block, and as many zeros, on which a negative row lands.
        self._verified = verified.setdefault(name, bytearray(2 * self._blocks))
        self._sound = self._verified.find(0, 0, self._blocks) < 0

    def __len__(self) -> int:
        return self.shape[0]

    def _verify(self, blocks: Iterable[int]) -> None:
        size, verified = self._block_bytes, self._verified
        for block in blocks:
            if not verified[block]:
                stop = (block + 1) * size if block + 1 < self._blocks else None
                if xxh3_64_intdigest(self._stored[block * size : stop]) != self._checksums.item(block):
                    raise self._damaged()
                verified[block] = 1
        self._sound = verified.find(0, 0, self._blocks) < 0

    def verify_range(self, start: int, stop: int) -> None:
        """Verify the rows from `start`, which is not negative, up to `stop`."""
        if not self._sound and start < stop:
            first, last = start >> self._shift, min(((stop - 1) >> self._shift) + 1, self._blocks)
            if self._verified.find(0, first, last) >= 0:
                self._verify(range(first, last))

    def _verify_rows(self, rows: Any) -> None:
        if isinstance(rows, np.ndarray) and rows.dtype.kind in "iu":
            flags = np.frombuffer(self._verified, np.uint8)
            if 0 in flags.take(rows >> np.intp(self._shift), mode="wrap").tobytes():
                touched = np.zeros(self._blocks, bool)
                touched[rows % np.intp(len(self)) >> self._shift] = True
                self._verify(np.flatnonzero(touched).tolist())
        elif isinstance(rows, slice) and rows.step is None:
            self.verify_range(*rows.indices(len(self))[:2])
        elif isinstance(rows, int | np.integer):
            row = int(rows) % len(self)
            self.verify_range(row, row + 1)
        else:
            self.whole()

    def whole(self) -> Array:
        self.verify_range(0, len(self))
        return self._values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.whole(), dtype, copy=copy)

    def __getitem__(self, key: Any) -> Any:
        if not self._sound:
            self._verify_rows(key[0] if isinstance(key, tuple) else key)
        return self._values[key]

    def take(self, rows: Array) -> Array:
        """Return `self[rows]`, a little faster."""
        if not self._sound:
            self._verify_rows(rows)
        return self._values.take(rows, 0)

    def item(self, row: int) -> Any:
        if not (self._sound or self._verified[row >> self._shift]):
            self._verify_rows(row)
        return self._values.item(row)
