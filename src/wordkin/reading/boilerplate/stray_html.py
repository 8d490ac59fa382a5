"""Removes the HTML that scraped and exported text often holds.

Only the elements of HTML count, so <ann@example.org>, List<String> and a<b stay.
"""

import re
from collections.abc import Callable

from wordkin.reading.html_elements import BLOCK_TAGS, INLINE_TAGS, UNSEEN_TAGS, unescape

SIGNS = (b"<", b"&")
# A prefix marks the tags of Word and of publishers, as in <o:p> and <jats:p>.
_NAME = rb"(?:%b|[a-z]{1,9}:[a-z-]{1,20})" % "|".join(sorted(BLOCK_TAGS | INLINE_TAGS | UNSEEN_TAGS)).encode()
_ATTRIBUTES = rb"""\s[^<>=]*+=(?:"[^"<]*+"|[^<>])*+"""
# A lone <b> or <table> may be talked about. These are seldom anything but markup.
_EVIDENCE = re.compile(rb"<(?:/%b\s*+|(?:br|hr|p|li)\s*+/?|%b%b)>" % (_NAME, _NAME, _ATTRIBUTES), re.I)
_TAG = re.compile(rb"</?(%b)(?:%b|\s*+/?)>" % (_NAME, _ATTRIBUTES), re.I)
_UNSEEN = re.compile(
    rb"<(?:!--(?:(?!<!--).)*?-->|(?:!doctype|\?xml)[^<>]*+>|(%b)\b[^<>]*+>(?:(?!<\1\b).)*?</\1\s*+>)"
    % "|".join(sorted(UNSEEN_TAGS)).encode(),
    re.I | re.DOTALL,
)
_PARAGRAPH = re.compile(rb"<(p|li)(?:\s[^<>]*+)?>(?:[^<]++|<(?!/?\1\b))*+</\1\s*+>", re.I)
_ENTITY = re.compile(rb"&#?\w{1,32};")


def without_html(text: bytes, line_break: bytes) -> bytes:
    """Return the text without tags, and with entities decoded. `line_break` stands for <br>."""
    tagged = _has_tags(text)
    text = _without_tags(text, line_break) if tagged else text
    if not _has_entities(text):
        return text
    text = unescape(text.decode()).encode()
    # Feeds escape their HTML once more.
    return without_html(text, line_break) if not tagged and _has_tags(text) else text


def unwrapped(text: bytes) -> bytes:
    """Turn the line breaks inside <p> and <li> into spaces, as a browser does."""
    return _replaced(_PARAGRAPH, lambda found: found[0].replace(b"\n", b" "), text)


def _replaced(
    pattern: re.Pattern[bytes], replacement: Callable[[re.Match[bytes]], bytes], text: bytes
) -> bytes:
    """Replace the matches of a pattern of tags. It is spared what lies outside the outermost brackets."""
    start, stop = text.find(b"<"), text.rfind(b">") + 1
    return (
        text[:start] + pattern.sub(replacement, text[start:stop]) + text[stop:] if 0 <= start < stop else text
    )


def _has_tags(text: bytes) -> bool:
    return ord("<") in text and _EVIDENCE.search(text, text.find(b"<"), text.rfind(b">") + 1) is not None


def _has_entities(text: bytes) -> bool:
    return ord("&") in text and _ENTITY.search(text, text.find(b"&")) is not None


def _without_tags(text: bytes, line_break: bytes) -> bytes:
    def replacement(tag: re.Match[bytes]) -> bytes:
        name = tag[1].decode().lower().rpartition(":")[2]
        return line_break if name == "br" else b"\n" * (name in BLOCK_TAGS)

    text = _replaced(_TAG, replacement, _replaced(_UNSEEN, lambda _: b"", text))
    return re.sub(rb"\r[ \r]*\r", b"\n", text) if b"\r" in text else text
