"""How many of the exact search's neighbors a stored thesaurus has."""

import dataclasses

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.profiles import Profile
from wordkin.similarity.reranking import candidate_count
from wordkin.similarity.search.join import join, make_tile
from wordkin.similarity.search.vectors import recall_of, sample_of
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import verify_once
from wordkin.workers.pool import map_threads

_DEPTH = 100


def measure_recall(thesaurus: Thesaurus, threads: int) -> tuple[float | None, int]:
    """The recall of the top 100 on a fixed random sample of the terms, and the size of that sample."""
    if not len(thesaurus):
        return None, 0
    verify_once(thesaurus.index.folder, thesaurus.entry.files["vectors"])
    vectors, sample = dataclasses.replace(thesaurus.vectors, canonical=None), sample_of(len(thesaurus))
    count = candidate_count(thesaurus.settings, thesaurus.settings.neighbors)
    exact = join(vectors, sample, lambda tile: make_tile(vectors, tile), thesaurus.measure, count)
    stored = thesaurus.neighbor_scores[sample, :_DEPTH]

    def exact_scores(at: int) -> Array:
        profile = Profile.of_row(thesaurus, sample.item(at))
        return profile.rerank(exact.terms[at], exact.scores[at], stored.shape[1])[1]

    return recall_of(stored, np.array(list(map_threads(exact_scores, range(len(sample)), threads)))), len(
        sample
    )
