"""`choose` and its evaluation, on text in which "big" and "large" share contexts and sentences."""

import math
import random

import numpy as np
import pytest
from affinity.affinity_support import pairs_of, strict_json, with_thesaurus, words_of
from queries import choose
from scipy import stats
from similarity.thesaurus_oracle import Weigher, window_counts
from similarity.thesaurus_oracle import similarity as plain_similarity
from support import make_index, texts_of

from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.evaluation.choosing import METHODS
from wordkin.evaluation.question_scoring import evaluate_choices

OPTIONS = ["blue", "large", "quickly"]


@pytest.fixture(scope="module")
def corpus():
    generator, filler = random.Random(0), [f"w{number}" for number in range(40)]
    sentences = [generator.choices(filler, k=30) for _ in range(1000)]
    planted = ["a big house stood by one large house", "the sky blue sea", "she ran quickly away"]
    sentences += [sentence.split() for sentence in planted * 20]
    generator.shuffle(sentences)
    return [sentences]


@pytest.fixture(scope="module")
def bare(tmp_path_factory, corpus):
    return make_index(tmp_path_factory.mktemp("bare"), texts_of(corpus))


@pytest.fixture(scope="module")
def index(tmp_path_factory, corpus):
    return with_thesaurus(make_index(tmp_path_factory.mktemp("full"), texts_of(corpus)), preset="classic")


def mean_ratio(corpus, option, low, high):
    words = words_of(corpus)
    (first, second), pairs = pairs_of(words, "big", option)
    chance, by_chance, ratios = stats.geom((first + second) / len(words)), 2 / (1 / first + 1 / second), []
    for limit, share in enumerate(chance.cdf(np.arange(low, high + 1)) - chance.cdf(low - 1), low):
        observed = sum(low <= abs(distance) <= limit for *_, distance in pairs)
        ratios.append(math.log((observed + 0.5) / (by_chance * share + 0.5)))
    return np.mean(ratios)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_follows_its_definition_and_finds_the_synonym(corpus, index, method):
    counts, _ = window_counts(corpus[0], min_count=5)

    def expected(option):
        similarity = plain_similarity(
            "jaccard", *(Weigher(counts).vector("ttest", counts[w]) for w in ("big", option))
        )
        distances = [abs(distance) for *_, distance in pairs_of(words_of(corpus), "big", option)[1]]
        return {
            "skew": 2 / math.sqrt(stats.gamma.fit(distances, floc=0)[0]),
            "likelihood": mean_ratio(corpus, option, 4, 750),
            "similarity": similarity,
            "auto": math.log(similarity + 1e-5) + 0.8 * mean_ratio(corpus, option, 2, 20),
        }[method]

    answer = strict_json(choose(index, "Big", OPTIONS, method=method))
    assert answer["scores"] == pytest.approx({option: expected(option) for option in OPTIONS}, rel=1e-4)
    assert (answer["best"], answer["warnings"]) == ("large", [])


def test_without_a_thesaurus_auto_uses_affinity_and_says_so(bare):
    answer = choose(bare, "big", OPTIONS)
    assert answer.scores == choose(bare, "big", OPTIONS, method="likelihood").scores
    assert "no thesaurus" in repr(answer)
    assert "no thesaurus" in repr(evaluate_choices(bare, [("big", "large", "blue")]))
    with pytest.raises(WordkinError, match="no thesaurus"):
        choose(bare, "big", OPTIONS, method="similarity")


def test_where_the_thesaurus_relates_no_option_affinity_decides(index):
    answer = choose(index, "big", ["blue", "quickly"])
    assert answer.scores == choose(index, "big", ["blue", "quickly"], method="likelihood").scores
    assert "Affinity alone" in repr(answer)


@pytest.mark.parametrize("method", METHODS)
def test_absent_terms_and_ties(index, method):
    answer = choose(index, "big", ["lrage", "large"], method=method)
    assert (answer.best, answer.scores["lrage"]) == ("large", None)
    assert "Close spellings: large" in repr(answer)
    assert choose(index, "big", ["large", "LARGE"], method=method).best is None
    assert "no option can be scored" in repr(choose(index, "big", ["zzz"], method=method))
    with pytest.raises(UnknownTermError):
        choose(index, "zzz", OPTIONS, method=method)


@pytest.mark.parametrize("options", ["large", [], [1, 2], ["a"] * 1001])
def test_wrong_options(index, options):
    with pytest.raises(UsageError, match="options"):
        choose(index, "big", options)


def test_evaluation_counts_an_unanswered_question_as_wrong(index):
    rows = [
        ("big", "large", "blue", "Large"),
        ("big", "large", "blue"),
        ("big", "blue", "large"),
        ("big", "large", "large|zzz"),
        ("zzz", "large", "blue"),
    ]
    result = evaluate_choices(index, rows)
    assert (result.accuracy, result.coverage, result.questions) == (2 / 5, 3 / 5, 5)
    with pytest.raises(WordkinError, match="Row 1 has no option but its answer"):
        evaluate_choices(index, [("big", "large", "large")])
