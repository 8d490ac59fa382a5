"""The topic space's kernels against plain NumPy, and the sampling of common terms."""

import numpy as np
import pytest

import wordkin
from wordkin.cooccurrence import phrase_places
from wordkin.cooccurrence.matrix import Counts
from wordkin.similarity import topic_vectors
from wordkin.similarity.building import memory_plan, topics
from wordkin.similarity.phrasing import census
from wordkin.similarity.search.vectors import Rows
from wordkin.similarity.terms import Terms
from wordkin.similarity.topic_vectors import topic_levels, topic_margins, unit_rows


def sparse(matrix, generator):
    """The offsets, columns and values of a matrix, with each row's entries in a random order."""
    rows = [generator.permutation(np.flatnonzero(row)) for row in matrix]
    values = np.concatenate([row[columns] for row, columns in zip(matrix, rows, strict=True)])
    return np.cumsum([0, *map(len, rows)]), np.concatenate(rows), values


def dense(rows, width):
    matrix = np.zeros((len(rows), width))
    matrix[np.repeat(np.arange(len(rows)), np.diff(rows.offsets)), rows.contexts] = rows.weights
    return matrix


@pytest.mark.parametrize("most", [20, 1000])
def test_a_build_weighs_wide_windows_as_a_query_does(monkeypatch, most):
    generator = np.random.default_rng(0)
    counts = (generator.pareto(0.7, (30, 200)) * (generator.random((30, 1)) < 0.9)).astype(np.uint32)
    terms = Terms({"frequencies": np.sort(generator.integers(5, 9000, 200))[::-1]})
    for module in (topics, topic_vectors):
        monkeypatch.setattr(module, "TOPIC_STRONGEST", most)
    offsets, words, values = sparse(counts, generator)
    levels = dense(topics.wide_rows(Counts(offsets, words.astype(np.uint32), values), terms), 200)
    expected = np.zeros(counts.shape)
    for row, found in zip(counts, expected, strict=True):
        found[row > 0] = topic_levels(np.flatnonzero(row), row[row > 0], topic_margins(terms))
    assert counts.max() > 4096 and not counts.any(axis=1).all()
    assert np.array_equal(levels, expected)


@pytest.mark.parametrize("columns", [3, 70])
def test_products_are_right_in_any_order_and_at_the_largest_bytes(columns):
    generator = np.random.default_rng(0)
    left = generator.integers(0, 64, (6, 3000)).astype(np.uint8)
    left[:, 0], left[1], left[2, 5:], left[3] = 63, 63, 0, 0  # so that no factor is rounded
    right = generator.integers(-128, 128, (3000, columns)).astype(np.int8)
    right[:, :2] = -128, 127
    offsets, contexts, weights = sparse(left, generator)
    product = topics.times(
        Rows(offsets, contexts.astype(np.uint16), weights), (right, np.full(3000, 0.5, "f4"))
    )
    assert product == pytest.approx(left.astype(int) @ right.astype(int) / 2, rel=1e-6)


def test_a_sample_of_the_uses_gives_like_topics_however_work_is_cut(class_documents, tmp_path, monkeypatch):
    def stored(corpus):
        return corpus.snapshot().thesaurus().arrays("topics")["topics"]

    def cosines(corpus):
        common = unit_rows(stored(corpus)[:90].astype(np.float32))
        return (common @ common.T)[np.triu_indices(90, 1)]

    documents = [wordkin.Document(each.text.replace("c3w0", "new york")) for each in class_documents]
    whole = wordkin.build(documents, tmp_path / "whole")
    monkeypatch.setattr(topics, "SAMPLED_USES", 120)
    held = wordkin.build(documents, tmp_path / "held")
    monkeypatch.setattr(memory_plan, "_MOST_HELD_WORDS", 0)
    monkeypatch.setattr(memory_plan, "_MOST_STRETCH_WORDS", 9000)
    for module in (census, phrase_places):
        monkeypatch.setattr(module, "PART_WORDS", 2001)
    cut = wordkin.build(documents, tmp_path / "cut")
    assert held.snapshot().thesaurus().terms.lexicon and np.array_equal(stored(held), stored(cut))
    assert not np.array_equal(stored(held), stored(whole))
    assert np.corrcoef(cosines(held), cosines(whole))[0, 1] > 0.7
