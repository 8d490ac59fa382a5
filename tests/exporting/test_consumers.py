"""The programs that the exports are for read them."""

import html
import json
import os
import re
import shutil
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest
import scipy.sparse
from exporting.export_support import (
    AWKWARD,
    ERASED,
    PLAIN,
    interchangeable,
    lucene,
    mythes_reader,
    output_of,
    parsed,
    rows_of,
    with_a_phrase,
)

import wordkin
from wordkin.options.similarity import KINDS

HERE = Path(__file__).parent
TOP = 50


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return interchangeable(tmp_path_factory.mktemp("awkward") / "index", AWKWARD + ERASED)


def pairs_among(words):
    return {(term, neighbor) for term in words for neighbor in words if term != neighbor}


def test_lucene_loads_solr_and_elasticsearch_rules(corpus, tmp_path):
    (tmp_path / "review.tsv").write_text("c++\tsee plus plus\taccept\nc++\tking of kings\taccept\n")
    options = {"terms": AWKWARD + ERASED, "top": TOP, "kind": KINDS, "review": tmp_path / "review.tsv"}
    report = corpus.export("solr", tmp_path / "solr", **options)
    corpus.export("solr", tmp_path / "unstopped", stop_list=[], **options)
    corpus.export("elasticsearch", tmp_path / "body.json", **options)
    rules = json.loads((tmp_path / "body.json").read_bytes())["synonyms_set"]
    assert len({rule["id"] for rule in rules}) == len(AWKWARD)
    (tmp_path / "elastic").write_text("\n".join(rule["synonyms"] for rule in rules), encoding="utf-8")

    files = [tmp_path / name for name in ("solr", "elastic", "unstopped")]
    rows = lucene("ReadSynonyms.java", *files)
    expected = pairs_among(AWKWARD) | {(term, term) for term in AWKWARD} | {("c++", "see plus plus")}
    for name in ("solr", "elastic"):
        assert {tuple(row[2:]) for row in rows if row[:2] == [name, "WhitespaceAnalyzer"]} == expected
    # Only the file that was told to keep its stop words is refused, which shows that a refusal is seen.
    assert [row[:2] for row in rows if row[2] == "REFUSED"] == [["unstopped", "EnglishAnalyzer"]]
    assert {word for left in report.left_out for word in left.examples} == {*ERASED, "king of kings"}


def test_lucene_expands_a_phrase_in_both_directions(tmp_path):
    corpus = with_a_phrase(tmp_path / "index")
    corpus.export("solr", tmp_path / "rules.txt", terms=["Web Server", "httpd"], top=1)
    found = lucene("FindWithSynonyms.java", tmp_path / "rules.txt", "httpd", "web server", "server web")
    synonyms = pairs_among(["httpd", "web server"])
    assert {(query, text) for query, text in found if query != text} == synonyms


def test_words_that_the_standard_tokenizer_would_change_get_a_warning(tmp_path):
    words = ["c++", "c#", ".net", "cpp", "usb-c", "node.js"]
    report = interchangeable(tmp_path / "index", words).export("solr", tmp_path / "rules", terms=words, top=9)
    (warning,) = (text for text in report.warnings if "whitespace tokenizer" in text)
    assert ": .net, c#, c++. " in warning
    read = {row[2] for row in lucene("ReadSynonyms.java", tmp_path / "rules") if row[1] == "StandardAnalyzer"}
    assert read == {"c", "net", "cpp", "usb c", "node.js"}


@pytest.fixture(scope="module")
def office():
    """A folder, and a way to run LibreOffice's programs with a new profile there."""
    if not shutil.which("soffice") or not Path("/usr/lib/python3/dist-packages/uno.py").exists():
        pytest.skip("needs Debian's libreoffice-writer, libreoffice-calc and python3-uno")
    user = {"user": "nobody"} if os.getuid() == 0 else {}  # extensions are installed by ordinary users
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)
        environment = {"PATH": os.defpath, "HOME": folder, "LC_ALL": "C", "PYTHONUTF8": "1"}
        yield Path(folder), partial(output_of, env=environment, cwd=folder, timeout=120, **user)


def test_libreoffice_installs_the_extension_and_looks_a_word_up(corpus, office):
    folder, run = office
    (folder / "review.tsv").write_text("été\tzoë\taccept\nété\tfine weather\taccept\n", encoding="utf-8")
    corpus.export("oxt", folder / "mine.oxt", review=folder / "review.tsv", accepted_only=True)
    run("unopkg", "add", "mine.oxt")
    script = (HERE / "look_up_in_office.py").read_text()
    assert run("/usr/bin/python3", "-", "été", "en-US", "en-GB", "de-DE", given=script) == [
        ["en-US", "zoë", "fine weather"],
        ["en-GB", "zoë", "fine weather"],
        ["de-DE"],
    ]


def test_libreoffice_opens_a_csv_with_its_accents_and_runs_no_formula(corpus, office):
    folder, run = office
    corpus.export("csv", folder / "pairs.csv", terms=["été", "=sum(1)", "日本語"], top=1)
    # The filter stands for the import dialog: a comma, a quote and UTF-8.
    run("soffice", "--headless", "--infilter=CSV:44,34,76", "--convert-to", "fods", "pairs.csv")
    sheet = (folder / "pairs.fods").read_text(encoding="utf-8")
    cells = {html.unescape(text) for text in re.findall("<text:p>(.*?)</text:p>", sheet)}
    assert cells >= {"term", "été", "'=sum(1)", "日本語"} and "table:formula" not in sheet


@pytest.fixture(scope="module")
def look_up(tmp_path_factory):
    return mythes_reader(tmp_path_factory.mktemp("mythes"))


def test_libmythes_finds_every_headword(corpus, look_up, tmp_path):
    report = corpus.export("mythes", tmp_path / "th_en.dat", terms=AWKWARD + ERASED, top=TOP)
    assert [Path(file).name for file in report.files] == ["th_en.dat", "th_en.idx"]
    found = {
        (word, synonym) for word, _, *synonyms in look_up(report, AWKWARD + ERASED) for synonym in synonyms
    }
    assert found == pairs_among(set(AWKWARD + ERASED) - {"pipe|d", "w" * 190})
    assert [left.count for left in report.left_out] == [1, 1]


def test_libmythes_has_a_meaning_for_each_part_of_speech(look_up, tmp_path):
    report = parsed(tmp_path / "index").export("mythes", tmp_path / "th")
    assert look_up(report, ["light"]) == [
        ["light", "(adj) slim", "slim"],
        ["light", "(noun) lamp", "lamp", "torch"],
    ]


def test_libmythes_finds_a_capitalized_word_in_lower_case_too(look_up, tmp_path):
    texts = [wordkin.Document(f"to {town} by train") for town in ("Paris", "Élis")]
    corpus = wordkin.build(texts, tmp_path / "index", keep_case=True, window=1, **PLAIN)
    found = look_up(corpus.export("mythes", tmp_path / "th", top=1), ["élis", "Élis", "paris"])
    assert [row[2:] for row in found] == [["Paris"], ["Paris"], ["Élis"]]


@pytest.mark.parametrize(
    ("language", "served"), [("no", "nb-NO nn-NO"), ("sr", "sr-RS sr-Latn-RS"), ("zh", "zh-CN zh-TW")]
)
def test_an_extension_serves_a_language_with_several_written_forms(corpus, tmp_path, language, served):
    corpus.export("oxt", tmp_path / "mine.oxt", terms=["été"], locale=language)
    settings = zipfile.ZipFile(tmp_path / "mine.oxt").read("dictionaries.xcu").decode()
    assert set(served.split()) <= set(re.split("[ <>]", settings))


def test_libmythes_reads_an_entry_longer_than_its_line_buffer(corpus, look_up, tmp_path):
    synonyms = [f"{number:0170}" for number in range(200)]
    (tmp_path / "review.tsv").write_text("".join(f"long\t{word}\taccept\n" for word in synonyms))
    report = corpus.export(
        "mythes", tmp_path / "th", review=tmp_path / "review.tsv", accepted_only=True, top=200
    )
    assert [word for row in look_up(report, ["long"]) for word in row[2:]] == synonyms


def test_csv_keeps_accents_and_disarms_formulas(corpus, tmp_path):
    corpus.export("csv", tmp_path / "pairs.csv", terms=AWKWARD, top=TOP)
    assert (tmp_path / "pairs.csv").read_bytes().startswith(b"\xef\xbb\xbfterm,")
    rows = rows_of(tmp_path / "pairs.csv")
    assert {row["term"] for row in rows} == {f"'{word}" if word[0] in "=-@" else word for word in AWKWARD}
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())


def test_parquet_has_the_exact_text_and_scores(corpus, tmp_path):
    corpus.export("parquet", tmp_path / "pairs.parquet", terms="=sum(1)", top=TOP)
    rows = pyarrow.parquet.read_table(tmp_path / "pairs.parquet").to_pylist()
    neighbors = corpus.similar("=sum(1)", top=TOP).neighbors
    assert [(r["term"], r["neighbor"], r["score"], r["decision"], r["kind"]) for r in rows] == [
        ("=sum(1)", neighbor.term, neighbor.score, None, neighbor.kind) for neighbor in neighbors
    ]
    assert [row["confidence"] for row in rows] == pytest.approx([n.confidence for n in neighbors], abs=1e-3)


def test_scipy_loads_the_matrix_with_the_weights_that_compare_shows(corpus, tmp_path):
    corpus.export("npz", tmp_path / "matrix.npz", terms=["été", "c++"])
    matrix, labels = (
        scipy.sparse.load_npz(tmp_path / "matrix.npz").toarray(),
        np.load(tmp_path / "matrix.npz"),
    )
    contexts = list(zip(labels["context_relations"].tolist(), labels["context_words"].tolist(), strict=True))
    shared = corpus.compare(*labels["terms"].tolist()).shared
    assert matrix.shape == (2, 6)
    assert dict(zip(contexts, map(tuple, matrix.T.tolist()), strict=True)) == {
        (use.relation, use.word): use.weights for use in shared
    }


def test_the_whole_matrix_gives_the_thesaurus_back(corpus, tmp_path):
    corpus.export("npz", tmp_path / "matrix.npz")
    terms = np.load(tmp_path / "matrix.npz")["terms"].tolist()
    _, scores = wordkin.nearest_neighbors(
        scipy.sparse.load_npz(tmp_path / "matrix.npz"), k=2, measure="jaccard"
    )
    assert scores[terms.index("left0")].tolist() == [
        n.score for n in corpus.similar("left0", top=2).neighbors
    ]
