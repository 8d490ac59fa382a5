"""Reads the sheet of --metadata, which has a row for each file or document."""

import stat
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from wordkin.errors import WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading import file_types
from wordkin.reading.file_types import FORMATS
from wordkin.reading.files.inputs import (
    GO_ON,
    BadInputError,
    BadRecordError,
    EncodingError,
    Input,
    InputFile,
    printable_path,
)
from wordkin.reading.files.opening import open_input
from wordkin.reading.formats import reader_of
from wordkin.reading.formats.field_values import as_string, flatten
from wordkin.reading.formats.passages import Metadata
from wordkin.reading.formats.records.conversion import Record, fold
from wordkin.reading.notes import Notes

_USUAL_KEYS = ("filename", "file_name", "file name", "file", "path", "id", "doc_id", "document")


@dataclass(frozen=True)
class Sheet:
    key: tuple[str, ...]  # one column of file names or ids, or several that hold a document's own fields
    rows: dict[str, Metadata]
    by_folded_key: dict[str, str]

    @property
    def fields(self) -> set[str]:
        return {field for row in self.rows.values() for field, _ in row}

    def _row_named(self, name: str | None) -> str | None:
        return name if name is None or name in self.rows else self.by_folded_key.get(_fold_key(name))

    def key_of_document(self, identifier: str | None, fields: Metadata) -> str | None:
        if len(self.key) == 1:
            return self._row_named(identifier)
        values = {"id": identifier or ""} | {fold(field): value for field, value in fields}
        return self._row_named(_row_name([values.get(fold(column), "") for column in self.key]) or None)

    def key_of_file(self, file: InputFile) -> str | None:
        return (
            next(filter(None, map(self._row_named, _spellings(file))), None) if len(self.key) == 1 else None
        )


def find_sheet(options: ReadingOptions) -> InputFile | None:
    if options.metadata is None:
        return None
    path, shown = Path(options.metadata).absolute(), printable_path(options.metadata)
    try:
        status = path.stat()
    except (OSError, ValueError):
        raise WordkinError(f"There is no metadata sheet {shown!r}. Check the path.") from None
    if not stat.S_ISREG(status.st_mode) or file_types.why_unread(path.name):
        raise WordkinError(f"The metadata sheet {shown} is not a CSV, Excel or JSON file. Save it as CSV.")
    name = printable_path(path.name)
    return InputFile(
        str(path), name, file_types.format_of(name), size=status.st_size, mtime_ns=status.st_mtime_ns
    )


def column_of_file_names(sheet: InputFile, files: Sequence[InputFile]) -> tuple[str, ...]:
    """Return as a key the column that names the most files, each once. It is empty if none names any."""
    columns: dict[str, list[str]] = {}
    with _opened(sheet) as source:
        for record in _records(source, ()):
            for column, value in record.fields.items():
                if isinstance(value, str | int) and (name := _fold_key(as_string(value))):
                    columns.setdefault(column, []).append(name)
    known = {_fold_key(spelling) for file in files for spelling in _spellings(file)}
    matches = {
        column: len(known.intersection(names))
        for column, names in columns.items()
        if len(set(names)) == len(names)
    }
    best = max(matches, key=lambda column: (matches[column], fold(column) in _USUAL_KEYS), default=None)
    return (best,) if best and matches[best] else ()


@lru_cache(maxsize=1)
def load_sheet(sheet: InputFile, key: tuple[str, ...]) -> Sheet:
    with _opened(sheet) as source:
        return _read(source, key)


def _spellings(file: InputFile) -> Iterator[str]:
    """Yield each way to name a file: its path or the end of it, with the extension or without."""
    steps = Path(file.label).as_posix().split("/")
    for start in range(len(steps)):
        name = "/".join(steps[start:])
        yield from (name, file_types.without_compression(name), file_types.without_suffixes(name))


@contextmanager
def _opened(file: InputFile) -> Iterator[Input]:
    """Open the sheet, and reword its errors: --skip-bad and --encoding do not apply to it."""
    try:
        with open_input(file, ReadingOptions(), Notes()) as source:
            yield source
    except EncodingError as error:
        raise WordkinError(f"The metadata sheet {file.label} is not UTF-8. Save it as CSV UTF-8.") from error
    except BadInputError as error:
        raise WordkinError(str(error).replace(GO_ON, "Fix the metadata sheet.")) from error


def _row_name(cells: list[str]) -> str:
    """Return a row's name from its key cells, or "" if one of them is empty."""
    if not all(cells):
        return ""
    return cells[0] if len(cells) == 1 else " | ".join(cell.replace("|", "||") for cell in cells)


def _read(source: Input, wanted: tuple[str, ...]) -> Sheet:
    rows: dict[str, Metadata] = {}
    key: tuple[str, ...] = ()
    for record in _records(source, wanted):
        key = key or tuple(_key_column(source, list(record.fields), name) for name in wanted or [None])
        name = _row_name([as_string(record.fields.pop(column, None)) for column in key])
        try:
            values = flatten(record.fields.items())
        except BadRecordError as error:
            raise source.error(record.line, str(error)) from error
        # A row with no key is kept under its place, and so is reported as naming no document.
        if rows.setdefault(name or source.place(record.line), values) != values:
            cause = f"{name!r} is in the column {' and '.join(map(repr, key))} twice, with different values"
            raise source.error(
                record.line, cause, "Keep one row, or name another column with --metadata-key."
            )
    if not key:
        raise WordkinError(f"The metadata sheet {source.file.label} has no rows under its header. Check it.")
    return Sheet(key, rows, {_fold_key(name): name for name in rows})


def _records(source: Input, key: tuple[str, ...]) -> Iterator[Record]:
    name = source.file.format or "csv"
    return reader_of(name if FORMATS[name].records else "csv").records(source, key or _USUAL_KEYS)


def _key_column(source: Input, columns: list[str], wanted: str | None) -> str:
    by_name = {fold(column): column for column in columns}
    for name in (wanted,) if wanted else (*_USUAL_KEYS, *columns):
        if fold(name) in by_name:
            return by_name[fold(name)]
    raise WordkinError(
        f"The metadata sheet {source.file.label} has no column called {wanted or 'id'!r}. Its columns are: "
        f"{', '.join(map(as_string, columns[:30]))}. Choose one with --metadata-key."
    )


def _fold_key(key: str) -> str:
    # macOS decomposes accents in file names, and Windows writes backslashes.
    return unicodedata.normalize("NFC", key).replace("\\", "/").removeprefix("./").strip("/").casefold()
