"""`senses`: a term's uses, grouped, each group with its neighbors, collocates and examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from wordkin.arrays import Array, distinct, locate
from wordkin.matching.matches import Matches
from wordkin.matching.scope import ScopeSize
from wordkin.matching.spans import Spans
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.senses import SensesOptions
from wordkin.results import Cell, Result, Table, View, counted, unit_note
from wordkin.similarity.neighbors import Neighbor, judged
from wordkin.similarity.senses.inventory import Inventory
from wordkin.usage.collocates import Collocate, collocates
from wordkin.usage.examples import good_examples
from wordkin.usage.hits import Hits
from wordkin.usage.lines import Line, Speller, marked

_CLEAREST_USES = 500
_UNCLEAR_COST = 4  # for the least clear of those, on the scale of a sentence's flaws
_SAME_WORD = ("form", "variant")
_OFTEN_SAMPLED = 20_000


@dataclass(frozen=True)
class Sense:
    sense: int
    name: str | None  # a drafted sense has none, unless it holds the uses in names
    definition: str | None
    drafted: bool  # the user has neither named nor changed it
    labelled: int  # lines that the user gave it
    pinned: int  # the first so many examples are the user's choice
    count: int
    share: float
    documents: int
    neighbors: tuple[Neighbor, ...]
    collocates: tuple[Collocate, ...]
    examples: tuple[Line, ...]


@dataclass(frozen=True, repr=False)
class Senses(Result):
    term: str
    pos: str | None
    status: str  # ok, or absent for a term of a batch
    kept: bool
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
            lines.append(f"{sense.sense}. {f'{sense.name}: ' if sense.name else ''}{sense.share:.0%}, {size}")
            lines += [f"   means {sense.definition}"] * bool(sense.definition)
            lines += [f"   like  {_terms(sense.neighbors)}"] * bool(sense.neighbors)
            lines += [f"   with  {_terms(sense.collocates)}"] * bool(sense.collocates)
            lines += [f"   > {marked(line)}" for line in sense.examples]
        size = counted(len(self.senses), "kept sense" if self.kept else "sense")
        title = f"{self.term} ({self.frequency:,}){self.scope.clause}: {size}"
        return View(title, None, [*lines, *self._notes])

    def _records(self) -> Table:
        examples = self.provenance["settings"]["examples"]
        columns = ["term", "sense", "count", "share", "documents", "neighbors", "collocates"]
        rows: list[list[Cell]] = [
            [
                *(self.term, sense.sense, sense.count, sense.share, sense.documents),
                *(_terms(sense.neighbors), _terms(sense.collocates)),
                *map(marked, sense.examples[:examples]),
                *[None] * (examples - len(sense.examples)),
                *(self.kept, sense.name, sense.definition),
            ]
            for sense in self.senses
        ]
        columns += [f"example_{number}" for number in range(1, examples + 1)]
        return Table([*columns, "kept", "name", "definition"], rows)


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


def _sentences(matches: Matches, uses: Spans) -> tuple[Line, ...]:
    """Return the sentences of those uses that are among the matches."""
    chosen = matches.every[locate(uses.starts, matches.every.starts) >= 0]
    return Hits(chosen).lines(Speller(matches.index, 0, "sentence"))


def sense_neighbors(inventory: Inventory, sense: int, top: int) -> tuple[Neighbor, ...]:
    """The term's own forms go with every sense, so they are left out."""
    if not inventory.whole.count:
        return ()
    found = judged(inventory.profile(sense), top + 20)
    return tuple(islice((neighbor for neighbor in found if neighbor.kind not in _SAME_WORD), top))


def senses(inventory: Inventory, matches: Matches, options: SensesOptions, notes: list[str]) -> Senses:
    """List every sense of the term, even one that these matches lack. Without a match, it is "absent"."""
    labels, documents, kept = inventory.labels(matches), matches.index.documents, inventory.kept

    def sense(number: int) -> Sense:
        chosen = labels.senses == number
        own = matches.only(matches.every[chosen], matches.label)
        sources = len(distinct(documents.containing(own.every.starts)))
        given = np.zeros(0, bool) if kept is None else (kept.senses == number - 1) & kept.labelled
        pinned = () if kept is None else _sentences(own, kept.uses[given & kept.pinned])
        found = _examples(own, labels.clarity[chosen], options.examples)
        further = [line for line in found if marked(line) not in map(marked, pinned)]
        return Sense(
            number,
            inventory.names[number - 1],
            kept.definitions[number - 1] if kept else None,
            kept.drafted[number - 1] if kept else True,
            int(given.sum()),
            len(pinned),
            own.count,
            own.count / matches.count,
            sources,
            sense_neighbors(inventory, number, options.top),
            collocates(own, CollocatesOptions(top=options.top)).collocates,
            (*pinned, *further[: max(options.examples - len(pinned), 0)]),
        )

    listed = tuple(map(sense, range(1, len(inventory) + 1))) if matches.count else ()
    sample, uses = len(inventory.sample), inventory.whole.count
    warnings = [*matches.warnings, *inventory.warnings] if listed else [str(matches.absence())]
    if sample < uses and not kept:
        (warnings if uses > _OFTEN_SAMPLED else notes).append(
            f"The senses were found in a sample of {sample:,} of its {uses:,} uses. All are counted."
        )
    if listed and matches.count != uses:
        notes.append(f"The senses and their neighbors come from the {uses:,} uses that the thesaurus saw.")
    return Senses(
        matches.label,
        matches.query.pos,
        "ok" if listed else "absent",
        kept is not None,
        matches.count,
        sample,
        listed,
        matches.scope.size,
        tuple(warnings),
        matches.index.provenance(**options.cited() | {"unit": matches.unit, "name": inventory.thesaurus.name})
        | {"thesaurus": inventory.thesaurus.provenance()["thesaurus"]},
        (*notes, *unit_note(matches.index.shown_unit(matches.unit))),
    )
