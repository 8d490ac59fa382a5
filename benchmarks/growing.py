"""Makes a large corpus from an indexed one, with a vocabulary that keeps growing by Heaps' law."""

import math
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import orjson

from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import copy_spans

_MOVED_SHARE = 0.1


def heaps_exponent(index: Index) -> float:
    """From the first tenth of the corpus to the whole. Terms are numbered by first appearance."""
    early_terms = int(index.terms_at(np.arange(index.words // 10), "form").max()) + 1
    return math.log10(len(index.vocabulary("form")) / early_terms)


def _respelled(frequencies: Array, wanted: int, generator: np.random.Generator) -> Array:
    """Which terms become new words in one copy. The rarer a term, the likelier."""
    chosen = np.zeros(len(frequencies), bool)
    chosen[np.argsort(generator.exponential(frequencies))[:wanted]] = True
    return chosen


def _text(index: Index, number: int, respelled: Array, ending: str, generator: np.random.Generator) -> bytes:
    segment = index.segment(number)
    pieces = segment.pieces(slice(None))
    spellings, gaps = segment.spellings, segment.gaps
    table = Strings.concatenate([spellings, gaps, Strings.of(["", ending])])
    spelling_of, gap_of = segment.piece_spellings, segment.piece_gaps.astype(np.int64)
    changed = respelled[index.vocabulary("form").of_segment(number)[segment.piece_terms("form")]]
    parts = np.stack([spelling_of, len(table) - 2 + changed, len(spellings) + gap_of], axis=1).ravel()
    joined = copy_spans(table.text, table.offsets[parts], table.offsets[parts + 1])
    if ending:
        # Moving some words gives new pairs of old words, as more real text would.
        plain = np.array([gap == " " for gap in gaps.tolist()])[gap_of][pieces]
        moved = np.flatnonzero(plain & (generator.random(len(pieces), np.float32) < _MOVED_SHARE))
        pieces[moved] = pieces[generator.permutation(moved)]
    borders = joined.offsets[::3]
    return copy_spans(joined.text, borders[:-1][pieces], borders[1:][pieces]).text.tobytes()


def _copies(index: Index, exponent: float) -> Iterator[tuple[int, bytes]]:
    generator, frequencies = np.random.default_rng(0), index.vocabulary("form").frequencies
    for copy in count():
        wanted = round(len(frequencies) * ((copy + 1) ** exponent - copy**exponent)) if copy else 0
        respelled = _respelled(frequencies, wanted, generator)
        for number, entry in enumerate(index.manifest.segments):
            yield entry.words, _text(index, number, respelled, f"q{copy}" if copy else "", generator)


def grow(index: Index, words: int, out: Path) -> None:
    """Write JSON Lines files of at least this many words. The first copy is the corpus itself."""
    exponent, written = heaps_exponent(index), 0
    out.mkdir(parents=True)
    for number, (size, text) in enumerate(_copies(index, exponent)):
        with (out / f"part-{number:05}.jsonl").open("wb") as file:
            for document in text.split(DOCUMENT_BORDER.encode()):
                file.write(orjson.dumps({"text": document.decode()}, option=orjson.OPT_APPEND_NEWLINE))
        if (written := written + size) >= words:
            break
    terms = len(index.vocabulary("form")) * (written / index.words) ** exponent
    print(f"About {written:,} words and {terms:,.0f} terms (Heaps' exponent {exponent:.2f}) in {out}")
