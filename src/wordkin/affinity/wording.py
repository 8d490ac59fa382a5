"""An affinity result in plain words, with a histogram drawn in text."""

import math
from typing import TYPE_CHECKING

from wordkin.affinity.scope import unit_note, where_clause
from wordkin.results import Cell, Table, View, counted

if TYPE_CHECKING:
    from wordkin.affinity.result import Affinity

_ROW_ENDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, math.inf)
_BAR_WIDTH = 24


def passage_name(result: "Affinity") -> str:
    return "sentence" if result.provenance["settings"]["within"] == "sentence" else "document"


def baseline_name(result: "Affinity") -> str:
    names = {"chance": "chance", "fitted": "the fitted geometric"}
    return names.get(result.baseline, f"shuffling each {passage_name(result)}")


def limits_of(result: "Affinity") -> str:
    """The options that narrow the pairs, to follow the terms in a title."""
    settings = result.provenance["settings"]
    within = "" if settings["within"] == "corpus" else f" in one {settings['within']}"
    return " in that order" * settings["ordered"] + within + where_clause(result.provenance)


def _bar(observed: float, expected: float, longest: float) -> str:
    length, mark = (round(_BAR_WIDTH * math.log1p(n) / math.log1p(longest)) for n in (observed, expected))
    cells = ("#" * length).ljust(mark)
    return f"{cells[:mark]}|{cells[mark:]}"


def _histogram(result: "Affinity") -> Table:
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


def verdict(result: "Affinity") -> str:
    if not result.pairs:
        within = result.provenance["settings"]["within"]
        return "The terms form no pair" + ("." if within == "corpus" else f" inside one {within}.")
    assert result.p_value is not None
    p = "p < 0.001" if result.p_value < 0.001 else f"p = {result.p_value:.2g}"
    if not result.reach:
        return f"No sign of attraction: not clearly more close pairs than by {baseline_name(result)} ({p})."
    low, high = result.reach.interval
    extent = f"out to about {result.reach.distance:,} words" if result.reach.distance > 1 else "side by side"
    interval = f" ({low:,} to {high:,})" if low < high else ""
    return f"Attracted: more pairs than by {baseline_name(result)} ({p}), {extent}{interval}."


def _notes(result: "Affinity") -> list[str]:
    notes, passage = [verdict(result)], passage_name(result)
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
        usual = "; independent terms give 2" * (result.provenance["settings"]["within"] == "corpus")
        notes.append(
            f"Skew {result.gamma.skew:.2f} ({low:.2f} to {high:.2f}{usual}). "
            f"Mean distance {result.mean_distance:,.1f}."
        )
    return notes


def view_of(result: "Affinity") -> View:
    first, second = result.frequencies
    title = f"{result.first} ({first:,}) and {result.second} ({second:,})"
    if result.pairs is None:
        return View(title, notes=result.warnings)
    return View(
        f"{title}{limits_of(result)}: {counted(result.pairs, 'pair')}",
        _histogram(result) if result.pairs else None,
        [*_notes(result), *result.warnings, *unit_note(result._unit)],
        right_aligned=("distance", "expected"),
    )
