"""Markdown, as prose: link targets, tags and fenced code are not words, and a heading stands alone."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from wordkin.reading.decoding import text_lines
from wordkin.reading.documents import Passage
from wordkin.reading.inputs import Input
from wordkin.reading.metadata import flatten
from wordkin.reading.passages import Heading
from wordkin.reading.plain import prose_passages

_FRONT_MATTER_LINES = 200
_FRONT_FIELD = re.compile(r"([\w-]++):(.*)")
_FRONT_ITEM = re.compile(r"\s*+- (.*)")
_FENCE = re.compile(r"\s*+(`{3,}+(?=[^`]*+$)|~{3,}+)")
_QUOTE = re.compile(r"(?: {0,3}> ?)++")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_ITEM = re.compile(r"\s*+(?:[-*+]|[0-9]{1,3}[.)])\s")
_NOT_PROSE = re.compile(r"[\s=*_|:-]*+|\s*+\[[^\]^]++\]:\s++\S++(?:\s++\".*\")?\s*+")
_LINK = re.compile(r"!?\[([^\[\]]*+)\](?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])")
_TAG = re.compile(r"<(?:/?[A-Za-z]|!--)[^<>]*+>")
_BREAKING_TAG = re.compile(r"</?(?:br|p|div|li|td|th|h[1-6])\b", re.IGNORECASE)
_EMPHASIS = re.compile(r"`+|\*{2,3}|~~")
_ENTITY = re.compile(r"&#?\w{1,8};")

Line = tuple[int, str]


def read(source: Input) -> Iterator[Passage]:
    lines = text_lines(source)
    head = list(islice(lines, _FRONT_MATTER_LINES))
    metadata, length = _front_matter([line.rstrip() for _, line in head])
    mode = source.options.lines or "wrapped"
    prose = _prose(source, chain(head[length:], lines), "\n" if mode == "wrapped" else "")
    heading = Heading(source.file.name, metadata)
    return prose_passages(heading, map(str.encode, prose), mode, source.options, length + 1)


def _front_matter(head: list[str]) -> tuple[list[tuple[str, str]], int]:
    """The plain `field: value` entries and lists between two `---` lines, and how many lines that is."""
    if head[:1] != ["---"] or "---" not in head[1:] or not _FRONT_FIELD.match(head[1]):
        return [], 0
    end = head.index("---", 1)
    pairs: list[tuple[str, str]] = []
    name = ""
    for line in head[1:end]:
        if found := _FRONT_FIELD.match(line):
            name, value = found[1], found[2].strip()
            is_list = value.startswith("[") and value.endswith("]")
            pairs += [(name, item) for item in (value[1:-1].split(",", 40) if is_list else [value])]
        elif found := _FRONT_ITEM.match(line):
            pairs.append((name, found[1]))
    return flatten((name, value.strip().strip("\"'")) for name, value in pairs), end + 1


def _prose(source: Input, lines: Iterable[Line], gap: str) -> Iterator[str]:
    """A line for each line. `gap` sets a heading or a list item apart from wrapped prose."""
    fence = None
    for number, line in lines:
        if quote := _QUOTE.match(line):
            line = line[quote.end() :]
        mark = _FENCE.match(line)
        if fence:
            fence = None if mark and mark[1].startswith(fence) else fence
            yield "\n"
        elif mark:
            fence = mark[1]
            source.notes.add("code blocks in Markdown left out", source.place(number))
            yield "\n"
        elif _NOT_PROSE.fullmatch(line):
            yield "\n"
        elif found := _HEADING.match(line):
            yield f"{gap}{_inline(line[found.end() :])}\n{gap}"
        elif found := _ITEM.match(line):
            yield f"{gap}{_inline(line[found.end() :])}\n"
        else:
            yield f"{gap if line.startswith('|') else ''}{_inline(line)}\n"


def _inline(line: str) -> str:
    # Twice, for an image inside a link.
    line = _LINK.sub(r"\1", _LINK.sub(r"\1", line.rstrip("\n")))
    line = _TAG.sub(lambda tag: " " if _BREAKING_TAG.match(tag[0]) else "", line)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).strip("\r\n") or " ", _EMPHASIS.sub("", line))
