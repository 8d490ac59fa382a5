"""Collocate counts against a plain scan, and their scores against association-measures."""

import math
import random
from collections import Counter
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from affinity.affinity_support import (
    groups,
    parsed_index,
    spans_of,
    strict_json,
    terms,
    where_of,
    window_positions,
    words_of,
)
from association_measures import measures as outside
from association_measures.frequencies import expected_frequencies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from queries import collocates
from support import make_index, random_corpus, texts_of

from wordkin.cooccurrence import windows
from wordkin.errors import UsageError, WordkinError
from wordkin.usage.association import MEASURES, Contingency


@settings(max_examples=300)
@given(
    st.integers(0, 5),
    terms,
    st.integers(0, 6),
    st.integers(0, 6),
    groups,
    st.sampled_from(list(MEASURES)),
    st.sampled_from([{"_POSITIONS_AT_ONCE": 7}, {"_SORTING_COST": 0.001}, {"_SORTING_COST": 1000}]),
)
def test_counts_equal_a_plain_scan(corpora, case, term, left, right, group, measure, path):
    corpus, index = corpora[case]
    words = words_of(corpus, group)
    assume((left or right) and spans_of(words, term))
    near, own = window_positions(words, term, left, right)
    frequencies = Counter(word.text for position, word in enumerate(words) if position not in own)
    with patch.multiple(windows, **path):
        result = collocates(
            index, term, left=left, right=right, min_count=1, top=99, measure=measure, where=where_of(group)
        )
    assert result.frequency == len(spans_of(words, term))
    assert {c.term: c.count for c in result.collocates} == Counter(words[position].text for position in near)
    assert all(c.frequency == frequencies[c.term] for c in result.collocates)
    documents = Counter(text for text, _ in {words[position][:2] for position in near})
    assert {c.term: c.documents for c in result.collocates} == documents
    assert [c.score for c in result.collocates] == sorted((c.score for c in result.collocates), reverse=True)
    strict_json(result)


@pytest.mark.parametrize(
    ("measure", "oracle"),
    [
        ("llr", outside.log_likelihood),
        ("mi", lambda table: outside.mutual_information(table) / math.log10(2)),
        ("tscore", outside.t_score),
        ("logratio", lambda table: outside.log_ratio(table, disc=0.5, discounting="Hardie2014")),
    ],
)
def test_scores_agree_with_association_measures(tmp_path, measure, oracle):
    corpus = random_corpus(4, documents=20, vocabulary=200)
    words, index = words_of(corpus), make_index(tmp_path, texts_of(corpus))
    near, own = window_positions(words, "w1", 3, 3)
    found = collocates(index, "w1", window=3, measure=measure, min_count=1, top=999).collocates
    frequencies = Counter(word.text for word in words)
    rows = [(c.count, len(near), frequencies[c.term], len(words) - len(own)) for c in found]
    table = expected_frequencies(pd.DataFrame(rows, columns=["f", "f1", "f2", "N"]), observed=True)
    assert len(found) > 50
    assert [c.score for c in found] == pytest.approx(list(oracle(table)), abs=1e-6)


@pytest.mark.parametrize(
    ("counts", "score"),
    [
        ((2, 4, 4, 20), 2.414274),
        ((1, 1000, 1000, 10000), -211.027241),
        ((10**4, 10**5, 10**5, 10**8), 74334.780234),
        ((10**10, 10**11, 10**11, 10**14), 74334.780234e6),  # the statistic grows in step with the counts
    ],
)
def test_worked_log_likelihoods(counts, score):
    table = Contingency(*(np.array([count], float) for count in counts), 1)
    assert MEASURES["llr"].score(table)[0] == pytest.approx(score, rel=3e-7)


def test_each_position_counts_once_and_the_output_says_so(tmp_path):
    result = collocates(make_index(tmp_path, ["b a b a b"]), "a", window=1)
    assert [(c.term, c.count) for c in result.collocates] == [("b", 3)]
    assert result.collocates[0].score == pytest.approx(14 + math.log2(2 * 3 / (2 + 3)))
    assert "log base 2" in repr(result)
    assert "each position" in repr(result)


def test_windows_stop_at_documents_and_may_be_empty(tmp_path):
    index = make_index(tmp_path, ["x a", "b y", "c c c"])
    assert [c.term for c in collocates(index, "a", window=1000, min_count=1).collocates] == ["x"]
    assert collocates(index, "c", min_count=1).collocates == ()


def test_top_is_the_head_of_the_whole_list(corpora):
    index = corpora[5][1]
    whole = collocates(index, "w0", measure="count", min_count=1, top=99)
    for top in range(1, whole.total):
        assert (
            collocates(index, "w0", measure="count", min_count=1, top=top).collocates
            == whole.collocates[:top]
        )


def test_by_relation(tmp_path):
    chase = "Dogs/dog/NOUN/2/nsubj chased/chase/VERB/0/root cats/cat/NOUN/2/obj"
    index = parsed_index(tmp_path, [chase, chase, "Old/old/ADJ/2/amod dog/dog/NOUN/0/root"])
    found = collocates(index, "dog", by_relation=True, min_count=1).collocates
    assert [(c.relation, c.term, c.pos, c.count) for c in found] == [
        ("subject_of", "chase", "VERB", 2),
        ("adjective_modifier", "old", "ADJ", 1),
    ]


def test_filters_come_before_the_top_is_cut(tmp_path):
    index = make_index(tmp_path / "index", ["the tea hot hot hot", "The tea green", "the tea green"])
    (stops := tmp_path / "stops.txt").write_text("\ufeff# articles\r\nThe\r\n", encoding="utf-8")

    def listed(**options):
        result = collocates(index, "tea", measure="count", top=1, **options)
        return [c.term for c in result.collocates], result.total

    assert listed() == (["hot"], 3)
    assert listed(min_documents=2) == (["the"], 2)
    assert listed(min_documents=2, stop_list=stops) == (["green"], 1)
    assert listed(stop_list=["hot", "the", "absent"]) == (["green"], 1)
    with pytest.raises(WordkinError, match="parts of speech"):
        listed(collocate_pos="ADJ")


def test_the_default_list_has_no_function_word_no_accident_and_no_habit_of_one_document(tmp_path):
    pick = random.Random(0)

    def text(*middle):
        filler = [pick.choice(["the", "of", f"w{pick.randrange(300)}"]) for _ in range(100)]
        return " ".join([*filler[:50], *middle, *filler[50:]])

    texts = [text("the", *["federal"] * (at % 3 == 0), "government") for at in range(200)]
    texts += [text("stray", "government")] * 2 + [text(*["pet", "government"] * 9)]
    index = make_index(tmp_path, texts)
    for measure in ("logdice", "mi", "llr"):
        assert [c.term for c in collocates(index, "government", measure=measure).collocates] == ["federal"]
    assert "4 times, in 3 documents" in collocates(index, "government").selection
    for asked in ({"min_count": 2}, {"measure": "count"}):
        listed = {c.term for c in collocates(index, "government", top=999, **asked).collocates}
        assert listed >= {"the", "of", "federal", "stray", "pet"}
    assert collocates(index, "stray").selection.startswith("words seen with it at least 2 times, and")


def test_where_no_word_is_attracted_the_list_says_so(tmp_path):
    result = collocates(make_index(tmp_path, ["b a b a b"]), "a", window=1)
    assert result.collocates and "none is clearly drawn to it" in repr(result)


def test_collocate_pos(tmp_path):
    index = parsed_index(tmp_path, ["Old/old/ADJ/2/amod dogs/dog/NOUN/3/nsubj bark/bark/VERB/0/root"] * 2)
    for by_relation in (False, True):
        result = collocates(index, "dog", collocate_pos=["adj", "ADV"], by_relation=by_relation, examples=1)
        assert [(c.term, c.examples[0].match) for c in result.collocates] == [("old", "dogs")]
        assert result.warnings == ("No collocate is tagged ADV. There are: ADJ, VERB.",)
    assert collocates(index, "dog", collocate_pos="ADJ", min_count=9).collocates == ()


def test_examples_are_whole_sentences_that_hold_both_words(tmp_path):
    good = "We like to drink strong tea in the garden every day."
    texts = ["strong tea (1), 22; 333", f"It was strong. Tea was not. {good} It rains.", good]
    result = collocates(make_index(tmp_path, texts), "tea", window=1, examples=2)
    (strong,) = (c for c in result.collocates if c.term == "strong")
    sentences = [line.left + line.match + line.right for line in strong.examples]
    assert sentences[0] == good
    assert len(set(sentences)) == 2
    assert "strong «tea» in" in result.to_pandas().set_index("term").loc["strong", "example_1"]


def test_a_batch_answers_every_row_in_order(tmp_path):
    index = make_index(tmp_path, ["a b a b"])
    batch = collocates(index, iter(["b", "zz", "a"]))
    assert [(found.term, found.status) for found in batch] == [("b", "ok"), ("zz", "absent"), ("a", "ok")]
    assert batch[2] == collocates(index, "a")
    assert list(batch.to_pandas()["query"]) == ["b", "zz", "a"]


def test_refusals_name_the_cause(corpora):
    index = corpora[0][1]
    with pytest.raises(WordkinError, match="no grammatical relations"):
        collocates(index, "w0", by_relation=True)
    for options in ({"window": 1001}, {"left": 0, "right": 0}, {"measure": "dice"}, {"top": 0}):
        with pytest.raises(UsageError, match=f"--{next(iter(options))}"):
            collocates(index, "w0", **options)
    with pytest.raises(UsageError, match="--window"):
        collocates(index, "w0", by_relation=True, window=3)
