"""The result of an affinity query, and its account in plain words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from wordkin.affinity.models import Bin, Chance, Curves, Gamma, Geometric, Ratio
from wordkin.affinity.plotting import Chart, plot_affinity
from wordkin.affinity.significance import ERROR_RATE, Reach
from wordkin.matching.scope import ScopeSize
from wordkin.results import Cell, Result, Table, View, counted, unit_note

_ROW_ENDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, math.inf)
_BAR_WIDTH = 24


@dataclass(frozen=True)
class Close:
    """The pairs at most `distance` apart, and the documents that hold them."""

    distance: int
    pairs: int
    documents: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Affinity(Result):
    first: str
    second: str
    status: str  # "ok", or "absent" where a term of a batch does not occur
    frequencies: tuple[int, int]
    pairs: int | None = None
    mean_distance: float | None = None
    geometric: Geometric = field(default_factory=Geometric)
    gamma: Gamma = field(default_factory=Gamma)
    skew: float | None = None  # the gamma fit's
    chance: Chance = field(default_factory=Chance)
    baseline: str
    attracted: bool | None = None
    p_value: float | None = None
    error_rate: float = ERROR_RATE
    cause: str | None = None  # "proximity" or "topic"
    reach: Reach | None = None
    close: Close | None = None
    histogram: tuple[tuple[int, int], ...] = ()
    tail: tuple[tuple[int, int, int], ...] = ()  # low, high, count
    bins: tuple[Bin, ...] = ()
    ratios: tuple[Ratio, ...] = ()
    scope: ScopeSize
    warnings: tuple[str, ...] = ()
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None
    _curves: Curves = field(default_factory=Curves)

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib Figure of the distances and the ratios. A path ending in .png or .svg saves it."""
        chart = None
        if self.pairs:
            reach = self.reach.distance if self.reach else None
            baseline = f"by {_passage_name(self)}" if self.baseline == "document" else None
            chart = Chart(
                self.bins, self.ratios, self.geometric, self.gamma, self.chance, self._curves, reach, baseline
            )
        caption = self.warnings[0] if self.pairs is None else verdict(self)
        return plot_affinity(
            (self.first, self.second), _restrictions(self), self.pairs or 0, caption, chart, path
        )

    def _view(self) -> View:
        return _view_of(self)

    def _records(self) -> Table:
        low, high = self.reach.interval if self.reach else (None, None)
        cells: dict[str, Cell] = {
            "first": self.first,
            "second": self.second,
            "status": self.status,
            "first_frequency": self.frequencies[0],
            "second_frequency": self.frequencies[1],
            "pairs": self.pairs,
            "mean_distance": self.mean_distance,
            "geometric_p": self.geometric.p,
            "gamma_shape": self.gamma.shape,
            "gamma_scale": self.gamma.scale,
            "skew": self.gamma.skew,
            "baseline": self.baseline,
            "attracted": self.attracted,
            "p_value": self.p_value,
            "cause": self.cause,
            "reach": self.reach.distance if self.reach else None,
            "reach_low": low,
            "reach_high": high,
            "close_pairs": self.close.pairs if self.close else None,
            "close_documents": self.close.documents if self.close else None,
            "unit": self.provenance["settings"]["unit"],
        }
        return Table(tuple(cells), [tuple(cells.values())])


def _passage_name(result: Affinity) -> str:
    return "sentence" if result.provenance["settings"]["within"] == "sentence" else "document"


def _baseline_name(result: Affinity) -> str:
    names = {"chance": "chance", "fitted": "the fitted geometric"}
    return names.get(result.baseline, f"shuffling each {_passage_name(result)}")


def _restrictions(result: Affinity) -> str:
    """Return the options that narrow the pairs, as text to follow the terms in a title."""
    settings = result.provenance["settings"]
    within = "" if settings["within"] in (None, "corpus") else f" in one {settings['within']}"
    return " in that order" * settings["ordered"] + within + result.scope.clause


def _bar(observed: float, expected: float, longest: float) -> str:
    length, mark = (round(_BAR_WIDTH * math.log1p(n) / math.log1p(longest)) for n in (observed, expected))
    cells = ("#" * length).ljust(mark)
    return f"{cells[:mark]}|{cells[mark:]}"


def _histogram(result: Affinity) -> Table:
    counts, low = [], 1
    for high in _ROW_ENDS:
        if bins := [bar for bar in result.bins if low <= abs(bar.low) <= high]:
            last = max(max(abs(bar.low), abs(bar.high)) for bar in bins)
            name = (
                f"over {low - 1:,}" if high == math.inf else f"{low:,}" + (f"-{last:,}" if last > low else "")
            )
            before, after = (sum(bar.observed for bar in bins if bar.low * sign > 0) for sign in (-1, 1))
            counts.append((name, after, before, sum(bar.expected for bar in bins)))
            low = last + 1
    longest = max(max(after + before, expected) for _, after, before, expected in counts)
    rows: list[list[Cell]] = [
        [name, after, before, f"{expected:,.1f}", _bar(after + before, expected, longest)]
        for name, after, before, expected in counts
    ]
    return Table(("distance", "in order", "reversed", "expected", "# pairs, | expected (log scale)"), rows)


def verdict(result: Affinity) -> str:
    """Return one sentence that says whether the terms attract each other."""
    if not result.pairs:
        within = result.provenance["settings"]["within"] or "document"
        return "The terms form no pair" + ("." if within == "corpus" else f" inside one {within}.")
    assert result.p_value is not None
    p = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.2g}"
    if not result.reach:
        return f"No sign of attraction: not clearly more close pairs than by {_baseline_name(result)} ({p})."
    low, high = result.reach.interval
    extent = f"out to about {result.reach.distance:,} words" if result.reach.distance > 1 else "side by side"
    interval = f" ({low:,} to {high:,})" if low < high else ""
    return f"Attracted: more pairs than by {_baseline_name(result)} ({p}), {extent}{interval}."


def _notes(result: Affinity) -> list[str]:
    notes, passage = [verdict(result)], _passage_name(result)
    if result.cause == "proximity":
        notes.append(f"Proximity, not just topic: even inside the {passage}s they share, they stand close.")
    elif result.cause == "topic":
        notes.append(f"Topic: they share {passage}s, with no clear sign of standing close inside them.")
    if result.close and result.close.pairs:
        notes.append(
            f"{counted(result.close.pairs, 'pair')} within {result.close.distance} words, "
            f"in {counted(result.close.documents, 'document')}."
        )
    if result.gamma.skew_interval:
        low, high = result.gamma.skew_interval
        notes.append(
            f"Skew {result.gamma.skew:.2f} ({low:.2f} to {high:.2f}; independent terms give 2). "
            f"Mean distance {result.mean_distance:,.1f}."
        )
    return notes


def _view_of(result: Affinity) -> View:
    first, second = result.frequencies
    title = f"{result.first} ({first:,}) and {result.second} ({second:,})"
    if result.pairs is None:
        return View(title, notes=result.warnings)
    return View(
        f"{title}{_restrictions(result)}: {counted(result.pairs, 'pair')}",
        _histogram(result) if result.pairs else None,
        [*_notes(result), *result.warnings, *unit_note(result._unit)],
        right_aligned=("distance", "expected"),
    )
