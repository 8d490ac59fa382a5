"""Removes boilerplate: stray HTML, Project Gutenberg's headers and licenses, and --drop-lines."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from wordkin.errors import UsageError, WordkinError
from wordkin.expressions import compile_expression
from wordkin.options.reading import ReadingOptions
from wordkin.reading.boilerplate import gutenberg, stray_html
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.file_types import FORMATS
from wordkin.reading.notes import EXAMPLES_KEPT, Notes

HTML_REMOVED = "left out by default: HTML tags and entities in the text (--no-strip-html keeps them)"
GUTENBERG_REMOVED = (
    "left out by default: Project Gutenberg's headers and licenses (--no-strip-gutenberg keeps them)"
)
SECONDS_PER_LINE = 2.0
_STRETCH_BYTES = 1 << 20
_LINE_END = re.compile("([\r\n])")


def without_boilerplate(
    passages: Iterable[Passage], options: ReadingOptions, notes: Notes, input_format: str | None = None
) -> Iterable[Passage]:
    """Clean the passages of one file, or those of `Document` objects, which have no format."""
    file_type = FORMATS[input_format or "jsonl"]
    if file_type.tokenized:
        return passages
    if options.strip_html is None and (input_format == "text" or file_type.records):
        lines = options.lines or ("wrapped" if input_format == "text" else None)
        passages = _without_html(passages, lines, notes)
    if options.strip_gutenberg:
        passages = _without_gutenberg(passages, file_type.one_document, options.lines == "documents", notes)
    return _without_lines(passages, options.drop_lines, notes) if options.drop_lines else passages


def _edited(
    passage: Passage, signs: Sequence[bytes], edit: Callable[[bytes], bytes], note: str, notes: Notes
) -> Passage:
    """Edit those texts of a passage or its bundle that hold one of the signs, and note each that changes."""
    bundle = passage.bundle
    texts = list(bundle.texts) if bundle else [passage.text]
    changed = []
    for number in _holding(texts, signs):
        if (edited := edit(texts[number])) != texts[number]:
            texts[number] = edited
            changed.append(number)
    if not changed:
        return passage
    examples = map(bundle.ids.__getitem__, changed[:EXAMPLES_KEPT]) if bundle else [passage.id]
    notes.add(note, *filter(None, examples), count=len(changed))
    return (
        passage._replace(bundle=bundle._replace(texts=texts)) if bundle else passage._replace(text=texts[0])
    )


def _has_sign(text: bytes, signs: tuple[bytes, bytes]) -> bool:
    return text.find(signs[0]) >= 0 or text.find(signs[1]) >= 0


def _holding(texts: list[bytes], signs: Sequence[bytes]) -> list[int]:
    """The numbers of the texts that hold a sign. Short texts are searched far sooner end to end."""
    whole, ends, found = b"".join(texts), list[int](), set[int]()
    for sign in signs:
        at = 0
        while (at := whole.find(sign, at)) >= 0:
            ends = ends or list(accumulate(map(len, texts)))
            found.add(number := bisect_right(ends, at))
            at = ends[number]
    return sorted(found)


def _without_html(passages: Iterable[Passage], lines: str | None, notes: Notes) -> Iterator[Passage]:
    line_break = (SOFT_BREAK if lines == "wrapped" else PARAGRAPH_END).encode()

    def edit(text: bytes) -> bytes:
        return stray_html.without_html(text if lines else stray_html.unwrapped(text), line_break)

    for passage in passages:
        is_doubtful = passage.bundle or _has_sign(passage.text, stray_html.SIGNS)
        yield _edited(passage, stray_html.SIGNS, edit, HTML_REMOVED, notes) if is_doubtful else passage


def _without_gutenberg(
    passages: Iterable[Passage], one_text: bool, by_line: bool, notes: Notes
) -> Iterator[Passage]:
    """A header or license may span passages: those of a long record, or with `one_text` all of a file."""

    def edit(text: bytes) -> bytes:
        return _cut([text], gutenberg.Finder(), 0)[0]

    def cleaned(margin: int) -> list[Passage]:
        texts = [passage.text for passage in held]
        if not _holding(texts, gutenberg.SIGNS) or (cut := _cut(texts, finder, margin)) == texts:
            return held
        notes.add(GUTENBERG_REMOVED, *filter(None, [held[0].id]))
        pairs = zip(held, cut, strict=True)
        return [passage._replace(text=text) for passage, text in pairs if text or not by_line]

    held, size, finder = list[Passage](), 0, gutenberg.Finder()
    try:
        for passage in passages:
            if held and (passage.bundle or not (one_text or passage.continues)):
                yield from cleaned(0)
                held, size, finder = [], 0, gutenberg.Finder()
            if passage.bundle:
                yield _edited(passage, gutenberg.SIGNS, edit, GUTENBERG_REMOVED, notes)
                continue
            if not held and not _has_sign(passage.text, gutenberg.SIGNS):
                yield passage
                continue
            held.append(passage)
            if (size := size + len(passage.text) + 1) > 4 * _STRETCH_BYTES:
                # The end waits for what follows: a mark there may need the text on both its sides.
                held, keep, size = cleaned(gutenberg.REACH), 0, 0
                while keep < len(held) and size < 2 * gutenberg.REACH:
                    keep += 1
                    size += len(held[-keep].text) + 1
                yield from held[:-keep]
                held = held[-keep:]
    except WordkinError:  # --skip-bad keeps a file up to its fault
        yield from cleaned(0)
        raise
    yield from cleaned(0)


def _cut(texts: list[bytes], finder: gutenberg.Finder, margin: int) -> list[bytes]:
    """Return consecutive texts without what the finder finds, short of a margin at their end."""
    whole = b"\n".join(texts)
    spans = list(finder.spans(whole, len(whole) - margin))[::-1]
    cut = []
    for text, end in zip(texts, accumulate(len(text) + 1 for text in texts), strict=True):
        kept, at = [], end - len(text) - 1
        while spans and spans[-1][0] < end:
            kept.append(whole[at : spans[-1][0]])
            if (at := max(at, spans[-1][1])) >= end:
                break
            spans.pop()
        cut.append(b"\n".join(filter(None, [*kept, whole[at : end - 1]])))
    return cut


@lru_cache(1)
def line_patterns(patterns: tuple[str, ...]) -> list[Any]:
    """Compile the patterns of --drop-lines."""
    compiled = []
    for pattern in patterns:
        try:
            compiled.append(compile_expression(pattern))
        except ValueError as error:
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
