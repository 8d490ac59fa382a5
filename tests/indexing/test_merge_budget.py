"""The merges need memory for each term and document, which shows only once the parts are indexed."""

import pytest

import wordkin
from wordkin.indexing import revisions
from wordkin.indexing.segments import vocabulary_merging


@pytest.mark.parametrize(
    ("module", "rate", "cause"),
    [(vocabulary_merging, "_MEMORY_PER_TERM", "3 terms"), (revisions, "MEMORY_PER_LOG_BYTE", "documents")],
)
def test_too_little_memory_is_refused_and_the_parts_are_kept(tmp_path, monkeypatch, module, rate, cause):
    source, out = tmp_path / "a.txt", tmp_path / "index"
    source.write_text("three small words")
    monkeypatch.setattr(module, rate, 1 << 30)
    with pytest.raises(wordkin.WordkinError, match=f"{cause}.*Raise --memory.*kept"):
        wordkin.index([source], out, memory="1G", threads=1)
    assert "resumed from an interrupted build: 1" in str(wordkin.index([source], out, memory="9T").report)
