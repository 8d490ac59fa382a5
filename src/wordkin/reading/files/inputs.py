"""Describes an input file, before and after it is opened, and defines the errors for bad input."""

import os
from collections.abc import Sequence
from typing import IO

from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.file_types import FORMATS
from wordkin.reading.notes import Notes
from wordkin.structs import struct

STDIN = "-"
GO_ON = "Fix it, or go on without it with --skip-bad."


@struct
class InputFile:
    """A file, a member of a zip file or standard input; or a range of a large file."""

    path: str  # absolute, or STDIN
    name: str | None  # the default id; None for a stream
    format: str | None  # None for a stream whose format was not given
    folder: str = ""
    member: str | None = None
    size: int = 0
    mtime_ns: int = 0
    start: int = 0  # in bytes; for Parquet, in row groups
    end: int | None = None  # None: to the end of the file
    first_line: int = 1  # for Parquet, the first row
    open_document: str | None = None  # the id of the document that the previous range left unfinished
    leaves_open: str | None = None  # the next range's `open_document`
    documents_before: int = 0  # in the earlier ranges of vertical text
    encoding: str | None = None  # where --fallback-encoding applies
    in_folder: bool = False  # met in a folder, and not named by the user
    real_path: str = ""  # with links resolved; empty for a stream
    source_path: str = ""  # the name of its source folder, and its path there
    # For TEI: the file of each XInclude, or None for one that is read on its own; and the including corpus.
    includes: "tuple[tuple[str, InputFile | None], ...]" = ()
    corpus: "InputFile | None" = None

    def __repr__(self) -> str:
        return f"InputFile{tuple(vars(self).values())}"

    @property
    def is_stream(self) -> bool:
        return self.name is None

    @property
    def label(self) -> str:
        """How messages name the file."""
        if self.path == STDIN:
            return "standard input"
        return printable_path(self.path) + (f"/{self.member}" if self.member else "")

    def record_id(self, number: int) -> str | None:
        return None if self.name is None else f"{self.name}:{number}"


class BadInputError(WordkinError):
    """The rest of a file cannot be read. --skip-bad goes on with the next file."""


class EncodingError(BadInputError):
    """Bytes that are not text in the given encoding."""


class BadRecordError(WordkinError):
    """One record cannot be used. Holds the cause alone: the reader that catches it knows the place."""


@struct
class Input:
    """An open file with its options and notes. Every reader takes one."""

    file: InputFile
    stream: IO[bytes]  # decompressed, and placed at the start of the range
    options: ReadingOptions
    notes: Notes
    # The metadata that every document inherits, where records may come in bundles. Otherwise None.
    bundling: Sequence[tuple[str, str]] | None = None

    def place(self, number: int) -> str:
        unit = "row" if FORMATS[self.file.format or "text"].binary else "line"
        return f"{self.file.label}, {unit} {number}"

    def error(self, line: int, cause: str, advice: str = GO_ON) -> BadInputError:
        return BadInputError(f"{self.place(line)}: {cause}. {advice}")

    def encoding_error(self, line: int) -> EncodingError:
        advice = "--encoding (such as cp1252 or utf-16)"
        if self.file.encoding:
            advice = "another --fallback-encoding"
        elif not self.file.is_stream:
            advice = "--fallback-encoding (such as cp1252 or utf-16), which unlike --encoding spares the rest"
        return EncodingError(
            f"{self.place(line)}: the bytes are not {self.options.encoding.upper()} text. Name the encoding "
            f"with {advice}, or pass --encoding-errors replace."
        )

    def reject(self, line: int, cause: str, unit: str = "records") -> None:
        """Stop at a bad record, or under --skip-bad count it."""
        if not self.options.skip_bad:
            raise self.error(line, cause) from None
        self.notes.add(f"bad {unit} skipped", f"{self.place(line)}: {cause}")


def printable_path(path: str | os.PathLike[str]) -> str:
    """Return a path as valid Unicode. Undecodable bytes become escapes, so names stay distinct."""
    if isinstance(path, str) and path.isascii():
        return path
    try:
        raw = os.fsencode(path)
    except UnicodeEncodeError:
        raw = os.fspath(path).encode("utf-8", "replace")
    return raw.decode("utf-8", "backslashreplace")
