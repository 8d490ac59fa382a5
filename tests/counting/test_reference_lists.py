"""Keywords against a frequency list: the same as against its corpus, however the list is saved."""

from collections import Counter

import pytest
from affinity.affinity_support import strict_json, words_of
from queries import corpus_of
from support import make_index

from wordkin.errors import UsageError, WordkinError
from wordkin.reading.count_lists import read_counts


@pytest.mark.parametrize("case", range(2, 6))
def test_a_list_gives_the_keyness_of_its_corpus(corpora, case):
    text, index = corpora[case]
    counts = Counter(word.text for word in words_of(text, "b"))
    options = {"where": "group=a", "measure": "llr", "min_count": 1, "top": 1000}
    expected = corpus_of(index).keywords(against="group=b", **options).keywords
    # A count of 1 shows that the list is whole.
    commonest = counts.most_common(1)[0][0]
    listed = {**counts, commonest: counts[commonest] - 1, commonest.upper(): 1}
    result = corpus_of(index).keywords(reference_list=listed, **options)
    assert expected and [vars(k) for k in result.keywords] == [
        vars(k) | {"other_documents": None} for k in expected
    ]
    assert strict_json(result)["against"] is None


def test_a_word_below_the_end_of_a_list_gets_the_most_that_it_can_have(tmp_path):
    corpus = corpus_of(make_index(tmp_path, ["the cat " * 5, "the cat " * 5, "the cat " * 5 + "yak " * 15]))
    result = corpus.keywords(reference_list={"the": 9000, "dog": 1000, "cow": 50})
    assert [(k.term, k.counts) for k in result.keywords] == [("cat", (15, 50)), ("yak", (15, 50))]
    assert result.keywords[1].score < result.keywords[0].score  # one document's word
    assert "stops at a count of 50" in result.warnings[0] and "(10,050 words)" in repr(result)
    with pytest.raises(WordkinError, match="No word of"):
        corpus.keywords(reference_list={"le": 5})
    with pytest.raises(WordkinError, match="has no lemmas"):
        corpus.keywords(reference_list={"the": 5}, unit="lemma")
    with pytest.raises(UsageError, match="single words"):
        corpus.keywords(reference_list={"the": 5}, length=2)


@pytest.mark.parametrize(
    "text",
    [
        "the\t12000\n1990\t30\nword\t30\n",
        "term,key,count,documents\n,the,12000,9\n,1990,30,4\n,word,30,3\n,Total,12060,\n",
        "12000 the\n30 1990\n30 word\n",
        "1\tthe\t12000\n2\t1990\t30\n2\tword\t30\n",
        '\ufeffWord,Frequency\r\nthe,"12,000"\r\n\r\n1990,30\r\nword,30\r\n',
        "My list of 2020\n\nWort;Anzahl\nthe;12.000\n1990;30\nword;30\n",
        "Type\tPOS\tRank\tFreq\tRange\nthe\tDT\t1\t12000\t9\n1990\tCD\t2\t30\t4\nword\tNN\t3\t30\t3\n",
    ],
)
def test_a_list_is_read_however_it_is_saved(tmp_path, text):
    (path := tmp_path / "list.txt").write_text(text, newline="")
    assert read_counts(path).rows == [("the", 12000), ("1990", 30), ("word", 30)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the\t61847.25\ncat\t0.5\n", "line 1 has '61847.25' for a count"),
        ("the\t900\t80\ncat\t50\t7\n", "which columns"),
        ("word\tcount\nthe\t900\ncat\n", "line 3 has '' for a count"),
        ("the\ncat\n", "no row with a word and a count"),
    ],
)
def test_what_cannot_be_read_names_its_cause(tmp_path, text, message):
    (path := tmp_path / "list.txt").write_text(text)
    with pytest.raises(WordkinError, match=message):
        read_counts(path)
