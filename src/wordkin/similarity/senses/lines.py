"""A term's lines with their senses, for a person to correct. The least sure come first."""

from dataclasses import dataclass

import numpy as np

from wordkin.matching.matches import Matches
from wordkin.options.explorer import SenseLinesOptions
from wordkin.similarity.senses.inventory import Inventory
from wordkin.usage.hits import Hits
from wordkin.usage.lines import Line, Speller

_WIDTH = 15


@dataclass(frozen=True)
class SenseLine:
    line: Line
    sense: int
    labelled: bool
    pinned: bool


@dataclass(frozen=True)
class SenseLines:
    total: int
    offset: int
    lines: tuple[SenseLine, ...]
    names: tuple[str | None, ...]  # of all the senses, as the counts below
    counts: tuple[int, ...]


def sense_lines(inventory: Inventory, matches: Matches, options: SenseLinesOptions) -> SenseLines:
    """Return a page of the unlabelled lines, or of the labelled ones."""
    labels, kept = inventory.labels(matches), inventory.kept
    chosen = np.isinf(labels.clarity) == options.labelled
    if options.sense is not None:
        chosen &= labels.senses == inventory.number_of(options.sense)
    uses = np.flatnonzero(chosen)
    page = uses[np.argsort(labels.clarity[uses], kind="stable")][
        options.offset : options.offset + options.top
    ]
    spans = matches.every[page]
    pinned = np.isin(spans.starts, kept.uses.starts[kept.pinned] if kept else ())
    lines = Hits(spans).lines(Speller(matches.index, _WIDTH))
    return SenseLines(
        len(uses),
        options.offset,
        tuple(
            map(
                SenseLine,
                lines,
                labels.senses[page].tolist(),
                [options.labelled] * len(page),
                pinned.tolist(),
            )
        ),
        inventory.names,
        tuple(np.bincount(labels.senses, minlength=len(inventory) + 1)[1:].tolist()),
    )
