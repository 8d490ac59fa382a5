"""Opens binary files (Word, Excel, EPUB, PDF, Parquet) within the size limits, and words their errors."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.file_types import compression_of
from wordkin.reading.files.inputs import GO_ON, BadInputError, Input

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def past_limit(source: Input, what: str, limit: int) -> BadInputError:
    return BadInputError(
        f"{source.file.label}: {what} is larger than the limit of {limit >> 20} MiB. "
        f"Split the file, or save it as text. {GO_ON}"
    )


@contextmanager
def reading_as(source: Input, kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into a message that names the file."""
    try:
        yield
    except WordkinError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise BadInputError(f"{source.file.label} cannot be read as {kind} ({cause}). {GO_ON}") from error


@contextmanager
def seekable(source: Input, limit: int | None = None) -> Iterator[IO[bytes]]:
    """Give the file as a stream that can seek. A pipe or a compressed file is copied to disk first."""
    file = source.file
    if not (file.is_stream or file.member or compression_of(file.path)):
        yield source.stream
        return
    with tempfile.TemporaryFile() as copy:
        while block := source.stream.read(limits.BLOCK_BYTES):
            copy.write(block)
            if limit and copy.tell() > limit:
                raise past_limit(source, "its unpacked content", limit)
        copy.seek(0)
        yield copy


@contextmanager
def open_package(source: Input, xml_limit: int = 0) -> Iterator[zipfile.ZipFile]:
    """Open a Word, Excel or EPUB file as a zip file. Refuse one that would unpack past the limits."""
    with seekable(source, limits.MAX_UNPACKED_BYTES) as stream:
        if stream.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise ValueError("it has a password, or is in the format of Office 2003")
        with zipfile.ZipFile(stream) as package:
            members = package.infolist()
            if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
                raise past_limit(source, "its unpacked content", limits.MAX_UNPACKED_BYTES)
            if 0 < xml_limit < sum(m.file_size for m in members if m.filename.endswith((".xml", ".rels"))):
                raise past_limit(source, "its unpacked text and markup", xml_limit)
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
            ):
                raise ValueError("it is packed by a method that the format does not allow")
            yield package
