"""The fits against SciPy, the baselines against enumeration, and the verdict against shuffled text."""

import math
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from affinity.affinity_support import Word, pairs_of, shuffled, strict_json
from hypothesis import given
from hypothesis import strategies as st
from queries import affinities, affinity
from scipy import special, stats
from support import make_index

from wordkin.affinity import models, numerics
from wordkin.affinity.pair_counts import Histogram
from wordkin.arrays import tally
from wordkin.errors import UnknownTermError


def text_with(distances):
    return " ".join(f"a {'x ' * (distance - 1)}b" for distance in distances)


def test_worked_fit(tmp_path):
    result = affinity(make_index(tmp_path, [text_with([1, 1, 2, 3, 5, 8, 13, 40])]), "a", "b", ordered=True)
    fitted = result.geometric.p, result.gamma.shape, result.gamma.scale, result.gamma.skew
    assert fitted == pytest.approx((0.109589, 0.797773, 11.438092, 2.239187), abs=1e-6)
    assert (result.chance.p, result.chance.pairs) == (16 / 81, 4)


@given(st.lists(st.integers(1, 50) | st.integers(1, 10**10), min_size=2, max_size=40))
def test_gamma_fit_agrees_with_scipy(distances):
    distances = [*distances, 2 * max(distances)]
    fit = models.fit_gamma(Histogram(*tally(np.array(distances))))
    shape, _, scale = stats.gamma.fit(np.array(distances, float), floc=0)
    assert (fit.shape, fit.scale) == pytest.approx((shape, scale), rel=1e-8)


def test_skew_interval_covers_the_truth_as_often_as_it_says():
    generator = np.random.default_rng(0)
    samples = np.ceil(generator.gamma(0.5, 10**8, (1000, 100))).astype(np.int64)
    intervals = [models.fit_gamma(Histogram(*tally(sample))).skew_interval for sample in samples]
    assert np.mean([low < 2 / math.sqrt(0.5) < high for low, high in intervals]) == pytest.approx(
        0.95, abs=0.02
    )


@given(st.floats(0.01, 1000))
def test_special_functions_agree_with_scipy(x):
    assert numerics.log_minus_digamma(x) == pytest.approx(math.log(x) - special.digamma(x), rel=1e-9)
    assert numerics.trigamma_excess(x) == pytest.approx(special.polygamma(1, x) - 1 / x, rel=1e-8)


@given(st.floats(1e-6, 50) | st.floats(50, 1e7), st.floats(-6, 12))
def test_poisson_tail_agrees_with_scipy(mean, z):
    count = max(0, round(mean + z * math.sqrt(mean)))
    assert numerics.poisson_tail(count, mean) == pytest.approx(stats.poisson.sf(count - 1, mean), rel=1e-2)


def expected_by_distance(result):
    return {bar.low: bar.expected for bar in result.bins if bar.low == bar.high}


def test_worked_document_baseline(tmp_path):
    result = affinity(make_index(tmp_path, ["a a x x x x b b b"]), "a", "b", ordered=True, within="document")
    assert list(expected_by_distance(result).values()) == pytest.approx(
        [2 / 3, 1 / 3, 1 / 7, 1 / 21, 1 / 105]
    )


@pytest.mark.parametrize("within", ["document", "sentence"])
@pytest.mark.parametrize(("first", "second"), [("a", "b"), ("a", "a"), ("a|c", "b|c")])
def test_document_baseline_is_the_mean_over_all_shuffles(tmp_path, first, second, within):
    passages, means = ["a x x x x b a", "b c x a c", "b x b", "x a"], Counter()
    for passage in passages:
        orders = set(permutations(passage.split()))
        for order in orders:
            for *_, distance in pairs_of([Word(text, 0, 0) for text in order], first, second)[1]:
                means[distance] += 1 / len(orders)
    index = make_index(tmp_path, passages if within == "document" else ["\n".join(passages)], 4)
    expected = expected_by_distance(affinity(index, first, second, within=within))
    assert len(expected) >= 5
    assert expected == pytest.approx({distance: means[distance] for distance in expected})


@pytest.mark.parametrize("baseline", ["chance", "fitted"])
def test_ratios_follow_their_definition(tmp_path, baseline):
    distances = [1, 1, 2, 3, 5, 8, 13, 40]
    result = affinity(make_index(tmp_path, [text_with(distances)]), "a", "b", ordered=True, baseline=baseline)
    pairs, model = (4, stats.geom(16 / 81)) if baseline == "chance" else (8, stats.geom(8 / 73))
    assert [ratio.high for ratio in result.ratios] == [1, 2, 3, 4, 5, 10, 20, 50]
    for ratio in result.ratios:
        for low, value in ((ratio.low, ratio.point), (1, ratio.cumulative)):
            observed = sum(low <= distance <= ratio.high for distance in distances)
            expected = pairs * (model.cdf(ratio.high) - model.cdf(low - 1))
            assert value == pytest.approx(math.log((observed + 0.5) / (expected + 0.5)))


@pytest.mark.parametrize("options", [{}, {"ordered": True}, {"within": "document"}, {"baseline": "fitted"}])
def test_shuffled_text_is_seldom_called_attracted(tmp_path, options):
    words = shuffled([f"w{n}" for n in range(400) for _ in range(5 + n)], 1)
    index = make_index(tmp_path, [" ".join(words[at : at + 900]) for at in range(0, len(words), 900)])
    results = list(affinities(index, [(f"w{n}", f"w{(n * 7 + 3) % 400}") for n in range(400)], **options))
    assert np.mean([result.attracted for result in results]) <= results[0].error_rate


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """A tenth of the documents hold "ship" and "sea" anywhere, and "tea" at most 10 words after "cup"."""
    generator, texts = random.Random(3), []
    for number in range(400):
        words = ["x"] * 600
        if number % 10 == 0:
            words = shuffled(words + ["ship", "sea"] * 3, number)
            at = generator.randrange(500)
            words.insert(at, "cup")
            words.insert(at + generator.randint(1, 10), "tea")
        texts.append(" ".join(words))
    return make_index(tmp_path_factory.mktemp("planted"), texts)


def test_proximity_and_its_reach(planted):
    result = affinity(planted, "cup", "tea")
    assert (result.attracted, result.cause, result.reach.distance) == (True, "proximity", 10)
    assert result.reach.interval[0] <= 10 <= result.reach.interval[1]
    assert (result.close.pairs, result.close.documents) == (40, 40)


def test_terms_that_alternate_but_keep_apart_are_not_attracted(tmp_path):
    result = affinity(make_index(tmp_path, [f"a {'x ' * 400} b {'x ' * 400}" * 40]), "a", "b")
    assert result.pairs > 1.9 * result.chance.pairs
    assert not result.attracted


def test_topic_is_told_from_proximity(planted):
    result, strict = affinity(planted, "ship", "sea"), affinity(planted, "ship", "sea", baseline="document")
    assert (result.attracted, result.cause) == (True, "topic")
    assert (strict.attracted, strict.cause) == (False, "topic")


@pytest.mark.parametrize("baseline", ["chance", "fitted", "document"])
@pytest.mark.parametrize(
    ("text", "second", "pairs", "statement"),
    [
        ("b x a", "b", 0, "no pair"),
        ("a", "a", 0, "no pair"),
        ("a b", "a b", 0, "no pair"),
        ("a x b", "b", 1, "Only 1 pair"),
        ("a x b a x b a x b", "b", 3, "two different distances"),
        ("a a a a a", "a", 4, "two different distances"),
    ],
)
def test_undefined_numbers_are_null_and_explained(tmp_path, text, second, pairs, statement, baseline):
    result = affinity(make_index(tmp_path, [text]), "a", second, ordered=True, baseline=baseline)
    data = strict_json(result)
    assert data["pairs"] == pairs
    assert set(data["gamma"].values()) == {None}
    assert (data["mean_distance"] is None) == (data["geometric"]["p"] is None) == (pairs == 0)
    assert statement in repr(result)


def test_an_absent_term_is_an_error_alone_and_a_row_in_a_batch(tmp_path):
    index = make_index(tmp_path, ["liberty and union"])
    with pytest.raises(UnknownTermError, match="Close spellings: liberty"):
        affinity(index, "union", "libery")
    absent, found = affinities(index, [("union", "libery"), ("union", "liberty")])
    assert (absent.status, absent.frequencies, strict_json(absent)["pairs"]) == ("absent", (1, 0), None)
    assert "'libery' is not in the corpus" in repr(absent)
    assert found.histogram == ((-2, 1),)
