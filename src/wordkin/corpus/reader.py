"""Hands out the latest snapshot of an index folder, while writers come and go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from wordkin.corpus.snapshot import Snapshot
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.migration import migrate
from wordkin.storage.files import DamagedIndexError
from wordkin.storage.manifest import MANIFEST, read_manifest

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@contextmanager
def _naming_unreadable(index: Index) -> Iterator[None]:
    """Turn the system's refusal to read one of the index's files into a message."""
    try:
        yield
    except OSError as error:
        if str(error.filename) not in {str(index.folder / stored.name) for stored in index.manifest.files()}:
            raise
        raise WordkinError(f"Cannot read {error.filename}: {error.strerror}.") from error


class IndexReader:
    """Threads may share a reader. A `resident` one is for a server, and can hold the text in memory."""

    def __init__(self, folder: Path, resident: bool = False) -> None:
        self.folder, self._resident = folder, resident
        self.reload()

    def _manifest_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = (self.folder / MANIFEST).stat()
        except (OSError, ValueError):
            return None  # reading the manifest then says why
        return status.st_ino, status.st_mtime_ns, status.st_size

    def reload(self) -> None:
        """Open the latest commit. An index of an earlier format is converted first."""
        stamp, home = self._manifest_stamp(), migrate(self.folder)
        manifest = read_manifest(home)
        if self._resident:
            from wordkin.lookup.resident import ResidentIndex

            index: Index = ResidentIndex(home, manifest)
        else:
            index = Index(home, manifest)
        index.location = self.folder
        self._latest = stamp, Snapshot(index)

    def snapshot(self) -> Snapshot:
        """Return the latest commit. It is the same object until the next one."""
        if self._latest[0] != self._manifest_stamp():
            self.reload()
        return self._latest[1]

    def run(
        self,
        query: Callable[Concatenate[Snapshot, Arguments], Answer],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Answer:
        """Run a query on the latest snapshot, and again on a newer one if a writer deletes its files."""
        return next(self.run_batch(lambda at, _: iter([query(at, *arguments, **keywords)]), [None]))

    def run_batch(
        self, query: Callable[[Snapshot, list[Item]], Iterator[Answer]], items: list[Item]
    ) -> Iterator[Answer]:
        """As `run`, for a query that yields an answer for each item. A retry takes those that are left."""
        answered = 0
        while True:
            snapshot = self.snapshot()
            try:
                with _naming_unreadable(snapshot.index):
                    for answer in query(snapshot, items[answered:]):
                        answered += 1
                        yield answer
                return
            except DamagedIndexError:
                self.reload()
                if self._latest[1].index.manifest == snapshot.index.manifest:
                    raise
