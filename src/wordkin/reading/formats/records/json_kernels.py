"""Splits lines of JSON objects into their names and values, without making a Python object of each.

orjson is the parser: it reads every nested value, and every block that this does not accept. This fast path
stays because orjson alone makes indexing a fifth slower on short records, and two fifths on wide ones.
"""

from typing import Any

from numba import int64, uint64

from wordkin.arrays import Array
from wordkin.compiling import bytes_between, helper, kernel, lowest_bit

# What parts a member's name from its value: the value's text, or JSON that is left to a full parser.
PLAIN, RAW = 0, 1
_LONGEST_NUMBER = 15  # characters; Python writes such a number back as it was
_QUOTE, _BACKSLASH, _LINE_END = b'"\\\n'
_OPENING, _CLOSING, _COLON, _COMMA = b"{}:,"
_ZERO, _DOT, _MINUS = b"0.-"
_LEAST_CODES = (0, 0x80, 0x800, 0x10000)  # that need one byte, two, three and four
_ESCAPED, _MEANT = tuple(b'"\\/bfnrt'), tuple(b'"\\/\b\f\n\r\t')


@helper
def _after_spaces(text: Array, at: int) -> int:
    while text[uint64(at)] == 32 or text[uint64(at)] == 9:
        at += 1
    return at


@helper
def _hexadecimal(text: Array, at: int) -> int:
    """The value of four digits, or a negative number."""
    value = 0
    for place in range(at, at + 4):
        digit, letter = int64(text[uint64(place)]) - _ZERO, int64(text[uint64(place)] | 32) - 87
        value = 16 * value + (digit if 0 <= digit < 10 else letter if 10 <= letter < 16 else -(1 << 20))
    return value


@helper
def _string(text: Array, at: int, out: Array, size: int) -> tuple[int, int]:
    """Copy a string from just after its quote. Returns its end, or -1, and the new size of `out`."""
    while True:
        ends = bytes_between(text, at, _QUOTE, _QUOTE) | bytes_between(text, at, _LINE_END, _LINE_END)
        plain = int64(lowest_bit(ends | bytes_between(text, at, _BACKSLASH, _BACKSLASH)))
        for step in range(64):  # a fixed number is copied at once, and what is too much is overwritten
            out[uint64(size + step)] = text[uint64(at + step)]
        at, size = at + plain, size + plain
        if plain == 64:
            continue
        if text[uint64(at)] == _QUOTE:
            return at + 1, size
        if text[uint64(at)] == _LINE_END:
            return -1, size
        if text[uint64(at + 1)] == 117:  # u
            code, at = _hexadecimal(text, at + 2), at + 6
            if 0xD800 <= code < 0xDC00 and text[uint64(at)] == _BACKSLASH and text[uint64(at + 1)] == 117:
                low, at = _hexadecimal(text, at + 2), at + 6
                code = 0x10000 + (code - 0xD800 << 10) + low - 0xDC00 if 0xDC00 <= low < 0xE000 else -1
        else:
            code, at = -1, at + 2
            for kind in range(len(_ESCAPED)):
                code = _MEANT[kind] if text[uint64(at - 1)] == _ESCAPED[kind] else code
        if code < 0 or 0xD800 <= code < 0xE000:
            return -1, size
        more = 0 if code < 0x80 else 1 if code < 0x800 else 2 if code < 0x10000 else 3
        out[uint64(size)] = code >> 6 * more | (0xFF80 >> more & 0xFF if more else 0)
        for step in range(1, more + 1):
            out[uint64(size + step)] = 0x80 | code >> 6 * (more - step) & 0x3F
        size += more + 1


@helper
def _value_end(text: Array, at: int) -> int:
    """Find the end of a value that is no string, by its brackets alone."""
    depth, quoted = 0, False
    while text[uint64(at)] != _LINE_END:
        byte = int64(text[uint64(at)])
        if quoted:
            at += 1 if byte == _BACKSLASH and text[uint64(at + 1)] != _LINE_END else 0
        elif depth == 0 and byte in (_COMMA, _CLOSING, 32):
            break
        else:
            depth += 1 if byte | 32 == _OPENING else -1 if byte | 32 == _CLOSING else 0
        quoted ^= byte == _QUOTE
        at += 1
    return at


@helper
def _is_plain_number(text: Array, start: int, stop: int) -> bool:
    """Whether Python would spell a number the same: 12, -3 or 0.25, but not 1.50, 1e3, -0 or 0.00001."""
    first = start + int64(text[uint64(start)] == _MINUS)
    dots = 0
    for at in range(first, stop):
        dots += 1 if text[uint64(at)] == _DOT else 0 if 0 <= int64(text[uint64(at)]) - _ZERO < 10 else 2
    if not first < stop <= start + _LONGEST_NUMBER or dots > 1 or text[uint64(first)] == _DOT:
        return False
    if dots and text[uint64(stop - 1)] <= _ZERO:
        return False
    if text[uint64(first)] != _ZERO or stop - start == 1:
        return True
    return bool(text[uint64(first + 1)] == _DOT and text[uint64(first + 2)] != _ZERO)


@kernel
def is_utf8(text: Array, length: int) -> bool:
    """Whether a padded text is valid. Decoding it to find out would keep the other threads waiting."""
    at = 0
    while at < length:
        first = int64(text[uint64(at)])
        if first < 0x80:
            at += int64(lowest_bit(bytes_between(text, at, 0x80, 0xFF)))
            continue
        more = 1 + (first >= 0xE0) + (first >= 0xF0)
        code = first & 0x7F >> more
        for step in range(1, more + 1):
            if text[uint64(at + step)] & 0xC0 != 0x80:
                return False
            code = code << 6 | text[uint64(at + step)] & 0x3F
        if first < 0xC2 or not _LEAST_CODES[more] <= code < 0x110000 or 0xD800 <= code < 0xE000:
            return False
        at += more + 1
    return True


@kernel
def split_objects(text: Array, length: int, out: Array, borders: Array, records: Array) -> int:
    """The number of objects in padded, whole lines, or -1 if a line that is not blank holds anything else.

    `out` gets each member's name, PLAIN or RAW, and value. `borders` gets where each member ends, after the
    place of that middle byte. A row of `records` gets an object's line, and the members up to its end.
    """
    zero: Any = int64(0)  # a literal would have each helper compiled twice
    at = size = members = count = line = zero
    while at < length:
        at = _after_spaces(text, at)
        if text[uint64(at)] != _LINE_END:
            mark = _OPENING
            while text[uint64(at)] == mark:
                at, mark = _after_spaces(text, at + 1), _COMMA
                if text[uint64(at)] != _QUOTE:
                    return -1
                at, split = _string(text, at + 1, out, size)
                at = _after_spaces(text, at) if at >= 0 else length
                if text[uint64(at)] != _COLON:
                    return -1
                at, size, out[uint64(split)] = _after_spaces(text, at + 1), split + 1, PLAIN
                if text[uint64(at)] == _QUOTE:
                    at, size = _string(text, at + 1, out, size)
                    if at < 0:
                        return -1
                else:
                    stop = _value_end(text, at)
                    out[uint64(split)] = PLAIN if _is_plain_number(text, at, stop) else RAW
                    while at < stop:
                        out[uint64(size)], at, size = text[uint64(at)], at + 1, size + 1
                borders[uint64(2 * members + 1)], borders[uint64(2 * members + 2)] = split, size
                at, members = _after_spaces(text, at), members + 1
            if mark == _OPENING or text[uint64(at)] != _CLOSING:
                return -1
            at = _after_spaces(text, at + 1)
            if text[uint64(at)] != _LINE_END:
                return -1
            records[count, 0], records[count, 1], count = line, members, count + 1
        at, line = at + 1, line + 1
    return int(count)
