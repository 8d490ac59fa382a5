"""Topic vectors: where a term lies in the space of wide windows, in bytes. Builds and queries share this."""

from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import Windows
from wordkin.similarity.terms import Terms
from wordkin.similarity.weights import Evidence, Margins, smoothed_milog, weigh

APART = 2
TOPIC_STRONGEST = 1000
LEVELS = 255  # of a context's weight
LARGEST_FACTOR = 63  # four products of this and a byte add up within 16 bits
_TOPIC_REACH, _TOPIC_WORDS = 5, 30_000
_COARSE_LENGTH = 100

Rounding = Callable[[Array], tuple[Array, Array]]  # from a matrix to its bytes, and the scale of each row


def topic_windows(terms: Terms) -> Windows:
    return Windows(_TOPIC_REACH, min(terms.word_rows, _TOPIC_WORDS), by_offset=False)


def topic_margins(terms: Terms) -> Margins:
    """Return margins from word frequencies, which saves a pass over the windows."""
    counts = terms.frequencies[: topic_windows(terms).words] * (2 * _TOPIC_REACH)
    unused = np.empty(0, np.int64)
    return Margins(counts, unused, unused, int(counts.sum()), terms.word_rows)


def _in_steps(values: Array, largest: int) -> Array:
    return np.floor(values * (largest / values.max(initial=1e-30)) + 0.5)


def topic_levels(words: Array, counts: Array, margins: Margins) -> Array:
    """Return the level of each context of one term. It is 0 but for the strongest, and any as strong."""
    evidence = Evidence(np.array([0, len(words)]), words, counts, margins, np.zeros_like)
    levels = _in_steps(weigh(smoothed_milog, evidence), LEVELS)
    return levels * (levels >= np.sort(levels)[-TOPIC_STRONGEST:][:1])


def topic_factors(levels: Array, scales: Array) -> Array:
    """Return the factor of each context's row in the basis, rounded as in `topic_kernels.multiply`."""
    return _in_steps(levels * scales, LARGEST_FACTOR)


def unit_rows(matrix: Array) -> Array:
    lengths = np.sqrt(np.square(matrix).sum(axis=1, keepdims=True))
    return np.divide(matrix, lengths, out=np.zeros_like(matrix), where=lengths > 0)


def in_bytes(matrix: Array) -> tuple[Array, Array]:
    """Return the rows as whole numbers up to 127, and each row's scale. Bytes multiply fastest."""
    scales = np.abs(matrix).max(axis=1, initial=1e-30) / np.float32(127)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def lengths_of(vectors: Array) -> Array:
    return np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32), 1)).astype(np.float32)


def coarsely(matrix: Array) -> tuple[Array, Array]:
    """Like `in_bytes`, but a long row gets so few values that each compresses to about four bits."""
    scales = np.sqrt(np.einsum("ij,ij->i", matrix, matrix)).clip(1e-30) / np.float32(_COARSE_LENGTH)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def topic_vectors(projected: Array, center: Array, rounded: Rounding = in_bytes) -> dict[str, Array]:
    """Return centered vectors in whole numbers, so that a product is the same however it is summed."""
    topics, _ = rounded(unit_rows(projected) - center)
    return {"topics": topics, "lengths": lengths_of(topics)}


def cosines_between(first: Array, second: Array, lengths: Array) -> Array:
    """Return the cosines of vectors of bytes, which broadcast. `lengths` has the products of theirs."""
    products: Array = np.einsum("...i,...i->...", first, second, dtype=np.int32)
    return products.astype(np.float32) / lengths


def cosines(vectors: Array, lengths: Array, rows: Array, others: Array) -> Array:
    """Return the cosines of pairs of rows. Builds use `neighbor_files.compiled_cosines`."""
    return cosines_between(vectors[rows], vectors[others], lengths[rows] * lengths[others])
