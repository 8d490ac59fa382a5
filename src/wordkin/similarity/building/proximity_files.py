"""Counts and grades how often each term stands near its candidates. See `cooccurrence.proximity`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.cooccurrence.matrix import Counts
from wordkin.cooccurrence.proximity import COUNTS
from wordkin.cooccurrence.proximity_matrix import PROXIMITY_ENTRIES, proximity_counts
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.similarity.building.counting import Block, collect
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.kinds.grades import graded
from wordkin.similarity.terms import Terms
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.receipts import Receipt

_STRETCH_WORDS = 1 << 22
_SAMPLED_USES = 5000  # of a common term. Fewer would blur its contrasts


def sampled_shares(frequencies: Array) -> Array:
    return np.minimum(_SAMPLED_USES / frequencies, 1)


def company_in(text: Text, occurrences: Occurrences, rows: range, terms: Terms, neighbors: Array) -> Counts:
    """Return the `proximity_counts` of a sample of the occurrences of some rows."""
    sample = occurrences.sampled(sampled_shares(terms.frequencies[rows.start : rows.stop]), text.start)
    return proximity_counts(text, sample, terms, neighbors)


def _graded(counts: Array, terms: Terms, rows: Array, others: Array) -> dict[str, Array]:
    """Return the grades of some pairs, from the counts that `company_in` gave."""
    own, theirs = terms.frequencies[rows], terms.frequencies[others]
    return graded(counts / sampled_shares(own)[:, None], own, theirs, terms.corpus_words)


def grade_rows(counted: Counts, first_row: int, terms: Terms, neighbors: Array) -> dict[str, Array]:
    """Return the grades of the neighbors of consecutive rows, whose contexts must ascend."""
    rows, width = len(counted.offsets) - 1, neighbors.shape[1]
    pairs = np.repeat(np.arange(rows) * width, np.diff(counted.offsets)) + counted.contexts // COUNTS
    starts = run_starts(pairs)
    counts = np.zeros((len(starts), COUNTS), np.int64)
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(pairs)))
    counts[owners, counted.contexts % COUNTS] = counted.counts
    own, slots = np.divmod(pairs[starts], width)
    grades = {}
    for key, values in _graded(counts, terms, own + first_row, neighbors[own, slots]).items():
        grades[key] = np.zeros((rows, width), values.dtype)
        grades[key][own, slots] = values
    return grades


@dataclass(frozen=True)
class Neighborhood:
    """A `Counting` of the proximity of each term to its shortlist."""

    terms: StoredFile
    shortlists: RowFiles
    width: int
    per_occurrence: int = PROXIMITY_ENTRIES

    def open(self, folder: Path, rows: range) -> tuple[Terms, Array]:
        return Terms(Arrays(folder, self.terms)), self.shortlists.read(folder, "rows", rows)

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        return company_in(text, occurrences, rows, *self.open(folder, rows))


def grade_block(folder: Path, task: tuple[Block, Neighborhood]) -> Receipt:
    """Write the grades of the shortlists of a block of terms."""
    block, neighborhood = task
    rows = range(block.start, block.stop)
    grades = grade_rows(collect(folder, block), rows.start, *neighborhood.open(folder, rows))
    return Receipt({"grades": write_arrays(folder, "grades", grades, scratch=True)})


def grade_pairs(thesaurus: Thesaurus, rows: Array, others: Array) -> Array:
    """Return the odds and meetings of any pairs, from one pass over the corpus."""
    index, settings, arrays = thesaurus.index, thesaurus.settings, thesaurus.terms.arrays
    # Words that were added since have no rank.
    ranks = thesaurus.terms.ranks(np.arange(len(index.vocabulary(settings.unit))))
    terms = Terms({**arrays, "ranks": ranks})
    keys, places = np.unique(rows.astype(np.int64) << 32 | others, return_inverse=True)
    offsets = keys.searchsorted(np.arange(len(terms) + 1) << 32)
    neighbors = np.full((len(terms), np.diff(offsets).max()), -1, np.int32)
    neighbors[keys >> 32, np.arange(len(keys)) - offsets[keys >> 32]] = keys & 0xFFFFFFFF
    counts = np.zeros((len(keys), COUNTS), np.int64)
    stop = int(thesaurus.scope.stretches(0, index.words)[1][-1])
    shared = index, "", thesaurus.entry.files["terms"], settings.unit, settings.where
    for start in range(0, stop, _STRETCH_WORDS):
        text = Text.read(Stretch(*shared, start, min(start + _STRETCH_WORDS, stop)), terms)
        found = company_in(text, Occurrences.of(text, terms), range(len(terms)), terms, neighbors)
        counts.ravel()[np.repeat(offsets[:-1] * COUNTS, np.diff(found.offsets)) + found.contexts] += (
            found.counts
        )
    grades = _graded(counts, terms, keys >> 32, keys & 0xFFFFFFFF)
    return np.array([grades["odds"], grades["meetings"]])[:, places]
