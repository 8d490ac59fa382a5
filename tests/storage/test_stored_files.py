"""The manifest, the array files and the string tables."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from storage.storage_support import committed, leftovers

import wordkin
from wordkin import WordkinError
from wordkin.storage.files import SCRATCH, Arrays, DamagedIndexError, concatenate_files, verify, write_arrays
from wordkin.storage.lazy_arrays import BLOCK_BYTES, ascends
from wordkin.storage.manifest import MANIFEST, encode_manifest, read_manifest
from wordkin.storage.packing import CompressedBlocks, compressed_blocks, pack_rows, unpack_rows
from wordkin.storage.strings import SearchableStrings, Strings


def use(folder):
    corpus = wordkin.open(folder)
    return (
        corpus.similar("w0").neighbors,
        corpus.concordance("w0 w1").lines,
        corpus.affinity("w0", "w2").pairs,
    )


@pytest.mark.parametrize("compressing", [False, True])
def test_arrays_come_back_as_written(tmp_path, compressing):
    (tmp_path / SCRATCH).mkdir()
    arrays = {
        "none": np.zeros(0, np.uint8),
        "strided": np.arange(9)[::2],
        "big-endian": np.arange(3, dtype=">u4"),
        "matrix": np.arange(6, dtype=np.float32).reshape(2, 3).T,
        "ascending": np.arange(-40_000, 40_000).reshape(-1, 2) ** 3,
        "signed": np.random.default_rng(0).integers(-300, 300, 40_000, np.int16),
        "flags": np.arange(70_000) % 3 == 0,
        "last": np.zeros((0, 4), np.int32),
    }
    compressed = arrays if compressing else ()
    stored = write_arrays(tmp_path, "test", arrays, compressed=compressed)
    assert write_arrays(tmp_path, "test", arrays, compressed=compressed) == stored
    loaded = Arrays(tmp_path, stored)
    assert np.array_equal(loaded.lazy("ascending")[[-1, 5000]], arrays["ascending"][[-1, 5000]])
    assert list(loaded) == list(arrays)
    assert all(np.array_equal(loaded[key], arrays[key]) and not loaded[key].flags.writeable for key in arrays)


def test_joined_parts_are_the_file_that_one_write_gives(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    rows = np.arange(60_000, dtype=np.int32).reshape(-1, 3)
    parts = [write_arrays(tmp_path, "part", {"rows": part}) for part in np.split(rows, [0, 5, 2048, 9000])]
    assert concatenate_files(tmp_path, "all", parts) == write_arrays(tmp_path, "all", {"rows": rows})


def test_an_array_ascends_only_if_it_does_across_its_blocks():
    block = np.arange(BLOCK_BYTES // 8, dtype=np.int64)
    assert ascends([block[:9], block[:0], block[9:], block + block[-1]])
    assert not ascends([np.tile(block, 2)]) and not ascends([block, block[-2:]])


def test_every_byte_of_a_file_is_covered(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    arrays = {"a": np.arange(3), "none": np.zeros(0), "b": np.ones((2, 5)), "c": np.arange(5000)}
    stored = write_arrays(tmp_path, "test", arrays, compressed=["c"])
    content = (tmp_path / stored.name).read_bytes()
    for at in range(len(content)):
        (tmp_path / stored.name).write_bytes(content[:at] + bytes([content[at] ^ 64]) + content[at + 1 :])
        with pytest.raises(DamagedIndexError):
            verify(tmp_path, stored)


def test_a_lazy_array_fails_just_where_a_damaged_block_is_read(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    rows = np.arange(30_000, dtype=np.int32).reshape(-1, 3)  # a block has 2,048 rows
    stored = write_arrays(tmp_path, "test", {"rows": rows})
    path = tmp_path / stored.name
    path.write_bytes(path.read_bytes().replace(rows[7000].tobytes(), bytes(12)))
    lazy = Arrays(tmp_path, stored).lazy("rows")
    few = np.array([[0, 6143], [8192, -1]])
    for key in (5, -1, np.uint8(3), slice(6144), slice(-1808, None), slice(7000, 7000), few, (few, 1)):
        assert np.array_equal(lazy[key], rows[key])
    assert np.array_equal(lazy.take(np.array([3], np.uint8)), rows[3:4])
    around = slice(6000, 9000), slice(None, None, -1), (..., 0), rows[:, 0] > 0
    for key in (6144, -1809, np.array([0, 8191]), np.array([-1809]), [7000], *around):
        with pytest.raises(DamagedIndexError, match=stored.name):
            lazy[key]
    with pytest.raises(DamagedIndexError):
        np.asarray(lazy)


@pytest.mark.parametrize("bits", [1, 7, 8, 18, 31, 32])
def test_packed_rows_come_back(bits):
    for shape in [(0, 3), (1, 1), (4, 8), (3, 101)]:
        matrix = np.random.default_rng(bits).integers(0, 1 << bits, shape)
        packed = pack_rows(matrix, bits)
        assert packed.shape == (shape[0], -(-shape[1] * bits // 8))
        assert np.array_equal(unpack_rows(packed, bits, shape[1]), matrix)
    assert np.array_equal(unpack_rows(packed[2], bits, 5), matrix[2, :5])


def test_compressed_blocks_come_back(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    squares = np.arange(2003, dtype=np.uint32) ** 2
    blocks = np.split(squares, [1000, 2000])
    arrays = Arrays(tmp_path, write_arrays(tmp_path, "test", compressed_blocks("squares", squares, 1000)))
    loaded = CompressedBlocks(arrays, "squares", np.uint32)
    assert [loaded[number].tolist() for number in range(len(loaded))] == [each.tolist() for each in blocks]


TEXTS = st.builds(
    str.__add__,
    st.sampled_from(["", "a" * 6, "a" * 7, "a" * 14, "a" * 55, "b" * 99]),
    st.text("ab\0é", max_size=3),
)


@given(st.lists(TEXTS, max_size=40), TEXTS)
def test_strings_are_searched_in_place(texts, wanted):
    table = SearchableStrings.of(Strings.of(texts))
    order = sorted(range(len(texts)), key=lambda number: texts[number].encode())
    assert table.order.tolist() == order
    assert table.equal_to(wanted).tolist() == [n for n in order if texts[n] == wanted]
    assert table.starting_with(wanted).tolist() == [n for n in order if texts[n].startswith(wanted)]


def test_a_large_stored_table_is_searched_from_its_heads(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    generator = random.Random(0)
    stems = ["", "a" * 7, "a" * 8, "a" * 20]
    texts = [generator.choice(stems) + "".join(generator.choices("ab\0é", k=n % 9)) for n in range(9000)]
    written = SearchableStrings.of(Strings.of(texts)).arrays("texts")
    arrays = Arrays(tmp_path, write_arrays(tmp_path, "test", written, compressed=written))
    table, order = (
        SearchableStrings.load(arrays, "texts"),
        sorted(range(9000), key=lambda n: texts[n].encode()),
    )
    assert table.heads is not None
    for wanted in [*texts[:100], "c", "\U0010ffff", "aaaaaaaac"]:
        assert table.equal_to(wanted).tolist() == [n for n in order if texts[n] == wanted]
        assert table.starting_with(wanted).tolist() == [n for n in order if texts[n].startswith(wanted)]


@pytest.mark.parametrize("damage", ["missing", "empty", "truncated", "header"])
def test_a_damaged_file_is_named_and_gives_no_wrong_answer(tmp_path, jobs, damage):
    folder = jobs.prepare("add", tmp_path / "index")
    right = use(folder)
    for stored in read_manifest(folder).files():
        path = folder / stored.name
        whole = path.read_bytes()
        broken = {"empty": b"", "truncated": whole[:-64], "header": whole[:16] + b"?" + whole[17:]}
        path.unlink() if damage == "missing" else path.write_bytes(broken[damage])
        with pytest.raises(WordkinError, match=stored.name):
            wordkin.open(folder).check()
        try:
            assert use(folder) == right
        except WordkinError as error:
            assert stored.name in str(error)
        path.write_bytes(whole)


def test_building_again_mends_a_damaged_index(tmp_path, jobs):
    folder = jobs.prepare("rebuild", tmp_path / "index")
    jobs.run("rebuild", folder)
    whole = committed(folder)
    for path in [folder / MANIFEST, *folder.glob("*.wk")]:
        path.write_bytes(bytes(path.stat().st_size))
    jobs.run("rebuild", folder)
    assert (committed(folder), leftovers(folder)) == (whole, set())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "not a readable"),
        (lambda text: "[]", "not a readable"),
        (lambda text: text.replace('"words": 150', '"words": 151'), "checksum"),
        (lambda text: json.dumps({"format_version": 99}), "version 99.*Upgrade"),
    ],
)
def test_a_bad_manifest_is_named_and_nothing_behind_it_is_deleted(tmp_path, jobs, change, message):
    folder = jobs.prepare("add", tmp_path / "index")
    (folder / MANIFEST).write_text(change((folder / MANIFEST).read_text()))
    files = set(folder.iterdir())
    with pytest.raises(WordkinError, match=f"{MANIFEST}.*{message}"):
        wordkin.open(folder)
    with pytest.raises(WordkinError, match="missing"):
        wordkin.index([tmp_path / "missing.txt"], folder, overwrite=True)
    assert set(folder.iterdir()) == files


def test_a_manifest_cannot_point_outside_its_folder(tmp_path, jobs):
    folder = jobs.prepare("add", tmp_path / "index")
    manifest = read_manifest(folder)
    outside = replace(manifest.documents, name=f"../index/{manifest.documents.name}")
    (folder / MANIFEST).write_bytes(encode_manifest(replace(manifest, documents=outside)))
    with pytest.raises(WordkinError, match="not a readable"):
        wordkin.open(folder)
