"""Divides the sources into parts that can be read in parallel."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain

from wordkin.errors import RAISED_BY_SOURCES, UsageError, WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.documents import Document
from wordkin.reading.fields.document_fields import name_fields
from wordkin.reading.fields.metadata_sheet import column_of_file_names, find_sheet, load_sheet
from wordkin.reading.file_types import FORMATS, TOKENIZED_FORMATS
from wordkin.reading.files.discovery import find_files
from wordkin.reading.files.inputs import BadInputError, InputFile
from wordkin.reading.files.opening import open_input
from wordkin.reading.notes import Notes
from wordkin.reading.parts import Part, misencoded, read_part, with_archives
from wordkin.reading.splitting import split_file, text_size

Source = str | os.PathLike[str]
Sources = Source | Document | Iterable[Source] | Iterable[Document]

_NOTHING = object()


def plan_parts(sources: Sources, options: ReadingOptions, notes: Notes, part_bytes: int) -> list[Part]:
    """Return the parts in reading order. Documents, ids and sentences do not depend on `part_bytes`."""
    sheet = find_sheet(options)
    items = _items(sources)
    first = next(items, _NOTHING)
    if first is _NOTHING:
        return []
    if isinstance(first, Document):
        return [Part(sheet=sheet, sheet_key=options.metadata_key, documents=chain([first], items))]
    files = find_files([_path(item) for item in chain([first], items)], options, notes)
    files = _with_includes(_without_unusable(files, notes), options)
    files = _with_tagged_tei(_with_fallback_encoding(files, options, notes), options)
    _refuse_mixture(files)
    _check_name_pattern(files, options, notes)
    key = options.metadata_key or (column_of_file_names(sheet, files) if sheet else ())
    parts = [Part(group, size, sheet, key) for group, size in _groups(files, options, max(1, part_bytes))]
    if sheet and files:
        _report_stray_rows(sheet, files, parts, options, notes)
    return parts


def _items(sources: object) -> Iterator[object]:
    lone = isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable)
    try:
        yield from sources if isinstance(sources, Iterable) and not lone else [sources]
    except OSError as error:
        error.add_note(RAISED_BY_SOURCES)
        raise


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
        if (file_size := text_size(file)) <= min(part_bytes, limits.TEXT_RANGE_BYTES):
            units = [([file], file_size)]
        else:
            ranges = split_file(file, options, part_bytes)
            units = [([piece], size) for piece, size in ranges]
            if (file_size := sum(size for _, size in ranges)) <= part_bytes:
                units = [([piece for piece, _ in ranges], file_size)]
        for pieces, size in units:
            if group and (total + size > part_bytes or file.is_stream or group[-1].is_stream):
                yield tuple(group), total
                group, total = [], 0
            group += pieces
            total += size
    if group:
        yield tuple(group), total


def _without_unusable(files: list[InputFile], notes: Notes) -> list[InputFile]:
    """Leave out a folder's office files if their library is missing, or if they lie beside annotated text."""
    formats = {file.format or "text" for file in files}
    annotated = not formats.isdisjoint(TOKENIZED_FORMATS)
    reasons = {}
    for name in formats:
        if FORMATS[name].office and annotated:
            reasons[name] = "documents skipped, since the other files are annotated"
        elif (library := FORMATS[name].library) and not find_spec(library):
            reasons[name] = 'documents skipped, which need the office extra (pip install ".[office]")'
    kept = []
    for file in files:
        if file.in_folder and file.format in reasons:
            notes.add(reasons[file.format], file.name or "")
        else:
            kept.append(file)
    return kept


def _with_includes(files: list[InputFile], options: ReadingOptions) -> list[InputFile]:
    if not (tei := [file for file in files if file.format in ("tei", "tagged-tei") and not file.is_stream]):
        return files
    from wordkin.reading.formats.prose.tei_includes import with_includes

    return with_includes(files, with_archives(tei), options)


def _with_fallback_encoding(files: list[InputFile], options: ReadingOptions, notes: Notes) -> list[InputFile]:
    if not options.fallback_encoding:
        return files
    if any(file.is_stream for file in files):
        raise UsageError("--fallback-encoding reads a file twice, so it cannot take a pipe. Use --encoding.")
    others = dict.fromkeys(misencoded(files, options))
    names = [file.name or file.label for file in others]
    notes.add(f"read as asked: files in {options.fallback_encoding}", *names, count=len(names))
    return [replace(file, encoding=options.fallback_encoding) if file in others else file for file in files]


def _with_tagged_tei(files: list[InputFile], options: ReadingOptions) -> list[InputFile]:
    """Mark the TEI files as tagged TEI, if every source has tags."""
    tei = [file for file in files if file.format not in TOKENIZED_FORMATS]
    if options.untagged or not tei or any(file.format != "tei" or file.is_stream for file in tei):
        return files
    from wordkin.reading.formats.annotated.tagged_tei import is_mostly_tagged

    verdicts = set()
    for file, archive in with_archives(tei):
        with suppress(BadInputError), open_input(file, options, Notes(), archive) as source:
            verdicts.add(is_mostly_tagged(source))
        if False in verdicts:
            return files
    name = "tagged-tei" if True in verdicts else "tei"
    return [replace(file, format=name) if file.format == "tei" else file for file in files]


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
    by_name = options.lines != "documents" and len(sheet.key) == 1
    prose = [name for name, entry in FORMATS.items() if entry.one_document and by_name]
    every_field = options.with_values(keep_field=(), drop_field=())
    for part in parts:
        holders = tuple(file for file in part.files if file.format not in prose)
        for passage in read_part(Part(holders), every_field, Notes()) if stray else ():
            stray.pop(sheet.key_of_document(passage.id, passage.metadata) or "", None)
    if stray and len(stray) == len(sheet.rows) and len(sheet.key) > 1:
        raise WordkinError(
            f"No row of {sheet_file.label}, such as {next(iter(stray))!r}, matches a document's "
            f"{' and '.join(sheet.key)}. Documents need fields of those names, as from --name-pattern."
        )
    if stray and len(stray) == len(sheet.rows):
        raise WordkinError(
            f"No row of {sheet_file.label} names a file or a document: its column {sheet.key[0]!r} starts "
            f"with {next(iter(stray))!r}, and the first file is {files[0].name}. Name the column of file "
            "names or ids with --metadata-key."
        )
    notes.add("rows of the metadata sheet that name no document", *stray, count=len(stray))
