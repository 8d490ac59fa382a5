"""Whether two terms stand two words apart, as in "big and large", more often than by chance."""

from collections.abc import Iterator, Mapping

from wordkin.similarity.signals.base import Pairs, Reason, Signal, Values


def measure(pairs: Pairs) -> Values:
    return {"attraction": pairs.evidence["attraction"]}


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["attraction"] > 1.5:
        yield True, 'they are often joined by one word, as in "big and large"'


SIGNAL = Signal(measure, reasons, needs=("topics",))
