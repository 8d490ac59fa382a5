"""JSON Lines: a record to a line."""

import json
from collections.abc import Iterator, Sequence

import orjson

from wordkin.reading.decoding import byte_lines
from wordkin.reading.documents import Passage
from wordkin.reading.flattening import TOO_DEEP
from wordkin.reading.inputs import Input
from wordkin.reading.records import Record, record_passages, text_fields

NOT_A_RECORD = "the value is not a JSON object"


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, records)


def records(source: Input, wanted: Sequence[str] = ()) -> Iterator[Record]:
    for number, line in byte_lines(source):
        try:
            value = orjson.loads(line)
            if _may_be_rounded(value):
                value = _parse_leniently(source, number, line)
        except (orjson.JSONDecodeError, RecursionError):
            value = _parse_leniently(source, number, line)
        if isinstance(value, dict):
            yield Record(number, number, value)
        elif isinstance(value, str):
            yield Record(number, number, {text_fields(source.options)[0]: value})
        elif value is not None:
            source.reject(number, NOT_A_RECORD + _hint(number, line))


def _may_be_rounded(value: object) -> bool:
    """orjson makes a float of a whole number past 64 bits."""
    if isinstance(value, dict | list):
        return any(map(_may_be_rounded, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and abs(value) >= 2**63


def _parse_leniently(source: Input, number: int, line: bytes) -> object:
    """orjson refuses what Python's own writer allows: NaN, and half of a surrogate pair."""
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
