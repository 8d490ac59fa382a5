"""A floor under the quality of entries from real text. The expected words are model-labelled."""

import numpy as np
import pytest

import wordkin

ALIKE = (
    "ships vessels, freedom liberty, funds money, nations countries, aid assistance, purpose object, "
    "danger peril, farm agricultural, quickly promptly, goal objective, illegal unlawful, courage bravery, "
    "wages salaries, treaty convention, help assist"
)
INFLECTED = "bank tax nation ship law school program treaty farmer price increase provide require protect"


@pytest.fixture(scope="module")
def corpus(demo):
    return wordkin.open(demo)


def test_every_known_synonym_is_near_the_top(corpus):
    """The search alone, or the shortlist's order, falls well short of this mean."""
    pairs = [pair.split() for pair in ALIKE.split(",")]
    ranks = [[n.term for n in corpus.similar(word).neighbors].index(other) + 1 for word, other in pairs]
    assert np.mean(np.reciprocal(ranks, dtype=float)) > 0.55


def test_forms_do_not_crowd_out_synonyms(corpus):
    lists = [result.neighbors for result in corpus.similar(INFLECTED.split(), top=100)]
    assert sum(neighbors[0].kind == "form" for neighbors in lists) <= 1
    assert sum(any(n.kind == "form" for n in neighbors) for neighbors in lists) >= 12


def test_confidence_tells_synonyms_from_opposites_names_and_strangers(corpus):
    for pair in ("ships vessels", "freedom liberty", "aid assistance"):
        assert corpus.compare(*pair.split()).confidence > 0.4
    for pair, reason in (("good bad", "opposites"), ("france spain", "names"), ("bank slowly", "subjects")):
        result = corpus.compare(*pair.split())
        assert result.confidence < 0.3 and reason in " ".join(result.speaks_against)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("bank", "banks", "form"),
        ("exports", "imports", "contrast"),
        ("ships", "vessels", "similar"),
    ],
)
def test_kinds(demo, first, second, kind):
    assert wordkin.open(demo).compare(first, second).kind == kind


def test_interest_on_a_debt_is_a_sense_of_its_own_and_tariff_has_one(demo):
    corpus = wordkin.open(demo)
    about_debt = ["debt" in [n.term for n in sense.neighbors] for sense in corpus.senses("interest").senses]
    assert about_debt == [False, True]
    assert len(corpus.senses("tariff").senses) == 1
