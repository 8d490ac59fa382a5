"""Compresses blocks of numbers with Zstandard, and restores them."""

from typing import Any

import numpy as np

from wordkin.arrays import Array


def compress(block: Array) -> bytes:
    """Return a frame with the lowest byte of every number, then the next, until only zeros are left."""
    import zstandard

    numbers = np.ascontiguousarray(block, block.dtype.newbyteorder("<")).ravel().view(f"<u{block.itemsize}")
    width = -(-int(numbers.max(initial=1)).bit_length() // 8)
    stream, parts = zstandard.ZstdCompressor(level=1).compressobj(width * len(numbers)), []
    for byte in range(width):
        parts.append(stream.compress((numbers >> 8 * byte).astype(np.uint8).data))
        # Each byte has a distribution of its own, and so gets a code of its own.
        parts.append(stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))
    return b"".join([*parts, stream.flush()])


def compress_small(values: Array, rows: int) -> list[bytes]:
    """Return a frame with all the bytes of each block of so many rows, twice as fast as `compress` would."""
    import zstandard

    numbers = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).view(f"<u{values.itemsize}")
    planes = np.array([(numbers >> 8 * byte).astype(np.uint8) for byte in range(values.itemsize)])
    parameters = zstandard.ZstdCompressionParameters(
        compression_level=1, min_match=7
    )  # shorter ones are chance
    frame_of = zstandard.ZstdCompressor(compression_params=parameters).compress
    return [frame_of(planes[:, start : start + rows].tobytes()) for start in range(0, len(values), rows)]


def decompress(frame: memoryview, dtype: np.dtype[Any], count: int | None = None) -> Array:
    """Return the numbers in a frame. One that `compress` made needs their `count`."""
    import zstandard

    shape = (-1, count) if count else (dtype.itemsize, -1)
    planes = np.frombuffer(zstandard.decompress(frame), np.uint8).reshape(shape)
    numbers = planes[-1].astype(f"<u{dtype.itemsize}")
    for plane in planes[:-1][::-1]:
        numbers <<= 8
        numbers |= plane
    return numbers.view(dtype)
