import pytest
from scipy.stats import spearmanr

import wordkin
from wordkin.evaluation.thesaurus_scoring import list_scores


def test_the_worked_example_of_invr():
    neighbors = [str(rank) for rank in range(1, 120)]
    assert list_scores(neighbors, {"3", "5", "28", "101"}) == pytest.approx([0.569, 3, 0, 0.4, 0.2], abs=1e-3)


def test_a_missing_headword_scores_zero(classes):
    first, _, third = (neighbor.term for neighbor in classes.similar("c2w0", top=3).neighbors)
    result = classes.evaluate(synonyms=[["C2w0", first.upper()], ["nowhere", first], ["c2w0", third]])
    assert (result.invr, result.direct, result.p1, result.coverage) == pytest.approx((2 / 3, 1, 0.5, 0.5))


def test_ratings_agree_with_scipy(classes):
    rows = [["c2w0", f"c{number % 4}w{number}", number % 5] for number in range(1, 13)]
    scores = [classes.compare(first, second).score for first, second, _ in rows]
    result = classes.evaluate(ratings=[*rows, ["c2w0", "nowhere", "3,5"]])
    assert result.spearman == pytest.approx(spearmanr([row[2] for row in rows], scores)[0])
    assert result.coverage == 12 / 13
    assert classes.evaluate(ratings=rows[:1]).spearman is None
    with pytest.raises(wordkin.WordkinError, match="Row 1 has 'high' where a rating belongs"):
        classes.evaluate(ratings=[["a", "b", "high"]])
