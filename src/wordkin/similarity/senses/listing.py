"""`senses`: a term's uses, grouped, each group with its neighbors, collocates and examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.matching.matches import Matches
from wordkin.matching.scope import ScopeSize
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.similarity import SensesOptions
from wordkin.results import Cell, Result, Table, View, counted, unit_note
from wordkin.similarity.neighbors import Neighbor, judged
from wordkin.similarity.senses.inventory import Inventory
from wordkin.usage.collocates import Collocate, collocates
from wordkin.usage.examples import good_examples
from wordkin.usage.hits import Hits
from wordkin.usage.lines import Line, marked
from wordkin.workers.sharing import map_quickly

_CLEAREST_USES = 500
_UNCLEAR_COST = 4  # for the least clear of those, on the scale of a sentence's flaws
_SAME_WORD = ("form", "variant")
_OFTEN_SAMPLED = 20_000


@dataclass(frozen=True)
class Sense:
    sense: int
    count: int
    share: float
    documents: int
    neighbors: tuple[Neighbor, ...]
    collocates: tuple[Collocate, ...]
    examples: tuple[Line, ...]


@dataclass(frozen=True, repr=False)
class Senses(Result):
    term: str
    frequency: int
    sample: int  # the uses that the senses were found from
    senses: tuple[Sense, ...]
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _notes: tuple[str, ...] = ()

    def _view(self) -> View:
        lines = []
        for sense in self.senses:
            size = f"{counted(sense.count, 'use')} in {counted(sense.documents, 'document')}"
            lines.append(f"{sense.sense}. {sense.share:.0%}, {size}")
            lines += [f"   like  {_terms(sense.neighbors)}"] * bool(sense.neighbors)
            lines += [f"   with  {_terms(sense.collocates)}"] * bool(sense.collocates)
            lines += [f"   > {marked(line)}" for line in sense.examples]
        title = f"{self.term} ({self.frequency:,}){self.scope.clause}: {counted(len(self.senses), 'sense')}"
        return View(title, None, [*lines, *self._notes])

    def _records(self) -> Table:
        examples = self.provenance["settings"]["examples"]
        columns = ["term", "sense", "count", "share", "documents", "neighbors", "collocates"]
        rows: list[list[Cell]] = [
            [
                *(self.term, sense.sense, sense.count, sense.share, sense.documents),
                *(_terms(sense.neighbors), _terms(sense.collocates)),
                *map(marked, sense.examples),
                *[None] * (examples - len(sense.examples)),
            ]
            for sense in self.senses
        ]
        return Table(columns + [f"example_{number}" for number in range(1, examples + 1)], rows)


def _terms(listed: tuple[Neighbor | Collocate, ...]) -> str:
    return ", ".join(found.term for found in listed)


def _examples(matches: Matches, clarity: Array, count: int) -> tuple[Line, ...]:
    """Good sentences among those that show the sense most clearly."""
    if not clarity.any():
        return good_examples(matches.index, Hits(matches.every), count)
    clearest = np.argsort(-clarity, kind="stable")[: min(max(len(clarity) // 2, count), _CLEAREST_USES)]
    order = np.argsort(clearest)
    hits = Hits(matches.every[clearest[order]])
    return good_examples(matches.index, hits, count, _UNCLEAR_COST * order / len(order))


def sense_neighbors(inventory: Inventory, sense: int, top: int) -> tuple[Neighbor, ...]:
    """The term's own forms go with every sense, so they are left out."""
    if not inventory.whole.count:
        return ()
    found = judged(inventory.profile(sense), top + 20)
    return tuple(islice((neighbor for neighbor in found if neighbor.kind not in _SAME_WORD), top))


def senses(inventory: Inventory, matches: Matches, options: SensesOptions) -> Senses:
    """Every sense of the term, even one that these matches lack."""
    labels, documents = inventory.labels(matches.required()), matches.index.documents

    def sense(number: int) -> Sense:
        chosen = labels.senses == number
        own = matches.only(matches.every[chosen], matches.label)
        sources = len(distinct(documents.containing(own.every.starts)))
        return Sense(
            number,
            own.count,
            own.count / matches.count,
            sources,
            sense_neighbors(inventory, number, options.top),
            collocates(own, CollocatesOptions(top=options.top)).collocates,
            _examples(own, labels.clarity[chosen], options.examples),
        )

    listed = tuple(map_quickly(sense, range(1, len(inventory) + 1), matches.index.words))
    sample, uses, notes = len(inventory.sample), inventory.whole.count, list[str]()
    warnings = [*matches.warnings, *inventory.warnings]
    if sample < uses:
        (warnings if uses > _OFTEN_SAMPLED else notes).append(
            f"The senses were found in a sample of {sample:,} of its {uses:,} uses. All are counted."
        )
    if matches.count != uses:
        notes.append(f"The senses and their neighbors come from the {uses:,} uses that the thesaurus saw.")
    return Senses(
        matches.label,
        matches.count,
        sample,
        listed,
        matches.scope.size,
        tuple(warnings),
        matches.index.provenance(**options.cited() | {"unit": matches.unit, "name": inventory.thesaurus.name})
        | {"thesaurus": inventory.thesaurus.provenance()["thesaurus"]},
        (*notes, *unit_note(matches.index.shown_unit(matches.unit))),
    )
