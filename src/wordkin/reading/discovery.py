"""Finding the files that the sources name, in a fixed order, and noting those that are left out."""

import glob
import os
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path, PurePosixPath

from wordkin.errors import UsageError, WordkinError
from wordkin.reading import file_names
from wordkin.reading.inputs import STDIN, BadInputError, InputFile, printable
from wordkin.reading.notes import Notes
from wordkin.reading.opening import open_archive, unreadable
from wordkin.reading.options import ReadingOptions

BAD_FILES = "bad files skipped, whole or from the fault on"
_HIDDEN = "hidden and system files skipped"
_INDEX_MARK = "wordkin.lock"


def find_files(sources: Sequence[str], options: ReadingOptions, notes: Notes) -> list[InputFile]:
    if sources.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give - once.")
    files: dict[tuple[str, str | None], InputFile] = {}
    for source in chain.from_iterable(map(_expanded, sources)):
        for file in _source_files(source, options, notes):
            if files.setdefault((file.path, file.member), file) is not file:
                notes.add("files named twice and read once", file.label)
    return _with_distinct_names(list(files.values()))


def skip_or_raise(error: BadInputError, options: ReadingOptions, notes: Notes) -> None:
    if not options.skip_bad:
        raise error
    notes.add(BAD_FILES, str(error).partition(" Fix it, or")[0])


def _expanded(source: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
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
        raise WordkinError(f"There is no file or folder {printable(source)!r}. Check the path.") from None
    except OSError as error:
        raise unreadable(printable(source), error) from error
    name = printable(path.name)
    if stat.S_ISDIR(status.st_mode):
        if os.path.exists(path / _INDEX_MARK):  # noqa: PTH110 (never raises)
            raise WordkinError(f"{printable(source)} is a wordkin index. Give the texts as the source.")
        yield from _folder_files(path, options, notes)
    elif not stat.S_ISREG(status.st_mode):  # a pipe, as from the shell's <(...)
        yield InputFile(str(path), None, options.input_format or file_names.format_of(name))
    elif _is_zip(name):
        yield from _members(_file(path, name, status, None), options, notes)
    elif reason := _filtered(name, options) or file_names.why_unread(name):
        notes.add(reason, name)
    else:
        yield _file(path, name, status, options.input_format or file_names.format_of(name) or "text")


def _folder_files(root: Path, options: ReadingOptions, notes: Notes) -> Iterator[InputFile]:
    sheet = os.stat(options.metadata) if options.metadata else None  # noqa: PTH116
    for path, name, status in _walk(root, options, notes):
        if sheet and os.path.samestat(sheet, status):
            notes.add("metadata sheet not read as text", name)
        elif _is_zip(name):
            yield from _members(_file(path, name, status, None), options, notes)
        elif reason := _why_skipped(name, options):
            notes.add(reason, name)
        else:
            input_format = options.input_format or file_names.format_of(name) or "text"
            yield _file(path, name, status, input_format, in_folder=True)


def _walk(root: Path, options: ReadingOptions, notes: Notes) -> Iterator[tuple[str, str, os.stat_result]]:
    """Regular files, depth first, by the bytes of their names. Links are followed, a folder once."""
    visited = set()
    pending = [(str(root), "")]
    while pending:
        path, name = pending.pop()
        try:
            if name and file_names.is_hidden(name.rpartition("/")[2]):
                notes.add(_HIDDEN, name)
            elif stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116 (a Path for each file is slow)
                yield path, name, status
            elif not stat.S_ISDIR(status.st_mode):
                notes.add(_HIDDEN, name)
            elif name and _matches(name, options.exclude):
                notes.add("folders left out by --exclude", name)
            elif Path(path, _INDEX_MARK).exists():
                notes.add("wordkin indexes skipped", name)
            elif (real := Path(path).resolve()) in visited:
                notes.add("linked folders read only once", name)
            else:
                visited.add(real)
                with os.scandir(path) as entries:
                    children = sorted(entries, key=lambda child: os.fsencode(child.name), reverse=True)
                pending += [(child.path, f"{name}/{printable(child.name)}".lstrip("/")) for child in children]
        except OSError as error:
            if os.path.islink(path) and not os.path.exists(path):  # noqa: PTH110, PTH114 (never raise)
                notes.add("broken links skipped", name)
            else:
                skip_or_raise(unreadable(printable(path), error), options, notes)


def _file(
    path: str | Path, name: str, status: os.stat_result, input_format: str | None, in_folder: bool = False
) -> InputFile:
    folder = name.rpartition("/")[0] or printable(os.path.basename(os.path.dirname(path)))  # noqa: PTH119, PTH120
    size, changed = status.st_size, status.st_mtime_ns
    return InputFile(str(path), name, input_format, folder, None, size, changed, in_folder=in_folder)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _members(archive: InputFile, options: ReadingOptions, notes: Notes) -> Iterator[InputFile]:
    """A zip file is read as a folder."""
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
        if reason := _HIDDEN if any(map(file_names.is_hidden, inner.parts)) else _why_skipped(name, options):
            notes.add(reason, name)
            continue
        folder = "/".join([*outer.split("/")[:-1], *inner.parts[:-1]]) or file_names.without_suffixes(outer)
        input_format = options.input_format or file_names.format_of(name) or "text"
        yield replace(
            archive,
            name=name,
            format=input_format,
            folder=folder,
            member=member,
            size=sizes[member],
            in_folder=True,
        )


def _why_skipped(name: str, options: ReadingOptions) -> str | None:
    """Why a file met in a folder is not read, if it is not."""
    if reason := _filtered(name, options) or file_names.why_unread(name):
        return reason
    if file_names.is_paperwork(name.rpartition("/")[2]) and not any(
        file_names.is_paperwork(each.rpartition("/")[2].strip("*")) for each in options.include
    ):
        return "README and license files skipped"
    known = options.input_format or options.include or file_names.format_of(name)
    if known or not file_names.suffix_of(name).strip(".0123456789"):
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


def _with_distinct_names(files: list[InputFile]) -> list[InputFile]:
    """Where two files have one name, put more of their paths in front until they differ."""
    while len({file.name for file in files}) < len(files):
        namesakes = defaultdict(list)
        for position, file in enumerate(files):
            if file.name is not None:
                namesakes[file.name].append(position)
        grown = False
        for name, positions in namesakes.items():
            for position in positions if len(positions) > 1 else ():
                file = files[position]
                steps = printable(Path(file.path).as_posix()).strip("/").split("/")
                steps += PurePosixPath(file.member or "").parts
                if (known := name.count("/") + 1) < len(steps):
                    files[position] = replace(file, name=f"{steps[-known - 1]}/{name}")
                    grown = True
        if not grown:
            break
    return files
