"""The quoted value in a pattern: a regular expression, and the literal text that narrows its search."""

import re
import time
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from wordkin.expressions import compile_expression
from wordkin.lookup.words import plain_spelling

MAX_SECONDS_FOR_ONE_TEXT = 1
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|.", re.DOTALL)
_SPECIAL = frozenset(".^$*+?{}[]|()")
_IGNORING_CASE = "(?i)"


class Branch(NamedTuple):
    """The literal prefix and suffix of one alternative of a regular expression."""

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

    def __init__(self, expression: str, ignoring_case: bool, ignoring_accents: bool = False) -> None:
        self.ignoring_accents = ignoring_accents
        self.ignoring_case = ignoring_case or expression.startswith(_IGNORING_CASE)
        expression = self._normal(expression.removeprefix(_IGNORING_CASE))
        self.branches = _branches(expression)
        self._words, self._compiled = {self._folded(branch.prefix) for branch in self.branches}, None
        # With one repetition and no group, there is little to backtrack over.
        self._tame = "(" not in expression and sum(map(expression.count, "*+?{")) <= 1
        if not all(branch.whole for branch in self.branches):
            self._compiled = compile_expression(expression, re.IGNORECASE if self.ignoring_case else 0)

    def _normal(self, text: str) -> str:
        return plain_spelling(text) if self.ignoring_accents else unicodedata.normalize("NFC", text)

    def _folded(self, text: str) -> str:
        return text.lower() if self.ignoring_case else text

    def matches(self, texts: Sequence[str], deadline: float) -> list[bool]:
        """Tell for each text whether it matches. Raises TimeoutError past the deadline."""
        normal = (text if text.isascii() else self._normal(text) for text in texts)
        if self._compiled is None:
            return [self._folded(text) in self._words for text in normal]
        if self._tame:
            return list(map(bool, map(self._compiled.fullmatch, normal)))
        found, match = [], self._compiled.fullmatch
        for text in normal:
            found.append(match(text, timeout=MAX_SECONDS_FOR_ONE_TEXT) is not None)
            if time.monotonic() > deadline:
                raise TimeoutError
        return found
