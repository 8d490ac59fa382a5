"""Finds the elements that a page's CSS hides or raises, where a rule names them by one class or id."""

import re
from collections.abc import Mapping

_HIDING = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+(?:hidden|collapse))", re.I)
_SHOWING = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+(?!none)|visibility\s*+:\s*+visible)", re.I)
# A shift of a pixel or two only aligns text.
_RAISING = re.compile(
    r"vertical-align\s*+:\s*+super|position\s*+:\s*+relative\s*+;\s*+top\s*+:\s*+-(?![12]px)", re.I
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_RULE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE_SELECTOR = re.compile(r"\w*+[.#][\w-]++")
_NAME = re.compile(r"[.#][\w-]++")
MOST_CHARACTERS = 1 << 18  # of CSS that are read for one page


class StyleSheet:
    """Errs toward showing: a name stays visible if any rule shows it, or if only some media hide it."""

    def __init__(self) -> None:
        self._hidden: set[str] = set()  # selectors
        self._raised: set[str] = set()
        self._shown: set[str] = set()  # classes and ids, with their signs
        self._room = MOST_CHARACTERS

    def add(self, css: str) -> None:
        css, self._room = css[: self._room], max(0, self._room - len(css))
        selectors: list[str] = []  # of the open blocks
        for text, brace in _RULE.findall(_COMMENT.sub("", css)):
            if brace == "{":
                selectors.append(text.rpartition(";")[2])
            elif selectors:
                selector = selectors.pop()
                listed = () if selectors else map(str.strip, selector.split(","))
                simple = list(filter(_SIMPLE_SELECTOR.fullmatch, listed))
                self._shown.update(_NAME.findall(selector) if _SHOWING.search(text) else ())
                self._hidden.update(simple if _HIDING.search(text) else ())
                self._raised.update(simple if _RAISING.search(text) else ())

    def hides(self, tag: str, attributes: Mapping[str, str]) -> bool:
        style = attributes.get("style", "")
        if _HIDING.search(style):
            return True
        if not self._hidden or _SHOWING.search(style):
            return False
        selectors = _selectors(tag, attributes)
        return self._shown.isdisjoint(selectors) and not self._hidden.isdisjoint(selectors)

    def raises(self, tag: str, attributes: Mapping[str, str]) -> bool:
        by_rule = self._raised and not self._raised.isdisjoint(_selectors(tag, attributes))
        return bool(by_rule or _RAISING.search(attributes.get("style", "")))


def _selectors(tag: str, attributes: Mapping[str, str]) -> list[str]:
    """The simple selectors that fit an element."""
    names = [f"#{attributes.get('id')}", *(f".{name}" for name in attributes.get("class", "").split())]
    return names + [tag + name for name in names]
