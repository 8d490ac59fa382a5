"""What two terms look like: how many letters they share at the start and at the end."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.signals.base import Described, Pairs, Reason, Signal, Values


def packed_letters(texts: Sequence[str]) -> Array:
    """Return the first eight letters of each text as one number, a byte each, the first lowest."""
    letters = np.array(texts, "U8").view(np.uint32)
    return ((letters % 255 + 1) * (letters > 0)).astype(np.uint8).view("<u8")


def shared_letters(first: Array, second: Array) -> Array:
    """Return how many packed letters agree before the first that differs."""
    differing = first ^ second
    return np.bitwise_count(~differing & differing - np.uint64(1)) >> 3


def describe(terms: Described) -> Values:
    texts = terms.texts
    return {
        "start": packed_letters(texts),
        "end": packed_letters([text[::-1] for text in texts]),
        "length": np.fromiter(map(len, texts), int, len(texts)).clip(0, 30).astype(np.int8),
        "phrase": np.array([" " in text for text in texts]),
        "letters": np.array([text.isalpha() or not any(map(str.isdigit, text)) for text in texts]),
    }


def measure(pairs: Pairs) -> Values:
    head, candidate = pairs.head, pairs.candidate
    start, end = (shared_letters(head[side], candidate[side]).view(np.int8) for side in ("start", "end"))
    shorter = np.minimum(head["length"], candidate["length"])
    return {
        "shared start": start,
        "shared end": end,
        "same last letter": end > 0,
        "after shared start": (np.maximum(head["length"], candidate["length"]) - start).clip(-8, 6),
        "starts with the other": start >= shorter,
        "ends with the other": end >= shorter,
        **pairs.both("phrase"),
        **pairs.both("letters"),
    }


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if not (inputs["head letters"] and inputs["candidate letters"]):
        yield False, "terms with digits are seldom synonyms"


SIGNAL = Signal(measure, reasons, describe, needs=())
