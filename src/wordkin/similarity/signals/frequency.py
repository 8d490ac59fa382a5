"""How much evidence there is: the counts of both terms, and the size of the corpus."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.similarity.signals.base import Described, Pairs, Reason, Signal, Values, log

FEW_USES = 30
_FAR_COMMONER, _SMALL_CORPUS = 30, 1_000_000


def describe(terms: Described) -> Values:
    return {"count": log(terms.frequencies)}


def measure(pairs: Pairs) -> Values:
    return pairs.both("count") | pairs.gap("count") | {"corpus": log(np.array([[pairs.corpus_words]]))}


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if min(inputs["head count"], inputs["candidate count"]) < math.log(FEW_USES - 0.5):
        yield False, f"a term with under {FEW_USES} uses gives thin evidence"
    if inputs["count gap"] > math.log(_FAR_COMMONER):
        yield False, "one is far commoner than the other"
    if inputs["corpus"] < math.log(_SMALL_CORPUS):
        yield False, "the corpus is small"


SIGNAL = Signal(measure, reasons, describe)
