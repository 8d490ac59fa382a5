"""The manifest, the array files and the string tables."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from storage.storage_support import committed, leftovers

import wordkin
from wordkin import WordkinError
from wordkin.storage.files import SCRATCH, Arrays, write_arrays
from wordkin.storage.manifest import MANIFEST, encode_manifest, read_manifest
from wordkin.storage.strings import SearchableStrings, Strings


def use(folder):
    corpus = wordkin.open(folder)
    return (
        corpus.similar("w0").neighbors,
        corpus.concordance("w0 w1").lines,
        corpus.affinity("w0", "w2").pairs,
    )


def test_arrays_come_back_as_written(tmp_path):
    (tmp_path / SCRATCH).mkdir()
    arrays = {
        "none": np.zeros(0, np.uint8),
        "strided": np.arange(9)[::2],
        "big-endian": np.arange(3, dtype=">u4"),
        "matrix": np.arange(6, dtype=np.float32).reshape(2, 3).T,
        "last": np.zeros((0, 4), np.int32),
    }
    stored = write_arrays(tmp_path, "test", arrays)
    assert write_arrays(tmp_path, "test", arrays) == stored
    loaded = Arrays(tmp_path, stored)
    assert list(loaded) == list(arrays)
    assert all(np.array_equal(loaded[key], arrays[key]) and not loaded[key].flags.writeable for key in arrays)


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
