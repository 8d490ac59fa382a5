"""The stored form of the lists of neighbors, against the plain matrices that went in."""

import numpy as np
import pytest

from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.stored_lists import LISTS_IN_BLOCK, packed_lists, stored_columns
from wordkin.storage.files import SCRATCH, Arrays, concatenate_files, write_arrays


def random_lists(generator, count, width, terms):
    shape = count, width
    return {
        "rows": generator.choice([-1, 0, terms - 1, terms // 3], shape).astype(np.int32),
        "scores": -np.sort(-generator.choice([0, 1e-30, 1, 4e3], shape) * generator.random(shape)).astype(
            "f4"
        ),
        "confidences": generator.integers(0, 1001, shape).astype(np.float32) / 1000,
        "odds": generator.integers(-127, 128, shape, np.int8),
        "meetings": generator.integers(0, 256, shape, np.uint8),
    }


def written(folder, parts):
    (folder / SCRATCH).mkdir()
    return [write_arrays(folder, "part", part, scratch=True) for part in parts]


@pytest.mark.parametrize(("width", "terms"), [(1, 2), (3, 255), (7, 256), (100, 200_000), (9, 2**25)])
def test_columns_are_indexed_as_the_matrices_were(tmp_path, width, terms):
    generator, count = np.random.default_rng(width), 3 * LISTS_IN_BLOCK + 5
    lists, cuts = (
        random_lists(generator, count, width, terms),
        [slice(LISTS_IN_BLOCK), slice(LISTS_IN_BLOCK, None)],
    )
    parts = [packed_lists({name: values[cut] for name, values in lists.items()}, terms) for cut in cuts]
    stored = Arrays(tmp_path, concatenate_files(tmp_path, "neighbors", written(tmp_path, parts)))
    rows, slots = generator.integers(count, size=40), generator.integers(width, size=40)
    keys = [0, count - 1, (70, slice(2)), (33, width - 1), slice(None), slice(30, 70), rows, (rows, slots)]
    keys += [(rows, slice(1, 3)), (rows, 0), [], [-1, 2], np.arange(count) % 3 == 0, (rows[:0], slots[:0])]
    for name, column in stored_columns(stored, terms).items():
        assert column.shape == lists[name].shape
        for key in keys:
            np.testing.assert_array_equal(column[key], lists[name][key], strict=True)
        with pytest.raises(IndexError):
            column[count]


def test_row_files_are_read_as_one_table(tmp_path):
    table = np.arange(60).reshape(20, 3)
    files = RowFiles.of(tmp_path, written(tmp_path, [{"x": part} for part in np.split(table, [1, 8, 15])]))
    for start, stop in [(0, 20), (0, 1), (1, 8), (3, 5), (7, 16), (19, 20)]:
        assert files.read(tmp_path, "x", range(start, stop)).tolist() == table[start:stop].tolist()
        assert files.read(tmp_path, "x", range(start, stop), 2).tolist() == table[start:stop, :2].tolist()
    assert files.take(tmp_path, "x", np.array([0, 8, 14, 19])).tolist() == table[[0, 8, 14, 19]].tolist()
