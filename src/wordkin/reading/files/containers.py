"""What the readers of binary files share: a file that can seek, the limits, and a library's errors."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.file_types import compression_of
from wordkin.reading.files.inputs import GO_ON, BadInputError, Input

XML_PARTS = (".xml", ".rels", ".opf")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def past_limit(source: Input, what: str, limit: int) -> BadInputError:
    return BadInputError(
        f"{source.file.label}: {what} is larger than the limit of {limit >> 20} MiB. "
        f"Split the file, or save it as text. {GO_ON}"
    )


@contextmanager
def reading_as(source: Input, kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with errors of every class."""
    try:
        yield
    except WordkinError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise BadInputError(f"{source.file.label} cannot be read as {kind} ({cause}). {GO_ON}") from error


@contextmanager
def seekable(source: Input, limit: int | None = None) -> Iterator[IO[bytes]]:
    """These files are read from their end, which a pipe or a compressed file cannot seek to cheaply."""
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
def checked_package(source: Input, xml_limit: int = 0) -> Iterator[IO[bytes]]:
    """A Word, Excel or EPUB file, once it is known to be within the limits of size and nesting."""
    with seekable(source, limits.MAX_UNPACKED_BYTES) as stream:
        if stream.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise ValueError("it has a password, or is in the format of Office 2003")
        with zipfile.ZipFile(stream) as package:
            members = package.infolist()
            if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
                raise past_limit(source, "its unpacked content", limits.MAX_UNPACKED_BYTES)
            if 0 < xml_limit < sum(m.file_size for m in members if m.filename.endswith(XML_PARTS)):
                raise past_limit(source, "its unpacked text and markup", xml_limit)
            for member in members:
                _check_member(package, member)
        stream.seek(0)
        yield stream


class _NoTree:
    def close(self) -> None:
        """A parser with this target only checks."""


def _check_member(package: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Read it through in blocks: a library would unpack it whole, however false its stated size."""
    from lxml import etree

    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{member.filename} is packed by a method that the format does not allow")
    with package.open(member) as stream:
        if member.filename.endswith(XML_PARTS) and member.file_size:
            parser = etree.XMLParser(target=_NoTree(), resolve_entities=False, no_network=True)
            try:
                etree.parse(stream, parser)
            except etree.XMLSyntaxError as error:  # other faults matter only in a part that gets read
                if "depth" in error.msg:
                    raise ValueError("elements are nested deeper than the limit of 256") from error
        while stream.read(limits.BLOCK_BYTES):
            pass
