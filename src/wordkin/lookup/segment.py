"""Reads one segment: the text and the postings of a run of words."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array, expand_ranges
from wordkin.lookup.position_lists import PositionLists
from wordkin.storage.files import Arrays
from wordkin.storage.strings import StoredStrings, Strings
from wordkin.structs import unlocked_property

MAX_SEGMENT_WORDS = 1 << 24
# A word takes two bytes. The commonest pieces have codes of their own, and the codes that are left
# stand for other pieces in each run of words: a run cannot have more of those than it has words.
RUN_BITS = 13
COMMON_PIECES = (1 << 16) - (1 << RUN_BITS)
LINK_BITS = 5  # where a word's links start is counted from those of every 32nd word
DOCUMENT_BORDER = "\x1e"  # in a gap, parts the end of one document from the start of the next
_ITEMS_PER_CALL = 2000  # so many are looked up in the time that a call takes
_WORDS_PER_PIECE = 10  # in a segment of the usual size
_WORDS_AT_ONCE = 1 << 17  # their temporaries stay in the cache


class Segment:
    """A mapped segment file. Its positions and its numbers of pieces, spellings and terms are local to it.

    A piece is a spelling with the gap after it. A rare one may have several numbers.
    """

    def __init__(self, arrays: Arrays, words: int) -> None:
        self.arrays, self.words = arrays, words
        self._codes = arrays.lazy("codes")
        self._postings: dict[str, PositionLists] = {}
        self._tables: dict[tuple[str, ...], Array] = {}
        self._work = 0

    def _pieces_between(self, start: int, stop: int) -> Array:
        codes = self._codes.between(start, stop)
        first, last = start >> RUN_BITS, -(-stop >> RUN_BITS)
        borders = np.arange(first, last + 1) << RUN_BITS
        borders[0], borders[-1] = start, stop
        pieces = self.arrays["run_shifts"][first:last].repeat(borders[1:] - borders[:-1])
        pieces *= codes >= COMMON_PIECES
        pieces += codes
        return pieces

    def pieces(self, positions: Array | slice) -> Array:
        """Return the piece at each position."""
        if isinstance(positions, slice):
            return self._pieces_between(*positions.indices(self.words)[:2])
        codes = self._codes.take(positions)
        pieces = self.arrays["run_shifts"].take(positions >> RUN_BITS)
        pieces *= codes >= COMMON_PIECES
        return np.add(pieces, codes, dtype=np.intp)

    def _whole_table(self, asked: Array, make: Callable[..., Array], *arguments: str) -> Array | None:
        """Return a decoded table, once looking items up one by one has cost more than decoding does."""
        self._work += asked.size + _ITEMS_PER_CALL
        if self._work * _WORDS_PER_PIECE <= self.words:
            return None
        key = make.__name__, *arguments
        if key not in self._tables:
            self._tables[key] = make(*arguments)
        return self._tables[key]

    def _all_spellings(self) -> Array:
        spellings = np.left_shift(self.arrays["piece.spellings.high"], 16, dtype=np.uint32)
        spellings |= self.arrays["piece.spellings.low"]
        return spellings

    @property
    def piece_spellings(self) -> Array:
        """The spelling of every piece, decoded afresh. For a few pieces, `spellings_of` reads less."""
        return self._all_spellings()

    @property
    def piece_gaps(self) -> Array:
        return self.arrays["piece.gaps"]

    def spellings_of(self, pieces: Array) -> Array:
        if (table := self._whole_table(pieces, self._all_spellings)) is not None:
            return table.take(pieces)
        spellings = np.left_shift(self.arrays.lazy("piece.spellings.high").take(pieces), 16, dtype=np.uint32)
        spellings |= self.arrays.lazy("piece.spellings.low").take(pieces)
        return spellings

    def gaps_of(self, pieces: Array) -> Array:
        return self.arrays.lazy("piece.gaps").take(pieces)

    def spellings_at(self, positions: Array | slice) -> Array:
        return self.spellings_of(self.pieces(positions))

    def spelling_terms(self, layer: str) -> Array:
        """Return the term of every spelling, or -1."""
        listed = self.arrays[f"{layer}.terms"]
        return np.concatenate([np.arange(len(self.spellings) - len(listed), dtype=np.int32), listed])

    def piece_terms(self, layer: str) -> Array:
        return self.spelling_terms(layer).take(self.piece_spellings)

    def terms_of(self, layer: str, spellings: Array) -> Array:
        if (table := self._whole_table(spellings, self.spelling_terms, layer)) is not None:
            return table.take(spellings)
        # The first spellings have their terms' own numbers, and are not listed.
        listed, terms = self.arrays.lazy(f"{layer}.terms"), spellings.astype(np.int32)
        first = len(self.spellings) - len(listed)
        later = terms >= first
        terms[later] = listed.take(terms[later] - first)
        return terms

    def terms(self, layer: str, positions: Array | slice) -> Array:
        pieces = self.pieces(positions)
        if (table := self._whole_table(pieces, self.piece_terms, layer)) is not None:
            return table.take(pieces)
        return self.terms_of(layer, self.spellings_of(pieces))

    def translated(self, layer: str, numbers: Array, part: slice = slice(None)) -> Array:
        """Return `numbers[term]` for each word."""
        return self.by_word(numbers[self.spelling_terms(layer)].take(self.piece_spellings), part)

    def by_word(self, by_piece: Array, part: slice = slice(None)) -> Array:
        """Return `by_piece[piece]` for each word."""
        first, last, _ = part.indices(self.words)
        values = np.empty(last - first, by_piece.dtype)
        for start in range(first, last, _WORDS_AT_ONCE):
            pieces = self._pieces_between(start, min(start + _WORDS_AT_ONCE, last))
            by_piece.take(pieces, out=values[start - first :][: len(pieces)], mode="clip")
        return values

    def term_counts(self, layer: str, chosen: Array) -> Array:
        """Count each term among the flagged words."""
        spellings, terms = self.piece_spellings, self.spelling_terms(layer)
        by_piece = np.zeros(len(spellings), np.int32)
        for start in range(0, self.words, _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            if chosen[part].any():
                np.add.at(by_piece, self.pieces(part)[chosen[part]].astype(np.intp), np.int32(1))
        by_spelling = np.zeros(len(terms), np.int32)
        np.add.at(by_spelling, spellings, by_piece)
        counts = np.zeros(len(self.postings(layer)), np.int32)
        np.add.at(counts, terms, by_spelling)
        return counts.astype(np.int64)

    def postings(self, layer: str) -> PositionLists:
        if layer not in self._postings:
            self._postings[layer] = PositionLists(self.arrays, layer, self.words)
        return self._postings[layer]

    def frequencies(self, layer: str) -> Array:
        return self.postings(layer).counts()

    def positions(self, layer: str, term: int) -> Array:
        """Return a term's postings, ascending."""
        return self.postings(layer).of(int(term))

    @property
    def sentence_starts(self) -> Array:
        return self.arrays["sentence_starts"]

    def links(self, positions: Array) -> tuple[Array, Array, Array]:
        """Return the number of each word's grammatical links, and each link's relation and distance."""
        bases, offsets = self.arrays.lazy("link.bases"), self.arrays.lazy("link.offsets")
        starts, stops = (bases.take(at >> LINK_BITS) + offsets.take(at) for at in (positions, positions + 1))
        links = expand_ranges(starts, stops)
        relations, steps = (self.arrays.lazy(key).take(links) for key in ("link.relations", "link.steps"))
        return stops - starts, relations, steps

    @property
    def annotated(self) -> bool:
        """Whether its spellings have annotations, and its gaps markup."""
        return "spelling.annotations" in self.arrays

    @unlocked_property
    def annotations(self) -> Strings:
        return StoredStrings(self.arrays, "annotations")

    def annotations_of(self, spellings: Array) -> Array:
        return self.arrays.lazy("spelling.annotations").take(spellings)

    @unlocked_property
    def spellings(self) -> Strings:
        return StoredStrings(self.arrays, "spellings")

    @unlocked_property
    def gaps(self) -> Strings:
        return Strings.load(self.arrays, "gaps")

    @property
    def lead(self) -> str:
        return self.arrays["lead"].tobytes().decode()

    def gap_after(self, position: int) -> str:
        code = self._codes.item(position)
        piece = code + (code >= COMMON_PIECES) * self.arrays["run_shifts"].item(position >> RUN_BITS)
        return self.gaps[self.arrays.lazy("piece.gaps").item(piece)]

    def spelled(self, start: int, stop: int) -> list[str]:
        """Return each word's original spelling and the gap after it, in turn."""
        pieces, gaps = self._pieces_between(start, stop), self.gaps
        texts = [""] * (2 * len(pieces))
        texts[::2] = self.spellings.take(self.spellings_of(pieces)).tolist()
        numbers = self.gaps_of(pieces).tolist()
        texts[1::2] = map({gap: gaps[gap] for gap in set(numbers)}.__getitem__, numbers)
        return texts
