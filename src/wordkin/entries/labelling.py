"""Finds an entry's lines in an index, as the labels from which the other uses get their senses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from wordkin.entries.citations import UseFinder
from wordkin.entries.entry import Entry, KeptLine, KeptSense
from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.results import counted
from wordkin.similarity.senses.kept import KeptSenses

_RANK = {"draft": 0, "line": 1, "example": 2}


def _warnings(entry: Entry, finder: UseFinder) -> list[str]:
    warnings = []
    for sense in entry.senses:
        subject = f"the sense {sense.name!r} of {entry.term!r}"
        found = [finder.find(line.citation) is not None for line in sense.lines]
        gone = [
            line.citation
            for line, ok in zip(sense.lines, found, strict=True)
            if not ok and line.role != "draft"
        ]
        if sense.removed:
            warnings.append(
                f"{counted(sense.removed, 'labelled line')} of {subject} went with removed documents."
            )
        if gone:
            warnings.append(
                f"The index no longer has {counted(len(gone), 'labelled line')} of {subject}, "
                f"such as one from {gone[0].document}. The entries file keeps them, in case they come back."
            )
        if not any(found) and len(entry.senses) > 1:
            warnings.append(f"No line is left of {subject}, so no use goes to it. Label some, or merge it.")
    return warnings


def kept_senses(entry: Entry, finder: UseFinder) -> KeptSenses:
    """Return an entry's senses with the uses that its lines quote. A label outranks the draft."""
    roles: dict[int, tuple[int, int]] = {}
    for number, sense in enumerate(entry.senses):
        for line in sense.lines:
            use = finder.find(line.citation)
            if use is not None and _RANK[line.role] >= roles.get(use, (0, 0))[0]:
                roles[use] = _RANK[line.role], number
    uses = np.array(sorted(roles), np.int64)
    ranks, senses = np.array([roles[use] for use in uses.tolist()], np.int64).reshape(-1, 2).T
    return KeptSenses(
        names=tuple(sense.name for sense in entry.senses),
        definitions=tuple(sense.definition or None for sense in entry.senses),
        drafted=tuple(sense.drafted for sense in entry.senses),
        uses=replace(finder.every[uses], steps=None),
        senses=senses,
        labelled=ranks >= _RANK["line"],
        pinned=ranks == _RANK["example"],
        warnings=tuple(_warnings(entry, finder)),
    )


def _finder(index: Index, term: str, pos: str | None = None) -> UseFinder | None:
    try:
        return UseFinder(Matches.of(Scope.of(index, ()), term, None, pos))
    except WordkinError:  # the entry needs parts of speech or tags, which this index lacks
        return None


def _without_removed_names(senses: Sequence[KeptSense], before: Index, after: Index) -> Iterator[KeptSense]:
    """Number the drafted senses that are named for a word that left the index."""
    taken = {sense.name.casefold() for sense in senses}
    spare = (name for number in count(1) if (name := f"sense {number}") not in taken)
    for sense in senses:
        is_gone = sense.drafted and _has_left(_finder(before, sense.name), _finder(after, sense.name))
        yield replace(sense, name=next(spare)) if is_gone else sense


def _has_left(old: UseFinder | None, new: UseFinder | None) -> bool:
    return old is not None and new is not None and len(old.every) > 0 and len(new.every) == 0


def without_removed_text(entry: Entry, before: Index, after: Index) -> Entry | None:
    """Return an entry without the lines that left the index. Each sense counts its losses.

    Return None if its term has left too, and the user has written nothing in it.
    """
    old, new = (_finder(index, entry.term, entry.pos) for index in (before, after))
    if old is None or new is None:
        return entry
    is_untouched = all(sense.drafted and not sense.definition for sense in entry.senses)
    if is_untouched and not entry.comments and _has_left(old, new):
        return None

    def remaining(sense: KeptSense) -> KeptSense:
        lines, removed = list[KeptLine](), sense.removed
        for line in sense.lines:
            if (use := new.find(line.citation)) is not None:
                lines.append(
                    KeptLine(line.role, new.cite(use))
                )  # another document may have the same sentence
            elif old.find(line.citation) is None:
                lines.append(line)
            else:
                removed += line.role != "draft"
        return replace(sense, lines=tuple(dict.fromkeys(lines)), removed=removed)

    return replace(entry, senses=tuple(map(remaining, _without_removed_names(entry.senses, before, after))))
