"""A floor under the quality of entries from real text. The expected words are model-labelled."""

import pytest

import wordkin

ALIKE = (
    "ships vessels, freedom liberty, cheap inexpensive, funds money, nations countries, aid assistance, "
    "big large, buy purchase, purpose object, danger peril, farm agricultural, tax taxes, quickly promptly, "
    "goal objective, illegal unlawful, courage bravery, wages salaries, treaty convention, "
    "help assist, huge vast"
)


def test_most_known_synonyms_are_near_the_top(demo):
    corpus, pairs = wordkin.open(demo), [pair.split() for pair in ALIKE.split(",")]
    found = [other in [n.term for n in corpus.similar(word, top=10).neighbors] for word, other in pairs]
    assert sum(found) >= 11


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
    about_debt = ["bonds" in [n.term for n in sense.neighbors] for sense in corpus.senses("interest").senses]
    assert about_debt == [False, True]
    assert len(corpus.senses("tariff").senses) == 1
