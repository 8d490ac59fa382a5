"""The words that --stop-list leaves out of a list."""

from typing import TYPE_CHECKING

from wordkin.arrays import Array, distinct, joined
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.structs import struct

if TYPE_CHECKING:
    from wordkin.reading.small_tables import WordList


@struct
class StopList:
    words: tuple[str, ...] = ()

    @classmethod
    def read(cls, source: "WordList | None") -> "StopList":
        if source is None:
            return cls()
        from wordkin.reading.small_tables import read_words

        return cls(read_words(source, "--stop-list"))

    @property
    def cited(self) -> dict[str, tuple[str, ...]]:
        """The setting for a result's provenance."""
        return {"stop_words": self.words} if self.words else {}

    def texts(self, index: Index) -> set[str]:
        """Return the words as an index spells them."""
        return {normalize(word, index.options) for word in self.words}

    def terms(self, index: Index, unit: str) -> Array:
        """Return the words' terms, ascending."""
        return distinct(joined([index.vocabulary(unit).find(text) for text in self.texts(index)]))


NO_STOP_LIST = StopList()
