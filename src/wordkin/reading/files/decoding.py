"""Decodes an open file into UTF-8 blocks or lines, with every line end turned into LF."""

import codecs
import io
from collections.abc import Iterable, Iterator

import numpy as np

from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.files.inputs import BadInputError, EncodingError, Input
from wordkin.reading.files.opening import READ_ERRORS, read_some

BOM = codecs.BOM_UTF8


class _DamageError(Exception):
    """A file cannot be read further. The layer that counts lines adds the place."""


def is_utf8(options: ReadingOptions) -> bool:
    return codecs.lookup(options.encoding).name in ("utf-8", "utf-8-sig")


def shows_utf8(head: bytes) -> bool:
    """Tell whether bytes are valid UTF-8 and not plain ASCII. Other encodings hardly ever pass."""
    try:
        return not codecs.utf_8_decode(head)[0].isascii()
    except UnicodeDecodeError:
        return False


def to_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return without_surrogates(text).encode()


def without_surrogates(text: str) -> str:
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def unify_line_ends(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def line_count(text: bytes) -> int:
    """Count the line ends. On long text NumPy is several times as fast as `bytes.count`."""
    if len(text) < 1 << 14:
        return text.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def text_blocks(source: Input) -> Iterator[bytes]:
    """Yield the file as valid UTF-8, in blocks that may end between any two characters."""
    line = source.file.first_line
    try:
        for block in _with_lf(_decoded(source)):
            yield block
            line += line_count(block)
    except (_DamageError, UnicodeError) as error:
        raise _located(source, line, error) from error


def raw_blocks(source: Input) -> Iterator[bytes]:
    """Yield the file's bytes undecoded, for a parser that decodes them itself."""
    line = source.file.first_line
    try:
        for block in _read(source):
            yield block
            line += line_count(block)
    except _DamageError as error:
        raise _located(source, line, error) from error


def line_blocks(source: Input) -> Iterator[tuple[int, bytes]]:
    """Yield blocks of whole lines, each with its first line's number. The caller checks strict UTF-8."""
    as_is = is_utf8(source.options) and source.options.encoding_errors == "strict"
    number = source.file.first_line
    unfinished = bytearray()
    try:
        for block in _with_lf(_refusing_nuls(source, _read(source)) if as_is else _decoded(source)):
            if len(unfinished) + (block.find(b"\n") + 1 or len(block)) > limits.MAX_RECORD_BYTES:
                raise too_large(source, number)
            if end := block.rfind(b"\n") + 1:
                yield number, b"".join((unfinished, memoryview(block)[:end]))
                number += line_count(block)
                unfinished.clear()
            unfinished += memoryview(block)[end:]
    except (_DamageError, UnicodeError) as error:
        raise _located(source, number, error) from error
    if unfinished:
        yield number, bytes(unfinished)


def byte_lines(source: Input) -> Iterator[tuple[int, bytes]]:
    """Yield each line's number and its bytes, LF included."""
    for first, block in line_blocks(source):
        yield from enumerate(io.BytesIO(block), first)


def text_lines(source: Input) -> Iterator[tuple[int, str]]:
    """Yield each line's number and its text, without the byte-order marks that `cat` leaves in a file."""
    for number, line in byte_lines(source):
        try:
            yield number, line.decode().lstrip("\ufeff")
        except UnicodeDecodeError as error:
            raise source.encoding_error(number) from error


def too_large(source: Input, line: int) -> BadInputError:
    return source.error(
        line,
        f"a record is larger than the limit of {limits.MAX_RECORD_BYTES >> 20} MiB",
        "Check the format (--input-format), or save so long a text as a plain text file.",
    )


def _read(source: Input) -> Iterator[bytes]:
    file = source.file
    position = file.start
    while size := limits.BLOCK_BYTES if file.end is None else min(limits.BLOCK_BYTES, file.end - position):
        try:
            block = read_some(source.stream, size)
        except READ_ERRORS as error:
            raise _DamageError(error) from error
        if not block:
            return
        position += len(block)
        yield block


def _decoded(source: Input) -> Iterator[bytes]:
    blocks = _read(source) if is_utf8(source.options) else _noting_utf8(source, _read(source))
    return _refusing_nuls(source, _transcoded(blocks, source.options))


def _noting_utf8(source: Input, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield block
        if not block.isascii():
            if shows_utf8(block):
                reason = "UTF-8 files garbled by --encoding (--fallback-encoding in its place spares them)"
                source.notes.add(reason, source.file.name or source.file.label)
            break
    yield from blocks


def _transcoded(blocks: Iterable[bytes], options: ReadingOptions) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(options.encoding)(options.encoding_errors)
    as_is = is_utf8(options) and options.encoding_errors == "strict"
    for block in blocks:
        if not as_is:
            yield to_utf8(decoder.decode(block))
        elif block.isascii() and not decoder.getstate()[0]:
            yield block
        else:  # only checked, less any character that is cut off
            block = decoder.getstate()[0] + block
            end = codecs.utf_8_decode(block)[1]
            decoder.setstate((block[end:], 0))
            yield block[:end]
    yield to_utf8(decoder.decode(b"", final=True))


def _refusing_nuls(source: Input, blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Pass the blocks on, unless they look like UTF-16, which for English is valid UTF-8."""
    first = next(blocks, b"")
    head = first[:4096]
    if not source.file.start and head.count(b"\0") > max(1, len(head) // 20):
        raise EncodingError(
            f"{source.place(1)}: the bytes are not {source.options.encoding.upper()} text. If the file is "
            "UTF-16, pass --encoding utf-16 (utf-16-le without a byte-order mark), or --fallback-encoding if "
            "other files are not; --encoding-errors cannot mend it. If it is not text, leave it out with "
            "--exclude."
        )
    yield first.removeprefix(BOM)
    yield from blocks


def _with_lf(blocks: Iterable[bytes]) -> Iterator[bytes]:
    after_cr = False
    for block in filter(None, blocks):
        text = unify_line_ends(block.removeprefix(b"\n") if after_cr else block)
        after_cr = block.endswith(b"\r")
        if text:
            yield text


def _located(source: Input, line: int, error: Exception) -> BadInputError:
    if isinstance(error, _DamageError):
        return source.error(line, f"the file is damaged or cut short ({error})")
    if isinstance(error, UnicodeDecodeError):
        line += unify_line_ends(error.object[: error.start]).count(b"\n")
    return source.encoding_error(line)
