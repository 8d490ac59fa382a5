"""Cutting a document into passages of bounded size, by its content alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from wordkin.reading import limits
from wordkin.reading.documents import Markup, Passage

Metadata = Sequence[tuple[str, str]]

_BLANK_LINES = re.compile(rb"\n(?:[ \t\f]*+\n)++")
_LAST_BLANK_LINE = re.compile(rb".*\n[ \t\f]*+\n", re.DOTALL)
# From best to worst. Each matches up to the last such place.
_LAST_BREAKS = [
    re.compile(rb".*(?:%b)" % ending, re.DOTALL)
    for ending in (
        # Four small letters rule out "Mr." and "Prof.".
        rb"[.!?](?<=[a-z]{4}.)\s++(?=[A-Z])",
        # The marks of Chinese, Japanese and Hindi; or a stop after a word in another alphabet.
        "。|！|？|।".encode() + rb"|[.!?](?<=[\x80-\xff]{8}.)\s",
        rb"\s",
    )
]
_BREAK_SEARCH_BYTES = 1 << 16


@dataclass(eq=False)
class Heading:
    """A document's id and metadata. Readers pair each piece of the document with the same object."""

    id: str | None
    metadata: list[tuple[str, str]]
    continues: bool = False
    markup: Markup = ()  # in raw text, each change of structure brings a new heading that `continues`
    end_tags: list[str] = field(default_factory=list)  # after its last word; known only once that is read

    def closing(self) -> Iterator[Passage]:
        """Yield a passage without words for the `end_tags`, if there are any."""
        if self.end_tags:
            yield Passage(self.id, (), continues=True, markup=tuple(self.end_tags))


def last_break(window: bytes, wrapped: bool) -> int:
    """Return the best offset in `window` to end a passage: a paragraph's end, a sentence's, or a space."""
    end = window.rfind(b"\n") + 1
    if wrapped:
        blank = _LAST_BLANK_LINE.match(window, 0, end)
        end = blank.end() if blank else 0
    if end:
        return end
    for pattern in _LAST_BREAKS:
        if found := pattern.match(window, max(0, len(window) - _BREAK_SEARCH_BYTES)):
            return found.end()
    starts = (at for at in range(len(window) - 1, 0, -1) if window[at] & 0xC0 != 0x80)
    return next(starts, len(window))


def unwrapped(text: bytes) -> bytes:
    """Join wrapped lines with soft breaks, so that only a paragraph's end is a line end."""
    return b"\n".join([part.replace(b"\n", b"\r") for part in _BLANK_LINES.split(text.strip())])


def text_passages(heading: Heading, blocks: Iterable[bytes], wrapped: bool = False) -> Iterator[Passage]:
    """Yield the passages of one document, or none if it is blank."""
    continues, markup = heading.continues, heading.markup
    for text in _stretches(blocks, wrapped):
        if text and not text.isspace():
            text = unwrapped(text) if wrapped else text
            yield Passage(
                heading.id, () if continues else heading.metadata, text, (), continues, markup=markup
            )
            continues, markup = True, ()
    yield from heading.closing()


def document_passages(pieces: Iterable[tuple[Heading, bytes]], wrapped: bool = False) -> Iterator[Passage]:
    for heading, group in groupby(pieces, itemgetter(0)):
        yield from text_passages(heading, map(itemgetter(1), group), wrapped)


def _stretches(blocks: Iterable[bytes], wrapped: bool) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if size > limits.PASSAGE_BYTES:
            text, start = b"".join(held), 0
            while size - start > limits.PASSAGE_BYTES:
                end = start + last_break(text[start : start + limits.PASSAGE_BYTES], wrapped)
                yield text[start:end]
                start = end
            held, size = [text[start:]], size - start
    yield b"".join(held)
