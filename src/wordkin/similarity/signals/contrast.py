"""Whether two terms are set against each other, as opposites and siblings are, or only share passages."""

from collections.abc import Iterator, Mapping

from wordkin.similarity.kinds.grades import ODDS_STEP
from wordkin.similarity.signals.base import Pairs, Reason, Signal, Values, log


def measure(pairs: Pairs) -> Values:
    return {"parallels": pairs.evidence["odds"], "meetings": log(pairs.evidence["meetings"], 1)}


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["parallels"] * ODDS_STEP > 1.15:
        yield False, "they are set side by side in parallel wording, as opposites and siblings are"
    elif inputs["meetings"] > 1:
        yield True, "they meet in the same passages without being set against each other"


SIGNAL = Signal(measure, reasons)
