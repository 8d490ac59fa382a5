"""Positions and counts past 2^32, in a small index whose filler documents claim to be huge."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from affinity.affinity_support import searching, strict_json
from queries import affinity, collocates, concordance
from scipy import stats
from support import make_index

from wordkin.affinity.fitting import fitted
from wordkin.affinity.pair_counts import Histogram, combine, summarize
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.options.affinity import AffinityOptions
from wordkin.reading.documents import Document

EXTRA = 53 * 10**9
FILLER = "x x x x"


@pytest.fixture
def index(tmp_path):
    """Each document is one segment."""
    texts = [FILLER, "a c b b", "a a c y", FILLER, "y b b a"]
    documents = [Document(text, f"d{n}", {"filler": text == FILLER}) for n, text in enumerate(texts)]
    index = make_index(tmp_path, documents, 4)
    assert index.bases.tolist() == index.documents.starts.tolist() == [0, 4, 8, 12, 16, 20]
    index.bases = index.documents.starts = index.bases + EXTRA * np.array([0, 1, 1, 1, 2, 2])
    index.words = int(index.bases[-1])
    return index


@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize(("first", "distances"), [("a", [2, 1, EXTRA + 8, 1]), ("a c", [1, 2, EXTRA + 7])])
def test_distances(index, first, distances, sampled):
    with searching(sampled):
        result = affinity(index, first, "b", within="corpus")
    assert result.mean_distance == sum(distances) / len(distances)
    assert result.gamma.shape == pytest.approx(stats.gamma.fit(np.array(distances, float), floc=0)[0])
    assert result.tail == ((50 * 10**9 + 1, 100 * 10**9, 1),)
    assert result.chance.p == sum(result.frequencies) / (2 * EXTRA + 20)
    strict_json(result)


@pytest.mark.parametrize("sampled", [False, True])
def test_scopes_and_runs(index, sampled):
    scope = Scope(index, within="corpus")
    both = Matches.of(scope, "a c"), Matches.of(scope, "b")
    with searching(sampled):
        assert affinity(index, "a", "b", where="filler=false", within="corpus").histogram == (
            (-1, 2),
            (2, 1),
            (4, 1),
        )
        assert affinity(index, "a", "b", within="sentence").histogram == ((-1, 1), (2, 1))
        assert affinity(index, "a", "b").histogram == ((-1, 1), (2, 1))
        runs = [summarize(*both, False, range(*cut)) for cut in pairwise(range(6))]
    assert fitted(*both, combine(scope, runs, False), AffinityOptions(within="corpus")) == affinity(
        index, "a c", "b", within="corpus"
    )


def test_lines_and_collocates(index):
    lines = concordance(index, "b a").lines
    assert [(line.document, line.left, line.position) for line in lines] == [("d4", "y b ", 2 * EXTRA + 18)]
    assert (
        concordance(index, "a", near="b", distance=EXTRA + 8, within="corpus").lines[0].near_document == "d4"
    )
    (best, *_) = collocates(index, "c", window=1, measure="mi").collocates
    assert (best.term, best.count) == ("a", 2)
    assert best.score == pytest.approx(np.log2(2 / (4 * 4 / (2 * EXTRA + 18))))


def test_counts(index):
    scope = Scope(index, within="corpus")
    both = Matches.of(scope, "a"), Matches.of(scope, "b")
    huge = Histogram(np.array([-3, 1]), np.array([2**32 + 1, 3 * 2**32 + 3]))
    summary = replace(summarize(*both, False), counts=(2**34, 2**34, 0), histogram=huge)
    result = fitted(*both, combine(scope, [summary, summary], False), AffinityOptions(within="corpus"))
    assert (result.pairs, result.mean_distance, result.chance.pairs) == (2**35 + 8, 1.5, 2**35)
    assert result.gamma.shape == pytest.approx(stats.gamma.fit([1, 1, 1, 3], floc=0)[0])
    assert result.attracted
