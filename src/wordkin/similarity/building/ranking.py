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
from wordkin.similarity.building.neighbor_files import compiled_cosines
from wordkin.similarity.building.proximity_files import Neighborhood, grade_block
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.shortlist import shortlist_size
from wordkin.similarity.signals.base import Side
from wordkin.similarity.signals.frequency import is_rare
from wordkin.similarity.stored_lists import LISTS_IN_BLOCK, packed_lists
from wordkin.stopping import checkpoint
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.blas import one_blas_thread

_PAIRS_AT_ONCE = 1 << 15  # their inputs stay in the cache
_PAIRS_IN_TASK = 1 << 19


@dataclass(frozen=True)
class RankTask:
    rows: range
    evidence: tuple[RowFiles, RowFiles]  # the shortlists, and their grades
    traits: StoredFile
    terms: int
    corpus_words: int
    neighbors: int


def _runs(rare: Array, width: int) -> Iterator[slice]:
    """Yield runs of headwords that are all rare, or none."""
    for start, stop in pairwise([*run_starts(rare).tolist(), len(rare)]):
        step = max(1, _PAIRS_AT_ONCE // width) * (3 if rare[start] else 1)
        yield from (slice(first, min(first + step, stop)) for first in range(start, stop, step))


def rank_block(folder: Path, task: RankTask) -> Receipt:
    columns = {
        key: files.read(folder, key, task.rows) for files in task.evidence for key in files.columns(folder)
    }
    traits, heads, parts = Arrays(folder, task.traits), np.array(task.rows), []
    with one_blas_thread():
        for run in _runs(is_rare(traits["count"][heads]), columns["rows"].shape[1]):
            checkpoint()
            part = {key: values[run] for key, values in columns.items()}
            pairs = ranker.shortlisted(
                Side(traits, heads[run, None]), part, task.corpus_words, compiled_cosines
            )
            parts.append(ranker.best_neighbors(pairs, task.neighbors))
    lists = packed_lists(join_arrays(parts), task.terms)
    return Receipt({"neighbors": write_arrays(folder, "neighbors", lists, scratch=True)})


def _width(build: Build) -> int:
    return min(shortlist_size(build.settings, build.settings.neighbors), len(build.terms))


def grade_company(build: Build) -> RowFiles:
    """Return the grades of every pair in the shortlists."""
    neighborhood = Neighborhood(build.files["terms"], build.shortlists, COUNTS * _width(build))
    blocks = build.count(neighborhood, "Counting company", _width(build))
    graded = build.stage("Grading company", grade_block, [(block, neighborhood) for block in blocks])
    return RowFiles.of(build.folder, graded)


def rank(build: Build, grades: RowFiles) -> None:
    terms = len(build.terms)
    step = LISTS_IN_BLOCK * max(_PAIRS_IN_TASK // (LISTS_IN_BLOCK * _width(build)), 1)
    shared = build.files["traits"], terms, build.terms.corpus_words, build.settings.neighbors
    spans = (range(start, min(start + step, terms)) for start in range(0, terms, step))
    tasks = [
        RankTask(rows, (build.shortlists.covering(rows), grades.covering(rows)), *shared) for rows in spans
    ]
    with one_blas_thread():  # once for all local tasks, since setting the limit is slow
        build.keep("neighbors", build.stage("Ranking", rank_block, tasks))
