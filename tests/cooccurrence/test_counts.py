"""The counters of queries and of builds against one oracle, which looks at every two spans of a text."""

from collections import Counter
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from affinity.affinity_support import group_of, index_of, spans_of, where_of, words_of
from support import random_corpus

from wordkin.cooccurrence import matrix
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.lengths import count_places
from wordkin.cooccurrence.lexicon import Lexicon
from wordkin.cooccurrence.ngrams import (
    NgramCounts,
    count_ngrams,
    grouping_order,
    keys_of,
    ngrams_from,
)
from wordkin.cooccurrence.pairs import pairs_apart
from wordkin.cooccurrence.proximity import COUNTS, FUNCTION_WORDS, count_companies, count_company
from wordkin.cooccurrence.proximity_matrix import proximity_counts
from wordkin.cooccurrence.ranked_text import Occurrences, Stretch, Text
from wordkin.cooccurrence.tokens import TokenReader, passage_starts
from wordkin.cooccurrence.windows import at_offset, count_around
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope

PHRASES = ["w0 w0", "w0 w1", "w1 w0 w0"]


class Terms(SimpleNamespace):
    def __len__(self):
        return len(self.texts)


class Case:
    """A corpus whose terms are all its words, commonest last, and then PHRASES."""

    def __init__(self, folder, seed, segment_words):
        self.corpus = random_corpus(seed, documents=14, sentences=7, vocabulary=45)
        self.words, self.index = words_of(self.corpus), index_of(folder, self.corpus, segment_words)
        vocabulary = self.index.vocabulary("form")
        self.texts = vocabulary.texts(np.arange(len(vocabulary)))
        ranked = sorted(self.texts, key=lambda text: -int(text[1:]))
        self.terms = Terms(
            texts=ranked + PHRASES,
            arrays={"ranks": np.array([ranked.index(text) for text in self.texts], np.int32)},
            word_rows=len(ranked),
            lexicon=Lexicon.of({text: [tuple(map(self.texts.index, text.split()))] for text in PHRASES}),
        )
        self.spans = {text: spans_of(self.words, text) for text in self.terms.texts}

    def pairs(self, first, second, closest, farthest, border):
        """The oracle: each span of `first`, with each of `second` that follows at such a distance."""
        return [
            (one, other)
            for one, other in product(self.spans[first], self.spans[second])
            if closest <= other[0] - one[1] <= farthest
            and getattr(self.words[one[0]], border) == getattr(self.words[other[1]], border)
        ]

    def found(self, text):
        return Matches.of(Scope(self.index), text).spans

    def ranks_at(self, positions):
        return np.append(self.terms.arrays["ranks"], 2**31 - 1)[self.index.terms_at(positions, "form")]

    def built(self, count):
        """What a build counts in three stretches, as a Counter for each term."""
        cuts, pieces = [0, 70, 71, self.index.words], []
        for start, stop in pairwise(cuts):
            text = Text.read(Stretch(self.index, "", None, "form", (), start, stop), self.terms)
            pieces.append(count(text, Occurrences.of(text, self.terms)))
        total = matrix.add_up(pieces, 1000, "u4")
        rows = (total.span(row, row + 1) for row in range(len(self.terms)))
        counters = (
            Counter(dict(zip(row.contexts.tolist(), row.counts.tolist(), strict=True))) for row in rows
        )
        return dict(zip(self.terms.texts, counters, strict=True))


@pytest.fixture(scope="module", params=[(0, None), (1, 23)])
def case(request, tmp_path_factory):
    return Case(tmp_path_factory.mktemp("case"), *request.param)


ASKED = ["w0", "w1", "w7", *PHRASES]


def test_any_stretch_is_decoded_with_its_borders(case):
    reader, size = TokenReader.of_terms(case.index, "form"), len(case.words)
    for start, stop in [(0, size), (0, 1), (23, 46), (22, 47), (size - 2, size + 3)]:
        expected = [case.texts.index(word.text) for word in case.words[start:stop]]
        assert reader.read(start, stop).tolist() == expected + [-1] * (stop - size)
        for border in ("sentence", "document"):
            passages = [getattr(word, border) for word in case.words]
            starts = [at for at in map(passages.index, sorted(set(passages))) if start <= at < stop]
            assert passage_starts(case.index, border, start, stop).tolist() == starts


@pytest.mark.parametrize("group", [None, "b"])
@pytest.mark.parametrize("border", ["sentence", "document"])
def test_lengths_tell_how_many_pairs_of_positions_fit(case, border, group):
    words = [word for word in case.words if group in (None, group_of(word.document))]
    apart = Counter(
        j - i
        for i, j in product(range(len(words)), repeat=2)
        if i < j and getattr(words[i], border) == getattr(words[j], border)
    )
    places = count_places(Scope.of(case.index, where_of(group)), border, np.arange(1, 90))
    assert places.tolist() == [apart[distance] for distance in range(1, 90)]


@pytest.mark.parametrize("border", ["sentence", "document"])
def test_pairs_at_some_distances(case, border):
    for first, second, distances in product(ASKED, ASKED, [(1, 2), (3, 30)]):
        found = [
            ((a, b), (c, d))
            for one, other in pairs_apart(
                case.index, case.found(first), case.found(second), distances, border
            )
            for a, b, c, d in zip(one.starts, one.ends, other.starts, other.ends, strict=True)
        ]
        assert sorted(found) == case.pairs(first, second, *distances, border)


@pytest.mark.parametrize("by_offset", [True, False])
def test_window_contexts_of_queries_and_builds(case, by_offset):
    windows = Windows(3, case.terms.word_rows - 1, by_offset)
    built = case.built(lambda text, occurrences: matrix.window_counts(text, occurrences, windows))
    for term in ASKED:
        expected = Counter()
        for (rank, word), distance in product(enumerate(case.terms.texts[: windows.words]), (1, 2, 3)):
            for offset, order in ((distance, (term, word)), (-distance, (word, term))):
                context = windows.number(np.array(rank), offset).item()
                expected[context] += len(case.pairs(*order, distance, distance, "sentence"))
        ((contexts, counts),) = count_around(case.index, case.found(term), case.ranks_at, [windows])
        assert Counter(dict(zip(contexts.tolist(), counts.tolist(), strict=True))) == built[term] == +expected


def test_the_token_at_an_offset(case):
    words = case.terms.texts[: case.terms.word_rows]
    for term in ASKED:
        after = sorted(other[0] for word in words for _, other in case.pairs(term, word, 2, 2, "sentence"))
        before = sorted(one[0] for word in words for one, _ in case.pairs(word, term, 2, 2, "sentence"))
        assert [at_offset(case.index, case.found(term), n)[1].tolist() for n in (2, -2)] == [after, before]


def test_phrases_two_words_apart_in_queries_and_builds(case):
    built = case.built(lambda text, _: matrix.phrase_counts(text, case.terms, 2))
    for term in ASKED:
        expected = [
            len(case.pairs(term, phrase, 2, 2, "sentence") + case.pairs(phrase, term, 2, 2, "sentence"))
            for phrase in PHRASES
        ]
        assert case.terms.lexicon.count_apart(case.index, "form", case.found(term), 2).tolist() == expected
        assert [built[term][case.terms.texts.index(phrase)] for phrase in PHRASES] == expected


def test_proximity_in_queries_and_builds(case):
    ranks = [-1, *(case.terms.texts.index(word.text) for word in case.words), -1]
    rows = [case.terms.texts.index(text) for text in ASKED]
    neighbors = np.tile(np.array(rows, np.int32), (len(case.terms), 1))
    built = case.built(lambda text, occurrences: proximity_counts(text, occurrences, case.terms, neighbors))
    for first, (slot, second) in product(ASKED, enumerate(ASKED)):
        near, far = (
            case.pairs(first, second, *limits) + case.pairs(second, first, *limits)
            for limits in ((2, 15, "sentence"), (16, 40, "document"))
        )
        frames = [
            max([ranks[i] for i, j in ((a, c), (b + 2, d + 2)) if ranks[i] == ranks[j]], default=-1)
            for (a, b), (c, d) in near
        ]
        expected = [
            len(near),
            *(sum(rank >= least for rank in frames) for least in (0, FUNCTION_WORDS)),
            len(far),
        ]
        assert (
            count_company(case.index, case.ranks_at, case.found(first), case.found(second)).tolist()
            == expected
        )
        assert [built[first][COUNTS * slot + count] for count in range(COUNTS)] == expected
        if second not in PHRASES:
            at_once = count_companies(case.index, case.ranks_at, case.found(first), np.array(rows[:3]))
            assert at_once[slot].tolist() == expected


@pytest.mark.parametrize("room", [9, 10**6])
def test_ngrams_are_counted_in_any_room(room):
    generator = np.random.default_rng(0)
    words, linked = generator.integers(0, 4, 400), np.append(generator.random(399) < 0.8, False)
    expected = Counter(
        tuple(words[at : at + width])
        for at in range(400)
        for width in (2, 3)
        if linked[at : at + width - 1].all()
    )
    common = {keys_of(np.array([ngram])).item(): count for ngram, count in expected.items() if count >= 5}
    blocks = [
        keys
        for starts in np.array_split(np.flatnonzero(linked), 7)
        for _, keys in ngrams_from(starts, words, linked, 3)
    ]
    total = NgramCounts.sum(list(count_ngrams(lambda: map(NgramCounts.of, blocks), 5, room)))
    assert dict(zip(total.keys.tolist(), total.counts.tolist(), strict=True)) == common
    assert len(common) < len(expected)


@pytest.mark.parametrize("shift", [0, 8, 50])
def test_keys_are_ordered_whichever_of_their_bits_differ(shift):
    keys = np.random.default_rng(0).integers(0, 99, 1000, np.uint64) << np.uint64(shift)
    assert grouping_order(keys).tolist() == sorted(range(1000), key=keys.item)
