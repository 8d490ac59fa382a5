"""The kind of a neighbor: the counts behind a contrast, spelling in a made-up language, and abbreviations."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_index, random_corpus, texts_of

import wordkin
from wordkin.similarity.building import proximity_files
from wordkin.similarity.kinds.abbreviation_finding import find_abbreviations
from wordkin.similarity.kinds.abbreviations import AMBIGUOUS, CLEAR
from wordkin.similarity.kinds.spelling import Signs, learn_habits, may_be_related, plainly_unrelated


@pytest.mark.parametrize("seed", range(3))
def test_stored_kinds_equal_counted_ones(tmp_path, seed):
    documents = random_corpus(seed, documents=20, vocabulary=45)
    sources = [wordkin.Document(text) for text in texts_of(documents)]
    corpus = wordkin.build(sources, tmp_path / "index", min_count=1, segment_words=150)
    for word in ("w1", "w4", "w9"):
        for neighbor in corpus.similar(word, top=6).neighbors:
            # A pattern has no stored row, so its company is counted.
            counted = corpus.compare(f'[word="{word}"]', neighbor.term)
            assert (counted.kind, counted.contrast) == (neighbor.kind, neighbor.contrast)


def test_the_company_of_common_terms_is_estimated_from_a_sample(
    classes, class_documents, tmp_path, monkeypatch
):
    monkeypatch.setattr(proximity_files, "_SAMPLED_USES", 200)
    monkeypatch.setattr(proximity_files, "_STRETCH_WORDS", 7001)
    corpora = classes, wordkin.build(class_documents, tmp_path / "index")
    exact, estimated = (corpus.snapshot().thesaurus() for corpus in corpora)
    rows, slots = np.nonzero(estimated.neighbor_rows[:] >= 0)
    others, common = estimated.neighbor_rows[rows, slots], estimated.frequencies[rows] > 200
    odds = estimated.lists["odds"][rows, slots]
    truth = exact.lists["odds"][rows, (exact.neighbor_rows[rows] == others[:, None]).argmax(axis=1)]
    assert (odds == truth)[~common].all() and not (odds == truth)[common].all()
    assert np.corrcoef(odds[common], truth[common])[0, 1] > 0.7
    meetings = [each.lists["meetings"][np.unique(rows[common])].sum() for each in (exact, estimated)]
    assert meetings[1] == pytest.approx(meetings[0], rel=0.2)
    assert (proximity_files.grade_pairs(estimated, rows, others)[0] == odds).all()  # in other stretches


def test_words_set_side_by_side_contrast_and_words_that_share_a_topic_do_not(tmp_path):
    generator = random.Random(2)
    fillers = [f"w{number}" for number in range(60)]

    def sentence():
        one, other = generator.sample(["hot", "cold"], 2)
        thing, draw = generator.choice(["water", "air", "tea"]), generator.random()
        word = generator.choice(["hot", "cold", "torrid"])
        middle = (
            f"{one} {thing} and {other} {thing}" if draw < 0.02 else f"very {word} {thing}" * (draw < 0.1)
        )
        return " ".join([*generator.choices(fillers, k=5), middle, *generator.choices(fillers, k=5)])

    text = "\n".join(sentence() for _ in range(3000))
    corpus = wordkin.build([wordkin.Document(text)], tmp_path / "index", phrases=False)
    found = {neighbor.term: neighbor for neighbor in corpus.similar("hot").neighbors}
    assert (found["cold"].kind, found["torrid"].kind) == ("contrast", "similar")
    assert found["cold"].contrast > 0.8 and found["torrid"].contrast < 0.5
    kept = [neighbor.term for neighbor in corpus.similar("hot", kind="similar").neighbors]
    assert kept[0] == "torrid" and "cold" not in kept


@pytest.fixture(scope="module")
def habits():
    """In this language -ek inflects, zu- negates, and "oq" is also spelled "oiq"."""
    generator = random.Random(4)
    stems = [
        "".join(generator.choice("bdfgklmnprst") + generator.choice("aeu") for _ in range(3))
        for _ in range(60)
    ]
    families = [[stem, f"{stem}ek", f"zu{stem}"] for stem in stems[:50]]
    families += [[f"{stem}{oq}{end}" for oq in ("oq", "oiq")] for stem in stems[50:] for end in ("", "ek")]
    texts = [word for family in families for word in family]
    rows = [
        [*(texts.index(other) for other in family if other != word), -1][:2]
        for family in families
        for word in family
    ]
    return learn_habits(texts, np.array(rows), lambda text: 10 * (text in texts))


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("wixova", "wixovaek", "form"),
        ("big wixova", "big wixovaek", "form"),
        ("wixova", "wixovas", None),
        ("wixoq", "wixoiq", "variant"),
        ("colour", "color", None),
        ("café", "cafe", "variant"),
        ("ice cream", "icecream", "variant"),
        ("united nations", "un", None),
        ("1990", "1990ek", None),
    ],
)
def test_habits_come_from_the_corpus_and_hold_for_unseen_words(habits, first, second, kind):
    assert habits.kind_of(first, second) == habits.kind_of(second, first) == kind


def test_only_a_habitual_prefix_speaks_for_a_contrast(habits):
    assert habits.signs("wixova", "zuwixova").prefix and not habits.signs("wixova", "unwixova").prefix


_WORDS = st.lists(
    st.sampled_from(["zu", "ek", "oq", "oiq", "wix", "a", "é", "e", " w"]), min_size=1, max_size=4
)


@given(st.lists(_WORDS.map("".join).map(str.strip), min_size=2, max_size=12, unique=True))
def test_the_shortcuts_pass_over_no_pair_that_spelling_speaks_of(habits, texts):
    pairs = np.array(list(combinations(range(len(texts)), 2))).T
    for one, other, flagged in zip(*pairs, may_be_related(texts, *pairs), strict=True):
        if not flagged or plainly_unrelated(texts[one], texts[other]):
            assert habits.kind_of(texts[one], texts[other]) is None
            assert habits.signs(texts[one], texts[other]) == Signs()


DEFINITIONS = {
    "It keeps a write-ahead log (WAL) on disk.": ("wal", "write ahead log"),
    "Use CSV (comma-separated values).": ("csv", "comma separated values"),
    "Ask the NSF (the National Science Foundation).": ("nsf", "national science foundation"),
    "Join the American Automobile Association (AAA).": ("aaa", "american automobile association"),
    "The Office of Farm Credit (OFC, see below) pays.": ("ofc", "office of farm credit"),
    "A “Generalized Search Tree” ( GiST ) is one.": ("gist", "generalized search tree"),
    "All common table expressions (CTEs) are kept.": ("ctes", "common table expressions"),
    "Fund research and development (R&D).": ("r d", "research and development"),
    "See Call Level Interface (SQL/CLI).": ("cli", "call level interface"),
    "Leave the European Union (E.U.) now.": ("e u", "european union"),
    "at ninety revolutions per minute (rpm) it hums": ("rpm", "revolutions per minute"),
    "the magnetohydrodynamic (mhd) flow": ("mhd", "magnetohydrodynamic"),
    "Électricité de France (EDF) grandit.": ("edf", "électricité de france"),
    "Это Московский государственный университет (МГУ).": ("мгу", "московский государственный университет"),
}
OTHERS = [
    "The DH was described here.",
    "Call open_file (fast) first.",
    "Call a big cat(BC) first.",
    "It was big. Cats (BC) came.",
    "Lock SHARE (ShareLock) next.",
    "Fix SCHEMA (Sam Church).",
    "Pass the string to copy (src).",
    "The WAL archive location (WAL) is set.",
    "Ends in many words",
    "(MW) opens the next document.",
]


def found_in(folder, texts, **options):
    return find_abbreviations(make_index(folder, texts, **options), None, "form")


@pytest.mark.parametrize("options", [{}, {"segment_words": 7}])
def test_each_definition_is_found_both_ways_and_nothing_else(tmp_path, options):
    found = found_in(tmp_path / "index", [*DEFINITIONS, *OTHERS], **options)
    pairs = set(DEFINITIONS.values())
    assert {(term, partner.text) for term, partner in found.pairs()} == pairs | {pair[::-1] for pair in pairs}
    assert found.between("write ahead log", "wal").position == 3


def test_an_ordinary_word_or_one_with_rival_meanings_is_ambiguous(tmp_path):
    texts = [
        "The World Health Organization (WHO) asks who is ill, who is well, who pays and who does not.",
        "Use media access control (MAC), or mandatory access control (MAC).",
        "The write-ahead log (WAL) serves write-ahead logging (WAL).",
    ]
    found = found_in(tmp_path / "index", texts)
    confidences = {term: [each.confidence for each in found.partners(term)] for term in ("who", "mac", "wal")}
    assert confidences == {"who": [0.2], "mac": [AMBIGUOUS] * 2, "wal": [CLEAR] * 2}
    assert found.between("world health organization", "who").confidence == AMBIGUOUS


def test_an_ordinary_word_lists_its_long_form_last(tmp_path):
    texts = [f"The long {word} ended in {year}." for word in ("war", "fight") for year in range(10)]
    texts.append("They founded Women Against Racism (WAR) then.")
    corpus = wordkin.build([wordkin.Document(text) for text in texts], tmp_path / "index", min_count=1)
    terms = [neighbor.term for neighbor in corpus.similar("war", top=50).neighbors]
    assert (terms[0], terms[-1]) == ("fight", "women against racism")


def test_a_text_without_parentheses_defines_nothing(tmp_path):
    assert not list(found_in(tmp_path / "index", ["United Nations and UN"]).pairs())
