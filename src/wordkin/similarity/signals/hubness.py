"""How many terms have a term among their closest. A hub is close to everything, which says little."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.similarity.signals.base import Pairs, Reason, Signal, Survey, Values, log

_CLOSEST, _HUB = 10, 60


def survey(thesaurus: Survey) -> Values:
    closest = thesaurus.shortlists[:, :_CLOSEST]
    return {"hubness": log(np.bincount(closest[closest >= 0], minlength=len(closest)), 1)}


def measure(pairs: Pairs) -> Values:
    return pairs.both("hubness")


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["candidate hubness"] > math.log(_HUB):
        yield False, "the second is a close neighbor of very many terms"


SIGNAL = Signal(measure, reasons, survey=survey)
