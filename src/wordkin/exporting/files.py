"""Reads the small text files that users edit, and replaces files all at once."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from wordkin.errors import UsageError, WordkinError
from wordkin.storage.files import rename
from wordkin.storage.partials import beside, open_partial

MAX_BYTES = 32 << 20
WordList = str | PathLike[str] | Iterable[str]


def read_text(path: Path) -> str:
    """With its line ends and byte-order mark as they are."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise WordkinError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise WordkinError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:  # UTF-16 of English is valid UTF-8
            return data.decode()
    raise WordkinError(f"{path} is not UTF-8 text. Save it again as text or CSV, in UTF-8.")


def strings(words: object, option: str) -> tuple[str, ...]:
    listed = tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
    if not all(isinstance(word, str) for word in listed):
        raise UsageError(f"{option} takes words as text, not {words!r}.")
    return listed


def read_words(source: WordList, option: str) -> tuple[str, ...]:
    """A file has one word a line. Comments start with "#" as in Solr's lists, or "|" as in Snowball's."""
    if not isinstance(source, str | PathLike):
        return strings(source, option)
    lines = (
        line.partition("|")[0].strip('\ufeff\x1a \t",;') for line in read_text(Path(source)).splitlines()
    )
    return tuple(line for line in lines if line and not line.startswith("#"))


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[BinaryIO]]:
    """Files to write. They take the place of `paths` only once all of them are whole and on disk."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise WordkinError(f"{path} is a folder or a device. Give the name of a file.")
    finals = [path.resolve() for path in paths]  # a symbolic link stays one
    partials = list(map(beside, finals))
    held = ExitStack()
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(open_partial(partial, held)) for partial in partials]
            yield files
            for file in files:
                file.flush()
                os.fsync(file.fileno())
        for partial, final in zip(partials, finals, strict=True):
            if final.exists():
                shutil.copymode(final, partial)
            rename(partial, final)
    except OSError as error:
        raise WordkinError(
            f"Cannot write {paths[0]}: {error.strerror or error}. "
            "Check the folder, its permissions and its free space, and close the file in other programs."
        ) from error
    finally:
        held.close()
        for partial in partials:
            with suppress(OSError):
                partial.unlink()
