"""Entries as DMLex, TEI Lex-0 and MyThes. With WORDKIN_DATA set, every file is validated as it is read."""

import json
import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from exporting.export_support import AWKWARD, mythes_reader
from lxml import etree
from web.web_support import serving

import wordkin
from wordkin.cli.main import main
from wordkin.matching.query import quote_term
from wordkin.similarity.senses import listing

ID = "{http://www.w3.org/XML/1998/namespace}id"


@cache
def validators():
    if not os.environ.get("WORDKIN_DATA"):
        return {"dmlex": lambda tree: None, "tei": lambda tree: None}
    folder = Path(os.environ["WORDKIN_DATA"], "schemas")
    dmlex = json.loads((folder / "dmlex_no-crosslingual.schema.json").read_bytes())
    tei = etree.RelaxNG(file=str(folder / "TEILex0.rng"))
    return {"dmlex": jsonschema.Draft202012Validator(dmlex).validate, "tei": tei.assertValid}


def read_dmlex(content):
    """Return the entries by headword and parts of speech. A list of words holds (text, drafted)."""
    validators()["dmlex"](resource := json.loads(content))
    words = {entry["id"]: entry["headword"] for entry in resource["entries"]}
    assert len(words) == len(resource["entries"])

    def drafted(item):
        return "drafted" in item.get("labels", [])

    def linked(owner, role):
        return [
            (words[member["ref"]], relation["type"].startswith("drafted"))
            for relation in resource.get("relations", [])
            for member in relation["members"]
            if relation["members"][0]["ref"] == owner["id"] and member["role"] == role
        ]

    def example(item):
        text, (marker,) = item["text"], item["headwordMarkers"]
        return text, text[marker["startIndex"] : marker["endIndex"]], item["sourceIdentity"], drafted(item)

    def sense(item):
        return {
            "name": item.get("indicator", ""),
            "definition": "".join(each["text"] for each in item.get("definitions", [])),
            "drafted": drafted(item),
            "examples": list(map(example, item.get("examples", []))),
            "collocates": linked(item, "collocate"),
            "synonyms": linked(item, "synonym"),
        }

    return {
        (entry["headword"], *entry.get("partsOfSpeech", [])): {
            "drafted": drafted(entry),
            "senses": list(map(sense, entry["senses"])),
            "synonyms": linked(entry, "synonym"),
        }
        for entry in resource["entries"]
        if entry.get("labels") != ["stub"]
    }


def read_tei(content):
    """Return the same as `read_dmlex`."""
    validators()["tei"](root := etree.fromstring(content))
    pointers = root.xpath("//@ana | //@target")
    assert {pointer[1:] for pointer in pointers} <= {element.get(ID) for element in root.iter()}

    def drafted(element):
        return element.get("ana") == "#drafted"

    def synonyms(owner):
        return [(xr.findtext("{*}ref"), drafted(xr)) for xr in owner.findall("{*}xr")]

    def example(cit):
        text = "".join(cit.find("{*}quote").itertext())
        return text, cit.findtext("{*}quote/{*}ref"), cit.findtext("{*}bibl/{*}idno"), drafted(cit)

    def sense(element):
        return {
            "name": element.findtext("{*}usg", ""),
            "definition": element.findtext("{*}def", ""),
            "drafted": drafted(element),
            "examples": list(map(example, element.findall("{*}cit"))),
            "collocates": [(gram.text, drafted(gram)) for gram in element.findall("{*}gramGrp/{*}gram")],
            "synonyms": synonyms(element),
        }

    return {
        (entry.findtext("{*}form/{*}orth"), *(gram.text for gram in entry.findall("{*}gramGrp/{*}gram"))): {
            "drafted": drafted(entry),
            "senses": list(map(sense, entry.findall("{*}sense"))),
            "synonyms": synonyms(entry),
        }
        for entry in root.iter("{*}entry")
    }


def exported(corpus, **options):
    """Return the entries, which both formats must agree on."""
    out = corpus.path.with_name("out")
    corpus.export("dmlex", out, **options)
    entries = read_dmlex(out.read_bytes())
    corpus.export("tei", out, **options)
    assert read_tei(out.read_bytes()) == entries
    return entries


@pytest.fixture
def kept(own):
    """A crane is a bird in topic 0 and a machine in topic 1. The bird has a definition and a pinned line."""
    rows = [
        {**vars(line), "sense": name}
        for topic, name in enumerate(["bird", "machine (big)"])
        for line in own.concordance("crane", where=f"topic={topic}", sort="random", top=5).lines
    ]
    rows[0] |= {"example": "yes", "definition": "a <tall> bird & wader"}
    own.keep("crane", labels=rows)
    return own


def review(corpus, *rows):
    corpus.path.with_name("index.review.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))


def texts(links):
    return [text for text, _ in links]


def test_a_kept_entry_has_what_senses_shows(kept):
    ((key, entry),) = exported(kept).items()
    assert (key, entry["drafted"]) == (("crane",), False)
    bird, machine = entry["senses"]
    assert (bird["name"], bird["definition"], bird["drafted"]) == ("bird", "a <tall> bird & wader", False)
    assert [example[3] for example in bird["examples"] + machine["examples"]] == [False, True, True, True]
    for written, shown in zip(entry["senses"], kept.senses("crane", top=10).senses, strict=True):
        lines = [(each.left + each.match + each.right, "crane", each.document) for each in shown.examples]
        assert [example[:3] for example in written["examples"]] == lines
        assert written["collocates"] == [(each.term, True) for each in shown.collocates] != []
        neighbors = [(each.term, True) for each in shown.neighbors if each.kind != "contrast"]
        assert written["synonyms"] == neighbors != []


def test_drafts_are_marked_and_an_absent_term_is_reported(kept):
    kept.keep("red wing")
    entries = exported(kept, terms=["Heron", "red wing", "heron", "dodo"])
    assert {key: entry["drafted"] for key, entry in entries.items()} == {
        ("heron",): True,
        ("red wing",): False,
    }
    assert all(sense["drafted"] for entry in entries.values() for sense in entry["senses"])
    with pytest.raises(wordkin.WordkinError, match="lacks 1 headword: dodo"):
        kept.export("tei", kept.path.with_name("out"), terms=["crane", "dodo"], strict=True)


def test_the_review_decides_on_synonyms(kept):
    first, second, third, *rest = texts(exported(kept)["crane",]["senses"][0]["synonyms"])
    decisions = ("crane", first, "reject"), (second, "crane", "reject"), ("crane", rest[-1], "accept")
    review(kept, *decisions, ("crane", "derrick", "accept"), ("heron", "egret", "accept"))
    entry = exported(kept)["crane",]
    assert entry["senses"][0]["synonyms"] == [
        (rest[-1], False),
        *((each, True) for each in [third, *rest[:-1]]),
    ]
    assert entry["synonyms"] == [("derrick", False)]
    entries = exported(kept, terms=["crane", "heron"], accepted_only=True)
    synonyms = [texts(sense["synonyms"]) for entry in entries.values() for sense in entry["senses"]]
    assert synonyms == [[rest[-1]], [], ["egret"]]


def test_a_contrast_is_no_synonym(kept, monkeypatch):
    judged = listing.judged
    monkeypatch.setattr(
        listing, "judged", lambda *given: (replace(each, kind="contrast") for each in judged(*given))
    )
    assert [sense["synonyms"] for sense in exported(kept)["crane",]["senses"]] == [[], []]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_characters_and_empty_senses_are_written(tmp_path):
    words = [*AWKWARD, "😀", "1st", "no\ufffechar"]
    text = "\n\n".join(
        f"😀 \x1b<a>&amp; ]]> left{n // 2} {word} right\x0b\x85." for word in words for n in range(6)
    )
    fields = {"title": "A <b>\x01", "year": 1851}
    documents = [wordkin.Document(text, "<id> \x02&", fields), wordkin.Document("alone", "b")]
    corpus = wordkin.build(documents, tmp_path / "index", tokens=r"\S+", min_count=1, threads=1)
    rows = [
        "wordkin entries\t1",
        "entry\t1st",
        "sense\t<\x01>",
        "definition\t\x02 ]]> \uffff",
        "sense\tempty",
    ]
    rows += ["entry\tgone", "sense\tlost", "definition\tstill mine"]
    (tmp_path / "mine.tsv").write_text("\n".join(rows), encoding="utf-8")
    terms = [*map(quote_term, words), "alone", "gone", "left* 1st", "\udc80"]
    entries = exported(corpus, terms=terms, entries=tmp_path / "mine.tsv", top=3)
    assert {key[0] for key in entries} >= {"no\ufffdchar", "😀", "c++", "pipe|d", "<b>bold", "left* 1st"}
    first, empty = entries["1st",]["senses"]
    assert (first["name"], first["definition"], empty["name"]) == ("<\ufffd>", "\ufffd ]]> \ufffd", "empty")
    assert entries["gone",]["senses"][0]["definition"] == "still mine"
    assert entries["alone",]["senses"][0]["examples"] == [("alone", "alone", "b", True)]
    examples = entries["日本語",]["senses"][0]["examples"]
    assert {example[1:3] for example in examples} == {("日本語", "<id> \ufffd&")}
    assert len(set(examples)) == len(examples)
    assert b"<date>1851</date>" in (tmp_path / "out").read_bytes()


def test_each_usual_part_of_speech_gets_an_entry(tmp_path):
    sentence = "1\t{0}\t{0}\t{1}\t_\t_\t2\tdep\t_\t_\n2\t{2}\t{2}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    uses = [
        ("light", "NOUN", "shine"),
        ("lamp", "NOUN", "shine"),
        ("light", "ADJ", "feel"),
        ("slim", "ADJ", "feel"),
    ]
    (tmp_path / "a.conllu").write_text(
        "".join(sentence.format(*use) for use in [*uses * 12, ("light", "X", "go")])
    )
    corpus = wordkin.build([tmp_path / "a.conllu"], tmp_path / "index", language="de", min_count=1, threads=1)
    corpus.keep("light", pos="noun")
    corpus.keep("lamp")
    assert (
        list(exported(corpus)) == list(exported(corpus, pos="noun")) == [("lamp", "NOUN"), ("light", "NOUN")]
    )
    entries = exported(corpus, terms=["light"])
    assert {key[1]: entry["drafted"] for key, entry in entries.items()} == {"ADJ": True, "NOUN": False}
    assert b'xml:lang="de"' in (tmp_path / "out").read_bytes()


@pytest.mark.parametrize("to", ["dmlex", "tei"])
def test_the_command_says_what_to_do_and_spares_the_entries_file(own, to, capsys):
    command, out = ["export", str(own.path), "--to", to, "--out"], str(own.path.with_name("out"))
    assert main([*command, out]) and "wordkin keep" in capsys.readouterr().err
    assert main([*command, out, "--entries", "typo.tsv"]) and "no entries file" in capsys.readouterr().err
    own.keep("heron")
    assert main([*command, f"{own.path}.entries.tsv"]) and "another path" in capsys.readouterr().err
    assert not main([*command, out, "--locale", "en_gb"])
    assert "1 sense (1 marked as drafted) of 1 headword" in capsys.readouterr().out
    assert '"en-GB"' in Path(out).read_text(encoding="utf-8")


def test_the_page_downloads_the_same_entries(kept, tmp_path):
    with serving(kept, tmp_path / "review.tsv") as client:
        dmlex, tei = (client.get("/api/export", params={"to": to}) for to in ("dmlex", "tei"))
    assert read_dmlex(dmlex.content) == read_tei(tei.content) == exported(kept)
    assert "dictionary.xml" in tei.headers["content-disposition"]


def test_libmythes_has_a_meaning_for_each_kept_sense(kept, tmp_path):
    look_up = mythes_reader(tmp_path)
    kept.keep("red wing")
    review(kept, ("crane", "derrick", "accept"))
    bird, machine = (texts(sense["synonyms"]) for sense in exported(kept)["crane",]["senses"])
    report = kept.export("mythes", tmp_path / "th")
    assert not set(bird) & set(machine)
    assert look_up(report, ["crane"]) == [
        ["crane", f"(bird) {bird[0]}", *bird],
        ["crane", f"(machine big) {machine[0]}", *machine],
        ["crane", "- derrick", "derrick"],
    ]
    assert [row[0] for row in look_up(report, ["red wing", "heron"])] == ["red wing", "red wing", "heron"]
