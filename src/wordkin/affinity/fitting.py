"""From a summary of the pairs to the models, the ratios and the verdict."""

from typing import Any

import numpy as np

from wordkin.affinity import evidence, models
from wordkin.affinity.evidence import ERROR_RATE, LIMITS
from wordkin.affinity.pair_counts import CLOSE, Histogram, Summary
from wordkin.affinity.result import Affinity, Bin, Close, Ratio
from wordkin.arrays import Array
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import Scope
from wordkin.options.affinity import AffinityOptions
from wordkin.results import counted

EXACT_UP_TO = 1000
FEW_PAIRS = 30
_SHORT_MEAN = 100  # under this, whole-number distances visibly lower the skew
_FEW_DOCUMENTS = 3


def heading(first: Matches, second: Matches, options: AffinityOptions) -> dict[str, Any]:
    """The fields that a result has even where a term is absent."""
    baseline = options.chosen_baseline
    return {
        "first": first.label,
        "second": second.label,
        "baseline": baseline,
        "scope": first.scope.size,
        "provenance": first.index.provenance(**options.cited() | {"baseline": baseline, "unit": first.unit}),
        "_unit": first.index.shown_unit(first.unit),
    }


def _steps(running: Array) -> Array:
    steps = running.copy()
    steps[..., 1:] -= running[..., :-1]
    return steps


def _bins(limits: Array, observed: Array, expected: Array, sides: int) -> tuple[Bin, ...]:
    lows, highs = limits - _steps(limits) + 1, limits
    seen, due = _steps(observed).tolist(), np.maximum(_steps(expected), 0).tolist()
    after = map(Bin, lows.tolist(), highs.tolist(), seen[0], due[0])
    before = list(map(Bin, (-highs).tolist(), (-lows).tolist(), seen[1], due[1])) if sides == 2 else []
    return (*before[::-1], *after)


def _ratios(limits: Array, observed: Array, expected: Array) -> tuple[Ratio, ...]:
    point, cumulative = (
        models.log_ratio(_steps(observed), _steps(expected)),
        models.log_ratio(observed, expected),
    )
    lows = limits - _steps(limits) + 1
    return tuple(map(Ratio, lows.tolist(), limits.tolist(), point.tolist(), cumulative.tolist()))


def _exact(histogram: Histogram) -> tuple[tuple[int, int], ...]:
    near = slice(*histogram.distances.searchsorted([-EXACT_UP_TO, EXACT_UP_TO + 1]))
    return tuple(zip(histogram.distances[near].tolist(), histogram.counts[near].tolist(), strict=True))


def _warnings(scope: Scope, pairs: int, mean: float | None, skew: float | None, close: Close) -> list[str]:
    warnings = []
    if 0 < pairs < FEW_PAIRS:
        warnings.append(f"Only {counted(pairs, 'pair')}: too few to trust the fits or the reach.")
    if pairs and skew is None:
        warnings.append("The gamma fit and the skew are undefined: they need two different distances.")
    elif pairs and scope.within != "corpus":
        warnings.append(f"Under --within {scope.within}, a skew of 2 does not mean independence.")
    elif mean is not None and mean < _SHORT_MEAN:
        warnings.append(
            "The distances are short, and whole numbers pull the skew down: chance gives under 2."
        )
    if close.documents < min(_FEW_DOCUMENTS, len(scope.index.documents), close.pairs / 5):
        warnings.append(f"All close pairs come from {counted(close.documents, 'document')}.")
    return warnings


def fitted(first: Matches, second: Matches, summary: Summary, options: AffinityOptions) -> Affinity:
    scope, histogram, baseline = first.scope, summary.histogram, options.chosen_baseline
    longest = int(np.abs(histogram.distances).max(initial=1))
    limits = LIMITS[: LIMITS.searchsorted(longest) + 1]
    observed, inside = histogram.up_to(limits), summary.inside.up_to(limits)
    pairs, mean, gamma = (
        int(observed[:, -1].sum()),
        models.mean_distance(histogram),
        models.fit_gamma(histogram),
    )

    chance_p, chance_pairs = models.chance_line(summary.counts, scope.words, options.ordered)
    by_chance = chance_pairs[:, None] * models.geometric_up_to(chance_p, limits)
    by_passage = models.shuffled_passages(summary.passages, limits, options.ordered)
    compared, expected = (inside, by_passage) if baseline == "document" else (observed, by_chance)
    if baseline == "fitted":
        sides = chance_pairs / (chance_pairs.sum() or 1)
        expected = pairs * sides[:, None] * models.geometric_up_to(1 / (mean or 1), limits)
    seen, due = compared.sum(axis=0), expected.sum(axis=0)

    short = evidence.near_limits(chance_p)
    p_value = over_chance = evidence.p_value(seen[short], due[short], evidence.TESTED)
    if baseline != "chance":
        over_chance = evidence.p_value(
            observed.sum(axis=0)[short], by_chance.sum(axis=0)[short], evidence.TESTED
        )
    attracted, cause = p_value <= ERROR_RATE, None
    if attracted or over_chance <= ERROR_RATE:
        nearness = evidence.p_value(inside.sum(axis=0), by_passage.sum(axis=0), evidence.TESTED_FOR_PROXIMITY)
        near = nearness <= ERROR_RATE or (attracted and baseline == "document")
        cause = "proximity" if near else "topic"

    # The document baseline says nothing about pairs across a border, so a bar expects those as it finds them.
    bins = _bins(limits, observed, expected + (observed - compared), 1 + bool(chance_pairs[1]))
    close_pairs = int(observed[:, min(int(LIMITS.searchsorted(CLOSE)), len(limits) - 1)].sum())
    close = Close(CLOSE, close_pairs, len(summary.close_documents))
    return Affinity(
        **heading(first, second, options),
        status="ok",
        frequencies=summary.counts[:2],
        pairs=pairs,
        mean_distance=mean,
        geometric=models.Geometric(1 / mean if mean else None),
        gamma=gamma,
        skew=gamma.skew,
        chance=models.Chance(chance_p, float(chance_pairs.sum())),
        attracted=attracted,
        p_value=p_value if pairs else None,
        cause=cause,
        reach=evidence.reach(seen[short], due[short]) if attracted else None,
        close=close,
        histogram=_exact(histogram),
        tail=tuple((b.low, b.high, b.observed) for b in bins if b.observed and abs(b.low) > EXACT_UP_TO),
        bins=bins if pairs else (),
        ratios=_ratios(limits, seen, due) if pairs else (),
        warnings=(*warnings_of_all(first, second), *_warnings(scope, pairs, mean, gamma.skew, close)),
    )
