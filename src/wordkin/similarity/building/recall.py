"""How many of the exact search's neighbors a thesaurus has."""

import dataclasses
from collections.abc import Callable

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity.profiles import Profile
from wordkin.similarity.search.join import join
from wordkin.similarity.search.tiles import make_tile
from wordkin.similarity.search.vectors import sample_of
from wordkin.similarity.shortlist import candidate_count, shortlist_size
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.workers.pool import map_threads

_ROUNDING = 1e-5  # the search and a query add up in different orders


def measure_recall(
    thesaurus: Thesaurus, threads: int, lists_of: Callable[[Array], Array] | None = None
) -> tuple[float | None, int]:
    """Return the recall on a fixed random sample of the terms, and the size of that sample.

    A stored neighbor counts if the exact search's shortlist has it, or it ties with the last of that list.
    A build, which has yet to store its neighbors, gives the `lists_of` some ascending rows.
    """
    if not len(thesaurus):
        return None, 0
    vectors, sample = dataclasses.replace(thesaurus.vectors, canonical=None), sample_of(len(thesaurus))
    settings, lists = thesaurus.settings, lists_of(sample) if lists_of else thesaurus.neighbor_rows[sample]
    count, size = (function(settings, settings.neighbors) for function in (candidate_count, shortlist_size))
    measure = thesaurus.measure
    exact = join(vectors, sample, lambda tile: make_tile(vectors, tile, measure), measure, count)

    def found_and_wanted(at: int) -> tuple[int, int]:
        profile, stored = Profile.of_row(thesaurus, sample.item(at)), lists[at]
        best = profile.shortlist(exact.terms[at], exact.scores[at], size)
        listed, wanted = stored[stored >= 0], min(int(np.count_nonzero(best["scores"])), len(stored))
        others = listed[~np.isin(listed, best["rows"])]
        scores = profile.shortlist(others, profile.scan(others), size)["scores"]
        tied = np.count_nonzero((scores > 0) & np.isclose(scores, best["scores"][0, -1], _ROUNDING, 0))
        return min(len(listed) - len(others) + int(tied), wanted), wanted

    found, wanted = np.sum(list(map_threads(found_and_wanted, range(len(sample)), threads)), axis=0).tolist()
    return found / wanted if wanted else None, len(sample)
