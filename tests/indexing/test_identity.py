"""Which documents `add` takes as new, known or changed, whatever files are called and wherever they lie."""

import io
import json
import random
import shutil
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from front_support import snapshot
from indexing.indexing_support import Built
from reading.reading_support import write
from storage.storage_support import before_each_step

import wordkin
from wordkin import Document
from wordkin.reading import limits
from wordkin.storage.writer import writing


@pytest.fixture(autouse=True)
def in_a_project_folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    with before_each_step(lambda *_: None):  # no waiting for the disk
        yield


def texts(corpus):
    return Built(corpus.snapshot().index, None).documents()


def ids(corpus):
    documents = corpus.snapshot().index.documents
    return [documents.id(number) for number in range(len(documents))]


def field(corpus, name):
    documents = corpus.snapshot().index.documents
    return [documents.metadata(number).get(name) for number in range(len(documents))]


def jsonl(rows):
    return "".join(json.dumps(row if isinstance(row, dict) else {"text": row}) + "\n" for row in rows)


def put(path, content):
    return write(Path(path), content if isinstance(content, str) else jsonl(content))


class Project:
    """Files that change at random, and a plain model of the documents that an index of them must hold."""

    FOLDERS = ("january", "february", "2023/texts", "2024/texts", "2024/texts/deep")
    NAMES = ("notes.txt", "export.jsonl", "posts.jsonl", "box.zip/notes.txt", "box.zip/export.jsonl")

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.files = {}  # for each path, its rows of an id (or None) and a text
        self.streamed = []
        self.held = {}  # the text of each identity, in the index's order

    def text(self):
        return f"text{next(self.numbers)} here"

    def records(self):
        return [(None, self.random.choice([self.text(), "thanks"])) for _ in range(self.random.randint(1, 3))]

    def edit(self):
        path = f"{self.random.choice(self.FOLDERS)}/{self.random.choice(self.NAMES)}"
        old = self.files.get(path, [])
        if path.endswith("notes.txt"):
            rows = [(None, "" if old and self.random.random() < 0.2 else self.text())]
        elif path.endswith("posts.jsonl"):
            # Each file has ids of its own, and one of them is the id that wordkin makes up for another file.
            names = [f"{path}-{number}" for number in range(3)] + ["notes.txt"] * path.startswith("jan")
            rows = [(name, self.random.choice([dict(old).get(name, ""), "", self.text()])) for name in names]
        else:
            new = [(None, f"first{next(self.numbers)} row"), *self.records()]
            rows = self.random.choice([old + new, new + old, new])
        self.files[path] = rows
        self.save(path)

    def content(self, path):
        rows = self.files[path]
        return (
            rows[0][1] if path.endswith(".txt") else jsonl({"id": name, "text": text} for name, text in rows)
        )

    def save(self, path):
        archive, zipped, _ = path.partition(".zip/")
        if not zipped:
            put(path, self.content(path))
            return
        Path(archive).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(f"{archive}.zip", "w") as box:
            for member in self.files:
                if member.startswith(f"{archive}.zip/"):
                    box.writestr(member.rpartition("/")[2], self.content(member))

    def choose_sources(self):
        """Return paths to give, which may overlap or be links, and the files that they reach."""
        given, reached = [], {}
        for _ in range(self.random.randint(1, 2)):
            steps = (
                self.random.choice(list(self.files)).replace(".zip/", ".zip\0").partition("\0")[0].split("/")
            )
            source = "/".join(steps[: self.random.randint(1, len(steps))])
            found = (path for path in self.files if f"{path}/".startswith(f"{source}/"))
            reached |= dict.fromkeys(sorted(found, key=lambda path: path.split("/")))
            if Path(source).is_dir() and self.random.random() < 0.2 and sys.platform != "win32":
                (link := Path(f"link{next(self.numbers)}")).symlink_to(source)
                source = link
            given.append(self.random.choice([source, Path(source).absolute()]))
        return given, list(reached)

    def add(self, place, rows, replacing):
        copies = Counter()
        for name, text in rows:
            copies[text] += 1
            identity = name or ((place,) if place.endswith(".txt") else (place, text, copies[text]))
            if text and (replacing or identity not in self.held):
                self.held[identity] = text
            elif replacing:
                self.held.pop(identity, None)


@pytest.mark.parametrize("seed", range(6))
def test_any_series_of_updates_holds_what_a_plain_model_does(tmp_path, monkeypatch, seed):
    project = Project(seed)
    chance = project.random
    if seed % 2:
        monkeypatch.setattr(limits, "PASSAGE_BYTES", 10)
        monkeypatch.setattr(limits, "LEAST_BUNDLE_BYTES", 1)
    corpus = wordkin.index(put("start.txt", "the start"), "ix")
    project.held["start"] = "the start"
    for _ in range(24):
        for _ in range(chance.randint(not project.files, 2)):
            project.edit()
        action, replacing = chance.random(), chance.random() < 0.5
        options = {"replace": replacing, "segment_words": chance.choice([None, 1, 5]), "threads": 1}
        if action < 0.6:
            sources, reached = project.choose_sources()
            corpus.add(sources, **options)
            for path in reached:
                project.add(path, project.files[path], replacing)
            before = snapshot(corpus.path)
            corpus.add(sources, **options)
            assert snapshot(corpus.path) == before
        elif action < 0.75:
            rows = project.streamed = chance.choice([[], project.streamed]) + project.records()
            sources = (Document(text) for _, text in rows)
            if chance.random() < 0.5:
                stream = io.BufferedReader(io.BytesIO(jsonl(text for _, text in rows).encode()))
                monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
                sources = "-"
            corpus.add(sources, **options)
            project.add("-", rows, replacing)
        elif action < 0.9:
            names = ids(corpus)
            removable = [n for n, text in enumerate(project.held.values()) if text.startswith("text")]
            for number in chance.sample(removable, min(1, len(removable))):
                gone = {
                    identity
                    for identity, name in zip(project.held, names, strict=True)
                    if name == names[number]
                }
                assert len(gone) == 1 or "notes.txt" in gone  # only a user's id is ever shared
                corpus.remove(names[number])
                project.held = {
                    identity: text for identity, text in project.held.items() if identity not in gone
                }
        else:
            here = Path.cwd()
            monkeypatch.chdir(tmp_path)
            monkeypatch.chdir(here.rename(tmp_path / f"moved{next(project.numbers)}"))
            corpus = wordkin.open("ix")
        assert Counter(texts(corpus)) == Counter(project.held.values())
        # Which of a file's equal records counts as the new one is left open.
        assert [text for text in texts(corpus) if text != "thanks"] == [
            text for text in project.held.values() if text != "thanks"
        ]
    corpus.check()


def test_namesakes_get_ids_of_their_own_and_keep_them():
    for month, word in {"january": "harbor", "february": "orchard"}.items():
        put(f"{month}/notes.txt", word)
        put(f"{month}/export.jsonl", [word, "thanks"])
    corpus = wordkin.index("january", "ix")
    assert corpus.add("february", replace=True).added_documents == 3
    put("february/notes.txt", "meadow")
    put("february/export.jsonl", ["river", "orchard", "thanks", "stone"])
    corpus.add("february", replace=True)
    assert dict(zip(ids(corpus), texts(corpus), strict=True)) == {
        **{"export.jsonl:1": "harbor", "export.jsonl:2": "thanks", "notes.txt": "harbor"},
        **{"february/export.jsonl:1": "orchard", "february/export.jsonl:2": "thanks"},
        **{"february/notes.txt": "meadow", "february/export.jsonl:1~2": "river"},
        "february/export.jsonl:4": "stone",
    }


def test_an_export_that_holds_an_earlier_one_adds_only_its_new_records():
    rows = ["one", "two", "two"]
    corpus = wordkin.index(put("export-1.jsonl", rows), "ix")
    second, third = put("export-2.jsonl", [*rows, "three"]), put("export-3.jsonl", ["four", *rows, "three"])
    for source in (second, third, "export-1.jsonl", [second, third]):
        corpus.add(source, strict=True)
    assert texts(corpus) == [*rows, "three", "four"]


@pytest.mark.parametrize("converted", [False, True])
def test_files_that_number_their_records_alike_do_not_replace_each_other(converted):
    sources = [put(f"{word}.jsonl", [{"id": 1, "text": word}]) for word in ("harbor", "orchard")]
    corpus = wordkin.index(sources, "ix")
    corpus = as_converted(corpus) if converted else corpus
    assert not corpus.add("orchard.jsonl", replace=True).removed_words
    if not converted:
        corpus.add(put("orchard.jsonl", [{"id": 1, "text": "harbor"}]), replace=True)
        corpus.add(put("harbor.jsonl", [{"id": 1, "text": "meadow"}]), replace=True)
        assert texts(corpus) == ["meadow", "harbor"]


def test_the_same_text_with_other_fields_is_another_record():
    corpus = wordkin.index(put("export.jsonl", [{"text": "thanks", "day": 1}]), "ix")
    report = corpus.add(put("export.jsonl", [{"text": "thanks", "day": 2}]), replace=True)
    assert field(corpus, "day") == ["1", "2"]
    assert "no longer has them: 1" in str(report)


@pytest.mark.parametrize("moved", ["ix", "texts"])
def test_the_index_or_the_texts_may_move_alone(moved):
    put("texts/a.txt", "harbor")
    put("texts/deep/b.txt", "orchard")
    put("texts/c.jsonl", ["meadow"])
    wordkin.index("texts", "ix")
    Path("elsewhere").mkdir()
    paths = {"ix": "ix", "texts": "texts", moved: shutil.move(moved, "elsewhere")}
    corpus = wordkin.open(paths["ix"])
    put(f"{paths['texts']}/a.txt", "river")
    corpus.add(paths["texts"], replace=True, strict=True)
    assert texts(corpus) == ["river", "meadow", "orchard"]
    assert not corpus.add(shutil.move(paths["texts"], "renamed"), strict=True).added_documents


def test_a_file_that_moved_to_another_folder_is_updated_by_replace():
    put("texts/drafts/a.txt", "harbor")
    corpus = wordkin.index("texts", "ix")
    shutil.move("texts/drafts", "texts/final")
    corpus.add("texts", replace=True)
    assert (ids(corpus), field(corpus, "folder")) == (["final/a.txt"], ["final"])


def test_an_equal_text_under_another_name_is_another_document():
    corpus = wordkin.index(put("monday.txt", "nothing new"), "ix")
    Path("monday.txt").rename("tuesday.txt")
    corpus.add("tuesday.txt", replace=True)
    assert ids(corpus) == ["monday.txt", "tuesday.txt"]


def test_a_copy_adds_nothing_and_never_replaces_its_original():
    put("texts/a.txt", "harbor")
    corpus = wordkin.index("texts", "ix")
    assert not corpus.add(shutil.copytree("texts", "copy/texts")).added_documents
    corpus.add(put("copy/texts/a.txt", "orchard"), replace=True)
    assert texts(corpus) == ["harbor", "orchard"]


def test_a_renamed_project_changes_no_record_that_has_an_id(tmp_path):
    wordkin.index(put("posts.jsonl", [{"id": 1, "text": "harbor"}]), "ix")
    moved = shutil.copytree(Path.cwd(), tmp_path / "renamed")
    assert not wordkin.open(moved / "ix").add(moved / "posts.jsonl", strict=True).added_documents


def test_an_index_holds_no_name_of_a_folder_above_its_sources():
    corpus = wordkin.index(put("secretclient/texts/a.txt", "harbor").parent, "ix")
    assert b"secretclient" not in b"".join(snapshot(corpus.path).values())


def test_a_file_that_cannot_be_read_keeps_its_text():
    corpus = wordkin.index([put("a.txt", "harbor"), put("b.txt", "orchard")], "ix")
    Path("b.txt").write_bytes(b"\xff\xfa orchard")
    corpus.add(["a.txt", "b.txt"], replace=True, skip_bad=True)
    assert texts(corpus) == ["harbor", "orchard"]


def test_fields_from_a_sheet_or_a_name_stay_until_they_are_given_anew():
    put("texts/a_1.md", "---\nyear: 1\nauthor: Ann\n---\nharbor")
    put("texts/b_2.txt", "orchard")
    put("texts/c_3.jsonl", [{"text": "meadow", "year": 3}])
    sheet = put("sheet.csv", "file,year\na_1,1850\nb_2,1900\nc_3,1950\n")
    corpus = wordkin.index("texts", "ix", metadata=sheet, name_pattern="{}_{part}")
    assert not corpus.add("texts", replace=True, strict=True, default_reading=True).replaced_documents

    put("texts/a_1.md", "---\nyear: 1\n---\nharbor again")
    assert corpus.add("texts", replace=True, strict=True, default_reading=True).replaced_documents == 1
    corpus.add("texts", replace=True, metadata=put("genres.csv", "file,genre\na_1,novel\nc_3,poem\n"))
    assert [field(corpus, name) for name in ("year", "part", "genre", "author")] == [
        ["1850", "1900", "1950"],
        ["1", "2", "3"],
        ["novel", None, "poem"],
        [None, None, None],
    ]
    corpus.add("texts", replace=True, metadata=put("sheet.csv", "file,year\nb_2,\nc_3,1951\n"))
    assert field(corpus, "year") == ["1850", None, "1951"]
    assert ids(corpus) == ["a_1.md", "b_2.txt", "c_3.jsonl:1"]


def as_converted(corpus):
    """Drop the origins, which an index of an earlier format never had."""
    with writing(corpus.path, "test") as writer:
        writer.commit(replace(writer.previous, origins=None))
    return wordkin.open(corpus.path)


def test_a_converted_index_knows_its_sources_again():
    for month in ("january", "february"):
        for name in ("a.txt", "deep/b.txt", "deep/c.txt"):
            put(f"{month}/{name}", f"{month} {name[-5]}")
        put(f"{month}/export.jsonl", [month, "thanks", "thanks"])
    put("january/posts.jsonl", [{"id": "p:1", "text": "post"}])
    sheet = put("sheet.csv", "file,year\na,1850\nexport,1900\n")
    corpus = as_converted(wordkin.index("january", "ix", metadata=sheet))
    january = texts(corpus)
    report = corpus.add("february", replace=True)
    assert (report.added_documents, report.removed_words) == (6, 0)

    changed = {"january a": "new a", "january b": "new b", "post": "new post"}
    put("january/a.txt", "new a")
    put("january/deep/b.txt", "new b")
    put("january/posts.jsonl", [{"id": "p:1", "text": "new post"}])
    report = corpus.add("january", replace=True)
    assert (report.added_documents, report.replaced_documents) == (0, 3)
    assert texts(corpus)[: len(january)] == [changed.get(text, text) for text in january]
    assert field(corpus, "year")[:6] == ["1850", None, None, "1900", "1900", "1900"]


def test_a_converted_index_knows_documents_that_had_no_id():
    corpus = as_converted(wordkin.index([Document("harbor"), Document("orchard")], "ix"))
    corpus.add([Document("orchard"), Document("meadow")])
    assert texts(corpus) == ["harbor", "orchard", "meadow"]
