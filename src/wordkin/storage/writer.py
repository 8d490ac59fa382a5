"""Writing to an index: the lock that admits one writer, the commit, and the clean-up."""

import errno
import os
import shutil
import socket
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock
import xxhash

from wordkin.errors import RAISED_BY_SOURCES, WordkinError
from wordkin.storage.files import NO_ROOM, SCRATCH, StoredFile, partial_path, rename
from wordkin.storage.manifest import (
    FILE_NAME,
    MANIFEST,
    MARKER,
    Manifest,
    encode_manifest,
    read_envelope,
    read_manifest,
)
from wordkin.storage.receipts import has_receipts, load_state, save_state

_LOCK = "wordkin.flock"
_HALF_BUILT = "index-of-unfinished-build"
_COMMITTING = "committing"
_READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)
_DELETING_THREADS = 4  # a gigabyte of scratch takes one thread a second


class ResumableError(WordkinError):
    """A failure after which the finished parts are still good, and are kept for the next run."""


class ReadOnlyError(WordkinError):
    """A folder that this user cannot write an index in."""


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Some network file systems offer no more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        _flush(descriptor)
    finally:
        os.close(descriptor)


def sync_files(folder: Path, files: Iterable[StoredFile]) -> None:
    for stored in files:
        _sync(folder / stored.name)


def _delete(path: Path) -> None:
    with suppress(OSError):  # Windows refuses mapped files
        path.unlink()


def discard(folder: Path, files: Iterable[StoredFile]) -> None:
    """Delete scratch files early, to free their space."""
    for stored in files:
        _delete(folder / stored.name)


@dataclass
class Writer:
    """The holder of an index's lock. `previous` is the commit that it builds on."""

    folder: Path
    previous: Manifest | None
    durable: bool = True  # otherwise a power cut may bring back the previous commit, so its files stay

    def commit(self, manifest: Manifest) -> None:
        """Sync the new files, and replace the manifest. A failure comes before that, or not at all."""
        committed = set(self.previous.files()) if self.previous else set()
        sync_files(self.folder, set(manifest.files()) - committed)
        partial = partial_path(self.folder / SCRATCH)
        partial.write_bytes(encoded := encode_manifest(manifest))
        _sync(partial)
        _sync(self.folder)
        save_state(self.folder, _COMMITTING, xxhash.xxh3_128_hexdigest(encoded))
        rename(partial, self.folder / MANIFEST)
        try:
            _sync(self.folder)
        except OSError as error:
            self.durable = False
            warnings.warn(f"{self.folder} is written, but a power cut could undo that: {error}", stacklevel=1)

    @property
    def is_first_build(self) -> bool:
        return not (self.folder / MANIFEST).exists() or _is_half_built(self.folder)

    def commit_half(self, manifest: Manifest) -> None:
        """Commit a first build without its thesaurus, so that the same command can still finish it."""
        save_state(self.folder, _HALF_BUILT, manifest.corpus_hash)
        self.commit(manifest)


def _unlisted(folder: Path) -> set[Path]:
    """Return wordkin's own files that the manifest on disk does not list."""
    found = set((folder / SCRATCH).glob("*"))
    # Behind a manifest that cannot be read, any file may still be wanted.
    with suppress(WordkinError, OSError):
        wanted = read_envelope(folder).file_names() if (folder / MANIFEST).exists() else set()
        found |= {
            path for path in folder.iterdir() if FILE_NAME.fullmatch(path.name) and path.name not in wanted
        }
    return found


def _sweep(folder: Path, spared: set[Path]) -> None:
    """Delete the unlisted files, except the spared ones."""
    paths = _unlisted(folder) - spared
    notes = {path for path in paths if path.stem == _COMMITTING}
    with ThreadPoolExecutor(_DELETING_THREADS) as threads:
        list(threads.map(_delete, paths - notes))
    # The note of a commit goes last, as it tells the next writer that this sweep was cut short.
    for path in notes:
        _delete(path)
    if not spared:
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)


def _warn_of_old_text(folder: Path) -> None:
    if left := sorted(path.name for path in _unlisted(folder) if path.name.startswith("segment-")):
        warnings.warn(
            f"{folder} still has old files, which may hold removed text: {', '.join(left)}. Close other "
            "programs that have the index open, and delete these. The next write also does.",
            stacklevel=1,
        )


def _finish_sweep(folder: Path) -> None:
    """Finish the clean-up of a writer that was killed after its commit, and may have left removed text."""
    committing = load_state(folder, _COMMITTING)
    if not committing or not (folder / MANIFEST).exists() or _is_half_built(folder):
        return
    if committing == xxhash.xxh3_128_hexdigest((folder / MANIFEST).read_bytes()):
        _sync(folder)
        _sweep(folder, set())


def _is_half_built(folder: Path) -> bool:
    corpus_hash = load_state(folder, _HALF_BUILT)
    if corpus_hash is None or not (folder / MANIFEST).exists():
        return False
    index = read_envelope(folder).index
    return corpus_hash == index["corpus_hash"] and not index["thesauri"]


def _check_target(folder: Path, overwrite: bool) -> None:
    """Refuse to build in a folder that holds other files, or an index without `overwrite`."""
    if folder.exists() and not folder.is_dir():
        raise WordkinError(f"{folder} is a file. Give --out a new or empty folder.")
    if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        try:
            read_envelope(folder)
        except WordkinError:
            raise WordkinError(
                f"{folder} holds files that are not a wordkin index. Give --out a new or empty folder."
            ) from None
    if (folder / MANIFEST).exists() and not overwrite and not _is_half_built(folder):
        raise WordkinError(
            f"{folder} already holds an index. Replace it with --overwrite, or extend it with: wordkin add"
        )


@contextmanager
def _locked(folder: Path, task: str, made: list[Path], wait: bool) -> Iterator[None]:
    if not folder.stat().st_mode & 0o222:  # the system would let root write regardless
        raise PermissionError(errno.EACCES, "It is read-only")
    marker = folder / MARKER
    marker.touch()
    lock = filelock.FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=wait)
    except filelock.Timeout:
        holder = marker.read_text(encoding="utf-8", errors="replace") or "another process"
        raise ResumableError(f"{folder} is being written by {holder}. Try again when it ends.") from None
    except (NotImplementedError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
        if made:
            _withdraw(folder, made)
        raise ReadOnlyError(
            f"The file system of {folder} has no locks, which keep two writers apart. Write the index on a "
            "local disk and move it there, where it can be queried. Or mount that file system with locks."
        ) from error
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


def _explained(folder: Path, error: OSError) -> WordkinError:
    if error.errno in NO_ROOM:
        advice = "Free some space"
    else:
        advice = "Check its permissions, and whether another program holds its files"
    kept = "The finished parts are kept. " if has_receipts(folder) else ""
    return (ReadOnlyError if error.errno in _READ_ONLY else WordkinError)(
        f"Cannot write {folder}: {error.strerror or error}. Nothing committed was lost. "
        f"{kept}{advice}, then run the command again."
    )


def _keeps_parts(error: Exception) -> bool:
    """Tell whether finished parts survive this error. After bad input or a full disk they do not."""
    return isinstance(error, ResumableError) or (isinstance(error, OSError) and error.errno not in NO_ROOM)


@contextmanager
def writing(
    folder: Path, task: str, create: bool = False, overwrite: bool = False, wait: bool = False
) -> Iterator[Writer]:
    """Hold the lock on an index, and clean up afterwards.

    After bad input or a full disk, all is left as it was found, with the parts that an earlier run finished.
    After an interruption or any other failure, this run's parts stay too, for the next to resume from.
    """
    made = list[Path]()
    try:
        if create:
            _check_target(folder, overwrite)
            made = [path for path in (folder, *folder.parents) if not path.exists()]
            folder.mkdir(parents=True, exist_ok=True)
        else:
            read_envelope(folder)
        with _locked(folder, task, made, wait):
            if create:
                _check_target(folder, overwrite)  # another build may have committed meanwhile
            _finish_sweep(folder)
            found = _unlisted(folder)
            try:
                (folder / SCRATCH).mkdir(exist_ok=True)
                yield (writer := Writer(folder, None if create else read_manifest(folder)))
            except (WordkinError, OSError) as error:
                if not (_keeps_parts(error) and (has_receipts(folder) or _is_half_built(folder))):
                    _sweep(folder, found)
                    if not found:
                        _withdraw(folder, made)
                raise
            if writer.durable:
                _sweep(folder, set())
            _warn_of_old_text(folder)
    except OSError as error:
        if RAISED_BY_SOURCES in getattr(error, "__notes__", ()):
            raise
        raise _explained(folder, error) from error


def _withdraw(folder: Path, made: list[Path]) -> None:
    """Remove the traces of a first build that failed."""
    if not (folder / MANIFEST).exists():
        with suppress(OSError):
            (folder / _LOCK).unlink(missing_ok=True)
            (folder / MARKER).unlink()
            for path in made:
                path.rmdir()
