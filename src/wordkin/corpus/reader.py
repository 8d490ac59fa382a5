"""Follows the committed state of an index folder while writers come and go."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.storage.files import DamagedIndexError, verify
from wordkin.storage.manifest import MANIFEST, read_manifest
from wordkin.structs import struct

if TYPE_CHECKING:
    from wordkin.matching.matches import Matches
    from wordkin.similarity.senses.inventory import Inventory
    from wordkin.similarity.thesaurus import Thesaurus

Question = TypeVar("Question")
Answer = TypeVar("Answer")
_Stamp = tuple[int, int, int] | None


@struct
class State:
    """One commit, with the thesauri opened so far."""

    stamp: _Stamp
    index: Index
    _thesauri: "dict[str | None, Thesaurus]" = field(default_factory=dict)
    _inventories: "deque[tuple[object, Inventory]]" = field(default_factory=lambda: deque(maxlen=8))

    def thesaurus(self, name: str | None) -> "Thesaurus":
        from wordkin.similarity.thesaurus import Thesaurus

        if name not in self._thesauri:
            self._thesauri[name] = Thesaurus(self.index, name)
        return self._thesauri[name]

    def senses(self, name: str | None, matches: "Matches") -> "Inventory":
        """The last few are kept, since a term's senses are asked about several times in a row."""
        from wordkin.similarity.senses.inventory import Inventory

        thesaurus, query = self.thesaurus(name), matches.query
        key = thesaurus.name, query.typed, query.text, query.unit, query.pos
        for known, inventory in list(self._inventories):
            if known == key:
                return inventory
        self._inventories.append((key, inventory := Inventory(thesaurus, matches)))
        return inventory


def _stamp(folder: Path) -> _Stamp:
    try:
        status = (folder / MANIFEST).stat()
    except (OSError, ValueError):
        return None  # reading the manifest then says why
    return status.st_ino, status.st_mtime_ns, status.st_size


@contextmanager
def _diagnosed(index: Index) -> Iterator[None]:
    """Queries skip checksums to be quick. So when one fails oddly, look for the file that is to blame."""
    try:
        yield
    except WordkinError:
        raise
    except Exception as error:
        try:
            for stored in index.manifest.files():
                verify(index.folder, stored)
        except OSError as unreadable:
            raise WordkinError(f"Cannot read {unreadable.filename}: {unreadable.strerror}.") from error
        raise


def replayable(options: Mapping[str, Any]) -> dict[str, Any]:
    """A question may be asked twice, and would find an iterator empty the second time."""
    return {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}


class Reader:
    """Safe to share between threads: a state is replaced whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._state = self._load()

    def _load(self) -> State:
        return State(_stamp(self.folder), Index(self.folder, read_manifest(self.folder)))

    def reload(self) -> None:
        self._state = self._load()

    def current(self) -> State:
        if self._state.stamp != _stamp(self.folder):
            self.reload()
        return self._state

    def ask(self, question: Callable[[State], Answer]) -> Answer:
        """Where a writer has swept a file away meanwhile, ask the new state."""
        return next(self.ask_each([question], lambda state, _: iter([question(state)])))

    def ask_each(
        self, questions: list[Question], answer: Callable[[State, list[Question]], Iterator[Answer]]
    ) -> Iterator[Answer]:
        """As `ask`, for a batch whose answers are handed on as they come."""
        answered = 0
        while True:
            state = self.current()
            try:
                with _diagnosed(state.index):
                    for outcome in answer(state, questions[answered:]):
                        answered += 1
                        yield outcome
                return
            except DamagedIndexError:
                self.reload()
                if self._state.index.manifest == state.index.manifest:
                    raise


class PinnedReader(Reader):
    """Stays at one state. Whoever pinned it deals with a writer's clean-up."""

    def __init__(self, state: State) -> None:
        self.folder, self._state = state.index.folder, state

    def reload(self) -> None:
        pass

    def current(self) -> State:
        return self._state
