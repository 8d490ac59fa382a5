"""Reads SubRip and WebVTT subtitles: the dialogue, without timings, cue numbers or styles."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import past_limit
from wordkin.reading.files.decoding import text_blocks
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages

# The line with a cue's times, after any line with its number.
_CUE_START = re.compile(r"^(?:[ \t\ufeff]*+\d++[ \t]*+\n)?[ \t]*+-?\d[\d:.,]*+[ \t]*+-->.*+", re.MULTILINE)
_STYLE = re.compile(r"<rt>[^<>]*+|</?[A-Za-z][^<>]*+>|<\d\d:\d\d[\d:.]*+>|\{\\[^{}]*+\}")
_WORD_TIME = re.compile(r"<\d\d:\d\d[\d:.]*+>")


def read(source: Input) -> Iterator[Passage]:
    text = _whole_text(source)
    is_vtt, bodies = text.startswith("WEBVTT"), _CUE_START.split(text)[1:]
    if text and not bodies and not is_vtt:
        raise source.error(1, "no line gives the times of a subtitle")
    # In WebVTT, notes and the next cue's name come after a blank line.
    shown = (body.partition("\n\n")[0] if is_vtt else body for body in bodies)
    cues = list(filter(None, map(_lines, shown)))
    # A sentence often runs over several cues, so a cue is a line of one paragraph.
    lines = (f"{line}\n".encode() for line in _said(cues, bool(_WORD_TIME.search(text)) or _is_rolling(cues)))
    mode = source.options.lines or "wrapped"
    return prose_passages(Heading(source.file.name, []), lines, mode, source.options)


def _whole_text(source: Input) -> str:
    text = bytearray()
    for block in text_blocks(source):
        text += block
        if len(text) > limits.MAX_WHOLE_BYTES:
            raise past_limit(source, "its text", limits.MAX_WHOLE_BYTES)
    return text.decode().strip()


def _lines(cue: str) -> list[str]:
    lines = html.unescape(_STYLE.sub("", cue)).replace(r"\N", "\n").split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _is_rolling(cues: list[list[str]]) -> bool:
    """Whether most cues of several lines open with the line before them, as automatic captions do."""
    repeats = [cue[0] == before[-1] for before, cue in pairwise(cues) if len(cue) > 1]
    return 2 * sum(repeats) > len(repeats)


def _said(cues: list[list[str]], rolling: bool) -> Iterator[str]:
    """Yield each cue as a line. Rolling captions lose the lines that they show again."""
    before: list[str] = []
    for cue in cues:
        again = max((n for n in (1, 2, 3) if rolling and len(cue) >= n and cue[:n] == before[-n:]), default=0)
        if cue[again:]:
            yield " ".join(cue[again:])
        before = cue
