"""Replaces files all at once."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wordkin.errors import WordkinError
from wordkin.storage.files import rename
from wordkin.storage.partials import beside, open_partial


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
