"""The abbreviations that a corpus defines, as a thesaurus stores them. `abbreviation_finding` finds them."""

from collections.abc import Iterator
from typing import NamedTuple

from wordkin.arrays import Array
from wordkin.storage.files import Arrays
from wordkin.storage.strings import SearchableStrings, Strings
from wordkin.structs import struct

# The confidence of a pair. A short form is ambiguous if it has rival meanings, or is mostly an ordinary word.
# Such a word's own confidence in its long form is lower still: the share of its uses that are written short.
CLEAR, AMBIGUOUS = 0.9, 0.3


class Partner(NamedTuple):
    """The long form of a short form, or the reverse."""

    text: str
    confidence: float
    definitions: int  # how often the text defines the pair
    position: int  # of the first word of the first definition

    @property
    def score(self) -> float:
        """Its place among ranked neighbors: the last, for the long form of an ordinary word."""
        return self.confidence if self.confidence >= AMBIGUOUS else 0.0


@struct
class Abbreviations:
    """The defined pairs, each in both directions. A term is spelled in the thesaurus's unit."""

    terms: SearchableStrings
    partner_texts: Strings
    confidences: Array
    definitions: Array
    positions: Array

    @classmethod
    def load(cls, arrays: Arrays) -> "Abbreviations":
        texts = SearchableStrings.load(arrays, "terms"), Strings.load(arrays, "partners")
        return cls(*texts, arrays["confidences"], arrays["definitions"], arrays["positions"])

    def arrays(self) -> dict[str, Array]:
        numbers = {
            "confidences": self.confidences,
            "definitions": self.definitions,
            "positions": self.positions,
        }
        return self.terms.arrays("terms") | self.partner_texts.arrays("partners") | numbers

    def _partner(self, entry: int) -> Partner:
        numbers = (values.item(entry) for values in (self.confidences, self.definitions, self.positions))
        return Partner(self.partner_texts[entry], *numbers)

    def partners(self, term: str) -> list[Partner]:
        """Return what the text defines `term` as, or by, surest first."""
        return [self._partner(entry) for entry in sorted(self.terms.equal_to(term).tolist())]

    def between(self, first: str, second: str) -> Partner | None:
        """Return `second` as a partner of `first`, if the text defines one by the other."""
        return next((partner for partner in self.partners(first) if partner.text == second), None)

    def pairs(self) -> Iterator[tuple[str, Partner]]:
        """Yield every term with each of its partners."""
        return ((term, self._partner(entry)) for entry, term in enumerate(self.terms.strings.tolist()))
