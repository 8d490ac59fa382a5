"""Cuts one-token-per-line text into blocks, and locates the lines and cells of a block with NumPy."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.reading import limits
from wordkin.reading.files.decoding import line_count, text_blocks, too_large
from wordkin.reading.files.inputs import BadInputError, Input
from wordkin.storage.columns import Column
from wordkin.storage.strings import padded
from wordkin.storage.table_kernels import find_bytes

Line = tuple[int, str]


class Block(NamedTuple):
    text: bytes  # whole lines
    first_line: int
    closed: bool  # it ends where the file does, or at one of the endings asked for
    last: bool = False

    def lines(self) -> Iterator[Line]:
        """Yield the numbered lines, without the byte-order marks that `cat` leaves in a file."""
        lines = (line.decode().lstrip("\ufeff") for line in io.BytesIO(self.text))
        return enumerate(lines, self.first_line)


def blocks_of(source: Input, endings: Sequence[re.Pattern[bytes]]) -> Iterator[Block]:
    """Yield a file in blocks. Each ends at a match of one of `endings`, which are tried in order."""
    held, size, line = list[bytes](), 0, source.file.first_line
    enough = limits.TABLE_BYTES
    try:
        for block in text_blocks(source):
            held.append(block)
            if (size := size + len(block)) < enough:
                continue
            text = b"".join(held)
            found = next(filter(None, (ending.match(text) for ending in endings)), None)
            end = found.end() if found else text.rfind(b"\n") + 1
            if (text.find(b"\n") if end else size) > limits.MAX_RECORD_BYTES:
                raise too_large(source, line)
            if end:
                yield Block(whole := text[:end], line, found is not None)
                line += line_count(whole)
            held, size = [text[end:]], size - end
            enough = max(limits.TABLE_BYTES, min(2 * size, size + limits.MAX_RECORD_BYTES // 8))
    except BadInputError:  # --skip-bad keeps a file up to its fault
        if size <= limits.MAX_RECORD_BYTES and (text := b"".join(held).rpartition(b"\n")[0]):
            yield Block(text + b"\n", line, False)
        raise
    text = b"".join(held)
    yield Block(text + b"\n" * (not text.endswith(b"\n")), line, True, True)


class Grid:
    """Where the lines and the cells of a block lie."""

    def __init__(self, block: Block) -> None:
        self.block, self.text = block, padded(block.text)
        self._borders = find_bytes(self.text, ord("\t"), ord("\n")).astype(np.uint32)
        lasts = np.flatnonzero(self.text.take(self._borders) == ord("\n"))
        self._firsts = np.append(0, lasts[:-1] + 1)
        self.widths = lasts - self._firsts + 1
        self.stops = self._borders.take(lasts)
        self.starts = np.append(np.uint32(0), self.stops[:-1] + np.uint32(1))

    def line(self, number: int) -> Line:
        return self.block.first_line + number, self.block.text[
            self.starts[number] : self.stops[number]
        ].decode()

    def spans(self, lines: Array, first: int, last: int | None = None) -> tuple[Array, Array]:
        """Return where a column, or a run of columns, starts and stops in lines that are wide enough."""
        cells = self._firsts.take(lines)
        starts = self._borders.take(cells + (first - 1)) + np.uint32(1) if first else self.starts.take(lines)
        return starts, self._borders.take(cells + (first if last is None else last))

    def column(self, lines: Array, first: int, last: int | None = None) -> Column:
        """Return the values of a column that has few distinct ones."""
        return Column.of_spans(self.text, *self.spans(lines, first, last), 1 << 9)


def before(flags: Array, first: bool = False) -> Array:
    """Shift flags by one, so that each item has the flag of the item before it."""
    return np.append(first, flags[:-1])
