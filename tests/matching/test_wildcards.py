"""Wildcards against a plain scan, many alternatives at once, and the warnings about how a term was read."""

import re
from fnmatch import fnmatchcase
from itertools import product

import pytest
from affinity.affinity_support import (
    groups,
    outermost,
    parsed_index,
    same_passage,
    spans_of,
    where_of,
    words_of,
)
from front_support import records, write_records
from hypothesis import given, settings
from hypothesis import strategies as st
from queries import collocates, concordance
from support import make_index

import wordkin
from wordkin.errors import UsageError
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope

shapes = st.sampled_from(["*", "*", "w0", "w1", "w1*", "*1", "*0", "w*1", "*1*", "w*1*", "x*"])
terms = st.lists(st.lists(shapes, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=3).map("|".join)


def positions(matches):
    return list(zip(matches.spans.starts.tolist(), matches.spans.ends.tolist(), strict=True))


@settings(max_examples=300)
@given(st.integers(0, 5), terms, st.sampled_from(["document", "sentence"]))
def test_wildcards_equal_a_plain_scan(corpora, case, term, within):
    (corpus, index), expected = corpora[case], set()
    words = words_of(corpus)
    for phrase in map(str.split, term.split("|")):
        for start, end in enumerate(range(len(phrase) - 1, len(words))):
            fits = all(
                fnmatchcase(word.text, shape) for word, shape in zip(words[start:], phrase, strict=False)
            )
            if fits and same_passage(words[start], words[end], within):
                expected.add((start, end))
    matches = Matches.of(Scope(index, within=within), term)
    assert positions(matches) == outermost(expected)
    assert matches.count == len(outermost(expected))


@given(st.integers(0, 5), st.integers(2, 3), st.randoms(), groups, st.sampled_from(["document", "sentence"]))
def test_many_phrases_at_once_equal_a_plain_scan(corpora, case, length, random, group, within):
    corpus, index = corpora[case]
    phrases = random.sample([" ".join(words) for words in product(["w0", "w1", "w2"], repeat=length)], 7)
    matches, words = (
        Matches.of(Scope.of(index, where_of(group), within), "|".join(phrases)),
        words_of(corpus, group),
    )
    assert matches.count == len(spans_of(words, "|".join(phrases), within))
    absent = {phrase for phrase in phrases if not spans_of(words, phrase, within)}
    assert set(re.findall("'(.*?)'", " ".join(matches.warnings))) == absent


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    text = (
        "Vitamin C is well-known. Freedom and liberty protect the matter civil. War broke out.\nA civil war."
    )
    return make_index(tmp_path_factory.mktemp("terms"), [text])


@pytest.mark.parametrize(
    ("term", "total", "warning"),
    [
        ("c++", 1, r"'c\+\+' is searched as 'c'"),
        ("fr?edom|liberty", 1, r"searched as 'fr edom\|liberty'"),
        (r"protect\*", 1, r"searched as 'protect'"),
        ("well-kn*", 1, r"searched as 'well kn\*'"),
        ("freedom|libertyy", 1, "'libertyy' is not in the corpus. Close spellings: liberty"),
        ("freedom|zz*", 1, r"'zz\*' is not in the corpus"),
        ("civil war|war civil", 1, "'war civil' cannot be found"),
    ],
)
def test_whatever_is_dropped_or_absent_is_said(index, term, total, warning):
    result = concordance(index, term)
    assert result.total == total
    assert re.search(warning, " ".join(result.warnings))


def test_plain_terms_get_no_warning(index):
    assert [concordance(index, term).warnings for term in ("PROTECT*", "the * civil", "freedom|liberty")] == [
        ()
    ] * 3


def test_within_sentence_keeps_phrases_and_windows_inside_one(index):
    assert [concordance(index, "civil war", within=within).total for within in ("corpus", "sentence")] == [
        2,
        1,
    ]
    near = collocates(index, "war", within="sentence", min_count=1).collocates
    assert {c.term: c.count for c in near} == {"broke": 1, "out": 1, "a": 1, "civil": 1}
    assert concordance(index, "war", near="civil", window=5, within="sentence").total == 1


def test_a_stored_term_is_itself_first(tmp_path):
    index = make_index(tmp_path, ["a* ab [1] a*b"], tokens="whitespace")
    found = {
        term: [line.match for line in concordance(index, term).lines] for term in ("a*", "*b", "[1]", r"a\**")
    }
    assert found == {"a*": ["a*"], "*b": ["ab", "a*b"], "[1]": ["[1]"], r"a\**": ["a*", "a*b"]}


def test_a_wildcard_over_lemmas_says_what_forms_would_give(tmp_path):
    index = parsed_index(tmp_path, ["running/run/VERB/0/root thing/thing/NOUN/1/obj"])
    result = concordance(index, "*ing")
    assert result.total == 1 and "--unit form it matches 2" in result.warnings[0]
    assert concordance(index, "*", pos="verb").lines[0].match == "running"
    with pytest.raises(UsageError, match="Leave out --window"):
        collocates(index, "run", by_relation=True, window=3)


def test_a_stale_thesaurus_answers_from_its_own_corpus_throughout(tmp_path):
    corpus = wordkin.build(
        [write_records(tmp_path / "a.jsonl", records())], tmp_path / "index", where="year>1901"
    )

    def answers():
        results = (
            corpus.similar("young c*"),
            corpus.compare("the young", "cat"),
            corpus.similar('[lc="cat|dog"]'),
        )
        return [result.to_dict() | {"warnings": None} for result in results]

    before = answers()
    corpus.add([write_records(tmp_path / "b.jsonl", records(first=50))])
    assert answers() == before
    assert "stale" in corpus.similar("young c*").warnings[0]
