"""Edge cases of counting, from raw text to the answer that a user sees."""

import json

import pytest
from support import random_corpus, texts_of

import wordkin
from wordkin import Document, WordkinError
from wordkin.results import json_line


def corpus_of(folder, texts, **options):
    return wordkin.build([Document(text) for text in texts], folder, **options)


@pytest.mark.parametrize("segment_words", [None, 1, 3])
def test_nothing_is_counted_across_a_document_border(tmp_path, segment_words):
    texts = ["x a", "b y", "x c"]
    corpus = corpus_of(tmp_path, texts, min_count=1, preset="classic", segment_words=segment_words)
    assert [collocate.term for collocate in corpus.collocates("a", min_count=1).collocates] == ["x"]
    compared = corpus.compare("a", "c")
    assert ([use.word for use in compared.shared], compared.first_only) == (["x"], ())
    assert corpus.similar("y").neighbors == ()
    with pytest.raises(WordkinError, match="not in the corpus"):
        corpus.concordance("a b")


@pytest.mark.parametrize("text", ["a", "a a a a a", "a b"])
@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_degenerate_corpus_gives_valid_json(tmp_path, text, preset):
    corpus = corpus_of(tmp_path, [text], min_count=1, window=20, preset=preset)
    last = text[-1]
    for result in (
        corpus.info(),
        corpus.similar("a"),
        corpus.compare("a", last),
        corpus.affinity("a", last),
        corpus.collocates("a", window=50, min_count=1),
        corpus.concordance("a", width=50),
    ):
        assert "provenance" in json.loads(json_line(result), parse_constant=pytest.fail)
        assert not {"nan", "inf", "-inf"} & set(str(result).split())


def test_misspelled_rare_and_frequent_words(tmp_path):
    corpus = corpus_of(tmp_path, ["the liberty bell\n" * 250 + "the cracked bell\n" * 3])
    with pytest.raises(WordkinError, match=r"not in the corpus.*liberty"):
        corpus.similar("libetry")
    rare = corpus.similar("cracked")
    assert (rare.status, rare.frequency) == ("rare", 3)
    assert any("3" in warning and "5" in warning for warning in rare.warnings)
    assert "100 of 250" in str(corpus.concordance("liberty", top=100))


def test_a_refreshed_thesaurus_equals_a_rebuilt_one_at_any_size(tmp_path):
    old, new = (texts_of(random_corpus(seed, documents=10)) for seed in (1, 2))
    options = {"window": 1, "min_count": 3, "weight": "ttest"}
    grown = corpus_of(tmp_path / "grown", old, segment_words=70, threads=3, **options)
    grown.add([Document(text) for text in new])
    assert grown.info().thesauri["default"].stale
    assert any("wordkin thesaurus" in warning for warning in grown.similar("w1").warnings)
    grown.thesaurus()
    whole = corpus_of(tmp_path / "whole", old + new, threads=1, **options)
    words = [f"w{number}" for number in range(20)]
    assert list(grown.similar(words)) == list(whole.similar(words))
    assert grown.similar("w1").neighbors
