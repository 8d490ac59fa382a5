"""Kept entries: made from drafts and from labelled lines, edited, and asked for by name."""

import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import wordkin
from wordkin.cli.main import main
from wordkin.corpus.keeping import Edit, edit_entry, undo
from wordkin.matching.matches import Matches
from wordkin.options.senses import SenseSource
from wordkin.similarity.senses.inventory import sense_number

NAMES = {"0": "bird", "1": "machine"}


def file_of(corpus):
    return corpus.path.with_name("index.entries.tsv")


def rows_of(corpus, term="crane", each=5):
    """Some lines of each topic, labelled with it."""
    return [
        {**vars(line), "sense": name}
        for topic, name in NAMES.items()
        for line in corpus.concordance(term, where=f"topic={topic}", sort="random", top=each).lines
    ]


def positions(corpus, term="crane", **options):
    return {line.position for line in corpus.concordance(term, top=10_000, **options).lines}


def edit(corpus, *change, **more):
    snapshot = corpus.snapshot()
    matches = Matches.of(snapshot.thesaurus().scope, "crane")
    return edit_entry(snapshot, matches, Edit(*change, **more), SenseSource())


def names(corpus):
    return [sense.name for sense in corpus.senses("crane").senses]


def test_a_kept_draft_has_the_drafts_lines_and_forgetting_returns_to_it(own):
    draft = own.senses("crane")
    lines = [positions(own, sense=number) for number in (1, 2)]
    kept = own.keep("crane")
    assert (draft.kept, kept.kept) == (False, True)
    assert [positions(own, sense=sense.name) for sense in kept.senses] == lines
    assert own.keep("crane", forget=True) == draft
    with pytest.raises(wordkin.WordkinError, match="no entry for 'crane'"):
        own.keep("crane", forget=True)


@pytest.mark.parametrize("term", ["crane", "red wing", '[lc="crane"]'])
def test_a_few_labels_sort_all_the_other_uses(own, term):
    result = own.keep(term, labels=rows_of(own, term))
    assert [(sense.name, sense.labelled) for sense in result.senses] == [("bird", 5), ("machine", 5)]
    for topic, name in NAMES.items():
        assert positions(own, term, sense=name.upper()) == positions(own, term, where=f"topic={topic}")


def test_a_sense_goes_by_its_name_in_every_query(own):
    own.keep("crane", labels=rows_of(own))
    count = own.concordance("crane", where="topic=1").total
    assert own.collocates("crane", sense="machine").frequency == count
    assert (
        own.similar("crane", sense="machine", top=3).neighbors
        == own.similar("crane", sense=2, top=3).neighbors
    )
    assert {row.key: row.count for row in own.frequencies("crane", sense="machine", by="topic").rows}[
        "1"
    ] == count
    change = own.changes("crane", where="topic=1")
    assert [(sense.name, sense.counts[0]) for sense in change.senses] == [("bird", 0), ("machine", count)]
    assert own.changes("crane", where="topic=1", sense="machine").parts[1].count == 0
    with pytest.raises(wordkin.WordkinError, match=r"no sense 'fish'\. They are: bird, machine"):
        own.concordance("crane", sense="fish")
    with pytest.raises(wordkin.WordkinError, match="They are: 1, in names"):
        sense_number([None, "in names"], 3, "crane")


def test_a_labelled_line_never_moves_even_against_its_context(own):
    rows = rows_of(own, each=8)
    rows[0]["sense"] = "machine"
    own.keep("crane", labels=rows)
    assert positions(own, sense="machine") == positions(own, where="topic=1") | {rows[0]["position"]}


def test_one_sentence_twice_in_a_document_can_have_two_senses(own):
    lines = own.concordance("oddity").lines
    own.keep(
        "oddity", labels=[{**vars(line), "sense": "ab"[number == 4]} for number, line in enumerate(lines)]
    )
    assert positions(wordkin.open(own.path), "oddity", sense="b") == {lines[4].position}


def test_a_few_labels_take_their_sense_out_of_a_drafted_one(own):
    edit(own, "merge", "2", "1")
    own.keep("crane", labels=[row for row in rows_of(own) if row["sense"] == "machine"])
    assert positions(own, sense="machine") == positions(own, where="topic=1")


def test_labels_replace_the_untouched_drafts_that_they_sort_anew(own):
    own.keep("crane")
    assert [sense.name for sense in own.keep("crane", labels=rows_of(own)).senses] == ["bird", "machine"]


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-8-sig")])
def test_the_lines_go_through_a_spreadsheet(own, tmp_path, capsys, delimiter, encoding):
    assert (
        main(["concordance", str(own.path), "crane", "--fields", "topic", "--top", "40", "--format", "csv"])
        == 0
    )
    header, *rows = csv.reader(capsys.readouterr().out.splitlines())
    rows = [[*row, NAMES[row[-1]] if number % 2 else "", "", ""] for number, row in enumerate(rows)]
    rows[1][-2:] = "What it means", "x"
    with (tmp_path / "labels.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([[*header, "Sense", "definition", "example"], *rows])
    assert (
        main(["keep", str(own.path), "crane", "--labels", str(tmp_path / "labels.csv"), "--format", "json"])
        == 0
    )
    first, second = json.loads(capsys.readouterr().out)["senses"]
    assert (first["labelled"] + second["labelled"], first["definition"], first["pinned"]) == (
        20,
        "What it means",
        1,
    )
    assert first["examples"][0]["position"] == int(rows[1][header.index("position")])


def test_a_row_that_is_no_line_of_the_term_keeps_nothing(own):
    rows = [*rows_of(own), {**vars(own.concordance("heron").lines[0]), "sense": "bird"}]
    with pytest.raises(wordkin.WordkinError, match="Row 11 is no line of 'crane'"):
        own.keep("crane", labels=rows)
    with pytest.raises(wordkin.WordkinError, match="Row 1 and Row 2 give one line two senses"):
        own.keep("crane", labels=[rows[0], rows[0] | {"sense": "machine"}])
    assert not file_of(own).exists()


def test_senses_are_named_merged_split_and_each_edit_undone(own):
    birds, machines = positions(own, sense=1), positions(own, sense=2)
    changes = [
        edit(own, "name", "1", "bird"),
        edit(own, "name", "2", "machine"),
        edit(own, "define", "bird", "A  wader"),
    ]
    changes.append(edit(own, "merge", "machine", "bird"))
    assert (names(own), own.senses("crane").senses[0].definition) == (["bird"], "A wader")
    changes.append(edit(own, "split", "bird"))
    assert [positions(own, sense=number) for number in (1, 2)] == [birds, machines]
    changes.append(edit(own, "move", "toy", position=min(birds)))
    assert names(own)[2] == "toy" and min(birds) in positions(own, sense="toy")
    with pytest.raises(wordkin.WordkinError, match="changed elsewhere"):
        undo(own.snapshot(), changes[0], SenseSource())
    for change in reversed(changes):
        undo(own.snapshot(), change, SenseSource())
    assert not own.senses("crane").kept


def test_the_least_sure_lines_come_first_and_the_labelled_last(own):
    own.keep("crane", labels=(rows := rows_of(own)))
    lines = own.concordance("crane", sort="unsure", top=10_000).lines
    assert {line.position for line in lines[-10:]} == {row["position"] for row in rows}


def test_an_entry_survives_added_text_and_a_rebuild_in_another_order_under_other_ids(own, documents):
    rows = rows_of(own)
    own.keep("crane", labels=rows)
    own.add(
        [
            wordkin.Document(
                "the adjba crane verbba a nounba. the adjbb nounbc verbbd a nounbe.", "new", {"topic": 1}
            )
        ]
    )
    assert positions(own, sense="machine") == positions(own, where="topic=1")
    others = [wordkin.Document(each.text, f"x{each.id}", each.metadata) for each in documents]
    random.Random(0).shuffle(others)
    wordkin.build(others, own.path, overwrite=True)
    result = own.senses("crane")
    assert [sense.labelled for sense in result.senses] == [5, 5] and not result.warnings
    assert positions(own, sense="machine") == positions(own, where="topic=1")
    assert own.keep("crane", labels=rows) == result  # the sheet's positions are stale, and its text is not


def test_a_line_that_a_rebuild_lacks_is_reported_and_comes_back(own, documents):
    own.keep("crane", labels=(rows := rows_of(own, each=2)))
    wordkin.build([each for each in documents if each.id != rows[0]["document"]], own.path, overwrite=True)
    assert any(
        "no longer has 1 labelled line of the sense 'bird'" in text for text in own.senses("crane").warnings
    )
    own.add([each for each in documents if each.id == rows[0]["document"]])
    assert own.senses("crane").senses[0].labelled == 2


def test_a_removed_lines_text_leaves_the_file_and_the_loss_is_reported(own):
    own.add([wordkin.Document("the zyxwel crane verbaa a nounaa.", "secret", {"topic": 0})])
    secret = {**vars(own.concordance("crane", top=10_000).lines[-1]), "sense": "bird"}
    own.keep("crane", labels=[*rows_of(own), secret])
    assert "zyxwel" in file_of(own).read_text()
    own.remove("secret")
    assert not {"zyxwel", "secret"} & set(file_of(own).read_text().split())
    result = own.senses("crane")
    assert result.senses[0].labelled == 5
    assert "1 labelled line of the sense 'bird' of 'crane' went with removed documents." in result.warnings


def test_a_removed_word_stays_only_where_the_user_wrote_it(tmp_path):
    texts = {"pets": "The cat sat here. The dog sat here. ", "secret": "The zyxwel sat here. "}
    corpus = wordkin.build(
        [wordkin.Document(text * 8, name) for name, text in texts.items()], tmp_path / "index"
    )
    corpus.keep("zyxwel")
    corpus.keep("cat")
    corpus.keep("dog", labels=[{**vars(corpus.concordance("dog").lines[0]), "sense": "no zyxwel"}])
    assert corpus.senses("cat").senses[0].name == "zyxwel"
    corpus.remove("secret")
    assert [corpus.senses(term).senses[0].name for term in ("cat", "dog")] == ["sense 1", "no zyxwel"]
    assert file_of(corpus).read_text().count("zyxwel") == 1


def test_writers_at_the_same_time_lose_no_edit(own):
    own.keep("crane", labels=rows_of(own))
    wanted = sorted(positions(own, where="topic=0") - {row["position"] for row in rows_of(own)})[:8]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda at: edit(wordkin.open(own.path), "move", "bird", position=at), wanted))
    assert own.senses("crane").senses[0].labelled == 13


def test_a_broken_file_is_refused_with_its_line_and_never_overwritten(own, tmp_path):
    own.keep("crane")
    broken = file_of(own).read_text().replace("  sense\t", "  sens\t", 1)
    file_of(own).write_text(broken)
    for call in (own.senses, own.keep, lambda _: own.remove("d0")):
        with pytest.raises(wordkin.WordkinError, match=r"index\.entries\.tsv, line 4: A row starts with"):
            call("heron")
    assert file_of(own).read_text() == broken and own.concordance("the", where="id=d0").total
    assert own.keep("heron", entries=tmp_path / "other.tsv").kept
