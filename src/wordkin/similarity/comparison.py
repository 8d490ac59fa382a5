"""`compare`: the contexts that two terms share, and those that set each apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from wordkin.arrays import Array, locate
from wordkin.cooccurrence.proximity import CLOSEST, FAR, NEAR, Company
from wordkin.matching.matches import Matches
from wordkin.options.similarity import CompareOptions
from wordkin.results import Cell, Result, SignedNumber, Table, View, counted
from wordkin.similarity import ranker
from wordkin.similarity.kinds.classifier import Grade, company_of, judge
from wordkin.similarity.neighbors import require_present, scope_notes, tagged, term_warnings
from wordkin.similarity.profiles import Profile, Similarity
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.structs import struct
from wordkin.workers.query_threads import map_query_tasks

_WORDS_PER_USE = 100  # what counting around one costs, in words of a plain scan
_SPELLED_KINDS = {
    "form": "they differ as the forms of many words in this corpus do",
    "variant": "they differ slightly, and not by an inflection",
    "abbreviation": "the text defines one as short for the other",
}
_SIGNS = (
    "they differ by a prefix that recurs in this corpus, which speaks for a contrast",
    "they end alike, which speaks for a contrast",
    "they begin alike, which speaks against a contrast",
)


@dataclass(frozen=True)
class ContextUse:
    relation: str
    word: str
    pos: str | None
    counts: tuple[int, int]
    weights: tuple[float, float]


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    first: str
    second: str
    first_pos: str | None
    second_pos: str | None
    frequencies: tuple[int, int]
    score: float
    kind: str
    contrast: float
    confidence: float  # the chance that a thesaurus would list the pair
    speaks_for: tuple[str, ...]  # clauses, strongest first
    speaks_against: tuple[str, ...]
    parts: Similarity
    company: Company
    spelling: tuple[str, ...]  # what it says about the kind
    shared_total: int
    shared: tuple[ContextUse, ...]
    first_only: tuple[ContextUse, ...]
    second_only: tuple[ContextUse, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any]
    _notes: tuple[str, ...] = ()

    def _explanation(self) -> list[str]:
        parts, measure = self.parts, self.provenance["settings"]["measure"]
        shared = f"They share {counted(self.shared_total, 'context')}: {measure} {parts.contexts:.3f}."
        sides = ("For", self.speaks_for), ("Against", self.speaks_against)
        reasons = [f"{side}: {clause}." for side, clauses in sides for clause in clauses]
        if parts.topic is None or parts.apart is None:
            return [*reasons, shared]
        return [
            *reasons,
            shared,
            f"Their topics have a cosine of {parts.topic:.2f}. They stand two words apart "
            f"{counted(parts.apart, 'time')} (ratio to chance {parts.apart_ratio:,.1f}).",
        ]

    def _kind_evidence(self) -> list[str]:
        company = self.company
        return [
            f"Contrast {self.contrast:.2f}. In one sentence they stand {CLOSEST} to {NEAR} words apart "
            f"{counted(company.near, 'time')}, {company.parallel:,} of them in parallel: with the same word "
            "before both, or after both.",
            f"They stand {NEAR + 1} to {FAR} words apart {counted(company.far, 'time')}.",
            *[f"Spelling: {'; '.join(self.spelling)}."] * bool(self.spelling),
        ]

    def _view(self) -> View:
        rows: list[Sequence[Cell]] = []
        sections = ("shared", self.shared), (self.first, self.first_only), (self.second, self.second_only)
        for section, uses in sections:
            heading = "both" if uses is self.shared else section
            for use in uses:
                rows.append((heading, use.relation, use.word, *use.counts))
                heading = ""
        names = tagged(self.first, self.first_pos), tagged(self.second, self.second_pos)
        title = (
            f"{names[0]} ({counted(self.frequencies[0], 'occurrence')}) and "
            f"{names[1]} ({self.frequencies[1]:,}): score {self.score:.3f}, "
            f"confidence {self.confidence:.2f}, {self.kind}"
        )
        table = Table(("typical of", "relation", "word", self.first, self.second), rows)
        return View(title, table, [*self._explanation(), *self._kind_evidence(), *self._notes])

    def _records(self) -> Table:
        columns = (
            "group",
            "relation",
            "word",
            "pos",
            "first_count",
            "second_count",
            "first_weight",
            "second_weight",
        )
        groups = {"shared": self.shared, "first_only": self.first_only, "second_only": self.second_only}
        rows = [
            (group, _relation_cell(use.relation), use.word, use.pos, *use.counts, *use.weights)
            for group, uses in groups.items()
            for use in uses
        ]
        return Table(columns, rows)


def _relation_cell(relation: str) -> str:
    """A window's relations are offsets."""
    return SignedNumber(relation) if relation[1:].isdecimal() else relation


def _uses(
    profiles: tuple[Profile, Profile], contexts: Array, strengths: Array, top: int
) -> tuple[ContextUse, ...]:
    """Return the strongest contexts, grouped by relation."""
    thesaurus = profiles[0].thesaurus
    chosen = contexts[np.argsort(-strengths, kind="stable")[:top]].astype(np.int64)
    chosen = chosen[np.argsort(thesaurus.contexts.relation_of(chosen), kind="stable")]
    counts = [profile.counts_of(chosen).tolist() for profile in profiles]
    weights = [np.append(p.vector.weights, 0)[locate(p.vector.contexts, chosen)].tolist() for p in profiles]
    return tuple(
        ContextUse(*label, (counts[0][at], counts[1][at]), (weights[0][at], weights[1][at]))
        for at, label in enumerate(thesaurus.context_labels(chosen))
    )


def _spelling_evidence(thesaurus: Thesaurus, first: str, second: str, kind: str) -> tuple[str, ...]:
    signs = thesaurus.habits.signs(first, second)
    if kind in _SPELLED_KINDS:
        return (_SPELLED_KINDS[kind],)
    return tuple(reason for reason, seen in zip(_SIGNS, signs, strict=True) if seen)


@struct
class _Ranking:
    score: float
    confidence: float
    speaks_for: tuple[str, ...] = ()
    speaks_against: tuple[str, ...] = ()


def _stored_grade(one: Profile, other: Profile) -> Grade | None:
    if (slot := one.slot_of(other)) is None:
        return None
    ranked = one.ranked(slot + 1)
    return ranked.odds.item(slot), ranked.meetings.item(slot)


def _ranking(one: Profile, other: Profile, parts: Similarity, grade: Grade) -> _Ranking:
    """Rank the pair as `similar` does: by a definition, else by the stored list, else afresh."""
    thesaurus = one.thesaurus
    if partner := thesaurus.abbreviations.between(one.query.text, other.query.text):
        score = partner.score if thesaurus.settings.rerank else parts.score
        return _Ranking(score, partner.confidence, (_SPELLED_KINDS["abbreviation"],))
    if not len(thesaurus):
        return _Ranking(parts.score, 0.0)
    pair = one.pair_with(other, parts, grade)
    scores, confidences = ranker.rank(pair)
    if (slot := one.slot_of(other)) is not None:
        ranked = one.ranked(slot + 1)
        scores, confidences = ranked.scores[slot], ranked.confidences[slot]
    return _Ranking(scores.item(), round(confidences.item(), 3), *ranker.explain(pair))


def compare(thesaurus: Thesaurus, first: Matches, second: Matches, options: CompareOptions) -> Comparison:
    """Compare two terms. The second takes the first one's part of speech, if it has none of its own."""
    one, other, top = (
        require_present(Profile.of(thesaurus, first)),
        Profile.of(thesaurus, second),
        options.top,
    )
    if one.pos and not second.query.pos and second.query.terms:
        alike = Profile.of(thesaurus, thesaurus.matches(second.query.typed, one.pos))
        other = other if alike.row is None else alike
    profiles = one, require_present(other)
    shared, *weights = one.shared_with(other)
    apart = [profile.vector.where(locate(shared, profile.vector.contexts) < 0) for profile in profiles]
    similarity, notes = one.similarity(other), scope_notes(thesaurus)
    jobs: list[Callable[[], Any]] = [
        partial(company_of, thesaurus, one.matches, other.matches),
        *(partial(p.counts_of, shared) for p in profiles),
    ]
    (counts, grade), *_ = map_query_tasks(
        lambda job: job(), jobs, _WORDS_PER_USE * (one.frequency + other.frequency)
    )
    grade = _stored_grade(one, other) or grade
    verdict = judge(thesaurus, one.query.text, other.query.text, grade)
    ranking = _ranking(one, other, similarity, grade)
    if thesaurus.settings.contexts == "window":
        notes.append("Relation -1 is the word just before the term, and +1 the word just after it.")
    return Comparison(
        one.query.text,
        other.query.text,
        one.pos,
        other.pos,
        (one.frequency, other.frequency),
        ranking.score,
        verdict.kind,
        verdict.contrast,
        ranking.confidence,
        ranking.speaks_for,
        ranking.speaks_against,
        similarity,
        Company(*counts.tolist()),
        _spelling_evidence(thesaurus, one.query.text, other.query.text, verdict.kind),
        len(shared),
        _uses(profiles, shared, thesaurus.measure.shares(*weights), top),
        _uses(profiles, apart[0].contexts, apart[0].weights, top),
        _uses(profiles, apart[1].contexts, apart[1].weights, top),
        (*thesaurus.warnings, *term_warnings(one), *term_warnings(other)),
        MappingProxyType(thesaurus.provenance()),
        tuple(notes),
    )
