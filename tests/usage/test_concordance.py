"""A concordance shows the very lines that other results count."""

from collections import Counter

import pytest
from affinity.affinity_support import (
    groups,
    pairs_of,
    parsed_index,
    spans_of,
    terms,
    where_of,
    with_thesaurus,
    words_of,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from queries import affinity, collocates, compare, concordance
from support import make_index

from wordkin.errors import UsageError, WordkinError
from wordkin.options.shared import WITHIN
from wordkin.reading.documents import Document

cases = st.integers(0, 5)


@given(cases, terms, st.integers(0, 4))
def test_lines_are_the_text_around_each_occurrence(corpora, case, term, width):
    corpus, index = corpora[case]
    words = words_of(corpus)
    assume(spans := spans_of(words, term))
    result = concordance(index, term, top=999, width=width)
    page = concordance(index, term, top=2, offset=width, width=width)
    assert result.total == page.total == len(spans)
    assert page.lines == result.lines[width : width + 2]
    for line, (start, end) in zip(result.lines, spans, strict=True):
        home = words[start].document
        parts = words[max(0, start - width) : start], words[start : end + 1], words[end + 1 : end + 1 + width]
        expected = [[word.text for word in part if word.document == home] for part in parts]
        assert [line.left.split(), line.match.split(), line.right.split()] == expected
        assert (line.document, line.position) == (f"d{home}", start)


@given(cases, terms, terms, st.booleans(), st.sampled_from([None, *WITHIN.choices]), groups)
def test_each_bar_of_the_histogram_has_its_lines(corpora, case, first, second, ordered, within, group):
    corpus, index = corpora[case]
    words = words_of(corpus, group)
    assume(pairs := pairs_of(words, first, second, ordered, within)[1])
    options = {"ordered": ordered, "within": within, "where": where_of(group)}
    assert concordance(index, first, near=second, top=0, **options).total == len(pairs)
    for bar in affinity(index, first, second, **options).bins:
        result = concordance(index, first, near=second, distance=f"{bar.low}..{bar.high}", top=3, **options)
        assert result.total == bar.observed
        for line in result.lines:
            assert bar.low <= line.distance <= bar.high
            assert line.match in first.split("|")
            assert line.near[1] in second.split("|")
            assert "".join(line.near) == (line.right if line.distance > 0 else line.left)


@given(cases, terms, st.integers(0, 4), st.integers(1, 4), groups)
def test_each_collocate_has_its_lines(corpora, case, term, left, right, group):
    corpus, index = corpora[case]
    assume(spans_of(words_of(corpus, group), term))
    options = {"left": left, "right": right, "where": where_of(group)}
    for collocate in collocates(index, term, min_count=1, **options).collocates:
        result = concordance(index, term, near=collocate.term, top=5, **options)
        assert result.total == collocate.count
        assert all(
            line.near[1] == collocate.term and -left <= line.distance <= right for line in result.lines
        )


@settings(max_examples=30)
@given(cases, st.sampled_from(["w0", "w1", "w0 w0", "w1|w2"]), st.sampled_from([-2, -1, 1, 2]))
def test_an_offset_counts_inside_the_sentence(corpora, case, term, offset):
    corpus, index = corpora[case]
    words = words_of(corpus)
    anchors = [span[offset > 0] for span in spans_of(words, term)]
    counts = Counter(
        words[at + offset].text
        for at in anchors
        if 0 <= at + offset < len(words) and words[at + offset].sentence == words[at].sentence
    )
    assert concordance(index, term, relation=f"{offset:+}", top=0).total == counts.total()
    for word, count in counts.items():
        assert concordance(index, term, near=word, relation=f"{offset:+}", top=1).total == count


def parsed_pets(folder):
    sentences = [
        "Dogs/dog/NOUN/2/nsubj chase/chase/VERB/0/root dogs/dog/NOUN/2/obj "
        "and/and/CCONJ/5/cc cats/cat/NOUN/3/conj",
        "Dogs/dog/NOUN/2/nsubj bark/bark/VERB/0/root at/at/ADP/4/case bark/bark/NOUN/2/obl",
        "dog/dog/NOUN/2/nsubj bark/bark/NOUN/0/root",
    ]
    return parsed_index(folder, sentences * 2, 4)


@pytest.mark.parametrize("contexts", ["window", "dependency"])
def test_each_context_of_a_thesaurus_has_its_lines(tmp_path, contexts):
    index = with_thesaurus(parsed_pets(tmp_path), preset="classic", contexts=contexts, min_count=1)
    result = compare(index, "dog", "cat", top=99)
    uses = [*result.shared, *result.first_only, *result.second_only]
    assert len(uses) >= 3
    for use in uses:
        options = {"near": use.word, "near_pos": use.pos, "relation": use.relation, "pos": "NOUN"}
        assert tuple(concordance(index, term, **options).total for term in ("dog", "cat")) == use.counts


def test_each_grammatical_collocate_has_its_lines(tmp_path):
    index = parsed_pets(tmp_path)
    for term in ("dog", "chase", "bark"):
        found = collocates(index, term, by_relation=True, min_count=1).collocates
        assert len(found) >= 3
        for c in found:
            assert concordance(index, term, near=c.term, near_pos=c.pos, relation=c.relation).total == c.count
    with pytest.raises(WordkinError, match=r"The commonest are: .*subject"):
        concordance(index, "dog", relation="nsubj")


def test_spelling_and_punctuation_are_the_original(tmp_path):
    index = make_index(tmp_path, [Document("“Well,” said Mr. Été—the WELL-being\nof all!", "tale")])
    (line,) = concordance(index, "well being").lines
    assert (line.document, line.left, line.match) == ("tale", "“Well,” said Mr. Été—the ", "WELL-being")
    assert line.right == " of all!"


def test_pages_say_how_many_lines_there_are(tmp_path):
    index = make_index(tmp_path, ["a b " * 250])
    assert "100 of 250" in repr(concordance(index, "a", top=100))
    assert [line.position for line in concordance(index, "a", offset=248).lines] == [496, 498]


def test_a_far_pair_is_shortened_and_names_both_documents(tmp_path):
    index = make_index(tmp_path, [Document("a " + "x " * 50, "one"), Document("y " * 50 + "b", "two")])
    (line,) = concordance(index, "a", near="b", width=2, within="corpus").lines
    assert (line.right, line.distance, line.near_document) == (" x ‖ y b", 101, "two")


def test_escape_codes_and_markup_stay_text(tmp_path):
    result = concordance(make_index(tmp_path, ["\x1b[31m <script> a"]), "a")
    assert "\x1b" not in repr(result)
    assert "&lt;script&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    "options",
    [
        {"distance": "1..5"},
        {"near": "w1", "distance": "5..1"},
        {"near": "w1", "distance": 0},
        {"near": "w1", "distance": 1, "window": 2},
        {"ordered": True},
        {"relation": "+0"},
    ],
)
def test_wrong_calls(corpora, options):
    with pytest.raises(UsageError):
        concordance(corpora[0][1], "w0", **options)
