"""Finds multiword terms: n-grams whose words stick together, and that also come and go as a whole.

No word list is used. N-grams are first counted in a table of hashes, so that only the frequent ones are
ever listed, and a long corpus is sampled.
"""

import re

import numpy as np

from wordkin.arrays import Array, joined, locate, run_starts, tally
from wordkin.cooccurrence.lexicon import LEAST_COUNT
from wordkin.cooccurrence.ngrams import (
    MOST_WORDS,
    KeyFilter,
    NgramCounts,
    count_ngrams,
    grouping_order,
    keys_of,
    run_sums,
    widths_of,
)
from wordkin.cooccurrence.tokens import TokenReader, passage_starts, piece_terms
from wordkin.lookup.annotations import without_markup
from wordkin.lookup.index import Index
from wordkin.matching.where import Selection
from wordkin.similarity.phrasing.candidate_kernels import list_candidates, tally_keys
from wordkin.stopping import checkpoint
from wordkin.structs import struct
from wordkin.workers.pool import map_threads

_LONGEST_RUN = MOST_WORDS + 1  # a longer run shows that a shorter one is only a part
_SAMPLE_WORDS = 1 << 18  # fixed, so that no result depends on the budget
_MOST_SAMPLES = 80
_SURVEY_SAMPLES = 8
_NGRAMS_HELD = 1 << 21
_TABLE_BITS = 24
_PASSAGE_BITS = 10
MOST_PHRASES = 15_000
_WORDS_PER_PHRASE = 8  # of the vocabulary. More would crowd the lists of neighbors, and slow their search
_LEAST_STRENGTH = 0.33
_FUNCTION_SHARE = 0.002
_COMMON_SHARE = 0.0005
_PARTNER_DICE = 0.3
_COORDINATOR_SHARE = 0.1
_JOINING_GAP = re.compile(r"[ \r\xa0]*|[-.\u2010\u2011]")
# Numbers make no terms, and a query would read the marks as syntax.
_UNFIT = re.compile(r'[\d\s|*\\"\[(<]')


def memory_for(words: int, threads: int) -> int:
    """Return the bytes needed for the table, for the listed n-grams and for each thread's text."""
    return min(32 * words, 120 << 20) + threads * min(100 * words, 40 << 20)


@struct
class _Sample:
    """A stretch of text. Word 0 stands for any word that no phrase can hold."""

    start: int
    words: Array
    pauses: Array  # whether punctuation or the end of a sentence follows each word


class _Reader:
    """Reads samples. `numbers` has the word number of each form."""

    def __init__(self, index: Index, selection: Selection | None, numbers: Array) -> None:
        def piece_codes(number: int) -> Array:
            """Return each piece's word, and in the lowest bit whether a pause follows it."""
            segment = index.segment(number)
            gaps = segment.gaps.tolist()
            gaps = list(map(without_markup, gaps)) if index.annotated else gaps
            pauses = np.array([not _JOINING_GAP.fullmatch(gap) for gap in gaps])
            return piece_terms(index, number, "form", numbers) << 1 | pauses.take(segment.piece_gaps)

        self.index, self.selection, self._tokens = index, selection, TokenReader(index, piece_codes)

    def read(self, start: int) -> _Sample:
        checkpoint()
        stop = min(start + _SAMPLE_WORDS, self.index.words)
        codes = self._tokens.read(start, stop)
        words, pauses = codes >> 1, (codes & 1).astype(bool)
        pauses[passage_starts(self.index, "sentence", start + 1, stop) - (start + 1)] = pauses[-1] = True
        if self.selection:
            words *= self.selection.mask(start, stop)
        return _Sample(start, words, pauses)


def _spread_evenly(starts: Array, most: int) -> list[int]:
    return starts[np.linspace(0, len(starts) - 1, min(most, len(starts))).astype(int)].tolist()


def _sample_starts(index: Index, selection: Selection | None) -> tuple[list[int], int]:
    """Return where the samples start, and how many chosen words they hold."""
    borders = np.append(np.arange(0, index.words, _SAMPLE_WORDS), index.words)
    sizes = np.diff(selection.joined(borders) if selection else borders)
    most = _MOST_SAMPLES * index.words // max(int(sizes.sum()), 1)
    picked = _spread_evenly(np.flatnonzero(sizes), most)
    return borders[picked].tolist(), int(sizes[picked].sum())


@struct
class _Survey:
    """Which words behave like function words, judged from a few samples."""

    pause_rate: float  # of all words
    leaning: Array  # it is common, seldom ends a clause and has no fixed partner: "her", "been"
    function: Array  # the commonest of those: "the", "of"

    @classmethod
    def of(cls, samples: list[_Sample], shares: Array) -> "_Survey":
        words, pauses = joined([s.words for s in samples]), joined([s.pauses for s in samples], bool)
        counts, paused = (np.bincount(w, minlength=len(shares)) for w in (words, words[pauses]))
        rate = paused[1:].sum() / max(counts[1:].sum(), 1)
        leaning = (shares > _COMMON_SHARE) & (paused <= rate * counts)
        pairs, together = tally((words[:-1] << 32 | words[1:])[~pauses[:-1]])
        first, second = pairs >> 32, pairs & 0xFFFFFFFF
        fixed = (2 * together > _PARTNER_DICE * (counts[first] + counts[second])) & (first * second > 0)
        leaning[first[fixed]] = leaning[second[fixed]] = False
        return cls(rate, leaning, leaning & (shares > _FUNCTION_SHARE))


def _candidates(sample: _Sample, edges: Array) -> tuple[Array, Array]:
    """Return the keys and places of the n-grams that have no pause and end in `edges`."""
    room = len(sample.words) * (_LONGEST_RUN - 1)
    keys, places = np.empty(room, np.uint64), np.empty(room, np.int64)
    size = list_candidates(sample.words, sample.pauses, edges, _LONGEST_RUN, keys, places)
    return keys[:size], places[:size]


def _count_sample(sample: _Sample, edges: Array, frequent: KeyFilter) -> NgramCounts:
    """Count the candidates of one sample that pass a filter.

    The tallies are occurrences, passages, occurrences before a pause, and those between two pauses. An
    example is a start times eight, plus the width.
    """
    keys, places = _candidates(sample, edges)
    kept = frequent.passing(keys)
    order = kept.take(grouping_order(keys.take(kept)))
    keys, places = keys.take(order), places.take(order)
    firsts, starts = run_starts(keys), places >> 3
    fresh = np.diff(starts >> _PASSAGE_BITS, prepend=-1) != 0
    fresh[firsts] = True
    closed = sample.pauses.take(starts + (places & 7) - 1)
    flags = np.ones_like(fresh), fresh, closed, closed & sample.pauses.take(starts - 1)
    tallies = run_sums(np.array(flags, np.int32), firsts)
    return NgramCounts(keys.take(firsts), tallies, places.take(firsts) + sample.start * 8)


def _count_candidates(
    reader: _Reader, starts: list[int], edges: Array, least: int, threads: int
) -> NgramCounts:
    """Return the candidates that occur `least` times in the samples."""

    def keys_in(start: int) -> Array:
        return _candidates(reader.read(start), edges)[0]

    def count(start: int) -> NgramCounts:
        return _count_sample(reader.read(start), edges, frequent)

    bits = min(_TABLE_BITS, (4 * reader.index.words).bit_length())
    table = np.zeros(1 << bits, np.uint8)
    for keys in map_threads(keys_in, starts, threads, 2 * threads):
        tally_keys(keys, 64 - bits, table)
    frequent = KeyFilter(table >= min(least, 255))
    found = count_ngrams(lambda: map_threads(count, starts, threads, 2 * threads), least, _NGRAMS_HELD)
    return NgramCounts.sum(list(found))


def _commonest_extensions(runs: Array, keys: Array, counts: Array) -> Array:
    """Return for each n-gram the count of the commonest longer one that starts or ends with it."""
    extensions, widths = np.zeros_like(counts), widths_of(runs)
    for cut in range(1, _LONGEST_RUN - 1):
        longer = np.flatnonzero(widths - cut >= 2)
        beginnings = np.where(np.arange(_LONGEST_RUN) < widths[longer, None] - cut, runs[longer], -1)
        for parts in (beginnings, runs[longer, cut:]):
            places = locate(keys, keys_of(parts))
            np.maximum.at(extensions, places[places >= 0], counts[longer[places >= 0]])
    return extensions


def _coordinators(runs: Array, keys: Array, words: int) -> Array:
    """Flag the words around which others change places, as in "art and music" and "music and art"."""
    triples = runs[(widths_of(runs) == 3) & (runs[:, 0] != runs[:, 2]), :3]
    turning = triples[locate(keys, keys_of(triples[:, ::-1])) >= 0]
    turned, seen = (np.bincount(found[:, 1], minlength=words) for found in (turning, triples))
    return turned > _COORDINATOR_SHARE * seen


def _strengths(runs: Array, found: NgramCounts, survey: _Survey, expected: Array, words: int) -> Array:
    """Return the normalized mutual information of the first and last word, times some penalties."""
    counts, _, closed, alone = found.tallies.astype(np.int64)
    widths = widths_of(runs)
    first, last = runs[:, 0], runs[np.arange(len(runs)), widths - 1]
    association = np.log(counts * words / (expected[first] * expected[last])) / np.log(words / counts)
    independent = 1 - _commonest_extensions(runs, found.keys, counts) / counts
    closing = np.minimum((closed + 1) / (counts * survey.pause_rate + 1), 1)  # "rather than" ends no clause
    embedded = np.minimum(3 * (1 - alone / counts), 1)  # a heading is never part of a clause
    listing = (_coordinators(runs, found.keys, len(expected)) & survey.function)[runs.clip(0)].any(axis=1)
    doubts = 0.7 ** (survey.leaning[first].astype(int) + survey.leaning[last]) * 0.5**listing
    doubts *= np.where(widths > 2, 0.85, 1) * (widths <= MOST_WORDS)
    return association.clip(0, 1) * np.sqrt(independent) * (0.4 + 0.6 * closing) * embedded * doubts


def discover(
    index: Index, selection: Selection | None, frequencies: Array, threads: int
) -> tuple[Array, Array]:
    """Return rows of word forms and their scores, best first. `frequencies` are the selection's forms'."""
    vocabulary, total = index.vocabulary("form"), int(frequencies.sum())
    starts, words = _sample_starts(index, selection)
    least = max(LEAST_COUNT, round(words**0.5 / 400))
    least_part = (3 * least + 4) // 5
    terms = vocabulary.ranking(frequencies.astype(np.int64))[: np.count_nonzero(frequencies >= least_part)]
    terms = terms[[not _UNFIT.search(text) for text in vocabulary.keys.strings.take(terms).tolist()]]
    if not len(terms):
        return np.empty((0, MOST_WORDS), np.int32), np.empty(0)
    numbers = np.zeros(len(vocabulary), np.int32)
    numbers[terms] = np.arange(1, len(terms) + 1)
    reader, shares = _Reader(index, selection, numbers), np.append(0, frequencies[terms] / total)
    surveyed = _spread_evenly(np.array(starts), _SURVEY_SAMPLES)
    survey = _Survey.of(list(map_threads(reader.read, surveyed, threads)), shares)
    found = _count_candidates(reader, starts, ~survey.function & (shares > 0), least_part, threads)
    assert found.examples is not None
    steps = np.arange(_LONGEST_RUN)
    forms = index.terms_at(((found.examples >> 3)[:, None] + steps).ravel(), "form").reshape(-1, _LONGEST_RUN)
    forms[steps >= found.examples[:, None] & 7] = -1
    strengths = _strengths(np.where(forms < 0, -1, numbers[forms]), found, survey, shares * words, words)
    counts, passages = found.tallies[:2].astype(np.int64)
    scores = strengths * np.log(counts * passages) / 2
    good = np.flatnonzero((strengths >= _LEAST_STRENGTH) & (counts >= least))
    most = min(MOST_PHRASES, 100 + np.count_nonzero(frequencies >= LEAST_COUNT) // _WORDS_PER_PHRASE)
    best = good[np.argsort(-scores[good], kind="stable")[:most]]
    return forms[best, :MOST_WORDS], scores[best]
