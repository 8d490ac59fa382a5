"""Compresses one block of numbers with Zstandard, and restores it."""

from typing import Any

import numpy as np

from wordkin.arrays import Array


def compress(block: Array, trimmed: bool = False) -> bytes:
    """Return a frame with the lowest byte of every number, then the next, and so on.

    A `trimmed` one ends when only zeros are left, so its reader must know how many numbers it holds.
    """
    import zstandard

    numbers = np.ascontiguousarray(block, block.dtype.newbyteorder("<")).ravel().view(f"<u{block.itemsize}")
    width = -(-int(numbers.max(initial=1)).bit_length() // 8) if trimmed else block.itemsize
    stream, parts = zstandard.ZstdCompressor(level=1).compressobj(width * len(numbers)), []
    for byte in range(width):
        parts.append(stream.compress((numbers >> 8 * byte).astype(np.uint8).data))
        # Each byte has a distribution of its own, and so gets a code of its own.
        parts.append(stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))
    return b"".join([*parts, stream.flush()])


def decompress(frame: memoryview, dtype: np.dtype[Any], count: int | None = None) -> Array:
    """Return the numbers in a frame, of which a trimmed one has `count`."""
    import zstandard

    shape = (-1, count) if count else (dtype.itemsize, -1)
    planes = np.frombuffer(zstandard.decompress(frame), np.uint8).reshape(shape)
    numbers = planes[-1].astype(f"<u{dtype.itemsize}")
    for plane in planes[:-1][::-1]:
        numbers <<= 8
        numbers |= plane
    return numbers.view(dtype)
