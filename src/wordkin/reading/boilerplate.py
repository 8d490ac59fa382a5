"""Leaves out Project Gutenberg's header and license, and lines that fit a pattern."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from wordkin.errors import UsageError, WordkinError
from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes

if TYPE_CHECKING:
    from wordkin.options.reading import ReadingOptions

GUTENBERG_KEPT = "Project Gutenberg headers and licenses kept (--strip-gutenberg leaves them out)"
SECONDS_PER_LINE = 2.0
_MOST_REPEATS = 100_000

# A long title may wrap. The second form of each is that of the oldest books.
_START = re.compile(
    rb"\*\*\* ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*\*\*|[^\r\n]*)"
    rb"|\*END\* ?THE SMALL PRINT![^\r\n]*",
    re.IGNORECASE,
)
_END = re.compile(
    rb"\*\*\* ?END OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    rb"|(?<![^\r\n]) {0,9}End of (?:the |this )?Project Gutenberg",
    re.IGNORECASE,
)
_HEADER_BYTES = 1 << 15
_LINE_END = re.compile("([\r\n])")


def without_boilerplate(
    passages: Iterable[Passage], options: "ReadingOptions", notes: Notes
) -> Iterator[Passage]:
    passages = (_without_gutenberg if options.strip_gutenberg else _noting_gutenberg)(passages, notes)
    return _without_lines(passages, options.drop_lines, notes) if options.drop_lines else passages


def _noting_gutenberg(passages: Iterable[Passage], notes: Notes) -> Iterator[Passage]:
    for passage in passages:
        text = passage.text
        if text.find(b"*", 0, _HEADER_BYTES) >= 0 and text.find(b"GUTENBERG", 0, _HEADER_BYTES) >= 0:
            notes.add(GUTENBERG_KEPT, passage.id or "", count=bool(_START.search(text, 0, _HEADER_BYTES)))
        yield passage


def _without_gutenberg(passages: Iterable[Passage], notes: Notes) -> Iterator[Passage]:
    """Keep what lies between each start mark and the next end mark. A file may hold several books."""
    inside = True
    for passage in passages:
        text, kept, at = passage.text, [], 0
        if not passage.continues:
            inside = not _START.search(text, 0, _HEADER_BYTES)
        while found := (_END if inside else _START).search(text, at):
            kept.append(text[at : found.start()] if inside else b"")
            at, inside = found.end(), not inside
            notes.add("left out as asked: Project Gutenberg headers and licenses", passage.id or "")
        yield passage._replace(text=b"\n".join([*filter(None, kept), text[at:] if inside else b""]))


@lru_cache(1)
def line_patterns(patterns: tuple[str, ...]) -> list[Any]:
    import regex

    compiled = []
    for pattern in patterns:
        try:
            # The library unrolls a count, and counts inside one another multiply.
            counts = [max(1, int(count)) for count in re.findall(r"\{\s*(\d+)", pattern)]
            if (math.prod if re.search(r"\)\s*\{", pattern) else sum)(counts) > _MOST_REPEATS:
                raise ValueError(f"its counts come to more than the limit of {_MOST_REPEATS:,}")
            compiled.append(regex.compile(pattern))
        except (regex.error, ValueError, RecursionError, OverflowError, KeyError) as error:
            raise UsageError(f"--drop-lines takes a regular expression, not {pattern!r}: {error}.") from None
    return compiled


def _without_lines(passages: Iterable[Passage], patterns: tuple[str, ...], notes: Notes) -> Iterator[Passage]:
    """Empty each line in which a pattern is found."""
    searches = [pattern.search for pattern in line_patterns(patterns)]
    for passage in passages:
        pieces = _LINE_END.split(passage.text.decode())
        for number in range(0, len(pieces), 2):
            line = pieces[number].strip()
            try:
                if line and any(search(line, timeout=SECONDS_PER_LINE) for search in searches):
                    notes.add("left out as asked: lines that fit --drop-lines", line[:60])
                    pieces[number] = ""
            except TimeoutError:
                raise WordkinError(
                    f"--drop-lines took over {SECONDS_PER_LINE:g} seconds on one line of "
                    f"{passage.id or 'a document'}. Simplify the pattern."
                ) from None
        yield passage._replace(text="".join(pieces).encode())
