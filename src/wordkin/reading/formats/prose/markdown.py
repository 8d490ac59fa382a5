"""Markdown, through markdown-it: link targets, tags and fenced code are not words."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.decoding import text_lines, too_large
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.html import without_markup
from wordkin.reading.formats.prose.note_marks import raised
from wordkin.reading.formats.prose.plain import prose_passages
from wordkin.reading.html_elements import BLOCK_TAGS

_FRONT_MATTER_LINES = 200
_FIRST_FIELD = re.compile(r"""#|["']?[\w-]+["']?:""")
_NOTE_MARK = re.compile(r"\[\^[^\s\[\]]{1,80}\]")
_NOTE_START = re.compile(rf"^ {{0,3}}{_NOTE_MARK.pattern}: *")  # CommonMark would take it for a link's target
_MOST_ALIASES = 20  # each can double the size of the values
_STRETCH_CHARACTERS = 1 << 18
# Indented text is prose as often as it is code.
_PARSER = MarkdownIt("commonmark", {"maxNesting": limits.MAX_MARKDOWN_DEPTH + 1})
_PARSER.enable(["table", "strikethrough"]).disable("code")


def read(source: Input) -> Iterator[Passage]:
    lines = (line for _, line in text_lines(source))
    head = list(islice(lines, _FRONT_MATTER_LINES))
    metadata, length = _front_matter(source, head)
    mode = source.options.lines or "wrapped"
    blocks = _blocks(source, chain(head[length:], lines), length + 1)
    prose = _laid_out(blocks, length + 1, "\n\n" if mode == "wrapped" else "")
    heading = Heading(source.file.name, metadata)
    return prose_passages(heading, map(str.encode, prose), mode, source.options, length + 1)


def _front_matter(source: Input, head: list[str]) -> tuple[list[tuple[str, str]], int]:
    """The fields of the YAML between two `---` lines, or the TOML between two `+++`, and how many lines."""
    ends = [number for number, line in enumerate(head) if line.rstrip() == "+++"]
    if len(ends) > 1 and not ends[0]:
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            return flatten(tomllib.loads("".join(head[1 : ends[1]])).items()), ends[1] + 1
    ends = [number for number, line in enumerate(head) if line.rstrip() in ("---", "...")]
    if len(ends) < 2 or ends[0] or not _FIRST_FIELD.match(first := "".join(head[1 : ends[1]]).lstrip()):
        return [], 0
    import yaml

    text, fields = "".join(head[1 : ends[1]]), None
    try:
        events = yaml.parse(text, yaml.BaseLoader) if "*" in text else ()
        if sum(isinstance(event, yaml.AliasEvent) for event in events) <= _MOST_ALIASES:
            fields = yaml.load(text, _loader())
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        pass
    if isinstance(fields, dict):
        return flatten(fields.items()), ends[1] + 1
    if first.startswith("#"):  # a heading between two rules
        return [], 0
    source.notes.add("front matter of Markdown left out, as it is not valid YAML", source.file.label)
    return [], ends[1] + 1


@cache
def _loader() -> Any:
    """A YAML loader that knows only strings and null, so that "no" and 1.10 stay as typed."""
    import yaml

    loader, null = type("Loader", (yaml.BaseLoader,), {}), "tag:yaml.org,2002:null"
    loader.add_implicit_resolver(null, re.compile("(?:~|null|Null|NULL)$"), "~nN")  # type: ignore[attr-defined]
    loader.add_constructor(null, lambda *_: None)  # type: ignore[attr-defined]
    return loader


def _blocks(source: Input, lines: Iterable[str], first_line: int) -> Iterator[tuple[int, str]]:
    """The text of each block with its line. A long file is parsed in stretches of whole blocks."""
    held: list[str] = []
    size, enough = 0, _STRETCH_CHARACTERS
    links: dict[str, Any] = {}
    for line in lines:
        held.append(_NOTE_START.sub("", line))
        size += len(line)
        if size > limits.MAX_RECORD_BYTES:
            raise too_large(source, first_line)
        if size > enough:
            tokens = _PARSER.parse("".join(held), links)
            # The last block may go on, so it is parsed again with what follows.
            starts = [(n, token.map[0]) for n, token in enumerate(tokens) if token.map and not token.level]
            last, taken = starts[-1] if starts else (0, len(held))
            yield from _texts(source, tokens[:last], first_line)
            held, first_line = held[taken:], first_line + taken
            size = sum(map(len, held))
            enough = max(_STRETCH_CHARACTERS, 2 * size)
    yield from _texts(source, _PARSER.parse("".join(held), links), first_line)


def _texts(source: Input, tokens: list[Token], first_line: int) -> Iterator[tuple[int, str]]:
    line = first_line
    for token in tokens:
        line = first_line + token.map[0] if token.map else line
        if token.level >= limits.MAX_MARKDOWN_DEPTH:  # the parser would drop the rest without a word
            cause = f"lists and quotations are nested deeper than the limit of {limits.MAX_MARKDOWN_DEPTH}"
            raise source.error(line, cause)
        if token.type == "inline":
            yield line, "".join(_inline(token))
        elif token.type == "html_block":
            pieces = without_markup([(Heading(None, []), token.content.encode())])
            yield line, " ".join(b"".join(text for _, text in pieces).decode().split())
        elif token.type == "fence":
            source.notes.add("code blocks in Markdown left out", source.place(line))


def _inline(parent: Token) -> Iterator[str]:
    in_address = is_raised = False
    for token in parent.children or ():
        if token.markup == "autolink":
            in_address = token.nesting > 0
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "html_inline":
            is_raised = {"<sup>": True, "</sup>": False}.get(token.content, is_raised)
            yield " " * (re.split(r"\W", token.content.lstrip("</").lower())[0] in (*BLOCK_TAGS, "br"))
        elif token.type == "image":
            yield from _inline(token)
        elif not in_address:
            text = _NOTE_MARK.sub("", token.content) if token.type == "text" else token.content
            yield (raised(text) if is_raised else text).replace("\n", " ")


def _laid_out(blocks: Iterable[tuple[int, str]], line: int, gap: str) -> Iterator[str]:
    """Put each block on the line that it has in the file, for --lines; or else after a `gap`."""
    for start, text in blocks:
        yield (gap or "\n" * (start - line) or " ") + text
        line = max(line, start) + text.count("\n")
