"""`similar`: the words that are used most like a term."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from types import MappingProxyType
from typing import Any

from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.query import quote_term
from wordkin.options.similarity import KINDS, SimilarOptions
from wordkin.results import Cell, Result, Table, View, counted, sense_clause
from wordkin.similarity.kinds.classifier import judge
from wordkin.similarity.profiles import Profile
from wordkin.similarity.proposals import proposals
from wordkin.similarity.stored_lists import Ranked
from wordkin.similarity.thesaurus import Thesaurus


@dataclass(frozen=True)
class Neighbor:
    term: str
    pos: str | None
    score: float
    frequency: int
    kind: str
    contrast: float
    confidence: float  # the chance that a thesaurus would list the pair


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
        if self.status == "absent" and not self.neighbors:
            return View(f"{self.term}: not in the corpus")
        thin = ", which is thin evidence" if self.status == "rare" else ""
        term = tagged(self.term, self.pos) + sense_clause(self.provenance)
        title = f"Used like {term} ({counted(self.frequency, 'occurrence')}{thin})"
        if self.status == "absent":
            title = f"{self.term} is not in the corpus. The pretrained model proposes"
        has_pos = any(neighbor.pos for neighbor in self.neighbors)
        rows: list[list[Cell]] = []
        for kind in KINDS:
            listed = [(rank, found) for rank, found in enumerate(self.neighbors, 1) if found.kind == kind]
            rows += [
                ["" if at else kind, rank, n.term, *[n.pos] * has_pos, n.score, n.confidence, n.frequency]
                for at, (rank, n) in enumerate(listed)
            ]
        columns = ["kind", "", "neighbor", *["pos"] * has_pos, "score", "confidence", "frequency"]
        return View(title, Table(columns, rows), self._notes)

    def _records(self) -> Table:
        columns = ("term", "pos", "status", "rank", "neighbor", "neighbor_pos", "score", "frequency")
        own = self.term, self.pos, self.status
        rows: list[Sequence[Cell]] = [
            (*own, rank, n.term, n.pos, n.score, n.frequency, self.query, n.kind, n.contrast, n.confidence)
            for rank, n in enumerate(self.neighbors, 1)
        ]
        lonely = (*own, None, None, None, None, None, self.query, None, None, None)
        return Table((*columns, "query", "kind", "contrast", "confidence"), rows or [lonely])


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


def _judged(thesaurus: Thesaurus, text: str, ranked: Ranked) -> Iterator[Neighbor]:
    partners = {partner.text for partner in thesaurus.abbreviations.partners(text)}
    for slot, row in enumerate(ranked.rows[ranked.rows >= 0].tolist()):
        term, pos = thesaurus.label(row)
        grade = ranked.odds.item(slot), ranked.meetings.item(slot)
        verdict = judge(thesaurus, text, term, grade, term in partners)
        score, frequency = ranked.scores.item(slot), thesaurus.frequencies.item(row)
        confidence = round(ranked.confidences.item(slot), 3)
        yield Neighbor(term, pos, score, frequency, verdict.kind, verdict.contrast, confidence)


def judged(profile: Profile, count: int) -> Iterator[Neighbor]:
    """Yield a term's best neighbors, each with its kind."""
    return _judged(profile.thesaurus, profile.query.text, profile.ranked(count))


def _with_abbreviations(profile: Profile, found: Iterator[Neighbor]) -> Iterator[Neighbor]:
    """Merge in what the text defines the term as, or by. A definition is surer than any ranking."""
    thesaurus, defined = profile.thesaurus, []
    for partner in thesaurus.abbreviations.partners(profile.query.text):
        other = Profile.of(thesaurus, thesaurus.matches(quote_term(partner.text)))
        score = partner.score if thesaurus.settings.rerank else profile.score(other)
        defined.append(
            Neighbor(partner.text, other.pos, score, other.frequency, "abbreviation", 0.0, partner.confidence)
        )
    others = (neighbor for neighbor in found if neighbor.kind != "abbreviation")
    return heapq.merge(defined, others, key=lambda neighbor: -neighbor.score)


def _chosen(found: Iterator[Neighbor], options: SimilarOptions) -> tuple[Neighbor, ...]:
    kinds, least = options.kind or KINDS, options.min_confidence
    return tuple(islice((n for n in found if n.kind in kinds and n.confidence >= least), options.top))


def _absent(profile: Profile, options: SimilarOptions, provenance: Mapping[str, Any]) -> Similar:
    """Return the answer for a term without matches, with what the thesaurus's encoder proposes."""
    thesaurus, query, neighbors = profile.thesaurus, profile.query, tuple[Neighbor, ...]()
    warnings = [*thesaurus.warnings, str(profile.matches.absence())]
    if thesaurus.settings.model and len(thesaurus) and query.text.replace(" ", "").replace("-", "").isalnum():
        try:
            neighbors = _chosen(
                _judged(thesaurus, query.text, proposals(thesaurus, query.text, options.top)), options
            )
        except WordkinError as error:
            warnings.append(f"The model could propose no words. {error}")
    return Similar(query.typed, query.text, profile.pos, "absent", 0, neighbors, tuple(warnings), provenance)


def similar(
    thesaurus: Thesaurus, matches: Matches, options: SimilarOptions, profile: Profile | None = None
) -> Similar:
    """Return the nearest terms, to one sense if given its profile."""
    profile, top, typed = profile or Profile.of(thesaurus, matches), options.top, matches.query.typed
    text, warnings = profile.query.text, list(thesaurus.warnings)
    chosen = {
        name: value for name in ("kind", "min_confidence", "sense") if (value := getattr(options, name))
    }
    provenance = MappingProxyType(thesaurus.provenance(**chosen))
    if not profile.frequency:
        return _absent(profile, options, provenance)
    searched = max(top, thesaurus.settings.neighbors)
    found = judged(profile, searched)
    if profile.matches.kept is None and (thesaurus.settings.rerank or options.kind):
        found = _with_abbreviations(profile, found)
    neighbors = _chosen(found, options)
    warnings += [warning for warning in term_warnings(profile) if warning not in warnings]
    if top > len(neighbors) >= thesaurus.settings.neighbors:
        warnings.append(
            f"This thesaurus stores {thesaurus.settings.neighbors:,} neighbors. "
            "For more, build it with --neighbors."
        )
    notes = scope_notes(thesaurus)
    if options.kind or options.min_confidence:
        kinds = [f"of the kind {' or '.join(options.kind)}"] * bool(options.kind)
        sure = [f"with a confidence of {options.min_confidence:g} or more"] * bool(options.min_confidence)
        notes.insert(
            0, f"{', '.join(kinds + sure).capitalize()}: {len(neighbors):,}, from its nearest {searched:,}."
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
    """Return each option's score, in its best part of speech. None where the corpus lacks a term."""

    def readings(text: str) -> list[Profile]:
        profile = Profile.of(thesaurus, thesaurus.matches(text))
        others = [Profile.of_row(thesaurus, row) for row in profile.other_rows]
        return [profile, *others] if profile.frequency else []

    targets = readings(target)
    return [
        max((first.score(second) for second in readings(option) for first in targets), default=None)
        for option in options
    ]
