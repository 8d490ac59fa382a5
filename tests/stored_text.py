"""All that can be read in an index's files, for tests that look for a word there."""

import re

import zstandard


def readable_bytes(*paths):
    """Return the files' bytes, followed by what each compressed frame in them holds."""
    content = b"".join(path.read_bytes() for path in paths if path.is_file())
    starts = (frame.start() for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), content))
    frames = (
        zstandard.ZstdDecompressor().decompressobj().decompress(memoryview(content)[at:]) for at in starts
    )
    return content + b"".join(frames)
