"""Whether two terms come up with the same subjects: the cosine of their topic vectors."""

from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.similarity.signals.base import Pairs, Reason, Signal, Values, log


def measure(pairs: Pairs) -> Values:
    cosine = pairs.evidence["topic"].astype(np.float32)
    return {"topic": cosine, "log topic": log(cosine.clip(0, 1), 0.01)}


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["topic"] > 0.4:
        yield True, "they come up with the same subjects"
    elif inputs["topic"] < 0.15:
        yield False, "they come up with different subjects"


SIGNAL = Signal(measure, reasons, needs=("topics",))
