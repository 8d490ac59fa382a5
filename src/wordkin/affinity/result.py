"""The result of an affinity query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from wordkin.affinity.evidence import ERROR_RATE, Reach
from wordkin.affinity.models import Chance, Gamma, Geometric
from wordkin.affinity.wording import view_of
from wordkin.results import Cell, Result, Table, View


@dataclass(frozen=True)
class Bin:
    """One bar of a chart. `low` and `high` are signed and inclusive, as a concordance's distance is."""

    low: int
    high: int
    observed: int
    expected: float


@dataclass(frozen=True)
class Ratio:
    """The natural log of observed over expected pairs, both orders together."""

    low: int
    high: int
    point: float  # from `low` to `high`
    cumulative: float  # from 1 to `high`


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
    warnings: tuple[str, ...] = ()
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def plot(self, path: str | PathLike[str] | None = None) -> Any:
        """A matplotlib Figure of the distances and the ratios. A path ending in .png or .svg saves it."""
        from wordkin.affinity.plotting import plot_affinity

        return plot_affinity(self, path)

    def _view(self) -> View:
        return view_of(self)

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
