"""Project Gutenberg's frames and stray HTML are left out, and the text around them stays."""

import csv
import json
import random
from itertools import product

import pytest
from reading.office_support import epub_file, pdf_file, word_file
from reading.reading_support import count, read, texts, write

import wordkin
from wordkin.reading import boilerplate, limits
from wordkin.reading.boilerplate import gutenberg
from wordkin.reading.notes import Notes

START = "*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTALE ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK A LONG TALE ***"
SMALL_PRINT = [
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nZz terms.",
    "Zz more terms of Project Gutenberg.",
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
]
LICENSE = ["Zz terms of Project Gutenberg-tm.", "Zz refund.", "Zz write to us to hear about new eBooks."]
# The paragraphs before and after a book, with the marks of each period and a filler for the rest.
FRAMES = {
    "today": (["The Project Gutenberg eBook of A Tale", "Title: Zz", START], [END, *LICENSE]),
    "2008": (
        [
            "Project Gutenberg's A Tale, by Zz",
            "Zz terms.",
            "***START OF THIS PROJECT GUTENBERG EBOOK A TALE***",
            "Produced by Zz Zz, Zz Zz and the Online Distributed\nProofreading Team",
            "Note: Project Gutenberg also has zz.",
        ],
        ["End of Project Gutenberg's A Tale, by Zz", END, *LICENSE, "Zz", "*** END: FULL LICENSE ***"],
    ),
    "2003": (
        ["The Project Gutenberg EBook of A Tale\n#3 in our zz", "Copyright laws are changing zz.", START],
        [END, "This file should be named zz.txt", *SMALL_PRINT],
    ),
    "1995": (
        [
            "**The Project Gutenberg Etext of A Tale**",
            "Zz donations.",
            *SMALL_PRINT,
            "This etext was prepared by Zz.",
            "The Project Gutenberg Etext of A Tale",
        ],
        ["End of The Project Gutenberg Etext of A Tale"],
    ),
    "mirror": ([START], [END]),
}
STORY = ["The harbor froze.", "Gutenberg printed it, and the end of the project came."]


def book(period, story=STORY):
    before, after = FRAMES[period]
    return [*before, *story, *after]


def words(sources, **options):
    return " ".join(paragraph for text in texts(sources, **options) for paragraph in text)


def as_html(paragraphs):
    return "".join(f"<p>{paragraph}</p>\n" for paragraph in paragraphs)


def as_table(path, paragraphs):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["text"], ["\r\n\r\n".join(paragraphs)]])
    return path


SAVERS = {
    "txt": lambda path, paragraphs: write(path, "\ufeff" + "\n\n".join(paragraphs).replace("\n", "\r\n")),
    "md": lambda path, paragraphs: write(path, "\n\n".join(paragraphs)),
    "jsonl": lambda path, paragraphs: write(path, json.dumps({"text": "\n\n".join(paragraphs)})),
    "csv": as_table,
    "html": lambda path, paragraphs: write(path, as_html(paragraphs)),
    "epub": lambda path, paragraphs: epub_file(path, a=as_html(paragraphs[:2]), b=as_html(paragraphs[2:])),
    "docx": lambda path, paragraphs: word_file(
        path, "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)
    ),
    "pdf": lambda path, paragraphs: pdf_file(path, "\n".join(paragraphs).split("\n")),
}


# A PDF has no paragraphs, so nothing in it shows where a credit ends.
@pytest.mark.parametrize(
    ("period", "suffix"), sorted({*product(FRAMES, SAVERS)} - {("2008", "pdf"), ("1995", "pdf")})
)
def test_only_the_book_is_read(tmp_path, period, suffix):
    path = SAVERS[suffix](tmp_path / f"a.{suffix}", book(period))
    assert words(path, notes=(notes := Notes())) == " ".join(STORY)
    assert count(notes, "--no-strip-gutenberg") == 1


@pytest.mark.parametrize("lines", ["wrapped", "paragraphs", "documents"])
def test_text_around_books_stays_however_the_file_is_cut(tmp_path, monkeypatch, lines):
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 700)
    monkeypatch.setattr(boilerplate, "_STRETCH_BYTES", 3_000)
    monkeypatch.setattr(gutenberg, "REACH", 800)
    generator, paragraphs, kept = random.Random(1), [], []
    for number in range(60):
        own = [f"My note {number}."]
        story = [f"Line {number}.{line} of the story." for line in range(generator.randrange(1, 60))]
        paragraphs += [*own, *book(generator.choice(["today", "2008", "2003", "1995"]), story)]
        kept += [*own, *story]
    path = write(
        tmp_path / "a.txt", "\n\n".join(p.replace("Distributed\n", "Distributed ") for p in paragraphs)
    )
    assert words(path, lines=lines) == " ".join(kept)


@pytest.mark.parametrize(
    "text",
    [
        f'Project Gutenberg\'s Books are free.\n\nEach opens with "{START}" and ends "{END}".',
        "We met.\n\nEnd of Project Gutenberg was foretold.\n\nIt went on.",
        "The Project Gutenberg eBook of Emma\n\nIt is free.",
        "Produced by David for Project Gutenberg.\n\nA play.",
    ],
)
def test_text_that_only_mentions_the_project_stays_whole(tmp_path, text):
    assert words(write(tmp_path / "a.txt", text)) == " ".join(text.split())


@pytest.mark.parametrize(
    ("paragraphs", "kept"),
    [
        (["My preface.", START, *STORY], ["My preface.", *STORY]),
        ([*STORY, END, *LICENSE, "My notes."], [*STORY, "My notes."]),
        ([START, *STORY, END, "Ask for a refund."], STORY),
        ([START, *STORY, END, "Mine. " * 200], [*STORY, *["Mine."] * 200]),
        ([FRAMES["1995"][0][0], "Please do not remove this.", "Author: Zz", *STORY], STORY),
        (["The Project Gutenberg Etext of Zz", "Zz.", '["Small Print" V.12.08.93]', *STORY], STORY),
        ([START.replace(" OF", "\u00a0OF"), *STORY], STORY),
        ([START, "Produced by the mill, it sold."], ["Produced by the mill, it sold."]),
        (["Title: A Tale", *STORY, *SMALL_PRINT], ["Title: A Tale", *STORY]),
        ([" ".join(" ".join(book("today")).split())], STORY),
    ],
)
def test_books_that_were_edited(tmp_path, paragraphs, kept):
    assert words(write(tmp_path / "a.txt", "\n\n".join(paragraphs))) == " ".join(kept)


def test_the_frames_can_be_kept(tmp_path):
    assert "refund" in words(SAVERS["txt"](tmp_path / "a.txt", book("today")), strip_gutenberg=False)


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ('<div class="a>b"><P>Un<b>real</b> &amp; new</P>one<br />two</div>', ["Unreal & new", "one", "two"]),
        ("<style>p {color: red}</style><!-- note --><p>Hi<o:p></o:p>", ["Hi"]),
        ('See <a href="/?a=1&param=2">this</a>, <ann@example.org>', ["See this, <ann@example.org>"]),
        ("&lt;p&gt;Fish &amp;amp; chips&lt;/p&gt;", ["Fish & chips"]),
        ("<p>Write &lt;b&gt;x&lt;/b&gt;, not <title> here</p>", ["Write <b>x</b>, not here"]),
        ("caf&eacute; &#39;n&#x27; R&D; ?a=1&copy=2", ["café 'n' R&D; ?a=1&copy=2"]),
        ("if a<b and c>d, List<String> or <table> <3", ["if a<b and c>d, List<String> or <table> <3"]),
    ],
)
def test_what_is_plainly_html_is_left_out_of_text(tmp_path, text, paragraphs):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": text}))
    assert texts(path) == texts([wordkin.Document(text)]) == [paragraphs]
    assert words(write(tmp_path / "a.txt", text)) == " ".join(paragraphs)
    assert texts(path, strip_html=False) == [[text]]


def test_a_line_break_inside_a_paragraphs_tags_is_a_space(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "<p>civil\r\n<i>war</i><br>came</p>one\ntwo"}))
    assert texts(path) == [["civil war", "came", "one", "two"]]
    assert texts(path, lines="sentences") == [["civil", "war", "came", "one", "two"]]


def test_tags_that_a_page_shows_as_text_stay(tmp_path):
    assert read(write(tmp_path / "a.html", "&lt;b&gt;x&lt;/b&gt;"))[0].paragraphs == ["<b>x</b>"]


def test_bundles_are_cleaned_too(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LEAST_BUNDLE_BYTES", 1)
    rows = ["plain", "<b>bold</b>", "\n\n".join(book("today", ["story"]))]
    write(tmp_path / "in/a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in rows))
    for number, text in enumerate(rows):
        write(tmp_path / f"in/{number}.txt", text)
    corpus = wordkin.index(tmp_path / "in", tmp_path / "index")
    assert corpus.info().words == 6
    assert [note.count for note in corpus.report.notes if "--no-strip" in note.reason] == [2, 2]
