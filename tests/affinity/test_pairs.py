"""Pairs against a plain scan, however the corpus is cut and whichever way the terms are searched."""

import pickle
from itertools import pairwise
from types import SimpleNamespace

import pytest
from affinity.affinity_support import (
    groups,
    histogram_of,
    index_of,
    pairs_of,
    searching,
    spans_of,
    strict_json,
    terms,
    where_of,
    words_of,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from queries import affinities, affinity
from support import make_index, random_corpus

from wordkin.affinity import attraction
from wordkin.affinity.fitting import fitted
from wordkin.affinity.pair_counts import combine, summarize
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.options.affinity import AffinityOptions

scopes = st.tuples(st.booleans(), st.sampled_from([None, "sentence", "document", "corpus"]), groups)


def one_result(index, first, second, ordered, within, group, **options):
    options |= {"ordered": ordered, "within": within, "where": where_of(group)}
    return affinities(index, [(first, second)], **options)[0]


@settings(max_examples=600)
@given(st.integers(0, 5), terms, terms, scopes, st.booleans(), st.booleans())
def test_pairs_equal_a_plain_scan(corpora, case, first, second, scope, itself, sampled):
    (corpus, index), (ordered, within, group) = corpora[case], scope
    words, second = words_of(corpus, group), first if itself and case % 2 else second
    with searching(sampled):
        result = one_result(index, first, second, *scope)
    frequencies, pairs = pairs_of(words, first, second, ordered, within)
    assert result.frequencies == frequencies
    assert result.histogram == histogram_of(pairs)
    assert (result.status == "ok") == bool(spans_of(words, first, within) and spans_of(words, second, within))
    if result.status == "ok":
        close = [words[earlier[0]].document for earlier, _, distance in pairs if abs(distance) <= 50]
        assert (result.pairs, result.close.pairs) == (len(pairs), len(close))
        assert result.close.documents == len(set(close))
        assert sum(bar.observed for bar in result.bins) == len(pairs)
    strict_json(result)


@settings(max_examples=400)
@given(st.integers(1, 5), terms, terms, scopes, st.booleans(), st.data())
def test_runs_of_segments_combine_to_the_whole(corpora, case, first, second, chosen, sampled, data):
    index, (ordered, within, group) = corpora[case][1], chosen
    scope = Scope.of(index, where_of(group), within)
    options = AffinityOptions(ordered=ordered, within=within, baseline="document")
    both, segments = (Matches.of(scope, first), Matches.of(scope, second)), len(index.manifest.segments)
    cuts = sorted({0, segments} | data.draw(st.sets(st.integers(0, segments))))
    whole = fitted(*both, summarize(*both, ordered), options)
    with searching(sampled):
        runs = [summarize(*both, ordered, range(*cut)) for cut in pairwise(cuts)]
    assert fitted(*both, combine(scope, runs, ordered), options) == whole


def test_a_batch_shared_among_workers_equals_a_local_one(corpora):
    def shipped(function, tasks):
        return (pickle.loads(pickle.dumps(function(pickle.loads(pickle.dumps(task))))) for task in tasks)

    pool = SimpleNamespace(cluster=True, require_visible=list, map=shipped)
    index, pairs = corpora[2][1], [("w0", "w1 w0"), ("w2", "absent"), ("w3", "w3")]
    for options in ({}, {"within": "sentence", "where": "group=a"}):
        checked = AffinityOptions(**options)
        scope = Scope.of(index, checked.where, checked.within)
        matched = [(Matches.of(scope, first), Matches.of(scope, second)) for first, second in pairs]
        assert list(attraction.affinities(matched, checked, pool)) == list(
            affinities(index, pairs, **options)
        )


@pytest.fixture(scope="module")
def cut_differently(tmp_path_factory):
    corpus, folder = random_corpus(9, vocabulary=6), tmp_path_factory.mktemp("sizes")
    return [index_of(folder / str(size), corpus, size) for size in (None, 1, 5, 64)]


@given(terms, terms, scopes, st.sampled_from(["chance", "fitted", "document"]))
def test_segment_size_and_sampling_change_nothing(cut_differently, first, second, scope, baseline):
    expected = one_result(cut_differently[0], first, second, *scope, baseline=baseline)
    for number, index in enumerate(cut_differently * 2):
        with searching(number >= len(cut_differently)):
            assert one_result(index, first, second, *scope, baseline=baseline) == expected


@pytest.mark.parametrize(
    ("texts", "first", "second", "histogram"),
    [
        (["a a x b b a"], "a", "b", ((-1, 1), (2, 1))),
        (["civil war x x ended"], "civil war", "ended", ((3, 1),)),
        (["civil war x war"], "civil war", "war", ((2, 1),)),
        (["a x a x x a"], "a", "a", ((2, 1), (3, 1))),
        (["a b c"], "a b", "b c", ()),
        (["x a", "b y"], "a", "b", ()),
        (["x a. B y"], "a", "b", ((1, 1),)),
        (["x a. B y a b y"], "a b", "y", ((-1, 1), (1, 1))),
    ],
)
def test_worked_examples(tmp_path, texts, first, second, histogram):
    assert affinity(make_index(tmp_path, texts), first, second).histogram == histogram


def test_long_distances_go_to_the_tail_and_stay_exact_in_the_fit(tmp_path):
    result = affinity(make_index(tmp_path, [f"a {'x ' * 999} b {'x ' * 1233} a"]), "a", "b")
    assert (result.histogram, result.tail) == (((1000, 1),), ((-2000, -1001, 1),))
    assert result.mean_distance == (1000 + 1234) / 2
