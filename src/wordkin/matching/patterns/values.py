"""The quoted value in a pattern: a regular expression, and the literal text that narrows its search."""

import math
import re
import time
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

MAX_REPEATS = 100_000  # the counts in braces, multiplied
SECONDS_FOR_ONE, SECONDS_FOR_ALL = 1, 20
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|.", re.DOTALL)
_COUNT = re.compile(r"(?<!\\)\{(\d{1,9})")
_SPECIAL = frozenset(".^$*+?{}[]|()")
_IGNORING_CASE = "(?i)"


class Branch(NamedTuple):
    """Whatever one alternative of an expression matches starts and ends so."""

    prefix: str
    suffix: str
    whole: bool  # it matches its prefix and nothing else
    open: bool = False  # it matches anything between the two


def _literal(piece: str) -> str | None:
    if piece[0] == "\\":
        return None if len(piece) < 2 or piece[1].isalnum() else piece[1]
    return None if piece[0] in _SPECIAL else piece


def _branch(pieces: list[str]) -> Branch:
    literals = [_literal(piece) for piece in pieces]
    if None not in literals:
        return Branch("".join(filter(None, literals)), "", True)
    first, last = literals.index(None), len(literals) - literals[::-1].index(None)
    first -= first > 0 and pieces[first] in ("*", "?", "{")
    coded = any(piece[0] == "\\" and piece[1:] not in "wdsWDS" and piece[1:].isalnum() for piece in pieces)
    return Branch(
        "".join(filter(None, literals[:first])),
        "" if coded else "".join(filter(None, literals[last:])),
        False,
        pieces[first:last] == [".", "*"],
    )


def _branches(expression: str) -> list[Branch]:
    if "(?" in expression.replace("(?:", "") or "[:" in expression:  # flags and the like change the reading
        return [Branch("", "", False)]
    parts, depth = [list[str]()], 0
    for piece in _PIECE.findall(expression):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [_branch(pieces) for pieces in parts]


class Value:
    """An expression that must match the whole of an attribute. Raises ValueError where it is malformed."""

    def __init__(self, expression: str, ignoring_case: bool) -> None:
        self.ignoring_case = ignoring_case or expression.startswith(_IGNORING_CASE)
        expression = unicodedata.normalize("NFC", expression.removeprefix(_IGNORING_CASE))
        self.branches, self._seconds = _branches(expression), 0.0
        self._words, self._compiled = {self._folded(branch.prefix) for branch in self.branches}, None
        # With one repetition and no group, there is little to backtrack over.
        self._tame = "(" not in expression and sum(map(expression.count, "*+?{")) <= 1
        if not all(branch.whole for branch in self.branches):
            import regex

            if math.prod(max(int(count), 1) for count in _COUNT.findall(expression)) > MAX_REPEATS:
                raise ValueError(f"its counts in braces multiply to more than the limit of {MAX_REPEATS:,}")
            try:
                self._compiled = regex.compile(expression, regex.IGNORECASE if self.ignoring_case else 0)
            except (regex.error, RecursionError, OverflowError, KeyError) as error:
                raise ValueError(getattr(error, "msg", "it is nested too deeply")) from None

    def _folded(self, text: str) -> str:
        return text.lower() if self.ignoring_case else text

    def matches(self, texts: Sequence[str]) -> list[bool]:
        """Raises TimeoutError where the expression backtracks without end."""
        normal = (text if text.isascii() else unicodedata.normalize("NFC", text) for text in texts)
        if self._compiled is None:
            return [self._folded(text) in self._words for text in normal]
        if self._tame:
            return list(map(bool, map(self._compiled.fullmatch, normal)))
        found, match, started = [], self._compiled.fullmatch, time.monotonic()
        for text in normal:
            found.append(match(text, timeout=SECONDS_FOR_ONE) is not None)
            if self._seconds + time.monotonic() - started > SECONDS_FOR_ALL:
                raise TimeoutError
        self._seconds += time.monotonic() - started
        return found
