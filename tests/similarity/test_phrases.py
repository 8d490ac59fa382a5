"""Multiword terms: which are found, their counts, and their place among the neighbors."""

import random
import re

import numpy as np
import pytest

import wordkin
from wordkin.cooccurrence.ngrams import keys_of
from wordkin.similarity.phrasing import discovery
from wordkin.similarity.phrasing.candidate_kernels import list_candidates, tally_keys

PLACES = ["new york", "los angeles", "hong kong", "rio de janeiro", "paris", "rome", "oslo"]


@pytest.fixture(scope="module")
def texts():
    generator = random.Random(5)
    words = ["".join(generator.choices("bcdfgklmnprst", k=5)) for _ in range(1500)]

    def sentence():
        before, after = (" ".join(generator.choices(words, k=generator.randint(2, 6))) for _ in range(2))
        verb, place = (
            generator.choice(["visited", "left", "reached", "near", "beyond"]),
            generator.choice(PLACES),
        )
        link = generator.choice(["of the", "in the", "of", "the", "in", "of a", "a", "to the", "to"])
        middle = f"{verb} {place}{generator.choice([',', '', ''])}" if generator.random() < 0.1 else link
        return f"{before} {middle} {after} {'new, york' * (generator.random() < 0.002)}."

    return ["\n".join(sentence() for _ in range(100)) for _ in range(60)]


def build(texts, folder, **options):
    return wordkin.build([wordkin.Document(text) for text in texts], folder / "index", **options)


@pytest.fixture(scope="module")
def corpus(texts, tmp_path_factory):
    return build(texts, tmp_path_factory.mktemp("phrases"))


def neighbors(corpus, term):
    return [found.term for found in corpus.similar(term, top=100).neighbors]


def test_the_names_lead_the_list_and_their_parts_are_not_in_it(corpus):
    listed = [phrase.term for phrase in corpus.phrases().phrases]
    assert set(listed[:4]) == set(PLACES[:4])
    assert not {"de janeiro", "rio de"} & set(listed)


def test_counts_are_those_of_the_text_and_of_the_concordance(corpus, texts):
    for phrase in corpus.phrases().phrases:
        counts = [len(re.findall(rf"\b{phrase.term.replace(' ', '[^a-z]+')}\b", text)) for text in texts]
        assert (phrase.count, phrase.documents) == (sum(counts), sum(map(bool, counts)))
        assert phrase.count == corpus.concordance(phrase.term).total


def test_a_phrase_is_offered_in_place_of_its_pieces_which_stay_searchable(corpus):
    for term in ("new york", "paris"):
        listed = neighbors(corpus, term)
        assert "los angeles" in listed[:6]
        assert not {"angeles", "los", "kong"} & set(listed)
    assert "york" not in neighbors(corpus, "new york")
    assert corpus.similar("angeles").frequency == corpus.concordance("los angeles").total


@pytest.mark.parametrize("options", [{"phrases": False}, {"preset": "classic"}])
def test_without_phrases_neighbors_are_words_and_phrases_can_still_be_listed(
    corpus, texts, tmp_path, options
):
    plain = build(texts, tmp_path, **options)
    assert "los" in neighbors(plain, "paris") and not any(" " in term for term in neighbors(plain, "paris"))
    assert plain.phrases().phrases == corpus.phrases().phrases


def test_nothing_depends_on_segments_or_threads(corpus, texts, tmp_path):
    other = build(texts, tmp_path, segment_words=5000, threads=1)
    assert other.phrases().phrases == corpus.phrases().phrases
    assert other.similar("new york").neighbors == corpus.similar("new york").neighbors


def test_a_phrase_is_not_counted_across_a_sentence_s_end(texts, tmp_path):
    corpus = build([*texts[:20], "It was new. York was not.\nAll is new\nYork"], tmp_path)
    count = {phrase.term: phrase.count for phrase in corpus.phrases().phrases}["new york"]
    assert count == corpus.similar("new york").frequency == corpus.concordance("new york").total
    assert corpus.concordance("new york", within="document").total == count + 2


def test_a_long_corpus_is_sampled_from_end_to_end_and_then_counted_whole(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_SAMPLE_WORDS", 1000)
    monkeypatch.setattr(discovery, "_MOST_SAMPLES", 20)
    monkeypatch.setattr(discovery, "_NGRAMS_HELD", 400)
    starts, read = set(), discovery._Reader.read
    monkeypatch.setattr(discovery._Reader, "read", lambda self, start: starts.add(start) or read(self, start))
    # The last third has a name of its own, which only samples from there can find.
    documents = [
        wordkin.Document(
            text.replace("paris", "buenos aires") if n >= 40 else text, f"d{n}", {"late": n >= 40}
        )
        for n, text in enumerate(texts)
    ]
    corpus = wordkin.index(documents, tmp_path / "index")
    for where in (None, "late=true"):
        starts.clear()
        counts = {phrase.term: phrase.count for phrase in corpus.phrases(where=where).phrases}
        assert {"buenos aires", *PLACES[:4]} <= set(counts)
        assert counts == {term: corpus.concordance(term, where=where).total for term in counts}
        assert 19 <= len(starts) <= 22  # of some 60 in all. A third of the corpus needs no sampling


@pytest.mark.parametrize("seed", range(3))
def test_candidates_are_listed_and_tallied_as_a_plain_scan_does(seed):
    generator = np.random.default_rng(seed)
    words, pauses = generator.integers(0, 5, 3000).astype(np.int32), generator.random(3000) < 0.1
    edges, pauses[-1] = np.array([False, False, True, True, True]), True
    expected = [
        (keys_of(words[None, start:stop]).item(), start * 8 + stop - start)
        for start in range(3000)
        for stop in range(start + 2, min(start + 5, 3000) + 1)
        if edges[words[[start, stop - 1]]].all() and words[start:stop].all()
        if not pauses[start : stop - 1].any()
    ]
    keys, places, table = np.empty(12000, np.uint64), np.empty(12000, np.int64), np.zeros(8, np.uint8)
    size = list_candidates(words, pauses, edges, 5, keys, places)
    assert list(zip(keys[:size].tolist(), places[:size].tolist(), strict=True)) == expected
    tally_keys(keys[:size], 61, table)
    assert (
        table.tolist() == np.bincount([key >> 61 for key, _ in expected], minlength=8).clip(0, 255).tolist()
    )
