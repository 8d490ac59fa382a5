"""Finds word spans in UTF-8. The character classes come from `words`, through a table."""

from functools import cache

import numpy as np
import regex
from numba import int64, uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import bytes_between, inlined, kernel, lowest_bit
from wordkin.lookup import words

OTHER, SPACE, LETTER, DIGIT, MARK, UNSPACED, JOINER, APOSTROPHE, SEPARATOR = range(9)
_SMALL_A, _SMALL_Z, _CAPITAL_A, _CAPITAL_Z, _ZERO, _NINE, _TICK, _BLANK, _LINE_END = b"azAZ09' \n"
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


@kernel
def scan_words(text: Array, size: int, classes: Array, elides: bool, starts: Array, stops: Array) -> int:
    """Fill in the spans and return their number. Zeros pad the text past `size`."""
    count = at = 0
    one = uint64(1)
    while at < size:
        # Most words are ASCII letters alone. Those before the next other sign of a word are found together.
        plain = bytes_between(text, at, _SMALL_A, _SMALL_Z) | bytes_between(text, at, _CAPITAL_A, _CAPITAL_Z)
        others = bytes_between(text, at, 0x80, 0xFF) | bytes_between(text, at, _ZERO, _NINE)
        limit = one << lowest_bit(others | bytes_between(text, at, _TICK, _TICK) | one << uint64(63))
        edges = (plain ^ plain << one) & limit - one
        while edges & edges - one:  # a start and a stop
            later = edges & edges - one
            starts[uint64(count)] = at + int64(lowest_bit(edges))
            stops[uint64(count)] = at + int64(lowest_bit(later))
            count += 1
            edges = later & later - one
        passed = int64(lowest_bit(edges | limit))
        if passed:
            at += passed
            continue
        start, letters = at, int64(lowest_bit(~plain))
        last, at = _character(text, at, classes)
        at = max(at, start + letters)
        if last == UNSPACED:
            while True:
                kind, after = _character(text, at, classes)
                if kind != MARK:
                    break
                at = after
        elif last in (LETTER, DIGIT):
            while True:
                if text[uint64(at)] == _BLANK:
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
        at += text[uint64(at)] == _BLANK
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


@kernel
def chunks_around(text: Array, positions: Array, starts: Array, stops: Array) -> int:
    """Fill in the runs between spaces or line ends that hold the sorted positions. Return their number."""
    count = stop = 0
    for position in positions:
        if position >= stop:
            start = position
            while start > stop and text[start] != _BLANK and text[start] != _LINE_END:
                start -= 1
            stop = position
            while text[stop] != _BLANK and text[stop] != _LINE_END and text[stop]:
                stop += 1
            starts[count], stops[count] = start, stop
            count += 1
    return count


@kernel
def splice(old: Array, dropped: Array, new: Array, new_ends: Array, spliced: Array) -> None:
    """Copy `old`, with the next run of `new` in place of each range that is a row of `dropped`."""
    size = taken = kept = 0
    for edit in range(len(dropped) + 1):
        stop = dropped[edit, 0] if edit < len(dropped) else len(old)
        for step in range(stop - kept):
            spliced[uint64(size + step)] = old[uint64(kept + step)]
        size += stop - kept
        if edit < len(dropped):
            while taken < new_ends[edit]:
                spliced[size], size, taken = new[taken], size + 1, taken + 1
            kept = dropped[edit, 1]
