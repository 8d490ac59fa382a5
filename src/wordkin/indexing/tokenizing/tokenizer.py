"""Finds the words of a batch of raw text, as byte spans.

A kernel finds plain words. Only the few chunks between spaces where a further rule may apply, as for a web
address, then go through the pattern that defines a word.
"""

import re
import threading
from collections.abc import Iterable, Iterator

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined
from wordkin.errors import UsageError
from wordkin.indexing.tokenizing import tokenizer_kernels as scan_kernels
from wordkin.lookup.words import pattern_spans, segmenter_borders
from wordkin.options.words import WordOptions
from wordkin.storage.strings import PADDING, eight_bytes
from wordkin.storage.table_kernels import look_up

_CHUNK_END = re.compile(b"[ \n\0]")
_SMALL = 0x20  # the bit that makes an ASCII letter lower case
# The first bytes of the signs that a language keeps inside a word.
_INNER_SIGNS = {"de": b":*_/\xc2", "ca": b"\xc2", "he": b'"\xd7'}
_CHUNKS_AT_ONCE = 1 << 14
_classes_lock = threading.Lock()


def _byte_offsets(text: bytes, characters: Array) -> Array:
    if text.isascii():
        return characters
    return np.flatnonzero(np.frombuffer(text + b" ", np.uint8) & 0xC0 != 0x80)[characters]


def _matched(text: bytes, options: WordOptions) -> Array:
    """Return the start and stop of each word, in turn, by the regular expression."""
    return _byte_offsets(text, np.array(pattern_spans(text.decode(), options), np.int64).reshape(-1))


def _by_pattern(passages: Iterable[tuple[bytes, int]], options: WordOptions) -> tuple[Array, Array]:
    borders = joined([_matched(text, options) + offset for text, offset in passages], np.uint32)
    if (borders[1:] < borders[:-1]).any():
        raise UsageError("The matches of --tokens must run from left to right and not overlap. Change it.")
    return borders[::2].copy(), borders[1::2].copy()


def _by_kernel(text: Array, options: WordOptions) -> tuple[Array, Array]:
    size, plain = len(text) - PADDING, options.tokens != "whitespace"
    with _classes_lock:
        classes = scan_kernels.character_classes("words" if plain else "whitespace")
    # A word takes two bytes at least, with what parts it from the next. Untouched pages cost nothing.
    starts, stops = np.empty(size // 2 + 1, np.uint32), np.empty(size // 2 + 1, np.uint32)
    if plain:
        count = scan_kernels.scan_words(text, eight_bytes(text), size, classes, options.elides, starts, stops)
    else:
        count = scan_kernels.scan_pieces(text, size, classes, starts, stops)
    return starts[:count], stops[:count]


def _among(values: Array, characters: bytes) -> Array:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table[values]


def _superscripts(text: Array) -> Array:
    """Return a position in each superscript digit, and in a few other rare characters."""
    leads = np.flatnonzero(text >= 0xC2)
    first, second = text[leads], text[leads + 1]
    return leads[(first == 0xC2) & _among(second, b"\xb2\xb3\xb9") | (first == 0xE2) & (second == 0x81)]


def _doubtful(text: Array, starts: Array, stops: Array, options: WordOptions) -> Array:
    """Return positions in the words beside which the pattern may differ from the kernel."""
    words = np.flatnonzero(look_up(text, stops) != ord(" "))
    firsts, ends = starts[words], stops[words]
    mark, beyond = text[ends], text[ends + 1]
    doubtful = (mark == ord("@")) | (mark == ord(":")) & (beyond == ord("/"))
    doubtful |= (mark == ord(".")) & (ends - firsts == 3) & (text[ends - 1] | _SMALL == ord("w"))
    doubtful |= (mark == ord("]")) & (ends - firsts <= 3)
    found = [_superscripts(text)]
    if options.language in _INNER_SIGNS:
        doubtful |= _among(mark, _INNER_SIGNS[options.language]) & (beyond > ord(" "))
    if options.suffixes_names:
        found.append(np.flatnonzero(_among(text, b"'\x99")))
    if options.language == "fr":
        first, length = text[firsts] | _SMALL, ends - firsts
        length -= np.where(text[ends - 1] == ord("'"), 1, 3).astype(np.uint32)
        usual = (length == 1) & _among(first, b"cdjlmnst")
        usual |= (length == 2) & (first == ord("q")) & (text[firsts + 1] | _SMALL == ord("u"))
        doubtful |= _among(text[ends - 1], b"'\x99") & ~usual
    if options.tokens == "technical":
        doubtful |= _among(mark, b"+#")
        found.append(starts[_among(look_up(text, starts - np.uint32(1)), b".-_")])
    return np.sort(joined([firsts[doubtful], *found]))


def _chunks(text: bytes, positions: Array) -> Iterator[tuple[int, int]]:
    stop = 0
    for position in positions.tolist():
        if position >= stop:
            start = max(text.rfind(b" ", stop, position), stop)
            start = max(text.rfind(b"\n", start, position), start)
            end = _CHUNK_END.search(text, position)
            stop = end.start() if end else len(text)
            yield start, stop


def _refined(text: bytes, starts: Array, stops: Array, options: WordOptions) -> tuple[Array, Array]:
    chunks = list(_chunks(text, _doubtful(np.frombuffer(text, np.uint8), starts, stops, options)))
    if not chunks:
        return starts, stops
    spans = []
    for first in range(0, len(chunks), _CHUNKS_AT_ONCE):
        some = chunks[first : first + _CHUNKS_AT_ONCE]
        lows, highs = np.array(some).T
        found = _matched(b" ".join(text[low:high] for low, high in some), options).reshape(-1, 2)
        places = np.cumsum(highs - lows + 1) - (highs - lows + 1)
        spans.append(found + (lows - places)[places.searchsorted(found[:, 0], "right") - 1, None])
    new = np.concatenate(spans).astype(np.uint32)
    old = expand_ranges(*starts.searchsorted(np.array(chunks, np.uint32).T))
    starts, stops = np.delete(starts, old), np.delete(stops, old)
    slots = starts.searchsorted(new[:, 0])
    return np.insert(starts, slots, new[:, 0]), np.insert(stops, slots, new[:, 1])


def _segmented(
    passages: Iterable[tuple[bytes, int]], starts: Array, stops: Array, options: WordOptions
) -> tuple[Array, Array]:
    borders = [
        _byte_offsets(text, np.array(segmenter_borders(text.decode(), options), np.int64)) + offset
        for text, offset in passages
    ]
    apart = (starts[1:] != stops[:-1]) | np.isin(starts[1:], joined(borders, np.uint32))
    return starts[np.append(True, apart)[: len(starts)]], stops[np.append(apart, True)[: len(stops)]]


def find_words(
    text: bytes, passages: Iterable[tuple[bytes, int]], options: WordOptions
) -> tuple[Array, Array]:
    """Return the starts and stops of the words in a padded text, which holds each passage at its offset."""
    if options.tokens != "whitespace" and not options.has_word_rules:
        return _by_pattern(passages, options)
    starts, stops = _by_kernel(np.frombuffer(text, np.uint8), options)
    if options.has_word_rules:
        starts, stops = _refined(text, starts, stops, options)
    return _segmented(passages, starts, stops, options) if options.segments else (starts, stops)
