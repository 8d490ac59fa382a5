"""Whatever a file holds, a reader gives valid passages or a WordkinError."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.reading_support import SAMPLES, passages, row, write

from wordkin.errors import WordkinError

MARKS = [
    *(bytes([mark]) for mark in b'\n\r\t ,;"<>&[]{}:#-_019\0\xff'),
    *map(str.encode, ["\ufeff", "\\ud800", "text", "sep=", "# newdoc", "</s>", "<g/>", "&#0;", "---\n", "²"]),
    row("1-2", "au").encode(),
]
quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
noise = st.binary(max_size=40) | st.lists(st.sampled_from(MARKS), max_size=12).map(b"".join)
options = st.fixed_dictionaries(
    {"skip_bad": st.booleans(), "part_bytes": st.sampled_from([10, 1 << 20])},
    optional={
        "encoding_errors": st.just("replace"),
        "strip_html": st.just(True),
        "lines": st.sampled_from(["wrapped", "documents"]),
        "columns": st.just("word,head"),
    },
)


@st.composite
def damaged(draw, sample):
    start = draw(st.integers(0, len(sample)))
    end = draw(st.integers(start, len(sample)))
    return sample[:start] + draw(noise) + sample[end:]


def check(sources, **options):
    try:
        found = passages(sources, **options)
    except WordkinError as error:
        assert str(error).encode()
        return
    assert not (found and found[0].continues)
    for passage in found:
        assert not (passage.text.decode() and passage.sentences)
        assert all(name.encode() and value.encode() for name, value in passage.metadata)
        for sentence in passage.sentences:
            assert all(token.form and -1 <= token.head < len(sentence) for token in sentence)


@pytest.mark.parametrize("suffix", [*SAMPLES, "parquet", "zip", "txt.gz", "txt.zst"])
def test_any_bytes_in_a_source(tmp_path, suffix):
    @quick
    @given(noise | damaged(SAMPLES.get(suffix, "").encode()), options)
    def run(content, chosen):
        check(write(tmp_path / f"a.{suffix}", content), **chosen)

    run()


def test_any_bytes_in_a_sheet(tmp_path):
    source = write(tmp_path / "a.txt", "word")

    @quick
    @given(noise | damaged(b"file,year\na,1990\nb,NA\n"))
    def run(content):
        check(source, metadata=write(tmp_path / "sheet.csv", content))

    run()


def test_any_name_pattern(tmp_path):
    source = write(tmp_path / "a_b.txt", "word")

    @quick
    @given(st.text("{}ab_./*\\ ", max_size=10))
    def run(pattern):
        check(source, name_pattern=pattern)

    run()
