"""Condenses the proximity counts of a pair into the two bytes from which its kind is judged."""

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.proximity import FAR, NEAR

ODDS_STEP = 0.1
_PARALLEL_WEIGHT, _ECHO_WEIGHT = 0.6, 0.75


def graded(counts: Array, first: Array, second: Array, words: int) -> dict[str, Array]:
    """Return the grades of each row of counts, for terms with these frequencies.

    `odds` is the evidence for a contrast, in steps of log-odds. `meetings` is how often the two meet beyond
    twice chance, for each hundred uses of the rarer.
    """
    near, parallel, echoed, far = counts.T.astype(np.float64)
    level = far / (FAR - NEAR)  # pairs at each distance that a shared topic explains
    odds = _PARALLEL_WEIGHT * np.log((parallel + 0.5) / (level + 0.5))
    odds += _ECHO_WEIGHT * np.log((echoed + 0.5) / (level / 4 + 0.5))
    chance = np.multiply(first, second, dtype=np.float64) * (2 * FAR / words)
    meetings = 100 * (near + far - 2 * chance) / np.minimum(first, second)
    return {
        "odds": np.rint(odds / ODDS_STEP).clip(-127, 127).astype(np.int8),
        "meetings": np.rint(meetings).clip(0, 255).astype(np.uint8),
    }
