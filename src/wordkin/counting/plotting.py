"""Draws frequencies: lines with their intervals over numbers and years, bars, or strips of marks."""

from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from wordkin.errors import UsageError
from wordkin.plots import BLUE, INK, ORANGE, PALE, Target, new_figure, saved, shortened

MAX_BARS = 80
_COLORS = (BLUE, ORANGE, "#2e7d4f", "#7a4fa3", INK, "#b08900", "#1b9aaa", "#c2417f", "#8a8a8a")
_DASHES = ("-", "--", "-.", ":")
MAX_SERIES = 18
_MARKED_POINTS = 40


class Point(NamedTuple):
    label: str
    place: float | None  # on an axis of numbers or years
    height: float
    interval: tuple[float, float] | None


Series = dict[str, list[Point]]  # by their names in the legend


def _plain(text: str) -> str:
    """A label in which matplotlib will not read dollar signs as mathematics."""
    return shortened(text, 40).replace("$", r"\$")


def _axis_end(widest: float, series: Series) -> float:
    """Where the axis of heights ends, so that a small group's wide interval does not flatten the rest."""
    return min(widest, 2 * max((p.height for points in series.values() for p in points), default=0)) or 1


def _draw_lines(axes: Any, series: Series) -> list[Any]:
    drawn, every = [], {(p.label, p.place) for points in series.values() for p in points}
    dated = len({place for _, place in every}) < len(every)  # several days of one year
    for points, color, dashes in zip(series.values(), cycle(_COLORS), cycle(_DASHES)):
        x = [np.datetime64(p.label, "s") if dated else p.place for p in points]
        marker = "o" * (len(points) <= _MARKED_POINTS)
        drawn += axes.plot(x, [p.height for p in points], dashes, color=color, marker=marker, markersize=4)
        if intervals := [p.interval for p in points if p.interval]:
            axes.fill_between(x, *zip(*intervals, strict=True), color=color, alpha=0.15, linewidth=0)
    axes.set_ylim(0, _axis_end(axes.get_ylim()[1], series))
    return drawn


def _draw_bars(axes: Any, series: Series, labels: list[str], grouped: bool) -> list[Any]:
    drawn, thickness = [], 0.8 / (len(series) if grouped else 1)
    for number, (points, color) in enumerate(zip(series.values(), cycle(_COLORS))):
        y = [labels.index(p.label) + (thickness * (number + 0.5) - 0.4) * grouped for p in points]
        errors = np.abs([np.subtract(p.interval, p.height) for p in points if p.interval]).T
        style = {"color": color, "hatch": "//" * (number >= len(_COLORS)), "error_kw": {"linewidth": 0.8}}
        heights = [p.height for p in points]
        drawn.append(axes.barh(y, heights, thickness, xerr=errors if errors.size else None, **style))
    axes.set_yticks(range(len(labels)), [_plain(label) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.set_xlim(0, _axis_end(axes.get_xlim()[1], series))
    return drawn


def plot_series(title: str, series: Series, field: str | None, measure: str, path: Target) -> Any:
    """A matplotlib Figure. `field` names the points' labels, and `measure` their heights."""
    placed = {name: [p for p in points if p.place is not None] for name, points in series.items()}
    labels = list(dict.fromkeys(p.label for points in series.values() for p in points))
    if along := any(placed.values()):
        series = {name: points for name, points in placed.items() if points}
    elif len(labels) > MAX_BARS:
        raise UsageError(f"A plot holds at most {MAX_BARS} bars, and this has {len(labels):,}. Give --top.")
    if len(series) > MAX_SERIES:
        raise UsageError(
            f"A plot tells at most {MAX_SERIES} series apart, and this has {len(series):,}. "
            "Narrow it with --where, or give the field with most values first."
        )
    height = 4.2 if along else 1.6 + 0.26 * len(labels) * (len(series) ** 0.5 if field else 1)
    figure = new_figure(shortened(title, 190), (7, height), path)
    axes = figure.subplots()
    if along:
        drawn = _draw_lines(axes, series)
        axes.set(xlabel=_plain(field or ""), ylabel=measure)
    else:
        drawn = _draw_bars(axes, series, labels, bool(field))
        axes.set(xlabel=measure)
    if len(series) > 1:
        axes.legend(drawn, [_plain(name) for name in series], frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    return saved(figure, path)


def plot_strips(
    title: str, strips: list[tuple[str, int, tuple[float, ...]]], stressed: list[bool], path: Target
) -> Any:
    """A matplotlib Figure with a row for each name, count and marks. A mark is a share of the row's width."""
    if len(strips) > MAX_BARS:
        raise UsageError(f"A plot holds at most {MAX_BARS} strips, and this has {len(strips):,}. Give --top.")
    figure = new_figure(shortened(title, 190), (8, 1.4 + 0.28 * len(strips)), path)
    axes, (names, counts, marks), rows = figure.subplots(), zip(*strips, strict=True), range(len(strips))
    axes.barh(rows, 100, 0.76, color=PALE, alpha=0.35)
    colors = [ORANGE if each else BLUE for each in stressed]
    percents = [np.multiply(each, 100) for each in marks]
    axes.eventplot(percents, lineoffsets=rows, linelengths=0.76, linewidths=0.7, colors=colors)
    axes.set_yticks(rows, [f"{_plain(name)} ({count:,})" for name, count in zip(names, counts, strict=True)])
    axes.set(xlim=(-0.3, 100.3), ylim=(len(strips) - 0.5, -0.5), xlabel="% of the way through")
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return saved(figure, path)
