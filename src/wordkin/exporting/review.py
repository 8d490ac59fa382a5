"""Decisions on word pairs, kept in a file. They go by the words' text, so they outlive any rebuild."""

import tempfile
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import partial
from os import PathLike
from pathlib import Path

import filelock
import xxhash

from wordkin.errors import UsageError, WordkinError, check_choice
from wordkin.exporting.files import read_text, replacing
from wordkin.exporting.review_sheet import ACCEPT, REJECT, Pair, ReviewText
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize


def review_path(index: Index, given: str | PathLike[str] | None) -> Path:
    """The default lies beside the index, so that deleting the index deletes no decision."""
    folder = index.folder.absolute()
    return folder.parent / f"{folder.name}.review.tsv" if given is None else Path(given)


class Review:
    """A file that does not exist yet holds no decision. Edits by hand show at the next look."""

    def __init__(self, path: Path, index: Index) -> None:
        self.path = path
        self._normalize = partial(normalize, options=index.options)
        self._seen: tuple[object, Mapping[Pair, str]] = None, {}

    def _sheet(self) -> ReviewText:
        return ReviewText(read_text(self.path) if self.path.exists() else "", str(self.path), self._normalize)

    def decisions(self) -> Mapping[Pair, str]:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise WordkinError(f"Cannot read {self.path}: {error.strerror}. Check the path.") from None
        stamp, seen = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns), self._seen
        if stamp != seen[0]:
            seen = self._seen = stamp, self._sheet().decisions
        return seen[1]

    def _lock(self) -> AbstractContextManager[object]:
        # Not beside the file, where it would turn up in version control.
        name = xxhash.xxh3_64_hexdigest(bytes(self.path.resolve()))
        return filelock.FileLock(Path(tempfile.gettempdir()) / f"wordkin-review-{name}.lock", mode=0o666)

    def decide(self, term: str, neighbor: str, decision: str | None) -> Pair:
        """Record a decision, or withdraw it with None. It is on disk when this returns."""
        if decision is not None:
            check_choice("The decision", decision, (ACCEPT, REJECT))
        first, second = (self._normalize(word.encode(errors="replace").decode()) for word in (term, neighbor))
        if not first or not second or first == second:
            raise UsageError("A decision is about two different words.")
        with self._lock():
            text = self._sheet().text_with((first, second), decision)
            with replacing([self.path]) as (file,):
                file.write(text.encode())
            self._seen = None, {}
        return first, second
