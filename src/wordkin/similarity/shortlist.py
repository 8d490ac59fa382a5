"""Narrows the search's candidates to the shortlist that the ranker orders. Builds and queries share it.

Close contexts say whether two words fit the same slots. The rough score also favors those that share a
topic, and that stand two words apart, as in "big and large".
"""

from collections.abc import Mapping

import numpy as np

from wordkin.arrays import Array
from wordkin.options.thesaurus import Settings

_LEAST_SHORTLIST, _LEAST_CANDIDATES = 100, 150
_HEAD_START = np.float32(0.01)  # lets topic and attraction order the pairs that share next to no context
_LEAST_COSINE = np.float32(0.01)
_TOPIC_POWER, _ATTRACTION_POWER = 0.75, 0.1


def shortlist_size(settings: Settings, neighbors: int) -> int:
    return max(_LEAST_SHORTLIST, neighbors) if settings.rerank else neighbors


def candidate_count(settings: Settings, neighbors: int) -> int:
    """Return how many candidates the search must find, so that enough remain."""
    return max(_LEAST_CANDIDATES, neighbors * 3 // 2) if settings.rerank or settings.phrases else neighbors


def attractions(apart: Array, first_frequencies: Array | int, second_frequencies: Array, words: int) -> Array:
    """Return how many times as often as by chance two terms stand two words apart, in either order."""
    expected = np.multiply(first_frequencies, second_frequencies, dtype=np.float64) * (2 / words)
    return ((apart + 0.5) / (expected + 0.5)).astype(np.float32)


def rough_evidence(overlaps: Array, cosines: Array, ratios: Array) -> dict[str, Array]:
    """Return the rough scores of some pairs, and the parts of them that signals read."""
    attraction = np.log(ratios)  # NumPy takes logarithms several times as fast as powers
    factors = _TOPIC_POWER * np.log(np.maximum(cosines, _LEAST_COSINE)) + _ATTRACTION_POWER * attraction
    scores = np.minimum((overlaps + _HEAD_START) * np.exp(factors), 1)
    return {
        "scores": scores,
        "topic": cosines.astype(np.float16),
        "attraction": attraction.round(3).astype(np.float16),  # tiny numbers convert very slowly
    }


def best_columns(columns: Mapping[str, Array], count: int, eligible: Array | bool = True) -> dict[str, Array]:
    """Return the `count` entries of each row with the best "scores", in order, for every column.

    A tie goes to the earlier entry. Short rows end in -1 for "rows", and 0 for the rest.
    """
    rows = columns["rows"]
    # Sorting one number of 64 bits, made of a score and its place, is much faster than `argsort`.
    keys = np.zeros((len(rows), max(rows.shape[1], count)), [("place", "<u4"), ("score", "<f4")])
    keys["place"][:, : rows.shape[1]] = ~np.arange(rows.size, dtype=np.uint32).reshape(rows.shape)
    keys["score"][:, : rows.shape[1]] = columns["scores"] * (eligible & (rows >= 0))
    keys.view("<u8").sort()
    keys, best = keys[:, : -count - 1 : -1], {}
    places, missing = (~keys["place"]).astype(np.intp), np.flatnonzero(keys["score"] == 0)
    for key, values in columns.items():
        best[key] = values.take(places, mode="clip") if values.size else np.empty(places.shape, values.dtype)
        best[key].put(missing, -(key == "rows"))
    return best
