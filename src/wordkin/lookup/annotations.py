"""Encodes and decodes the tags, features and punctuation tokens in a segment's strings.

A word's annotation is a list of names and values. The marks between two words stay in their gap, each
wrapped with its own annotation, so that gaps can be cut and joined as plain text.
"""

import re
from collections.abc import Iterable

SENTENCE_START = "\x1d"
MARK_START, MARK_END = "\x02", "\x03"
_BEFORE_NAME = "\x1f"
_RESERVED = re.compile("[\x02\x03\x1d-\x1f]")
_MARKUP = re.compile("\x1f[^\x03]*|[\x02\x03\x1d]")


def _safe(text: str) -> str:
    return text if text.isprintable() else _RESERVED.sub("\ufffd", text)


def encode_annotation(attributes: Iterable[tuple[str, str]]) -> str:
    return "".join(f"{_BEFORE_NAME}{name}={_safe(value)}" for name, value in attributes if value)


def decode_annotation(annotation: str) -> tuple[str, dict[str, str]]:
    """Return a mark's spelling (empty for a word), and the attributes."""
    text, *pairs = annotation.split(_BEFORE_NAME)
    return text, {name: value for name, _, value in (pair.partition("=") for pair in pairs)}


def encode_mark(spelling: str, annotation: str) -> str:
    return f"{MARK_START}{_safe(spelling)}{annotation}{MARK_END}"


def without_markup(gap: str) -> str:
    """Return a gap of annotated text as a reader sees it."""
    return gap if gap == " " else _MARKUP.sub("", gap)
