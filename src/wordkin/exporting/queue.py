"""The pairs of some headwords, in the order in which they are reviewed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, fields, replace
from typing import Any

from wordkin.exporting.report import listed
from wordkin.exporting.review import Decisions
from wordkin.matching.terms import headword
from wordkin.options.explorer import QueueOptions
from wordkin.results import Result, Table, View, counted
from wordkin.similarity.neighbors import Similar
from wordkin.stopping import checkpoint

_SEPARATOR = re.compile(r"[\r\n\t;]|,(?!\d)")


@dataclass(frozen=True)
class Candidate:
    term: str
    pos: str | None
    neighbor: str
    neighbor_pos: str | None
    kind: str
    confidence: float
    contrast: float
    score: float
    frequency: int  # of the neighbor
    decision: str | None = None


@dataclass(frozen=True, repr=False)
class Queue(Result):
    """Pairs by descending confidence. No decision changes the order, so deciding never moves a page."""

    headwords: int
    total: int
    pairs: tuple[Candidate, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    previous: int | None = None  # the offsets of the pages beside this one
    next: int | None = None

    def _view(self) -> View:
        columns = [column.name for column in fields(Candidate)]
        return View(counted(self.total, "pair"), Table(columns, list(map(astuple, self.pairs))))

    def page(self, decisions: Decisions, options: QueueOptions) -> "Queue":
        made = [decisions.get((pair.term, pair.neighbor)) for pair in self.pairs]
        places = [place for place, decision in enumerate(made) if not (options.new_only and decision)]
        earlier = [place for place in places if place < options.offset]
        later, top = places[len(earlier) :], options.top
        return replace(
            self,
            pairs=tuple(replace(self.pairs[place], decision=made[place]) for place in later[:top]),
            previous=earlier[-top:][0] if earlier else None,
            next=later[top] if later[top:] else None,
        )


def _items(typed: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(typed)))))


def headwords_in(typed: str) -> list[str]:
    """Return the words and phrases of a pasted list."""
    return list(filter(headword, _items(typed)))


def queue_of(entries: Iterable[Similar], provenance: Mapping[str, Any], typed: str) -> Queue:
    """Return the queue for the entries of `headwords_in(typed)`."""
    pairs, warnings, count = dict[tuple[str, str], Candidate](), list[str](), 0
    if skipped := [item for item in _items(typed) if not headword(item)]:
        warnings.append(f"A headword is one word or phrase, so these are left out: {listed(skipped)}")
    for entry in entries:
        checkpoint()
        term, count = headword(entry.term) or entry.term, count + 1
        warnings += entry.warnings
        for other in (other for other in entry.neighbors if other.term != term):
            judged = other.kind, other.confidence, other.contrast, other.score, other.frequency
            pairs.setdefault((term, other.term), Candidate(term, entry.pos, other.term, other.pos, *judged))
    ordered = sorted(pairs.values(), key=lambda pair: -pair.confidence)
    return Queue(count, len(ordered), tuple(ordered), tuple(dict.fromkeys(warnings)), provenance)
