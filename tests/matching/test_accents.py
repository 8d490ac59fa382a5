"""--ignore-accents and %d, against a plain search of text from which the accents were taken."""

import random
import re

import pytest
from queries import corpus_of
from support import make_index

import wordkin
from wordkin.errors import UnknownTermError

PLAIN = str.maketrans("éèôÉ", "eeoE")
WORDS = ["cote", "côte", "côté", "coté", "Été", "ete", "élève", "élevé", "thé", "eau", "cotes", "mène"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    words = random.Random(3).choices(WORDS, k=150)
    return words, corpus_of(make_index(tmp_path_factory.mktemp("accents"), [" ".join(words)]))


@pytest.mark.parametrize(
    ("term", "expression"),
    [
        ("cote", "cote"),
        ("CÔTE", "cote"),
        ("thè|eau", "the|eau"),
        ("eleve cote", "eleve cote"),
        ("cot* * ete", r"cot\w* \w+ ete"),
        ("e*e", r"e\w*e"),
        ("*e*e*", r"\w*e\w*e\w*"),
        ('[lc="e.*e"] "côte"', r"e\w*e cote"),
        ('"ÉTE"%c"eau"within <s/>', "ete eau"),
    ],
)
def test_a_term_finds_what_it_would_without_accents(sample, term, expression):
    words, corpus = sample
    text = " ".join(words).translate(PLAIN).lower()
    expected = len(re.findall(rf"\b(?=(?:{expression})\b)(?=\w)", text))
    result = corpus.frequencies(term, ignore_accents=True, top=1000)
    assert result.total == expected > 0 and not result.warnings
    assert corpus.concordance(term, ignore_accents=True).total == expected
    for row in result.rows:  # a row's own query needs no flag
        assert corpus.concordance(row.query, matched=row.matched).total == row.count


def test_every_query_takes_the_flag(sample):
    words, corpus = sample
    with pytest.raises(UnknownTermError):
        corpus.concordance("mene")
    assert corpus.concordance('"mene"%d').total == words.count("mène")
    assert corpus.collocates("mene", ignore_accents=True) == corpus.collocates("mène")
    assert corpus.affinity("mene", "the", ignore_accents=True) == corpus.affinity("mène", "thé")
    near = corpus.concordance("eau", near="the", ignore_accents=True)
    assert near.total == corpus.concordance("eau", near="thé").total > 0
    with pytest.raises(UnknownTermError, match="'absént' is not"):
        corpus.collocates("absént", ignore_accents=True)


def test_an_elided_word_stays_with_the_next(tmp_path):
    corpus = wordkin.index(wordkin.Document("C'est l'été."), tmp_path, language="fr")
    assert corpus.concordance("l'ete", ignore_accents=True).total == 1
