"""Reads one part of the sources, a worker's share, as passages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from zipfile import ZipFile

import numpy as np

from wordkin.errors import UsageError, WordkinError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.boilerplate import without_boilerplate
from wordkin.reading.documents import Bundle, Document, Passage
from wordkin.reading.fields.document_fields import inherited_fields, with_metadata
from wordkin.reading.fields.metadata_sheet import load_sheet
from wordkin.reading.file_types import FORMATS, TOKENIZED_FORMATS
from wordkin.reading.files.decoding import BOM, text_blocks
from wordkin.reading.files.discovery import skip_or_raise
from wordkin.reading.files.inputs import GO_ON, BadInputError, BadRecordError, EncodingError, Input, InputFile
from wordkin.reading.files.opening import open_archive, open_input, peeked
from wordkin.reading.formats import reader_of
from wordkin.reading.formats.field_values import as_string, flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.records.conversion import NO_TEXT, field_passages
from wordkin.reading.mojibake import without_mojibake
from wordkin.reading.notes import Notes

_JSON_START = re.compile(rb'\s*(?:(?P<jsonl>\{ *")|(?P<json>(?:\[\s*)?\{\s*"))')
_FILES_NAMED = 10


@dataclass(frozen=True)
class Part:
    """One worker's share of the sources. Its repr changes whenever one of its files does."""

    files: tuple[InputFile, ...] = ()
    size: int = 0  # estimated bytes of text; 0 if unknown
    sheet: InputFile | None = None
    sheet_key: tuple[str, ...] = ()
    documents: Iterable[object] | None = field(default=None, repr=False)

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that a worker must be able to see."""
        files = [*self.files, self.sheet] if self.sheet else self.files
        return tuple(dict.fromkeys(file.path for file in files if not file.is_stream))

    @property
    def portable(self) -> bool:
        """Whether another process can read it. A stream or an iterable can be read only here, and once."""
        return self.documents is None and not any(file.is_stream for file in self.files)


def read_part(part: Part, options: ReadingOptions, notes: Notes, bundles: bool = False) -> Iterator[Passage]:
    """Yield a part's passages. With `bundles`, one may hold many documents, where the options allow."""
    sheet = load_sheet(part.sheet, part.sheet_key) if part.sheet else None
    edited = options.strip_html or options.drop_lines or options.tag_map
    plain = options.lines in (None, "paragraphs", "sentences") and len(options.text_field) < 2
    bundles = bundles and plain and not edited and not sheet

    def finished(passages: Iterable[Passage], file: InputFile | None, place: int) -> Iterator[Passage]:
        return with_metadata(passages, file, place, sheet, options, notes)

    if part.documents is not None:
        given = _given_documents(part.documents, options, notes)
        yield from finished(_cleaned(given, None, None, options, notes), None, 0)
    place = 0
    for file, archive in _files_and_bundles(part.files, options, bundles):
        if isinstance(file, Bundle):
            first, place = place, place + len(file.texts)
            passage = Passage(None, (), bundle=file, file=np.arange(first, place))
            yield from _cleaned([passage], None, "text", options, notes)
            continue
        place += 1
        try:
            yield from finished(_read_file(file, archive, options, notes, bundles), file, place - 1)
        except EncodingError as error:
            later = misencoded(part.files[place:], options)
            if not (names := [other.name or other.label for other in islice(later, _FILES_NAMED + 1)]):
                raise
            listed = ", ".join(names[:_FILES_NAMED]) + ", and more" * (len(names) > _FILES_NAMED)
            raise EncodingError(f"{error} The same goes for: {listed}.") from error


def _cleaned(
    passages: Iterable[Passage],
    name: str | None,
    input_format: str | None,
    options: ReadingOptions,
    notes: Notes,
) -> Iterable[Passage]:
    if options.fix_mojibake and input_format not in TOKENIZED_FORMATS:
        passages = without_mojibake(passages, name, notes)
    return without_boilerplate(passages, options, notes, input_format)


def _files_and_bundles(
    files: Sequence[InputFile], options: ReadingOptions, bundles: bool
) -> Iterator[tuple[InputFile | Bundle, ZipFile | None]]:
    from wordkin.reading.small_files import with_bundles

    for run in with_bundles(files, options) if bundles else [files]:
        yield from [(run, None)] if isinstance(run, Bundle) else with_archives(run)


def with_archives(files: Sequence[InputFile]) -> Iterator[tuple[InputFile, ZipFile | None]]:
    """Yield each file with its open zip file, if any, which stays open from one member to the next."""
    for _, run in groupby(files, lambda file: file.path):
        with ExitStack() as stack:
            archive = None
            for file in run:
                if file.member is not None and archive is None:
                    archive = stack.enter_context(open_archive(file))
                yield file, archive


def _read_file(
    file: InputFile, archive: ZipFile | None, options: ReadingOptions, notes: Notes, bundles: bool
) -> Iterator[Passage]:
    last, has_text = None, False
    try:
        with open_input(file, options, notes, archive) as opened:
            source = opened if file.format else _with_format(opened)
            name = source.file.format or "text"
            if bundles and FORMATS[name].records:
                source = replace(source, bundling=inherited_fields(file, options))
            for last in _cleaned(reader_of(name).read(source), file.name, name, options, notes):
                has_text = has_text or bool(last.text or last.sentences or last.bundle)
                yield last
    except BadRecordError as error:  # met where no line is known, as in markup nested too deep
        _give_up(file, BadInputError(f"{file.label}: {error}. {GO_ON}"), options, notes)
    except BadInputError as error:
        _give_up(file, error, options, notes)
    else:
        if not has_text and not file.start and file.end is None and not file.includes:
            notes.add_file("files without text skipped", file.name or file.label)
            yield Passage(file.name, ())  # so that `add --replace` takes out its earlier text
    # The next range continues this document, so it must have begun, even if with nothing.
    left_open = file.leaves_open
    if left_open is not None and left_open != (last.id if last else file.open_document):
        yield Passage(left_open, ())


def _give_up(file: InputFile, error: BadInputError, options: ReadingOptions, notes: Notes) -> None:
    if file.in_folder and FORMATS[file.format or "text"].office and not isinstance(error, EncodingError):
        cause = str(error).removeprefix(file.label).removesuffix(GO_ON).strip(":,. ")
        notes.add_file(f"documents skipped, whole or from the fault on ({cause})", file.name or "")
    else:
        skip_or_raise(error, options, notes)


def _with_format(source: Input) -> Input:
    """Give a stream its format: JSON if it starts as JSON records, or else plain text."""
    head, stream = peeked(source, 512)
    found = _JSON_START.match(head.removeprefix(BOM))
    return replace(source, stream=stream, file=replace(source.file, format=found and found.lastgroup))


def misencoded(files: Sequence[InputFile], options: ReadingOptions) -> Iterator[InputFile]:
    """Yield the files that cannot be decoded in --encoding, or in the encoding that they declare."""
    strict = options.with_values(encoding_errors="strict", skip_bad=False)
    for file, archive in with_archives(files):
        if file.start or file.is_stream or FORMATS[file.format or "text"].binary:
            continue
        try:
            with open_input(replace(file, end=None), strict, Notes(), archive) as source:
                declares = file.format in ("html", "tei", "tagged-tei")
                deque(reader_of(file.format or "").read(source) if declares else text_blocks(source), 0)
        except EncodingError:
            yield file
        except (BadInputError, BadRecordError):
            continue


def _given_documents(documents: Iterable[object], options: ReadingOptions, notes: Notes) -> Iterator[Passage]:
    for number, document in enumerate(documents, 1):
        if not isinstance(document, Document):
            raise UsageError(
                f"Source {number} is a {type(document).__name__}, not a Document like the first."
            )
        text: object = document.text
        if text is None or (isinstance(text, float) and text != text):  # a missing cell in pandas
            text = ""
        if not isinstance(text, str) or not isinstance(document.metadata, Mapping | None):
            raise UsageError(f"Document {number} needs a string as its text, and a dict as any metadata.")
        try:
            heading = Heading(as_string(document.id) or None, flatten((document.metadata or {}).items()))
            passages = field_passages(heading, text, options)
        except BadRecordError as error:
            raise WordkinError(f"Document {number}: {error}. Change it, or leave it out.") from error
        yield from passages
        if not passages:
            notes.add(NO_TEXT, heading.id or f"document {number}")
            yield from [Passage(heading.id, ())] if heading.id else ()
