"""What a pretrained encoder makes of two terms, in a thesaurus built with --model."""

from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.similarity.signals.base import Pairs, Reason, Signal, Survey, Values

_CLOSEST = 10


def survey(thesaurus: Survey) -> Values:
    """Return how far the encoder agrees with each term's shortlist. It is little in a foreign language."""
    closest, vectors = np.maximum(thesaurus.shortlists[:, :_CLOSEST], 0), thesaurus.embeddings
    rows = np.arange(len(closest))[:, None]
    cosines = thesaurus.cosines(vectors["embeddings"], vectors["embedding lengths"], rows, closest)
    return {"agreement": cosines.mean(axis=1)}


def measure(pairs: Pairs) -> Values:
    agreement = pairs.both("agreement") if "scores" in pairs.evidence else {}
    return {"encoder": pairs.evidence["encoder"], **agreement}


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["encoder"] > 0.45:
        yield True, "the pretrained model finds them close in meaning"
    elif inputs["encoder"] < 0.25:
        yield False, "the pretrained model finds them far apart in meaning"


SIGNAL = Signal(measure, reasons, survey=survey, needs=("encoder",))
