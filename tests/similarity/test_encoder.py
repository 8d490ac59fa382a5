"""--model, with a real encoder from the hub."""

import shutil
import sys
from pathlib import Path

import pytest

import wordkin
from wordkin.similarity.encoding import stored_encoder

hub = pytest.importorskip("huggingface_hub", reason='needs: pip install ".[model]"')
MODEL, FILES = "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx")
# The corpus cannot tell these words apart, so only the model can.
WORDS = ["banana", "river", "car", "doctor", "piano", "vehicle", "physician", "winter"]
TEXT = "\n".join(f"we saw the {word} there today" for word in WORDS * 40)


@pytest.fixture(scope="module")
def snapshot():
    try:
        tokenizer, _ = (hub.hf_hub_download(MODEL, file) for file in FILES)
    except OSError:
        pytest.skip("the Hugging Face hub is out of reach")
    return Path(tokenizer).parent


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, snapshot):
    return wordkin.build(
        [wordkin.Document(TEXT)], tmp_path_factory.mktemp("model") / "index", model=MODEL, phrases=False
    )


def test_the_model_helps_to_rank_and_is_cited(corpus, snapshot):
    result = corpus.similar("doctor")
    assert result.neighbors[0].term == "physician"
    assert corpus.similar("car").neighbors[0].term == "vehicle"
    settings = result.provenance["settings"]
    assert (settings["model"], settings["model_revision"]) == (MODEL, snapshot.name)
    assert any("pretrained model" in clause for clause in corpus.compare("doctor", "physician").speaks_for)


def test_it_proposes_terms_for_a_word_that_the_corpus_lacks(corpus):
    (result,) = corpus.similar(["automobile"], top=2)
    assert result.status == "absent"
    assert {neighbor.term for neighbor in result.neighbors} == {"car", "vehicle"}
    assert "not in the corpus" in str(result)


def test_only_proposals_need_the_extra(corpus, monkeypatch):
    stored_encoder.cache_clear()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    stored, pattern, absent = corpus.similar(["car", "car|river", "lorry"], top=3)
    assert stored.neighbors[0].term == "vehicle" and pattern.neighbors
    assert not absent.neighbors and "[model]" in absent.warnings[-1]


def test_a_folder_serves_as_the_hub_does_and_a_changed_one_is_noticed(corpus, snapshot, tmp_path):
    folder = shutil.copytree(snapshot, tmp_path / "model", ignore=shutil.ignore_patterns("model.onnx"))
    again = wordkin.build([wordkin.Document(TEXT)], tmp_path / "index", model=folder, phrases=False)
    assert again.similar("car").neighbors == corpus.similar("car").neighbors
    (folder / FILES[1]).write_bytes(b"cut short")
    assert "has changed" in next(iter(again.similar(["lorry"]))).warnings[-1]
    with pytest.raises(wordkin.WordkinError, match="no text encoder"):
        again.thesaurus()
    (folder / FILES[0]).unlink()
    with pytest.raises(wordkin.WordkinError, match="needs tokenizer"):
        again.thesaurus()


def test_offline_the_error_says_what_to_do(corpus, monkeypatch, tmp_path):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(wordkin.WordkinError, match="Offline, give a folder"):
        corpus.thesaurus(name="other", model=MODEL)
