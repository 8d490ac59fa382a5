"""JSON Lines: a record to a line."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence

import orjson

from wordkin.reading.documents import Bundle, Passage
from wordkin.reading.files.decoding import byte_lines, line_blocks
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import TOO_DEEP, may_be_rounded
from wordkin.reading.formats.records.bundling import bundle_of_json, is_worth_bundling
from wordkin.reading.formats.records.conversion import Record, record_passages, text_fields

NOT_A_RECORD = "the value is not a JSON object"


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, _bundles_and_records)


def records(source: Input, wanted: Sequence[str] = ()) -> Iterator[Record]:
    return _records(source, byte_lines(source))


def _bundles_and_records(source: Input) -> Iterator[Record | Bundle]:
    for first, block in line_blocks(source):
        if is_worth_bundling(source, len(block)) and (bundle := bundle_of_json(source, block, first)):
            yield bundle
        else:
            yield from _records(source, enumerate(io.BytesIO(block), first))


def _records(source: Input, lines: Iterable[tuple[int, bytes]]) -> Iterator[Record]:
    for number, line in lines:
        try:
            value = orjson.loads(line)
            if may_be_rounded(value):
                value = _parse_leniently(source, number, line)
        except (orjson.JSONDecodeError, RecursionError):
            value = _parse_leniently(source, number, line)
        if isinstance(value, dict):
            yield Record(number, number, value)
        elif isinstance(value, str):
            yield Record(number, number, {text_fields(source.options)[0]: value})
        elif value is not None:
            source.reject(number, NOT_A_RECORD + _hint(number, line))


def _parse_leniently(source: Input, number: int, line: bytes) -> object:
    """Parse a line that orjson refuses, as for NaN or half a surrogate pair; or reject it."""
    try:
        text = line.decode().lstrip("\ufeff").strip()
        return json.loads(text, strict=False) if text else None
    except UnicodeDecodeError as error:
        if not source.options.skip_bad:
            raise source.encoding_error(number) from error
        source.reject(number, "the bytes are not UTF-8")
    except RecursionError:
        source.reject(number, TOO_DEEP)
    except ValueError as error:
        source.reject(number, json_fault(error) + _hint(number, line))
    return None


def _hint(number: int, line: bytes) -> str:
    start = line.strip()
    if number == 1 and (start.startswith(b"[") or start == b"{"):
        return "; for an array, or records that span lines, pass --input-format json"
    return ""


def json_fault(error: ValueError) -> str:
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "number too long"
    return f"this is not valid JSON ({detail})"
