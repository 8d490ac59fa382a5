"""The Python front: building from Documents, batches, and reading during writes."""

import pickle
import pkgutil
import shutil

import pytest
from front_support import records

import wordkin
from wordkin import Document, WordkinError
from wordkin.errors import UsageError
from wordkin.storage.writer import writing


def documents(count=12, first=0):
    return (Document(row["text"], row["id"], {"year": row["year"]}) for row in records(count, first=first))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return wordkin.build(documents(), tmp_path_factory.mktemp("corpus") / "index")


@pytest.fixture
def copy(corpus, tmp_path):
    return wordkin.open(shutil.copytree(corpus.path, tmp_path / "copy"))


def test_every_public_name_loads_and_no_module_can_shadow_one():
    assert all(getattr(wordkin, name) for name in wordkin.__all__)
    assert not {module.name for module in pkgutil.iter_modules(wordkin.__path__)} & set(wordkin.__all__)


def test_a_build_from_documents_has_a_report(corpus):
    report = corpus.report
    assert (report.documents, report.added_documents, report.fields) == (12, 12, ("year",))
    assert report.thesauri["default"].terms > 20
    assert "12 documents" in repr(report) and "12 documents" in corpus._repr_html_()
    assert wordkin.open(corpus.path).report is None


def test_any_iterable_is_a_batch(corpus):
    batch = corpus.similar(term for term in ("cat", "unicorn", "tea"))
    assert [result.status for result in batch] == ["ok", "absent", "ok"]
    assert batch[0] == corpus.similar("cat") and len(batch[1:]) == 2
    assert list(batch.to_pandas()["term"].unique()) == ["cat", "unicorn", "tea"]
    assert batch._repr_html_().count("<table>") == 2
    assert "and 2 more" in repr(corpus.similar(["cat"] * 12))
    assert len(corpus.similar([])) == len(corpus.affinity([]).to_pandas()) == 0
    assert list(corpus.affinity(zip(["salt"], ["pepper"], strict=True))) == [
        corpus.affinity("salt", "pepper")
    ]


def test_results_can_be_pickled(corpus):
    for result in (
        corpus.similar("cat"),
        corpus.compare("cat", "dog"),
        corpus.affinity("cat", "dog"),
        corpus.report,
    ):
        assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda c: c.similar(7), "a term"),
        (lambda c: c.affinity("cat"), "two terms"),
        (lambda c: c.affinity(["cat", "dog"]), "Each pair"),
        (lambda c: c.affinity([("cat", "dog")], plot="x.png"), "one pair"),
        (lambda c: c.choose("cat", "dog"), "list"),
        (lambda c: c.thesaurus(mincount=3), "min_count"),
        (lambda c: c.add([], keep_case=True), "word options"),
        (lambda c: wordkin.index([], c.path, window=3), "no option 'window'"),
        (lambda c: wordkin.index([], c.path, overwrite="no"), "True or False"),
        (lambda c: wordkin.open(None), "path"),
        (lambda c: wordkin.open(""), "path"),
    ],
)
def test_a_wrong_call_is_explained(corpus, call, said):
    with pytest.raises(UsageError, match=said):
        call(corpus)


def test_the_early_check_for_parses_uses_up_no_path(tmp_path):
    for name in "a", "b":
        (tmp_path / f"{name}.vrt").write_text(f"{name}\tNOUN\t{name}\n")
    assert wordkin.build(tmp_path.glob("*.vrt"), tmp_path / "index", unit="lemma").info().documents == 2
    with pytest.raises(WordkinError, match="need parses"):
        wordkin.build(documents(), tmp_path / "other", contexts="dependency")


def test_a_corpus_survives_a_change_of_directory_and_a_pickle(copy, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    relative = wordkin.open("copy")
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(relative)).similar("cat") == copy.similar("cat")


def test_an_open_corpus_sees_what_another_writer_commits(copy):
    before = copy.similar("cat")
    with writing(copy.path, "add"):
        assert wordkin.open(copy.path).similar("cat") == before
        with pytest.raises(WordkinError, match="being written by 'add'"):
            copy.thesaurus()
    wordkin.open(copy.path).add(documents(3, first=12))
    assert copy.info().documents == 15 and copy.info().thesauri["default"].stale
    wordkin.open(copy.path).thesaurus()
    assert copy.similar("cat").frequency > before.frequency


def test_a_query_whose_files_are_swept_away_asks_the_new_state(copy):
    sizes = []

    def question(state):
        sizes.append(state.index.words)
        if len(sizes) == 1:
            wordkin.index([Document("all new")], copy.path, overwrite=True)
        return len(state.index.vocabulary("form"))

    assert copy._reader.run(question) == 2
    assert sizes[0] > sizes[1] == 2


def test_a_batch_goes_on_across_a_rebuild_without_repeating_a_row(tmp_path):
    texts = [Document("a b " * 5 + "c d " * 5)]
    corpus = wordkin.index(texts, tmp_path / "index", segment_words=10)
    batch = corpus.iter_affinity([("a", "b"), ("c", "d")])
    assert next(batch).first == "a"
    wordkin.index([Document("c d")], corpus.path, overwrite=True)
    assert [(result.first, result.pairs) for result in batch] == [("c", 1)]
