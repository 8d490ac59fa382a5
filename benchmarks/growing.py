"""Makes a large synthetic corpus from an indexed one, in which rare words and pairs stay rare.

The corpus is copied over and over. Plain copies would have no new words, and every pair would be frequent.
So each copy respells some words, as a Pitman-Yor process with the corpus's own Heaps' exponent would, and
moves some, as often as absolute discounting expects a new pair.
"""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import orjson

from wordkin.arrays import Array, joined
from wordkin.lookup.index import Index
from wordkin.lookup.segment import DOCUMENT_BORDER, Segment
from wordkin.storage.columns import take_strings
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import group_items, intern_rows
from wordkin.workers.pool import map_threads

_PAIR_DISCOUNT = 0.75
_LEAST_MOVED = 0.1  # breaks up long runs of common pairs
_ENDINGS = Strings.of("q" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))


def heaps_exponent(index: Index) -> float:
    """From the first tenth of the corpus to the whole. Terms are numbered by first appearance."""
    early_terms = int(index.terms_at(np.arange(index.words // 10), "form").max()) + 1
    return math.log10(len(index.vocabulary("form")) / early_terms)


def _side_by_side(*tables: Strings) -> Strings:
    """Join the first strings of all the tables, the second ones, and so on."""
    order = np.arange(len(tables) * len(tables[0])).reshape(len(tables), -1).T.ravel()
    parts = take_strings(Strings.concatenate(tables), order)
    return Strings(parts.text, parts.offsets[:: len(tables)])


@dataclass(frozen=True)
class _Original:
    """One segment's text, and each word's chances of changing in a copy."""

    spellings: Strings  # by piece
    gaps: Strings  # by piece
    pieces: Array
    next_terms: Array
    respelling: Array
    moving: Array

    @classmethod
    def of(cls, segment: Segment, terms: Array, respelling: Array, pair_counts: Array) -> "_Original":
        pieces, gap_of = segment.pieces(slice(None)), segment.piece_gaps.astype(np.int64)
        before_space = np.array([gap == " " for gap in segment.gaps.tolist()])[gap_of][pieces]
        moving = before_space * (_LEAST_MOVED + _PAIR_DISCOUNT / pair_counts)
        return cls(
            take_strings(segment.spellings, segment.piece_spellings.astype(np.int64)),
            take_strings(segment.gaps, gap_of),
            pieces.astype(np.int32),
            np.roll(terms, -1),
            respelling[terms].astype(np.float32),
            moving.astype(np.float32),
        )

    def text(self) -> Strings:
        return take_strings(_side_by_side(self.spellings, self.gaps), self.pieces)

    def copy(self, exponent: float, generator: np.random.Generator) -> Strings:
        pieces, table = self.pieces.copy(), _side_by_side(self.spellings, self.gaps)
        respelled = np.flatnonzero(generator.random(len(pieces), np.float32) < self.respelling)
        endings = take_strings(_ENDINGS, generator.zipf(1 / exponent, len(respelled)) % len(_ENDINGS))
        spellings, gaps = (take_strings(each, pieces[respelled]) for each in (self.spellings, self.gaps))
        pieces[respelled] = len(table) + np.arange(len(respelled))
        # Words change places only with others that stand before the same term, so they keep to their class.
        moved = np.flatnonzero(generator.random(len(pieces), np.float32) < self.moving)
        targets, sources = (
            places[group_items(self.next_terms[places], int(self.next_terms.max()) + 1)[1]]
            for places in (moved, generator.permutation(moved))
        )
        pieces[targets] = pieces[sources]
        return take_strings(Strings.concatenate([table, _side_by_side(spellings, endings, gaps)]), pieces)


def _originals(index: Index, exponent: float) -> list[_Original]:
    vocabulary = index.vocabulary("form")
    respelling = np.random.default_rng(0).beta(exponent, vocabulary.frequencies - exponent)
    segments = [index.segment(number) for number in range(len(index.manifest.segments))]
    terms = [
        segment.by_word(vocabulary.of_segment(number)[segment.piece_terms("form")], slice(None))
        for number, segment in enumerate(segments)
    ]
    text = joined(terms, np.int32)
    pairs, _ = intern_rows([np.roll(text, 1), text], len(text) // 4)
    pair_counts = np.split(np.bincount(pairs).astype(np.float32)[pairs], np.cumsum(list(map(len, terms))))
    return [
        _Original.of(segment, own_terms, respelling, counts)
        for segment, own_terms, counts in zip(segments, terms, pair_counts, strict=False)
    ]


def grow(index: Index, words: int, out: Path) -> None:
    """Write JSON Lines files of at least this many words. The first copy is the corpus itself."""
    exponent = heaps_exponent(index)
    originals = _originals(index, exponent)
    sizes = np.cumsum([len(original.pieces) for original in originals] * (words // index.words + 1))
    files = int(sizes.searchsorted(words)) + 1

    def write(number: int) -> None:
        original = originals[number % len(originals)]
        is_first = number < len(originals)
        text = original.text() if is_first else original.copy(exponent, np.random.default_rng(number))
        with (out / f"part-{number:05}.jsonl").open("wb") as file:
            for document in text.text.tobytes().split(DOCUMENT_BORDER.encode()):
                file.write(orjson.dumps({"text": document.decode()}, option=orjson.OPT_APPEND_NEWLINE))

    out.mkdir(parents=True)
    list(map_threads(write, range(files), 2))
    print(f"About {sizes[files - 1]:,} words (Heaps' exponent {exponent:.2f}) in {out}")
