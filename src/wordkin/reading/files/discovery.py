"""Finds the files that the sources name, in a fixed order, and reports those that are left out."""

import glob
import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wordkin.errors import UsageError, WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading import file_types
from wordkin.reading.files.inputs import STDIN, BadInputError, InputFile, printable_path
from wordkin.reading.files.opening import open_archive, unreadable
from wordkin.reading.notes import Notes

BAD_FILES = "bad files skipped, whole or from the fault on"
_HIDDEN = "hidden and system files skipped"
_INDEX_MARK = "wordkin.lock"


class _Entry(NamedTuple):
    """A file or folder inside a source."""

    path: str
    real_path: str
    name: str  # its path within the source

    def child(self, child: os.DirEntry[str]) -> "_Entry":
        real = os.path.realpath(child) if child.is_symlink() else f"{self.real_path}{os.sep}{child.name}"
        return _Entry(child.path, real, f"{self.name}/{printable_path(child.name)}".lstrip("/"))


def find_files(sources: Sequence[str], options: ReadingOptions, notes: Notes) -> list[InputFile]:
    """List the files to read, each once and under a name that no other has."""
    if sources.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give - once.")
    files: dict[tuple[str, str | None], InputFile] = {}
    for source in chain.from_iterable(map(_expanded, sources)):
        for file in _source_files(source, options, notes):
            if files.setdefault((file.real_path or file.path, file.member), file) is not file:
                notes.add("files named twice and read once", file.label)
    return _with_distinct_names(list(files.values()))


def skip_or_raise(error: BadInputError, options: ReadingOptions, notes: Notes) -> None:
    if not options.skip_bad:
        raise error
    notes.add_file(BAD_FILES, str(error).partition(" Fix it, or")[0])


def _expanded(source: str) -> list[str]:
    """Expand wildcards, which Windows shells leave to the program."""
    if os.path.lexists(source) or "\0" in source or not ("*" in source or "?" in source):
        return [source]
    pattern = source.replace("[", "[[]")  # there, a bracket is part of the name
    return sorted(glob.glob(pattern, recursive=True), key=os.fsencode) or [source]  # noqa: PTH207


def _source_files(source: str, options: ReadingOptions, notes: Notes) -> Iterator[InputFile]:
    if source == STDIN:
        yield InputFile(STDIN, None, options.input_format)
        return
    path = Path(os.path.abspath(source))  # noqa: PTH100 (resolve would rename a link)
    try:
        status = os.stat(source)  # noqa: PTH116 (Path takes "" for the current folder)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise WordkinError(
            f"There is no file or folder {printable_path(source)!r}. Check the path."
        ) from None
    except OSError as error:
        raise unreadable(printable_path(source), error) from error
    name, folder = printable_path(path.name), printable_path(path.parent.name)
    if stat.S_ISDIR(status.st_mode):
        if os.path.exists(path / _INDEX_MARK):  # noqa: PTH110 (never raises)
            raise WordkinError(f"{printable_path(source)} is a wordkin index. Give the texts as the source.")
        yield from _folder_files(path, options, notes)
    elif not stat.S_ISREG(status.st_mode):  # a pipe, as from the shell's <(...)
        yield InputFile(str(path), None, options.input_format or file_types.format_of(name))
    else:
        file = _file(_Entry(str(path), os.path.realpath(path), name), folder, status)
        if _is_zip(name):
            yield from _members(file, options, notes)
        elif reason := _filtered(name, options) or file_types.why_unread(name):
            notes.add_file(reason, name)
        else:
            yield replace(file, format=_format(name, options) or "text")


def _folder_files(root: Path, options: ReadingOptions, notes: Notes) -> Iterator[InputFile]:
    sheet = os.stat(options.metadata) if options.metadata else None  # noqa: PTH116
    source = printable_path(root.name)
    for entry, status in _walk(root, options, notes):
        name = entry.name
        if sheet and os.path.samestat(sheet, status):
            notes.add("metadata sheet not read as text", name)
        elif _is_zip(name):
            yield from _members(_file(entry, source, status), options, notes)
        elif reason := _why_skipped(name, known := _format(name, options), options):
            notes.add_file(reason, name)
        else:
            yield _file(entry, source, status, known or "text", in_folder=True)


def _walk(root: Path, options: ReadingOptions, notes: Notes) -> Iterator[tuple[_Entry, os.stat_result]]:
    """Yield the regular files, depth first, in byte order. Follow links, but read a folder once."""
    visited = set()
    pending = [_Entry(str(root), os.path.realpath(root), "")]
    while pending:
        path, real, name = entry = pending.pop()
        try:
            if name and file_types.is_hidden(name.rpartition("/")[2]):
                notes.add(_HIDDEN, name)
            elif stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116 (a Path for each file is slow)
                yield entry, status
            elif not stat.S_ISDIR(status.st_mode):
                notes.add(_HIDDEN, name)
            elif name and _matches(name, options.exclude):
                notes.add("folders left out by --exclude", name)
            elif Path(path, _INDEX_MARK).exists():
                notes.add("wordkin indexes skipped", name)
            elif real in visited:
                notes.add("linked folders read only once", name)
            else:
                visited.add(real)
                with os.scandir(path) as entries:
                    children = sorted(entries, key=lambda child: os.fsencode(child.name), reverse=True)
                pending += map(entry.child, children)
        except OSError as error:
            if os.path.islink(path) and not os.path.exists(path):  # noqa: PTH110, PTH114 (never raise)
                notes.add("broken links skipped", name)
            else:
                skip_or_raise(unreadable(printable_path(path), error), options, notes)


def _file(
    entry: _Entry,
    source: str,
    status: os.stat_result,
    input_format: str | None = None,
    in_folder: bool = False,
) -> InputFile:
    """`source` is the name of the folder that the user gave, or that holds the file that they gave."""
    return InputFile(
        entry.path,
        entry.name,
        input_format,
        folder=entry.name.rpartition("/")[0] or source,
        size=status.st_size,
        mtime_ns=status.st_mtime_ns,
        in_folder=in_folder,
        real_path=entry.real_path,
        source_path=f"{source}/{entry.name}",
    )


def _format(name: str, options: ReadingOptions) -> str | None:
    return options.input_format or file_types.format_of(name)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _members(archive: InputFile, options: ReadingOptions, notes: Notes) -> Iterator[InputFile]:
    """Yield the files in a zip archive, which is read like a folder."""
    outer = archive.name or ""
    if _matches(outer, options.exclude):
        notes.add("files left out by --exclude", outer)
        return
    try:
        with open_archive(archive) as opened:
            sizes = {info.filename: info.file_size for info in opened.infolist()}
    except BadInputError as error:
        skip_or_raise(error, options, notes)
        return
    for member in sorted(sizes, key=lambda member: member.split("/")):
        if member.endswith("/"):
            continue
        inner = PurePosixPath(member.replace("\\", "/").lstrip("/"))
        name = f"{outer}/{inner}"
        known, hidden = _format(name, options), any(map(file_types.is_hidden, inner.parts))
        if reason := _HIDDEN if hidden else _why_skipped(name, known, options):
            notes.add_file(reason, name)
            continue
        folder = "/".join([*outer.split("/")[:-1], *inner.parts[:-1]]) or file_types.without_suffixes(outer)
        yield replace(
            archive,
            name=name,
            format=known or "text",
            folder=folder,
            member=member,
            size=sizes[member],
            in_folder=True,
            source_path=f"{archive.source_path}/{inner}",
        )


def _why_skipped(name: str, input_format: str | None, options: ReadingOptions) -> str | None:
    """Return why a file in a folder is not read, or None if it is."""
    if reason := _filtered(name, options) or file_types.why_unread(name):
        return reason
    if file_types.is_readme_or_license(name.rpartition("/")[2]) and not any(
        file_types.is_readme_or_license(each.rpartition("/")[2].strip("*")) for each in options.include
    ):
        return "README and license files skipped"
    if input_format or options.include or not file_types.suffix_of(name).strip(".0123456789"):
        return None
    return "files of unknown type skipped (read them with --include or --input-format)"


def _filtered(name: str, options: ReadingOptions) -> str | None:
    if options.exclude and _matches(name, options.exclude):
        return "files left out by --exclude"
    if options.include and not _matches(name, options.include):
        return "files left out by --include"
    return None


def _matches(name: str, globs: Sequence[str]) -> bool:
    """Whether a glob fits a run of whole steps of the path: the name, a folder, or several."""
    path = f"/{name.lower()}/"
    cores = (each.lower().removeprefix("./").replace("**/", "*").strip("/") for each in globs)
    return any(fnmatchcase(path, f"*/{core}/*") for core in cores)


def longer_name(file: InputFile, name: str) -> str | None:
    """Return `name` with one more of the file's parent folders in front, or None if there is no more."""
    steps = printable_path(Path(file.path).as_posix()).strip("/").split("/")
    steps += PurePosixPath(file.member or "").parts
    known = name.count("/") + 1
    return f"{steps[-known - 1]}/{name}" if known < len(steps) else None


def _with_distinct_names(files: list[InputFile]) -> list[InputFile]:
    """Lengthen the names that several files share, until they differ."""
    while len(counts := Counter(file.name for file in files)) < len(files):
        longer = [
            longer_name(file, file.name) if file.name and counts[file.name] > 1 else None for file in files
        ]
        if not any(longer):
            break
        files = [replace(file, name=name) if name else file for file, name in zip(files, longer, strict=True)]
    return files
