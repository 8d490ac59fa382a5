"""Senses, on a corpus in which it is known which use is which."""

from collections import Counter

import pytest

import wordkin
from wordkin.similarity.senses import sample


@pytest.mark.parametrize("term", ["crane", "red wing"])
def test_the_uses_of_two_topics_are_two_senses_and_the_commoner_is_first(corpus, term):
    senses = corpus.senses(term).senses
    assert [sense.sense for sense in senses] == [1, 2]
    assert sum(sense.count for sense in senses) == corpus.concordance(term).total
    for topic, sense in enumerate(senses):
        lines, own = (
            corpus.concordance(term, top=1000, **part)
            for part in ({"sense": sense.sense}, {"where": f"topic={topic}"})
        )
        assert lines.total == sense.count and lines.lines == own.lines
        assert sense.examples
        assert {line.position for line in sense.examples} <= {line.position for line in own.lines}


def test_each_sense_has_the_neighbors_and_collocates_of_its_topic(corpus):
    for letter, sense in zip("ab", corpus.senses("crane").senses, strict=True):
        assert Counter(found.term[:-1] for found in sense.neighbors)[f"noun{letter}"] >= 6
        assert sum(found.term[-2:-1] == letter for found in sense.collocates) >= 6
        assert corpus.similar("crane", sense=sense.sense, top=3).neighbors == sense.neighbors[:3]


@pytest.mark.parametrize("term", ["heron", "nounda", "verbec"])
def test_a_word_with_one_use_has_one_sense(corpus, term):
    (sense,) = corpus.senses(term).senses
    assert sense.share == 1


def test_a_number_means_the_same_sense_in_any_part(corpus):
    assert [sense.count > 0 for sense in corpus.senses("crane", where="topic=1").senses] == [False, True]


def test_thin_evidence_is_said_to_be_thin(corpus):
    assert any("thin" in warning for warning in corpus.senses("oddity").warnings)
    assert not corpus.senses("crane").warnings


def test_a_sense_that_is_not_there_is_refused(corpus):
    with pytest.raises(wordkin.WordkinError, match="has 2 senses here, so there is no sense 3"):
        corpus.concordance("crane", sense=3)


def test_senses_are_the_same_at_another_segment_size(corpus, documents, tmp_path):
    other = wordkin.build(documents, tmp_path / "index", segment_words=7000, threads=1)
    assert other.senses("crane").senses == corpus.senses("crane").senses


def test_senses_from_a_sample_of_the_uses_cover_all_the_text_and_label_every_use(
    documents, tmp_path, monkeypatch
):
    by_topic = sorted(documents, key=lambda document: document.metadata["topic"])[:400]
    corpus = wordkin.build(by_topic, tmp_path / "index", phrases=False)
    monkeypatch.setattr(sample, "SAMPLED_USES", 90)  # fewer than the first topic has
    result = corpus.senses("crane")
    counts = [corpus.concordance("crane", where=f"topic={topic}").total for topic in (0, 1)]
    assert [sense.count for sense in result.senses] == counts and counts[0] > result.sample == 90
    assert f"a sample of 90 of its {sum(counts)} uses" in repr(result)


def test_a_thesaurus_without_topics_says_how_to_get_them(documents, tmp_path):
    classic = wordkin.build(documents[:20], tmp_path / "index", preset="classic")
    with pytest.raises(wordkin.WordkinError, match="Senses need topic vectors"):
        classic.senses("the")


def test_many_terms_give_a_result_each_even_an_unknown_one(corpus):
    batch = corpus.senses(["crane", "unicorn", "heron"])
    assert [(result.status, len(result.senses)) for result in batch] == [("ok", 2), ("absent", 0), ("ok", 1)]
    assert batch[0] == corpus.senses("crane")


def test_the_uses_in_names_are_set_apart_as_the_last_sense(documents, tmp_path):
    texts = [document.text for document in documents if document.metadata["topic"] in (2, 3, 4)]
    named = [
        text.replace(" heron ", " Heron Island ") if number % 3 else text for number, text in enumerate(texts)
    ]
    corpus = wordkin.build(map(wordkin.Document, named), tmp_path / "index", phrases=False)
    plain, names = corpus.senses("heron").senses
    assert (plain.name, names.name) == (None, "in names")
    assert (
        corpus.concordance("heron", sense="in names", top=99).lines
        == tuple(line for line in corpus.concordance("heron", top=999).lines if line.match == "Heron")[:99]
    )


def test_the_same_uses_are_drawn_wherever_they_lie(corpus, documents, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLED_USES", 40)
    drawn = []
    for each in (corpus, wordkin.build(documents[::-1], tmp_path / "index")):
        thesaurus = each.snapshot().thesaurus()
        starts = sample.Sample(thesaurus, thesaurus.matches("crane")).spans.starts
        before = (thesaurus.index.terms_at(starts - step, "form").tolist() for step in (2, 1))
        label = thesaurus.index.vocabulary("form").label
        drawn.append(sorted((label(first), label(second)) for first, second in zip(*before, strict=True)))
    assert drawn[0] == drawn[1] and len(drawn[0]) == 40
