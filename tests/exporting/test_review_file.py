import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_index

from wordkin.errors import WordkinError
from wordkin.exporting.review import Review
from wordkin.lookup.words import normalize

DECIDED = {("été", "summer"): "accept", ("hot", "cold"): "reject"}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return make_index(tmp_path_factory.mktemp("review") / "index", ["some words"])


@pytest.fixture
def review(index, tmp_path):
    return Review(tmp_path / "review.tsv", index)


@pytest.mark.parametrize(
    "text",
    [
        "term\tneighbor\tdecision\nété\tsummer\taccept\nhot\tcold\treject\n",
        "été\tsummer\taccept\rhot\tcold\treject",
        "\ufeffTerm;Neighbour;Decision\r\nÉté; summer ;YES\r\n;;\r\nhot;cold;No\r\n",
        'sep=,\n"term","neighbor","decision"\n"e\u0301te\u0301","summer",TRUE\n"hot","cold",FALSE\n',
        'Mine\t\n\n\tdecision\tnote\tneighbor\tterm\n\ta\t"two\nlines"\tsummer\tété\n\tr\t\tcold\thot\n',
        '# "mine\nterm\tneighbor\tdecision\nété\tsummer\taccept\nbig\tlarge\n'
        "\ufeffterm\tneighbor\tdecision\nhot\tcold\treject\nhot\tcold\treject\n",
    ],
)
def test_a_file_reads_and_grows_however_it_was_saved(review, text):
    review.path.write_bytes(text.encode())
    assert review.decisions() == DECIDED
    review.decide(("Big", "huge", "accept"))
    assert review.path.read_bytes().startswith(text.encode())
    review.decide(("hot", "cold", None))
    assert review.decisions() == {("été", "summer"): "accept", ("big", "huge"): "accept"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a\tb\taccept\nc\td\tmaybe\n", "line 2: the decision is 'maybe'"),
        (b"a\tb\taccept\n\nA\tb\treject\n", "line 3: .* other way on line 1"),
        (b"a\tb\taccept\n<<<<<<< HEAD\n", "line 2: a row needs"),
        (b"a\tb\n", "line 1: a row needs"),
        (b'a\tb\taccept\n"c\td\taccept\ne\tf\taccept\n', "line 2: a quoted cell"),
        ("été\tb\taccept\n".encode("cp1252"), "not UTF-8"),
        ("a\tb\taccept\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_doubtful_file_is_named_and_never_overwritten(review, content, message):
    review.path.write_bytes(content)
    with pytest.raises(WordkinError, match=message):
        review.decide(("x", "y", "accept"))
    assert review.path.read_bytes() == content


def test_a_change_keeps_notes_comments_and_order(review):
    review.path.write_text(
        "# mine\nterm\tneighbor\tdecision\tnote\na\tb\taccept\task Legal\nc\td\taccept\ne\tf\tyes\n"
    )
    review.decide(("a", "b", None))
    review.decide(("c", "d", "reject"))
    assert review.path.read_text() == (
        "# mine\nterm\tneighbor\tdecision\tnote\na\tb\t\task Legal\nc\td\treject\ne\tf\tyes\n"
    )


def test_the_history_starts_with_a_changed_decision(review):
    review.decide(("a", "b", "accept"), ("c", "d", "accept"))
    review.decide(("a", "b", "reject"))
    assert [row.term for row in review.history(5).decisions] == ["a", "c"]


def test_an_edit_by_hand_between_two_decisions_is_kept(review):
    review.decide(("a", "b", "accept"))
    assert len(review.decisions()) == 1
    review.path.write_text(review.path.read_text() + "c\td\treject\n")
    assert len(review.decisions()) == 2
    review.decide(("e", "f", "accept"))
    assert len(review.decisions()) == 3


def test_a_crash_while_saving_loses_no_earlier_decision(review, monkeypatch):
    review.decide(("a", "b", "accept"))

    def crash(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", crash)
    with pytest.raises(KeyboardInterrupt):
        review.decide(("c", "d", "accept"))
    assert review.decisions() == {("a", "b"): "accept"}
    assert list(review.path.parent.iterdir()) == [review.path]


def test_several_writers_lose_nothing(review, index):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Review(review.path, index).decide(("word", f"w{n}", "accept")), range(20)))
    assert len(review.decisions()) == 20


WORDS = st.text("=+-@#'\"\\,;|\t\n aÉ\u2028＝", min_size=1, max_size=4)


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["accept", "reject", None])), max_size=5))
def test_any_words_come_back_and_none_is_a_formula(index, changes):
    with tempfile.TemporaryDirectory() as folder:
        review, expected = Review(Path(folder) / "review.tsv", index), {}
        for term, neighbor, decision in [("a", "b", "accept"), *changes]:
            pair = normalize(term, index.options), normalize(neighbor, index.options)
            if all(pair) and pair[0] != pair[1]:
                review.decide((term, neighbor, decision))
                expected[pair] = decision
        assert review.decisions() == {pair: decision for pair, decision in expected.items() if decision}
        cells = review.path.read_text(encoding="utf-8").replace("\n", "\t").split("\t")
        assert not any(cell.removeprefix('"').startswith(("=", "+", "-", "@")) for cell in cells)
