"""Samples the shingles (runs of five words) of a text by their hash, so that copies choose the same ones."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from wordkin.arrays import Array, distinct, joined, offsets_of, read_only
from wordkin.compiling import kernel
from wordkin.indexing.segments.stream import Stream
from wordkin.storage.strings import eight_bytes, padded
from wordkin.storage.table_kernels import hash_spans

_SHINGLE_WORDS = 5
_WORD_SHIFT = 13  # a word has left the 64 bits of the window after five of these
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# A shingle's hash has 35 bits. Those that fit in 32 can be chosen, which is one in eight.
_HASH_BITS = 35
_USUAL_SAMPLES = 24
_SPARSEST, _DENSEST = 1 / 128, 1 / 8


class Shingles(NamedTuple):
    """The sampled shingles of some passages or documents, end to end."""

    hashes: Array
    counts: Array


def ceilings_of(words: Array) -> Array:
    """Return the hash below which a text of each length keeps a shingle. It falls as the length grows."""
    rates = np.clip(_USUAL_SAMPLES / np.maximum(words, 1), _SPARSEST, _DENSEST)
    return (rates * 2**_HASH_BITS).astype(np.uint64)


@kernel
def _sample(
    pieces: Array, word_hashes: Array, borders: Array, ceilings: Array, samples: Array, offsets: Array
) -> None:
    found = 0
    for run in range(len(ceilings)):
        window, ceiling, first_whole = uint64(0), ceilings[run], borders[run] + _SHINGLE_WORDS - 1
        for position in range(borders[run], borders[run + 1]):
            window = (window << uint64(_WORD_SHIFT)) + word_hashes[uint64(pieces[uint64(position)])]
            shingle = window * _MULTIPLIER >> uint64(64 - _HASH_BITS)
            if shingle < ceiling and position >= first_whole:
                samples[found] = shingle
                found += 1
        offsets[run + 1] = found


def sample_shingles(stream: Stream) -> Shingles:
    """Sample each passage. It is no longer than its document, so this holds all that the document keeps."""
    forms = stream.layers["form"]
    offsets, hashes = forms.values.offsets.astype(np.int64), np.empty(len(forms.values), np.uint64)
    hash_spans(read_only(eight_bytes(padded(forms.values.text))), offsets[:-1], offsets[1:], hashes)
    word_hashes = (hashes >> np.uint64(32)).astype(np.uint32).take(forms.ids).take(stream.spelling_of)
    passages = offsets_of(stream.passage_words)
    # Annotated text may be cut into passages at any sentence, so its shingles stay within one.
    annotated = stream.punctuation is not None
    borders = distinct(joined([passages, stream.sentence_starts] if annotated else [passages]))
    ceilings = ceilings_of(stream.passage_words)[passages.searchsorted(borders[:-1], "right") - 1]
    samples, ends = np.empty(len(stream), np.uint32), np.zeros(len(borders), np.int64)
    _sample(stream.pieces, word_hashes, borders, ceilings, samples, ends)
    return Shingles(samples[: ends[-1]].copy(), np.diff(ends[borders.searchsorted(passages)]))
