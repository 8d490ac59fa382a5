"""JSON: an array of records, or records one after another. Only one record is held at a time."""

import json
import re
from collections.abc import Iterator, Sequence

from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.decoding import text_blocks, too_large
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import TOO_DEEP
from wordkin.reading.formats.records.conversion import Record, has_field, record_passages, text_fields
from wordkin.reading.formats.records.json_lines import NOT_A_RECORD, json_fault

_SPACE = re.compile(r"[\s\ufeff]*+")
_DECODER = json.JSONDecoder(strict=False)
# A value that the end of the buffer cuts off fails within this distance of it, unless it is a string.
_LONGEST_LITERAL = 16
_WRAPPER_DEPTH = 4  # an export of many chats has {"chats": {"list": [{"messages": [...]}]}}


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, records)


def records(source: Input, wanted: Sequence[str] = ()) -> Iterator[Record]:
    for number, (line, value) in enumerate(_values(source), 1):
        if isinstance(value, dict):
            yield Record(number, line, value)
        elif isinstance(value, str) or value is None:
            yield Record(number, line, {text_fields(source.options)[0]: value})
        else:
            source.reject(line, NOT_A_RECORD)


def _values(source: Input) -> Iterator[tuple[int, object]]:
    cursor = _Cursor(source)
    while mark := cursor.next_mark():
        if mark != "[":
            line = cursor.line
            yield from ((line, value) for value in _unwrapped(source, cursor.take_value()))
            continue
        cursor.skip_mark()
        while cursor.next_mark() not in ("]", ""):
            yield cursor.line, cursor.take_value()
            if cursor.next_mark() != ",":
                break
            cursor.skip_mark()
        if (mark := cursor.next_mark()) != "]":
            cause = "a comma or ] is missing" if mark else "the file ends inside the array"
            raise source.error(cursor.line, f"this is not valid JSON ({cause})")
        cursor.skip_mark()


def _unwrapped(source: Input, value: object) -> list[object]:
    """The records of a wrapper such as {"count": 2, "data": [...]}; otherwise the value itself."""

    def has_text(item: object) -> bool:
        return isinstance(item, dict) and any(has_field(item, name) for name in text_fields(source.options))

    if not isinstance(value, dict) or has_text(value):
        return [value]

    def inner(item: object, depth: int) -> Iterator[object]:
        if isinstance(item, list) and any(map(has_text, item)):
            yield from item
        elif isinstance(item, dict | list) and depth < _WRAPPER_DEPTH:
            for each in item.values() if isinstance(item, dict) else item:
                yield from inner(each, depth + 1)

    return list(inner(value, 0)) or [value]


class _Cursor:
    """A place in a stream of JSON. The standard parser does the parsing, a value at a time."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._blocks = text_blocks(source)
        self._text = ""
        self._at = 0
        self.line = 1

    def next_mark(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move_to(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip_mark(self) -> None:
        self._at += 1

    def take_value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = "Unterminated" in error.msg or error.pos > len(self._text) - _LONGEST_LITERAL
                if cut_off and self._read_more():
                    continue
                self._move_to(error.pos)
                raise self._source.error(self.line, json_fault(error)) from error
            except ValueError as error:
                raise self._source.error(self.line, json_fault(error)) from error
            except RecursionError:
                raise self._source.error(self.line, TOO_DEEP) from None
            self._move_to(end)
            return value

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Read as much again as is held, so that parsing a long value anew stays linear."""
        held = len(self._text) - self._at
        if held > limits.MAX_RECORD_BYTES:
            raise too_large(self._source, self.line)
        more = bytearray()
        for block in self._blocks:
            more += block
            if len(more) > min(held, limits.MAX_RECORD_BYTES - held):
                break
        if more:
            self._text, self._at = self._text[self._at :] + more.decode(), 0
        return bool(more)
