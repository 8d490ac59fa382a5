"""The tasks that count and grade the company that each term keeps with its neighbors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, offsets_of, read_only, run_starts
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.proximity import CLOSEST, COUNTS, FAR, FUNCTION_WORDS, NEAR
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.similarity.building.company_kernels import count_company
from wordkin.similarity.building.counting import Block, Counts, collect
from wordkin.similarity.kinds.grades import graded
from wordkin.similarity.terms import Terms
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt

_STRETCH_WORDS = 1 << 22
_PER_OCCURRENCE = 8 * (FAR + 2 * MOST_WORDS + 1)
# A word as common as "the" is looked at in one place of 16, which is plenty.
_THINNED_SHARE, _THINNED_COUNT, _THINNING = 0.002, 20_000, 16


def _thinned_rows(terms: Terms) -> int:
    least = max(_THINNED_SHARE * terms.corpus_words, _THINNED_COUNT)
    return int(np.count_nonzero(terms.frequencies[: terms.word_rows] > least))


def _thinned(occurrences: Occurrences, rows: int, origin: int) -> Occurrences:
    """With a share of the occurrences of the first `rows`, by their places in the corpus."""
    offsets, positions, extents = occurrences
    border = offsets[rows]
    kept = np.flatnonzero(positions[:border] % np.uint32(_THINNING) == -origin % _THINNING)
    lengths = np.append(np.diff(kept.searchsorted(offsets[: rows + 1])), np.diff(offsets[rows:]))
    return Occurrences(offsets_of(lengths), np.append(positions[kept], positions[border:]), extents)


def _openers(terms: Terms) -> tuple[Array, Array]:
    """For each row that is a phrase, the rows of the words that may open it."""
    keys = np.empty(0, np.int64)
    if lexicon := terms.lexicon:
        firsts = np.minimum(terms.ranks(lexicon.readings[:, 0]), len(terms))
        keys = distinct(lexicon.owners.astype(np.int64) + terms.word_rows << 32 | firsts)
    return offsets_of(np.bincount(keys >> 32, minlength=len(terms))).astype(np.int32), keys.astype(np.int32)


def company_in(text: Text, occurrences: Occurrences, rows: range, terms: Terms, neighbors: Array) -> Counts:
    """A row for each of `rows`. A context is a neighbor's slot times four, plus the number of a count."""
    if thinned := min(max(_thinned_rows(terms) - rows.start, 0), len(rows)):
        occurrences = _thinned(occurrences, thinned, text.start)
    most = np.minimum(np.diff(occurrences.offsets) * _PER_OCCURRENCE, COUNTS * neighbors.shape[1]).sum() + 1
    found = np.zeros(len(rows) + 1, np.int64), np.empty(most, np.uint32), np.empty(most, np.uint32)
    count_company(
        text.words,
        (text.phrase_index, text.phrases.starts, text.phrases.ends, text.phrases.phrases),
        tuple(occurrences),
        (read_only(neighbors[rows.start : rows.stop]), _openers(terms)),
        (CLOSEST, NEAR, FAR, FUNCTION_WORDS, MOST_WORDS),
        (np.zeros(len(terms) + 1, np.uint16), np.zeros((neighbors.shape[1] + 1, COUNTS), np.uint32)),
        found,
    )
    found[2][: found[0][thinned]] *= _THINNING
    return Counts(*found).span(0, len(rows))


def grade_rows(counted: Counts, first_row: int, terms: Terms, neighbors: Array) -> dict[str, Array]:
    """The grades of the neighbors of consecutive rows. Their contexts must ascend."""
    rows, width = len(counted.offsets) - 1, neighbors.shape[1]
    pairs = np.repeat(np.arange(rows) * width, np.diff(counted.offsets)) + counted.contexts // COUNTS
    starts = run_starts(pairs)
    counts = np.zeros((len(starts), COUNTS), np.int64)
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(pairs)))
    counts[owners, counted.contexts % COUNTS] = counted.counts
    own, slots = np.divmod(pairs[starts], width)
    frequencies = terms.frequencies[own + first_row], terms.frequencies[neighbors[own + first_row, slots]]
    grades = {}
    for key, values in graded(counts, *frequencies, terms.corpus_words).items():
        grades[key] = np.zeros((rows, width), values.dtype)
        grades[key][own, slots] = values
    return grades


@dataclass(frozen=True)
class Neighborhood:
    """Counts the company of the stored neighbors."""

    terms: StoredFile
    neighbors: StoredFile
    width: int
    per_occurrence: int = _PER_OCCURRENCE

    def open(self, folder: Path) -> tuple[Terms, Array]:
        return Terms(open_verified(folder, self.terms)), open_verified(folder, self.neighbors)["rows"]

    def count(self, folder: Path, text: Text, occurrences: Occurrences, rows: range) -> Counts:
        return company_in(text, occurrences, rows, *self.open(folder))


def grade_block(folder: Path, task: tuple[Block, Neighborhood]) -> Receipt:
    grades = grade_rows(collect(folder, task[0]), task[0].start, *task[1].open(folder))
    return Receipt({"company": write_arrays(folder, "company", grades, scratch=True)})


def grade_pairs(thesaurus: Thesaurus, rows: Array, others: Array) -> Array:
    """The odds and meetings of any pairs, in one pass and without files: for a thesaurus that lacks them."""
    index, settings, arrays = thesaurus.index, thesaurus.settings, thesaurus.terms.arrays
    # Words that were added since have no rank.
    ranks = thesaurus.terms.ranks(np.arange(len(index.vocabulary(settings.unit))))
    terms = Terms({**arrays, "ranks": ranks})
    keys, places = np.unique(rows.astype(np.int64) << 32 | others, return_inverse=True)
    offsets = keys.searchsorted(np.arange(len(terms) + 1) << 32)
    neighbors = np.full((len(terms), np.diff(offsets).max()), -1, np.int32)
    neighbors[keys >> 32, np.arange(len(keys)) - offsets[keys >> 32]] = keys & 0xFFFFFFFF
    counts = np.zeros((len(keys), COUNTS), np.int64)
    stop = int(index.documents.starts[np.flatnonzero(thesaurus.scope.chosen)[-1] + 1])
    shared = index, "", thesaurus.entry.files["terms"], settings.unit, settings.where
    for start in range(0, stop, _STRETCH_WORDS):
        text = Text.read(Stretch(*shared, start, min(start + _STRETCH_WORDS, stop)), terms)
        found = company_in(text, Occurrences.of(text, terms), range(len(terms)), terms, neighbors)
        counts.ravel()[np.repeat(offsets[:-1] * COUNTS, np.diff(found.offsets)) + found.contexts] += (
            found.counts
        )
    frequencies = terms.frequencies[keys >> 32], terms.frequencies[keys & 0xFFFFFFFF]
    grades = graded(counts, *frequencies, terms.corpus_words)
    return np.array([grades["odds"], grades["meetings"]])[:, places]
