"""The words around some matches, counted as window contexts at query time."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import UNRANKED, RanksAt, Windows
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans

_POSITIONS_AT_ONCE = 1 << 18


def offsets_within(reach: int) -> Array:
    return np.delete(np.arange(-reach, reach + 1), reach)


def words_around(
    index: Index, found: Spans, ranks_at: RanksAt, reach: int, by_sentence: bool = True
) -> Iterator[tuple[slice, Array]]:
    """Some of the spans at a time, and a row for each offset with the rank of the word there.

    Outside the span's sentence, or else its document, a word is unranked.
    """
    offsets, bounds = (
        offsets_within(reach)[:, None],
        index.sentence_bounds if by_sentence else index.document_bounds,
    )
    for batch in index.batches(found.starts, _POSITIONS_AT_ONCE // len(offsets)):
        part = found[batch]
        starts, stops = bounds(part.starts)
        stops = stops if part.single else bounds(part.ends)[1]
        positions = np.concatenate([part.starts + offsets[:reach], part.ends + offsets[reach:]])
        outside = (positions < starts) | (positions >= stops)
        low, high = max(positions.item(0, 0), 0), min(int(positions[-1].max()) + 1, index.words)
        positions = positions.clip(low, high - 1)
        if high - low < positions.size:  # the windows overlap, so each word is looked up once
            words = ranks_at(np.arange(low, high)).take(positions - low)
        else:
            words = ranks_at(positions.ravel()).reshape(positions.shape)
        words[outside] = UNRANKED
        yield batch, words


def count_around(
    index: Index, found: Spans, ranks_at: RanksAt, kinds: Sequence[Windows]
) -> list[tuple[Array, Array]]:
    """For each kind of window, the distinct contexts, ascending, and their counts."""
    reach, ranked = max(kind.reach for kind in kinds), max(kind.words for kind in kinds)
    by_offset = np.zeros((2 * reach, ranked + 1), np.int64)
    for _, words in words_around(index, found, ranks_at, reach):
        for counts, row in zip(by_offset, np.minimum(words, ranked), strict=True):
            np.add.at(counts, row, 1)
    counted = []
    for kind in kinds:
        table = by_offset[reach - kind.reach : reach + kind.reach, : kind.words]
        counts = table.T.ravel() if kind.by_offset else table.sum(axis=0)
        contexts = np.flatnonzero(counts)
        counted.append((contexts, counts[contexts]))
    return counted
