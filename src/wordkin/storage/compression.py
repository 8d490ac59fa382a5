"""Compresses one block of numbers with Zstandard, and restores it."""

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


def decompress(frame: memoryview, like: Array) -> Array:
    """Return the block that `compress` made a frame of. It has the shape and the type of `like`."""
    import zstandard

    planes = np.frombuffer(zstandard.decompress(frame), np.uint8).reshape(-1, like.size)
    numbers = planes[-1].astype(f"<u{like.itemsize}")
    for plane in planes[:-1][::-1]:
        numbers <<= 8
        numbers |= plane
    return numbers.view(like.dtype).reshape(like.shape)
