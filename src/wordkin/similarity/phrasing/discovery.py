"""Finds multiword terms: runs of words that stick together, and that also come and go as a whole.

No step knows a language. Runs are first counted in a table of hashes, so that only the frequent ones are
ever listed, and a long corpus is sampled.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from wordkin.arrays import Array, joined, locate, run_starts, tally
from wordkin.cooccurrence.ngrams import MOST_WORDS, cells_of, extended, keys_of, widths_of
from wordkin.lookup.annotations import without_markup
from wordkin.lookup.index import Index
from wordkin.matching.where import Selection
from wordkin.similarity.streams import segments_of, sentence_starts
from wordkin.structs import struct
from wordkin.workers.pool import checkpoint, map_threads

LEAST_COUNT = 5

_LONGEST_RUN = MOST_WORDS + 1  # a longer run shows that a shorter one is only a part
_SAMPLE_WORDS = 1 << 18  # fixed, so that no result depends on the budget
_MOST_SAMPLES = 80
_SURVEY_SAMPLES = 8
_SAMPLES_AT_ONCE = 32
_TABLE_BITS = 24
_PASSAGE_BITS = 10
_MOST_PHRASES = 15_000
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
    """Bytes for the table, for the listed runs and for each thread's text."""
    return min(32 * words, 120 << 20) + threads * min(100 * words, 40 << 20)


@struct
class _Sample:
    """A stretch of text. Word 0 stands for any word that no phrase can hold."""

    start: int
    words: Array
    pauses: Array  # whether punctuation or the end of a sentence follows each word


class _Reader:
    def __init__(self, index: Index, selection: Selection | None, numbers: Array) -> None:
        self.index, self.selection = index, selection

        @lru_cache(4)
        def piece_codes(number: int) -> Array:
            """For each piece of a segment: its word, and in the lowest bit whether a pause follows."""
            segment = index.segment(number)
            gaps = segment.gaps.tolist()
            gaps = list(map(without_markup, gaps)) if index.annotated else gaps
            pauses = np.array([not _JOINING_GAP.fullmatch(gap) for gap in gaps])
            spellings = numbers[index.vocabulary("form").of_segment(number)][segment.arrays["form.terms"]]
            return (2 * spellings)[segment.arrays["piece.spellings"]] | pauses[segment.arrays["piece.gaps"]]

        self._piece_codes = piece_codes

    def read(self, start: int) -> _Sample:
        checkpoint()
        index, pieces = self.index, []
        stop = min(start + _SAMPLE_WORDS, index.words)
        for number, part in segments_of(index, start, stop):
            pieces.append(self._piece_codes(number).take(index.segment(number).pieces(part)))
        codes = joined(pieces, np.int32)
        words, pauses = codes >> 1, (codes & 1).astype(bool)
        pauses[sentence_starts(index, start, stop) - 1] = pauses[-1] = True
        if self.selection:
            words *= self.selection.mask(start, stop)
        return _Sample(start, words, pauses)


def _spread_evenly(starts: Array, most: int) -> list[int]:
    return starts[np.linspace(0, len(starts) - 1, min(most, len(starts))).astype(int)].tolist()


def _sample_starts(index: Index, selection: Selection | None) -> tuple[list[int], int]:
    """Where the samples start, and how many chosen words they hold."""
    borders = np.append(np.arange(0, index.words, _SAMPLE_WORDS), index.words)
    starts = index.documents.starts.astype(np.int64)
    chosen = np.diff(starts) * (selection.chosen if selection else 1)
    sizes = np.diff(np.interp(borders, starts, np.append(0, np.cumsum(chosen))).round().astype(np.int64))
    most = _MOST_SAMPLES * index.words // max(int(chosen.sum()), 1)
    picked = _spread_evenly(np.flatnonzero(sizes), most)
    return borders[picked].tolist(), int(sizes[picked].sum())


@struct
class _Survey:
    """What a little of the text tells of each word."""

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


def _runs(sample: _Sample, edges: Array) -> Iterator[tuple[int, Array, Array]]:
    """For each width, the starts and keys of the runs that have no pause, and no function word at an end."""
    words, ending = sample.words, edges.take(sample.words)
    linked = ~sample.pauses & np.append(words[1:] > 0, False)
    starts = np.flatnonzero(ending & linked)
    keys = extended(np.zeros(len(starts), np.uint64), words.take(starts))
    for step in range(1, _LONGEST_RUN):
        lasts = starts + step
        keys, whole = extended(keys, words.take(lasts)), np.flatnonzero(ending.take(lasts))
        yield step + 1, starts.take(whole), keys.take(whole)
        longer = np.flatnonzero(linked.take(lasts))
        starts, keys = starts.take(longer), keys.take(longer)


@struct
class _Runs:
    """Distinct runs, by ascending key."""

    keys: Array
    places: Array  # of one occurrence: its start times eight, plus its width
    tallies: Array  # occurrences, passages, occurrences before a pause, and those between two pauses

    @classmethod
    def merge(cls, parts: list["_Runs"]) -> "_Runs":
        keys = joined([part.keys for part in parts], np.uint64)
        order = np.argsort(keys)
        starts, tallies = run_starts(keys[order]), np.hstack([part.tallies for part in parts])
        sums = np.add.reduceat(tallies.take(order, axis=1), starts, axis=1, dtype=np.int32)
        return cls(keys[order[starts]], joined([part.places for part in parts])[order[starts]], sums)


def _frequent_runs(sample: _Sample, edges: Array, frequent: Array) -> _Runs:
    parts = []
    for width, starts, keys in _runs(sample, edges):
        kept = np.flatnonzero(frequent.take(cells_of(keys, frequent)))
        starts, keys = starts.take(kept), keys.take(kept)
        fresh = np.zeros(len(keys), bool)
        passages = extended(keys, starts >> _PASSAGE_BITS)
        order = np.argsort(passages)
        fresh[order[run_starts(passages[order])]] = True
        closed = sample.pauses.take(starts + (width - 1))
        tallies = np.array([np.ones_like(fresh), fresh, closed, closed & sample.pauses.take(starts - 1)])
        parts.append(_Runs(keys, (starts + sample.start) * 8 + width, tallies))
    return _Runs.merge(parts)


def _count_runs(reader: _Reader, starts: list[int], edges: Array, least: int, threads: int) -> _Runs:
    """At least the runs that occur `least` times."""
    table = np.zeros(1 << min(_TABLE_BITS, (4 * reader.index.words).bit_length()), np.uint32)

    def cells(start: int) -> Array:
        return joined([cells_of(keys, table) for _, _, keys in _runs(reader.read(start), edges)])

    for found in map_threads(cells, starts, threads, 2 * threads):
        np.add.at(table, found, np.uint32(1))
    frequent, table = table >= least, table[:0].copy()

    def listed(start: int) -> _Runs:
        return _frequent_runs(reader.read(start), edges, frequent)

    parts: list[_Runs] = []
    for part in map_threads(listed, starts, threads, 2 * threads):
        parts = [_Runs.merge([*parts, part])] if len(parts) == _SAMPLES_AT_ONCE else [*parts, part]
    return _Runs.merge(parts)


def _commonest_extensions(runs: Array, keys: Array, counts: Array) -> Array:
    """For each run, the count of the commonest longer run that starts or ends with it."""
    extensions, widths = np.zeros_like(counts), widths_of(runs)
    for cut in range(1, _LONGEST_RUN - 1):
        longer = np.flatnonzero(widths - cut >= 2)
        beginnings = np.where(np.arange(_LONGEST_RUN) < widths[longer, None] - cut, runs[longer], -1)
        for parts in (beginnings, runs[longer, cut:]):
            places = locate(keys, keys_of(parts))
            np.maximum.at(extensions, places[places >= 0], counts[longer[places >= 0]])
    return extensions


def _coordinators(runs: Array, keys: Array, words: int) -> Array:
    """Flags the words around which others change places, as in "art and music" and "music and art"."""
    triples = runs[(widths_of(runs) == 3) & (runs[:, 0] != runs[:, 2]), :3]
    turning = triples[locate(keys, keys_of(triples[:, ::-1])) >= 0]
    turned, seen = (np.bincount(found[:, 1], minlength=words) for found in (turning, triples))
    return turned > _COORDINATOR_SHARE * seen


def _strengths(runs: Array, found: _Runs, survey: _Survey, expected: Array, words: int) -> Array:
    """Normalized mutual information of the first and last word, less what speaks against a term."""
    counts, _, closed, alone = found.tallies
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
    """Rows of word forms, and their scores, best first. `frequencies` are of the forms in the selection."""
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
    survey = _Survey.of([reader.read(start) for start in surveyed], shares)
    found = _count_runs(reader, starts, ~survey.function & (shares > 0), least_part, threads)
    kept = found.tallies[0] >= least_part
    found = _Runs(found.keys[kept], found.places[kept], found.tallies[:, kept].astype(np.int64))
    steps = np.arange(_LONGEST_RUN)
    forms = index.terms_at(((found.places >> 3)[:, None] + steps).ravel(), "form").reshape(-1, _LONGEST_RUN)
    forms[steps >= found.places[:, None] & 7] = -1
    strengths = _strengths(np.where(forms < 0, -1, numbers[forms]), found, survey, shares * words, words)
    counts, passages = found.tallies[:2]
    scores = strengths * np.log(counts * passages) / 2
    good = np.flatnonzero((strengths >= _LEAST_STRENGTH) & (counts >= least))
    most = min(_MOST_PHRASES, 100 + np.count_nonzero(frequencies >= LEAST_COUNT) // _WORDS_PER_PHRASE)
    best = good[np.argsort(-scores[good], kind="stable")[:most]]
    return forms[best, :MOST_WORDS], scores[best]
