"""Planted changes are found, chance ones are not, and every count leads to its lines."""

import itertools
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_index

import wordkin
from wordkin import Document
from wordkin.errors import UsageError, WordkinError
from wordkin.similarity.change import listing
from wordkin.similarity.change import shifts as company
from wordkin.similarity.change.names import numbers_and_names
from wordkin.similarity.change.permutation_tests import adjusted, bundles_of, distance_between, share_chances

TOPICS = [[f"{topic}{letter}" for letter in "abcdefghijklmnop"] for topic in ("farm", "desk", "ship", "song")]


def sentence(pick, late):
    """Late on, "mouse" moves from the farm to the desk, and "modem" appears there."""
    topic = pick.randrange(len(TOPICS))
    words = pick.choices(TOPICS[topic], k=8)
    if topic == (pick.random() < 0.8 if late else pick.random() < 0.1):
        words.insert(4, "mouse")
    return " ".join(["The", *words, *["modem"] * (late and topic == 1)]) + "."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    pick = random.Random(0)
    documents = [
        Document(
            " ".join(sentence(pick, year >= 1930) for _ in range(40)),
            metadata={"year": year, "odd": year % 2},
        )
        for year in range(1900, 1960)
    ]
    return wordkin.build(
        documents, tmp_path_factory.mktemp("changes") / "index", phrases=False, segment_words=5000
    )


def test_the_planted_word_leads_and_a_split_by_chance_finds_nothing(corpus, monkeypatch):
    result = corpus.changes(where="year>=1930", top=100)
    first = result.changes[0]
    assert (first.term, first.significant) == ("mouse", True)
    assert first.score > 2 * result.changes[1].score
    assert first.frequencies == tuple(
        corpus.concordance(first.query, where="year>=1930", rest=rest).total for rest in (False, True)
    )
    assert "1 word. `keywords`" in result.warnings[0]
    assert "modem" not in [change.term for change in result.changes]
    assert corpus.changes(where="odd=1").significant == 0
    monkeypatch.setattr(listing, "_USES_IN_MEMORY", 3000)
    monkeypatch.setattr(listing, "_WORDS_AT_ONCE", 777)
    assert corpus.changes(where="year>=1930", top=100) == result


def test_a_term_side_by_side_agrees_with_the_list_and_with_its_lines(corpus):
    parts = {"where": "year>=1930", "against": "year<1925"}
    result, listed = corpus.changes("mouse", **parts), corpus.changes(**parts).changes[0]
    assert (result.use.score, result.use.p) == pytest.approx((listed.score, listed.p), rel=1e-3)
    assert not result.rate.significant
    assert [side.scope.documents for side in result.parts] == [30, 25]
    assert {found.term[:4] for found in result.gained[:5]} <= {"desk", "mode"}
    assert {found.term[:4] for found in result.lost[:5]} == {"farm"}
    assert [side.neighbors[0].term[:4] for side in result.parts] == ["desk", "farm"]
    for found in (result.gained[0], result.lost[0]):
        assert found.significant
        lines = (
            corpus.concordance("mouse", near=found.query, window=5, where=part) for part in parts.values()
        )
        assert found.counts == tuple(each.total for each in lines)
    assert (
        json.loads(json.dumps(result.to_dict(), allow_nan=False))["parts"][0]["count"]
        == listed.frequencies[0]
    )
    assert len(result.senses) == 2
    for sense in result.senses:
        assert sense.significant
        lines = (corpus.concordance("mouse", sense=sense.sense, where=part) for part in parts.values())
        assert sense.counts == tuple(each.total for each in lines)
    assert "collocates gained" in repr(result)
    assert set(result.to_pandas()["measure"]) >= {"gained", "lost", "neighbor", "use"}


def test_a_term_that_one_part_lacks_has_a_rate_but_no_test_of_its_use(corpus):
    result = corpus.changes("modem", where="year>=1930")
    assert (result.parts[1].count, result.rate.significant, result.use.p) == (0, True, None)
    assert "Too few documents to test" in result.warnings[0]
    assert "not tested" in repr(result)


@pytest.mark.parametrize(
    ("parts", "error", "message"),
    [
        ({}, UsageError, "Choose one with --where"),
        ({"where": "year>2000"}, WordkinError, "No document"),
        ({"where": "year>1800"}, WordkinError, "rest of the corpus is empty"),
        ({"where": "year>1920", "against": "year<1930"}, WordkinError, "overlap: 9 documents"),
        ({"where": "year<1903"}, WordkinError, "Too few documents to test: the part year<1903 has 3"),
    ],
)
def test_parts_that_cannot_be_compared_say_why(corpus, parts, error, message):
    with pytest.raises(error, match=message):
        corpus.changes(**parts)


@given(st.lists(st.floats(0, 1), max_size=12))
def test_rates_equal_scipys(chances):
    from scipy.stats import false_discovery_control

    assert adjusted(np.array(chances)) == pytest.approx(false_discovery_control(chances) if chances else [])


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_shares_agree_with_every_possible_dealing(seed):
    pick = np.random.default_rng(seed)
    totals = pick.integers(20, 60, 11)
    counts, in_first = pick.integers(0, 9, (11, 3)), np.arange(11) < 5

    def surplus(chosen):
        return np.abs(counts[chosen].sum(axis=0) - totals[chosen].sum() * counts.sum(axis=0) / totals.sum())

    dealings = [
        surplus(list(chosen)) >= surplus(in_first) - 1e-9 for chosen in itertools.combinations(range(11), 5)
    ]
    assert share_chances(counts, totals, in_first) == pytest.approx(np.mean(dealings, axis=0), abs=0.025)


def chance_of(vectors, in_first, drift=0.0, shuffles=128):
    vectors, weights = vectors.astype(np.float32), np.ones(len(vectors), np.float32)
    return distance_between(vectors, weights, in_first, np.float32(drift), shuffles).chance


@pytest.mark.parametrize("first", [5, 40])
def test_p_values_hold_far_into_the_tail_where_some_documents_repeat_a_formula(first):
    """A small part that draws several such documents stands out further than any smooth curve allows."""
    pick = np.random.default_rng(first)
    vectors = pick.standard_normal((200, 16))
    vectors[:4] = 30 * vectors[0]
    chances = np.array([chance_of(vectors, pick.permutation(200) < first) for _ in range(1500)])
    assert 0.03 < np.mean(chances <= 0.05) < 0.065
    assert np.count_nonzero(chances <= 0.001) <= 4
    in_first = np.isin(np.arange(200), [0, 1, *range(202 - first, 200)])
    assert chance_of(vectors, in_first) > 0.001  # two of the four come together in 1 of 340 draws of five
    assert chance_of(vectors[4:] + 3 * (np.arange(196) < first)[:, None], np.arange(196) < first) < 0.001


def test_the_drift_of_a_whole_part_excuses_a_word_but_never_accuses_one():
    vectors, in_first = np.random.default_rng(0).standard_normal((60, 8)), np.arange(60) < 20
    moved = vectors + 2 * in_first[:, None]
    assert chance_of(moved, in_first) < 0.001
    assert chance_of(moved, in_first, drift=2) > 0.05
    assert chance_of(vectors, in_first, drift=2) > 0.05


def test_a_lone_change_among_many_words_gets_the_shuffles_that_it_needs(corpus, monkeypatch):
    usual = corpus.changes(where="year>=1930").changes[0]
    monkeypatch.setattr(listing, "FALSE_DISCOVERIES", 1e-3)
    finer = corpus.changes(where="year>=1930").changes[0]
    assert (finer.term, finer.score, finer.significant) == ("mouse", usual.score, True)
    assert finer.p < usual.p / 10


def test_a_sample_of_the_uses_finds_the_planted_word_and_reads_both_parts_alike(corpus, monkeypatch):
    read, test = [], company.Parts.shifts

    def spied(parts, items, documents, *rest):
        read.append(documents)
        return test(parts, items, documents, *rest)

    monkeypatch.setattr(company.Parts, "shifts", spied)
    monkeypatch.setattr(company, "_SAMPLED_USES", 100)
    monkeypatch.setattr(company, "_SAMPLED_DOCUMENTS", 25)
    corpus.changes("the", where="year>=1950")  # 400 uses in 10 documents, against 2,000 in 50
    uses = np.bincount(read[0], minlength=60)
    assert 18 <= np.count_nonzero(uses[:50]) <= 32 and uses[50:].all()
    assert [uses[:50][uses[:50] > 0].mean(), uses[50:].mean()] == pytest.approx([10, 10], rel=0.25)
    listed = corpus.changes(where="year>=1930")
    first, alone = listed.changes[0], corpus.changes("mouse", where="year>=1930").use
    assert (first.term, listed.significant) == ("mouse", 1) and sum(first.frequencies) > 500
    assert alone.score == pytest.approx(first.score, rel=1e-3)


def test_numbers_and_names_are_listed_only_when_asked_for(tmp_path):
    pick = random.Random(1)

    def text(late):
        words = pick.choices(TOPICS[late], k=8)
        return " ".join(["Often", *words[:4], pick.choice(["Kansas", "1861", "3rd", "mouse"]), *words[4:]])

    lines = ([text(year % 2 if pick.random() < 0.8 else 2) for _ in range(20)] for year in range(20))
    documents = [Document(". ".join(each), metadata={"odd": at % 2}) for at, each in enumerate(lines)]
    corpus = wordkin.build(documents, tmp_path / "index", phrases=False)
    usual, every = (corpus.changes(where="odd=1", min_count=70, all_words=asked) for asked in (False, True))
    assert {change.term for change in usual.changes} == {"often", "mouse"}
    assert {change.term for change in every.changes} == {"often", "mouse", "kansas", "1861", "3rd"}
    assert (usual.left_out, every.left_out) == (3, 0) and "--all-words" in repr(usual)


def test_a_capital_marks_no_name_in_a_language_that_gives_its_nouns_one(tmp_path):
    index = make_index(tmp_path, ["Dort sah der Hund die Katze und das Haus 12 mal."])
    terms = np.arange(len(index.vocabulary("form")))
    assert index.vocabulary("form").texts(terms[numbers_and_names(index, "form", terms)]) == ["12"]


@given(st.integers(1, 4000), st.integers(1, 4000))
def test_bundles_keep_the_parts_apart(first, second):
    in_first = np.random.default_rng(0).permutation(np.arange(first + second) < first)
    bundles, flags = bundles_of(in_first)
    assert (flags[bundles] == in_first).all()
    assert np.bincount(bundles).all()
