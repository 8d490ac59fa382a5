"""Compact forms for stored numbers, which NumPy alone decodes. Parts of each can be joined end to end."""

from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array, joined, offsets_of
from wordkin.storage.compression import compress_small, decompress
from wordkin.storage.files import Arrays

_WORD = 8  # bytes that are loaded at once


def bits_for(largest: int) -> int:
    return max(int(largest).bit_length(), 1)


def pack_rows(matrix: Array, bits: int) -> Array:
    """Return a row of bytes for each row of numbers, with `bits` (up to 32) for each number."""
    rows, columns = matrix.shape
    if matrix.size and (matrix.min() < 0 or int(matrix.max()) >> bits):
        raise ValueError(f"a number does not fit in {bits} bits")
    # Eight numbers fill `bits` whole bytes, so every eighth lies at the same place in its bytes.
    packed = np.zeros((rows, -(-columns // 8), bits + _WORD), np.uint8)
    for phase in range(min(8, columns) if rows else 0):
        byte, shift = divmod(phase * bits, 8)
        numbers = matrix[:, phase::8].astype(np.uint64)
        words = packed[:, : numbers.shape[1], byte : byte + _WORD].view("<u8")[..., 0]
        words |= numbers << np.uint64(shift)
    return packed[..., :bits].reshape(rows, packed.shape[1] * bits)[:, : -(-columns * bits // 8)]


def unpack_rows(packed: Array, bits: int, columns: int) -> Array:
    """Return the first `columns` numbers, as int64, of one or more rows that `pack_rows` made."""
    padded = np.zeros((*packed.shape[:-1], packed.shape[-1] + _WORD), np.uint8)
    padded[..., :-_WORD] = packed
    words = np.ndarray((*packed.shape[:-1], packed.shape[-1] + 1), "<i8", padded, strides=padded.strides)
    starts = np.arange(columns) * bits
    return words[..., starts >> 3] >> (starts & 7) & (1 << bits) - 1


def compressed_blocks(name: str, values: Array, rows: int) -> dict[str, Array]:
    """Return the arrays to store for some numbers, of which each block of `rows` is compressed by itself."""
    frames = [np.frombuffer(frame, np.uint8) for frame in compress_small(values, rows)]
    sizes = np.array([len(frame) for frame in frames], np.uint32)
    return {f"{name}.frames": joined(frames, np.uint8), f"{name}.sizes": sizes}


class CompressedBlocks:
    """Reads what `compressed_blocks` stored. A block comes back flat."""

    def __init__(self, arrays: Arrays, name: str, dtype: Any) -> None:
        self._frames, self._sizes = arrays.lazy(f"{name}.frames"), arrays.lazy(f"{name}.sizes")
        self._dtype = np.dtype(dtype).newbyteorder("<")

    @cached_property
    def _offsets(self) -> Array:
        return offsets_of(self._sizes.whole())

    def __len__(self) -> int:
        return len(self._sizes)

    def __getitem__(self, block: int) -> Array:
        frame = self._frames[self._offsets.item(block) : self._offsets.item(block + 1)]
        return decompress(frame.data, self._dtype)
