"""The order of lines, their context, their metadata and their places."""

import pytest
from affinity.affinity_support import terms, words_of
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from queries import concordance
from support import make_index

from wordkin import Document
from wordkin.errors import UsageError, WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.results import spreadsheet_rows


@settings(max_examples=200)
@given(
    st.integers(0, 5),
    terms,
    st.sampled_from(["left", "right", "match", "group"]),
    st.integers(0, 30),
    st.integers(1, 9),
)
def test_a_page_is_a_slice_of_all_the_sorted_lines(corpora, case, term, order, offset, top):
    index = corpora[case][1]
    assume(Matches.of(Scope(index), term).count)
    keys = {
        "left": lambda line: line.left.split()[::-1],
        "right": lambda line: line.right.split(),
        "match": lambda line: (" ".join(line.match.split()), line.right.split()),
        "group": lambda line: line.fields["group"],
    }
    lines = concordance(index, term, top=1000, width=10, fields="group").lines
    page = concordance(index, term, top=top, offset=offset, width=10, fields="group", sort=order)
    assert list(page.lines) == sorted(lines, key=keys[order])[offset : offset + top]
    assert page.total == len(lines)


@given(st.integers(0, 5))
def test_a_place_counts_sentences_and_words_and_a_sentence_is_whole(corpora, case):
    corpus, index = corpora[case]
    expected = [
        (f"d{document} {number}:{place}", sentence)
        for document, sentences in enumerate(corpus)
        for number, sentence in enumerate(sentences, 1)
        for place, word in enumerate(sentence, 1)
        if word == "w1"
    ]
    lines = concordance(index, "w1", top=1000, context="sentence").lines
    assert [(line.place, (line.left + line.match + line.right).split()) for line in lines] == expected


def test_a_sample_follows_its_seed_and_not_the_segments(corpora, tmp_path):
    def sample(index, seed, **page):
        return [line.position for line in concordance(index, "w0", sort="random", seed=seed, **page).lines]

    corpus, index = corpora[1]
    whole = make_index(tmp_path, [" ".join(word.text for word in words_of(corpus))])
    assert sample(index, 1) == sample(whole, 1) != sample(index, 2)
    assert sample(index, 1, offset=5, top=5) == sample(index, 1)[5:10]
    assert sorted(sample(index, 1, top=1000)) == [
        line.position for line in concordance(index, "w0", top=1000).lines
    ]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = [
        'Title\nHe left. "The mill is old," she said. (It was.) Nobody came.\n* The end',
        "mill: 1901, 1902, 1903\nThe old mill is the place she said nobody came to at the end.",
    ]
    documents = [
        Document(text, f"d{n}", {"year": 1000 - 100 * n, "left": "=x"}) for n, text in enumerate(texts)
    ]
    return make_index(tmp_path_factory.mktemp("lines"), documents, 4)


def test_sentences_and_paragraphs_keep_their_own_punctuation(index):
    def text(term, context):
        line = concordance(index, term, context=context).lines[0]
        return line.left + line.match + line.right

    assert text("mill", "sentence") == '"The mill is old," she said.'
    assert text('[word="\\("] []', "sentence") == "(It was.)"
    assert text("mill", "paragraph") == 'He left. "The mill is old," she said. (It was.) Nobody came.'
    assert text("end", "paragraph") == "* The end"


def test_good_examples_come_first_and_numbers_sort_as_numbers(index):
    assert [line.place for line in concordance(index, "mill", sort="good").lines] == [
        "d1 2:3",
        "d0 3:2",
        "d1 1:1",
    ]
    assert [
        line.fields for line in concordance(index, "mill", sort="YEAR", fields="year,id", top=1).lines
    ] == [{"year": "900", "id": "d1"}]


def test_a_pair_across_documents_shows_both_in_every_format(index):
    result = concordance(index, "end", near="mill", distance=1, fields=["left"], within="corpus")
    table = spreadsheet_rows(result)
    row = dict(zip(table.columns, table.rows[0], strict=True))
    assert (row["place"], row["near_place"], row["field:left"]) == ("d0 6:2", "d1 1:1", "'=x")
    assert all("‖" in text and "d1 1:1" in text for text in (repr(result), result._repr_html_()))


def test_options_that_would_be_ignored_are_refused(index):
    for options in ({"seed": 3}, {"context": "sentence", "width": 3}, {"context": "page"}):
        with pytest.raises(UsageError):
            concordance(index, "mill", **options)
    with pytest.raises(WordkinError, match="no field 'lefty'"):
        concordance(index, "mill", sort="lefty")
