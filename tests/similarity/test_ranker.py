"""The learned ranker: its signals against plain counts, the network's arithmetic, and the confidence."""

import dataclasses
import json
import math
import random

import numpy as np
import pytest

import wordkin
from wordkin.similarity import ranker
from wordkin.similarity.network import EXACT_SUM, FITTED, STEPS, fitted_network
from wordkin.similarity.profiles import Profile
from wordkin.similarity.signals.base import Side
from wordkin.similarity.signals.spelling import packed_letters, shared_letters
from wordkin.similarity.topic_vectors import cosines

STEMS = ["tarn", "melk", "sovil", "brand", "quem", "yolt", "drap", "wisk", "hunt", "flor", "gald", "pimb"]


@pytest.fixture(scope="module")
def lines():
    """Each pair of stems has its own surroundings. Every stem has a form in -ek, and "Yolt" is a name."""
    generator, lines = random.Random(0), []
    for _ in range(2500):
        number = generator.randrange(len(STEMS))
        word = STEMS[number].replace("yolt", "Yolt") + generator.choice(["", "", "ek"])
        around = [f"{letter}{'abcdef'[number // 2]}{generator.choice('xyz')}" for letter in "ijkl"]
        lines.append([*around[:2], word, *around[2:]])
    return lines


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, lines):
    documents = [wordkin.Document("\n".join(map(" ".join, lines[part::5]))) for part in range(5)]
    return wordkin.build(documents, tmp_path_factory.mktemp("ranker") / "index", phrases=False)


def pair_of(corpus, first, second):
    thesaurus = corpus.snapshot().thesaurus(None)
    one, other = (Profile.of(thesaurus, thesaurus.matches(term)) for term in (first, second))
    return one.pair_with(other, one.similarity(other), (0, 0))


def inputs_of(corpus, first, second):
    return {name: values.item() for name, values in ranker.inputs_of(pair_of(corpus, first, second)).items()}


def test_signals_equal_plain_counts(corpus, lines):
    seen, uses = inputs_of(corpus, "tarn", "yoltek"), [line[2] for line in lines]
    assert seen["head count"] == pytest.approx(math.log(uses.count("tarn")))
    assert seen["candidate count"] == pytest.approx(math.log(uses.count("Yoltek")))
    assert (seen["head name"], seen["candidate name"], seen["capitals gap"]) == (0, 1, 1)
    assert (seen["shared start"], inputs_of(corpus, "tarn", "tarnek")["shared start"]) == (0, 4)


def test_families_are_found_from_recurring_endings(corpus):
    form, alike, unlike = (inputs_of(corpus, "tarnek", other) for other in ("tarn", "melkek", "melk"))
    assert [seen["same family"] for seen in (form, alike, unlike)] == [True, False, False]
    assert [seen["same inflection"] for seen in (form, alike, unlike)] == [False, True, False]
    assert alike["family votes"] == unlike["family votes"] > 0
    assert "they look like forms of one word" in corpus.compare("tarnek", "tarn").speaks_against


def test_capitals_mark_no_names_where_all_nouns_have_them(tmp_path, lines):
    text = "\n".join(" ".join([*line[:2], *map(str.title, line[2:])]) for line in lines[:600])
    seen = inputs_of(wordkin.build([wordkin.Document(text)], tmp_path / "index"), "tarn", "iax")
    assert (seen["head name"], seen["capitals gap"]) == (0, 1)


def test_shared_letters_equal_a_plain_comparison():
    generator = random.Random(1)
    words = ["".join(generator.choices("aéж", k=generator.randrange(1, 11))) for _ in range(80)]
    packed = packed_letters(words)
    for word, row in zip(words, shared_letters(packed[:, None], packed).tolist(), strict=True):
        padded = [other.ljust(8) for other in words]
        assert row == [max(n for n in range(9) if word.ljust(8)[:n] == other[:n]) for other in padded]


@pytest.mark.parametrize("name", ranker.NETWORKS)
def test_the_network_equals_plain_arithmetic_and_its_sums_are_exact(name):
    numbers, generator = json.loads(FITTED.read_text())[name], np.random.default_rng(0)
    inputs = {
        key: (center + generator.normal(0, 200, (3, 1 + 4 * (at % 2))) / scale).astype(np.float32)
        for at, (key, center, scale) in enumerate(
            zip(numbers["inputs"], numbers["centers"], numbers["scales"], strict=True)
        )
    }
    found = fitted_network(name).log_odds(inputs, (3, 5))
    for row, column in np.ndindex(3, 5):
        seen = [
            max(-STEPS, min(STEPS, round((np.broadcast_to(values, (3, 5))[row, column] - center) * scale)))
            for values, center, scale in zip(
                inputs.values(), numbers["centers"], numbers["scales"], strict=True
            )
        ]
        expected = numbers["offset"]
        for weights, bias, output in zip(
            numbers["weights"], numbers["biases"], numbers["outputs"], strict=True
        ):
            assert STEPS * sum(map(abs, weights)) + abs(bias) < EXACT_SUM
            expected += output * max(0, bias + sum(w * x for w, x in zip(weights, seen, strict=True)))
        assert found[row, column] == pytest.approx(expected, abs=0.02)


def test_the_fitted_network_knows_every_signal(corpus):
    """If this fails after a change to a signal, run benchmarks/fit_ranker.py."""
    assert set(inputs_of(corpus, "tarn", "melk")) == set(fitted_network("default").inputs)


def test_a_term_ranked_at_query_time_gets_its_stored_list(classes):
    thesaurus = classes.snapshot().thesaurus(None)
    for row in (0, 50, thesaurus.terms.word_rows - 1, len(thesaurus) - 1):
        stored = Profile.of_row(thesaurus, row)
        ours, theirs = dataclasses.replace(stored, row=None).ranked(10), stored.ranked(10)
        assert ours.rows.tolist() == theirs.rows.tolist()
        assert ours.scores == pytest.approx(theirs.scores, rel=0.01)
        assert ours.confidences == pytest.approx(theirs.confidences, rel=0.01)


def test_a_list_without_promise_is_left_and_falls_off_with_the_rough_score(classes, monkeypatch):
    thesaurus, generator = classes.snapshot().thesaurus(None), np.random.default_rng(0)
    heads, rows = np.arange(len(thesaurus))[:, None], np.maximum(thesaurus.neighbor_rows[:], 0)
    rough = -np.sort(-generator.random(rows.shape, np.float32)) / 10
    shortlists = {"rows": rows, "scores": rough, "odds": 0 * rows, "meetings": 0 * rows}
    pairs = ranker.shortlisted(Side(thesaurus.arrays("traits"), heads), shortlists, 10**7, cosines)
    whole = ranker._network_chances(pairs)
    least = np.median(whole[:, 27:55].mean(axis=1))
    for name, value in {"_ALWAYS_WHOLE": 50, "_LEAST_PROMISE": least, "_PAIRS_AT_ONCE": 999}.items():
        monkeypatch.setattr(ranker, name, value)
    depths = []
    for row, found in enumerate(ranker._chances(pairs)):
        poor = (
            depth for depth in (15, 30, 55) if whole[row, depth // 2 : depth].mean() < least and row >= 50
        )
        depths.append(depth := next(poor, 100))
        slope = whole[row, depth // 2 : depth].sum() / rough[row, depth // 2 : depth].sum()
        assert found == pytest.approx([*whole[row, :depth], *rough[row, depth:] * slope], rel=1e-4)
    assert set(depths) == {15, 30, 55, 100}


def test_a_pair_ranked_alone_scores_as_it_does_in_its_list(classes):
    thesaurus = classes.snapshot().thesaurus(None)
    head = dataclasses.replace(Profile.of_row(thesaurus, 40), row=None)
    for row, score in zip(
        thesaurus.neighbor_rows[40, ::20], thesaurus.neighbor_scores[40, ::20], strict=True
    ):
        assert head.score(Profile.of_row(thesaurus, row.item())) == pytest.approx(score, rel=0.02)


def test_fewer_stored_neighbors_are_the_start_of_the_same_list(corpus):
    corpus.thesaurus(name="few", neighbors=2, phrases=False)
    assert corpus.similar("tarn", name="few").neighbors == corpus.similar("tarn", top=2).neighbors


def test_min_confidence_keeps_just_the_pairs_that_reach_it(corpus):
    every = corpus.similar("tarn", top=100).neighbors
    least = every[1].confidence
    kept = corpus.similar("tarn", top=100, min_confidence=least).neighbors
    assert kept == tuple(neighbor for neighbor in every if neighbor.confidence >= least) != every
    assert corpus.compare("tarn", every[1].term).confidence == least
    with pytest.raises(ValueError, match="from 0 to 1"):
        corpus.similar("tarn", min_confidence=50)


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_tiny_corpus_is_sure_of_nothing(tmp_path, preset):
    text = "the cat sat down\nthe dog sat down\n" * 200
    best = (
        wordkin.build([wordkin.Document(text)], tmp_path / "index", preset=preset).similar("cat").neighbors[0]
    )
    assert best.term == "dog" and 0 <= best.confidence < 0.1


def test_a_defined_abbreviation_leads_the_list(tmp_path):
    text = "We keep a write ahead log (WAL) here.\n" + "The WAL is flushed.\nThe page is flushed.\n" * 6
    corpus = wordkin.build([wordkin.Document(text)], tmp_path / "index")
    first, second = corpus.similar("wal").neighbors[:2]
    assert (first.term, first.kind, first.frequency, second.term) == (
        "write ahead log",
        "abbreviation",
        1,
        "page",
    )
    pair = corpus.compare("write ahead log", "wal")
    assert (pair.kind, pair.confidence) == ("abbreviation", first.confidence)
