"""Classifies a pair by its proximity and spelling: its kind, and its chance of being a contrast."""

import math
from collections.abc import Iterator

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.cooccurrence.proximity import COUNTS, count_companies, count_company
from wordkin.matching.matches import Matches
from wordkin.options.similarity import KINDS
from wordkin.similarity.kinds.grades import ODDS_STEP, graded
from wordkin.similarity.kinds.spelling import Signs, may_be_related, plainly_unrelated
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.stopping import checkpoint
from wordkin.structs import struct

# Terms of the log-odds of a contrast, and the log-odds above which a neighbor is of that kind.
_BASE_ODDS, _PREFIX_WEIGHT, _ENDING_WEIGHT, _BEGINNING_WEIGHT = -0.65, 2.2, 1.8, -1.2
_LEAST_ODDS = 0.5
_OFTEN_MEETING = 25
_SAMPLED_SPANS = 10_000
_PAIRS_ONE_BY_ONE = 1000  # for more, one pass over the corpus is quicker
_PAIRS_AT_ONCE = 1 << 15

Grade = tuple[int, int]  # odds and meetings


@struct
class Verdict:
    kind: str
    contrast: float


def judge(thesaurus: Thesaurus, first: str, second: str, grade: Grade, defined: bool = True) -> Verdict:
    """Return the kind of a pair. `defined=False` skips the look-up among the text's abbreviations."""
    habits = thesaurus.habits
    if defined and thesaurus.abbreviations.between(first, second):
        return Verdict("abbreviation", 0.0)
    kind, signs = None, Signs()
    if not plainly_unrelated(first, second):
        kind, signs = habits.kind_of(first, second, grade[1] >= _OFTEN_MEETING), habits.signs(first, second)
    odds = _BASE_ODDS + grade[0] * ODDS_STEP + _BEGINNING_WEIGHT * signs.beginning
    odds += _PREFIX_WEIGHT * signs.prefix + _ENDING_WEIGHT * signs.ending
    return Verdict(
        kind or ("contrast" if odds > _LEAST_ODDS else "similar"),
        round(1 / (1 + math.exp(-odds)), 3),
    )


def company_of(
    thesaurus: Thesaurus, first: Matches, second: Matches, sampled: bool = False
) -> tuple[Array, Grade]:
    """Return the counts of a `Company` and their grade. A `sampled` count is an estimate."""
    few, many = sorted((first.spans, second.spans), key=len)
    step = 1 + len(few) // _SAMPLED_SPANS if sampled else 1
    counts = step * count_company(thesaurus.index, thesaurus.ranks_at, few[::step], many)
    sizes, terms = (np.array([len(few)]), np.array([len(many)])), thesaurus.terms
    grades = graded(counts[None, :], *sizes, terms.corpus_words)
    return counts, (grades["odds"].item(), grades["meetings"].item())


def grades_with(thesaurus: Thesaurus, term: Matches, rows: Array) -> dict[str, Array]:
    """Return the grades of a term's company with each of some rows, from a sample of its uses."""
    step, terms = 1 + len(term.spans) // _SAMPLED_SPANS, thesaurus.terms
    counts, words = np.zeros((len(rows), COUNTS), np.int64), (rows >= 0) & (rows < terms.word_rows)
    counts[words] = step * count_companies(
        thesaurus.index, thesaurus.ranks_at, term.spans[::step], rows[words]
    )
    for at in np.flatnonzero(rows >= terms.word_rows).tolist():
        counts[at] = company_of(thesaurus, term, thesaurus.matches_of_row(rows.item(at)), sampled=True)[0]
    return graded(counts, np.array(len(term.spans)), terms.frequencies[rows], terms.corpus_words)


def _slots(thesaurus: Thesaurus, rows: Array, others: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the pairs whose second term is a stored neighbor of the first, and its slot there."""
    step = max(1, 100 * _PAIRS_AT_ONCE // thesaurus.neighbor_rows.shape[1])
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        heads, places = np.unique(rows[part], return_inverse=True)
        pairs, slots = np.nonzero(thesaurus.neighbor_rows[heads][places] == others[part, None])
        yield pairs + start, slots


def _grades(thesaurus: Thesaurus, rows: Array, others: Array) -> Array:
    """Return a row of odds and a row of meetings, with an entry for each pair."""
    grades, missing = np.zeros((2, len(rows)), np.int64), np.ones(len(rows), bool)
    stored = thesaurus.lists
    for pairs, slots in _slots(thesaurus, rows, others):
        grades[:, pairs] = stored["odds"][rows[pairs], slots], stored["meetings"][rows[pairs], slots]
        missing[pairs] = False
    if np.count_nonzero(missing) > _PAIRS_ONE_BY_ONE:
        from wordkin.similarity.building.proximity_files import grade_pairs

        grades[:, missing] = grade_pairs(thesaurus, rows[missing], others[missing])
        return grades
    for pair in np.flatnonzero(missing).tolist():
        both = thesaurus.matches_of_row(rows.item(pair)), thesaurus.matches_of_row(others.item(pair))
        grades[:, pair] = company_of(thesaurus, *both, sampled=True)[1]
    return grades


def kinds_of(thesaurus: Thesaurus, rows: Array, neighbor_rows: Array) -> Array:
    """Return the index in `KINDS` of each pair of rows. Stored neighbors are quickest."""
    if not len(rows):
        return np.empty(0, np.uint8)
    grades, used = _grades(thesaurus, rows, neighbor_rows), distinct(np.append(rows, neighbor_rows))
    contrasting = _BASE_ODDS + grades[0] * ODDS_STEP > _LEAST_ODDS
    kinds = np.where(contrasting, KINDS.index("contrast"), KINDS.index("similar")).astype(np.uint8)
    texts, places = (
        thesaurus.texts(used),
        np.array([used.searchsorted(rows), used.searchsorted(neighbor_rows)]),
    )
    abbreviated = set(thesaurus.abbreviations.terms.strings.tolist())
    abbreviating = np.array([text in abbreviated for text in texts])[places].all(axis=0)
    related = np.flatnonzero(may_be_related(texts, *places) | abbreviating)
    for start in range(0, len(related), _PAIRS_AT_ONCE):
        checkpoint()
        part = related[start : start + _PAIRS_AT_ONCE]
        columns = np.vstack([places[:, part], grades[:, part], abbreviating[part]])
        kinds[part] = [
            KINDS.index(judge(thesaurus, texts[one], texts[other], (odds, meetings), defined).kind)
            for one, other, odds, meetings, defined in columns.T.tolist()
        ]
    return kinds
