"""Files in the user's own folders: replaced all at once, and changed by one writer at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

import xxhash

from wordkin.errors import WordkinError
from wordkin.storage.files import rename
from wordkin.storage.temporary_files import open_partial, temporary_name

Content = TypeVar("Content")


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[BinaryIO]]:
    """Files to write. They take the place of `paths` only once all of them are whole and on disk."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise WordkinError(f"{path} is a folder or a device. Give the name of a file.")
    finals = [path.resolve() for path in paths]  # a symbolic link stays one
    partials = list(map(temporary_name, finals))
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


class UserFile(Generic[Content]):
    """A file that wordkin and its user both edit. It is parsed again only once it has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: tuple[object, Content] | None = None

    def _parse(self) -> Content:
        raise NotImplementedError

    def stamp(self) -> object:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise WordkinError(f"Cannot read {self.path}: {error.strerror}. Check the path.") from None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def content(self) -> Content:
        stamp, seen = self.stamp(), self._seen
        if seen is None or seen[0] != stamp:
            seen = self._seen = stamp, self._parse()
        return seen[1]

    def locked(self) -> AbstractContextManager[object]:
        """Hold off other writers. The lock is not beside the file, where version control would see it."""
        import filelock

        name = xxhash.xxh3_64_hexdigest(bytes(self.path.resolve()))
        return filelock.FileLock(Path(tempfile.gettempdir()) / f"wordkin-{name}.lock", mode=0o666)

    def write(self, content: bytes) -> None:
        with replacing([self.path]) as (file,):
            file.write(content)
        self._seen = None
