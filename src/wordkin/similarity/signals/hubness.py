"""How many terms have a term among their closest. A hub is close to everything, which says little."""

import numpy as np

from wordkin.similarity.signals.base import Pairs, Signal, Survey, Values, log

_CLOSEST = 10


def survey(thesaurus: Survey) -> Values:
    closest = thesaurus.shortlists[:, :_CLOSEST]
    return {"hubness": log(np.bincount(closest[closest >= 0], minlength=len(closest)), 1)}


def measure(pairs: Pairs) -> Values:
    return pairs.both("hubness")


SIGNAL = Signal(measure, survey=survey)
