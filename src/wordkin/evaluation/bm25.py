"""Ranks the documents of an index as Lucene does: BM25, with synonym rules applied to the query."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, reduce

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate, tally
from wordkin.lookup.index import Index
from wordkin.lookup.words import split_terms
from wordkin.matching.lemmas import read_word
from wordkin.matching.postings import count_within, positions_of

K1, B = 1.2, 0.75
_EXACT_LENGTHS, _LENGTH_BITS = 24, 4

Words = tuple[str, ...]  # a word or a phrase
Rules = Mapping[Words, Iterable[Words]]  # the synonyms that a query gains for each
Clause = tuple[Words, ...]  # a part of a query, then its synonyms


def _as_stored(lengths: Array) -> Array:
    """Round document lengths down as Lucene does, which keeps each in one byte."""
    excess = np.maximum(lengths - _EXACT_LENGTHS, 0)
    dropped = np.maximum(np.frexp(excess)[1] - _LENGTH_BITS, 0)
    return lengths - excess + (excess >> dropped << dropped)


def clauses(query: Words, rules: Rules) -> Iterator[Clause]:
    """Cut a query into parts, each with its synonyms. At each word the longest rule applies."""
    start = 0
    while start < len(query):
        runs = (query[start:stop] for stop in range(len(query), start + 1, -1))
        part = next((run for run in runs if run in rules), query[start : start + 1])
        yield part, *rules.get(part, ())
        start += len(part)


class Searcher:
    """A BM25 searcher over an index. Lemmas, as `unit`, stand in for a stemmer. Stop words are ignored."""

    def __init__(self, index: Index, unit: str, stop_words: Collection[str]) -> None:
        self._index, self._unit, self._stop_words = index, unit, stop_words
        starts, forms = index.documents.starts.astype(np.int64), index.vocabulary("form")
        stopped = joined([forms.find(word) for word in stop_words]).tolist()
        lengths = np.diff(starts) - count_within(index, "form", stopped, starts[:-1], starts[1:])
        self._documents = max(int(np.count_nonzero(lengths)), 1)
        self._norms = K1 * (1 - B + B * _as_stored(lengths) * self._documents / max(int(lengths.sum()), 1))
        self._word = cache(lambda word: read_word(index, word, unit))
        self._postings = cache(self._count)

    def analyze(self, text: str) -> Words:
        """Return the terms of a query or of one side of a rule."""
        words = split_terms(text, self._index.options)
        return tuple(word if word.lower() in self._stop_words else self._word(word).name for word in words)

    def _positions(self, word: str) -> Array:
        index, slots = self._index, [] if word.lower() in self._stop_words else self._word(word).slots
        return distinct(
            joined([positions_of(index, slot.layer, slot.terms, 0, index.words) for slot in slots])
        )

    def _count(self, words: Words) -> tuple[Array, Array]:
        """Return the documents that hold a word or a phrase, and how often each does."""
        shifted = (self._positions(word) - offset for offset, word in enumerate(words))
        starts = reduce(lambda found, more: found[locate(more, found) >= 0], shifted)
        first, last = (self._index.documents.containing(starts + step) for step in (0, len(words) - 1))
        return tally(first[first == last])

    def _idf(self, word: Words) -> float:
        holding = len(self._postings(word)[0])
        return float(np.log1p((self._documents - holding + 0.5) / (holding + 0.5)))

    def _add(self, scores: Array, alternatives: Clause, idf: float) -> None:
        """Add the score of some words or phrases that count as one term."""
        found, counts = map(np.concatenate, zip(*map(self._postings, alternatives), strict=True))
        documents, places = np.unique(found, return_inverse=True)
        frequencies = np.bincount(places, counts)
        scores[documents] += idf * frequencies / (frequencies + self._norms[documents])

    def scores(self, query: Words, rules: Rules) -> Array:
        """Return each document's score."""
        scores = np.zeros(len(self._norms))
        for clause in clauses(query, rules):
            if all(len(words) == 1 for words in clause):  # Lucene's SynonymQuery
                self._add(scores, clause, min(map(self._idf, clause)))
                continue
            for words in clause:  # beside a phrase, each alternative is a query of its own
                self._add(scores, (words,), sum(self._idf((word,)) for word in words))
        return scores

    def search(self, query: Words, rules: Rules, count: int) -> list[str]:
        """Return the ids of the matching documents that score best. Among equals the earlier comes first."""
        scores = self.scores(query, rules).astype(np.float32)  # so that the order of a sum breaks no tie
        found = np.flatnonzero(scores)
        if len(found) > count:
            found = found[scores[found] >= np.partition(scores[found], -count)[-count]]
        best = found[np.argsort(-scores[found], kind="stable")[:count]]
        return list(map(self._index.documents.id, best.tolist()))
