"""Keyness against the association-measures package, and the parts that cannot be compared."""

from unittest.mock import patch

import association_measures.measures as outside
import pandas as pd
import pytest
from affinity.affinity_support import group_of, strict_json, words_of
from association_measures.frequencies import expected_frequencies
from counting.test_frequencies import plain_grams
from queries import corpus_of
from support import make_index, texts_of

import wordkin
from wordkin import Document
from wordkin.counting import keywords
from wordkin.errors import WordkinError


@pytest.mark.parametrize("length", [1, 2])
@pytest.mark.parametrize("case", range(2, 6))
def test_keyness_equals_an_outside_package(corpora, tmp_path, case, length):
    corpus, index = corpora[case]
    own, other = (plain_grams(words_of(corpus, group), length, "sentence") for group in "ab")
    table = pd.DataFrame(
        {"f1": [n for n, _ in own.values()], "f2": [other.get(text, (0, 0))[0] for text in own]},
        index=list(own),
    )
    table["N1"], table["N2"] = (sum(count for count, _ in part.values()) for part in (own, other))
    table = expected_frequencies(table, observed=True)
    llrs, ratios = outside.log_likelihood(table), outside.log_ratio(table, disc=0.5, discounting="Hardie2014")
    reference = make_index(tmp_path, [text for n, text in enumerate(texts_of(corpus)) if group_of(n) == "b"])
    options = {"where": "group=a", "length": length, "min_count": 1}
    results = [
        corpus_of(index).keywords(**options, top=1000, **part)
        for part in ({}, {"against": "group=b"}, {"reference": reference.folder})
    ]
    assert results[0].keywords == results[1].keywords == results[2].keywords
    assert {k.term: k.llr for k in results[0].keywords} == pytest.approx(dict(llrs[llrs > 1e-9]))
    for k in results[0].keywords:
        assert (k.counts[0], k.documents) == own[k.term] and (k.counts[1], k.other_documents) == other.get(
            k.term, (0, 0)
        )
        assert k.logratio == pytest.approx(ratios[k.term]) and 0 < k.score <= k.llr
        assert (
            not k.counts[1]
            or corpus_of(index).concordance(k.query, where="group=a", rest=True).total == k.counts[1]
        )
    with patch.dict(keywords._FIRST_BATCH, dict.fromkeys(keywords._FIRST_BATCH, 1)):
        assert corpus_of(index).keywords(**options, top=2).keywords == results[0].keywords[:2]
    strict_json(results[2])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    texts = ["steam " * 2 * (n < 10) + "whale " * 90 * (n == 0) + "a b c d " * 50 for n in range(20)]
    documents = [Document(text, f"d{n}", {"year": 1900 + n}) for n, text in enumerate(texts)]
    return wordkin.index(documents, tmp_path_factory.mktemp("keywords") / "index")


def test_one_document_s_favorite_wins_only_by_plain_likelihood(corpus):
    assert corpus.keywords(where="year<1910").keywords[0].term == "steam"
    assert corpus.keywords(where="year<1910", measure="llr").keywords[0].term == "whale"
    assert "too few documents" in corpus.keywords(where="id=d0").warnings[0]


def test_parts_that_cannot_be_compared_say_why(corpus, tmp_path):
    cased = wordkin.index([Document("a B")], tmp_path / "cased", keep_case=True)
    for options, cause in [
        ({}, "--where"),
        ({"where": "year>=1900"}, "rest of the corpus is empty"),
        ({"where": "year>1950"}, "No document"),
        ({"where": "year<1910", "against": "year>1908"}, "overlap: 1 document, such as d9"),
        ({"reference": corpus.path}, "overlap"),
        ({"reference": cased}, "other word rules: --keep-case"),
    ]:
        with pytest.raises(WordkinError, match=cause):
            corpus.keywords(**options)
