"""--parse, with spaCy's real English model."""

import importlib.util
import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from indexing.indexing_support import add, build, conllu
from reading.reading_support import write

from wordkin.errors import WordkinError
from wordkin.indexing.tokenizing import parsing

MODEL = "en_core_web_sm"
needs_model = pytest.mark.skipif(not importlib.util.find_spec(MODEL), reason=f"{MODEL} is not installed")
TEXTS = [
    "The farmer bought two horses. The old bridge was destroyed by the storm.",
    "The plane took off.\nWe don't live in the city.",
    "?!",
    "Cats and dogs eat meat.",
]


@needs_model
def test_raw_text_gets_lemmas_tags_and_links(tmp_path, capsys):
    built = build(tmp_path, TEXTS, parse=MODEL, progress=True)
    assert {
        ("buy", "subject", "farmer"),
        ("horse", "object_of", "buy"),
        ("destroy", "object", "bridge"),
        ("destroy", "subject", "storm"),
        ("take off", "subject", "plane"),
        ("live", "prep:in", "city"),
        ("eat", "subject", "dog"),
    } <= set(built.links())
    assert built.postings("lemma")["horse\tNOUN"] == built.find("horses") == [4]
    assert built.spelled() == [text.replace("\n", " \n") for text in TEXTS if text != "?!"]
    assert len(built.find("don't")) == 1
    assert len(built.sentences()) == 5
    assert "Parsing" in capsys.readouterr().err


def test_a_model_with_other_labels_is_warned_of_before_the_parse(tmp_path, monkeypatch):
    model = pytest.importorskip("spacy").blank("de")
    parser = model.add_pipe("parser")
    for label in ("sb", "oa", "nk"):
        parser.add_label(label)
    monkeypatch.setattr(parsing, "load_model", lambda _: model)
    with pytest.warns(UserWarning, match="nk, oa, sb.*no word sketch"), pytest.raises(ZeroDivisionError):
        monkeypatch.setattr(parsing, "_parse", lambda *_: 1 / 0)
        build(tmp_path, ["Der Hund bellt."], parse="german")


def test_parses_with_other_labels_are_reported(tmp_path):
    source = write(tmp_path / "a.conllu", conllu(*["Hunde//NOUN/2/sb bellen//VERB/0/root"] * 20))
    assert build(tmp_path / "index", [source]).noted("labels are not UD's") == 20


@needs_model
def test_processes_batches_and_additions_change_nothing(tmp_path, monkeypatch):
    files = [
        write(tmp_path / f"{name}.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
        for name, texts in (("a", TEXTS * 3), ("b", TEXTS[1:] * 3))
    ]
    whole = build(tmp_path / "whole", files, parse=MODEL).contents()
    monkeypatch.setattr(parsing, "_BATCH_PARAGRAPHS", 2)
    build(tmp_path / "grown", files[:1], parse=MODEL, threads=2)
    assert add(tmp_path / "grown", files[1:], threads=2, segment_words=7).contents() == whole


@needs_model
def test_a_long_paragraph_is_parsed_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "_MOST_CHARACTERS", 70)
    built = build(tmp_path, ["The farmer bought two horses. " * 10], parse=MODEL)
    assert built.sentences() == ["the farmer bought two horses"] * 10


@needs_model
def test_a_bad_record_stops_the_parsing_processes(tmp_path):
    before = set(psutil.Process().children())
    source = write(tmp_path / "a.jsonl", '{"text": "Dogs bark."}\n' * 600 + "{broken\n")
    with pytest.raises(WordkinError, match="line 601"):
        build(tmp_path / "index", [source], parse=MODEL, threads=2)
    started = [child for child in psutil.Process().children() if child not in before]
    assert not [child for child in started if "resource_tracker" not in " ".join(child.cmdline())]


@needs_model
def test_parsing_processes_do_not_outlive_a_killed_build(tmp_path):
    source = write(tmp_path / "a.jsonl", '{"text": "Dogs bark at night."}\n' * 200_000)
    script = f"import sys, wordkin; wordkin.index([sys.argv[1]], sys.argv[2], parse={MODEL!r}, threads=2)"
    with subprocess.Popen([sys.executable, "-c", script, source, tmp_path / "index"]) as writer:
        while len(parsers := psutil.Process(writer.pid).children()) < 2:
            assert writer.poll() is None
            time.sleep(0.05)
        writer.kill()

    def running(parser):
        with suppress(psutil.NoSuchProcess):
            return parser.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 30
    while any(map(running, parsers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_model_that_cannot_parse_is_refused_before_any_work(tmp_path):
    pytest.importorskip("spacy").blank("en").to_disk(tmp_path / "blank")
    for model, message in [("no_such_model", "spacy download"), (str(tmp_path / "blank"), "no parser")]:
        with pytest.raises(WordkinError, match=message):
            build(tmp_path / "index", ["text"], parse=model)
        assert not (tmp_path / "index").exists()
