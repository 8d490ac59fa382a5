"""The context vector and neighbors of any query: from its stored row, or else counted from its matches."""

from dataclasses import dataclass, replace

import numpy as np

from wordkin.arrays import Array, joined, locate
from wordkin.cooccurrence.contexts import Contexts, Windows
from wordkin.cooccurrence.lexicon import Lexicon
from wordkin.cooccurrence.windows import count_around
from wordkin.matching.matches import Matches
from wordkin.matching.query import Query
from wordkin.similarity import ranker
from wordkin.similarity.kinds.classifier import company_of, grades_with
from wordkin.similarity.search.vectors import Rows, best_of, blocks, ranking_keys
from wordkin.similarity.shortlist import (
    attractions,
    best_columns,
    candidate_count,
    rough_evidence,
    shortlist_size,
)
from wordkin.similarity.signals.base import Described, Pairs, Side, Values
from wordkin.similarity.stored_lists import Ranked
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import (
    APART,
    coarsely,
    cosines,
    cosines_between,
    topic_factors,
    topic_levels,
    topic_margins,
    topic_vectors,
    topic_windows,
)
from wordkin.similarity.weights import WEIGHTS, Evidence, as_compared, weighted_rows
from wordkin.structs import struct, unlocked_property

_SCAN_ENTRIES = 1 << 17


@struct
class Profile:
    thesaurus: Thesaurus
    matches: Matches
    row: int | None = None
    pos: str | None = None
    other_rows: tuple[int, ...] = ()  # the same lemma in other parts of speech
    candidates: Array | None = None  # the only rows among which neighbors are sought, ascending

    @classmethod
    def of(cls, thesaurus: Thesaurus, matches: Matches) -> "Profile":
        """Return the profile of some matches, which must come from `thesaurus.matches`."""
        query = matches.query
        if matches.kept is None and (rows := thesaurus.rows_for(query)):
            stored = cls.of_row(thesaurus, rows[0])
            noted = Matches(matches.scope, replace(stored.query, notes=query.notes))
            return replace(stored, matches=noted, other_rows=tuple(rows[1:]))
        return cls(thesaurus, matches, pos=query.pos)

    @classmethod
    def of_row(cls, thesaurus: Thesaurus, row: int) -> "Profile":
        return cls(thesaurus, thesaurus.matches_of_row(row), row, thesaurus.label(row)[1])

    @property
    def query(self) -> Query:
        return self.matches.query

    @property
    def frequency(self) -> int:
        return self.matches.count if self.row is None else self.thesaurus.frequencies.item(self.row)

    @property
    def rare(self) -> bool:
        return self.frequency < self.thesaurus.settings.min_count

    @unlocked_property
    def _in_windows(self) -> dict[Windows, tuple[Array, Array]]:
        """The counts in every window that ranking needs, from one pass. A stored row has its topic."""
        thesaurus = self.thesaurus
        kinds = [thesaurus.contexts] if isinstance(thesaurus.contexts, Windows) else []
        if thesaurus.settings.rerank:
            kinds.append(Windows(APART, len(thesaurus)))
            kinds += [topic_windows(thesaurus.terms)] * (self.row is None)
        counted = count_around(thesaurus.index, self.matches.spans, thesaurus.ranks_at, kinds)
        return dict(zip(kinds, counted, strict=True))

    def _count(self, contexts: Contexts) -> tuple[Array, Array]:
        if isinstance(contexts, Windows):
            return self._in_windows[contexts]
        return contexts.count(self.thesaurus.index, self.matches.spans, self.thesaurus.ranks_at)

    @unlocked_property
    def _counted(self) -> tuple[Array, Array]:
        return self._count(self.thesaurus.contexts)

    def counts_of(self, contexts: Array) -> Array:
        return np.append(self._counted[1], 0)[locate(self._counted[0], contexts)]

    @unlocked_property
    def vector(self) -> Rows:
        thesaurus = self.thesaurus
        if self.row is not None or not len(thesaurus):
            return thesaurus.vectors.rows.span(self.row or 0, 0 if self.row is None else self.row + 1)
        contexts, counts = self._counted
        evidence = Evidence(
            np.array([0, len(counts)]), contexts, counts, thesaurus.margins, thesaurus.contexts.relation_of
        )
        rows = weighted_rows(evidence, WEIGHTS[thesaurus.settings.weight], thesaurus.settings.strongest)
        return as_compared(rows, thesaurus.measure, thesaurus.step)

    @unlocked_property
    def _topic(self) -> dict[str, Array]:
        if self.row is not None:
            return _topics(self.thesaurus, np.array([self.row]))
        terms, space = self.thesaurus.terms, self.thesaurus.arrays("space")
        words, counts = self._count(topic_windows(terms))
        levels = topic_levels(words, counts, topic_margins(terms))
        words, levels = words[levels > 0], levels[levels > 0]
        factors = topic_factors(levels, space["scales"][words])
        projected = (space.lazy("basis").take(words) * factors[:, None]).sum(axis=0, keepdims=True)
        return topic_vectors(projected, space["center"], coarsely)

    def shared_with(self, other: "Profile") -> tuple[Array, Array, Array]:
        """Return the shared contexts, and each side's weights for them."""
        places = locate(other.vector.contexts, self.vector.contexts)
        shared = places >= 0
        return self.vector.contexts[shared], self.vector.weights[shared], other.vector.weights[places[shared]]

    def _apart_from(self, other: "Profile") -> int:
        total = 0
        for earlier, later in ((self, other), (other, self)):
            ends, starts = earlier.matches.spans.ends, later.matches.spans.starts
            if len(ends) < len(starts):
                ends = ends[locate(starts, ends + APART) >= 0]
            else:
                ends = starts[locate(ends, starts - APART) >= 0] - APART
            stops = self.thesaurus.index.sentence_bounds(ends)[1]
            total += int(np.count_nonzero(stops > ends + APART))
        return total

    def _topic_cosines(self, others: Values) -> Array:
        own = self._topic
        return cosines_between(own["topics"], others["topics"], own["lengths"] * others["lengths"])

    def similarity(self, other: "Profile") -> "Similarity":
        """Return the rough score of any pair, and its parts."""
        thesaurus, measure = self.thesaurus, self.thesaurus.measure
        shares = measure.shares(*self.shared_with(other)[1:])
        overlap = np.cumsum(shares, dtype=np.float32)[-1:] if len(shares) else np.zeros(1, np.float32)
        norms = measure.norm(self.vector.weights), np.array([measure.norm(other.vector.weights)])
        score = measure.scores(overlap, *norms)
        if not thesaurus.settings.rerank or not len(thesaurus):
            return Similarity(score.item(), score.item())
        cosine, apart = self._topic_cosines(other._topic), self._apart_from(other)
        frequencies = self.frequency, np.array([other.frequency])
        ratio = attractions(np.array([apart]), *frequencies, thesaurus.terms.corpus_words)
        rough = rough_evidence(score, cosine, ratio)["scores"]
        return Similarity(rough.item(), score.item(), cosine.item(), apart, ratio.item())

    def slot_of(self, other: "Profile") -> int | None:
        """Return the other term's place in this one's stored list, if it has one."""
        if self.row is None or other.row is None:
            return None
        return next(iter(np.flatnonzero(self.thesaurus.neighbor_rows[self.row] == other.row).tolist()), None)

    def pair_with(self, other: "Profile", parts: "Similarity", grade: tuple[int, int]) -> Pairs:
        """Return one pair as the ranker reads it."""
        evidence = {"scores": np.array([[parts.score]], np.float32)}
        if parts.topic is not None:
            evidence = rough_evidence(
                *np.array([[[parts.contexts]], [[parts.topic]], [[parts.apart_ratio]]], np.float32)
            )
        evidence |= {"odds": np.array([[grade[0]]]), "meetings": np.array([[grade[1]]])}
        words = self.thesaurus.terms.corpus_words
        return ranker.paired(self._side, other._side, evidence, words, cosines)

    def score(self, other: "Profile") -> float:
        """Return the score that the other term has, or would have, among this one's neighbors."""
        thesaurus = self.thesaurus
        if (slot := self.slot_of(other)) is not None:
            return float(thesaurus.neighbor_scores[self.row, slot])
        if (parts := self.similarity(other)).topic is None:
            return parts.score
        grade = company_of(thesaurus, self.matches, other.matches, sampled=True)[1]
        return float(ranker.rank(self.pair_with(other, parts, grade))[0].item())

    def scan(self, terms: range | Array) -> Array:
        """Return the measure between this term's contexts and those of some rows."""
        vectors, measure = self.thesaurus.vectors, self.thesaurus.measure
        spread, overlaps = np.zeros(vectors.width, np.float32), np.zeros(len(terms), np.float32)
        spread[self.vector.contexts] = self.vector.weights
        chosen = slice(terms.start, terms.stop) if isinstance(terms, range) else terms
        stored = vectors.rows
        for start, stop in blocks(stored.offsets[1:][chosen] - stored.offsets[:-1][chosen], _SCAN_ENTRIES):
            part = terms[start:stop]
            rows = stored.span(part.start, part.stop) if isinstance(part, range) else stored.take(part)
            if len(filled := np.flatnonzero(np.diff(rows.offsets))):
                shares = measure.shares(spread.take(rows.contexts), rows.weights)
                overlaps[start + filled] = np.add.reduceat(shares, rows.offsets[filled])
        return measure.scores(overlaps, measure.norm(self.vector.weights), vectors.norms[chosen])

    def _nested_rows(self, lexicon: Lexicon) -> Array:
        """Return the rows that overlap this term's tokens: "civil" is no neighbor of "civil war"."""
        thesaurus, terms = self.thesaurus, self.thesaurus.terms
        own = self.matches.own_terms
        rows = [np.array(thesaurus.rows_among(own), np.int64)]
        rows += [lexicon.made_of(own) + terms.word_rows] if self.query.pattern else []
        for slots in self.query.phrases:
            if all(slot.layer == self.query.unit for slot in slots):
                rows.append(lexicon.nested_with([slot.terms for slot in slots]) + terms.word_rows)
        return joined(rows)

    def rough_columns(self, rows: Array, overlaps: Array) -> Values:
        """Return the columns of a shortlist for some rows, whose scores from `scan` are given."""
        thesaurus, terms = self.thesaurus, self.thesaurus.terms
        if not thesaurus.settings.rerank:
            return {"rows": rows, "scores": overlaps}
        windows = Windows(APART, len(thesaurus))
        contexts, counts = self._count(windows)
        sides = [windows.number(rows, offset) for offset in (-APART, APART)]
        apart = np.add(*(np.append(counts, 0)[locate(contexts, side)] for side in sides))
        if terms.lexicon and (phrases := rows >= terms.word_rows).any():
            beside = terms.lexicon.count_apart(
                thesaurus.index, thesaurus.settings.unit, self.matches.spans, APART
            )
            apart[phrases] += beside[rows[phrases] - terms.word_rows]
        ratios = attractions(apart, self.frequency, terms.frequencies[rows], terms.corpus_words)
        return {"rows": rows} | rough_evidence(
            overlaps, self._topic_cosines(_topics(thesaurus, rows)), ratios
        )

    def shortlist(self, rows: Array, overlaps: Array, size: int) -> Values:
        """Return the best of the search's candidates by their rough scores, as columns of one row."""
        terms = self.thesaurus.terms
        kept = (rows >= 0) & ~terms.displaced(rows[None, :])[0]
        kept &= ~np.isin(rows, self._nested_rows(terms.lexicon)) if terms.lexicon else True
        columns = self.rough_columns(rows[kept], overlaps[kept])
        return best_columns({key: values[None, :] for key, values in columns.items()}, size)

    def _search(self, count: int) -> Values:
        """Return the shortlist for so many neighbors, by a scan of the thesaurus."""
        thesaurus, settings = self.thesaurus, self.thesaurus.settings
        rows = np.arange(len(thesaurus)) if self.candidates is None else self.candidates
        scores = self.scan(range(len(thesaurus)) if self.candidates is None else rows)
        scores[np.isin(rows, thesaurus.rows_among(self.matches.own_terms))] = 0
        found = best_of(ranking_keys(rows, scores), candidate_count(settings, count))
        return self.shortlist(*found, min(shortlist_size(settings, count), max(len(thesaurus) - 1, 1)))

    @unlocked_property
    def _shortlist(self) -> Values:
        return self._search(self.thesaurus.settings.neighbors)

    @unlocked_property
    def _side(self) -> Side:
        """The term's traits. A sense borrows those of its word, and a term without a row its closest's."""
        thesaurus, traits = self.thesaurus, self.thesaurus.arrays("traits")
        if self.row is not None:
            return Side(traits, np.array([[self.row]]))
        rows = thesaurus.rows_for(self.query)
        text = thesaurus.label(rows[0])[0] if rows else self.query.text
        described = ranker.describe(Described([text], np.array([self.frequency]), self._shortlist["scores"]))
        like = rows[0] if rows else max(self._shortlist["rows"].item(0), 0)
        own = {name: values[:, None] for name, values in described.items()}
        return Side(traits, np.array([[like]]), own, borrowed=not rows or self.matches.kept is not None)

    def ranked(self, count: int) -> Ranked:
        """Return the best neighbors: the stored ones, or else those that the ranker finds now."""
        thesaurus = self.thesaurus
        if not len(thesaurus) or not self.frequency:
            return Ranked(*np.empty((5, 0), np.int32))
        if self.row is not None:
            return Ranked(**{key: column[self.row, :count] for key, column in thesaurus.lists.items()})
        shortlist = self._shortlist if count <= thesaurus.settings.neighbors else self._search(count)
        grades = grades_with(thesaurus, self.matches, shortlist["rows"][0])
        shortlist = shortlist | {key: values[None, :] for key, values in grades.items()}
        pairs = ranker.shortlisted(self._side, shortlist, thesaurus.terms.corpus_words, cosines)
        return Ranked(**{key: rows[0] for key, rows in ranker.best_neighbors(pairs, count).items()})

    def neighbors(self, count: int) -> tuple[Array, Array]:
        """Return the rows and the scores of `ranked`."""
        ranked = self.ranked(count)
        return ranked.rows, ranked.scores


@dataclass(frozen=True)
class Similarity:
    """The rough score by which a pair reaches the shortlist, and its parts."""

    score: float
    contexts: float
    topic: float | None = None
    apart: int | None = None
    apart_ratio: float | None = None


def _topics(thesaurus: Thesaurus, rows: Array) -> dict[str, Array]:
    arrays = thesaurus.arrays("topics")
    return {key: arrays.lazy(key).take(rows) for key in arrays}
