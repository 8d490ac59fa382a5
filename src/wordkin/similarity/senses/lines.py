"""A term's lines with their senses, for a person to correct. The least sure come first."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import scrambled
from wordkin.matching.matches import Matches
from wordkin.options.explorer import SenseLinesOptions
from wordkin.options.windows import DEFAULT_WINDOW, Window
from wordkin.similarity.senses.inventory import Inventory
from wordkin.usage.hits import Hits, in_window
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
    if options.near is not None:
        near = Matches.of(matches.scope, options.near, matches.unit)
        hits = in_window(matches, near, Window(DEFAULT_WINDOW, DEFAULT_WINDOW))
        chosen &= np.isin(matches.every.starts, hits.matches.starts)
    uses = np.flatnonzero(chosen)
    # Lines that are equally sure, as all are with one sense, come from all over the corpus.
    order = np.lexsort((uses if options.labelled else scrambled(uses, 0), labels.clarity[uses]))
    page = uses[order[options.offset : options.offset + options.top]]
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
