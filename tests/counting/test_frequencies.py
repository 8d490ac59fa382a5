"""Lists, matched texts and groups against plain counting, at any segment size; and their lines."""

import random
from collections import Counter
from itertools import product
from unittest.mock import patch

import pytest
from affinity.affinity_support import (
    group_of,
    groups,
    parsed_index,
    spans_of,
    strict_json,
    terms,
    where_of,
    words_of,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from queries import concordance, corpus_of
from support import make_index

from wordkin import Document
from wordkin.counting import ngrams as grams
from wordkin.errors import UsageError, WordkinError


def plain_grams(words, length, within):
    """Each n-gram's count and documents."""
    found = [
        (" ".join(word.text for word in run), run[0].document)
        for run in zip(*(words[step:] for step in range(length)), strict=False)
        if getattr(run[0], within) == getattr(run[-1], within)
    ]
    documents = Counter(text for text, _ in set(found))
    return {text: (count, documents[text]) for text, count in Counter(text for text, _ in found).items()}


def cramped():
    """Blocks of a few words, and room for a few keys."""
    return patch.multiple(
        grams, WORDS_AT_ONCE=13, _RESERVED_MEMORY=grams.DEFAULT_MEMORY - 40 * grams._BYTES_PER_KEY
    )


@settings(max_examples=120)
@given(
    st.integers(0, 5),
    st.sampled_from([1, 1, 2, 3, 10]),
    groups,
    st.sampled_from([None, "document", "sentence"]),
    st.sampled_from([3, 1000]),
    st.booleans(),
)
def test_lists_equal_plain_counting(corpora, case, length, group, within, top, tight):
    corpus, index = corpora[case]
    expected = plain_grams(words_of(corpus, group), length, within or "sentence")
    with cramped() if tight else patch.object(grams, "WORDS_AT_ONCE", 1000):
        result = corpus_of(index).frequencies(length=length, where=where_of(group), within=within, top=top)
    assert all(expected[row.key] == (row.count, row.documents) for row in result.rows)
    assert [row.count for row in result.rows] == sorted(
        (count for count, _ in expected.values()), reverse=True
    )[:top]
    assert (result.total, result.words) == (
        sum(count for count, _ in expected.values()),
        len(words_of(corpus, group)),
    )
    for row in result.rows[:3]:
        assert (
            concordance(index, row.query, matched=row.matched, where=row.where, within=within).total
            == row.count
        )
    strict_json(result)


@given(st.integers(0, 5), terms)
def test_matched_texts_and_groups_equal_plain_counting(corpora, case, term):
    corpus, index = corpora[case]
    words = words_of(corpus)
    spans = spans_of(words, term)
    assume(spans)
    texts = Counter(" ".join(word.text for word in words[start : end + 1]) for start, end in spans)
    listed, by_group = corpus_of(index).frequencies(term), corpus_of(index).frequencies(term, by="GROUP")
    assert {row.key: row.count for row in listed.rows} == texts
    assert [row.key for row in by_group.rows] == ["a", "b"]
    for row in by_group.rows:
        holders = [words[start].document for start, _ in spans if group_of(words[start].document) == row.key]
        assert (row.count, row.documents, row.words) == (
            len(holders),
            len(set(holders)),
            len(words_of(corpus, row.key)),
        )
        assert row.interval[0] <= row.per_million == row.count * 1e6 / row.words < row.interval[1]
    for row in (*listed.rows, *by_group.rows):
        assert (
            not row.count
            or concordance(index, row.query, matched=row.matched, where=row.where).total == row.count
        )


def test_intervals_cover_a_bursty_rate_where_poisson_ones_do_not(tmp_path):
    pick = random.Random(1)
    counts = [round(pick.gammavariate(0.5, 10)) for _ in range(2000)]
    documents = [
        Document("x " * n + "y " * (200 - n), metadata={"part": at % 100}) for at, n in enumerate(counts)
    ]
    rows = corpus_of(make_index(tmp_path, documents)).frequencies("x", by="part").rows
    rate = sum(counts) / 0.4
    assert 90 <= sum(row.interval[0] <= rate <= row.interval[1] for row in rows) < 100
    assert sum(abs(row.count - sum(counts) / 100) < 2 * row.count**0.5 for row in rows) < 70


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    rows = [("25/03/1999", "Whig"), ("14/07/1991", "Whig"), ("02/01/2021", "a|b"), (None, ["Whig", "a|b"])]
    documents = [
        Document("war $and$ peace war", f"d{n}", {"date": date, "party": party})
        for n, (date, party) in enumerate(rows)
    ]
    return corpus_of(make_index(tmp_path_factory.mktemp("dated"), documents))


def test_groups_follow_the_field_s_type_and_lead_to_their_lines(dated):
    decades, days, parties = (
        dated.frequencies("war", **by) for by in ({"by": "date", "bin": 10}, {"by": "date"}, {"by": "party"})
    )
    assert [(row.key, row.count) for row in decades.rows] == [("1990-1999", 4), ("2020-2029", 2)]
    assert [row.key for row in days.rows] == ["1991-07-14", "1999-03-25", "2021-01-02"]
    assert [(row.key.lower(), row.count) for row in parties.rows] == [("a|b", 4), ("whig", 6)]
    assert "1 document" in decades.warnings[0] and "several values" in parties.warnings[0]
    for row in (*decades.rows, *days.rows, *parties.rows, *dated.frequencies("war", by="id").rows):
        assert dated.concordance("war", where=row.where).total == row.count
    info = dated.info(values="party")
    assert dict(info.types) == {"date": "date", "party": "text"}
    assert [(value.documents, value.words) for value in info.values] == [(2, 8), (3, 12)]


@pytest.mark.parametrize("by", [("year", "tags"), ("tags", "year"), ("party", "tags", "year")])
def test_a_table_by_several_fields_equals_plain_counting(tmp_path, by):
    pick, counts, sizes, documents = random.Random(2), Counter(), Counter(), []
    for number in range(60):
        words, year = pick.choices(["war", "peace"], k=pick.randint(1, 9)), pick.randrange(1900, 1930)
        fields = {"party": pick.choice(["a b", "c"]), "tags": pick.sample("xyz", number % 3), "year": year}
        documents.append(Document(" ".join(words), metadata=fields))
        decade = f"{year // 10}0-{year // 10}9"
        values = fields | {"party": [fields["party"]], "year": [decade]}
        for cell in product(*(values[name] for name in by)):
            counts[cell] += words.count("war")
            sizes[cell] += len(words)
    corpus = corpus_of(make_index(tmp_path, documents))
    result = corpus.frequencies("war", by=by, bin=10)
    assert [(row.values, row.count, row.words) for row in result.rows] == [
        (cell, counts[cell], sizes[cell]) for cell in sorted(sizes)
    ]
    assert {row.values: row.count for row in corpus.frequencies(by=by, bin=10).rows} == sizes
    assert all(
        corpus.concordance("war", where=row.where).total == row.count for row in result.rows if row.count
    )
    assert result.to_pandas().set_index(list(by))["count"].to_dict() == counts
    assert result.by == by and all(name in repr(result).splitlines()[1] for name in by)
    (axes,) = result.plot().axes
    assert len(axes.lines) == len({tuple(v for v in cell if "-" not in v) for cell in sizes})
    assert sorted(y for line in axes.lines for y in line.get_ydata()) == sorted(
        r.per_million for r in result.rows
    )


def test_one_field_is_named_as_text_however_it_was_given(dated):
    result = dated.frequencies("war", by="party")
    assert result == dated.frequencies("war", by=["party"])
    assert result.by == result.provenance["settings"]["by"] == "party"
    assert dated.frequencies("war", by=["party", "PARTY"]).rows == result.rows


def test_an_absent_term_among_several_counts_nothing_and_is_named(dated):
    result = dated.frequencies(["war", "warr"])
    assert [(row.key, row.count) for row in result.rows] == [("war", 8), ("warr", 0)]
    assert "Close spellings: war" in result.warnings[0]
    with pytest.raises(WordkinError, match="party is text"):
        dated.frequencies("war", by="party", bin=10)
    for terms_, options in [("war", {"length": 2}), (None, {"bin": 10}), (None, {"sense": 1})]:
        with pytest.raises(UsageError):
            dated.frequencies(terms_, **options)


@pytest.mark.parametrize("options", [{}, {"by": "party"}, {"by": "date"}, {"by": "date", "bin": 10}])
def test_a_plot_shows_each_row(dated, tmp_path, options):
    result = dated.frequencies(["war", "peace"], plot=tmp_path / "a.png", **options)
    (axes,) = result.plot().axes
    drawn = [bar.get_width() for bar in axes.patches] or [y for line in axes.lines for y in line.get_ydata()]
    assert drawn == pytest.approx([row.per_million for row in result.rows])
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_lemmas_count_across_parts_of_speech_and_open_exactly_their_lines(tmp_path):
    sentence = "dogs/dog/NOUN/2/nsubj work/work/VERB/0/root out/out/ADP/2/compound:prt work/work/NOUN/2/obj"
    index = parsed_index(tmp_path, [sentence] * 3 + ["dogs/dogs/NOUN/2/nsubj work/work/VERB/0/root"], 5)
    corpus = corpus_of(index)
    assert {row.key: row.count for row in corpus.frequencies().rows} == {
        "work": 4,
        "work out": 3,
        "dog": 3,
        "out": 3,
        "dogs": 1,
    }
    assert {row.key: row.count for row in corpus.frequencies(pos="verb").rows} == {"work out": 3, "work": 1}
    for row in (*corpus.frequencies().rows, *corpus.frequencies(length=2).rows):
        assert corpus.concordance(row.query, matched=row.matched).total == row.count
