"""Temporary files for replacing a user's own file atomically. A killed writer's are deleted by the next."""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

_PATTERN = f".wordkin-{'[0-9a-f]' * 16}.partial"
_SECONDS_TO_LOCK = 0.05


def temporary_name(path: Path) -> Path:
    """Return a fresh temporary name in the same folder as `path`."""
    return path.with_name(f".wordkin-{os.urandom(8).hex()}.partial")


def _claim(path: Path, held: ExitStack) -> None:
    """Lock a file until `held` closes, or raise OSError. Windows itself refuses to delete an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(held.enter_context(path.open("r+b")), fcntl.LOCK_EX | fcntl.LOCK_NB)


def _is_new(path: Path) -> bool:
    """Tell whether a file is so new that its writer may not have locked it yet."""
    status = path.stat()
    return not status.st_size and abs(time.time() - status.st_mtime) < _SECONDS_TO_LOCK


def open_partial(path: Path, held: ExitStack) -> BinaryIO:
    """Create a temporary file, locked until `held` closes, and delete abandoned ones beside it."""
    for other in path.parent.glob(_PATTERN):
        with suppress(OSError), ExitStack() as claim:
            if other.is_file() and not _is_new(other):
                _claim(other, claim)
                other.unlink()
    file = path.open("xb")
    with suppress(OSError):  # where there are no locks, nobody else gets one either
        _claim(path, held)
    return file
