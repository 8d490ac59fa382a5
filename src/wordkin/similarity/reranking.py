"""The default recipe's second look at each term's best candidates. Builds and queries share it.

Close contexts say whether two words fit the same slots. Two more signs favor those that also mean alike:
a shared topic, read from a wide window, and standing two words apart, as in "big and large".
"""

from collections.abc import Mapping

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import Windows
from wordkin.options.thesaurus import Settings
from wordkin.similarity.search.vectors import Rows
from wordkin.similarity.terms import Terms
from wordkin.similarity.weights import Evidence, Margins, smoothed_milog, weighted_rows

APART = 2
TOPIC_STRONGEST = 1000
_TOPIC_REACH, _TOPIC_WORDS = 5, 30_000
_LEAST_CANDIDATES = 150


def candidate_count(settings: Settings, neighbors: int) -> int:
    sifted = settings.rerank or settings.phrases
    return max(_LEAST_CANDIDATES, neighbors * 3 // 2) if sifted else neighbors


def topic_windows(terms: Terms) -> Windows:
    return Windows(_TOPIC_REACH, min(terms.word_rows, _TOPIC_WORDS), by_offset=False)


def topic_margins(terms: Terms) -> Margins:
    """Word frequencies stand in for the counts in windows, so one pass over those is enough."""
    counts = terms.frequencies[: topic_windows(terms).words] * (2 * _TOPIC_REACH)
    unused = np.empty(0, np.int64)
    return Margins(counts, unused, unused, int(counts.sum()), terms.word_rows)


def topic_rows(offsets: Array, words: Array, counts: Array, margins: Margins) -> Rows:
    return weighted_rows(
        Evidence(offsets, words, counts, margins, np.zeros_like),
        smoothed_milog,
        TOPIC_STRONGEST,
    )


def unit_rows(matrix: Array) -> Array:
    lengths = np.sqrt(np.square(matrix).sum(axis=1, keepdims=True))
    return np.divide(matrix, lengths, out=np.zeros_like(matrix), where=lengths > 0)


def in_bytes(matrix: Array) -> tuple[Array, Array]:
    """Whole numbers up to 127, and each row's scale. A quarter of the size is several times the speed."""
    scales = np.abs(matrix).max(axis=1, initial=1e-30) / np.float32(127)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def topic_vectors(projected: Array, center: Array) -> dict[str, Array]:
    """In whole numbers, so that a product is the same however it is summed."""
    topics, _ = in_bytes(unit_rows(projected) - center)
    squares = np.square(topics, dtype=np.int32).sum(axis=1)
    return {"topics": topics, "lengths": np.sqrt(np.maximum(squares, 1)).astype(np.float32)}


def topic_cosines(first: Mapping[str, Array], second: Mapping[str, Array]) -> Array:
    """Of one topic vector with each of several."""
    products = second["topics"].astype(np.int32) @ first["topics"][0].astype(np.int32)
    return cosines_of(products, first["lengths"][0], second["lengths"])


def cosines_of(products: Array, first_lengths: Array, second_lengths: Array) -> Array:
    return products.astype(np.float32) / (first_lengths * second_lengths)
