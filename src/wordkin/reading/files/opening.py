"""Opening a file, a zip member or standard input, through its decompressor."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.file_types import compression_of
from wordkin.reading.files.inputs import GO_ON, STDIN, BadInputError, Input, InputFile
from wordkin.reading.limits import BLOCK_BYTES
from wordkin.reading.notes import Notes

# What a damaged file raises. zipfile uses RuntimeError for passwords and methods that it lacks.
READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_MAGIC = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9])|(?P<xz>\xfd7zXZ)|(?P<zst>\x28\xb5\x2f\xfd)|(?P<zip>PK\x03\x04)"
)


@contextmanager
def open_input(
    file: InputFile, options: ReadingOptions, notes: Notes, archive: zipfile.ZipFile | None = None
) -> Iterator[Input]:
    """Open and decompress a file. For many members of a zip file, pass the open `archive`."""
    with ExitStack() as stack:
        try:
            stream = _open_bytes(file, archive, stack)
            if file.is_stream:
                stream, compression = _sniff_compression(file, stream)
            else:
                compression = compression_of(file.member or file.path)
            if compression:
                stream = stack.enter_context(_decompress(stream, compression))
        except (*READ_ERRORS, KeyError) as error:
            raise unreadable(file.label, error) from error
        yield Input(
            file, stream, options.with_values(encoding=file.encoding) if file.encoding else options, notes
        )


def open_archive(file: InputFile) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file.path)
    except READ_ERRORS as error:
        raise unreadable(file.label, error) from error


def unreadable(label: str, error: Exception) -> BadInputError:
    return BadInputError(f"{label} cannot be read: {getattr(error, 'strerror', None) or error}. {GO_ON}")


def read_some(stream: IO[bytes], size: int) -> bytes:
    """Read up to `size` bytes. Unlike `read`, this keeps what precedes the damage in a compressed file."""
    return cast(io.BufferedIOBase, stream).read1(size)


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """Return the first bytes of a stream that cannot seek, and a stream that still starts with them."""
    head = stream.read(size)
    return head, io.BufferedReader(_Chunks(chain([head], iter(partial(read_some, stream, BLOCK_BYTES), b""))))


def peeked(source: Input, size: int) -> tuple[bytes, IO[bytes]]:
    try:
        return peek(source.stream, size)
    except READ_ERRORS as error:
        raise unreadable(source.file.label, error) from error


def _open_bytes(file: InputFile, archive: zipfile.ZipFile | None, stack: ExitStack) -> IO[bytes]:
    if file.path == STDIN:
        if not hasattr(sys.stdin, "buffer"):
            raise WordkinError("There is no standard input to read. Name a file or a folder.")
        return sys.stdin.buffer
    if file.member is not None:
        archive = archive or stack.enter_context(open_archive(file))
        return stack.enter_context(archive.open(file.member))
    stream = stack.enter_context(Path(file.path).open("rb"))  # noqa: SIM115
    if file.start and file.format != "parquet":
        stream.seek(file.start)
    return stream


def _sniff_compression(file: InputFile, stream: IO[bytes]) -> tuple[IO[bytes], str | None]:
    head, stream = peek(stream, 8)
    magic = _MAGIC.match(head)
    if magic and magic.lastgroup == "zip":
        raise WordkinError(f"{file.label} is a zip file, which cannot be read from a pipe. Give its path.")
    return stream, magic.lastgroup if magic else None


def _decompress(stream: IO[bytes], compression: str) -> IO[bytes]:
    if compression == "gz":
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if compression == "bz2":
        return bz2.BZ2File(stream)
    if compression == "xz":
        return lzma.LZMAFile(stream)
    return io.BufferedReader(_Chunks(_zstd_chunks(stream)))


def _zstd_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Decompress frame by frame. zstandard's own reader would take a truncated file for a whole one."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=1 << 31)
    frame = None
    data = b""
    # Small reads bound the output of one call.
    while data := data or stream.read(2048):
        frame = frame or decompressor.decompressobj()
        try:
            yield frame.decompress(data)
        except zstandard.ZstdError as error:
            raise OSError(str(error)) from error
        data = b""
        if frame.eof:
            data, frame = frame.unused_data, None
    if frame is not None:
        raise EOFError("Compressed file ended before the end of its last frame")


class _Chunks(io.RawIOBase):
    """Byte strings as a stream."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._rest:
            chunk = next(self._chunks, None)
            if chunk is None:
                return 0
            self._rest = memoryview(chunk)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
