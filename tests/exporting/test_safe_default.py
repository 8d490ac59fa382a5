"""What an export for search holds when nothing is asked for, and what a review sheet shows."""

import random

import pytest
from exporting.export_support import rows_of

import wordkin
from wordkin import Document

NOUNS = ["ship", "horse", "table", "garden", "river", "window", "letter", "market"]
DEFINITIONS = {
    "log": "The write-ahead log (WAL) is kept on disk.",
    "who": "Ask the World Health Organization (WHO) who is ill, who is well, who pays and who does not.",
}


def build(folder):
    """Each family of words shares frames of its own. The definitions are too rare for the thesaurus."""
    generator = random.Random(5)
    families = [[noun, f"{noun}s"] for noun in NOUNS] + [["cafe", "café"], ["hot", "cold"], ["18", "19"]]
    families += [["email", "e mail"], ["engine"] * 12 + ["engines"]]
    lines = [
        f"before{number}x{frame} {word} after{number}x{frame}"
        for number, family in enumerate(families)
        for frame in range(4)
        for word in family * 3
    ]
    lines += ["some hot tea and some cold tea"] * 20
    generator.shuffle(lines)
    padded = "\n".join(f"{line}\n{'pad ' * 45 * ('tea' in line)}" for line in lines)
    documents = [Document(padded, id="frames"), *(Document(text, id=id) for id, text in DEFINITIONS.items())]
    return wordkin.build(documents, folder, window=1, threads=1)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return build(tmp_path_factory.mktemp("safe") / "index")


def pairs_of(corpus, tmp_path, **options):
    corpus.export("solr", tmp_path / "out", **options)
    rules = (line.split(" => ") for line in (tmp_path / "out").read_text("utf-8").splitlines()[1:])
    return {(term, neighbor) for term, rest in rules for neighbor in rest.split(", ")[1:]}


def test_the_default_holds_forms_variants_and_clear_abbreviations_and_no_warning(corpus, tmp_path):
    both = {(noun, f"{noun}s") for noun in NOUNS} | {("cafe", "café"), ("wal", "write ahead log")}
    # Not "engines => engine", which is far commoner; nor "e mail => email", which would bind two words.
    one_way = {("engine", "engines"), ("email", "e mail")}
    assert pairs_of(corpus, tmp_path, strict=True) == both | {pair[::-1] for pair in both} | one_way


def test_top_adds_neighbors_but_no_contrast_unless_it_is_named(corpus, tmp_path):
    assert corpus.similar("hot").neighbors[0].kind == "contrast"
    pairs = pairs_of(corpus, tmp_path, top=1)
    assert {("18", "19"), ("wal", "write ahead log")} <= pairs and ("hot", "cold") not in pairs
    assert ("hot", "cold") in pairs_of(corpus, tmp_path, top=1, kind="contrast")
    assert ("who", "world health organization") in pairs_of(corpus, tmp_path, kind="abbreviation")


def test_decisions_overrule_the_default(corpus, tmp_path):
    (review := tmp_path / "review.tsv").write_text("hot\tcold\taccept\nship\tships\treject\n")
    pairs = pairs_of(corpus, tmp_path, review=review, min_confidence=0)
    assert ("hot", "cold") in pairs and not pairs & {("ship", "ships"), ("ships", "ship"), ("cold", "hot")}
    assert pairs_of(corpus, tmp_path, review=review, min_confidence=1) == {("hot", "cold")}


def test_with_no_safe_pair_the_old_rules_are_still_replaced(corpus, tmp_path):
    (tmp_path / "out").write_text("old => rule\n")
    assert pairs_of(corpus, tmp_path, terms="hot") == set()


def test_the_review_sheet_gives_the_evidence(corpus, tmp_path):
    corpus.export("csv", tmp_path / "out.csv", terms=["engine", "WAL"], top=1)
    form, abbreviation = rows_of(tmp_path / "out.csv")
    columns = "neighbor", "kind", "term_frequency", "neighbor_frequency"
    assert [form[column] for column in columns] == ["engines", "form", "144", "12"]
    assert float(form["confidence"]) == pytest.approx(
        corpus.compare("engine", "engines").confidence, abs=1e-3
    )
    assert form["example"].split()[1] == "engines"
    assert [abbreviation[column] for column in columns] == ["write ahead log", "abbreviation", "1", "1"]
    assert abbreviation["example"] == DEFINITIONS["log"]


def test_removed_text_reaches_no_export_through_a_review_sheet(tmp_path):
    corpus, sheet = build(tmp_path / "index"), tmp_path / "sheet.csv"
    corpus.export("csv", sheet)
    assert "on disk" in sheet.read_text("utf-8")
    corpus.remove(ids=["log"])
    for target in ("csv", "solr"):
        corpus.export(target, tmp_path / "out", review=sheet)
        assert "ahead" not in (tmp_path / "out").read_text("utf-8")
