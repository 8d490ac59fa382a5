"""The search engines, through `nearest_neighbors` and from inside."""

import dataclasses
from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse
from similarity.thesaurus_oracle import all_scores

import wordkin
from wordkin.errors import UsageError
from wordkin.options.search import SearchOptions
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search import methods, tiles, user_matrix
from wordkin.similarity.search.join import join, join_run
from wordkin.similarity.search.pairwise import naive
from wordkin.similarity.search.sash import build_sash, search_sash
from wordkin.similarity.search.schedule import Band, meetings_of, most_unfinished
from wordkin.similarity.search.user_matrix import vectors_of
from wordkin.similarity.search.vectors import Found, PackedRows, Rows
from wordkin.storage.files import SCRATCH, Arrays, concatenate_files, write_arrays


def zipf_matrix(seed, rows, columns=400, whole=False):
    """Long and short lists, empty rows, and rows that grow lighter."""
    generator = np.random.default_rng(seed)
    density = (
        3 / np.arange(1, columns + 1) * generator.random((rows, 1)) ** 2 * np.geomspace(8, 0.5, rows)[:, None]
    )
    values = generator.integers(1, 3, (rows, columns)) if whole else generator.random((rows, columns)) + 0.1
    return sparse.csr_array(values * (generator.random((rows, columns)) < density))


def clustered_matrix(seed, rows=1500):
    generator = np.random.default_rng(seed)
    columns = (generator.integers(0, 600, (rows, 1)) + generator.integers(0, 60, (rows, 30))) % 600
    places = np.repeat(np.arange(rows), 30), columns.ravel()
    return sparse.csr_array((generator.random(rows * 30) + 0.5, places))


def recall(found, exact):
    return np.mean(
        [np.isin(row[row >= 0], other).mean() for row, other in zip(exact, found, strict=True) if row[0] >= 0]
    )


@pytest.mark.parametrize("measure", MEASURES)
def test_naive_search_equals_the_formulas(measure):
    matrix = zipf_matrix(0, 40)
    rows = {
        row: {c: value for c, value in enumerate(values) if value}
        for row, values in enumerate(matrix.toarray())
    }
    expected = all_scores(rows, measure)
    indices, scores = wordkin.nearest_neighbors(matrix, k=45, measure=measure, search="naive")
    for row in rows:
        size = len(expected[row])
        assert dict(zip(indices[row, :size], scores[row, :size], strict=True)) == pytest.approx(
            expected[row], 1e-5
        )
        assert (indices[row, size:] == -1).all() and (scores[row, size:] == 0).all()


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(("seed", "tile", "k"), [(1, 64, 1), (2, 200, 7), (3, 4096, 100)])
def test_the_join_equals_naive_search_bit_for_bit(monkeypatch, measure, seed, tile, k):
    monkeypatch.setattr(tiles, "TILE_TERMS", tile)
    monkeypatch.setattr(methods, "BLOCK_TERMS", 150)
    monkeypatch.setattr(user_matrix, "_LEAST_MEMORY", {1: 90_000, 2: 0, 3: 10**9}[seed])
    matrix = zipf_matrix(seed, 700, whole=seed == 2)
    exact = wordkin.nearest_neighbors(matrix, k, measure, "exact", threads=1 + seed % 2)
    np.testing.assert_equal(exact, wordkin.nearest_neighbors(matrix, k, measure, "naive"))


def rounded_vectors(seed, measure, longest):
    """Weights of up to 255 steps. With 400 in a row, the norms near the end of 16 bits, or pass it."""
    generator = np.random.default_rng(seed)
    steps = np.ceil(zipf_matrix(seed, 900).toarray() ** 4 * 170)
    steps[:30, :longest] = generator.integers(100, 200 if seed < 3 else 256, (30, longest))
    return dataclasses.replace(vectors_of(sparse.csr_array(steps * (7 / 16)), measure), step=7 / 16)


@pytest.mark.parametrize("measure", [MEASURES["jaccard"], MEASURES["dice-min"]])
@pytest.mark.parametrize(
    ("seed", "tile", "k", "longest", "kind"),
    [(1, 100, 5, 9, "u1"), (2, 512, 60, 400, "u1"), (3, 300, 9, 400, "f4")],
)
def test_the_join_in_bytes_equals_naive_search(monkeypatch, measure, seed, tile, k, longest, kind):
    monkeypatch.setattr(tiles, "TILE_TERMS", tile)
    vectors = rounded_vectors(seed, measure, longest)
    made = [tiles.make_tile(vectors, number, measure) for number in range(tiles.tile_count(vectors))]
    assert made[0]["weights"].dtype == kind
    found = Found.join(
        join_run(vectors, range(50, 900), made.__getitem__, measure, k, lambda _, part: part, None, 2)
    )
    expected = naive(vectors, np.arange(50, 900), measure, k)
    np.testing.assert_equal((found.terms, found.scores), (expected.terms, expected.scores))
    few = np.arange(0, 900, 7)
    found, expected = join(vectors, few, made.__getitem__, measure, k), naive(vectors, few, measure, k)
    np.testing.assert_equal((found.terms, found.scores), (expected.terms, expected.scores))


@pytest.mark.parametrize("step", [None, 0.25])
@pytest.mark.parametrize("seed", range(3))
def test_packed_rows_come_back_as_they_were(tmp_path, seed, step):
    generator = np.random.default_rng(seed)
    gaps = [
        generator.choice([1, 9, 65535, 65536, 65537, 2**27], generator.integers(0, 4) ** 2) for _ in range(60)
    ]
    contexts = np.concatenate([np.cumsum(row) - 1 for row in gaps]).astype(np.uint32)
    weights = (generator.integers(1, 256, len(contexts)) / 4).astype(np.float32)
    rows = Rows(np.cumsum([0, *map(len, gaps)]), contexts, weights)
    (tmp_path / SCRATCH).mkdir()
    halves = [
        write_arrays(tmp_path, "part", PackedRows.arrays_of(rows.span(*half), step))
        for half in ((0, 25), (25, 60))
    ]
    packed = PackedRows(Arrays(tmp_path, concatenate_files(tmp_path, "whole", halves)), step)
    some = generator.integers(0, 60, 20)
    pairs = [
        (packed.span(*span), rows.span(*span)) for span in ((0, 60), (7, 7), (20, 31), *pairwise(range(61)))
    ]
    for found, expected in (*pairs, (packed.take(some), rows.take(some))):
        np.testing.assert_equal(found.arrays("rows"), expected.arrays("rows"))


def test_in_a_band_few_tiles_are_unfinished_at_a_time(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_TERMS", 1)
    vectors = vectors_of(sparse.diags_array(2.0 ** -np.arange(20)), MEASURES["jaccard"])
    assert most_unfinished(meetings_of(vectors, range(20), None)) > 15
    assert most_unfinished(meetings_of(vectors, range(20), Band(8, None))) <= 5


def test_ties_go_to_the_lower_index():
    indices, scores = wordkin.nearest_neighbors(sparse.csr_array(np.ones((5, 3))), k=3)
    assert indices.tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2], [0, 1, 2]]
    assert (scores == 1).all()


def test_auto_is_exact_on_small_data_and_keeps_its_recall_on_large(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_TERMS", 64)
    matrix = zipf_matrix(4, 3000)
    matrix = matrix[np.argsort(-matrix.sum(axis=1))]
    exact = wordkin.nearest_neighbors(matrix, 20)[0]
    np.testing.assert_equal(wordkin.nearest_neighbors(matrix, 20, search="auto")[0], exact)
    monkeypatch.setattr(methods, "LEAST_BANDED_TERMS", 0)
    assert 0.99 <= recall(wordkin.nearest_neighbors(matrix, 20, search="auto")[0], exact) < 1
    shuffled = matrix[np.random.default_rng(0).permutation(3000)]  # no tile is then heavier than another
    found = (wordkin.nearest_neighbors(shuffled, 20, search=search)[0] for search in ("auto", "exact"))
    assert recall(*found) >= 0.99


@pytest.mark.parametrize("order", ["random", "sort", "fold:20"])
@pytest.mark.parametrize(
    ("rows", "parents", "children"), [(1, 4, 16), (2, 1, 3), (300, 1, 3), (777, 2, 4), (900, 4, 16)]
)
def test_the_shape_of_a_sash(order, rows, parents, children):
    vectors = vectors_of(zipf_matrix(rows, rows), MEASURES["jaccard"])
    options = SearchOptions(search="sash", sash_parents=parents, sash_children=children, sash_order=order)
    sash = build_sash(vectors, MEASURES["jaccard"], options, 2)
    levels = np.split(sash.order, sash.borders[1:-1])
    sizes = [len(level) for level in levels]
    assert sorted(sash.order) == list(range(rows))
    assert sizes[0] == 1 and all(size <= children for size in sizes[1:2])
    assert all(abs(lower - 2 * upper) <= 2 for upper, lower in pairwise(sizes[1:]))
    assert sash.children.shape[1] == children
    assert np.bincount(sash.children[sash.children >= 0], minlength=rows).max() <= parents
    for upper, lower in zip(levels, [*levels[1:], []], strict=True):  # so all are reached from the root
        assert set(sash.children[upper].ravel()) - {-1} == set(lower)
    counts = np.maximum(np.diff(vectors.rows.offsets)[sash.order], 1e-9)
    if order != "random":
        assert (np.diff(np.where(counts > 20, 400 / counts, counts) if ":" in order else counts) <= 0).all()


@pytest.mark.parametrize("query", ["geometric", "uniform"])
def test_sash_finds_most_neighbors_with_few_comparisons(query):
    matrix, measure = clustered_matrix(0), MEASURES["jaccard"]
    vectors, options = (
        vectors_of(matrix, measure),
        SearchOptions(search="sash", sash_query=query, sash_width=20),
    )
    found = search_sash(
        build_sash(vectors, measure, options, 1), vectors, np.arange(1500), measure, options, 10
    )
    assert recall(found.terms, wordkin.nearest_neighbors(matrix, 10)[0]) > 0.9
    assert found.comparisons < 1500**2 / 2


@pytest.mark.parametrize("measure", sorted(MEASURES.keys() - {"dice"}))
@pytest.mark.parametrize("canonical", [None, 3])
def test_a_sash_searched_whole_equals_naive_search(measure, canonical):
    matrix = zipf_matrix(5, 200)
    whole = {"sash_query": "uniform", "sash_width": 200, "canonical": canonical}
    expected = wordkin.nearest_neighbors(matrix, 10, measure, "naive", canonical=canonical)
    np.testing.assert_equal(wordkin.nearest_neighbors(matrix, 10, measure, "sash", **whole), expected)


def test_sash_depends_on_its_seed_and_not_on_threads():
    def run(seed, threads):
        options = {"seed": seed, "sash_parents": 2, "sash_width": 5}
        return wordkin.nearest_neighbors(clustered_matrix(1), 5, search="sash", threads=threads, **options)[0]

    assert (run(1, 1) == run(1, 2)).all()
    assert (run(1, 1) != run(2, 1)).any()


@pytest.mark.parametrize("search", ["auto", "exact", "naive", "sash"])
@pytest.mark.parametrize("shape", [(0, 5), (1, 5), (4, 0), (4, 10**12)])
def test_a_matrix_without_entries(search, shape):
    indices, scores = wordkin.nearest_neighbors(sparse.csr_array(shape), 3, search=search)
    assert indices.shape == (shape[0], 3) and (indices == -1).all() and not scores.any()


def test_any_sparse_form_gives_the_same_and_is_left_alone():
    untidy = sparse.csr_matrix(([1, 2, 0, 1, 2, 1, 3], [1, 0, 2, 1, 1, 0, 0], [0, 4, 6, 7]), shape=(3, 3))
    expected = wordkin.nearest_neighbors(sparse.csr_array([[2.0, 2, 0], [1, 2, 0], [3, 0, 0]]), 2)
    for matrix in (untidy, untidy.tocoo(copy=True), untidy.tocsc(copy=True)):
        np.testing.assert_equal(wordkin.nearest_neighbors(matrix, 2), expected)
    assert untidy.indices.tolist() == [1, 0, 2, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([[1, -1]], {}, "non-negative"),
        ([[1, np.nan]], {}, "finite"),
        ([[1, np.inf]], {}, "finite"),
        ([[1e-30]], {}, "too small"),
        ([[1j]], {}, "real"),
        ([[1]], {"k": 0}, "k must"),
        ([[1]], {"measure": "euclid"}, "Choose from"),
        ([[1]], {"search": "sash", "measure": "dice"}, "nearest to itself"),
        ([[1]], {"search": "sash", "sash_children": 2}, "too small for every term"),
    ],
)
def test_refusals(values, options, cause):
    with pytest.raises(UsageError, match=cause):
        wordkin.nearest_neighbors(sparse.csr_array(np.array(values)), **options)
