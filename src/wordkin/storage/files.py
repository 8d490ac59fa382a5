"""Writes, maps and verifies `.wk` files: named arrays behind a JSON header and their blocks' checksums."""

import errno
import io
import math
import mmap
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from pathlib import Path
from struct import Struct
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.storage.lazy_arrays import (
    CompressedArray,
    LazyArray,
    StoredBlocks,
    ascends,
    block_layout,
    compressed_frames,
)
from wordkin.structs import struct

MAGIC = b"wordkin\x00"
SUFFIX = ".wk"
PARTIAL_SUFFIX = ".partial"
SCRATCH = "wordkin-scratch"
_PREAMBLE = Struct("<8sQQ")  # the magic, the length of the header, and the number of blocks
_ALIGNMENT = 64
_RENAME_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # seconds
_CLOCK_TICK = 50_000_000  # nanoseconds within which a file can change again and keep its time
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_Layout = dict[str, tuple[np.dtype[Any], tuple[int, ...]]]
Chunks = Callable[[], Iterable[Array]]  # yields one array piece by piece, as often as it is called


class _Frames(NamedTuple):
    """The compressed blocks of an array."""

    content: Iterable[bytes]
    sizes: list[int]
    ascending: bool


class DamagedIndexError(WordkinError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(path, problem)

    def __str__(self) -> str:
        return (
            f"The index is damaged: {self.args[0]} {self.args[1]}. "
            "Build it again with --overwrite, or restore it: copy the backup to a new folder, and rename "
            "that into place. Copying over its files would crash a program that has them open."
        )


@struct
class StoredFile:
    name: str  # relative to the index folder
    size: int
    checksum: str  # of all that precedes the arrays, which includes the checksums of their blocks


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


def partial_path(folder: Path) -> Path:
    """Return a fresh name in `folder` for a file that is renamed once it is complete."""
    return folder / (os.urandom(8).hex() + PARTIAL_SUFFIX)


def rename(source: Path, target: Path) -> None:
    """Replace a file atomically, with retries: on Windows a virus scanner may hold it for a moment."""
    for pause in _RENAME_PAUSES:
        try:
            source.replace(target)
        except OSError as error:
            if error.errno in (*NO_ROOM, errno.ENOENT):
                raise
            time.sleep(pause)
        else:
            return
    source.replace(target)


def write_arrays(
    folder: Path,
    kind: str,
    arrays: Mapping[str, Array],
    scratch: bool = False,
    compressed: Collection[str] = (),
) -> StoredFile:
    """Write a file that is named by its content, so that writing it twice does no harm.

    The arrays named in `compressed` are read like the others, but take time and memory once they are read.
    """
    layout = {key: (array.dtype, array.shape or (1,)) for key, array in arrays.items()}
    frames = {}
    for key in arrays.keys() & compressed:
        ascending = ascends([arrays[key]])
        content = list(compressed_frames([arrays[key]], ascending))
        frames[key] = _Frames(content, list(map(len, content)), ascending)
    return _write(folder, kind, layout, lambda key: [arrays[key]], frames, scratch)


def write_chunks(
    folder: Path, kind: str, arrays: Mapping[str, Chunks], compressed: Collection[str]
) -> StoredFile:
    """Write what `write_arrays` would, of flat arrays that need not fit in memory."""
    layout: _Layout = {
        key: (next(iter(chunks())).dtype, (sum(map(len, chunks())),)) for key, chunks in arrays.items()
    }
    frames, path = {}, partial_path(folder / SCRATCH)
    # The header needs the sizes of the compressed blocks, so those wait in a file.
    with path.open("w+b") as waiting:
        for key in filter(compressed.__contains__, arrays):
            ascending = ascends(arrays[key]())
            sizes = list(map(waiting.write, compressed_frames(arrays[key](), ascending)))
            frames[key] = _Frames(map(waiting.read, sizes), sizes, ascending)
        waiting.seek(0)
        stored = _write(folder, kind, layout, lambda key: arrays[key](), frames, False)
    path.unlink()
    return stored


def concatenate_files(folder: Path, kind: str, parts: Sequence[StoredFile]) -> StoredFile:
    """Join the arrays of the same name from several files, one part at a time."""
    layout: _Layout = {}
    for part in parts:
        arrays = Arrays(folder, part)
        for key in arrays:
            array = arrays.lazy(key)
            rows = layout[key][1][0] if key in layout else 0
            layout[key] = array.dtype, (rows + len(array), *array.shape[1:])
    return _write(folder, kind, layout, lambda key: (Arrays(folder, part)[key] for part in parts), {}, False)


def _write_blocks(file: BinaryIO, chunks: Iterable[memoryview], sizes: Iterator[int]) -> list[int]:
    """Write one array, and return the checksums of its blocks. The last block includes the padding."""
    digests, room = [], 0
    for rest in chunks:
        file.write(rest)
        while rest:
            if not room:
                digests.append(xxhash.xxh3_64())
                room = next(sizes)
            piece, rest = rest[:room], rest[room:]
            digests[-1].update(piece)
            room -= len(piece)
    if padding := _padding(file.tell()):
        file.write(padding)
        digests[-1].update(padding)
    return [digest.intdigest() for digest in digests]


def _bytes_of(chunks: Iterable[Array], dtype: str) -> Iterator[memoryview]:
    return (np.ascontiguousarray(chunk, dtype).reshape(-1).view(np.uint8).data for chunk in chunks)


def _write(
    folder: Path,
    kind: str,
    layout: _Layout,
    chunks: Callable[[str], Iterable[Array]],
    frames: Mapping[str, _Frames],
    scratch: bool,
) -> StoredFile:
    entries, offset, blocks = dict[str, list[Any]](), 0, 0
    contents: list[tuple[Iterable[memoryview], Iterator[int]]] = []
    for key, (dtype, shape) in layout.items():
        entries[key] = [dtype.newbyteorder("<").str, shape, offset, blocks]
        _, block_bytes, count = block_layout(dtype, shape)
        if key in frames:
            compressed, sizes, ascending = frames[key]
            borders = [0, *accumulate(sizes)]
            entries[key] += [borders, ascending]
            contents.append((map(memoryview, compressed), iter(sizes)))
            offset += _aligned(borders[-1])
        else:
            contents.append((_bytes_of(chunks(key), entries[key][0]), repeat(block_bytes)))
            offset += _aligned(dtype.itemsize * math.prod(shape))
        blocks += count
    header = orjson.dumps(entries)
    head = _PREAMBLE.pack(MAGIC, len(header), blocks) + header
    head += _padding(len(head))
    partial = partial_path(folder / SCRATCH)
    with partial.open("wb") as file:
        size = file.seek(_aligned(len(head) + 8 * blocks)) + offset
        checksums = [checksum for content in contents for checksum in _write_blocks(file, *content)]
        head += np.array(checksums, "<u8").tobytes()
        head += _padding(len(head))
        file.seek(0)
        file.write(head)
    checksum = xxhash.xxh3_128_hexdigest(head)
    name = f"{SCRATCH + '/' if scratch else ''}{kind}-{checksum}{SUFFIX}"
    stored = StoredFile(name, size, checksum)
    if is_intact(folder, stored):
        partial.unlink()
    else:
        rename(partial, folder / name)
    return stored


def _wrong_size(folder: Path, stored: StoredFile, size: int) -> DamagedIndexError:
    return DamagedIndexError(folder / stored.name, f"has {size:,} bytes instead of {stored.size:,}")


def check_size(folder: Path, stored: StoredFile) -> None:
    path = folder / stored.name
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        raise DamagedIndexError(path, "is missing") from None
    if size != stored.size:
        raise _wrong_size(folder, stored, size)


def verify(folder: Path, stored: StoredFile) -> None:
    """Read a whole file afresh, and raise unless it matches its checksums."""
    for key in Arrays(folder, stored):
        Arrays(folder, stored, afresh=True)[key]  # each array is unmapped before the next is read


def is_intact(folder: Path, stored: StoredFile) -> bool:
    try:
        verify(folder, stored)
    except DamagedIndexError:
        return False
    return True


@lru_cache(maxsize=1 << 14)
def _verified_blocks(path: str, changed: int) -> dict[str, bytearray]:
    """Return the record of which blocks of each array this process has verified since the file changed."""
    return {}


class Arrays(Mapping[str, Array]):
    """The read-only arrays of one mapped file, which stays open while any of them is alive.

    No byte leaves it unverified: `arrays[key]` verifies a whole array, and `arrays.lazy(key)` what is read.
    """

    def __init__(self, folder: Path, stored: StoredFile, afresh: bool = False) -> None:
        path = f"{folder}{os.sep}{stored.name}"  # without pathlib, since a query may open a thousand files
        try:
            with io.FileIO(path) as file:
                changed = os.fstat(file.fileno()).st_ctime_ns
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except FileNotFoundError:
            raise DamagedIndexError(folder / stored.name, "is missing") from None
        except ValueError:  # an empty file cannot be mapped
            raise _wrong_size(folder, stored, 0) from None
        if len(self._map) != stored.size:
            raise _wrong_size(folder, stored, len(self._map))
        self._damaged = lambda: DamagedIndexError(folder / stored.name, "does not match its checksum")
        self._bytes = memoryview(self._map)
        _, length, blocks = _PREAMBLE.unpack_from(self._map)
        table = _aligned(_PREAMBLE.size + length)
        self._body = _aligned(table + 8 * blocks)
        if xxhash.xxh3_128_hexdigest(self._bytes[: self._body]) != stored.checksum:
            raise self._damaged()
        self._entries = orjson.loads(self._bytes[_PREAMBLE.size : _PREAMBLE.size + length])
        self._checksums = np.ndarray(blocks, "<u8", self._map, table)
        settled = not afresh and time.time_ns() - changed > _CLOCK_TICK
        self._verified = _verified_blocks(path, changed) if settled else {}
        self._lazy: dict[str, LazyArray] = {}
        self._whole: dict[str, Array] = {}

    def _open(self, key: str) -> LazyArray:
        dtype, shape, offset, first, *compression = self._entries[key]
        if np.dtype(dtype).kind not in "biuf":
            raise ValueError(f"array {key!r} is not numeric")
        start = self._body + offset

        def blocks(size: int, borders: range | list[int]) -> StoredBlocks:
            content = self._bytes[start : _aligned(start + size)]
            return StoredBlocks(content, borders, self._checksums[first:], self._damaged)

        if compression:
            (*borders, size), ascending = compression
            return CompressedArray(np.empty(shape, dtype), blocks(size, borders), size, ascending)
        values = np.ndarray(shape, dtype, self._map, start)
        starts = range(0, values.nbytes, max(block_layout(values.dtype, shape)[1], 1))
        array = LazyArray(values, blocks(values.nbytes, starts), self._verified.get(key))
        self._verified[key] = array.ready
        return array

    def lazy(self, key: str) -> LazyArray:
        """Return a view for reading a few rows of a large array."""
        array = self._lazy.get(key)
        if array is None:
            array = self._lazy[key] = self._open(key)
        return array

    def __getitem__(self, key: str) -> Array:
        array = self._whole.get(key)
        if array is None:
            array = self._whole[key] = self.lazy(key).whole()
        return array

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
