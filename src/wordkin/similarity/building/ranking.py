"""The task that turns a block of shortlists into the stored lists."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.similarity import ranker
from wordkin.similarity.building.company_files import Neighborhood, grade_rows
from wordkin.similarity.building.counting import Block, collect
from wordkin.similarity.building.neighbor_files import compiled_cosines
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.signals.base import Side
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt
from wordkin.workers.blas import one_blas_thread
from wordkin.workers.pool import checkpoint

_PAIRS_AT_ONCE = 1 << 14  # their inputs stay in the cache


@dataclass(frozen=True)
class RankTask:
    block: Block
    shortlists: Neighborhood
    traits: StoredFile
    neighbors: int


def rank_block(folder: Path, task: RankTask) -> Receipt:
    (terms, rows), start = task.shortlists.open(folder), task.block.start
    shortlists, traits = open_verified(folder, task.shortlists.neighbors), open_verified(folder, task.traits)
    columns = {key: values[start : task.block.stop] for key, values in shortlists.items()}
    columns |= grade_rows(collect(folder, task.block), start, terms, rows)
    heads, step, parts = np.arange(start, task.block.stop), max(1, _PAIRS_AT_ONCE // rows.shape[1]), []
    with one_blas_thread():
        for first in range(0, len(heads), step):
            checkpoint()
            part = {key: values[first : first + step] for key, values in columns.items()}
            head = Side(traits, heads[first : first + step, None])
            pairs = ranker.shortlisted(head, part, terms.corpus_words, compiled_cosines)
            parts.append(ranker.best_neighbors(pairs, task.neighbors))
    return Receipt({"neighbors": write_arrays(folder, "neighbors", join_arrays(parts), scratch=True)})
