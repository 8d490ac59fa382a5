"""Reading one part of the sources."""

import importlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import groupby
from zipfile import ZipFile

from wordkin.errors import UsageError, WordkinError
from wordkin.reading.decoding import BOM, text_blocks
from wordkin.reading.discovery import skip_or_raise
from wordkin.reading.documents import Document, Passage
from wordkin.reading.inputs import GO_ON, BadInputError, BadRecordError, EncodingError, Input, InputFile
from wordkin.reading.labels import labeled
from wordkin.reading.metadata import as_string, flatten
from wordkin.reading.notes import Notes
from wordkin.reading.opening import READ_ERRORS, open_archive, open_input, peek, unreadable
from wordkin.reading.options import ReadingOptions
from wordkin.reading.passages import Heading
from wordkin.reading.records import NO_TEXT, field_passages
from wordkin.reading.sheets import load_sheet

# Each module has `read(source: Input) -> Iterator[Passage]`, and is imported when its format is met.
_READERS = {
    "text": "plain",
    "markdown": "markdown",
    "jsonl": "json_lines",
    "json": "json_arrays",
    "csv": "tables",
    "tsv": "tables",
    "parquet": "parquet",
    "conllu": "conllu",
    "vertical": "vertical",
    "tei": "tei",
    "html": "html",
}
_JSON_START = re.compile(rb'\s*(?:(?P<jsonl>\{ *")|(?P<json>(?:\[\s*)?\{\s*"))')
_CONLLU_START = re.compile(rb"\s*(?:# ?(?:newdoc|sent_id|global\.columns)|1(?:-\d+)?(?:\t[^\t\n]+){9})")
_FILES_NAMED = 10


@dataclass(frozen=True)
class Part:
    """One worker's share of the sources. Its repr changes whenever one of its files does."""

    files: tuple[InputFile, ...] = ()
    size: int = 0  # estimated bytes of text; 0 if unknown
    sheet: InputFile | None = None
    sheet_key: str | None = None
    documents: Iterable[object] | None = field(default=None, repr=False)

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that a worker must be able to see."""
        files = [*self.files, self.sheet] if self.sheet else self.files
        return tuple(dict.fromkeys(file.path for file in files if not file.is_stream))

    @property
    def portable(self) -> bool:
        """False if it can be read only once, and only in this process."""
        return self.documents is None and not any(file.is_stream for file in self.files)


def read_part(part: Part, options: ReadingOptions, notes: Notes) -> Iterator[Passage]:
    sheet = load_sheet(part.sheet, part.sheet_key) if part.sheet else None
    if part.documents is not None:
        yield from labeled(_given_documents(part.documents, options, notes), None, sheet, options, notes)
    for file, archive in _with_archives(part.files):
        try:
            yield from labeled(_read_file(file, archive, options, notes), file, sheet, options, notes)
        except EncodingError as error:
            others = _misencoded(part.files[part.files.index(file) + 1 :], options)
            if not others:
                raise
            raise EncodingError(f"{error} The same goes for: {', '.join(others)}.") from error


def _with_archives(files: Sequence[InputFile]) -> Iterator[tuple[InputFile, ZipFile | None]]:
    """Each file, with its zip file kept open from one member to the next."""
    for _, run in groupby(files, lambda file: file.path):
        with ExitStack() as stack:
            archive = None
            for file in run:
                if file.member is not None and archive is None:
                    archive = stack.enter_context(open_archive(file))
                yield file, archive


def _read_file(
    file: InputFile, archive: ZipFile | None, options: ReadingOptions, notes: Notes
) -> Iterator[Passage]:
    last = None
    try:
        with open_input(file, options, notes, archive) as opened:
            source = opened if file.format else _with_format(opened)
            reader = importlib.import_module(f"wordkin.reading.{_READERS[source.file.format or 'text']}")
            for last in reader.read(source):
                yield last
    except BadRecordError as error:  # met where no line is known, as in markup nested too deep
        skip_or_raise(BadInputError(f"{file.label}: {error}. {GO_ON}"), options, notes)
    except BadInputError as error:
        skip_or_raise(error, options, notes)
    else:
        if last is None and not file.start and file.end is None:
            notes.add("files without text skipped", file.name or file.label)
    # The next range continues this document, so it must have begun, even if with nothing.
    left_open = file.leaves_open
    if left_open is not None and left_open != (last.id if last else file.open_document):
        yield Passage(left_open, ())


def _with_format(source: Input) -> Input:
    """A stream has no extension. It is plain text, unless it plainly starts as something else."""
    try:
        head, stream = peek(source.stream, 512)
    except READ_ERRORS as error:
        raise unreadable(source.file.label, error) from error
    head = head.removeprefix(BOM)
    if _CONLLU_START.match(head):
        raise WordkinError(
            f"{source.file.label} looks like CoNLL-U. Pass --input-format conllu, or --input-format text."
        )
    found = _JSON_START.match(head)
    return replace(source, stream=stream, file=replace(source.file, format=found and found.lastgroup))


def _misencoded(files: Sequence[InputFile], options: ReadingOptions) -> list[str]:
    """More files with the same fault, so that one message names them."""
    labels: list[str] = []
    for file, archive in _with_archives(files):
        if file.start or file.format in ("parquet", "tei"):
            continue
        try:
            with open_input(file, options, Notes(), archive) as source:
                for _ in text_blocks(source):
                    pass
        except EncodingError:
            if len(labels) == _FILES_NAMED:
                return [*labels, "and more"]
            labels.append(file.name or file.label)
        except BadInputError:
            continue
    return labels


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
