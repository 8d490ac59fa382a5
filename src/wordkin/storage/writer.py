"""One writer at a time: the lock, the commit and the clean-up."""

import os
import shutil
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from wordkin.errors import WordkinError
from wordkin.storage.files import SCRATCH, StoredFile, partial_path
from wordkin.storage.manifest import FILE_NAME, MANIFEST, MARKER, Manifest, encode_manifest, read_manifest

_LOCK = "wordkin.flock"


class ResumableError(WordkinError):
    """A failure that says nothing against the finished parts, which are therefore kept."""


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_files(folder: Path, files: Iterable[StoredFile]) -> None:
    for stored in files:
        _sync(folder / stored.name)


def discard(folder: Path, files: Iterable[StoredFile]) -> None:
    """Free scratch space early."""
    for stored in files:
        with suppress(OSError):
            (folder / stored.name).unlink()


@dataclass(frozen=True)
class Writer:
    folder: Path
    previous: Manifest | None

    def commit(self, manifest: Manifest) -> None:
        committed = set(self.previous.files()) if self.previous else set()
        sync_files(self.folder, set(manifest.files()) - committed)
        partial = partial_path(self.folder / SCRATCH)
        partial.write_bytes(encode_manifest(manifest))
        _sync(partial)
        _sync(self.folder)
        partial.replace(self.folder / MANIFEST)
        _sync(self.folder)


def _sweep(folder: Path) -> None:
    """Delete wordkin's own files that the manifest on disk does not list."""
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)
    # Behind a manifest that cannot be read, any file may still be wanted. Windows refuses mapped files.
    with suppress(WordkinError, OSError):
        listed = read_manifest(folder).files() if (folder / MANIFEST).exists() else ()
        wanted = {stored.name for stored in listed}
        for path in folder.iterdir():
            if FILE_NAME.fullmatch(path.name) and path.name not in wanted:
                with suppress(OSError):
                    path.unlink()


def _check_target(folder: Path, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise WordkinError(f"{folder} is a file. Give --out a new or empty folder.")
    if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        try:
            read_manifest(folder)
        except WordkinError:
            raise WordkinError(
                f"{folder} holds files that are not a wordkin index. Give --out a new or empty folder."
            ) from None
    if (folder / MANIFEST).exists() and not overwrite:
        raise WordkinError(
            f"{folder} already holds an index. Replace it with --overwrite, or extend it with: wordkin add"
        )


@contextmanager
def _locked(folder: Path, task: str) -> Iterator[None]:
    marker = folder / MARKER
    marker.touch()
    lock = filelock.FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        holder = marker.read_text(encoding="utf-8", errors="replace") or "another process"
        raise ResumableError(f"{folder} is being written by {holder}. Try again when it ends.") from None
    try:
        since = time.strftime("%Y-%m-%d %H:%M:%S")
        holder = f"'{task}' (process {os.getpid()} on {socket.gethostname()}, since {since})"
        with suppress(OSError):  # a full disk must not keep this writer from cleaning up
            marker.write_text(holder, encoding="utf-8")
        yield
    finally:
        with suppress(OSError):
            os.truncate(marker, 0)
        lock.release()


@contextmanager
def writing(folder: Path, task: str, create: bool = False, overwrite: bool = False) -> Iterator[Writer]:
    """Hold the lock on an index, and clean up afterwards.

    After bad input or a full disk, all is left as it was found. After an interruption, the finished
    parts stay for the next run to resume from.
    """
    made = list[Path]()
    try:
        if create:
            _check_target(folder, overwrite)
            made = [path for path in (folder, *folder.parents) if not path.exists()]
            folder.mkdir(parents=True, exist_ok=True)
        else:
            read_manifest(folder)
        with _locked(folder, task):
            if create:
                _check_target(folder, overwrite)  # another build may have committed meanwhile
            try:
                (folder / SCRATCH).mkdir(exist_ok=True)
                yield Writer(folder, None if create else read_manifest(folder))
            except (WordkinError, OSError) as error:
                if not isinstance(error, ResumableError) or not any((folder / SCRATCH).iterdir()):
                    _sweep(folder)
                    _withdraw(folder, made)
                raise
            _sweep(folder)
    except OSError as error:
        raise WordkinError(
            f"Cannot write {folder}: {error.strerror or error}. Nothing committed was lost. "
            "Check free space and permissions, then run the command again."
        ) from error


def _withdraw(folder: Path, made: list[Path]) -> None:
    """Remove the traces of a first build that failed."""
    if not (folder / MANIFEST).exists():
        with suppress(OSError):
            (folder / _LOCK).unlink(missing_ok=True)
            (folder / MARKER).unlink()
            for path in made:
                path.rmdir()
