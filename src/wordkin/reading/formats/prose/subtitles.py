"""Reads SubRip and WebVTT subtitles: the dialogue, without timings, cue numbers or styles."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import past_limit
from wordkin.reading.files.decoding import text_blocks
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages

# The line with a cue's times, after any line with its number.
_CUE_START = re.compile(r"^(?:[ \t\ufeff]*+\d++[ \t]*+\n)?[ \t]*+-?\d[\d:.,]*+[ \t]*+-->.*+", re.MULTILINE)
_STYLE = re.compile(r"<rt>[^<>]*+|</?[A-Za-z][^<>]*+>|<\d\d:\d\d[\d:.]*+>|\{(?:\\|[yYcC]:)[^{}]*+\}")
_WORD_TIME = re.compile(r"<\d\d:\d\d[\d:.]*+>")
_MOST_ROLLING_LINES = 4
# [Music], (sighs) at a line's start, and a speaker's name in capitals before speech that is not.
_UNSPOKEN = regex.compile(
    r"\[[^\[\]]{1,80}\]|(?<=^[-> ]{0,4})\([^()]{1,80}\)"
    r"|(?<=^[-> ]{0,4})\p{Lu}[\p{Lu}\d .'#-]{1,30}:(?=\s\P{Ll}{0,40}\p{Ll})",
    regex.MULTILINE,
)
_UNSPOKEN_LEFT = "left out by default: sounds and speakers' names in subtitles"


def read(source: Input) -> Iterator[Passage]:
    text = _whole_text(source)
    is_vtt, bodies = text.startswith("WEBVTT"), _CUE_START.split(text)[1:]
    if text and not bodies and not is_vtt:
        raise source.error(1, "no line gives the times of a subtitle")
    # In WebVTT, notes and the next cue's name come after a blank line.
    shown = (body.partition("\n\n")[0] if is_vtt else body for body in bodies)
    cues = list(filter(None, map(_lines, shown)))
    # A sentence often runs over several cues, so a cue is a line of one paragraph.
    rolling = bool(_WORD_TIME.search(text)) or _is_rolling(cues)
    lines = (f"{line}\n".encode() for line in _said(source, cues, rolling))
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
    lines = html.unescape(_STYLE.sub("", cue)).replace(r"\N", "\n").replace(r"\h", " ").split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _shown_again(before: list[str], cue: list[str]) -> int:
    """Count the characters at a cue's start that repeat the last lines before it, of which one may grow."""
    text = " ".join(cue) + " "
    endings = (" ".join(before[-lines:]) + " " for lines in range(_MOST_ROLLING_LINES, 0, -1))
    return next((len(ending) for ending in endings if text.startswith(ending)), 0)


def _is_rolling(cues: list[list[str]]) -> bool:
    """Whether most cues open with what was shown before them, as live and automatic captions do."""
    changes = [(before, cue) for before, cue in pairwise(cues) if cue != before]
    grown = [_shown_again(before, cue) > 0 for before, cue in changes]
    rolled = [cue[0] in before and _shown_again(before, cue) > 0 for before, cue in changes if len(cue) > 1]
    return 2 * sum(rolled) > len(rolled) or 2 * sum(grown) > max(len(grown), 2)


def _said(source: Input, cues: list[list[str]], rolling: bool) -> Iterator[str]:
    """Yield each cue as a line. Rolling captions lose what they show again."""
    for before, cue in pairwise([[], *cues]):
        new = "\n".join(cue)[_shown_again(before, cue) if rolling else 0 :]
        for label in _UNSPOKEN.findall(new):
            source.notes.add(_UNSPOKEN_LEFT, label)
        if words := _UNSPOKEN.sub(" ", new).split():
            yield " ".join(words)
