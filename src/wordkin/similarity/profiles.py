"""Any TERM as a thesaurus sees it: its stored row, or else a vector made now from its positions."""

from dataclasses import dataclass, replace

import numpy as np

from wordkin.arrays import Array, joined, locate
from wordkin.cooccurrence.contexts import Contexts, Windows
from wordkin.cooccurrence.lexicon import Lexicon
from wordkin.cooccurrence.windows import count_around
from wordkin.matching.matches import Matches
from wordkin.matching.query import Query
from wordkin.similarity import ranker, reranking
from wordkin.similarity.search.vectors import Rows, best_of, blocks, ranking_keys
from wordkin.similarity.signals import coordination
from wordkin.similarity.signals.pairs import Pairs
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.weights import WEIGHTS, Evidence, weighted_rows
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
        """The matches must come from `thesaurus.matches`."""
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
        """All the windows that the recipe looks at. A stored row has its topic already."""
        thesaurus = self.thesaurus
        kinds = [thesaurus.contexts] if isinstance(thesaurus.contexts, Windows) else []
        if thesaurus.settings.rerank:
            kinds.append(Windows(reranking.APART, len(thesaurus)))
            kinds += [reranking.topic_windows(thesaurus.terms)] * (self.row is None)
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
            return thesaurus.rows.span(self.row or 0, 0 if self.row is None else self.row + 1)
        contexts, counts = self._counted
        evidence = Evidence(
            np.array([0, len(counts)]), contexts, counts, thesaurus.margins, thesaurus.contexts.relation_of
        )
        rows = weighted_rows(evidence, WEIGHTS[thesaurus.settings.weight], thesaurus.settings.strongest)
        return Rows(rows.offsets, rows.contexts, thesaurus.measure.prepared(rows.weights))

    @unlocked_property
    def _topic(self) -> dict[str, Array]:
        if self.row is not None:
            return _topics(self.thesaurus, np.array([self.row]))
        terms, space = self.thesaurus.terms, self.thesaurus.arrays("space")
        words, counts = self._count(reranking.topic_windows(terms))
        row = reranking.topic_rows(np.array([0, len(words)]), words, counts, reranking.topic_margins(terms))
        weights = row.weights * space["scales"][row.contexts]
        projected = (space["basis"][row.contexts] * weights[:, None]).sum(axis=0, keepdims=True)
        return reranking.topic_vectors(projected, space["center"])

    def shared_with(self, other: "Profile") -> tuple[Array, Array, Array]:
        """The shared contexts, and each side's weights."""
        places = locate(other.vector.contexts, self.vector.contexts)
        shared = places >= 0
        return self.vector.contexts[shared], self.vector.weights[shared], other.vector.weights[places[shared]]

    def _apart_from(self, other: "Profile") -> int:
        total = 0
        for earlier, later in ((self, other), (other, self)):
            ends, starts = earlier.matches.spans.ends, later.matches.spans.starts
            if len(ends) < len(starts):
                ends = ends[locate(starts, ends + reranking.APART) >= 0]
            else:
                ends = starts[locate(ends, starts - reranking.APART) >= 0] - reranking.APART
            stops = self.thesaurus.index.sentence_bounds(ends)[1]
            total += int(np.count_nonzero(stops > ends + reranking.APART))
        return total

    def similarity(self, other: "Profile") -> "Similarity":
        thesaurus, measure = self.thesaurus, self.thesaurus.measure
        shares = measure.shares(*self.shared_with(other)[1:])
        overlap = np.cumsum(shares, dtype=np.float32)[-1:] if len(shares) else np.zeros(1, np.float32)
        norms = measure.norm(self.vector.weights), np.array([measure.norm(other.vector.weights)])
        score = measure.scores(overlap, *norms)
        if not thesaurus.settings.rerank or not len(thesaurus):
            return Similarity(score.item(), score.item())
        cosine, apart = reranking.topic_cosines(self._topic, other._topic), self._apart_from(other)
        frequencies = self.frequency, np.array([other.frequency])
        pairs = Pairs(score, cosine, np.array([apart]), *frequencies, thesaurus.terms.corpus_words)
        ratio = coordination.measure(pairs).item()
        return Similarity(ranker.score(pairs).item(), score.item(), cosine.item(), apart, ratio)

    def scan(self, terms: range | Array) -> Array:
        """The score of each of some terms, by close contexts alone."""
        vectors, measure = self.thesaurus.vectors, self.thesaurus.measure
        spread, overlaps = np.zeros(vectors.width, np.float32), np.zeros(len(terms), np.float32)
        spread[self.vector.contexts] = self.vector.weights
        whole = (
            vectors.rows.span(terms.start, terms.stop)
            if isinstance(terms, range)
            else vectors.rows.take(terms)
        )
        for start, stop in blocks(np.diff(whole.offsets), _SCAN_ENTRIES):
            rows = whole.span(start, stop)
            if len(filled := np.flatnonzero(np.diff(rows.offsets))):
                shares = measure.shares(spread.take(rows.contexts), rows.weights)
                overlaps[start + filled] = np.add.reduceat(shares, rows.offsets[filled])
        norms = vectors.norms[slice(terms.start, terms.stop) if isinstance(terms, range) else terms]
        return measure.scores(overlaps, measure.norm(self.vector.weights), norms)

    def _phrases_apart(self, lexicon: Lexicon) -> Array:
        """For each row that is a phrase, how often it stands two words from this term."""
        thesaurus, spans = self.thesaurus, self.matches.spans
        index, counts = thesaurus.index, np.zeros(len(thesaurus), np.int64)
        for batch in index.batches(spans.starts, _SCAN_ENTRIES):
            part = spans[batch]
            before, after = part.starts - reranking.APART, part.ends + reranking.APART
            before = before[before >= index.sentence_bounds(part.starts)[0]]
            after = after[after < index.sentence_bounds(part.ends)[1]]
            found = lexicon.touching(index, thesaurus.settings.unit, before, after)
            np.add.at(counts, found + thesaurus.terms.word_rows, 1)
        return counts

    def _nested_rows(self, lexicon: Lexicon) -> Array:
        """The terms that share its very positions: "civil" is no neighbor of "civil war"."""
        thesaurus, terms = self.thesaurus, self.thesaurus.terms
        own = self.matches.own_terms
        rows = [np.array(thesaurus.rows_among(own), np.int64)]
        rows += [lexicon.made_of(own) + terms.word_rows] if self.query.pattern else []
        for slots in self.query.phrases:
            if all(slot.layer == self.query.unit for slot in slots):
                rows.append(lexicon.nested_with([slot.terms for slot in slots]) + terms.word_rows)
        return joined(rows)

    def rerank(self, rows: Array, scores: Array, count: int) -> tuple[Array, Array]:
        """The best of some candidates, by the whole recipe."""
        thesaurus, lexicon = self.thesaurus, self.thesaurus.terms.lexicon
        kept = (rows >= 0) & ~thesaurus.terms.displaced(rows[None, :])[0]
        kept &= ~np.isin(rows, self._nested_rows(lexicon)) if lexicon else True
        rows, scores = rows[kept], scores[kept]
        if thesaurus.settings.rerank:
            windows = Windows(reranking.APART, len(thesaurus))
            contexts, counts = self._count(windows)
            sides = [windows.number(rows, offset) for offset in (-reranking.APART, reranking.APART)]
            apart = np.add(*(np.append(counts, 0)[locate(contexts, side)] for side in sides))
            if lexicon and (rows >= thesaurus.terms.word_rows).any():
                apart += self._phrases_apart(lexicon)[rows]
            frequencies = self.frequency, thesaurus.frequencies[rows]
            cosines = reranking.topic_cosines(self._topic, _topics(thesaurus, rows))
            scores = ranker.score(Pairs(scores, cosines, apart, *frequencies, thesaurus.terms.corpus_words))
        return best_of(ranking_keys(rows, scores), count)

    def neighbors(self, count: int) -> tuple[Array, Array]:
        """Rows and scores, best first. A short list ends in -1 and 0."""
        thesaurus = self.thesaurus
        if self.row is not None:
            return thesaurus.neighbor_rows[self.row, :count], thesaurus.neighbor_scores[self.row, :count]
        if not len(thesaurus):
            return np.empty(0, np.int32), np.empty(0, np.float32)
        rows = np.arange(len(thesaurus)) if self.candidates is None else self.candidates
        scores = self.scan(range(len(thesaurus)) if self.candidates is None else rows)
        scores[np.isin(rows, thesaurus.rows_among(self.matches.own_terms))] = 0
        wanted = reranking.candidate_count(thesaurus.settings, max(count, thesaurus.settings.neighbors))
        return self.rerank(*best_of(ranking_keys(rows, scores), wanted), count)


@dataclass(frozen=True)
class Similarity:
    """A score, and what re-ranking made it from."""

    score: float
    contexts: float
    topic: float | None = None
    apart: int | None = None
    apart_ratio: float | None = None


def _topics(thesaurus: Thesaurus, rows: Array) -> dict[str, Array]:
    return {key: values[rows] for key, values in thesaurus.arrays("topics").items()}
