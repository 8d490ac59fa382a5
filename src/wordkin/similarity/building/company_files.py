"""The tasks that count and grade the company that each term keeps with its neighbors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, read_only, run_starts
from wordkin.similarity.building.company_kernels import count_company
from wordkin.similarity.building.count_kernels import group_positions
from wordkin.similarity.building.counting import Block, Counts, Stretch, Text, collect, write_counts
from wordkin.similarity.contexts import UNRANKED
from wordkin.similarity.kinds.company import CLOSEST, COUNTS, FAR, FUNCTION_WORDS, NEAR, graded
from wordkin.similarity.phrasing.sequences import MOST_WORDS
from wordkin.similarity.terms import Terms
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import StoredFile, open_verified, write_arrays
from wordkin.storage.receipts import Receipt

_STRETCH_WORDS = 1 << 22
_MARGIN = FAR + 2 * MOST_WORDS + 1
# A word as common as "the" is looked at in one place of 16, which is plenty.
_THINNED_SHARE, _THINNED_COUNT, _THINNING = 0.002, 20_000, 16


def _thinned_rows(terms: Terms) -> int:
    least = max(_THINNED_SHARE * terms.corpus_words, _THINNED_COUNT)
    return int(np.count_nonzero(terms.frequencies[: terms.word_rows] > least))


def _padded(values: Array, filler: int) -> Array:
    return np.pad(values, _MARGIN, constant_values=filler)


def _running_count(positions: Array, size: int) -> Array:
    """For each position below `size`, how many of some ascending positions are no greater."""
    return np.repeat(
        np.arange(len(positions) + 1, dtype=np.int32), np.diff(positions, prepend=0, append=size)
    )


def company_in(stretch: Stretch, terms: Terms, neighbors: Array) -> Counts:
    """A row for each term. A context is a neighbor's slot times four, plus the number of a count."""
    text, thinned = Text.read(stretch, terms, _MARGIN), _thinned_rows(terms)
    wanted, looked_at = text.wanted & (text.ranks >= thinned), slice(-text.start % _THINNING, None, _THINNING)
    wanted[looked_at] = text.wanted[looked_at]
    ranks = _padded(np.where(text.ranks == UNRANKED, -1, text.ranks), -1)
    rows = _padded(np.where(text.chosen, np.minimum(text.ranks, len(terms)), len(terms)), len(terms))
    phrases = text.phrases[np.argsort(text.phrases.starts, kind="stable")]
    starts, ends = phrases.starts + _MARGIN, phrases.ends + _MARGIN
    wanted = np.append(_padded(wanted, False), text.owns(phrases.starts))
    offsets, positions = np.zeros(len(terms) + 2, np.int64), np.empty(np.count_nonzero(wanted), np.uint32)
    group_positions(np.append(rows, phrases.phrases.astype(np.int32)), wanted, offsets, positions)
    of_phrases = positions[offsets[terms.word_rows] :]
    of_phrases[:] = starts[of_phrases - len(rows)]
    extents = np.zeros(len(terms), np.int64)
    extents[phrases.phrases] = ends - starts
    openers = distinct(phrases.phrases << 32 | rows[starts])
    room = np.minimum(np.diff(offsets[:-1]) * 8 * _MARGIN, COUNTS * neighbors.shape[1]).sum() + 1
    found = np.zeros(len(terms) + 1, np.int64), np.empty(room, np.uint32), np.empty(room, np.uint32)
    count_company(
        (ranks, rows, _running_count(text.sentences + _MARGIN, len(rows))),
        (_running_count(starts + 1, len(rows)), ends, phrases.phrases),
        (offsets[:-1], positions, extents),
        (
            neighbors,
            (
                openers.searchsorted(np.arange(len(terms) + 1) << 32).astype(np.int32),
                openers.astype(np.int32),
            ),
        ),
        (CLOSEST, NEAR, FAR, FUNCTION_WORDS, MOST_WORDS),
        found,
    )
    found[2][: found[0][thinned]] *= _THINNING
    return Counts(*found).span(0, len(terms))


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
    for key, values in graded(counts, *frequencies, terms.corpus_words, terms.recipe).items():
        grades[key] = np.zeros((rows, width), values.dtype)
        grades[key][own, slots] = values
    return grades


@dataclass(frozen=True)
class Neighborhood:
    terms: StoredFile
    neighbors: StoredFile

    def open(self, folder: Path) -> tuple[Terms, Array]:
        return Terms(open_verified(folder, self.terms)), open_verified(folder, self.neighbors)["rows"]


def count_company_stretch(folder: Path, task: tuple[Stretch, Neighborhood]) -> Receipt:
    return write_counts(folder, company_in(task[0], *task[1].open(folder)))


def grade_block(folder: Path, task: tuple[Block, Neighborhood]) -> Receipt:
    grades = grade_rows(collect(folder, task[0]), task[0].start, *task[1].open(folder))
    return Receipt({"company": write_arrays(folder, "company", grades, scratch=True)})


def grade_pairs(thesaurus: Thesaurus, rows: Array, others: Array) -> Array:
    """The odds and meetings of any pairs, in one pass and without files: for a thesaurus that lacks them."""
    index, settings, arrays = thesaurus.index, thesaurus.settings, thesaurus.terms.arrays
    # Words that were added since have no rank.
    ranks = thesaurus.terms.ranks(np.arange(len(index.vocabulary(settings.unit))))
    terms = Terms({**arrays, "ranks": ranks}, thesaurus.terms.recipe)
    keys, places = np.unique(rows.astype(np.int64) << 32 | others, return_inverse=True)
    offsets = keys.searchsorted(np.arange(len(terms) + 1) << 32)
    neighbors = np.full((len(terms), np.diff(offsets).max()), -1, np.int32)
    neighbors[keys >> 32, np.arange(len(keys)) - offsets[keys >> 32]] = keys & 0xFFFFFFFF
    counts = np.zeros((len(keys), COUNTS), np.int64)
    stop = int(index.documents.starts[np.flatnonzero(thesaurus.scope.chosen)[-1] + 1])
    shared = index, "", thesaurus.entry.files["terms"], settings.unit, settings.where
    for start in range(0, stop, _STRETCH_WORDS):
        found = company_in(
            Stretch(*shared, start, min(start + _STRETCH_WORDS, stop)), terms, read_only(neighbors)
        )
        counts.ravel()[np.repeat(offsets[:-1] * COUNTS, np.diff(found.offsets)) + found.contexts] += (
            found.counts
        )
    frequencies = terms.frequencies[keys >> 32], terms.frequencies[keys & 0xFFFFFFFF]
    grades = graded(counts, *frequencies, terms.corpus_words, terms.recipe)
    return np.array([grades["odds"], grades["meetings"]])[:, places]
