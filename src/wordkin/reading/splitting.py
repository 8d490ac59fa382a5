"""Splits a large file into ranges that can be read independently."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO

from wordkin.options.reading import ReadingOptions
from wordkin.reading import limits
from wordkin.reading.file_types import compression_of
from wordkin.reading.files.decoding import is_utf8, line_count, unify_line_ends
from wordkin.reading.files.inputs import InputFile
from wordkin.reading.formats.passages import last_break

_COMPRESSION_RATIO = 4
_SEARCH_BYTES = 1 << 16
_LINE_END = re.compile(rb"\n")
_SENTENCE_END = re.compile(rb"\n[0-9][^\r\n]*+\r?\n\r?\n")
_DOCUMENT_TAG = re.compile(rb"</?+(?:[dD][oO][cC]|[tT][eE][xX][tT])[^\n]*+")


def text_size(file: InputFile) -> int:
    """Estimate the bytes of text in a file, once it is decompressed."""
    packed = compression_of(file.member or file.path) or file.format == "parquet"
    return file.size * _COMPRESSION_RATIO if packed else file.size


def split_file(file: InputFile, options: ReadingOptions, part_bytes: int) -> list[tuple[InputFile, int]]:
    """Return the ranges of a file, each with its size in bytes of text."""
    whole = [(file, text_size(file))]
    if file.is_stream or file.member or compression_of(file.path):
        return whole
    if file.format == "parquet":
        from wordkin.reading.formats.records.parquet import split_row_groups

        return split_row_groups(file, part_bytes) if text_size(file) > part_bytes else whole
    by_lines = file.format == "jsonl" or (file.format == "text" and options.lines == "documents")
    find_border: Callable[[IO[bytes], int], int]
    if by_lines or file.format in ("conllu", "vertical"):
        step, find_border = part_bytes, partial(_after, _LINE_END if by_lines else _SENTENCE_END)
    elif file.format == "text" and not options.strip_html:
        step, find_border = limits.TEXT_RANGE_BYTES, partial(_text_border, options.lines in (None, "wrapped"))
    else:
        return whole
    if file.size <= step or file.encoding or not is_utf8(options):
        return whole
    try:
        with Path(file.path).open("rb") as stream:
            if file.format == "vertical":
                return list(_vertical_ranges(file, stream, step))
            borders = [0]
            while borders[-1] + step < file.size:
                borders.append(find_border(stream, borders[-1] + step))
            borders = [border for border in borders if border < file.size]
            return list(_ranges(file, stream, borders, by_lines))
    except OSError:
        return whole  # reading it will name the fault, or skip the file


def _after(border: re.Pattern[bytes], stream: IO[bytes], position: int) -> int:
    """The first border from `position` on, or the end of the file."""
    while True:
        stream.seek(position)
        window = stream.read(_SEARCH_BYTES)
        if found := border.search(window):
            return position + found.end()
        if len(window) < _SEARCH_BYTES:
            return position + len(window)
        position += _SEARCH_BYTES // 2


def _text_border(wrapped: bool, stream: IO[bytes], position: int) -> int:
    stream.seek(position)
    window = stream.read(limits.PASSAGE_BYTES)
    if len(window) < limits.PASSAGE_BYTES:
        return position + len(window)
    # Line ends become LF without moving any byte, and no cut falls inside a CRLF.
    window = window.removesuffix(b"\r").replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    return position + last_break(window, wrapped)


def _ranges(
    file: InputFile, stream: IO[bytes], borders: list[int], by_lines: bool
) -> Iterator[tuple[InputFile, int]]:
    line, document = 1, None
    stream.seek(0)
    for start, end in pairwise(borders):
        piece = replace(file, start=start, end=end, first_line=line, open_document=document)
        document = None if by_lines else document or file.name
        for block in _line_blocks(stream, end):
            lines = line_count(block)
            if file.format == "conllu":
                document = _last_document(file, block, line, lines) or document
            line += lines
        yield replace(piece, leaves_open=document), end - start
    yield replace(file, start=borders[-1], first_line=line, open_document=document), file.size - borders[-1]


def _line_blocks(stream: IO[bytes], end: int) -> Iterator[bytes]:
    """Blocks up to `end` that stop at a line end, unless the line is very long."""
    while block := stream.read(min(limits.BLOCK_BYTES, end - stream.tell())):
        yield unify_line_ends(block + stream.readline(min(limits.BLOCK_BYTES, end - stream.tell())))


def _last_document(file: InputFile, block: bytes, first_line: int, lines: int) -> str | None:
    from wordkin.reading.formats.annotated.conllu_lines import new_document

    end = len(block)
    while (found := block.rfind(b"newdoc", 0, end)) >= 0:
        end = block.rfind(b"\n", 0, found) + 1
        line = block[end : block.find(b"\n", found) + 1 or None].decode("utf-8", "replace").lstrip("\ufeff")
        if new_document(file, 0, line):
            heading = new_document(file, first_line + lines - line_count(block[end:]), line)
            return heading.id if heading else None
    return None


def _vertical_ranges(file: InputFile, stream: IO[bytes], part_bytes: int) -> Iterator[tuple[InputFile, int]]:
    """Cut where a document opens. To count those before each cut, all their tags are read."""
    from wordkin.reading.formats.annotated.vertical_lines import DOCUMENT, Nesting, kind_of, tag_of

    nesting, piece, line, position = Nesting(), file, 1, 0
    while block := b"".join([stream.read(limits.BLOCK_BYTES), stream.readline(limits.MAX_RECORD_BYTES)]):
        if b"\r" in block and block.count(b"\r") != block.count(b"\r\n"):
            break
        for found in _DOCUMENT_TAG.finditer(block):
            start = block.rfind(b"\n", 0, found.start()) + 1
            tag = tag_of(block[start : found.end()].decode("utf-8", "replace").lstrip("\ufeff").strip())
            opens = tag and kind_of(tag[0]) == DOCUMENT and nesting.opens_document(tag)
            if opens and position + start - piece.start >= part_bytes:
                yield replace(piece, end=position + start), position + start - piece.start
                first_line = line + line_count(block[:start])
                piece = replace(
                    file,
                    start=position + start,
                    first_line=first_line,
                    documents_before=nesting.documents - 1,
                )
        line, position = line + line_count(block), position + len(block)
    yield piece, file.size - piece.start
