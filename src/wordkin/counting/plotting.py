"""Draws frequencies: lines with their intervals over numbers and years, and otherwise bars."""

from itertools import cycle
from typing import Any

import numpy as np

from wordkin.counting.frequency_table import Frequencies, Frequency
from wordkin.errors import UsageError
from wordkin.plots import BLUE, INK, ORANGE, Target, new_figure, saved, shortened

MAX_BARS = 80
_STYLES = ((BLUE, "-"), (ORANGE, "--"), ("#2e7d4f", "-."), ("#7a4fa3", ":"), (INK, "-"))
_MARKED_POINTS = 40


def _plain(text: str) -> str:
    """matplotlib would read a pair of dollar signs as mathematics."""
    return shortened(text, 40).replace("$", r"\$")


def _heights(rows: list[Frequency]) -> list[float]:
    return [row.per_million if row.query else row.count for row in rows]


def _axis_end(widest: float, series: dict[str, list[Frequency]]) -> float:
    """A small group's wide interval must not flatten everything else."""
    return (
        min(widest, 2 * max((height for rows in series.values() for height in _heights(rows)), default=0))
        or 1
    )


def _draw_lines(axes: Any, series: dict[str, list[Frequency]], width: int) -> list[Any]:
    drawn = []
    for rows, (color, dashes) in zip(series.values(), cycle(_STYLES)):
        dated = len({row.start for row in rows}) < len(rows)  # several days of one year
        x = [np.datetime64(row.key, "s") if dated else (row.start or 0) + (width - 1) / 2 for row in rows]
        drawn += axes.plot(
            x, _heights(rows), dashes, color=color, marker="o" * (len(rows) <= _MARKED_POINTS), markersize=4
        )
        if rows[0].interval:
            axes.fill_between(
                x,
                *zip(*(row.interval or () for row in rows), strict=True),
                color=color,
                alpha=0.15,
                linewidth=0,
            )
    axes.set_ylim(0, _axis_end(axes.get_ylim()[1], series))
    return drawn


def _draw_bars(axes: Any, series: dict[str, list[Frequency]], keys: list[str], grouped: bool) -> list[Any]:
    drawn, thickness = [], 0.8 / (len(series) if grouped else 1)
    for number, (rows, (color, _)) in enumerate(zip(series.values(), cycle(_STYLES))):
        y = [keys.index(row.key) + (thickness * (number + 0.5) - 0.4) * grouped for row in rows]
        errors = np.abs([np.subtract(row.interval, row.per_million) for row in rows if row.interval]).T
        drawn.append(
            axes.barh(
                y,
                _heights(rows),
                thickness,
                color=color,
                xerr=errors if errors.size else None,
                error_kw={"linewidth": 0.8},
            )
        )
    axes.set_yticks(range(len(keys)), [_plain(key) for key in keys])
    axes.set_ylim(len(keys) - 0.4, -0.6)
    axes.set_xlim(0, _axis_end(axes.get_xlim()[1], series))
    return drawn


def plot_frequencies(result: Frequencies, path: Target = None) -> Any:
    along = any(row.start is not None for row in result.rows)
    series: dict[str, list[Frequency]] = {}
    for row in result.rows:
        if row.start is not None or not along:
            series.setdefault(row.term or "", []).append(row)
    keys = list(dict.fromkeys(row.key for row in result.rows))
    if not along and len(keys) > MAX_BARS:
        raise UsageError(f"A plot holds at most {MAX_BARS} bars, and this has {len(keys):,}. Give --top.")
    height = 4.2 if along else 1.6 + 0.26 * len(keys) * (len(series) ** 0.5 if result.by else 1)
    figure = new_figure(shortened(result._title, 190), (7, height), path)
    axes = figure.subplots()
    measure = (
        "words"
        if result.by and not result.terms
        else "per million words" + ", with 95% intervals" * bool(result.by)
    )
    if along:
        drawn = _draw_lines(axes, series, result.provenance["settings"]["bin"] or 1)
        axes.set(xlabel=_plain(result.by or ""), ylabel=measure)
    else:
        drawn = _draw_bars(axes, series, keys, bool(result.by))
        axes.set(xlabel=measure)
    if len(series) > 1:
        axes.legend(drawn, [_plain(term) for term in series], frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    return saved(figure, path)
