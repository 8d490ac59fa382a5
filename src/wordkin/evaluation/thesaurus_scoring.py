"""Scores a thesaurus: against gold synonyms, against human ratings, and against exact search."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.words import normalize
from wordkin.reading.small_tables import Row, Source, read_rows
from wordkin.results import Result, Table, View, counted
from wordkin.similarity.neighbors import similarities
from wordkin.similarity.profiles import Profile
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.workers.memory_budget import thread_count

DEPTH = 100


@dataclass(frozen=True, repr=False)
class _Scores(Result):
    warnings: tuple[str, ...] = field(kw_only=True)
    provenance: Mapping[str, Any] = field(kw_only=True, hash=False)

    def _records(self) -> Table:
        figures = {key: value for key, value in self.to_dict().items() if not isinstance(value, list | dict)}
        return Table(list(figures), [list(figures.values())])


@dataclass(frozen=True, repr=False)
class SynonymScores(_Scores):
    invr: float
    direct: float
    p1: float
    p5: float
    p10: float
    coverage: float
    headwords: int

    def _view(self) -> View:
        title = (
            f"Gold synonyms of {counted(self.headwords, 'headword')}, {self.coverage:.1%} in the thesaurus"
        )
        rows = [
            ("INVR", self.invr, f"sum of 1/rank over the synonyms in the top {DEPTH}"),
            ("DIRECT", self.direct, f"synonyms in the top {DEPTH}"),
            ("P(1)", self.p1, "share of first neighbors that are synonyms"),
            ("P(5)", self.p5, "the same in the top 5"),
            ("P(10)", self.p10, "the same in the top 10"),
        ]
        return View(title, Table(("measure", "mean", "meaning"), rows), ["A missing headword scores zero."])


@dataclass(frozen=True, repr=False)
class RatingScores(_Scores):
    spearman: float | None
    coverage: float
    pairs: int

    def _view(self) -> View:
        value = "undefined" if self.spearman is None else f"{self.spearman:.3f}"
        covered = f"the {self.coverage:.1%} of {counted(self.pairs, 'pair')} that the corpus has"
        return View(f"Spearman's correlation with the ratings is {value}, over {covered}")


@dataclass(frozen=True, repr=False)
class Recall(_Scores):
    recall: float | None
    sample: int
    search: str

    def _view(self) -> View:
        if self.recall is None:
            return View("Recall is undefined: no sampled term has a neighbor")
        found = f"{self.recall:.1%} of the exact top {DEPTH}"
        return View(
            f"The stored neighbors ({self.search}) hold {found}, for {counted(self.sample, 'sampled term')}"
        )


def list_scores(neighbors: Sequence[str], gold: Collection[str]) -> list[float]:
    """Return INVR, DIRECT, P(1), P(5) and P(10) of one list. A word that is listed twice matches once."""
    listed = list(neighbors[:DEPTH])
    ranks = [listed.index(word) + 1 for word in set(listed) if word in gold]
    precisions = (sum(rank <= depth for rank in ranks) / depth for depth in (1, 5, 10))
    return [math.fsum(1 / rank for rank in ranks), len(ranks), *precisions]


def evaluate_synonyms(thesaurus: Thesaurus, source: Source, pos: str | None = None) -> SynonymScores:
    """Score the neighbors against rows of a headword and its synonyms. A headword's rows are joined."""
    index, gold = thesaurus.index, dict[str, set[str]]()
    for headword, *synonyms in read_rows(source, 2, "a headword and its synonyms"):
        gold.setdefault(normalize(headword, index.options), set()).update(
            normalize(synonym, index.options) for synonym in synonyms
        )
    scores, covered = [], 0
    for headword, wanted in gold.items():
        matches = thesaurus.matches(headword, pos)
        profile = Profile.of(thesaurus, matches) if matches.query.findable else None
        rows = profile.neighbors(DEPTH)[0].tolist() if profile and not profile.rare else []
        covered += bool(profile and not profile.rare)
        scores.append(list_scores([thesaurus.label(row)[0] for row in rows if row >= 0], wanted))
    invr, direct, p1, p5, p10 = np.mean(scores, axis=0).tolist()
    figures = invr, direct, p1, p5, p10, covered / len(gold), len(gold)
    return SynonymScores(*figures, warnings=thesaurus.warnings, provenance=thesaurus.provenance())


def _rating(row: Row) -> float:
    try:
        rating = float(row[2].replace(",", "."))
    except ValueError:
        rating = math.nan
    if not math.isfinite(rating):
        raise WordkinError(
            f"{row.place} has {row[2]!r} where a rating belongs. Each row needs: word, word, number."
        )
    return rating


def _ranks(values: Sequence[float]) -> Array:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    if len(set(first)) < 2 or len(set(second)) < 2:
        return None
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def evaluate_ratings(thesaurus: Thesaurus, source: Source) -> RatingScores:
    """Correlate scores with rows of two words and a rating. Pairs that the corpus lacks are left out."""
    rows = read_rows(source, 3, "two words and a rating")
    pairs = [(_rating(row), row) for row in rows]
    scored = [(rating, similarities(thesaurus, row[0], [row[1]])[0]) for rating, row in pairs]
    ratings = [rating for rating, score in scored if score is not None]
    value = spearman(ratings, [score for _, score in scored if score is not None])
    figures = value, len(ratings) / len(rows), len(rows)
    return RatingScores(*figures, warnings=thesaurus.warnings, provenance=thesaurus.provenance())


def evaluate_recall(thesaurus: Thesaurus, threads: int | None = None) -> Recall:
    from wordkin.similarity.building.recall import measure_recall

    if thesaurus.stale:
        raise WordkinError(thesaurus.warnings[0])
    figures = *measure_recall(thesaurus, thread_count(threads)), thesaurus.entry.facts["search"]
    return Recall(*figures, warnings=thesaurus.warnings, provenance=thesaurus.provenance())
