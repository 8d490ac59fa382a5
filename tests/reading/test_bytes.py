"""Line ends, encodings, compression and standard input, for every format."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import zipfile

import pytest
import zstandard
from reading.reading_support import SAMPLE_WORDS, SAMPLES, count, read, row, texts, wording, write

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.notes import Notes

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}
SAVINGS = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed": lambda text: text.replace("\n", "\r\n", 1),
    "no final newline": str.rstrip,
    "blank lines": lambda text: f"\n\n{text}\n \n",
}
every_format = pytest.mark.parametrize("suffix", SAMPLES)


def pipe(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


@every_format
@pytest.mark.parametrize("block_bytes", [3, 1 << 20])
def test_any_way_of_saving_reads_as_the_clean_file(tmp_path, monkeypatch, suffix, block_bytes):
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    for name, save in SAVINGS.items():
        path = write(tmp_path / "мои тексты" / f"a b.{suffix.upper()}", save(SAMPLES[suffix]))
        assert wording(path.parent) == SAMPLE_WORDS, name


@pytest.mark.parametrize("suffix", ["jsonl", "json", "conllu", "vrt", "tsv"])
def test_files_joined_by_cat_keep_no_byte_order_mark(tmp_path, suffix):
    assert wording(write(tmp_path / f"a.{suffix}", ("\ufeff" + SAMPLES[suffix]) * 2)) == SAMPLE_WORDS * 2


@every_format
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, suffix, encoding):
    path = write(tmp_path / f"a.{suffix}", SAMPLES[suffix].encode(encoding))
    assert wording(path, encoding=encoding) == SAMPLE_WORDS
    if suffix != "xml" or encoding == "cp1252":
        assert wording(path, fallback_encoding=encoding) == SAMPLE_WORDS
    if encoding not in {"xml": ("utf-16", "utf-16-le"), "html": ("utf-16",)}.get(suffix, ()):  # they mark it
        with pytest.raises(WordkinError, match=rf"a\.{suffix}, line \d.*--encoding .*--encoding-errors"):
            read(path)


@every_format
def test_bad_bytes_can_be_replaced(tmp_path, suffix):
    path = write(tmp_path / f"a.{suffix}", SAMPLES[suffix].encode("cp1252"))
    assert wording(path, encoding_errors="replace") == ["Caf\ufffd open", "Shut now"]


def test_the_encoding_message_names_the_line_and_the_other_files(tmp_path):
    for name, content in {"a": b"one\ntwo\ncaf\xe9 ", "b": b"fine", "c": b"\xe9t\xe9"}.items():
        write(tmp_path / f"{name}.txt", content)
    with pytest.raises(WordkinError, match=r"a\.txt, line 3.*goes for: c\.txt\.$"):
        read(tmp_path)


def test_an_ascii_locale_changes_nothing(tmp_path):
    write(tmp_path / "été.txt", "café")
    script = "import sys; from reading.reading_support import read; print(ascii(read(sys.argv[1])[0]))"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = os.environ | locale | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", script, tmp_path], env=environment, capture_output=True)
    assert done.stdout.decode().strip() == ascii(read(tmp_path)[0])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_that_are_not_utf8_give_valid_and_distinct_ids(tmp_path):
    for name in (b"d\xe9/\xe9.txt", b"d\xe9/\xe8.txt"):
        write(tmp_path / os.fsdecode(name), "word")
    assert [(each.id, each.metadata) for each in read(tmp_path)] == [
        (r"d\xe9/\xe8.txt", [("folder", r"d\xe9")]),
        (r"d\xe9/\xe9.txt", [("folder", r"d\xe9")]),
    ]


@every_format
@pytest.mark.parametrize("compression", COMPRESSORS)
def test_compressed_files_of_several_members_are_read_whole(tmp_path, suffix, compression):
    content, compress = SAMPLES[suffix].encode(), COMPRESSORS[compression]
    path = write(tmp_path / f"a.{suffix}.{compression}", compress(content[:9]) + compress(content[9:]))
    assert wording(path) == SAMPLE_WORDS


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_a_truncated_file_is_named_or_skipped_from_the_fault_on(tmp_path, compression):
    write(tmp_path / f"a.jsonl.{compression}", COMPRESSORS[compression](b'{"text": "a"}\n' * 50)[:-5])
    write(tmp_path / "b.txt", "after")
    with pytest.raises(WordkinError, match=rf"a\.jsonl\.{compression}, line \d+.*cut short.*--skip-bad"):
        read(tmp_path)
    notes = Notes()
    assert texts(tmp_path, notes, skip_bad=True)[-1] == ["after"]
    assert count(notes, "bad files") == 1


def test_a_zip_file_is_read_as_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("news/b.jsonl.gz", gzip.compress(b'{"text": "two"}'))
        for name in ("a.txt", "__MACOSX/._a.txt", "README.md", "scan.doc"):
            archive.writestr(name, "one")
    notes = Notes()
    assert [(each.id, each.metadata, each.paragraphs) for each in read(tmp_path, notes)] == [
        ("all.zip/a.txt", [("folder", "all")], ["one"]),
        ("all.zip/news/b.jsonl.gz:1", [("folder", "news")], ["two"]),
    ]
    assert sum(notes.counts.values()) == 3
    with pytest.raises(WordkinError, match=r"bad\.zip cannot be read"):
        read(write(tmp_path / "bad.zip", "not a zip"))


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS.values()])
@pytest.mark.parametrize("suffix", ["txt", "jsonl", "json"])
def test_standard_input_is_text_or_json_compressed_or_not(monkeypatch, compress, suffix):
    pipe(monkeypatch, compress(SAMPLES[suffix].encode()))
    documents = read("-")
    assert [text for each in documents for text in each.paragraphs] == SAMPLE_WORDS
    assert {each.id for each in documents} == {None}


def test_conllu_on_standard_input_must_be_named(monkeypatch):
    pipe(monkeypatch, row(1, "Go").encode())
    with pytest.raises(WordkinError, match="--input-format conllu"):
        read("-")
    pipe(monkeypatch, row(1, "Go").encode())
    assert wording("-", input_format="conllu") == ["Go"]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "conllu", "vrt"])
def test_a_record_past_the_limit_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 100)
    monkeypatch.setattr(limits, "TABLE_BYTES", 200)
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(WordkinError, match="line 1: a record is larger than the limit"):
        read(write(tmp_path / f"a.{suffix}", '{"text": "' + "a" * 5000 + '"}'))
