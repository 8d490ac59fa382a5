"""The result of `changes TERM`. Each pair of figures has the part of --where first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from wordkin.matching.scope import ScopeSize
from wordkin.results import Cell, Result, Table, View, unit_note
from wordkin.similarity.change.permutation_tests import FALSE_DISCOVERIES
from wordkin.similarity.neighbors import Neighbor, tagged


@dataclass(frozen=True)
class Side:
    scope: ScopeSize
    count: int
    documents: int  # that hold the term
    per_million: float
    neighbors: tuple[Neighbor, ...]  # the thesaurus's terms that are most like its uses here


@dataclass(frozen=True)
class Difference:
    """Where too few documents allow no test, `p` is None."""

    score: float | None
    p: float | None
    significant: bool


@dataclass(frozen=True)
class CollocateChange:
    term: str
    pos: str | None
    counts: tuple[int, int]
    q: float | None
    significant: bool
    query: str  # for --near


@dataclass(frozen=True)
class SenseChange:
    sense: int
    name: str | None
    label: str
    counts: tuple[int, int]
    shares: tuple[float, float]
    q: float | None
    significant: bool


def _verdict(chance: float | None, significant: bool) -> str:
    return "not tested" if chance is None else "yes" if significant else "no"


@dataclass(frozen=True, repr=False, kw_only=True)
class TermChange(Result):
    term: str
    parts: tuple[Side, Side]
    rate: Difference
    use: Difference
    gained: tuple[CollocateChange, ...]  # commoner in the first part
    lost: tuple[CollocateChange, ...]
    senses: tuple[SenseChange, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _rows(self) -> Iterator[list[Cell]]:
        sides = self.parts
        yield ["documents", "", *(side.scope.documents for side in sides), ""]
        yield ["words", "", *(side.scope.words for side in sides), ""]
        yield ["count", "", *(side.count for side in sides), ""]
        yield ["in documents", "", *(side.documents for side in sides), ""]
        rates = (f"{side.per_million:,.1f}" for side in sides)
        yield ["per million", "", *rates, _verdict(self.rate.p, self.rate.significant)]
        moved = "" if self.use.score is None else f"moved by {self.use.score:.3f}"
        yield ["use", moved, "", "", _verdict(self.use.p, self.use.significant)]
        for sense in self.senses if len(self.senses) > 1 else ():
            shares = (
                f"{count:,} ({share:.0%})" for count, share in zip(sense.counts, sense.shares, strict=True)
            )
            yield [
                f"sense {sense.name or sense.sense}",
                sense.label,
                *shares,
                _verdict(sense.q, sense.significant),
            ]
        for heading, collocates in (("collocates gained", self.gained), ("collocates lost", self.lost)):
            for at, found in enumerate(collocates):
                verdict = _verdict(found.q, found.significant)
                yield ["" if at else heading, tagged(found.term, found.pos), *found.counts, verdict]
        for at, pair in enumerate(zip_longest(*(side.neighbors for side in sides))):
            yield ["" if at else "neighbors", "", *(found.term if found else "" for found in pair), ""]

    def _view(self) -> View:
        names = [", ".join(side.scope.where) for side in self.parts]
        notes = [
            f"Beyond chance: against shuffled documents, at {FALSE_DISCOVERIES:.0%}.",
            f"Gained collocates take a larger share of its windows in {names[0]}, and lost ones a smaller.",
            "Neighbors have no test of their own: trust their differences where the use is beyond chance.",
            *unit_note(self._unit),
        ]
        table = Table(("", "", *names, "beyond chance"), list(self._rows()))
        return View(f"{self.term} in two parts", table, notes, names)

    def _records(self) -> Table:
        sides, rate, use = self.parts, self.rate, self.use
        rows: list[tuple[Cell, ...]] = [
            ("documents", None, None, *(side.scope.documents for side in sides), None, None),
            ("words", None, None, *(side.scope.words for side in sides), None, None),
            ("count", None, None, *(side.count for side in sides), None, None),
            ("per_million", None, None, *(side.per_million for side in sides), rate.p, rate.significant),
            ("use", None, None, use.score, None, use.p, use.significant),
            *(
                (f"sense {s.name or s.sense}", s.label, None, *s.counts, s.q, s.significant)
                for s in self.senses
            ),
            *(("gained", c.term, c.pos, *c.counts, c.q, c.significant) for c in self.gained),
            *(("lost", c.term, c.pos, *c.counts, c.q, c.significant) for c in self.lost),
            *(("neighbor", n.term, n.pos, n.score, None, None, None) for n in sides[0].neighbors),
            *(("neighbor", n.term, n.pos, None, n.score, None, None) for n in sides[1].neighbors),
        ]
        columns = ("term", "measure", "item", "pos", "value", "other_value", "p", "significant")
        return Table(columns, [(self.term, *row) for row in rows])
