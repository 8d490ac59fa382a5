"""Writes, maps and verifies `.wk` files: named arrays behind a small JSON header."""

import errno
import io
import math
import mmap
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from struct import Struct
from typing import Any

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.structs import struct

MAGIC = b"wordkin\x00"
SUFFIX = ".wk"
PARTIAL_SUFFIX = ".partial"
SCRATCH = "wordkin-scratch"
_PREAMBLE = Struct("<8sQ")
_ALIGNMENT = 64
_RENAME_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # seconds
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_Layout = dict[str, tuple[np.dtype[Any], tuple[int, ...]]]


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
    checksum: str


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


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


def write_arrays(folder: Path, kind: str, arrays: Mapping[str, Array], scratch: bool = False) -> StoredFile:
    """Write a file that is named by its content, so that writing it twice does no harm."""
    layout = {key: (array.dtype, array.shape or (1,)) for key, array in arrays.items()}
    return _write(folder, kind, layout, lambda key: [arrays[key]], scratch)


def concatenate_files(folder: Path, kind: str, parts: Sequence[StoredFile]) -> StoredFile:
    """Join the arrays of the same name from several files, one part at a time."""
    layout: _Layout = {}
    for part in parts:
        for key, array in Arrays(folder, part).items():
            rows = layout[key][1][0] if key in layout else 0
            layout[key] = array.dtype, (rows + len(array), *array.shape[1:])
    return _write(folder, kind, layout, lambda key: (Arrays(folder, part)[key] for part in parts), False)


def _write(
    folder: Path, kind: str, layout: _Layout, chunks: Callable[[str], Iterable[Array]], scratch: bool
) -> StoredFile:
    entries, offset = dict[str, tuple[str, tuple[int, ...], int]](), 0
    for key, (dtype, shape) in layout.items():
        entries[key] = dtype.newbyteorder("<").str, shape, offset
        offset += dtype.itemsize * math.prod(shape)
        offset += len(_padding(offset))
    header = orjson.dumps(entries)
    digest = xxhash.xxh3_128()
    partial = partial_path(folder / SCRATCH)
    with partial.open("wb") as file:

        def append(piece: bytes | memoryview) -> None:
            digest.update(piece)
            file.write(piece)

        append(_PREAMBLE.pack(MAGIC, len(header)) + header)
        for key, (little_endian, _, _) in entries.items():
            append(_padding(file.tell()))
            for chunk in chunks(key):
                append(np.ascontiguousarray(chunk, little_endian).reshape(-1).view(np.uint8).data)
        append(_padding(file.tell()))
        size = file.tell()
    name = f"{SCRATCH + '/' if scratch else ''}{kind}-{digest.hexdigest()}{SUFFIX}"
    stored = StoredFile(name, size, digest.hexdigest())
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
    """Raise unless a file matches its checksum. Kernels check no bounds, so their input goes through this."""
    check_size(folder, stored)
    digest = xxhash.xxh3_128()
    with (folder / stored.name).open("rb", buffering=0) as file:
        while block := file.read(1 << 22):
            digest.update(block)
    if digest.hexdigest() != stored.checksum:
        raise DamagedIndexError(folder / stored.name, "does not match its checksum")


def is_intact(folder: Path, stored: StoredFile) -> bool:
    try:
        verify(folder, stored)
    except DamagedIndexError:
        return False
    return True


class Arrays(Mapping[str, Array]):
    """The read-only arrays of one mapped file, which stays open while any of them is alive."""

    def __init__(self, folder: Path, stored: StoredFile) -> None:
        try:
            # Without pathlib and a buffer, since a query may open a thousand files.
            with io.FileIO(f"{folder}{os.sep}{stored.name}") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (FileNotFoundError, ValueError):  # gone or empty
            check_size(folder, stored)
            raise
        if len(self._map) != stored.size:
            raise _wrong_size(folder, stored, len(self._map))
        magic, length = _PREAMBLE.unpack_from(self._map)
        end = _PREAMBLE.size + length
        if magic != MAGIC or end > stored.size:
            raise DamagedIndexError(folder / stored.name, "has a broken header")
        self._entries = orjson.loads(self._map[_PREAMBLE.size : end])
        self._body = end + len(_padding(end))
        self._opened: dict[str, Array] = {}

    def __getitem__(self, key: str) -> Array:
        array = self._opened.get(key)
        if array is None:
            dtype, shape, offset = self._entries[key]
            if np.dtype(dtype).kind not in "biuf":
                raise ValueError(f"array {key!r} is not numeric")
            array = self._opened[key] = np.ndarray(shape, dtype, self._map, self._body + offset)
        return array

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


@lru_cache(maxsize=1 << 16)
def _verify_state(folder: Path, stored: StoredFile, changed: int) -> None:
    verify(folder, stored)


def verify_once(folder: Path, stored: StoredFile) -> None:
    """Verify a file, unless this process has done so since it last changed."""
    check_size(folder, stored)
    _verify_state(folder, stored, (folder / stored.name).stat().st_ctime_ns)


def open_verified(folder: Path, stored: StoredFile) -> Arrays:
    verify_once(folder, stored)
    return Arrays(folder, stored)
