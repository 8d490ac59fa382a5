"""After `remove` and `add --replace`, an index is what a rebuild from the remaining documents would be."""

import json
import random
import re

import pytest
from front_support import records, snapshot, write_records
from indexing.indexing_support import Built
from storage.storage_support import before_each_step
from stored_text import readable_bytes

import wordkin
from wordkin import Document, WordkinError
from wordkin.errors import UsageError
from wordkin.indexing.segments import rewriting
from wordkin.reading import limits
from wordkin.storage.strings import Strings


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk():
    with before_each_step(lambda *_: None):
        yield


def raw_document(generator, name):
    words = [f"w{generator.randrange(8)}" for _ in range(6)] + [f"Only{generator.randrange(10**9)}"]
    gaps = [" ", " ", ", ", ". ", "\n", " (", ") "]
    text = "".join(generator.choice(words) + generator.choice(gaps) for _ in range(generator.randint(1, 25)))
    text = generator.choice(["", "“", "-- "]) + text + generator.choice(["", "!", "”"])
    fields = {
        generator.choice("abc"): generator.choice(["x", 3, words[-1]]) for _ in range(generator.randint(0, 2))
    }
    return json.dumps({"id": name, "text": text, **fields}) + "\n"


def parsed_document(generator, name):
    lines = [f"# newdoc id = {name}"]
    for _ in range(generator.randint(1, 4)):
        for number in range(1, generator.randint(2, 8)):
            word = generator.choice(["w1", "W1", "w2", "w3", ",", ",", f"only{generator.randrange(10**9)}"])
            tag = "PUNCT" if word == "," else generator.choice(["NOUN", "VERB"])
            feats = generator.choice(["_"] * 15 + ["Number=Plur"])
            label = generator.choice(["obj", "amod", "nsubj"])
            lines.append(f"{number}\t{word}\t{word.lower()}\t{tag}\t_\t{feats}\t{number // 2}\t{label}\t_\t_")
        lines.append("")
    lines += ["1-2\tau\t_\t_\t_\t_\t_\t_\t_\t_"] * (generator.random() < 0.3)
    lines += ["1\tà\tà\tADP\t_\t_\t2\tcase\t_\t_", "2\tle\tle\tDET\t_\t_\t0\troot\t_\t_", ""]
    return "\n".join(lines) + "\n"


def wordless_document(kind, name):
    if kind == "jsonl":
        return json.dumps({"id": name, "text": "?!", "z": name}) + "\n"
    return f"# newdoc id = {name}\n1\t!\t!\tPUNCT\t_\t_\t0\troot\t_\t_\n\n"


def contents(corpus):
    index = corpus.snapshot().index
    corpus.check()
    seen = Built(index, None).contents()
    seen["gaps"] = [
        [texts[0].rpartition("\x1e")[2], *texts[1:-1], texts[-1].partition("\x1e")[0].rstrip("\n")]
        for texts in (index.stored_text(*span) for span in Built(index, None).spans())
    ]
    if index.annotated:
        seen["annotations"] = [
            Strings.load(segment.arrays, "annotations")[number]
            for segment in map(index.segment, range(len(index.manifest.segments)))
            for number in segment.annotations_of(segment.spellings_at(slice(None))).tolist()
        ]
        relations = index.vocabulary("relation")
        seen["relations"] = dict(
            zip(relations.keys.strings.tolist(), relations.frequencies.tolist(), strict=True)
        )
    return seen | {
        "attributes": index.manifest.attributes,
        "types": (index.manifest.field_types, index.manifest.fields),
    }


def rare_words(text):
    return {word.encode() for word in re.findall(r"(?<=[Oo]nly)\d{6,}", text)}


def all_bytes(folder):
    return readable_bytes(*folder.rglob("*"))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["jsonl", "conllu"])
def test_any_history_ends_as_a_rebuild(tmp_path, monkeypatch, kind, seed):
    generator = random.Random(seed)
    make = raw_document if kind == "jsonl" else parsed_document
    if seed % 3 == 0:
        monkeypatch.setattr(limits, "PASSAGE_BYTES", 30)
        monkeypatch.setattr(limits, "PASSAGE_TOKENS", 4)

    def source(documents):
        path = tmp_path / f"texts.{kind}"
        path.write_text("".join(documents.values()), encoding="utf-8")
        return path

    def sized():
        return {
            "segment_words": generator.choice([None, 1, 3, 7, 20, 60]),
            "threads": generator.choice([1, 2]),
        }

    held = {
        f"d{n}": wordless_document(kind, f"d{n}") if n in (0, 4) else make(generator, f"d{n}")
        for n in range(9)
    }
    corpus, ever = wordkin.index(source(held), tmp_path / "index", **sized()), "".join(held.values())
    for step in range(4):
        names = corpus.snapshot().index.documents.ids.strings.tolist()
        some = generator.sample(names, generator.randint(1, min(3, len(names))))
        if len(names) > 3 and generator.random() < 0.5:
            assert corpus.remove(some).removed_documents == len(some)
            held = {name: text for name, text in held.items() if name not in some}
        else:
            new = {name: make(generator, name) for name in [*some, f"new{step}"][: generator.randint(1, 4)]}
            batch = list(({name: held[name] for name in generator.sample(names, 2)} | new).items())
            generator.shuffle(batch)
            report = corpus.add(source(dict(batch)), replace=True, **sized())
            assert report.replaced_documents == len(new.keys() & held.keys())
            held, ever = held | new, ever + "".join(new.values())
        assert contents(corpus) == contents(wordkin.index(source(held), tmp_path / f"rebuilt{step}"))
    stored = all_bytes(corpus.path)
    assert {word for word in rare_words(ever) if word in stored} == rare_words("".join(held.values()))


@pytest.fixture
def built(tmp_path):
    rows = records()
    rows[3] |= {"text": rows[3]["text"] + " The young unicorn ran outside ‡‡." * 12, "author": "Quillfeather"}
    return wordkin.build(write_records(tmp_path / "texts.jsonl", rows), tmp_path / "index"), rows


@pytest.mark.parametrize("way", ["remove", "blank", "replace"])
def test_old_text_is_at_once_in_no_file_and_no_answer(built, tmp_path, way):
    corpus, rows = built
    corpus.thesaurus(name="narrow", window=1)
    corpus.thesaurus(name="own", where="author=Quillfeather", min_count=2)
    rows[3] = {"id": "d3", "text": "The young cat ran." if way == "replace" else ""}
    source = write_records(tmp_path / "texts.jsonl", rows)
    report = corpus.remove("d3") if way == "remove" else corpus.add(source, replace=True)
    assert (report.refreshed, report.deleted) == (("default", "narrow"), ("own",))
    assert re.search(r"'own' is deleted.*--name own .*--min-count 2", report.warnings[0], re.DOTALL)
    stored = all_bytes(corpus.path)
    assert not any(trace.encode() in stored for trace in ("unicorn", "Quillfeather", "author", "‡"))

    rebuilt = wordkin.build(source, tmp_path / "rebuilt")
    rebuilt.thesaurus(name="narrow", window=1)
    for query in ("similar", "collocates", "concordance"):
        assert getattr(corpus, query)("cat").to_dict() == getattr(rebuilt, query)("cat").to_dict()
    assert corpus.similar("cat", name="narrow") == rebuilt.similar("cat", name="narrow")


def test_a_removal_takes_the_file_name_and_the_parts_of_an_interrupted_addition(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("harbor")
    (secret := tmp_path / "texts/whistleblower.txt").write_text("unicorn")
    corpus = wordkin.index(tmp_path / "texts", tmp_path / "index")
    secret.write_text("unicorn again")
    with pytest.raises(WordkinError, match="no field"):
        corpus.add(secret, replace=True, field_type="colour=text")
    assert list(corpus.path.glob("*/receipt-*"))
    corpus.remove("whistleblower.txt")
    assert not re.search(rb"unicorn|whistleblower", all_bytes(corpus.path))


def test_strict_refuses_a_replacement_that_would_cost_a_thesaurus(built):
    corpus, _ = built
    corpus.thesaurus(where="author=Quillfeather")
    before = snapshot(corpus.path)
    with pytest.raises(WordkinError, match="would be deleted"):
        corpus.add([Document("The end.", "d3")], replace=True, strict=True)
    assert snapshot(corpus.path) == before


def test_deleting_a_thesaurus_leaves_the_index_and_the_others(built, tmp_path):
    corpus, _ = built
    corpus.thesaurus(name="other", window=1)
    with pytest.raises(WordkinError, match="default, other"):
        corpus.thesaurus(delete=True, name="othre")
    with pytest.raises(UsageError, match="--window"):
        corpus.thesaurus(delete=True, window=1)
    assert list(corpus.thesaurus(delete=True).thesauri) == ["other"]
    assert "Deleted the thesaurus 'other'" in str(corpus.thesaurus(delete=True))
    assert snapshot(corpus.path) == snapshot(wordkin.index(tmp_path / "texts.jsonl", tmp_path / "bare").path)


def test_removing_what_a_thesaurus_never_saw_makes_it_fresh_again(built):
    corpus, _ = built
    corpus.add([Document("a griffin", "late")])
    report = corpus.remove("late")
    assert not report.warnings + report.refreshed
    assert b"griffin" not in all_bytes(corpus.path)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ({}, UsageError, "ids, or --where"),
        ({"ids": [], "where": "year>1905"}, UsageError, "ids, or --where"),
        ({"ids": [None]}, UsageError, "text or a whole number"),
        ({"ids": ["d1", "d99"]}, WordkinError, "No document has the id 'd99'"),
        ({"ids": "document:1"}, WordkinError, "No document has the id"),
        ({"ids": "d1", "where": "year>1905"}, WordkinError, "None of those"),
        ({"where": "year>=1900"}, WordkinError, "all of the 12 documents"),
        ({"where": "author!=Quilfeather"}, WordkinError, "doubt"),
        ({"where": "colour=red"}, WordkinError, "no field"),
    ],
)
def test_a_doubtful_removal_changes_nothing(built, call, error, message):
    corpus, _ = built
    before = snapshot(corpus.path)
    with pytest.raises(error, match=message):
        corpus.remove(**call)
    assert snapshot(corpus.path) == before


def texts(corpus):
    return Built(corpus.snapshot().index, None).documents()


def test_ids_that_are_numbers_shared_or_missing(tmp_path):
    documents = [
        Document("one", "7"),
        Document("two"),
        Document("three", "7"),
        Document("four", "x"),
        Document("five", "x"),
    ]
    corpus = wordkin.index(documents, tmp_path / "index")
    corpus.add([Document("six", "x"), Document("five", "x"), Document("seven", "x")], replace=True)
    assert texts(corpus) == ["one", "two", "three", "six", "five", "seven"]
    assert corpus.add([Document("eight", "x")], replace=True).removed_documents == 2
    assert corpus.remove([7, "document:2"]).removed_documents == 3
    assert texts(corpus) == ["eight"]


def test_other_metadata_is_a_change_and_the_same_documents_are_none(built, tmp_path):
    corpus, rows = built
    before = snapshot(corpus.path)
    assert not corpus.add(tmp_path / "texts.jsonl", replace=True, strict=True).warnings
    rows[5]["year"] = 2001
    source = write_records(tmp_path / "texts.jsonl", rows)
    with pytest.raises(WordkinError, match=r"(?s)--strict.*other text or metadata.*d5"):
        corpus.add(source, strict=True)
    assert "--replace" in corpus.add(source).warnings[0]
    assert snapshot(corpus.path) == before
    assert corpus.add(source, replace=True, strict=True).replaced_documents == 1
    assert {line.document for line in corpus.concordance("the", where="year=2001").lines} == {"d5"}


def test_small_segments_are_merged_and_large_ones_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(rewriting, "_ALWAYS_MERGED_WORDS", 20)
    documents = [Document("large " * 2000, "first")]
    corpus = wordkin.index(documents, tmp_path / "index")
    large = corpus.snapshot().index.manifest.segments[0]
    for number in range(60):
        documents.append(Document(f"“Small w{number % 7}, {number}!”", str(number)))
        assert corpus.add(documents[-1:]).segments <= 5
    assert corpus.snapshot().index.manifest.segments[0] == large
    assert contents(corpus) == contents(wordkin.index(documents, tmp_path / "rebuilt"))


def test_an_annotated_document_of_one_word_can_be_removed(tmp_path):
    (path := tmp_path / "a.vert").write_text("".join(f'<doc id="{n}">\n{n}\n.\n</doc>\n' for n in "abc"))
    corpus = wordkin.index(path, tmp_path / "index")
    assert corpus.remove(where="id=b").removed_words == 1
    assert (corpus.info().sentences, corpus.check().status) == (2, "ok")
