"""The default recipe: re-ranking, the topic space, and the agreement of builds with queries."""

import math
import random

import numpy as np
import pytest
from similarity.thesaurus_oracle import Weigher, similarity, window_counts

import wordkin
from wordkin.cooccurrence import ranked_text as laying_out
from wordkin.similarity.building import memory_plan, topics
from wordkin.similarity.search import methods, tiles
from wordkin.similarity.search.vectors import Rows
from wordkin.storage.files import SCRATCH, write_arrays


def test_neighbors_belong_to_the_same_class(classes):
    hits = [
        neighbor.term.startswith(f"c{kind}w")
        for kind in range(30)
        for neighbor in classes.similar(f"c{kind}w1", top=5).neighbors
    ]
    assert len(hits) > 100 and np.mean(hits) > 0.9


def test_a_rough_score_is_made_of_the_parts_that_compare_reports(classes, class_sentences):
    counts, frequencies = window_counts(class_sentences, 2, 5, 5)
    weigher, seen_apart = Weigher(counts), 0
    step = math.ceil(math.log(frequencies.total()) ** 2 / 40) / 16

    def rounded(term):
        weights = weigher.vector("smilog", counts[term])
        return {context: max(round(weight / step), 1) * step for context, weight in weights.items()}

    listed = classes.similar("c4w0", top=100).neighbors
    for neighbor in [n for n in listed if " " not in n.term and len(counts[n.term]) <= 400][::7]:
        result, other = classes.compare("c4w0", neighbor.term), neighbor.term
        jaccard = similarity("jaccard", rounded("c4w0"), rounded(other))
        apart = counts["c4w0"]["-2", other] + counts["c4w0"]["+2", other]
        ratio = (apart + 0.5) / (2 * frequencies["c4w0"] * frequencies[other] / frequencies.total() + 0.5)
        expected = (jaccard + 0.01) * max(result.parts.topic, 0.01) ** 0.75 * ratio**0.1
        assert result.parts.score == pytest.approx(expected, rel=1e-4)
        assert result.score == neighbor.score
        assert result.parts.apart == apart
        seen_apart += apart
    assert seen_apart


def test_of_terms_with_the_same_close_contexts_the_one_with_the_same_topic_comes_first(tmp_path):
    """The two words on each side are always the same, so only those further off differ."""
    generator, topics = random.Random(0), {"oar": "sea", "hoe": "land", "axe": "land", "net": "sea"}
    lines = []
    for word, topic in list(topics.items()) * 60:
        far = [topic + letter for letter in generator.sample("abcdefghij", 6)]
        lines.append(" ".join([*far[:3], "with the", word, "in hand", *far[3:]]))
    corpus = wordkin.build([wordkin.Document("\n".join(lines))], tmp_path / "index", phrases=False)
    alike, unlike = (corpus.compare("oar", other).parts for other in ("net", "hoe"))
    assert alike.contexts == unlike.contexts == 1
    assert alike.topic > 0.8 and unlike.topic < 0.5
    assert alike.score > 1.5 * unlike.score
    assert [corpus.similar(word).neighbors[0].term for word in topics] == ["net", "axe", "hoe", "oar"]


@pytest.mark.parametrize("held", [False, True])
def test_the_stored_files_do_not_depend_on_how_work_is_cut(
    classes, class_documents, tmp_path, monkeypatch, held
):
    monkeypatch.setattr(memory_plan, "_MOST_HELD_WORDS", 10**9 * held)
    monkeypatch.setattr(laying_out, "_WORDS_AT_ONCE", 999)
    monkeypatch.setattr(tiles, "TILE_TERMS", 100)
    monkeypatch.setattr(memory_plan.MemoryPlan, "search_memory", lambda *_: 500_000 * held)
    monkeypatch.setattr(memory_plan, "_MOST_STRETCH_WORDS", 700)
    monkeypatch.setattr(memory_plan, "_MOST_BLOCK_ENTRIES", 20_000)
    monkeypatch.setattr(methods, "BLOCK_TERMS", 77)
    again = wordkin.build(class_documents, tmp_path / "index", threads=1 + 2 * held, segment_words=5000)
    ours, theirs = again.snapshot().thesaurus().entry.files, classes.snapshot().thesaurus().entry.files
    assert ours.keys() == theirs.keys()
    assert all(ours[kind] == theirs[kind] for kind in ours.keys() - {"terms"})


def test_the_topic_space_agrees_with_a_truncated_svd(tmp_path, monkeypatch):
    generator = np.random.default_rng(0)
    matrix = generator.random((80, 8)) ** 4 @ generator.random((8, 50)) ** 4
    matrix += 0.1 * matrix.mean(axis=1, keepdims=True) * generator.random((80, 50))
    matrix = np.rint(255 * matrix / matrix.max(axis=1, keepdims=True))
    assert np.linalg.matrix_rank(matrix) == 50
    rows = Rows(np.arange(81) * 50, np.tile(np.arange(50, dtype=np.uint16), 80), matrix.astype("u1").ravel())
    (tmp_path / SCRATCH).mkdir()
    monkeypatch.setattr(topics, "DIMENSIONS", 8)
    wide = write_arrays(tmp_path, "wide", rows.arrays("rows"))
    space = topics.fit_space(tmp_path, [wide], [f"w{row}" for row in range(80)], 50, 2)
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    left, values, _ = np.linalg.svd(unit, full_matrices=False)

    def cosines(points):
        points = points / np.linalg.norm(points, axis=1, keepdims=True)
        return points @ points.T

    placed = matrix @ (space["basis"] * space["scales"][:, None])
    assert cosines(placed) == pytest.approx(cosines((left * np.sqrt(values))[:, :8]), abs=0.05)
    assert cosines(placed) != pytest.approx(cosines(left * np.sqrt(values)), abs=0.05)


@pytest.mark.parametrize(("least", "search"), [(0, "banded"), (10**6, "exact")])
def test_auto_reports_its_search_and_recall(class_documents, tmp_path, monkeypatch, least, search):
    monkeypatch.setattr(tiles, "TILE_TERMS", 16)
    monkeypatch.setattr(methods, "LEAST_BANDED_TERMS", least)
    corpus = wordkin.build(class_documents, tmp_path / "index")
    facts = corpus.snapshot().thesaurus().entry.facts
    assert facts["search"] == search
    assert 0.99 <= facts["recall"] == pytest.approx(corpus.evaluate(recall=True).recall, abs=0.003)
    assert (facts["recall"] == 1) == (search == "exact")


def test_recall_is_the_share_of_exact_neighbors_found(classes, class_documents, tmp_path):
    options = {"search": "sash", "sash_parents": 1, "sash_width": 1}
    rough = wordkin.build(class_documents, tmp_path / "index", **options)
    pairs = zip(
        classes.snapshot().thesaurus().neighbor_rows, rough.snapshot().thesaurus().neighbor_rows, strict=True
    )
    found = np.concatenate([np.isin(exact[exact >= 0], approximate) for exact, approximate in pairs])
    assert rough.evaluate(recall=True).recall == pytest.approx(found.mean(), abs=0.02)
    assert found.mean() < 0.95
    assert "sash" in rough.snapshot().thesaurus().entry.files


@pytest.mark.parametrize("words", ["a", "a b", "a a a a a a", "a b a b a b\nc\nc", "a\nb\nc"])
@pytest.mark.parametrize(
    "options", [{}, {"min_count": 1}, {"min_count": 1, "search": "sash", "canonical": 2}]
)
def test_tiny_corpora(tmp_path, words, options):
    corpus = wordkin.build([wordkin.Document(words)], tmp_path / "index", **options)
    assert "a" not in [neighbor.term for neighbor in corpus.similar("a").neighbors]
    assert np.isfinite(corpus.compare("a", "a|b").score)
    assert corpus.evaluate(recall=True).recall in (None, 1)


def test_two_sentences_are_enough_to_try_it(tmp_path):
    text = "The cat sat on the mat. The dog sat on the rug."
    best = (
        wordkin.build([wordkin.Document(text)], tmp_path / "index", min_count=1).similar("cat").neighbors[0]
    )
    assert best.term == "dog" and 0 < best.score <= 1


def test_rare_absent_and_lonely_terms(tmp_path):
    text = "the cat sat down\nthe dog sat down\n" * 5 + "the cub sat down\n" * 3 + "alone\n" * 5
    corpus = wordkin.build([wordkin.Document(text)], tmp_path / "index")
    cub = corpus.similar("cub")
    assert (cub.status, cub.frequency) == ("rare", 3)
    assert {neighbor.term for neighbor in cub.neighbors} == {"cat", "dog"}
    assert "3 times, under the cutoff of 5" in cub.warnings[0]
    assert (corpus.similar("alone").status, corpus.similar("alone").neighbors) == ("ok", ())
    assert [result.status for result in corpus.similar(["cow", "cat"])] == ["absent", "ok"]
    with pytest.raises(wordkin.WordkinError, match="Close spellings: cat"):
        corpus.similar("catt")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"search": "sash", "measure": "dice"}, "nearest to itself"),
        ({"sash_children": 2}, "too small"),
        ({"sash_order": "fold"}, "fold:1500"),
        ({"search": "exact", "sash_parents": 8}, "goes with --search sash"),
        ({"contexts": "dependency"}, "need parses"),
        ({"window": 51}, "from 1 to 50"),
        ({"neighbors": 10_001}, "from 1 to 10,000"),
        ({"name": "../x"}, "--name cannot"),
    ],
)
def test_settings_that_cannot_work_change_nothing(classes, options, cause):
    before = sorted(classes.path.iterdir())
    with pytest.raises(wordkin.WordkinError, match=cause):
        classes.thesaurus(**options)
    assert sorted(classes.path.iterdir()) == before
