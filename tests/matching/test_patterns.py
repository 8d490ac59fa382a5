"""Patterns against a backtracking matcher and Manatee's counts, and their errors."""

import gzip
import os
import random
import re
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexing.indexing_support import public_files
from matching.pattern_oracle import indexed, random_documents, random_pattern
from queries import affinity, collocates, concordance
from support import make_index

import wordkin
from wordkin.errors import PatternError, UnknownTermError, WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.patterns import searching
from wordkin.matching.scope import Scope
from wordkin.usage.matched import matched_texts


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("patterns"), []
    for seed, (annotated, size) in enumerate([(a, size) for a in (False, True) for size in (None, 1, 3, 8)]):
        documents = random_documents(seed, annotated)
        made.append((annotated, documents, indexed(folder / str(seed), documents, annotated, size)))
    return made


@pytest.mark.parametrize("case", range(8))
def test_random_patterns_equal_a_backtracking_matcher(cases, case):
    (annotated, documents, index), compared = cases[case], 0
    for seed in range(case * 1000, case * 1000 + 200):
        text, oracle = random_pattern(seed, annotated)
        try:
            with patch.object(searching, "WORDS_AT_ONCE", 4 if seed % 3 else 1000):
                matches = Matches.of(Scope(index), text, "form")
                lines = concordance(index, text, top=1000, width=200).lines if matches.count else ()
        except PatternError as error:
            assert "empty string" in error.cause
            continue
        found = [(line.document, line.left.split(), line.match.split()) for line in lines]
        expected = [
            (
                f"document:{number}",
                [t["word"] for t in tokens[:start]],
                [t["word"] for t in tokens[start:stop]],
            )
            for number, document in enumerate(documents, 1)
            for tokens, start, stop in oracle(document)
        ]
        assert found == expected, text
        texts = matched_texts(matches, matches.every, "form")
        assert Counter(map(texts.text, texts.numbers)) == Counter(" ".join(m).lower() for *_, m in expected)
        compared += bool(expected)
    assert compared > 50


def test_the_counts_that_manatee_gives(tmp_path):
    """Manatee had the treebank with its lemmas in lower case."""
    with gzip.open(public_files("conllu/en_ewt.conllu.gz")[0], "rt", encoding="utf-8") as file:
        lowered = re.sub(r"(?m)^(\d+\t[^\t]*\t)([^\t]*)", lambda row: row[1] + row[2].lower(), file.read())
    (tmp_path / "ewt.conllu").write_text(lowered, encoding="utf-8")
    corpus = wordkin.index(tmp_path / "ewt.conllu", tmp_path / "ewt", segment_words=30_000)
    rows = [
        line.split("\t")
        for line in Path(os.environ["WORDKIN_DATA"], "gold/patterns.tsv").read_text().splitlines()
    ]
    assert {text: corpus.concordance(text, top=1).total for _, text in rows} == {
        text: int(n) for n, text in rows
    }


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = [
        'The US told us: "Wait..." Good, kind people wait.\nPeace came (slowly) after war.',
        "War! " + "a" * 60,
    ]
    return make_index(tmp_path_factory.mktemp("prose"), texts, 5)


def found(index, pattern, **options):
    return [line.match for line in concordance(index, pattern, **options).lines]


def test_case_punctuation_and_spellings_of_the_syntax(index):
    assert found(index, '[word="US"]') == ["US"]
    assert (
        found(index, '[lc="US"]')
        == found(index, '[word="us"%c]')
        == found(index, "[WORD='(?i)us']")
        == ["US", "us"]
    )
    assert found(index, '"Wait" [word=="..."] "\\"" </s>;') == ['Wait..."']
    assert found(index, '<s> [] "," within s') == ["Good,"]


@pytest.fixture(scope="module")
def penn(tmp_path_factory):
    rows = "The/DT/the US/NP/US sent/VBD/send McCoy/NP/McCoy us/PP/us to/TO/to New/NP/New York/NP/<unknown>"
    rows += " cafés/NNS/café ./SENT/."
    path = tmp_path_factory.mktemp("penn") / "a.vert"
    path.write_text("<s>\n" + rows.replace(" ", "\n").replace("/", "\t") + "\n</s>\n", encoding="utf-8")
    return wordkin.index(path, path.with_name("index"), columns="word,pos,lemma")


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ('[lemma="US"]', ["US"]),
        ('[lemma="us"]', ["us"]),
        ('[lemma="us"%c]', ["US", "us"]),
        ('[lemma="[A-Z].*"]', ["US", "McCoy", "New", "York"]),
        ('[lemma="McCoy"]', ["McCoy"]),
        ('[lemma="the"]', ["The"]),
        ('[pos="NP"] [pos="NP"]', ["New York"]),
        ('[pos="N.*"] [pos="SENT"]', ["cafés ."]),
        ('[upos="NOUN"] [upos="PUNCT"]', ["cafés ."]),
        ('"caf.*"', ["cafés"]),
        ('"us"%c', ["US", "us"]),
        ('"to" [tag="NP"]+', ["to New York"]),
        ('[tag="NP"]{1,2} [tag="NNS"]?', ["US", "McCoy", "New York cafés", "York cafés"]),
        ('"sent" []* [tag="NP"]+', ["sent McCoy"]),
        ('"." %l', ["."]),
        (r'"caf\x{e9}s"', ["cafés"]),
        ("a:[] []+ b:[] :: a.lc = b.lc", ["US sent McCoy us"]),
        ('"new york"', ["New York"]),
    ],
)
def test_patterns_mean_what_they_do_in_cwb(penn, pattern, matches):
    assert [line.match for line in penn.concordance(pattern).lines] == matches


def test_long_matches_share_their_tokens_and_are_listed_by_their_start(tmp_path):
    words = random.Random(0).choices("ab", [30, 1], k=2000)
    matches = Matches.of(Scope(make_index(tmp_path, [" ".join(words) + " pig"])), '[]+ "pig"')
    texts = matched_texts(matches, matches.every, "form")
    tails = ([*words[start:], "pig"] for start in range(len(words)))
    expected = [" ".join(tail[:100]) + " …" * (len(tail) > 100) for tail in tails]
    assert [texts.text(number) for number in texts.numbers] == expected
    assert len(texts) == len(set(expected))
    assert len(texts._tokens) < 2 * len(words)


def test_a_pattern_goes_wherever_a_term_does(index):
    assert affinity(index, '[lc="after"] "war"', "peace*").histogram == ((-3, 1),)
    result = collocates(index, '[lc="good|kind"] ","? [lc="kind"]? "people"', window=1, min_count=1)
    assert (result.frequency, {c.term for c in result.collocates}) == (2, {"wait"})
    assert "1 of the 2 matches" in result.warnings[0]
    with pytest.raises(WordkinError, match="only punctuation"):
        collocates(index, '[word="!"]')
    with pytest.raises(UnknownTermError, match="Nothing in the corpus matches"):
        concordance(index, '[lc="war"] "\\." []')


@pytest.mark.parametrize(
    ("pattern", "place", "cause"),
    [
        ('[word="a"', 9, "']' is due"),
        ('[word="a]', 6, "never closed"),
        ("[word=a]", 6, "quotation marks"),
        ("[word=“a”]", 6, "straight quotes"),
        ('[word="("]', 6, "no regular expression"),
        ('[lc="a"] [pos="X"]', 10, "no attribute 'pos'.*rebuild"),
        ('[lc="a"]?', 0, "empty string"),
        ("<s>", 0, "empty string"),
        ('[] ("a"?)*', 9, "empty string"),
        ("[]{3,2}", 3, "repetition"),
        ("[]+?", 3, "not '\\?'"),
        ('[lc="a"] war', 9, "not 'war'"),
        ('civil [lc="war"]', 0, "not 'civil'"),
        ('[] containing "a"', 3, "not supported"),
        ("[] within <p/>", 10, "within <s/>"),
        ("<doc> []", 0, "not supported"),
        ('[word~"a"]', 5, "= or !="),
        ("1:[] [] & 1.lc = 2.lc", 17, "no token has the label 2"),
        ("(1:[])+ 2:[] & 1.lc = 2.lc", 1, "not supported"),
        ("1:[] 1:[]", 5, "twice"),
        ("([]{100}){100}", 9, "limit of 500"),
        ("(" * 500 + "[]" + ")" * 500, 21, "nested"),
        ('[word="((a{1000}){1000}){1000}"]', 6, "limit"),
        ('[word="(?x)a{ 99 99999 }"]', 6, "limit"),
        ('[word="' + "(" * 20 + "a" + ")+" * 20 + '"]', 6, "limit"),
        ('"a{30000}" "a{30000}"', 11, "limit"),
        ('[word="a|(?R)"]', 6, "cannot call"),
        ('"a"%x', 3, "flags"),
        ('[] [word="(a|aa)+\\d"]', 4, "seconds"),
    ],
)
def test_an_error_points_at_its_place(index, pattern, place, cause):
    with pytest.raises(PatternError, match=cause) as caught:
        concordance(index, pattern)
    assert caught.value.place == place
    assert str(caught.value).splitlines()[-1] == "  " + " " * place + "^"


def test_the_limits_of_work(index):
    for module, name, value in (
        (searching, "MAX_WORK", 3),
        (searching, "MAX_PASSAGE_WORDS", 3),
        (searching, "MAX_MATCHES", 3),
        (searching, "MAX_SECONDS", -1),
    ):
        with patch.object(module, name, value), pytest.raises(PatternError):
            concordance(index, "[]+ []")


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [*'[]()|&!?*+{},.:;="\\ 12', "word", "lc", '"a"', "[]", "<s>", "</s>", "within", "<s/>", "é"]
        ),
        max_size=12,
    )
)
def test_any_text_fails_only_with_a_wordkin_error(index, parts):
    try:
        assert concordance(index, "[" + "".join(parts)).total > 0
    except WordkinError as error:
        assert str(error)
