"""Finds the words of a batch of raw text, as byte spans.

A kernel finds plain words. Only the few chunks between spaces where a further rule may apply, as for a web
address, then go through the pattern that defines a word.
"""

import threading
from collections.abc import Iterable

import numpy as np

from wordkin.arrays import Array, joined
from wordkin.errors import UsageError
from wordkin.indexing.tokenizing import tokenizer_kernels as scan_kernels
from wordkin.lookup.words import pattern_spans, segmenter_borders
from wordkin.options.words import WordOptions
from wordkin.storage.strings import PADDING
from wordkin.storage.table_kernels import copy_spans, find_bytes, look_up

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
        count = scan_kernels.scan_words(text, size, classes, options.elides, starts, stops)
    else:
        count = scan_kernels.scan_pieces(text, size, classes, starts, stops)
    return starts[:count], stops[:count]


def _among(values: Array, characters: bytes) -> Array:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table[values]


def _superscripts(text: Array) -> Array:
    """Return a position in each superscript digit, and in a few other rare characters."""
    short, long = find_bytes(text, 0xC2, 0xC2), find_bytes(text, 0xE2, 0xE2)
    return np.append(short[_among(text[short + 1], b"\xb2\xb3\xb9")], long[text[long + 1] == 0x81])


def _doubtful(text: Array, starts: Array, stops: Array, options: WordOptions) -> Array:
    """Return positions in the words beside which the pattern may differ from the kernel."""
    # By default no rule looks at a word before a space, a comma or a hyphen, which is nearly every word.
    lowest_mark = ord("!" if options.tokens == "technical" or options.language in _INNER_SIGNS else ".")
    words = find_bytes(look_up(text, stops), lowest_mark, 0xFF)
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


def _words_of_chunks(text: Array, lows: Array, highs: Array, options: WordOptions) -> Array:
    """Return a row of the start and stop of each word that the pattern finds in these spans."""
    chunks = copy_spans(text, lows, highs + 1)
    chunks.text[chunks.offsets[1:] - 1] = ord(" ")
    found = _matched(chunks.text.tobytes(), options).reshape(-1, 2)
    return found + (lows - chunks.offsets[:-1])[chunks.offsets.searchsorted(found[:, 0], "right") - 1, None]


def _refined(text: Array, starts: Array, stops: Array, options: WordOptions) -> tuple[Array, Array]:
    if not len(doubtful := _doubtful(text, starts, stops, options)):
        return starts, stops
    lows, highs = np.empty_like(doubtful), np.empty_like(doubtful)
    count = scan_kernels.chunks_around(text, doubtful, lows, highs)
    lows, highs = lows[:count], highs[:count]
    batches = (slice(first, first + _CHUNKS_AT_ONCE) for first in range(0, count, _CHUNKS_AT_ONCE))
    new = np.concatenate([_words_of_chunks(text, lows[some], highs[some], options) for some in batches])
    dropped = starts.searchsorted(np.stack([lows, highs], axis=1).astype(np.uint32))
    size, new_ends = len(starts) - np.diff(dropped).sum() + len(new), new[:, 0].searchsorted(highs)
    spliced = np.empty(size, np.uint32), np.empty(size, np.uint32)
    for old, column, target in zip((starts, stops), new.T, spliced, strict=True):
        scan_kernels.splice(old, dropped, column.copy(), new_ends, target)
    return spliced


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
    text: Array, passages: Iterable[tuple[bytes, int]], options: WordOptions
) -> tuple[Array, Array]:
    """Return the starts and stops of the words in a padded text, which holds each passage at its offset."""
    if options.tokens != "whitespace" and not options.has_word_rules:
        return _by_pattern(passages, options)
    starts, stops = _by_kernel(text, options)
    if options.has_word_rules:
        starts, stops = _refined(text, starts, stops, options)
    return _segmented(passages, starts, stops, options) if options.segments else (starts, stops)
