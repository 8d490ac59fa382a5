"""Turns a summary of the pairs into a result: the models, the ratios and the verdict."""

from typing import Any

import numpy as np

from wordkin.affinity import models
from wordkin.affinity.baselines import ChanceLine, shuffled_passages
from wordkin.affinity.models import Bin, Curves, Ratio
from wordkin.affinity.pair_counts import CLOSE, TESTED, Histogram, Summary
from wordkin.affinity.result import Affinity, Close
from wordkin.affinity.significance import ERROR_RATE, LIMITS, PairTests, near_limits, reach
from wordkin.arrays import Array
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import Scope
from wordkin.options.affinity import AffinityOptions
from wordkin.results import counted

EXACT_UP_TO = 1000
FEW_PAIRS = 30
_SHORT_MEAN = 100  # under this, whole-number distances visibly lower the skew
_FEW_DOCUMENTS = 3


def common_fields(first: Matches, second: Matches, options: AffinityOptions) -> dict[str, Any]:
    """Return the fields that every result has, even where a term is absent."""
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
    """Undo a running sum along the last axis."""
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


def _warnings(scope: Scope, pairs: int, p: float | None, skew: float | None, close: Close) -> list[str]:
    warnings = []
    if 0 < pairs < FEW_PAIRS:
        warnings.append(f"Only {counted(pairs, 'pair')}: too few to trust the fits or the reach.")
    if pairs and skew is None:
        warnings.append("The gamma fit and the skew are undefined: they need two different distances.")
    elif p is not None and 1 / p < _SHORT_MEAN:
        warnings.append(
            "The distances are short, and whole numbers pull the skew down: chance gives under 2."
        )
    if close.documents < min(_FEW_DOCUMENTS, len(scope.index.documents), close.pairs / 5):
        warnings.append(f"All close pairs come from {counted(close.documents, 'document')}.")
    return warnings


def _verdict(
    scope: Scope, summary: Summary, chance: ChanceLine, baseline: str, counts: Array
) -> tuple[float, str | None]:
    """Return the p-value and the cause. `counts` has the rows of PairTests, and then the pairs expected."""
    limits, expected, as_in_paper = LIMITS[: counts.shape[1]], counts[3], scope.pair_border == "corpus"
    tests = PairTests.of(summary, counts, near_limits(chance.p), independent=as_in_paper)
    by_chance = chance.up_to(limits).sum(axis=0) if as_in_paper else chance.ceiling(limits)
    p_value = over_chance = tests.against(by_chance)
    if baseline != "chance":
        p_value = tests.against(expected) if baseline == "fitted" else tests.inside_passages()
    if min(p_value, over_chance) > ERROR_RATE or not len(summary.inside.counts):
        return p_value, None
    near = tests.proximity() <= ERROR_RATE or (p_value <= ERROR_RATE and baseline == "document")
    return p_value, "proximity" if near else "topic"


def fitted(first: Matches, second: Matches, summary: Summary, options: AffinityOptions) -> Affinity:
    """Fit the models to a summary, and test it against the chosen baseline."""
    scope, histogram, baseline = first.scope, summary.histogram, options.chosen_baseline
    longest, pairs = int(np.abs(histogram.distances).max(initial=1)), int(histogram.counts.sum())
    limits = LIMITS[: LIMITS.searchsorted(max(longest, TESTED[-1])) + 1]
    chance = ChanceLine.of(scope, summary.counts, options.ordered)
    geometric, gamma = models.fit_models(histogram, chance.cut)

    observed = compared = histogram.up_to(limits)
    inside = observed if summary.inside is histogram else summary.inside.up_to(limits)
    by_passage = shuffled_passages(summary.passages, limits, options.ordered)
    if baseline == "document":
        compared, expected = inside, by_passage
    elif baseline == "fitted":
        expected = chance.refitted(geometric.p or 1, pairs).up_to(limits)
    else:
        expected = chance.up_to(limits)
    counts = np.array([observed, inside, by_passage, expected]).sum(axis=1)
    p_value, cause = _verdict(scope, summary, chance, baseline, counts)

    limits = limits[: limits.searchsorted(longest) + 1]
    observed, compared, expected = (table[:, : len(limits)] for table in (observed, compared, expected))
    seen, due, short = compared.sum(axis=0), expected.sum(axis=0), near_limits(chance.p)
    # The document baseline says nothing about pairs across a border, so a bar expects those as it finds them.
    bins = _bins(limits, observed, expected + (observed - compared), 1 + bool(chance.sides[1]))
    by_document = summary.clusters[0][TESTED.searchsorted(CLOSE)]
    close = Close(CLOSE, int(by_document.sum()), int(np.count_nonzero(by_document)))
    uncut = tuple(chance.uncut_shares(limits).tolist())
    return Affinity(
        **common_fields(first, second, options),
        status="ok",
        frequencies=summary.counts[:2],
        pairs=pairs,
        mean_distance=models.mean_distance(histogram),
        geometric=geometric,
        gamma=gamma,
        skew=gamma.skew,
        chance=models.Chance(chance.p, chance.pairs),
        attracted=p_value <= ERROR_RATE,
        p_value=p_value if pairs else None,
        cause=cause,
        reach=reach(seen[:short], due[:short]) if p_value <= ERROR_RATE else None,
        close=close,
        histogram=_exact(histogram),
        tail=tuple((b.low, b.high, b.observed) for b in bins if b.observed and abs(b.low) > EXACT_UP_TO),
        bins=bins if pairs else (),
        ratios=_ratios(limits, seen, due) if pairs else (),
        warnings=(*warnings_of_all(first, second), *_warnings(scope, pairs, geometric.p, gamma.skew, close)),
        _curves=Curves(pairs + float(chance.cut.counts.sum()), float(chance.sides.sum()), uncut),
    )
