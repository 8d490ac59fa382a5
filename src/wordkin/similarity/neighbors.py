"""`similar`: the words that are used most like a term."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from types import MappingProxyType
from typing import Any

from wordkin.matching.matches import Matches
from wordkin.options.similarity import KINDS, SimilarOptions
from wordkin.results import Cell, Result, Table, View, counted, sense_clause
from wordkin.similarity.kinds.judging import company_of, judge, stored_grades
from wordkin.similarity.profiles import Profile
from wordkin.similarity.thesaurus import Thesaurus


@dataclass(frozen=True)
class Neighbor:
    term: str
    pos: str | None
    score: float
    frequency: int
    kind: str
    contrast: float


def tagged(term: str, pos: str | None) -> str:
    return f"{term} ({pos})" if pos else term


@dataclass(frozen=True, repr=False)
class Similar(Result):
    query: str = field(compare=False)  # in a batch, the term as it was typed
    term: str
    pos: str | None
    status: str  # ok, rare or absent
    frequency: int
    neighbors: tuple[Neighbor, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any]
    _notes: tuple[str, ...] = ()

    def _view(self) -> View:
        if self.status == "absent":
            return View(f"{self.term}: not in the corpus")
        thin = ", which is thin evidence" if self.status == "rare" else ""
        term = tagged(self.term, self.pos) + sense_clause(self.provenance)
        title = f"Used like {term} ({counted(self.frequency, 'occurrence')}{thin})"
        has_pos = any(neighbor.pos for neighbor in self.neighbors)
        rows: list[list[Cell]] = []
        for kind in KINDS:
            listed = [(rank, found) for rank, found in enumerate(self.neighbors, 1) if found.kind == kind]
            rows += [
                ["" if at else kind, rank, n.term, *[n.pos] * has_pos, n.score, n.frequency]
                for at, (rank, n) in enumerate(listed)
            ]
        columns = ["kind", "", "neighbor", *["pos"] * has_pos, "score", "frequency"]
        return View(title, Table(columns, rows), self._notes)

    def _records(self) -> Table:
        columns = ("term", "pos", "status", "rank", "neighbor", "neighbor_pos", "score", "frequency")
        own = self.term, self.pos, self.status
        rows: list[Sequence[Cell]] = [
            (*own, rank, n.term, n.pos, n.score, n.frequency, self.query, n.kind, n.contrast)
            for rank, n in enumerate(self.neighbors, 1)
        ]
        lonely = (*own, None, None, None, None, None, self.query, None, None)
        return Table((*columns, "query", "kind", "contrast"), rows or [lonely])


def require_present(profile: Profile) -> Profile:
    if not profile.frequency:
        raise profile.matches.absence()
    return profile


def term_warnings(profile: Profile) -> list[str]:
    rarity = (
        f"{profile.query.text!r} is rare: it occurs {counted(profile.frequency, 'time')}, under the cutoff "
        f"of {profile.thesaurus.settings.min_count:,}. The evidence is thin."
    )
    return [*profile.matches.warnings, *[rarity] * profile.rare]


def scope_notes(thesaurus: Thesaurus) -> list[str]:
    notes = [f"Counted by {thesaurus.settings.unit}."] if thesaurus.index.has_lemmas else []
    where = thesaurus.settings.where
    return [*notes, f"In the documents with {', '.join(where)} ({thesaurus.scope.size})."] if where else notes


def judged(profile: Profile, count: int) -> Iterator[Neighbor]:
    """One at a time, since a neighbor whose company is not stored costs a search."""
    thesaurus, (rows, scores) = profile.thesaurus, profile.neighbors(count)
    grades, text = stored_grades(thesaurus, profile.row), profile.query.text
    for slot, row in enumerate(rows[rows >= 0].tolist()):
        if grades:
            grade = grades[slot]
        else:
            _, grade = company_of(thesaurus, profile.matches, thesaurus.matches_of_row(row), sampled=True)
        term, pos = thesaurus.label(row)
        verdict = judge(thesaurus, text, term, grade)
        yield Neighbor(
            term, pos, scores.item(slot), thesaurus.frequencies.item(row), verdict.kind, verdict.contrast
        )


def similar(
    thesaurus: Thesaurus, matches: Matches, options: SimilarOptions, profile: Profile | None = None
) -> Similar:
    """The nearest terms, to one sense if given its profile. Without any match, the status is "absent"."""
    profile, top, typed = profile or Profile.of(thesaurus, matches), options.top, matches.query.typed
    text, warnings = profile.query.text, list(thesaurus.warnings)
    chosen = {name: value for name in ("kind", "sense") if (value := getattr(options, name))}
    provenance = MappingProxyType(thesaurus.provenance(**chosen))
    if not profile.frequency:
        warnings.append(str(profile.matches.absence()))
        return Similar(typed, text, profile.pos, "absent", 0, (), tuple(warnings), provenance)
    kinds, searched = options.kind or KINDS, max(top, thesaurus.settings.neighbors) if options.kind else top
    neighbors = tuple(islice((found for found in judged(profile, searched) if found.kind in kinds), top))
    warnings += [warning for warning in term_warnings(profile) if warning not in warnings]
    if top > len(neighbors) == thesaurus.settings.neighbors:
        warnings.append(
            f"This thesaurus stores {len(neighbors):,} neighbors. For more, build it with --neighbors."
        )
    notes = scope_notes(thesaurus)
    if options.kind:
        notes.insert(
            0, f"Of the kind {' or '.join(kinds)}: {len(neighbors):,}, from its nearest {searched:,}."
        )
    elif not neighbors:
        notes.insert(0, "No term shares a weighted context with it.")
    if others := [
        f"{thesaurus.label(row)[1]} ({thesaurus.frequencies[row]:,})" for row in profile.other_rows
    ]:
        notes.append(f"It also occurs as {', '.join(others)}: choose with --pos.")
    status = "rare" if profile.rare else "ok"
    return Similar(
        typed,
        text,
        profile.pos,
        status,
        profile.frequency,
        neighbors,
        tuple(warnings),
        provenance,
        tuple(notes),
    )


def similarities(thesaurus: Thesaurus, target: str, options: Iterable[str]) -> list[float | None]:
    """None where the corpus lacks either term. A lemma counts in the part of speech that scores best."""

    def readings(text: str) -> list[Profile]:
        profile = Profile.of(thesaurus, thesaurus.matches(text))
        others = [Profile.of_row(thesaurus, row) for row in profile.other_rows]
        return [profile, *others] if profile.frequency else []

    targets = readings(target)
    return [
        max(
            (first.similarity(second).score for second in readings(option) for first in targets), default=None
        )
        for option in options
    ]
