"""The page's server over an index with a changed byte."""

import shutil

from stored_text import each_byte_changed
from web.web_support import serving

import wordkin

REQUESTS = (
    "corpus",
    "complete?prefix=h",
    "word?term=hot",
    "similar?term=hot",
    "collocates?term=hot",
    "concordance?term=civil war",
    "affinity?first=hot&second=cold",
    "frequencies?term=hot&by=year",
    "passage?position=5",
)


def test_a_changed_byte_gives_the_right_answer_or_the_files_name(small_corpus, tmp_path):
    folder = shutil.copytree(small_corpus.path, tmp_path / "index")
    manifest, refused = (folder / "manifest.json").read_bytes(), 0
    with serving(wordkin.open(folder), tmp_path / "review.tsv") as client:
        answers = [client.get(f"/api/{request}").raise_for_status().json() for request in REQUESTS]
        for path in each_byte_changed(folder, changes=2):
            (folder / "new").write_bytes(manifest)
            (folder / "new").replace(folder / "manifest.json")  # so that the server opens the files again
            for request, answer in zip(REQUESTS, answers, strict=True):
                response = client.get(f"/api/{request}")
                assert response.json() == answer if response.is_success else path.name in response.text
                refused += not response.is_success
    assert refused > len(REQUESTS)
