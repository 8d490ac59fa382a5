"""Stores which file each document came from, so that `add` can recognize it.

A file is known by its path relative to the index, which holds when a project's folder moves. Only hashes of
paths are stored, so that a shared index does not show its owner's folders.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from wordkin.arrays import Array
from wordkin.lookup.documents import Documents
from wordkin.reading.files.inputs import InputFile
from wordkin.storage.columns import Column
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import Strings

# The kinds of document: one with an id from the user, a whole file, and a record or line without an id.
OWN_ID, WHOLE_FILE, RECORD = range(3)
# Where a metadata value came from.
OWN_VALUE, FOLDER, FILE_NAME, SHEET = range(4)
NO_SOURCE = -1
_STREAMS = 1  # the place of standard input, pipes and Python iterables, which together are one source


class SourceFile(NamedTuple):
    """A file that documents were read from."""

    source: int  # the files of one source hold the same documents, as the copies of a growing export do
    name: str  # how the ids start that are made up for its documents
    route: str = ""  # from the index to its folder, with each name hashed; empty if unknown
    leaf: int = 0  # the hash of its name in that folder
    place: int = 0  # the hash of its whole path from the index; 0 if unknown
    source_path: int = 0  # the hash of `InputFile.source_path`


STREAM = SourceFile(NO_SOURCE, "", place=_STREAMS)


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode(errors="surrogatepass"))


def kind_of(identifier: str | None, file_name: str | None) -> int:
    """Return the kind of a document. The ids that readers make up start with the file's name."""
    if not identifier:
        return RECORD
    if identifier == file_name:
        return WHOLE_FILE
    return RECORD if file_name and identifier.startswith(f"{file_name}:") else OWN_ID


def _entries(folder: str) -> dict[int, str]:
    """Return the paths in a folder, by the hashes of their names."""
    try:
        with os.scandir(folder) as entries:
            return {_hash(entry.name): entry.path for entry in entries}
    except (FileNotFoundError, NotADirectoryError):
        return {}


class FileLocator:
    """Describes files by their hashed paths relative to an index, and checks whether they still exist."""

    def __init__(self, index_folder: Path) -> None:
        self._home = os.path.realpath(index_folder)
        self._route: Callable[[str], str] = cache(self._hashed_route)
        self._entries: Callable[[str], dict[int, str]] = cache(_entries)
        self._folder: Callable[[str], str | None] = cache(self._follow)

    def _hashed_route(self, folder: str) -> str:
        try:
            steps = Path(os.path.relpath(folder, self._home)).parts
        except ValueError:  # on another drive
            steps = Path(folder).parts
        return "/".join([".", *(step if step == ".." else f"{_hash(step):x}" for step in steps)])

    def _follow(self, route: str) -> str | None:
        """Return the folder that a route leads to now, if any."""
        if route == ".":
            return self._home
        before, _, step = route.rpartition("/")
        if (folder := self._folder(before)) is None:
            return None
        return str(Path(folder).parent) if step == ".." else self._entries(folder).get(int(step, 16))

    def describe(self, file: InputFile | None) -> SourceFile:
        if file is None or file.name is None:
            return STREAM
        folder, _, leaf = file.real_path.rpartition(os.sep)
        route = self._route(folder + os.sep)
        place = _hash(f"{route}/{leaf}/{file.member or ''}")
        return SourceFile(NO_SOURCE, file.name, route, _hash(leaf), place, _hash(file.source_path))

    def is_gone(self, file: SourceFile) -> bool:
        """Whether a file is no longer where it was. One that cannot be looked for may still be there."""
        try:
            folder = self._folder(file.route) if file.route else None
            return folder is None or file.leaf not in self._entries(folder)
        except OSError:
            return False


@dataclass(frozen=True)
class Origins:
    files: Sequence[SourceFile]
    # For each document:
    sources: Array  # NO_SOURCE for a converted one whose file has not been seen since
    kinds: Array
    converted: Array  # from an index of an earlier format, which kept no origins
    # For each metadata value of each document:
    value_origins: Array

    @classmethod
    def unknown(cls, documents: int, values: int) -> "Origins":
        sources, kinds = np.full(documents, NO_SOURCE, np.int32), np.full(documents, OWN_ID, np.uint8)
        return cls([], sources, kinds, np.ones(documents, bool), np.full(values, OWN_VALUE, np.uint8))

    @classmethod
    def load(cls, folder: Path, stored: StoredFile | None, documents: Documents) -> "Origins":
        if stored is None:
            return cls.unknown(len(documents), len(documents.arrays["document_cells"]))
        arrays = Arrays(folder, stored)
        routes = Strings.load(arrays, "routes").tolist()
        files = [
            SourceFile(source, name, routes[route], *hashes)
            for name, (source, route), hashes in zip(
                Strings.load(arrays, "names").tolist(),
                arrays["file_numbers"].tolist(),
                arrays["file_hashes"].tolist(),
                strict=True,
            )
        ]
        return cls(files, *(arrays[key] for key in ("sources", "kinds", "converted", "value_origins")))

    def write(self, folder: Path) -> StoredFile:
        """Store the origins, without the files that have no document left."""
        located = [file.source for file in self.files if file.place]
        known = np.isin(self.sources, located)
        used = np.unique(self.sources[known])
        numbers = {source: number for number, source in enumerate(used.tolist())}
        files = [file for file in self.files if file.place and file.source in numbers]
        routes = Column.of(file.route for file in files)
        arrays = {
            **Strings.of(file.name for file in files).arrays("names"),
            **routes.values.arrays("routes"),
            "file_numbers": np.column_stack([[numbers[file.source] for file in files], routes.ids]).astype(
                np.int32
            ),
            "file_hashes": np.array([file[3:] for file in files], np.uint64).reshape(-1, 3),
            "sources": np.where(known, used.searchsorted(self.sources), NO_SOURCE).astype(np.int32),
            "kinds": np.where(known, self.kinds, OWN_ID).astype(np.uint8),
            "converted": self.converted,
            "value_origins": self.value_origins,
        }
        return write_arrays(folder, "origins", arrays, compressed=arrays)

    def of_documents(self, kept: Array, value_counts: Array) -> "Origins":
        """Return the origins of the documents that `kept` flags."""
        values = self.value_origins[np.repeat(kept, value_counts)]
        return Origins(self.files, self.sources[kept], self.kinds[kept], self.converted[kept], values)

    @property
    def next_source(self) -> int:
        return 1 + max((file.source for file in self.files), default=NO_SOURCE)

    def with_guessed_sources(self, documents: Documents, files: Iterable[SourceFile]) -> "Origins":
        """Guess the source files of migrated documents, from ids that look like the names of `files`.

        These sources have no place, and are forgotten again unless a file turns out to be theirs.
        """
        unknown = np.flatnonzero(self.converted & (self.sources == NO_SOURCE))
        if not len(unknown):
            return self
        leaves = {file.name.rpartition("/")[2] for file in files}
        sources, kinds, first = self.sources.copy(), self.kinds.copy(), self.next_source
        guessed: dict[str, SourceFile] = {}
        for document, name in zip(
            unknown.tolist(), documents.ids.strings.take(unknown).tolist(), strict=True
        ):
            identifier = name
            while (
                (leaf := name.rpartition("/")[2]) not in leaves
                and leaf.rpartition(":")[2].isdecimal()
                and ":" in leaf
            ):
                name = name.rpartition(":")[0]
            if leaf not in leaves or (identifier and not leaf):
                continue
            if name not in guessed:
                # Only at the top of a source does the field `folder` give that source's name.
                path = f"{documents.metadata(document).get('folder')}/{name}" if name == leaf else name
                file = SourceFile(NO_SOURCE, name, source_path=_hash(path)) if name else STREAM
                guessed[name] = file._replace(source=first + len(guessed))
            sources[document], kinds[document] = guessed[name].source, kind_of(identifier, name)
        return replace(self, files=[*self.files, *guessed.values()], sources=sources, kinds=kinds)
