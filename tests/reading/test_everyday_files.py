"""Files as they are downloaded, scraped and exported."""

import json

import pytest
from reading.reading_support import count, read, texts, write

import wordkin
from wordkin.errors import WordkinError
from wordkin.reading.notes import Notes


def test_a_folder_of_two_encodings_is_read_without_garbling_either(tmp_path):
    write(tmp_path / "a.txt", "café")
    write(tmp_path / "b.txt", "thé".encode("cp1252"))
    with pytest.raises(WordkinError, match=r"b\.txt.*--fallback-encoding"):
        read(tmp_path)
    assert texts(tmp_path, fallback_encoding="cp1252") == [["café"], ["thé"]]
    read(tmp_path, notes := Notes(), encoding="cp1252")
    assert [notes.examples[reason] for reason in notes.counts if "garbled" in reason] == [["a.txt"]]


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="windows-1251">', "cp1251", "привет"),
        ("<META http-equiv=Content-Type content='text/html; charset=Shift_JIS'>", "cp932", "日本①"),
        ('<!-- <meta charset="koi8-r"> --><meta charset=iso-8859-1>', "cp1252", "œuf"),
        ('<meta charset="iso-8859-1">', "utf-8", "café"),
        ('<meta charset="klingon">', "utf-8", "plain"),
    ],
)
def test_html_is_read_in_the_encoding_that_it_declares(tmp_path, declaration, encoding, text):
    assert texts(write(tmp_path / "a.html", f"{declaration}<p>{text}".encode(encoding))) == [[text]]


def test_lines_are_dropped_by_pattern(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "Hello\nTicket 12\nSee Ticket 9 too\n-- Ann"}))
    assert texts(path, notes := Notes(), drop_lines=[r"^Ticket \d+$", "^--"]) == [
        ["Hello", "See Ticket 9 too"]
    ]
    assert count(notes, "--drop-lines") == 2


@pytest.mark.parametrize("suffix", ["jsonl", "json"])
def test_whole_numbers_past_64_bits_are_kept(tmp_path, suffix):
    records = ({"id": 2**70 + n, "text": "a", "of": {"user": [-(2**64) - n]}} for n in (1, 2))
    found = read(write(tmp_path / f"a.{suffix}", "\n".join(map(json.dumps, records))))
    assert [(d.id, d.fields["of.user"]) for d in found] == [
        (str(2**70 + n), str(-(2**64) - n)) for n in (1, 2)
    ]


def test_parquet_times_in_nanoseconds_are_read(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    kind, time = arrow.timestamp("ns"), 86_400_000_001_999
    columns = {
        "text": ["a"],
        "at": arrow.array([time], kind),
        "all": arrow.array([[time]], arrow.list_(kind)),
    }
    parquet.write_table(arrow.table(columns), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")[0].fields == dict.fromkeys(
        ["at", "all"], "1970-01-02T00:00:00.000001"
    )


def test_wildcards_that_the_shell_left_are_expanded(tmp_path):
    for name in ("t2.txt", "t1.txt", "u.txt"):
        write(tmp_path / "[old]" / name, "word")
    assert [each.id for each in read(tmp_path / "[old]" / "t*.txt")] == ["t1.txt", "t2.txt"]
    with pytest.raises(WordkinError, match="There is no file"):
        read(tmp_path / "x*.txt")


def test_fields_can_be_chosen(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "a", "Year": 1, "raw": {"html": "b"}, "url": "c"}))
    assert read(path, drop_field=["raw", "u*"])[0].fields == {"Year": "1"}
    assert read(path, keep_field="year")[0].metadata == [("Year", "1")]


def test_a_bulky_field_is_reported_and_refused_early_if_it_cannot_fit(tmp_path):
    made = []

    def pages(number):
        for page in range(number):
            made.append(page)
            yield wordkin.Document("word", metadata={"html": f"{page}" + "x" * 30_000})

    notes = wordkin.index(pages(2), tmp_path / "few").report.notes
    assert [note.count for note in notes if "--drop-field html" in note.reason] == [2]
    with pytest.raises(WordkinError, match="--drop-field html"):
        wordkin.index(pages(20_000), tmp_path / "many", memory="400M")
    assert len(made) < 5_000


@pytest.mark.parametrize("given", [0, 1])
def test_an_error_of_the_caller_s_generator_is_passed_on(tmp_path, given):
    def documents():
        yield from [wordkin.Document("word")] * given
        raise ConnectionError("mine")

    with pytest.raises(ConnectionError, match="mine"):
        wordkin.index(documents(), tmp_path / "index")
    wordkin.index([wordkin.Document("word")], tmp_path / "index")


def test_only_paperwork_is_skipped_for_its_name(tmp_path):
    for name in (
        "LICENSE.txt",
        "LICENSE-MIT",
        "README_first.md",
        "licence-to-kill.txt",
        "copying_machines.txt",
    ):
        write(tmp_path / name, "word")
    assert [each.id for each in read(tmp_path)] == ["copying_machines.txt", "licence-to-kill.txt"]


@pytest.mark.parametrize("records", [1, 3_000])
def test_text_that_was_encoded_twice_is_repaired_and_its_file_named(tmp_path, records):
    def garbled(text, encoding):
        return text.encode().decode(encoding)

    text = "\n".join([garbled("café it’s", "cp1252"), garbled("привет", "latin-1"), "„groß“, été\xa0» SÃO"])
    line = json.dumps({"text": text, "by": garbled("Zoë", "latin-1")}) + "\n"
    corpus = wordkin.index(write(tmp_path / "a.jsonl", line * records), tmp_path / "index")
    words = ["café", "it's", "привет", "groß", "été", "são"]
    assert {corpus.concordance(word, where="by=Zoë").total for word in words} == {records}
    assert [(n.count, n.examples) for n in corpus.report.notes if "twice" in n.reason] == [
        (records, ("a.jsonl",))
    ]
    assert texts(tmp_path / "a.jsonl", fix_mojibake=False)[0][0] == "cafÃ© itâ€™s"


def test_sound_capitals_stay_and_a_line_that_is_partly_garbled_is_repaired(tmp_path):
    sound = ["“AMANHÃ” disse", "La lettre Ã est rare"]
    lines = [json.dumps({"text": text}) for text in (*sound, "“été” au cafÃ©")]
    assert texts(write(tmp_path / "a.jsonl", "\n".join(lines))) == [
        [text] for text in (*sound, "“été” au café")
    ]


def test_every_file_that_is_not_read_is_named(tmp_path):
    names = [write(tmp_path / "in" / f"{n}.doc", "x").name for n in range(8)]
    write(tmp_path / "in/a.txt", "word")
    report = wordkin.index(tmp_path / "in", tmp_path / "index").report
    assert [note.examples for note in report.notes] == [tuple(names)]
    assert "4.doc; --format json names 3 more" in repr(report)


def test_a_page_s_css_hides_text_unless_some_rule_may_show_it(tmp_path):
    css = (
        "/* .a {display: none} */ .gone, div#off {color: red; display: none !important} .tab {display: none}"
        ".tab.open {display: block} @media print {.a {display: none}} nav .a {display: none}"
    )
    page = (
        f'<style>{css}</style><style media="print">p.a {{display: none}}</style><p class="x gone">no</p>'
        '<div id="off">no</div><p class="a">one</p><p class="tab open">two</p>'
        '<p class="gone" style="display: block">three</p>'
    )
    assert texts(write(tmp_path / "a.html", page), notes := Notes()) == [["one", "two", "three"]]
    assert count(notes, "hides") == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<p>The harvest<sup><a href="#n">a</a></sup> failed'),
        ("a.html", '<p>The harvest<a href="notes.html#n"><sup>iv</sup></a> failed'),
        ("a.html", "<p>The harvest<a><span class=MsoFootnoteReference>[1]</span></a> failed"),
        ("a.html", "<p>The harvest<sup>12</sup> failed"),
        ("a.html", '<p>The harvest<span style="vertical-align: super">12</span> failed'),
        ("a.md", "The harvest<sup>12</sup> failed"),
        ("a.md", '+++\ntitle = "Tides"\n+++\nThe harvest[^n.1] failed'),
    ],
)
def test_a_note_s_mark_is_no_word_nor_part_of_one(tmp_path, name, content):
    corpus = wordkin.index(write(tmp_path / name, content), tmp_path / "index")
    assert (corpus.concordance("the harvest failed").total, corpus.report.words) == (1, 3)


def test_an_export_of_many_chats_gives_their_messages(tmp_path):
    chats = [{"messages": [{"text": ["see ", {"type": "bold", "text": word}]}]} for word in ("one", "two")]
    path = write(tmp_path / "a.json", json.dumps({"about": "export", "chats": {"list": chats}}))
    assert texts(path) == [["see one"], ["see two"]]


def test_text_that_css_only_aligns_is_no_note_mark(tmp_path):
    shifted = '<span style="position: relative; top: {}">{}</span>'.format
    page = shifted("-1px", '2020 <a href="#m">methods</a>') + shifted("-4pt", "3")
    assert texts(write(tmp_path / "a.html", page)) == [["2020 methods³"]]
