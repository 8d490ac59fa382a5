"""An index's files as bytes: all that can be read in them, and damage to them."""

import random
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


def each_byte_changed(folder, changes=5):
    """Flip a bit in each of some equal parts of every array file in turn, and yield that file meanwhile."""
    generator = random.Random(0)
    for path in sorted(folder.glob("*.wk")):
        content = path.read_bytes()
        for part in range(changes):
            changed = bytearray(content)
            changed[int((part + generator.random()) / changes * len(content))] ^= 1 << generator.randrange(8)
            # A new file, since an index that is still open has the old one mapped.
            path.unlink()
            path.write_bytes(changed)
            yield path
        path.unlink()
        path.write_bytes(content)
