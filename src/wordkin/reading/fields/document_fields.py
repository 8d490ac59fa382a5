"""Adds metadata from outside a document: its folder, its file's name and its row in the sheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Passage
from wordkin.reading.fields.metadata_sheet import Sheet
from wordkin.reading.fields.name_patterns import match_name
from wordkin.reading.file_types import format_of, without_compression, without_suffixes
from wordkin.reading.files.inputs import InputFile, printable_path
from wordkin.reading.formats.field_values import flatten, is_kept
from wordkin.reading.formats.passages import Metadata
from wordkin.reading.notes import Notes


def name_fields(file: InputFile, options: ReadingOptions) -> Metadata | None:
    """Return the fields that --name-pattern finds in the file's name, or None if it does not fit."""
    pattern = options.name_pattern
    if pattern is None or file.is_stream:
        return None
    path = printable_path(Path(file.path).as_posix()) + (f"/{file.member}" if file.member else "")
    name = "/".join(path.split("/")[-pattern.count("/") - 1 :])
    # The pattern may spell out the extension, or leave it off.
    names = [without_compression(name), name] if format_of(pattern) else [without_suffixes(name), name]
    found = next(filter(None, (match_name(pattern, candidate) for candidate in names)), None)
    return None if found is None else flatten(found)


def inherited_fields(file: InputFile, options: ReadingOptions) -> Metadata:
    """Return the name's fields and the folder, which each document of a file gets unless it has its own."""
    return _kept(_place_fields(file, options), options)


def _place_fields(file: InputFile, options: ReadingOptions) -> Metadata:
    return _override([("folder", file.folder)] if file.folder else [], name_fields(file, options))


def with_metadata(
    passages: Iterable[Passage],
    file: InputFile | None,
    place: int,
    sheet: Sheet | None,
    options: ReadingOptions,
    notes: Notes,
) -> Iterator[Passage]:
    """Add fields. The sheet's override the document's own, which override the name's and the folder."""
    inherited = _place_fields(file, options) if file else ()
    file_key = sheet.key_of_file(file) if sheet and file else None
    for passage in passages:
        if passage.continues or passage.bundle:
            yield passage._replace(file=place)
            continue
        metadata, row = _override(inherited, passage.metadata), None
        if sheet:
            for key in filter(None, (file_key, sheet.key_of_document(passage.id, metadata))):
                row = _override(row or (), sheet.rows[key])
            if row is None and (passage.text or passage.sentences):
                notes.add("documents with no row in the metadata sheet", passage.id or "(no id)")
        if options.keep_field or options.drop_field:
            metadata, row = _kept(metadata, options), row and _kept(row, options)
        sheet_values = -1 if row is None else len(row)
        metadata = _override(metadata, row)
        yield Passage(
            passage.id,
            metadata,
            passage.text,
            passage.sentences,
            file=place,
            sheet_values=sheet_values,
            markup=passage.markup,
        )


def _kept(fields: Metadata, options: ReadingOptions) -> Metadata:
    return [pair for pair in fields if is_kept(pair[0], options.keep_field, options.drop_field)]


def _override(weaker: Metadata, stronger: Metadata | None) -> Metadata:
    if not stronger:
        return weaker
    fields = dict(stronger)
    return [*stronger, *[pair for pair in weaker if pair[0] not in fields]]
