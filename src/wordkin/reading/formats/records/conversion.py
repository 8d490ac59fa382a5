"""Turns records of any format into documents: one field is the text, one the id, the rest metadata."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Bundle, Passage
from wordkin.reading.files.decoding import to_utf8, unify_line_ends
from wordkin.reading.files.inputs import BadInputError, BadRecordError, Input
from wordkin.reading.files.opening import open_input
from wordkin.reading.formats.field_values import as_string, flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages
from wordkin.reading.notes import Notes

NO_TEXT = "records without text skipped"
# Some exports leave out a null field. A file is refused only if so many records in a row lack it.
_RECORDS_PROBED = 1000
_FIELDS_SHOWN = 30
_ABSENT = object()


class Record(NamedTuple):
    number: int  # for the default id
    line: int  # for messages
    fields: dict[str, Any]


Parser = Callable[[Input], Iterator[Record | Bundle]]


def text_fields(options: ReadingOptions) -> tuple[str, ...]:
    return options.text_field or ("text",)


def fold(name: str) -> str:
    """Return a field's name as it is compared: without case, and without the space around it."""
    return name.strip().casefold()


def key_of(fields: dict[str, Any], name: str) -> str | None:
    if name in fields:
        return name
    folded = fold(name)
    return next((key for key in fields if fold(key) == folded), None)


def has_field(fields: dict[str, Any], name: str) -> bool:
    return _locate(fields, name) is not None


def row_fields(names: list[str], cells: list[str]) -> dict[str, Any]:
    """Map the column names of a table to a row's cells. A name that repeats gives a list."""
    fields: dict[str, Any] = dict(zip(names, cells, strict=False))
    if len(fields) < len(names):
        values: dict[str, list[str]] = {}
        for name, cell in zip(names, cells, strict=False):
            values.setdefault(name, []).append(cell)
        fields.update({name: found for name, found in values.items() if len(found) > 1})
    return fields


def missing_field(source: Input, name: str, fields: Iterable[str], option: str) -> BadInputError:
    names = [as_string(field)[:60] for field in islice(fields, _FIELDS_SHOWN + 1)]
    shown = ", ".join(names[:_FIELDS_SHOWN]) + (", ..." if len(names) > _FIELDS_SHOWN else "")
    return BadInputError(
        f"{source.file.label} has no field called {name!r}. Its fields are: {shown or 'none'}. "
        f"Choose one with {option}, or leave the file out with --exclude."
    )


def record_passages(source: Input, parse: Parser) -> Iterator[Passage]:
    options = source.options
    wanted = [("--text-field", text_fields(options))]
    if options.id_field:
        wanted.append(("--id-field", (options.id_field,)))
    records = parse(source)
    for option, names in wanted:
        records = _requiring(source, parse, records, names, option)
    for record in records:
        if isinstance(record, Bundle):
            yield from [Passage(None, (), bundle=record)] * bool(record.texts)
            continue
        try:
            heading, text = _document(source, record)
            passages = field_passages(heading, text, options)
        except BadRecordError as error:
            source.reject(record.line, str(error))
            continue
        yield from passages
        if not passages:
            source.notes.add(NO_TEXT, source.place(record.line))
            if heading.id != source.file.record_id(record.number):  # `add --replace` deletes its old text
                yield Passage(heading.id, ())


def field_passages(heading: Heading, text: str, options: ReadingOptions) -> list[Passage]:
    blocks = [unify_line_ends(to_utf8(text))]
    return list(prose_passages(heading, blocks, options.lines or "paragraphs", options))


def _document(source: Input, record: Record) -> tuple[Heading, str]:
    options, fields = source.options, record.fields
    texts = []
    for name in text_fields(options):
        value = _take(fields, name)
        if value is not _ABSENT:
            texts += _paragraphs(name, value)
        elif len(options.text_field) > 1:
            source.notes.add(f"records without the field {name!r}", source.place(record.line))
    given = _take(fields, options.id_field or "id")
    if isinstance(given, dict):  # as MongoDB's {"$oid": ...}
        given = ":".join(value for _, value in flatten(given.items()))
    elif isinstance(given, list):
        given = ":".join(value for _, value in flatten([("id", given)]))
    identifier = "" if given is _ABSENT else as_string(given)
    heading = Heading(identifier or source.file.record_id(record.number), flatten(fields.items()))
    return heading, ("\n\n" if options.lines == "wrapped" else "\n").join(texts)


def _paragraphs(name: str, value: object) -> list[str]:
    """The texts in a field: a string, a list of paragraphs, or a message's runs of formatted text."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        runs = [item.get("text") if isinstance(item, dict) else item for item in value]
        if all(isinstance(run, str) for run in runs):
            # Runs bring their own spaces. A list of objects without any is one of paragraphs.
            spaced = any(isinstance(item, str) for item in value) or any(
                run != run.strip() for run in map(str, runs)
            )
            value = "".join(map(str, runs)) if spaced else runs
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict | list):
            raise BadRecordError(f"the field {name!r} holds nested values, not text")
        if isinstance(item, str):
            texts.append(item)
        elif item is not None and item == item:  # NaN is how pandas writes a missing text
            texts.append(as_string(item))
    return [text for text in texts if text]


def _locate(fields: dict[str, Any], name: str) -> tuple[dict[str, Any], str] | None:
    """The object that holds a field, and its key there. A dotted name reaches into nested objects."""
    if (key := key_of(fields, name)) is not None:
        return fields, key
    outer, dot, inner = name.partition(".")
    if dot and (found := _locate(fields, outer)) and isinstance(fields[found[1]], dict):
        return _locate(fields[found[1]], inner)
    return None


def _take(fields: dict[str, Any], name: str) -> object:
    found = _locate(fields, name)
    return found[0].pop(found[1]) if found else _ABSENT


def _requiring(
    source: Input, parse: Parser, records: Iterator[Record | Bundle], names: tuple[str, ...], option: str
) -> Iterator[Record | Bundle]:
    """Pass the records on, and refuse the file if its first ones have none of `names`."""

    def has_any(record: Record | Bundle) -> bool:
        return isinstance(record, Bundle) or any(has_field(record.fields, name) for name in names)

    seen: dict[str, None] = {}
    lacking = 0
    for record in islice(records, _RECORDS_PROBED):
        if isinstance(record, Bundle) or has_any(record):
            lacking = 0
            yield record
            break
        lacking += 1
        seen.update(dict.fromkeys(islice(record.fields, _FIELDS_SHOWN + 1)))
        yield record
    if lacking:
        file = source.file
        if not file.start and file.end is None:
            raise missing_field(source, names[0], seen, option)
        # A range is judged by the start of its file, so that the size of a part changes nothing.
        with open_input(replace(file, start=0, end=None, first_line=1), source.options, Notes()) as whole:
            if not any(map(has_any, islice(parse(whole), _RECORDS_PROBED))):
                raise missing_field(source, names[0], seen, option)
    yield from records
