"""The terms that a pretrained encoder finds closest to a word that the corpus lacks."""

import numpy as np

from wordkin.arrays import Array
from wordkin.matching.query import quote_term
from wordkin.similarity import ranker
from wordkin.similarity.encoding import stored_encoder
from wordkin.similarity.search.vectors import best_of, ranking_keys
from wordkin.similarity.signals.base import Described, Pairs, Side
from wordkin.similarity.stored_lists import Ranked
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import cosines, cosines_between, topic_vectors

CANDIDATES = 100


def closest_pairs(thesaurus: Thesaurus, text: str, vector: Array, length: Array, count: int) -> Pairs:
    """Return a text's pairs with the terms whose embeddings are closest to a vector of bytes."""
    traits = thesaurus.arrays("traits")
    closeness = cosines_between(vector, traits["embeddings"], length * traits["embedding lengths"])
    closeness[thesaurus.rows_of(quote_term(text))] = 0
    rows, closeness = best_of(ranking_keys(np.arange(len(thesaurus)), closeness)[None, :], count)
    described = ranker.describe(Described([text], np.ones(1), np.zeros((1, 1))))
    head = Side(traits, rows[:, :1], {name: values[:, None] for name, values in described.items()}, True)
    # A word without uses is never seen in parallel with another, so it is no contrast.
    grades = {"odds": np.full_like(rows, -127), "meetings": np.zeros_like(rows)}
    evidence = {"rows": rows, "encoder": closeness} | grades
    return Pairs(head, Side(traits, np.maximum(rows, 0)), evidence, thesaurus.terms.corpus_words, cosines)


def proposals(thesaurus: Thesaurus, text: str, count: int) -> Ranked:
    """Return at least `count` terms for a text, ranked by the thesaurus's encoder and by their spelling."""
    encoder = stored_encoder(thesaurus.settings.model, thesaurus.entry.facts["model_revision"])
    own = topic_vectors(encoder.encode([text]), thesaurus.arrays("traits")["embedding center"])
    count = max(count, CANDIDATES)
    pairs = closest_pairs(thesaurus, text, own["topics"], own["lengths"], count)
    return Ranked(**{key: rows[0] for key, rows in ranker.best_neighbors(pairs, count).items()})
