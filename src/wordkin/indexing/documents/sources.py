"""Decides which source each file being read belongs to: one that the index knows, or a new one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.indexing.documents.origins import NO_SOURCE, OWN_ID, RECORD, FileLocator, Origins, SourceFile
from wordkin.lookup.index import Index
from wordkin.reading.files.discovery import longer_name
from wordkin.reading.files.inputs import InputFile
from wordkin.reading.parts import Part


class Assignment(NamedTuple):
    """The sources of the files that were read."""

    known: list[SourceFile]  # all the files that the index knows from now on
    files: list[SourceFile]  # those that were read, each with its source and that source's name
    moved: Array  # for each of those, whether only its content showed that it has moved


@dataclass(frozen=True)
class SourceFiles:
    """The files that a command reads, beside those that the index knows."""

    origins: Origins
    inputs: list[InputFile | None]  # None stands for Python objects
    files: list[SourceFile]
    matches: list[SourceFile | None]  # by path, before any file is read
    numbers: list[list[int]]  # for each part, the numbers of its files in the lists above
    locator: FileLocator

    @classmethod
    def of(cls, folder: Path, previous: Index | None, parts: Sequence[Part]) -> "SourceFiles":
        locator, inputs = FileLocator(folder), list[InputFile | None]()
        files, numbers, by_place = list[SourceFile](), list[list[int]](), dict[int, int]()
        for part in parts:
            numbers.append([])
            for each in part.files or [None]:
                file = locator.describe(each)
                if file.place not in by_place:
                    by_place[file.place] = len(files)
                    inputs.append(each)
                    files.append(file)
                numbers[-1].append(by_place[file.place])
        origins = Origins.unknown(0, 0)
        if previous:
            origins = Origins.load(folder, previous.manifest.origins, previous.documents)
            origins = origins.with_guessed_sources(previous.documents, files)
        return cls(origins, inputs, files, _match_by_path(files, origins.files, locator), numbers, locator)

    def known_sources(self, part: int) -> tuple[int, ...]:
        matches = (self.matches[number] for number in self.numbers[part])
        return tuple(match.source if match else NO_SOURCE for match in matches)

    def assign(self, old_texts: Array, new_texts: Array, new_files: Array, replace: bool) -> Assignment:
        """Assign each file to a source, by its path or else by the fingerprints of its documents."""
        by_content = self._match_by_content(old_texts, new_texts, new_files)
        known, moved = dict.fromkeys(self.origins.files), np.zeros(len(self.files), bool)
        with_records = set(np.unique(self.origins.sources[self.origins.kinds == RECORD]).tolist())
        taken, source, files = {file.name for file in known}, self.origins.next_source, list[SourceFile]()
        given = {file.name for file in self.files}
        for number, (file, match) in enumerate(zip(self.files, self.matches, strict=True)):
            match = match or by_content.get(number)
            if match is None:
                file = SourceFile(source + number, self._free_name(number, taken, given), *file[2:])
            elif match.place == file.place or self.locator.is_gone(match):
                moved[number] = number in by_content and match.source not in with_records
                name = match.name
                if moved[number] and replace and file.name not in taken:
                    name = file.name
                file = file._replace(source=match.source, name=name)
                known.pop(match, None)
            else:
                file = file._replace(source=match.source, name=match.name)
                if match.source not in with_records:  # a copy, which must not come to replace its original
                    files.append(file)
                    continue
            taken.add(file.name)
            known[file] = None
            files.append(file)
        return Assignment(sorted(known), files, moved)

    def _free_name(self, number: int, taken: set[str], given: set[str]) -> str:
        """Return a new file's name, lengthened if another source has it."""
        file, name = self.inputs[number], self.files[number].name
        own = name
        while (
            file
            and (name in taken or (name != own and name in given))
            and (longer := longer_name(file, name))
        ):
            name = longer
        return name

    def _match_by_content(
        self, old_texts: Array, new_texts: Array, new_files: Array
    ) -> dict[int, SourceFile]:
        """Match the files at new paths that hold all of a source's texts: moves, copies, grown exports."""
        claimed = {match.source for match in self.matches if match}
        unclaimed = defaultdict[int, list[SourceFile]](list)
        for file in self.origins.files:
            if file.source not in claimed and file.name:
                unclaimed[file.source].append(file)
        if not unclaimed:
            return {}
        unmatched = np.array(
            [match is None and file.name != "" for file, match in zip(self.files, self.matches, strict=True)]
        )
        new = unmatched[new_files] & np.isin(new_texts, old_texts)
        held = _tallies(new_files[new], new_texts[new])
        holders = defaultdict[int, list[int]](list)
        for number, texts in held.items():
            for text in texts:
                holders[text].append(number)
        sources = self.origins.sources
        made_up = self.origins.kinds != OWN_ID
        incomplete = sources[made_up & ~np.isin(old_texts, new_texts[new])]
        old = made_up & np.isin(sources, list(unclaimed)) & ~np.isin(sources, incomplete)
        found: dict[int, SourceFile] = {}
        # The largest first, as an export may hold several earlier ones.
        for source, texts in sorted(
            _tallies(sources[old], old_texts[old]).items(), key=lambda item: -item[1].total()
        ):
            for number in min((holders[text] for text in texts), key=len):
                if (
                    number not in found
                    and texts <= held[number]
                    and (match := self._plausible(number, unclaimed[source], texts))
                ):
                    found[number] = match
                    break
        return found | self._converted_siblings(found, unclaimed)

    def _plausible(self, number: int, files: list[SourceFile], texts: Counter[int]) -> SourceFile | None:
        """Return the known file that a new one with all its texts continues. One text alone may be chance."""
        new = self.files[number]
        for old in files:
            namesake = old.name.rpartition("/")[2] == new.name.rpartition("/")[2]
            if (
                len(texts) > 1
                or old.source_path == new.source_path
                or (namesake and self.locator.is_gone(old))
            ):
                return old
        return None

    def _converted_siblings(
        self, found: dict[int, SourceFile], unclaimed: dict[int, list[SourceFile]]
    ) -> dict[int, SourceFile]:
        """Match changed files to converted documents in subfolders, if other files show the same source."""
        matched = {file.source for file in found.values()}
        nested = {
            files[0].name: files[0]
            for files in unclaimed.values()
            if not files[0].place and "/" in files[0].name
        }
        by_path = [(number, match) for number, match in enumerate(self.matches) if match]
        if not any(
            not old.place and old.name == self.files[number].name
            for number, old in [*found.items(), *by_path]
        ):
            return {}
        return {
            number: nested[file.name]
            for number, (file, match) in enumerate(zip(self.files, self.matches, strict=True))
            if not match
            and number not in found
            and file.name in nested
            and nested[file.name].source not in matched
        }


def _tallies(groups: Array, texts: Array) -> dict[int, Counter[int]]:
    tallies = defaultdict[int, Counter[int]](Counter)
    for group, text in zip(groups.tolist(), texts.tolist(), strict=True):
        tallies[group][text] += 1
    return tallies


def _match_by_path(
    files: Sequence[SourceFile], known: Sequence[SourceFile], locator: FileLocator
) -> list[SourceFile | None]:
    """Return the known file that each of `files` is, or None.

    That is the one in the same place; or else the only one with the same source name and path that is gone.
    """
    by_place = {file.place: file for file in known if file.place}
    matches = [by_place.get(file.place) for file in files]
    unmatched = Counter(file.source_path for file, match in zip(files, matches, strict=True) if not match)
    moved = defaultdict[int, list[SourceFile]](list)
    for file in known:
        if file.source_path and unmatched[file.source_path] == 1 and locator.is_gone(file):
            moved[file.source_path].append(file)
    return [
        match or (moved[file.source_path][0] if len(moved[file.source_path]) == 1 else None)
        for file, match in zip(files, matches, strict=True)
    ]
