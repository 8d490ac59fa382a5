"""Splits the gaps between words into punctuation marks, which patterns match as tokens."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from wordkin.lookup.annotations import MARK_END, MARK_START, SENTENCE_START, decode_annotation, without_markup
from wordkin.lookup.index import Index
from wordkin.lookup.segment import DOCUMENT_BORDER

_ANNOTATED_MARK = re.compile(f"{MARK_START}([^{MARK_END}]*){MARK_END}")
_LAST_LINE_END, _LAST_SPACE = re.compile(r"(?s).*\n"), re.compile(r"(?s).*\s")


class Gap(NamedTuple):
    text: str  # as a reader sees it
    marks: tuple[str, ...]  # each one's spelling, and any annotation after it
    places: tuple[tuple[int, int], ...]  # of the marks in the text
    # If the next word opens a sentence: which tokens open one. That word counts as the last token.
    breaks: tuple[int, ...]

    def offset_of(self, token: int) -> int:
        return self.places[token][0] if token < len(self.marks) else len(self.text)


@cache
def _raw_mark() -> Any:
    """Compile the pattern of a mark in raw text: a run of dots or hyphens, or one sign with its modifiers."""
    import regex

    return regex.compile(
        r"\.+|-+|[\p{P}\p{S}][\p{M}\p{Emoji_Modifier}]*(?:\u200d\p{S}[\p{M}\p{Emoji_Modifier}]*)*"
    )


@lru_cache(1 << 15)
def read_gap(stored: str, annotated: bool) -> Gap:
    """Find the marks and the sentence breaks in a gap that lies within one document."""
    if not annotated:
        found = [] if stored.isspace() else list(_raw_mark().finditer(stored))
        # An opening quote stands after the last space, and goes with the sentence that it opens.
        parted = _LAST_LINE_END.match(stored) or _LAST_SPACE.match(stored)
        closing = sum(not parted or mark.start() < parted.end() for mark in found)
        return Gap(stored, tuple(mark[0] for mark in found), tuple(mark.span() for mark in found), (closing,))
    pieces = _ANNOTATED_MARK.split(stored)
    betweens, marks, places, length = pieces[::2], pieces[1::2], [], 0
    for between, mark in zip(betweens, marks, strict=False):
        start = length + len(between.replace(SENTENCE_START, ""))
        length = start + len(decode_annotation(mark)[0])
        places.append((start, length))
    breaks = tuple(number for number, between in enumerate(betweens) if SENTENCE_START in between)
    return Gap(without_markup(stored), tuple(marks), tuple(places), breaks)


def gap_after(stored: str, annotated: bool) -> Gap:
    """Read the part of a gap that belongs to the document of the word before it."""
    return read_gap(stored.partition(DOCUMENT_BORDER)[0], annotated)


def gap_before(stored: str, annotated: bool) -> Gap:
    """Read the part of a gap that belongs to the document of the word after it."""
    return read_gap(stored.rpartition(DOCUMENT_BORDER)[2], annotated)


def all_marks(index: Index) -> frozenset[str]:
    """Return every distinct mark of the corpus."""

    def gather() -> frozenset[str]:
        pattern, marks = _ANNOTATED_MARK if index.annotated else _raw_mark(), set[str]()
        for segment in map(index.segment, range(len(index.manifest.segments))):
            parted = np.insert(segment.gaps.text, segment.gaps.offsets[:-1].astype(np.int64), ord(" "))
            marks.update(pattern.findall(segment.lead + parted.tobytes().decode()))
        return frozenset(marks)

    return index.cache.get(all_marks, None, gather, keep=1)
