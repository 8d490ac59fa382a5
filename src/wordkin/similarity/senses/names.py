"""Which uses of a term lie in names, as in "Bank of England" or "said Rose". Capital letters tell."""

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.windows import at_offset
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans
from wordkin.structs import struct

_LEAST_PLAIN_USES, _LEAST_PLAIN_SHARE = 10, 0.05
_MOST_OVERLAP = 0.35  # of the words before a name and those before the plain word
_OPENING_SHARE = 0.2


def _capitalized(index: Index, positions: Array) -> Array:
    flags = np.zeros(len(positions), bool)
    for number, part, local in index.by_segment(positions):
        segment = index.segment(number)
        spellings, slots = np.unique(segment.spellings_at(local), return_inverse=True)
        flags[part] = np.array([text[:1].isupper() for text in segment.spellings.take(spellings).tolist()])[
            slots
        ]
    return flags


def _opens_sentence(index: Index, positions: Array) -> Array:
    return index.sentence_bounds(positions)[0] == positions


def _capital_at(index: Index, found: Spans, offset: int) -> Array:
    """Flag the uses that have a capital at an offset, other than one that opens their sentence."""
    owners, positions = at_offset(index, found, offset)
    flags = np.zeros(len(found), bool)
    flags[owners] = _capitalized(index, positions) & ~_opens_sentence(index, positions)
    return flags


def _in_longer_name(index: Index, found: Spans) -> Array:
    """Flag the capitalized uses that have another capital beside them, or one word further."""
    near = _capital_at(index, found, -1) | _capital_at(index, found, 2)
    return _capital_at(index, found, 1) | (near & ~_opens_sentence(index, found.starts))


def _overlap(one: Array, other: Array) -> float:
    """Return the share that two lists of terms have in common, as distributions."""
    _, slots = np.unique(np.append(one, other), return_inverse=True)
    first, second = (
        np.bincount(part, minlength=slots.max() + 1) / len(part) for part in np.split(slots, [len(one)])
    )
    return float(np.minimum(first, second).sum())


@struct
class NameRule:
    """What a capital means for one term."""

    applies: bool = False  # not for a term that always has one, such as a German noun
    alone: bool = False  # it is also a name by itself: "Rose" is, and "the Government" is not
    opening: bool = False  # and so often, that it is one at the start of a sentence too

    @classmethod
    def of(cls, index: Index, sample: Spans) -> "NameRule":
        inner = sample[~_opens_sentence(index, sample.starts)]
        capitals = _capitalized(index, inner.starts)
        plain, marked = inner[~capitals], inner[capitals]
        if len(plain) < max(_LEAST_PLAIN_USES, _LEAST_PLAIN_SHARE * len(inner)):
            return cls()
        lone = marked[~_in_longer_name(index, marked)]
        before = (index.terms_at(uses.starts - 1, "form") for uses in (lone, plain))
        alone = len(lone) > 0 and _overlap(*before) < _MOST_OVERLAP
        return cls(True, alone, alone and len(lone) > _OPENING_SHARE * len(inner))

    def flags(self, index: Index, found: Spans) -> Array:
        """Flag the uses that lie in a name."""
        flags = _capitalized(index, found.starts) if self.applies else np.zeros(len(found), bool)
        if flags.any() and not self.opening:
            marked = found[flags]
            flags[flags] = _in_longer_name(index, marked) | (
                self.alone & ~_opens_sentence(index, marked.starts)
            )
        return flags
