"""Plain text, Markdown, HTML and TEI."""

import pytest
from reading.reading_support import count, passages, read, texts, write

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.notes import Notes


def tei(body, header="", prolog=""):
    return (
        f'{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text><front><p>Preface</p></front><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (None, [("a.txt", b"one\rtwo\nthree")]),
        ("paragraphs", [("a.txt", b"one\ntwo\n \n\nthree")]),
        ("sentences", [("a.txt", b"one\ntwo\n \n\nthree")]),
        ("documents", [("a.txt:1", b"one"), ("a.txt:2", b"two"), ("a.txt:5", b"three")]),
    ],
)
def test_what_a_line_break_means(tmp_path, lines, expected):
    path = write(tmp_path / "a.txt", "one\r\ntwo\n \n\nthree")
    assert [(each.id, each.text) for each in passages(path, lines=lines)] == expected


def test_markdown_gives_prose_and_front_matter(tmp_path):
    content = (
        '---\n\ntitle: "A: B"\ntags: [x, null, y]\n---\n# Head\n'
        "See [the **big** map](http://a.b/c_(d)) &amp;\n"
        "`more`.\n- one\n- two\n\n```\ncode\n```\n> quoted<br>text\n\n[ref]: http://a.b\n"
    )
    notes = Notes()
    (document,) = read(write(tmp_path / "a.md", content), notes)
    assert document.paragraphs == ["Head", "See the big map & more.", "one", "two", "quoted text"]
    assert document.metadata[:3] == [("title", "A: B"), ("tags", "x"), ("tags", "y")]
    assert count(notes, "code blocks") == 1


@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
def test_html_gives_the_visible_text(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    content = (
        "<html lang=en><head><title>T</title><style>p {}</style></head><body><script>if (a<b) x()</script>"
        "<P>un<b>believ</b>able &amp;lt;\n\nend.</P><p>Next<br>line<br> <br>Last<!-- no --></body></html>"
        "<p>Late</p>"
    )
    (document,) = read(write(tmp_path / "a.html", content))
    assert document.paragraphs == ["unbelievable &lt; end.", "Next line", "Last", "Late"]
    assert document.fields == {"lang": "en", "title": "T"}


def test_html_is_stripped_from_fields_and_lines(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"text": "a <i>b</i>c<br/>1 < 2 &amp; é\\nd"}\n{"text": "x"}')
    assert texts(path, strip_html=True) == [["a bc", "1 < 2 & é", "d"], ["x"]]
    path = write(tmp_path / "a.txt", "<p>a</p>b\n<b>c</b>")
    assert texts(path, strip_html=True, lines="documents") == [["a", "b"], ["c"]]


@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
def test_tei_gives_the_body_and_some_of_the_header(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    header = '<titleStmt><title>A <hi>B</hi></title></titleStmt><sourceDesc><date when="1887"/></sourceDesc>'
    body = (
        '<p>un<hi>believ</hi>able<note><p>Aside</p></note> some\n <lb break="no"/>\n thing end.</p><p>Next '
        "<choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice> <w>a</w><w>b</w><lb/>&own;</p>"
    )
    prolog = '<!DOCTYPE TEI [<!ENTITY own "mine">]>'
    (document,) = read(write(tmp_path / "a.xml", tei(body, header, prolog)))
    assert document.paragraphs == ["unbelievable something end.", "Next the a b mine"]
    assert (document.id, document.fields) == ("a.xml", {"title": "A B", "date": "1887"})


def test_a_tei_corpus_has_a_document_for_each_text(tmp_path):
    second = tei("<p>two</p>").replace("<TEI ", '<TEI xml:id="b" ')
    documents = read(write(tmp_path / "a.xml", f"<teiCorpus>{tei('<p>one</p>')}{second}</teiCorpus>"))
    assert [(each.id, each.paragraphs) for each in documents] == [("a.xml:1", ["one"]), ("b", ["two"])]


def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path):
    content = tei("<p>café</p>", prolog='<?xml version="1.0" encoding="ISO-8859-1"?>')
    assert texts(write(tmp_path / "a.xml", content.encode("latin-1"))) == [["café"]]


def test_no_external_entity_is_read(tmp_path):
    prolog = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{write(tmp_path / "other.txt", "outside").as_uri()}">]>'
    with pytest.raises(WordkinError, match="external entities are never read"):
        read(write(tmp_path / "a.xml", tei("<p>&x;</p>", prolog=prolog)))
    assert "outside" not in str(texts(write(tmp_path / "a.html", prolog + "<p>&x;</p>")))


def test_other_xml_is_noted(tmp_path):
    notes = Notes()
    assert read(write(tmp_path / "a.xml", "<rss><item>a</item></rss>"), notes) == []
    assert count(notes, "not TEI") == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", tei("\n<p>a</b>"), "line 2: this is not well-formed"),
        ("a.xml", tei("<p>a</p>")[:-9], "not well-formed"),
        ("a.xml", tei("<div>" * 300 + "</div>" * 300), "nested deeper than the limit"),
        ("a.html", "<div>" * 3000, "nested deeper than the limit"),
    ],
    ids=["mismatched", "cut short", "deep XML", "deep HTML"],
)
def test_broken_markup_is_named_or_skipped(tmp_path, name, content, message):
    path = write(tmp_path / name, content)
    with pytest.raises(WordkinError, match=f"{name}.*{message}"):
        read(path)
    notes = Notes()
    read(path, notes, skip_bad=True)
    assert count(notes, "bad files") == 1


def test_hidden_html_is_no_text(tmp_path):
    content = (
        '<body hidden><p>one<sup class="reference">[4]</sup><div hidden><p>no</div>'
        '<p style="color: red; DISPLAY: none">no'
        '<p hidden="until-found">two<img hidden> three'
    )
    assert texts(write(tmp_path / "a.html", content)) == [["one", "two three"]]


def test_the_marks_of_markdown_s_notes_are_no_words(tmp_path):
    path = write(tmp_path / "a.md", "The harbor[^1] froze `[^a]`.\n\n[^1]: Twice.\n")
    assert texts(path) == [["The harbor froze [^a].", "Twice."]]


def test_a_play_is_dated_by_its_writing(tmp_path):
    events = '<event type="print" when="1623"/><event type="written" when="1606"/>'
    content = tei("<p>a</p>", '<sourceDesc><bibl type="digital"><date when="2015"/></bibl></sourceDesc>')
    content = content.replace("<text>", f"<standOff><listEvent>{events}</listEvent></standOff><text>")
    assert read(write(tmp_path / "a.xml", content))[0].fields == {"date": "1606"}
