"""The index against plain Python, on random text."""

import json
import random
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from indexing.indexing_support import build
from reading.reading_support import write
from support import random_corpus

from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.lookup.words import split_terms
from wordkin.options.words import WordOptions
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import find_bytes, group_items, intern_rows, intern_strings

AWKWARD = (
    "aIbZ19 \n\t'’.,-_\"!?\x00\x7f\u00a0\u00ad\u0301\u200b\u200c\u200d\ufeff"
    "İıßΣſﬁ²½ⅧʼКक्िعَ中あーﾞก😀𠀀𝐀\u2028\u0085"
)


def spell(corpus, seed):
    """Text whose words and sentences are known beforehand."""
    generator = random.Random(seed)

    def sentence(words):
        words = [words[0].upper(), *(generator.choice([word, word.upper()]) for word in words[1:])]
        inner = "".join(word + generator.choice([" ", " ", ", ", " - ", "; ", " ("]) for word in words[:-1])
        return inner + words[-1] + generator.choice([". ", "! ", "? ", '." ', "\n", ".\n\n"])

    return [generator.choice(["", '"', "* "]) + "".join(map(sentence, document)) for document in corpus]


def records(path, texts):
    return write(path, "".join(json.dumps({"text": text}) + "\n" for text in texts))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("segment_words", [1, 7, 64, None])
@pytest.mark.parametrize("from_file", [False, True])
def test_words_positions_and_sentences_equal_the_oracle(tmp_path, threads, segment_words, from_file):
    seed = threads + (segment_words or 0)
    corpus = random_corpus(seed, documents=3 if segment_words == 1 else 12, sentences=6)
    texts = spell(corpus, seed)
    sources = [records(tmp_path / "a.jsonl", texts)] if from_file else texts
    built = build(tmp_path / "index", sources, threads=threads, segment_words=segment_words)

    sentences = [" ".join(sentence) for document in corpus for sentence in document]
    positions = defaultdict(list)
    for position, word in enumerate(" ".join(sentences).split()):
        positions[word].append(position)
    assert built.sentences() == sentences
    assert built.index.manifest.sentences == len(sentences)
    assert built.documents() == [" ".join(map(" ".join, document)) for document in corpus]
    assert list(built.postings().items()) == list(positions.items())
    assert built.index.vocabulary("form").frequencies.tolist() == list(map(len, positions.values()))
    assert built.spelled() == [text.strip() for text in texts]
    assert all(entry.words <= (segment_words or 1 << 24) for entry in built.index.manifest.segments)


@pytest.mark.parametrize("lines", ["wrapped", "paragraphs", "sentences", "documents"])
def test_a_document_that_spans_parts_is_the_same_at_any_size(tmp_path, monkeypatch, lines):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 120)
    monkeypatch.setattr(limits, "TEXT_RANGE_BYTES", 500)
    source = write(tmp_path / "long.txt", "".join(spell(random_corpus(1, documents=10), 1)))
    whole, *others = (
        build(tmp_path / f"{size}", [source], segment_words=size, threads=threads, lines=lines).contents()
        for size, threads in [(None, 1), (3, 2), (11, 4), (100, 2)]
    )
    assert all(other == whole for other in others)


def test_the_hash_seed_changes_no_byte(tmp_path):
    source = records(tmp_path / "a.jsonl", spell(random_corpus(2), 2))
    script = "import sys, wordkin; wordkin.index([sys.argv[1]], sys.argv[2])"
    for seed in "12":
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONHASHSEED", seed)
            subprocess.run([sys.executable, "-c", script, source, tmp_path / seed], check=True)
    assert (tmp_path / "1/manifest.json").read_bytes() == (tmp_path / "2/manifest.json").read_bytes()


def scanned(text, options):
    stream = text_stream(join_passages([Passage(None, (), text.encode())]), options, False, False, Notes())
    terms = stream.layers["form"]
    spellings, gaps = stream.spelling_of[stream.pieces], stream.gaps.ids[stream.pieces]
    restored = "".join(
        stream.spellings[s] + stream.gaps.values[g] for s, g in zip(spellings, gaps, strict=True)
    )
    assert stream.lead.decode() + restored == "\n\x1e" + text
    return [terms.values[term] for term in terms.ids[spellings]]


OPTIONS = [
    WordOptions(),
    WordOptions(language="fr"),
    WordOptions(language="tr"),
    WordOptions(keep_case=True),
    WordOptions(tokens="whitespace"),
    WordOptions(tokens=r"[^ ,]+"),
]


@pytest.mark.parametrize("options", OPTIONS)
def test_the_scanner_finds_what_the_pattern_finds(options):
    generator = random.Random(0)
    for length in [*range(12), *[40] * 50, 60_000]:
        text = "".join(generator.choices(AWKWARD, k=length))
        assert scanned(text, options) == split_terms(text, options), repr(text[:100])


def test_the_same_bytes_may_be_a_word_with_its_gap_or_a_longer_word():
    assert scanned("l'中l'a", WordOptions(language="fr")) == ["l", "中", "l'", "a"]


@pytest.mark.parametrize("length", [1, 7, 8, 9, 15, 16, 17, 40])
def test_any_ascii_character_after_a_run_of_letters(length):
    text = "".join(f"{('azAZ' * 10)[:length]}{chr(code)} " for code in range(256))
    assert scanned(text, WordOptions()) == split_terms(text, WordOptions())


@pytest.mark.parametrize("options", OPTIONS[:2])
def test_plain_words_may_end_anywhere_in_what_the_scanner_loads_at_once(options):
    generator = random.Random(1)
    signs = [*" " * 30, ", ", *"'é7中`{@[", "²", " www.a.org ", "[1]"]
    text = "".join(
        "azAZq"[n % 5] * generator.choice([1, 2, 3, 5, 62, 63, 64, 65, 130]) + generator.choice(signs)
        for n in range(3000)
    )
    assert scanned(text, options) == split_terms(text, options)


@given(st.binary(max_size=20), st.integers(0, 12), st.integers(0, 255), st.integers(0, 255))
def test_bytes_are_found_at_any_place(text, repeats, one, other):
    text, (low, high) = text * repeats, sorted([one, other])
    expected = [at for at, byte in enumerate(text) if low <= byte <= high]
    assert find_bytes(np.frombuffer(text, np.uint8), low, high).tolist() == expected


@given(st.text(), st.sampled_from(OPTIONS))
def test_the_scanner_agrees_on_any_text(text, options):
    assert scanned(text, options) == split_terms(text, options)


@pytest.mark.parametrize("count", [0, 1, 300, 20_000])
def test_interning_numbers_strings_by_first_appearance(count):
    generator = random.Random(count)
    stems = ["", "\0", "a" * 7, "b" * 15, "c" * 16, "d" * 40]
    strings = [
        generator.choice(stems) + "\0x"[: n % 3] + str(generator.randrange(900) or "") for n in range(count)
    ]
    numbers = {}
    expected = [numbers.setdefault(string, len(numbers)) for string in strings]
    ids, distinct = intern_strings(Strings.of(strings), 1)
    assert (ids.tolist(), distinct.tolist()) == (expected, list(numbers))


@given(st.lists(st.sampled_from([1, 2, 300, 2**21, 2**31]), min_size=1, max_size=8), st.integers(0, 500))
def test_interning_numbers_rows_by_first_appearance(bounds, count):
    generator = np.random.default_rng(count)
    columns = [generator.choice([-bound, -1, 0, bound - 1], count).astype(np.int32) for bound in bounds]
    rows, numbers = list(zip(*(column.tolist() for column in columns), strict=True)), {}
    expected = [numbers.setdefault(row, len(numbers)) for row in rows]
    ids, firsts = intern_rows(columns)
    assert (ids.tolist(), [rows[first] for first in firsts]) == (expected, list(numbers))


@given(st.lists(st.integers(-1, 5)))
def test_grouping_lists_the_items_of_each_group(groups):
    offsets, members = group_items(np.array(groups, np.int32), 6)
    for group in range(6):
        expected = [item for item, owner in enumerate(groups) if owner == group]
        assert members[offsets[group] : offsets[group + 1]].tolist() == expected
