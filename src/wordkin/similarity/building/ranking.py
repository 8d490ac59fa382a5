"""The stage of a build that turns the shortlists into the stored lists."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.cooccurrence.proximity import COUNTS
from wordkin.similarity import ranker
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.neighbor_files import compiled_cosines
from wordkin.similarity.building.proximity_files import Neighborhood, grade_block
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.shortlist import shortlist_size
from wordkin.similarity.signals.base import Side
from wordkin.similarity.stored_lists import LISTS_IN_BLOCK, packed_lists
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.blas import one_blas_thread

_PAIRS_IN_TASK = 1 << 19


@dataclass(frozen=True)
class RankTask:
    rows: range
    evidence: tuple[RowFiles, RowFiles]  # the shortlists, and their grades
    traits: StoredFile
    terms: int
    corpus_words: int
    neighbors: int


def rank_block(folder: Path, task: RankTask) -> Receipt:
    columns = {
        key: files.read(folder, key, task.rows) for files in task.evidence for key in files.columns(folder)
    }
    heads = Side(Arrays(folder, task.traits), np.array(task.rows)[:, None])
    with one_blas_thread():
        pairs = ranker.shortlisted(heads, columns, task.corpus_words, compiled_cosines)
        lists = packed_lists(ranker.best_neighbors(pairs, task.neighbors), task.terms)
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
