"""What the user said once stays: the reading options for `add`, and a thesaurus's settings."""

import pytest
from front_support import records, snapshot, write_records
from indexing.indexing_support import Built, conllu
from reading.reading_support import write

import wordkin
from wordkin import WordkinError


def test_add_remembers_how_to_read_but_no_path(tmp_path):
    for name, row in {"a": "k1,<b>café</b>", "b": "k2,<i>thé</i>"}.items():
        (tmp_path / f"{name}.csv").write_text(f"key,body\n{row}\n", encoding="cp1252")
    (sheet := tmp_path / "sheet.csv").write_text("name,year\nk1,1900\n")
    options = {"encoding": "cp1252", "text_field": "body", "id_field": "key", "strip_html": True}
    corpus = wordkin.index(
        tmp_path / "a.csv", tmp_path / "index", metadata=sheet, metadata_key="name", **options
    )
    assert b"sheet.csv" not in b"".join(snapshot(corpus.path).values())
    report = corpus.add(tmp_path / "b.csv")
    assert "--encoding cp1252" in str(report)
    assert "--metadata" in report.warnings[0]
    (other := tmp_path / "c.jsonl").write_text('{"text": "<über>"}', encoding="utf-8")
    with pytest.raises(WordkinError, match=r"--text-field body.*--default-reading"):
        corpus.add(other)
    corpus.add(other, default_reading=True)
    assert Built(corpus.snapshot().index, None).documents() == ["café", "thé", "über"]
    assert corpus.snapshot().index.manifest.reading["encoding"] == "cp1252"


def test_what_add_is_told_to_leave_out_joins_what_the_index_leaves_out(tmp_path):
    row = {"text": "harbor", "email": "a@example.org", "phone": "123", "year": 1850}
    corpus = wordkin.index(write_records(tmp_path / "a.jsonl", [row]), tmp_path / "index", drop_field="email")
    corpus.add(write_records(tmp_path / "b.jsonl", [row | {"text": "orchard"}]), drop_field="phone")
    assert corpus.snapshot().index.documents.metadata(1).keys() == {"year", "folder"}


@pytest.mark.parametrize(
    ("calls", "together"),
    [
        (
            [{"window": 1, "where": "year>1901"}, {"min_count": 3}, {}],
            {"window": 1, "where": "year>1901", "min_count": 3},
        ),
        ([{"context_min_count": 5}, {}, {"min_count": 3}], {"context_min_count": 5, "min_count": 3}),
        ([{"min_count": 3}, {"min_count": 4}], {"min_count": 4}),
        ([{"preset": "classic"}, {"min_count": 3}], {"preset": "classic", "min_count": 3}),
        ([{"window": 1, "weight": "mi"}, {"preset": "classic"}], {"window": 1, "preset": "classic"}),
        ([{"preset": "classic", "window": 1}, {"preset": "default", "neighbors": 7}], {"neighbors": 7}),
        ([{"sash_parents": 2}, {"search": "exact"}], {"search": "exact"}),
        ([{"search": "exact"}, {"sash_parents": 2}, {"seed": 1}], {"sash_parents": 2, "seed": 1}),
    ],
)
def test_a_thesaurus_keeps_the_settings_that_are_not_given_anew(tmp_path, calls, together):
    corpus = wordkin.index(write_records(tmp_path / "a.jsonl", records()), tmp_path / "index")
    for settings in calls:
        corpus.thesaurus(**settings)
    thesauri = corpus.thesaurus(name="at-once", **together).thesauri
    assert thesauri["default"].settings == thesauri["at-once"].settings


def test_a_window_and_dependency_contexts_replace_each_other(tmp_path):
    source = write(tmp_path / "a.conllu", conllu("dogs//NOUN/2/nsubj bark//VERB/0/root"))
    corpus = wordkin.build(source, tmp_path / "index", contexts="dependency", min_count=1)
    assert corpus.thesaurus(window=1).thesauri["default"].settings["contexts"] == "window"
    settings = corpus.thesaurus(contexts="dependency").thesauri["default"].settings
    assert (settings["contexts"], settings["min_count"]) == ("dependency", 1)
