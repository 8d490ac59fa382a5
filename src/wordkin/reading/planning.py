"""Cutting the sources into parts that can be read side by side."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from wordkin.errors import UsageError, WordkinError
from wordkin.reading.discovery import find_files
from wordkin.reading.documents import Document
from wordkin.reading.formats import TOKENIZED_FORMATS
from wordkin.reading.inputs import InputFile
from wordkin.reading.labels import name_fields
from wordkin.reading.notes import Notes
from wordkin.reading.options import ReadingOptions
from wordkin.reading.parts import Part, read_part
from wordkin.reading.sheets import column_of_file_names, find_sheet, load_sheet
from wordkin.reading.splitting import split_file

__all__ = ["Part", "Sources", "plan_parts"]

Source = str | os.PathLike[str]
Sources = Source | Document | Iterable[Source] | Iterable[Document]

_NOTHING = object()


def plan_parts(sources: Sources, options: ReadingOptions, notes: Notes, part_bytes: int) -> list[Part]:
    """The parts in reading order. Documents, ids and sentences are the same for any `part_bytes`."""
    sheet = find_sheet(options)
    items = _items(sources)
    first = next(items, _NOTHING)
    if first is _NOTHING:
        return []
    if isinstance(first, Document):
        return [Part(sheet=sheet, sheet_key=options.metadata_key, documents=chain([first], items))]
    files = find_files([_path(item) for item in chain([first], items)], options, notes)
    _refuse_mixture(files)
    _check_name_pattern(files, options, notes)
    key = options.metadata_key or (column_of_file_names(sheet, files) if sheet else None)
    parts = [Part(group, size, sheet, key) for group, size in _groups(files, options, max(1, part_bytes))]
    if sheet and files:
        _report_stray_rows(sheet, files, parts, options, notes)
    return parts


def _items(sources: object) -> Iterator[object]:
    lone = isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable)
    return iter(sources if isinstance(sources, Iterable) and not lone else [sources])


def _path(item: object) -> str:
    if not isinstance(item, str | os.PathLike):
        raise UsageError(
            f"The sources must be all paths or all Document objects, but one is a {type(item).__name__}."
        )
    return os.fsdecode(item)


def _groups(
    files: list[InputFile], options: ReadingOptions, part_bytes: int
) -> Iterator[tuple[tuple[InputFile, ...], int]]:
    group: list[InputFile] = []
    total = 0
    for file in files:
        ranges = split_file(file, options, part_bytes)
        file_size = sum(size for _, size in ranges)
        units = [([piece], size) for piece, size in ranges]
        if file_size <= part_bytes:
            units = [([piece for piece, _ in ranges], file_size)]
        for pieces, size in units:
            if group and (total + size > part_bytes or file.is_stream or group[-1].is_stream):
                yield tuple(group), total
                group, total = [], 0
            group += pieces
            total += size
    if group:
        yield tuple(group), total


def _refuse_mixture(files: list[InputFile]) -> None:
    parsed = next((file for file in files if file.format in TOKENIZED_FORMATS), None)
    unparsed = next((file for file in files if file.format not in TOKENIZED_FORMATS), None)
    if parsed and unparsed:
        raise WordkinError(
            f"Parsed and unparsed files cannot share an index: {parsed.label} is parsed, and "
            f"{unparsed.label} is not. Choose one kind with --include, as in --include '*.conllu'."
        )


def _check_name_pattern(files: list[InputFile], options: ReadingOptions, notes: Notes) -> None:
    if not options.name_pattern or not files:
        return
    misfits = [file.name or file.label for file in files if name_fields(file, options) is None]
    if len(misfits) == len(files):
        raise WordkinError(
            f"No file name fits --name-pattern {options.name_pattern!r}; the first is {misfits[0]}. "
            "Change the pattern."
        )
    notes.add("file names that do not fit --name-pattern", *misfits, count=len(misfits))


def _report_stray_rows(
    sheet_file: InputFile, files: list[InputFile], parts: list[Part], options: ReadingOptions, notes: Notes
) -> None:
    sheet = load_sheet(sheet_file, parts[0].sheet_key)
    stray = dict.fromkeys(sheet.rows)
    for file in files:
        stray.pop(sheet.key_of_file(file) or "", None)
    # Rows may name records, whose ids only reading shows. A stream cannot be read twice.
    if not all(part.portable for part in parts):
        return
    prose = ("text", "markdown", "html") if options.lines != "documents" else ("html",)
    for part in parts:
        holders = tuple(file for file in part.files if file.format not in prose)
        for passage in read_part(Part(holders), options, Notes()) if stray else ():
            stray.pop(sheet.key_of_id(passage.id) or "", None)
    if stray and len(stray) == len(sheet.rows):
        raise WordkinError(
            f"No row of {sheet_file.label} names a file or a document: its column {sheet.key!r} starts with "
            f"{next(iter(stray))!r}, and the first file is {files[0].name}. Name the column of file names "
            "or ids with --metadata-key."
        )
    notes.add("rows of the metadata sheet that name no document", *stray, count=len(stray))
