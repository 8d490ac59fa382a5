import csv
import inspect
import io
import re
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from exporting.export_support import PLAIN, parsed
from web.web_support import FORMULA, serving

import wordkin
from wordkin.results import spreadsheet_cell
from wordkin.web import scheduling
from wordkin.web.routes import ROUTES


def get(client, route, **parameters):
    response = client.get(f"/api/{route}", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def test_routes_give_the_objects_that_the_library_does(client, small_corpus):
    page = get(client, "word", term="Hot", where="year<1905")
    assert page["similar"] == get(client, "similar", term="hot") == small_corpus.similar("hot").to_dict()
    assert page["collocates"] == small_corpus.collocates("hot", where="year<1905").to_dict()
    pair = {"first": "hot", "second": "cold"}
    assert get(client, "affinity", **pair).items() >= small_corpus.affinity(*pair.values()).to_dict().items()
    assert (
        get(client, "compare", **pair, top=10).items()
        >= small_corpus.compare("hot", "cold").to_dict().items()
    )


def test_every_count_is_the_total_of_its_lines(client):
    def total(term, **parameters):
        return get(client, "concordance", term=term, top=1, **parameters)["total"]

    pair = {"first": "hot", "second": "cold"}
    patterns = get(client, "side-by-side", first="hot|warm", second="cold")["patterns"]
    assert [(p["words"][1], p["count"], total(p["query"])) for p in patterns] == [("and", 12, 12)]
    counts = [
        (c["count"], total("hot", near=c["term"], window=5))
        for c in get(client, "collocates", term="hot", min_count=2)["collocates"]
    ]
    for use in get(client, "compare", **pair)["shared"]:
        counts.append((use["counts"][1], total("cold", near=use["word"], relation=use["relation"])))
    for bar in get(client, "affinity", **pair)["bins"]:
        counts.append((bar["observed"], total("hot", near="cold", distance=f"{bar['low']}..{bar['high']}")))
    assert len(counts) > 30 and all(shown == lines for shown, lines in counts)


def test_completion_finishes_the_last_word_commonest_first(client):
    def texts(prefix):
        return [completion["text"] for completion in get(client, "complete", prefix=prefix)["completions"]]

    assert texts("HO") == ["horse", "hot"] and texts("very HO") == ["very hot"]
    assert texts("tea|so") == ["tea|soup"]
    assert texts("civil-w") == texts("civil-") == ["civil-war"]
    assert texts("zz") == texts(" ") == texts("ho*") == []


def test_an_unknown_word_gets_suggestions(client):
    response = client.get("/api/word?term=horze")
    assert (response.status_code, response.json()["suggestions"]) == (404, ["horse"])
    assert client.get("/api/word?term=horze|souq|zzz").json()["suggestions"] == ["horse|soup|zzz"]


def test_downloads_hold_no_formula(client):
    response = client.get("/api/concordance?term=strange&format=csv")
    assert response.headers["content-disposition"].startswith('attachment; filename="concordance-strange-')
    first = next(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert (first["document"], first["left"]) == (f"'{FORMULA}", "'=1+1 ")


def test_numbers_stay_numbers_in_a_download(client):
    text = client.get("/api/compare?first=hot&second=cold&format=csv").content.decode("utf-8-sig")
    assert {row["relation"] for row in csv.DictReader(io.StringIO(text))} == {"-2", "-1", "+1", "+2"}
    numbers, texts = (
        ["-2", "-0.25", "-44"],
        ["+1", "-007", "-1.50", "-2+3", "-1e5", "-2\n=A1", "-", "-" + "9" * 20],
    )
    assert list(map(spreadsheet_cell, numbers + texts)) == numbers + [f"'{text}" for text in texts]


def test_decisions_reach_the_file_the_page_and_the_export(client, review):
    for neighbor, decision in [("warm", "accept"), ("cold", "reject")]:
        client.post(
            "/api/decisions",
            json={"decisions": [{"term": "Hot", "neighbor": neighbor, "decision": decision}]},
        )
    assert review.read_text() == "term\tneighbor\tdecision\nhot\twarm\taccept\nhot\tcold\treject\n"
    page = get(client, "word", term="hot", top=2)
    shown = zip(page["similar"]["neighbors"], page["review"]["decisions"], strict=True)
    assert {neighbor["term"]: decision for neighbor, decision in shown} == {
        "warm": "accept",
        "cold": "reject",
    }
    assert client.get("/api/export?to=solr&accepted_only=true").text.endswith("\nhot => hot, warm\n")
    archive = zipfile.ZipFile(io.BytesIO(client.get("/api/export?to=mythes").content))
    assert archive.namelist() == ["synonyms-unreviewed.dat", "synonyms-unreviewed.idx"]


def test_a_slip_in_the_review_file_spares_the_word_but_stops_the_export(client, review):
    review.write_text("hot\twarm\tperhaps\n")
    page = get(client, "word", term="hot")
    assert page["similar"]["neighbors"] and "line 1" in page["review"]["error"]
    assert client.get("/api/export?to=solr").status_code == 422


def test_a_parsed_corpus_is_shown_by_part_of_speech_and_relation(tmp_path):
    with serving(parsed(tmp_path / "index"), tmp_path / "review.tsv") as client:
        adjective, noun = get(client, "word", term="light"), get(client, "word", term="light", pos="NOUN")
    assert adjective["readings"] == [
        {"term": "light", "pos": "ADJ", "frequency": 3},
        {"term": "light", "pos": "NOUN", "frequency": 2},
    ]
    assert [n["term"] for n in adjective["similar"]["neighbors"]] == ["slim"]
    assert [(c["term"], bool(c["relation"])) for c in noun["collocates"]["collocates"]] == [("shine", True)]


def test_the_server_follows_the_index_as_it_grows(tmp_path):
    corpus = wordkin.index([wordkin.Document("one cat sat, one dog sat")], tmp_path / "index", threads=1)
    with serving(corpus, tmp_path / "review.tsv") as client:
        assert get(client, "word", term="cat")["similar"] is get(client, "corpus")["thesaurus"] is None
        wordkin.open(corpus.path).thesaurus(threads=1)
        assert (
            get(client, "word", term="cat")["similar"]["neighbors"] == get(client, "corpus")["starters"] == []
        )
        wordkin.open(corpus.path).thesaurus(**PLAIN)
        assert get(client, "word", term="cat")["similar"]["neighbors"][0]["term"] == "dog"
        wordkin.open(corpus.path).add([wordkin.Document("another cat")], threads=1)
        page = get(client, "word", term="cat")
        assert page["frequency"] == 2 and "stale" in page["similar"]["warnings"][0]


def test_words_are_answered_while_queries_for_a_common_one_wait(small_corpus, review, monkeypatch):
    started, released, word = threading.Event(), threading.Event(), ROUTES["word"].answer

    def held(answers, values):
        if values["term"] == "very":
            started.set()
            assert released.wait(30)
        return word(answers, values)

    monkeypatch.setattr(ROUTES["word"], "answer", held)
    monkeypatch.setattr(scheduling, "_HEAVY_POSITIONS", 300)
    with serving(small_corpus, review) as client, ThreadPoolExecutor(6) as pool:
        common = [pool.submit(get, client, "word", term="very") for _ in range(6)]
        assert started.wait(30)
        assert get(client, "word", term="hot")["frequency"] == get(client, "concordance", term="hot")["total"]
        assert not any(query.done() for query in common)
        released.set()
    assert {query.result()["frequency"] for query in common} == {360}


def test_serve_says_why_it_cannot_start(small_corpus, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for options, message in [
            ({}, "another --port"),
            ({"name": "other"}, "no thesaurus 'other'"),
            ({"review": tmp_path / "missing" / "review.tsv"}, "no folder"),
        ]:
            with pytest.raises(wordkin.WordkinError, match=message):
                wordkin.serve(small_corpus, port=port, **options)


def test_every_route_is_documented_with_the_parameters_that_are_no_flags(client):
    manual = (Path(__file__).parents[2] / "docs" / "explorer.md").read_text(encoding="utf-8")
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        route = path.removeprefix("/api/")
        if "get" not in methods:
            assert f"{path}`" in manual
            continue
        row = re.findall(rf"^(?:- .*|\| )`{route}`.*", manual.partition("## JSON API")[2], re.MULTILINE)[-1]
        method = getattr(wordkin.Corpus, route, None)
        flags = set(inspect.signature(method).parameters) if method and path != "/api/complete" else set()
        names = {parameter["name"] for parameter in methods["get"].get("parameters", [])}
        assert all(f"`{name}`" in row for name in names - flags - {"name", "format"}), row
