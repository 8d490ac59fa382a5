"""Reads one segment: the text and the postings of a run of words."""

from functools import cached_property

import numpy as np

from wordkin.arrays import Array
from wordkin.storage.files import Arrays
from wordkin.storage.strings import Strings

PIECE_BYTES = 3
MAX_SEGMENT_WORDS = 1 << 8 * PIECE_BYTES
DOCUMENT_BORDER = "\x1e"  # in a gap, parts the end of one document from the start of the next
_WORDS_AT_ONCE = 1 << 17  # their temporaries stay in the cache


class Segment:
    """A mapped segment file. Its positions and term numbers are local to it."""

    def __init__(self, arrays: Arrays, words: int) -> None:
        self.arrays, self.words = arrays, words

    @cached_property
    def _overlapping(self) -> Array:
        return np.ndarray((self.words,), "<u4", self.arrays["pieces"], strides=(PIECE_BYTES,))

    def pieces(self, positions: Array | slice) -> Array:
        """Return the piece at each position: the number of a spelling with the gap after it."""
        return self._overlapping[positions] & (MAX_SEGMENT_WORDS - 1)

    @property
    def piece_spellings(self) -> Array:
        """The spelling of every piece. For a few pieces, `spellings_of` reads less."""
        return self.arrays["piece.spellings"]

    @property
    def piece_gaps(self) -> Array:
        return self.arrays["piece.gaps"]

    def spellings_of(self, pieces: Array) -> Array:
        return self.piece_spellings.take(pieces)

    def gaps_of(self, pieces: Array) -> Array:
        return self.piece_gaps.take(pieces)

    def spelling_terms(self, layer: str) -> Array:
        """Return the term of every spelling, or -1."""
        return self.arrays[f"{layer}.terms"]

    def piece_terms(self, layer: str) -> Array:
        return self.spelling_terms(layer).take(self.piece_spellings)

    def frequencies(self, layer: str) -> Array:
        return np.diff(self.arrays[f"{layer}.offsets"])

    def terms(self, layer: str, positions: Array | slice) -> Array:
        return self.arrays[f"{layer}.terms"].take(self.arrays["piece.spellings"].take(self.pieces(positions)))

    def translated(self, layer: str, numbers: Array, part: slice = slice(None)) -> Array:
        """Return `numbers[term]` for each word."""
        by_piece = numbers[self.arrays[f"{layer}.terms"]][self.arrays["piece.spellings"]]
        return by_piece.take(self.pieces(part))

    def term_counts(self, layer: str, chosen: Array) -> Array:
        """Count each term among the flagged words."""
        spellings, terms = self.arrays["piece.spellings"], self.arrays[f"{layer}.terms"]
        by_piece = np.zeros(len(spellings), np.int32)
        for start in range(0, self.words, _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            if chosen[part].any():
                pieces = self._overlapping[part][chosen[part]]
                np.add.at(by_piece, np.bitwise_and(pieces, MAX_SEGMENT_WORDS - 1, dtype=np.intp), np.int32(1))
        by_spelling = np.zeros(len(terms), np.int32)
        np.add.at(by_spelling, spellings, by_piece)
        counts = np.zeros(len(self.arrays[f"{layer}.offsets"]) - 1, np.int32)
        np.add.at(counts, terms, by_spelling)
        return counts.astype(np.int64)

    def positions(self, layer: str, term: int) -> Array:
        """Return a term's postings, ascending."""
        offsets = self.arrays[f"{layer}.offsets"]
        return self.arrays[f"{layer}.positions"][offsets.item(term) : offsets.item(term + 1)]

    @property
    def sentence_starts(self) -> Array:
        return self.arrays["sentence_starts"]

    @property
    def annotated(self) -> bool:
        """Whether its spellings have annotations, and its gaps markup."""
        return "spelling.annotations" in self.arrays

    @cached_property
    def spellings(self) -> Strings:
        return Strings.load(self.arrays, "spellings")

    @cached_property
    def gaps(self) -> Strings:
        return Strings.load(self.arrays, "gaps")

    @property
    def lead(self) -> str:
        return self.arrays["lead"].tobytes().decode()

    def gap_after(self, position: int) -> str:
        return self.gaps[self.arrays["piece.gaps"].item(self.pieces(slice(position, position + 1)).item())]

    def spelled(self, start: int, stop: int) -> list[str]:
        """Return each word's original spelling and the gap after it, in turn."""
        spellings, gaps, pieces = self.spellings, self.gaps, self.pieces(slice(start, stop))
        numbers = self.arrays["piece.spellings"][pieces].tolist(), self.arrays["piece.gaps"][pieces].tolist()
        return [text for word, gap in zip(*numbers, strict=True) for text in (spellings[word], gaps[gap])]
