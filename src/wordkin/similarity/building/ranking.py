"""The stage of a build that turns the shortlists into the stored lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.cooccurrence.proximity import COUNTS
from wordkin.similarity import ranker
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.counting import Block, collect
from wordkin.similarity.building.neighbor_files import compiled_cosines
from wordkin.similarity.building.proximity_files import Neighborhood, grade_rows
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.shortlist import shortlist_size
from wordkin.similarity.signals.base import Side
from wordkin.similarity.signals.frequency import is_rare
from wordkin.stopping import checkpoint
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.blas import one_blas_thread

_PAIRS_AT_ONCE = 1 << 14  # their inputs stay in the cache


@dataclass(frozen=True)
class RankTask:
    block: Block
    shortlists: Neighborhood
    traits: StoredFile
    neighbors: int


def _runs(rare: Array, width: int) -> Iterator[slice]:
    """Yield runs of headwords that are all rare, or none."""
    for start, stop in pairwise([*run_starts(rare).tolist(), len(rare)]):
        step = max(1, _PAIRS_AT_ONCE // width) * (2 if rare[start] else 1)
        yield from (slice(first, min(first + step, stop)) for first in range(start, stop, step))


def rank_block(folder: Path, task: RankTask) -> Receipt:
    (terms, rows), start = task.shortlists.open(folder), task.block.start
    shortlists, traits = open_verified(folder, task.shortlists.neighbors), open_verified(folder, task.traits)
    columns = {key: values[start : task.block.stop] for key, values in shortlists.items()}
    columns |= grade_rows(collect(folder, task.block), start, terms, rows)
    heads, parts = np.arange(start, task.block.stop), []
    with one_blas_thread():
        for run in _runs(is_rare(traits["count"][heads]), rows.shape[1]):
            checkpoint()
            part = {key: values[run] for key, values in columns.items()}
            pairs = ranker.shortlisted(
                Side(traits, heads[run, None]), part, terms.corpus_words, compiled_cosines
            )
            parts.append(ranker.best_neighbors(pairs, task.neighbors))
    return Receipt({"neighbors": write_arrays(folder, "neighbors", join_arrays(parts), scratch=True)})


def rank(build: Build) -> None:
    size = min(shortlist_size(build.settings, build.settings.neighbors), len(build.terms))
    build.shortlists = build.files["neighbors"]
    shortlists = Neighborhood(build.files["terms"], build.shortlists, COUNTS * size)
    blocks = build.count(shortlists, "Counting company", 2 * size)
    tasks = [RankTask(block, shortlists, build.files["traits"], build.settings.neighbors) for block in blocks]
    build.keep("neighbors", build.stage("Ranking", rank_block, tasks))
