"""Finds word spans in UTF-8. The character classes come from `words`, through a table."""

from functools import cache
from typing import Any

import numpy as np
import regex
from numba import uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import inlined, kernel, lowest_bit
from wordkin.lookup import words

OTHER, SPACE, LETTER, DIGIT, MARK, UNSPACED, JOINER, APOSTROPHE, SEPARATOR = range(9)
_EACH_BYTE = np.uint64(0x0101010101010101)
_ASSIGNED_PLANES = (range(0x40000), range(0xE0000, 0xE1000))


@cache
def character_classes(tokens: str) -> Array:
    patterns = {LETTER: r"[\p{L}\p{N}]", SPACE: f"[{words.SPACE}]"}
    if tokens == "words":
        patterns = {
            LETTER: words.LETTER,
            DIGIT: words.DIGIT,
            MARK: words.MARK,
            UNSPACED: words.UNSPACED,
            JOINER: words.JOINER,
            APOSTROPHE: words.APOSTROPHE,
            SEPARATOR: words.NUMBER_SEPARATOR,
        }
    runs = regex.compile("|".join(f"({pattern}+)" for pattern in patterns.values()), regex.V1)
    classes, kinds = np.zeros(0x200000, np.uint8), list(patterns)
    for plane in _ASSIGNED_PLANES:
        codes = np.arange(plane.start, plane.stop, dtype="<u4")
        for run in runs.finditer(codes.tobytes().decode("utf-32-le", "surrogatepass")):
            classes[plane.start + run.start() : plane.start + run.end()] = kinds[run.lastindex - 1]
    return classes


@inlined
def _character(text: Array, at: int, classes: Array) -> tuple[int, int]:
    """Return the class of the character at a byte offset, and the offset of the next."""
    code = uint32(text[uint64(at)])
    width = 1
    if code >= 0x80:
        width = 2 + (code >= 0xE0) + (code >= 0xF0)
        code = uint32(code & (0x7F >> width))
        for extra in range(1, width):
            code = uint32(code << 6 | text[uint64(at + extra)] & 0x3F)
    return classes[code], at + width


@inlined
def _ascii_letters(chunk: np.uint64) -> Any:
    """Count the ASCII letters at the start of eight bytes."""
    small = chunk & _EACH_BYTE * uint64(0x7F) | _EACH_BYTE * uint64(0x20)
    # Each sum sets the top bit of a byte: the first from "a" on, and the second past "z".
    letters = (
        (small + _EACH_BYTE * uint64(0x80 - 0x61)) & ~(small + _EACH_BYTE * uint64(0x80 - 0x7B)) & ~chunk
    )
    return np.int64(lowest_bit(~letters & _EACH_BYTE * uint64(0x80))) >> 3


@kernel
def scan_words(
    text: Array, chunks: Array, size: int, classes: Array, elides: bool, starts: Array, stops: Array
) -> int:
    """Fill in the spans and return their number. Zeros pad the text past `size`."""
    count = at = 0
    while at < size:
        # Most words are a few ASCII letters and a space. Counting them in a loop would mispredict its end.
        letters = _ascii_letters(chunks[uint64(at)])
        letters += _ascii_letters(chunks[uint64(at + 8)]) & -(letters >> 3)
        if (letters > 0) & (text[uint64(at + letters)] == 0x20):
            starts[uint64(count)], stops[uint64(count)] = at, at + letters
            count += 1
            at += letters + 1
            continue
        start = at
        last, at = (LETTER, at + letters) if letters else _character(text, at, classes)
        if last == UNSPACED:
            while True:
                kind, after = _character(text, at, classes)
                if kind != MARK:
                    break
                at = after
        elif last in (LETTER, DIGIT):
            while True:
                if text[uint64(at)] == 0x20:
                    break
                kind, after = _character(text, at, classes)
                if kind in (APOSTROPHE, SEPARATOR):
                    following, _ = _character(text, after, classes)
                    if kind == SEPARATOR and last == DIGIT and following == DIGIT:
                        at = after
                        continue
                    if kind == APOSTROPHE and last != DIGIT and following == LETTER:
                        at = after
                        if not elides:
                            continue
                    break
                while kind == JOINER:
                    kind, after = _character(text, after, classes)
                if not LETTER <= kind <= MARK:
                    break
                last, at = kind, after
        else:
            continue
        starts[uint64(count)], stops[uint64(count)] = start, at
        count += 1
        at += text[uint64(at)] == 0x20
    return count


@kernel
def scan_pieces(text: Array, size: int, classes: Array, starts: Array, stops: Array) -> int:
    """As `scan_words`, for runs between white space that hold a letter or a digit."""
    count = start = at = 0
    worded = False
    while at <= size:
        kind, after = _character(text, at, classes)
        if kind == SPACE:
            if worded:
                starts[count], stops[count] = start, at
                count += 1
            start, worded = after, False
        worded |= kind == LETTER
        at = after
    return count
