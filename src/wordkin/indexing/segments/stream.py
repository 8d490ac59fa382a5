"""Tokenized text in memory, before it is written as segments."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.storage.columns import Column, renumbered
from wordkin.storage.strings import Strings


@dataclass(frozen=True)
class Links:
    """The grammatical relations of each word, in both directions."""

    offsets: Array
    steps: Array  # from the word to the other
    relations: Column

    def cut(self, start: int, stop: int) -> "Links":
        chosen = slice(self.offsets[start], self.offsets[stop])
        offsets = self.offsets[start : stop + 1] - self.offsets[start]
        return Links(offsets, self.steps[chosen], self.relations.take(chosen))


class StreamMarkup(NamedTuple):
    """The tags that mark structures, each with its passage and the words of that before it."""

    passages: Array
    offsets: Array
    tags: Column


@dataclass(frozen=True)
class Stream:
    """A run of tokenized text. Each word is a piece: its spelling and the gap that follows it."""

    pieces: Array  # by word
    spelling_of: Array  # by piece
    gaps: Column  # by piece
    spellings: Strings
    layers: dict[str, Column]  # the terms of each spelling
    sentence_starts: Array
    lead: bytes  # what precedes the first word
    passage_words: Array
    links: Links | None = None
    punctuation: int | None = None
    wordless_sentences: int = 0
    annotations: Column | None = None  # by spelling; where there are any, the gaps hold markup too
    attributes: frozenset[str] = frozenset()  # the names in them
    repeats_lead: bool = False  # the lead is also the last gap of the cut before this one
    markup: StreamMarkup | None = None

    def __len__(self) -> int:
        return len(self.pieces)

    def cut(self, start: int, stop: int) -> "Stream":
        """Return a range of the words, with only the strings that it uses."""
        if (start, stop) == (0, len(self)):
            return self
        used_pieces, pieces = renumbered(self.pieces[start:stop], len(self.spelling_of))
        used_spellings, spelling_of = renumbered(self.spelling_of[used_pieces], len(self.spellings))
        first, last = np.searchsorted(self.sentence_starts, [start, stop])
        return Stream(
            pieces,
            spelling_of,
            self.gaps.take(used_pieces),
            self.spellings.take(used_spellings),
            {name: layer.take(used_spellings) for name, layer in self.layers.items()},
            self.sentence_starts[first:last] - start,
            self.gaps.values.encoded(self.gaps.ids[self.pieces[start - 1]]) if start else self.lead,
            np.array([stop - start]),
            self.links.cut(start, stop) if self.links else None,
            annotations=self.annotations.take(used_spellings) if self.annotations else None,
            repeats_lead=start > 0,
        )
