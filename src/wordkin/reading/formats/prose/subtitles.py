"""SubRip and WebVTT subtitles, through pysubs2: what is said, without times, numbers or styles."""

import html
import re
from collections.abc import Iterator
from typing import Any

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.containers import past_limit, reading_as
from wordkin.reading.files.decoding import text_blocks
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages

_TIMES = re.compile(r"^[ \t]*\d[\d:.,]*[ \t]*-->", re.MULTILINE)
_STYLE = re.compile(r"</?[A-Za-z][^<>]*>|\{\\[^{}]*\}")
_EMPTY_CUE = re.compile(r"(-->.{0,200}\n)(?=\n)")
_WORD_TIME = re.compile(r"<\d\d:\d\d[\d:.]*>")


def read(source: Input) -> Iterator[Passage]:
    pysubs2 = import_extra("pysubs2", "office")
    text = _whole_text(source)
    if not text:
        return iter(())
    with reading_as(source, "subtitles"):
        kind = "vtt" if text.startswith("WEBVTT") else "srt"
        # The library takes any line with two times for a cue's start, and gives an empty cue what follows.
        marked = _EMPTY_CUE.sub(r"\1<i></i>\n", _WORD_TIME.sub("", text))
        cues = pysubs2.SSAFile.from_string(marked, kind, keep_html_tags=True).events
        if not cues and kind == "srt":
            raise ValueError("no line gives the times of a subtitle")
    lost = max(0, len(_TIMES.findall(text)) - len(cues))
    source.notes.add("subtitles skipped, as their times are malformed", source.file.label, count=lost)
    # A sentence often runs over several cues, so a cue is a line of one paragraph.
    lines = (f"{line}\n".encode() for line in _said(cues, rolling=bool(_WORD_TIME.search(text))))
    return prose_passages(
        Heading(source.file.name, []), lines, source.options.lines or "wrapped", source.options
    )


def _whole_text(source: Input) -> str:
    text = bytearray()
    for block in text_blocks(source):
        text += block
        if len(text) > limits.MAX_WHOLE_BYTES:
            raise past_limit(source, "its text", limits.MAX_WHOLE_BYTES)
    return text.decode().strip()


def _said(cues: list[Any], rolling: bool) -> Iterator[str]:
    """Automatic captions roll: each cue shows the last line of the one before it again."""
    last = None
    for cue in cues:
        shown = cue.text.partition(r"\N\N")[0]  # after a blank line come notes, and the next cue's name
        lines = [" ".join(html.unescape(_STYLE.sub("", line)).split()) for line in shown.split(r"\N")]
        lines = list(filter(None, lines))
        fresh = lines[1:] if rolling and lines[:1] == [last] else lines
        if fresh:
            last = fresh[-1]
            yield " ".join(fresh)
