"""Whether the endings of two terms go together among close neighbors, as those of one word class do."""

import numpy as np

from wordkin.similarity.signals.base import Pairs, Signal, Survey, Values
from wordkin.similarity.signals.spelling import packed_letters

_ENDINGS = 251  # the last two letters are hashed to this many
_ROWS, _CLOSEST = 20_000, 10


def survey(thesaurus: Survey) -> Values:
    letters = packed_letters([text[-2:] for text in thesaurus.texts])
    endings = (letters * np.uint64(40_503) % np.uint64(65_537) % np.uint64(_ENDINGS)).astype(np.int32)
    closest = thesaurus.shortlists[:_ROWS, :_CLOSEST]
    cells = (endings[: len(closest), None] * _ENDINGS + endings[closest])[closest >= 0]
    seen = np.bincount(cells, minlength=_ENDINGS**2).reshape(_ENDINGS, _ENDINGS)
    seen = seen + seen.T
    expected = np.outer(seen.sum(axis=0), seen.sum(axis=0)) / max(seen.sum(), 1)
    tenths = np.rint(10 * np.log((seen + 2) / (expected + 2))).astype(np.int8)
    return {"ending": endings, "ending table": tenths.ravel()}


def measure(pairs: Pairs) -> Values:
    cells = pairs.head["ending"] * _ENDINGS + pairs.candidate["ending"]
    return {"endings agree": pairs.stored["ending table"].take(cells)}


SIGNAL = Signal(measure, survey=survey)
