"""How close the search found a pair, beside the other candidates of each term.

Raw scores vary with the corpus and the measure, so it is mostly their ratios that count.
"""

from collections.abc import Iterator, Mapping

from wordkin.similarity.signals.base import Described, Pairs, Reason, Signal, Values, log

_FLOOR = 1e-4


def describe(terms: Described) -> Values:
    level = log(terms.scores[:, :10].mean(axis=1), _FLOOR)
    return {
        "level": level,
        "lead": log(terms.scores[:, 0], _FLOOR) - level,
        "fall": level - log(terms.scores[:, :100].mean(axis=1), _FLOOR),
    }


def measure(pairs: Pairs) -> Values:
    score = log(pairs.evidence["scores"], _FLOOR)
    return {
        "score for head": score - pairs.head["level"],
        "score for candidate": score - pairs.candidate["level"],
        **({"score": score} if "topic" in pairs.evidence else {}),  # a bare measure has no common scale
        **pairs.both("lead"),
        **pairs.both("fall"),
    }


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    worse, better = sorted((inputs["score for head"], inputs["score for candidate"]))
    if worse > -0.1:
        yield True, "each is among the terms used most like the other"
    elif better > -0.1:
        yield True, "one is among the terms used most like the other"
    if better < -0.4:
        yield False, "each has other neighbors that fit its contexts far better"
    elif worse < -0.4:
        yield False, "one has other neighbors that fit its contexts far better"


SIGNAL = Signal(measure, reasons, describe)
