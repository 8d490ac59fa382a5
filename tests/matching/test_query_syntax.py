"""Terms and --where conditions as users type them, and as nobody should."""

from contextlib import suppress

import pytest
from affinity.affinity_support import parsed_index, strict_json
from hypothesis import given, settings
from hypothesis import strategies as st
from queries import affinity, collocates, concordance
from support import make_index

from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.matching.where import select
from wordkin.reading.documents import Document

BARK = "Dogs/dog/NOUN/2/nsubj bark/bark/VERB/0/root"
STRAY = "Hot/hot/ADJ/2/amod Dogs/Dogs/PROPN/0/root"


@pytest.fixture(scope="module")
def speeches(tmp_path_factory):
    documents = [
        Document("I’m for well-being", "a", {"year": 1899, "party": "Whig", "date": "1899-12-04"}),
        Document("été of virtue", "b", {"year": 1900, "party": "Free Soil", "date": "1900-01-02"}),
        Document("the vertue of 3.5", "c", {"year": 950, "tags": ["war", "peace"]}),
    ]
    return make_index(tmp_path_factory.mktemp("speeches"), documents)


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    return parsed_index(tmp_path_factory.mktemp("parsed"), [STRAY, *[BARK] * 9, "ran/run/VERB/0/root"], 2)


def pieces(*choices):
    anything = st.text(st.characters(), max_size=3)
    return st.sampled_from(choices) | st.lists(st.sampled_from(choices) | anything, max_size=6).map("".join)


@settings(max_examples=300)
@given(pieces("|", "\\", "\\|", " ", "\t", "\0", "\ud800", "of", "dogs", "hot", "-", "'"), st.booleans())
def test_any_text_as_a_term_answers_or_is_refused(speeches, parsed, text, lemmas):
    index, other = (parsed, "bark") if lemmas else (speeches, "of")
    for ask in (
        lambda: affinity(index, text, other),
        lambda: collocates(index, text),
        lambda: collocates(index, other, pos=text),
        lambda: concordance(index, other, near=text, window=2),
        lambda: concordance(index, other, near=other, distance=text),
        lambda: concordance(index, other, relation=text),
    ):
        with suppress(WordkinError):
            result = ask()
            assert strict_json(result)["provenance"]
            assert repr(result).encode()


@settings(max_examples=500)
@given(
    pieces("year", "id", "date", "party", " "),
    pieces("=", "!=", "<", ">=", "=="),
    pieces("1900", "-01", "nan", "1e999", "9" * 5000, "0" * 5000, "²", "'", "Whig", "\ud800", "\0"),
    st.sampled_from(["{}{}{}", "year={2}", "id<{2}", "date>={2}", "{0}=1900", "year{1}1900"]),
)
def test_any_text_as_a_condition_selects_or_is_refused(speeches, field, operator, value, shape):
    with suppress(WordkinError):
        assert select(speeches, shape.format(field, operator, value)).chosen.any()


@pytest.mark.parametrize(
    ("term", "total"),
    [("I'M", 1), ("e\u0301te\u0301", 1), ("well-being", 1), (" virtue | vertue ", 2), ("3.5", 1), ("of|", 2)],
)
def test_terms_are_normalized_as_the_corpus_was(speeches, term, total):
    assert concordance(speeches, term).total == total


def test_a_stored_term_is_taken_whole_before_it_is_split(tmp_path):
    index = make_index(tmp_path, ["a|b a b c++"], tokens="whitespace")
    assert [concordance(index, term).total for term in ("a|b", "b|a", r"a\|b|c++")] == [1, 2, 2]


def test_no_phrase_crosses_a_document_border(tmp_path):
    with pytest.raises(UnknownTermError, match="not in the corpus"):
        concordance(make_index(tmp_path, ["x a", "b y"]), "a b")


@pytest.mark.parametrize("term", ["of " * 101, "of|" * 1001, "a" * 20_001, None])
def test_terms_past_the_limits_are_refused(speeches, term):
    with pytest.raises(UsageError, match=r"at most|is text"):
        concordance(speeches, term)


@pytest.mark.parametrize(
    ("where", "chosen"),
    [
        ("year>=1900", "b"),
        ("year < 1900", "ac"),
        ("Party=whig", "a"),
        ("party = 'Free Soil'", "b"),
        ("party!=Whig", "b"),
        ("tags=peace", "c"),
        ("date<=1899", "a"),
        ("id!=b", "ac"),
        ("ID=b", "b"),
        pytest.param("year<=" + "0" * 5000 + "950", "c", id="zeros"),
        (["year>1000", "year<1900"], "a"),
    ],
)
def test_conditions(speeches, where, chosen):
    assert select(speeches, where).chosen.tolist() == [name in chosen for name in "abc"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("author=Poe", "Their fields are: date, party, tags, year, id"),
        ("party=Tory", "values of party are: Free Soil, Whig"),
        ("year", "Write a field"),
        (1900, "is text"),
        (["year=1900", "party=Whig"], "Loosen a condition"),
    ],
)
def test_conditions_that_cannot_select_say_why(speeches, where, message):
    with pytest.raises(WordkinError, match=message):
        select(speeches, where)


def test_a_form_is_read_as_its_usual_lemma_and_the_result_says_so(parsed):
    result = collocates(parsed, "Dogs")
    assert (result.term, result.frequency) == ("dog", 9)
    for shown in (result, concordance(parsed, "dogs"), affinity(parsed, "bark", "dogs")):
        assert "'dogs' is read as its usual lemma, 'dog'" in repr(shown)
        assert "PROPN" in repr(shown)
    assert concordance(parsed, "ran").term == "run"
    assert concordance(parsed, "dog").warnings == ()


def test_a_stray_lemma_can_still_be_asked_for(parsed):
    assert concordance(parsed, "dogs", pos="propn").total == 1
    assert concordance(parsed, "dogs", pos="NOUN").total == 9
    assert concordance(parsed, "dogs", unit="form").total == 10
    assert [concordance(parsed, phrase).total for phrase in ("hot dogs", "dogs bark")] == [1, 9]
    with pytest.raises(UnknownTermError, match="only as: NOUN"):
        concordance(parsed, "dog", pos="VERB")


def test_a_contraction_is_found_unless_the_form_is_commoner(tmp_path):
    def row(number, form, lemma="_"):
        return f"{number}\t{form}\t{lemma}\tX" + "\t_" * 6 + "\n"

    des, slip = row("1-2", "des") + row(1, "de") + row(2, "les", "le"), row("1-2", "dogs")
    sentences = [
        des,
        des,
        row(1, "des", "un"),
        slip + row(1, "dog") + row(2, "s"),
        *[row(1, "dogs", "dog")] * 3,
    ]
    (tmp_path / "mixed.conllu").write_text("\n".join(sentences) + "\n")
    index = make_index(tmp_path / "index", [tmp_path / "mixed.conllu"])
    assert [line.match for line in concordance(index, "des").lines] == ["des"] * 2
    assert concordance(index, "des", unit="form").total == 3
    assert (concordance(index, "dogs").term, concordance(index, "dogs").total) == ("dog", 4)
