"""`evaluate --queries`: its ranking is Lucene's, and its figures are those worked out by hand."""

import math
import random

import pytest
from exporting.export_support import lucene
from support import make_index

import wordkin
from wordkin import Document
from wordkin.evaluation.bm25 import Searcher
from wordkin.evaluation.judgments import read_judgments, read_queries
from wordkin.exporting.formats.solr import ENGLISH_STOP_WORDS


def test_the_ranking_and_the_scores_are_lucenes(tmp_path):
    generator, words = random.Random(3), [f"w{number}" for number in range(25)]

    def text(most, pool=("the", "of", *words)):
        weights = [1 / (rank + 2) for rank in range(len(pool))]
        return " ".join(generator.choices(pool, weights, k=generator.randint(1, most)))

    documents, queries = [text(300) for _ in range(80)], [text(5) for _ in range(150)]
    sides = {text(2, words): {text(generator.randint(1, 3), words) for _ in range(2)} for _ in range(14)}
    sides = {term: sorted(others - {term}) for term, others in sides.items()}
    files = {"documents": documents, "queries": queries}
    files["rules"] = [f"{term} => {', '.join([term, *others])}" for term, others in sides.items()]
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    rows = lucene(
        "RankWithSynonyms.java", tmp_path / "documents", tmp_path / "queries", "phrases", tmp_path / "rules"
    )

    named = [Document(text, id=str(number)) for number, text in enumerate(documents)]
    searcher = Searcher(make_index(tmp_path / "index", named), "form", ENGLISH_STOP_WORDS)
    rules = {searcher.analyze(term): list(map(searcher.analyze, others)) for term, others in sides.items()}
    assert len(rows) > 1000
    for number, query in enumerate(queries):
        scores = searcher.scores(searcher.analyze(query), rules)
        hits = {int(row[3]): float(row[4]) for row in rows if row[2] == str(number)}
        assert searcher.search(searcher.analyze(query), rules, 10) == list(map(str, hits)), query
        assert scores[list(hits)].tolist() == pytest.approx(list(hits.values()), rel=1e-5)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    texts = {"car": "a red car", "auto": "a red auto", "cold": "cold cold tea", "hot": "hot tea here now"}
    documents = [Document(text, id=id) for id, text in texts.items()]
    return wordkin.build(documents, tmp_path_factory.mktemp("search") / "index", min_count=1, threads=1)


QUERIES = [("1", "Car"), ("2", "the hot"), ("3", "unjudged")]
QRELS = [("1", 0, "car", 1), ("1", 0, "auto", 2), ("2", 0, "hot", 1), ("2", 0, "cold", 0)]


def test_the_figures_and_the_effect_of_each_rule(corpus, tmp_path):
    (review := tmp_path / "review.tsv").write_text(
        "car\tauto\taccept\nhot\tcold\taccept\nred\tpink\taccept\n"
    )
    result = corpus.evaluate(queries=QUERIES, qrels=QRELS, review=review, accepted_only=True)
    second = 1 / math.log2(3)
    plain, expanded = [1 / (2 + second), 1], [(1 + 2 * second) / (2 + second), second]
    assert (result.baseline_ndcg, result.ndcg) == pytest.approx((sum(plain) / 2, sum(expanded) / 2))
    assert result.to_dict()["rules"] == [
        {"term": "hot", "neighbor": "cold", "queries": 1, "effect": pytest.approx((second - 1) / 2)},
        {"term": "car", "neighbor": "auto", "queries": 1, "effect": pytest.approx(second / (2 + second))},
    ]
    assert (result.queries, result.better, result.worse, result.pairs) == (2, 1, 1, 3)
    assert "left out (1): 3." in result.warnings[0]


def test_the_options_choose_the_pairs_of_the_export(corpus, tmp_path):
    for options in ({}, {"top": 2}, {"top": 2, "terms": ["car"], "stop_list": ["red"]}):
        written = corpus.export("solr", tmp_path / "out", **options).pairs
        assert corpus.evaluate(queries=QUERIES, qrels=QRELS, **options).pairs == written


@pytest.mark.parametrize(
    ("queries", "qrels", "message"),
    [
        (QUERIES, [("9", 0, "car", 1)], "no relevant document for any query.*are 9"),
        (QUERIES, [("1", 0, "bus", 1)], "none of the documents.*own ids are car"),
        (QUERIES, [*QRELS, ("1", 0, "car", 2)], "Row 5 grades 'car'"),
        (QUERIES, [("1", "Q0", "car", 1, 2.5, "run")], "Row 1 is no judgment"),
        (QUERIES, [("1", 0, 7), ("1", 0, 8)], "grade is missing"),
        ([*QUERIES, ("1", "bus")], QRELS, "Row 4 repeats the id"),
        ([("1", "car", "a note")], QRELS, "Row 1 is no query"),
        (QUERIES, None, "--qrels"),
    ],
)
def test_files_that_do_not_fit_are_refused(corpus, queries, qrels, message):
    with pytest.raises(wordkin.WordkinError, match=message):
        corpus.evaluate(queries=queries, qrels=qrels)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.tsv", "1\tred, fast car\n2\ttea\n"),
        ("q.txt", "1 red, fast car\r\n\r\n2  tea"),
        ("q.csv", '\ufeffQuery ID,Query\r\n1,"red, fast car"\r\n2,tea\r\n'),
        ("q.csv", "note;text;id\nx;red, fast car;1\ny;tea;2\n"),
    ],
)
def test_queries_read_however_they_were_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_queries(tmp_path / name) == {"1": "red, fast car", "2": "tea"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("qrels.txt", "1 0 my notes.txt 2\n1  Q0\tb 1\n2 0 c -1\n"),
        ("qrels.tsv", "query-id\tcorpus-id\tscore\n1\tmy notes.txt\t2\n1\tb\t1\n2\tc\t0\n"),
        ("qrels.csv", '1;0;"my notes.txt";2,0\r\n1;0;b;1,0\r\n'),
    ],
)
def test_judgments_read_however_they_were_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_judgments(tmp_path / name) == {"1": {"my notes.txt": 2, "b": 1}}
