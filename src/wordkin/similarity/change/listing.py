"""`changes`: the words whose use differs most between two parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from wordkin.arrays import Array, expand_ranges, run_starts
from wordkin.cooccurrence.tokens import TokenReader
from wordkin.counting.lines_of import lines_of
from wordkin.matching.scope import ScopeSize
from wordkin.matching.spans import Spans
from wordkin.options.counting import DEFAULT_CHANGE_COUNT, DEFAULT_TOP, ChangesOptions
from wordkin.results import Cell, Result, Table, View, counted, unit_note
from wordkin.similarity.change.names import numbers_and_names
from wordkin.similarity.change.permutation_tests import FALSE_DISCOVERIES, LEAST_DOCUMENTS, SHUFFLES, adjusted
from wordkin.similarity.change.shifts import Parts, Shift
from wordkin.workers.query_threads import map_query_tasks

_WORDS_AT_ONCE = 1 << 18
_USES_IN_MEMORY = 10_000_000  # more words than this allows take another pass over the text
_MORE_SHUFFLES = 1024
_UNRESOLVED = 8 / SHUFFLES**2  # a p-value this low may be far lower


@dataclass(frozen=True)
class Change:
    term: str
    pos: str | None
    score: float
    significant: bool
    p: float
    q: float  # the false discovery rate at which it would pass
    frequencies: tuple[int, int]
    per_million: tuple[float, float]
    query: str  # with `pos`, what opens its lines


@dataclass(frozen=True, repr=False)
class Changes(Result):
    changes: tuple[Change, ...]
    tested: int
    significant: int  # among all that were tested
    left_out: int  # numbers and names
    scope: ScopeSize
    against: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        has_pos = any(change.pos for change in self.changes)
        most = 2 * self.significant > self.tested
        rows: list[list[Cell]] = [
            [c.term, *[c.pos] * has_pos, c.score, "yes" if c.significant else "no", *c.frequencies]
            for c in self.changes
        ]
        columns = ["word", *["pos"] * has_pos, "score", "beyond chance", "count", "other count"]
        notes = [
            f"Of {counted(self.tested, 'word')} tested, {self.significant:,} differ beyond chance, "
            f"at a false discovery rate of {FALSE_DISCOVERIES:.0%}.",
            "Score: how far the topics around a word moved, beyond what shuffled documents show.",
            *[f"Left out as numbers or names: {self.left_out:,}. --all-words lists them."]
            * bool(self.left_out),
            *["Most words differ, so the parts differ as wholes. Go by the score."] * most,
            *unit_note(self._unit),
        ]
        parts = " against ".join(f"{', '.join(part.where)} ({part})" for part in (self.scope, self.against))
        return View(f"Change of use: {parts}", Table(columns, rows), notes)

    def _records(self) -> Table:
        columns = ("term", "pos", "score", "significant", "p", "q")
        rows = [
            (*(getattr(c, name) for name in columns), *c.frequencies, *c.per_million) for c in self.changes
        ]
        return Table((*columns, "count", "other_count", "per_million", "other_per_million"), rows)


def _test(parts: Parts, rows: Array, sampling: Array, shuffles: int = SHUFFLES) -> list[Shift]:
    """Test some of the thesaurus's words, in one pass over both parts."""
    thesaurus, first = parts.thesaurus, parts.scopes[0]
    ranges, in_first, in_second = first.beside(parts.scopes[1])
    index, both = first.index, first.only(ranges, in_first | in_second)
    numbers = np.full(len(index.vocabulary(thesaurus.settings.unit)), -1, np.int32)
    numbers[thesaurus.terms.arrays["words"][rows]] = rows
    read = TokenReader.of_terms(index, thesaurus.settings.unit, numbers).read

    def uses_from(start: int) -> tuple[Array, Array, Array]:
        positions = expand_ranges(*both.stretches(start, start + _WORDS_AT_ONCE))
        found = read(start, positions.item(-1) + 1)[positions - start]
        positions, found = positions[found >= 0], found[found >= 0]
        holders = parts.documents_at(positions)
        kept = parts.sampled(positions, holders, found, sampling)
        return (
            found[kept],
            holders[kept].astype(np.uint32),
            parts.words_around(Spans.of_words(positions[kept])),
        )

    starts = [
        at for at in range(0, index.words, _WORDS_AT_ONCE) if len(both.stretches(at, at + _WORDS_AT_ONCE)[0])
    ]
    items, documents, around = map(
        np.concatenate, zip(*map_query_tasks(uses_from, starts, both.words), strict=True)
    )
    order = np.argsort(documents, kind="stable")
    order = order[np.argsort(items[order].astype(np.min_scalar_type(rows.max())), kind="stable")]
    return parts.shifts(items[order], documents[order], around.take(order, axis=0), shuffles)


def _shifts(parts: Parts, rows: Array) -> list[Shift]:
    """The shift of each of these words that can be tested."""
    sampling = parts.sampling(parts.frequencies)
    passes = np.cumsum((parts.frequencies * sampling[0] * sampling[1:]).sum(axis=0)[rows]) // _USES_IN_MEMORY
    cuts = pairwise([*run_starts(passes).tolist(), len(rows)])
    shifts = [shift for low, high in cuts for shift in _test(parts, rows[low:high], sampling)]
    # A few changes among very many words need lower p-values than the usual shuffles can give.
    lowest = [shift.item for shift in shifts if shift.chance <= _UNRESOLVED]
    if not 0 < len(lowest) < len(shifts) * _UNRESOLVED / FALSE_DISCOVERIES:
        return shifts
    finer = {shift.item: shift.chance for shift in _test(parts, np.array(lowest), sampling, _MORE_SHUFFLES)}
    return [replace(shift, chance=finer.get(shift.item, shift.chance)) for shift in shifts]


def changes(parts: Parts, options: ChangesOptions) -> Changes:
    """The words of the thesaurus, ranked by how far their use differs between the parts."""
    thesaurus, frequencies = parts.thesaurus, parts.frequencies
    least = options.min_count or DEFAULT_CHANGE_COUNT
    index, unit = parts.scopes[0].index, thesaurus.settings.unit
    index.check_pos(options.pos, unit)
    common = frequencies.sum(axis=0) >= least
    words, left_out = thesaurus.terms.arrays["words"][: len(common)], np.zeros_like(common)
    if options.pos is not None:
        common &= index.vocabulary(unit).tagged(options.pos)[words]
    elif not options.all_words:
        left_out[common] = numbers_and_names(index, unit, words[common])
    wanted = common & ~left_out
    shifts = _shifts(parts, np.flatnonzero(wanted & (frequencies.min(axis=0) >= LEAST_DOCUMENTS)))
    rates = adjusted(np.array([shift.chance for shift in shifts])).tolist()
    ranked = sorted(zip(shifts, rates, strict=True), key=lambda pair: (-pair[0].score, pair[0].chance))
    found = []
    for shift, rate in ranked[: options.top or DEFAULT_TOP]:
        (text, pos), (own, other) = thesaurus.label(shift.item), frequencies[:, shift.item].tolist()
        per_million = own * 1e6 / parts.scopes[0].words, other * 1e6 / parts.scopes[1].words
        verdict = shift.score, rate <= FALSE_DISCOVERIES, shift.chance, rate
        found.append(
            Change(text, pos, *verdict, (own, other), per_million, lines_of(index, unit, [text]).query)
        )
    warnings = [*thesaurus.warnings, *parts.warnings]
    if untested := int(np.count_nonzero(wanted)) - len(shifts):
        warnings.append(
            f"Not tested, as fewer than {LEAST_DOCUMENTS} documents of one part use them: "
            f"{counted(untested, 'word')}. `keywords` finds the words that came or went."
        )
    if not common.any():
        warnings.append(f"No such word occurs {least:,} times in the two parts. Lower --min-count.")
    if least < thesaurus.settings.min_count:
        warnings.append(
            f"Only the thesaurus's words are tested: those seen {thesaurus.settings.min_count:,} times."
        )
    return Changes(
        tuple(found),
        len(shifts),
        sum(rate <= FALSE_DISCOVERIES for rate in rates),
        int(np.count_nonzero(left_out)),
        parts.scopes[0].size,
        parts.scopes[1].size,
        tuple(dict.fromkeys(warnings)),
        parts.provenance(options.cited() | {"min_count": least}),
        index.shown_unit(unit),
    )
