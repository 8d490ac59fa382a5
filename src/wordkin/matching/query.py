"""A parsed TERM: the sequences of stored terms that match it, or its pattern."""

import re
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING

from wordkin.structs import struct

if TYPE_CHECKING:
    from wordkin.matching.patterns.nodes import Pattern

ANY = "any"  # the layer of a slot that every word fills
_BAR = re.compile(r"(?<!\\)\|")
_SPECIAL = re.compile(r"[|*]")
_ESCAPED = re.compile(r"\\([|*])")


@struct
class Slot:
    """One place in a phrase, which any of these terms may fill."""

    layer: str
    terms: tuple[int, ...]
    width: int = 1  # a contraction covers several words
    wildcard: bool = False


Phrase = tuple[Slot, ...]


@struct
class Query:
    text: str  # normalized, for display
    unit: str
    phrases: tuple[Phrase, ...]  # any of these matches
    unknown_words: tuple[str, ...]
    notes: tuple[str, ...] = ()  # where a word is not read as it was typed
    pos: str | None = None
    typed: str = field(default="", compare=False)
    pattern: "Pattern | None" = None  # which stands in place of phrases
    named: tuple[tuple[str, tuple[Phrase, ...]], ...] = ()  # each alternative, and its readings

    @property
    def findable(self) -> bool:
        """False if every alternative has a word that the corpus lacks."""
        return bool(self.phrases or self.pattern)

    @property
    def width(self) -> int:
        """The number of words in the longest alternative."""
        return max((sum(slot.width for slot in slots) for slots in self.phrases), default=1)

    @property
    def terms(self) -> tuple[int, ...] | None:
        """For one plain word, its terms in the vocabulary of `unit`, commonest first. Otherwise None."""
        if (
            len(self.phrases) == 1
            and len(self.phrases[0]) == 1
            and (slot := self.phrases[0][0]).layer == self.unit
        ):
            return None if slot.wildcard else slot.terms
        return None

    @cached_property
    def single_words(self) -> tuple[int, ...] | None:
        """The term numbers of all alternatives, if each is one word. Otherwise None."""
        slots = [phrase[0] for phrase in self.phrases if len(phrase) == 1 and phrase[0].layer == self.unit]
        if self.pattern or len(slots) < len(self.phrases):
            return None
        return tuple(dict.fromkeys(term for slot in slots for term in slot.terms))


def quote_term(text: str) -> str:
    """Escape a stored term's text, so that as a query it finds just that term."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def unquoted(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)


def alternatives(text: str) -> list[str]:
    return _BAR.split(text)
