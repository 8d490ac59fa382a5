"""Phrases stay in a sentence and pairs in a document, and the statistics allow for that and for bursts."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from queries import affinities, affinity, collocates, concordance, corpus_of
from support import make_index

from wordkin.affinity.side_by_side import side_by_side
from wordkin.errors import UnknownTermError
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope

NAMES = [f"w{number}" for number in range(16)]


def test_a_phrase_stays_in_its_sentence_on_every_path(tmp_path):
    text = "They kept it civil. War came.\n\nIt was civil\n\nWar and peace\n\nA civil war began."
    index = make_index(tmp_path, [text, "so civil", "war again"])
    for within, count in ((None, 1), ("sentence", 1), ("document", 3), ("corpus", 3)):
        for term in ("civil war", "civ* war", "civil *", "civil war|war civil"):
            assert concordance(index, term, within=within).total == count
        assert collocates(index, "civil war", within=within).frequency == count
        assert affinity(index, "civil war", "began", within=within).frequencies[0] == count
        rows = corpus_of(index).frequencies(length=2, within=within).rows
        assert {row.key: row.count for row in rows}["civil war"] == count
    assert side_by_side(Matches.of(Scope(index), "civil"), Matches.of(Scope(index), "war")).total == 1
    with pytest.raises(UnknownTermError, match="1 time across a sentence's end: --within document"):
        concordance(index, "peace a")


def test_a_phrase_that_is_typed_with_a_full_stop_may_cross_one(tmp_path):
    index = make_index(tmp_path, ["They cited the Univ. Press and Yahoo! News twice."])
    assert [concordance(index, term).total for term in ("Univ. Press", "yahoo! news")] == [1, 1]
    with pytest.raises(UnknownTermError):
        concordance(index, "Univ. Press", within="sentence")


def test_words_that_share_no_document_form_no_pair(tmp_path):
    index = make_index(tmp_path, [f"{'x ' * 30} more salt", f"pepper grows {'x ' * 30}"] * 40)
    result, papers = (affinity(index, "salt", "pepper", within=within) for within in (None, "corpus"))
    assert (result.pairs, result.attracted, result.cause) == (0, False, None)
    assert concordance(index, "salt", near="pepper").total == 0
    assert (papers.pairs, papers.attracted) == (79, True)
    assert "share documents" not in repr(papers)


@pytest.mark.parametrize("within", [None, "sentence"])
def test_the_chance_line_is_the_mean_over_shuffles_that_keep_the_borders(tmp_path, within):
    generator = np.random.default_rng(0)
    lengths = generator.integers(1, 12, 300)
    passage = np.repeat(np.arange(300), lengths)
    words = np.array(["a"] * 90 + ["b"] * 150 + ["x"] * (len(passage) - 240))
    means = Counter()
    for _ in range(2000):
        generator.shuffle(words)
        at = np.flatnonzero(words != "x")
        paired = (words[at[1:]] != words[at[:-1]]) & (passage[at[1:]] == passage[at[:-1]])
        means.update(np.diff(at)[paired].tolist())
    texts = [" ".join(part) for part in np.split(words, lengths.cumsum()[:-1])]
    index = make_index(tmp_path, ["\n".join(texts)] if within else texts)
    result = affinity(index, "a", "b", within=within, baseline="chance")
    expected = [sum(bar.expected for bar in result.bins if abs(bar.low) == d) for d in range(1, 6)]
    assert expected == pytest.approx([means[d] / 2000 for d in range(1, 6)], rel=0.03)
    assert result.chance.pairs == pytest.approx(means.total() / 2000, rel=0.02)


def even(generator, borders):
    return generator.integers(0, borders[-1], 250)


def in_few_documents(generator, borders):
    documents = generator.choice(generator.integers(0, len(borders) - 1, len(borders) // 40 + 3), 250)
    return generator.integers(borders[documents], borders[documents + 1])


def in_bursts(generator, borders):
    centers = generator.choice(generator.integers(0, borders[-1], 10), 250)
    return (centers + generator.integers(0, 400, 250)) % borders[-1]


def once_a_record(generator, borders):
    documents = np.flatnonzero(generator.random(len(borders) - 1) < 0.4)
    return generator.integers(borders[documents], borders[documents + 1])


def unrelated_words(folder, lengths, spread):
    """The results for all pairs of some words, each of which is placed with no regard to the others."""
    generator = np.random.default_rng(1)
    borders = np.append(0, generator.integers(*lengths, 120_000 // sum(lengths)).cumsum())
    words = np.full(borders[-1], "x", object)
    for name in NAMES:
        words[spread(generator, borders)] = name
    index = make_index(folder, [" ".join(words[start:stop]) for start, stop in pairwise(borders)])
    return affinities(index, list(combinations(NAMES, 2)))


SHORT, LONG = (5, 30), (2000, 4000)


@pytest.mark.parametrize(
    ("lengths", "spread"),
    [(SHORT, in_few_documents), ((40, 41), once_a_record), (LONG, in_few_documents), (LONG, in_bursts)],
)
def test_unrelated_words_are_seldom_called_attracted_however_they_are_spread(tmp_path, lengths, spread):
    assert np.mean([result.attracted for result in unrelated_words(tmp_path, lengths, spread)]) <= 0.05


@pytest.mark.parametrize("lengths", [SHORT, LONG])
def test_independent_words_have_a_skew_of_two_in_documents_of_any_length(tmp_path, lengths):
    results = unrelated_words(tmp_path, lengths, even)
    assert np.mean([result.attracted for result in results]) <= 0.05
    assert np.mean([result.skew for result in results if result.skew]) == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("separator", [None, "\n"])
def test_related_words_are_found_in_short_records_and_in_one_document(tmp_path, separator):
    texts = [f"salt {'x ' * (n % 7)} pepper" if n % 60 == 0 else "x " * 10 for n in range(1200)]
    result = affinity(make_index(tmp_path, [separator.join(texts)] if separator else texts), "salt", "pepper")
    assert result.attracted and result.skew > 3


def test_one_meeting_is_no_attraction_however_many_pairs_it_gives(tmp_path):
    index = make_index(tmp_path, ["a b " * 5, *["x " * 200 + word for word in "ab" * 150]])
    assert affinity(index, "a", "b").close.pairs == 9
    assert not affinity(index, "a", "b").attracted
