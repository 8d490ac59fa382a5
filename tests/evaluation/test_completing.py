"""`complete` and its evaluation."""

import math
from itertools import combinations

import pytest
from affinity.affinity_support import pairs_of, strict_json, words_of
from hypothesis import given
from hypothesis import strategies as st
from support import make_index, random_corpus, texts_of

from wordkin.errors import UsageError, WordkinError
from wordkin.evaluation.completing import complete
from wordkin.evaluation.question_scoring import evaluate_blanks

CORPUS = random_corpus(2, vocabulary=8)


@pytest.fixture(scope="module")
def random_index(tmp_path_factory):
    return make_index(tmp_path_factory.mktemp("random"), texts_of(CORPUS), 50)


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    text = "The dog barked at the cat. " + "Then it rained. " * 9 + "A bird sang. " + "So it goes. " * 9
    return make_index(tmp_path_factory.mktemp("pets"), [text] * 5)


def ratio(earlier, later, distance):
    words = words_of(CORPUS)
    (first, second), pairs = pairs_of(words, earlier, later, ordered=True)
    total, count = (
        (first, first - 1) if earlier == later else (first + second, first * second / (first + second))
    )
    p, lengths = total / len(words), [sum(map(len, document)) for document in CORPUS]
    places = {d: sum(max(length - d, 0) for length in lengths) for d in range(1, distance + 1)}
    expected = count * sum(p * (1 - p) ** (d - 1) * places[d] / len(words) for d in places)
    return math.log((sum(pair[2] <= distance for pair in pairs) + 0.5) / (expected + 0.5))


@given(st.lists(st.sampled_from(["w0", "w1", "w2", "w7"]), min_size=2, max_size=12), st.data())
def test_scores_sum_the_ratios_around_the_blanks(random_index, words, data):
    blanks = sorted(data.draw(st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=2)))
    sentence = " ".join("___" if at in blanks else word for at, word in enumerate(words))
    option = " ... ".join(words[at] for at in blanks)
    near = [(i, j) for i, j in combinations(range(len(words)), 2) if j - i <= 7 and {i, j} & {*blanks}]
    expected = sum(ratio(words[i], words[j], j - i) for i, j in near)
    assert complete(random_index, sentence, [option]).scores[option] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("The ___ barked!", ["dog", "bird", "cat"]),
        ("A ______ sang xyzzy.", ["bird", "dog", "unicorn"]),
        ("The dog ___ the cat", ["barked at", "sang"]),
        ("The ___ barked at the ___.", ["dog…cat", "cat ... dog"]),
    ],
)
def test_the_first_option_fits_best(pets, sentence, options):
    assert strict_json(complete(pets, sentence, options[::-1]))["best"] == options[0]


def test_unanswerable_sentences_say_why(pets):
    assert "No word near the blank" in repr(complete(pets, "xyzzy ___", ["dog", "cat"]))
    with pytest.raises(UsageError, match="written as ___"):
        complete(pets, "The dog barked", ["dog"])
    with pytest.raises(UsageError, match="has 2 blanks, and the option 'dog' fills 1"):
        complete(pets, "The ___ ___", ["dog"])


def test_evaluation(pets):
    rows = [("The ___ barked", "dog", "cat", "dog"), ("A ___ sang", "dog", "bird"), ("___", "dog", "cat")]
    result = evaluate_blanks(pets, rows)
    assert (result.accuracy, result.coverage) == pytest.approx((1 / 3, 2 / 3))
    with pytest.raises(WordkinError, match="Row 4: The sentence needs"):
        evaluate_blanks(pets, [*rows, ("No blank", "dog", "cat")])
