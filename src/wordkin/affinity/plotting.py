"""Draws an affinity result: the distances against their models, and the ratio by distance."""

import math
import textwrap
from typing import Any, NamedTuple

import numpy as np

from wordkin.affinity.models import Bin, Chance, Curves, Gamma, Geometric, Ratio
from wordkin.arrays import Array
from wordkin.plots import BLUE, INK, ORANGE, PALE, Target, new_figure, saved, shortened
from wordkin.results import counted, printable

# One row above the axes, where it hides nothing.
_LEGEND = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 5, "frameon": False}
_LEGEND |= {"fontsize": 8.5, "columnspacing": 1, "handletextpad": 0.5, "borderaxespad": 0}


class Chart(NamedTuple):
    """The counts and models that the two panels show."""

    bins: tuple[Bin, ...]
    ratios: tuple[Ratio, ...]
    geometric: Geometric
    gamma: Gamma
    chance: Chance
    curves: Curves
    reach: int | None
    baseline: str | None  # the legend for the bins' expected counts, where no curve shows them


def _geometric(pairs: float, p: float, distances: Array) -> Array:
    return pairs * p * (1 - p) ** (distances - 1)


def _draw_distances(axes: Any, chart: Chart, edges: Array) -> None:
    assert chart.geometric.p and chart.chance.p
    observed, expected = np.zeros((2, len(edges) - 1))
    for bar in chart.bins:
        slot = edges.searchsorted(abs(bar.low)) - 1
        observed[slot] += bar.observed
        expected[slot] += bar.expected
    # Bins widen with distance, so heights are per word of distance.
    heights = observed / np.diff(edges)
    floor = heights[heights > 0].min() / 10
    axes.stairs(np.maximum(heights, floor), edges, baseline=floor, fill=True, color=PALE, label="observed")
    # Each curve has its own dashes, so that a gray print can be read.
    x = np.geomspace(1, edges[-1], 300)
    fitted_pairs, chance_pairs = chart.curves.fitted_pairs, chart.curves.chance_pairs
    uncut = np.interp(x, edges[1:] - 0.5, chart.curves.uncut)
    if (shape := chart.gamma.shape) and (scale := chart.gamma.scale):
        density = np.exp((shape - 1) * np.log(x) - x / scale - shape * math.log(scale) - math.lgamma(shape))
        axes.plot(
            x, uncut * fitted_pairs * density, color=ORANGE, label=f"gamma (skew {chart.gamma.skew:.2f})"
        )
    fitted = uncut * _geometric(fitted_pairs, chart.geometric.p, x)
    by_chance = uncut * _geometric(chance_pairs, chart.chance.p, x)
    axes.plot(x, fitted, "--", color=BLUE, label="geometric")
    axes.plot(x, by_chance, ":", color=INK, label="chance")
    if chart.baseline:
        steps = np.maximum(expected / np.diff(edges), floor)
        axes.stairs(steps, edges, baseline=None, linestyle="-.", color=INK, label=chart.baseline)
    axes.set_ylim(floor, 3 * max(heights.max(), fitted[0], by_chance[0]))
    axes.set(yscale="log", ylabel="pairs per word of distance")


def _draw_ratios(axes: Any, chart: Chart, edges: Array) -> None:
    point, cumulative = (
        [ratio.point for ratio in chart.ratios],
        [ratio.cumulative for ratio in chart.ratios],
    )
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.stairs(point, edges, baseline=0, fill=True, color=PALE, label="at this distance")
    axes.plot(edges[1:] - 0.5, cumulative, "o-", markersize=3, color=BLUE, label="up to this distance")
    if chart.reach:
        axes.axvline(chart.reach + 0.5, color=ORANGE, linestyle="--", linewidth=1, label="reach")
    axes.set(xscale="log", xlim=(edges[0], edges[-1]), xlabel="distance in words")
    axes.set_ylabel("ln(observed / expected)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="x", which="minor", labelbottom=False)


def plot_affinity(
    terms: tuple[str, str], restrictions: str, pairs: int, caption: str, chart: Chart | None, path: Target
) -> Any:
    """Return the figure, saved at any `path`. Without a chart it shows only the caption."""
    quoted = " and ".join(f"“{shortened(term, 36)}”" for term in terms)
    title = f"{quoted} {shortened(restrictions, 90)}"
    figure = new_figure(f"{title.rstrip()}: {counted(pairs, 'pair')}", (7, 6), path)
    if chart:
        upper, lower = figure.subplots(2, sharex=True, height_ratios=(3, 2))
        edges = np.array([0, *(ratio.high for ratio in chart.ratios)]) + 0.5
        upper.set_title(textwrap.fill(caption, 104), fontsize=8.5, pad=26)
        _draw_distances(upper, chart, edges)
        _draw_ratios(lower, chart, edges)
        for axes in (upper, lower):
            axes.spines[["top", "right"]].set_visible(False)
            axes.legend(**_LEGEND)
    else:
        figure.text(0.5, 0.5, printable(caption), ha="center", parse_math=False)
    return saved(figure, path)
