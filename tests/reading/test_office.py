"""Word, OpenDocument, EPUB, Excel and subtitle files."""

import datetime
import gzip
import random
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from reading.office_support import epub_file, pdf_file, with_member, word_file
from reading.reading_support import count, read, row, texts, workbook, write

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.notes import Notes

SAVED = Path(__file__).with_name("saved")
SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n<i>Café</i> is\n{\\an8}open\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n1999\n"
)
VTT = (
    "WEBVTT\n\nNOTE before\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Café is\n\nNOTE aside\n\n"
    "blank\n00:02.000 --> 00:03.000\n\nlast\n00:03.000 --> 00:04.000\nopen &amp; 1999\n"
)


def paragraph(*runs):
    return "<w:p>" + "".join(r if r[0] == "<" else f"<w:r><w:t>{r}</w:t></w:r>" for r in runs) + "</w:p>"


MAKERS = {
    "docx": lambda path: word_file(path, paragraph("Café open")),
    "odt": lambda path: write(path, (SAVED / "harbor.odt").read_bytes()),
    "pdf": lambda path: pdf_file(path, ["Café open"]),
    "epub": lambda path: epub_file(path, one="<p>Café open</p>"),
    "xlsx": lambda path: workbook(path, One=[["text"], ["Café open"]]),
    "srt": lambda path: write(path, SRT),
    "vtt": lambda path: write(path, VTT),
}


def test_word_gives_the_body_with_its_changes_accepted(tmp_path):
    changes = (
        "<w:del><w:r><w:delText>no</w:delText></w:r></w:del><w:ins><w:r><w:tab/><w:t>new</w:t></w:r></w:ins>"
    )
    table = f"<w:tbl><w:tr><w:tc>{paragraph('one')}</w:tc><w:tc>{paragraph('two')}</w:tc></w:tr></w:tbl>"
    (document,) = read(
        word_file(tmp_path / "a.docx", paragraph("Ca", "fé", changes) + table + paragraph("end"))
    )
    assert document.paragraphs == ["Café new", "one", "two", "end"]
    assert document.fields == {"title": "Tides", "author": "Anon"}


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    (document,) = read(epub_file(tmp_path / "a.epub", z="<h1>Café</h1><p>one&nbsp;a</p>", a="two"))
    assert (document.paragraphs, document.fields) == (["Café", "one a", "two"], {"title": "Tides"})


def test_excel_rows_are_records_with_cells_as_typed(tmp_path):
    rows = [["Export"], [], ["id", "Text", "day", "share"], [7, "one", datetime.date(2021, 1, 2), 0.1 + 0.2]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["about"], ["this"]], Rows=rows, More=[["text"], ["two"]])
    first, second = read(path, notes := Notes())
    assert (first.id, first.paragraphs, first.fields) == ("7", ["one"], {"day": "2021-01-02", "share": "0.3"})
    assert (second.paragraphs, count(notes, "worksheets without")) == (["two"], 1)


def test_a_metadata_sheet_may_be_an_excel_file(tmp_path):
    sheet = workbook(tmp_path / "sheet.xlsx", One=[["Novels"], ["year", "file"], [1844, "a.txt"]])
    write(tmp_path / "a.txt", "word")
    assert [each.fields for each in read(tmp_path, metadata=sheet)] == [{"year": "1844"}]


def test_subtitles_give_only_what_is_said(tmp_path):
    assert texts(write(tmp_path / "a.srt", SRT.replace("\n", "\r\n"))) == [["Café is open 1999"]]
    assert texts(write(tmp_path / "a.vtt", VTT)) == [["Café is open & 1999"]]
    rolling = (
        "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n \nso<00:00:01.200><c> we</c><00:00:01.400><c> go</c>\n\n"
        "00:00:02.000 --> 00:00:03.000\nso we go\nhome\n"
    )
    assert texts(write(tmp_path / "a.vtt", rolling)) == [["so we go home"]]


def test_paperwork_in_a_folder_does_not_stop_a_build(tmp_path, monkeypatch):
    write(tmp_path / "one/a.txt", "word")
    workbook(tmp_path / "one/list.xlsx", One=[["a"], ["b"]])
    assert (texts(tmp_path / "one", notes := Notes()), count(notes, "worksheets")) == ([["word"]], 1)
    with pytest.raises(WordkinError, match="no field called 'text'"):
        read(tmp_path / "one/list.xlsx")
    write(tmp_path / "two/a.conllu", row(1, "word"))
    pdf_file(tmp_path / "two/guide.pdf", ["How to tag"])
    assert (len(read(tmp_path / "two", notes)), count(notes, "are annotated")) == (1, 1)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert (read(tmp_path / "two", notes, include="*.pdf"), count(notes, "office extra")) == ([], 1)


@pytest.mark.parametrize("suffix", MAKERS)
def test_damage_fails_only_with_a_message(tmp_path, suffix):
    path, generator = MAKERS[suffix](tmp_path / f"a.{suffix}"), random.Random(1)
    sound = path.read_bytes()

    def damaged(content):
        at = generator.randrange(len(content))
        return (
            content[:at]
            + generator.randbytes(generator.randrange(3))
            + content[at + generator.choice([1, 9]) :]
        )

    for number in range(4 if suffix == "pdf" else 16):
        write(path, sound)
        if number % 2 and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as package:
                name = generator.choice(
                    [n for n in package.namelist() if "styles" not in n and package.read(n)]
                )
                content = package.read(name)
            with_member(path, name, [damaged(content)])
        else:
            write(path, damaged(sound))
        with suppress(WordkinError):
            assert all(document.paragraphs for document in read(path))


CAPPED = """
import resource, sys
from wordkin.errors import WordkinError
from reading.reading_support import read
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
for path in sys.argv[1:]:
    try:
        print(len(read(path)), "documents")
    except WordkinError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_files_past_a_limit_are_refused_under_a_memory_cap(tmp_path, request):
    spaces, deep = b" " * (1 << 20), [b"<div>" * 100_000]
    members = {"docx": "word/document.xml", "xlsx": "xl/worksheets/sheet1.xml", "epub": "in/one x.xhtml"}
    large = with_member(MAKERS["epub"](tmp_path / "large.epub"), members["epub"], [spaces] * 513).read_bytes()
    expected = {write(tmp_path / f"large.{suffix}", large): "limit of 512 MiB" for suffix in members}
    for suffix, member in members.items():
        expected[with_member(MAKERS[suffix](tmp_path / f"deep.{suffix}"), member, deep)] = "nested deeper"
    expected |= {
        with_member(
            MAKERS["docx"](tmp_path / "long.docx"), members["docx"], [spaces] * 65
        ): "limit of 64 MiB",
        write(tmp_path / "large.srt.gz", gzip.compress(spaces) * 900): "limit of 64 MiB",
        write(tmp_path / "deep.md", ">" * 100_000 + " a"): "nested deeper",
        write(tmp_path / "deep.xml", "<TEI><text><body>" + "<choice>" * 100_000): "nested deeper",
    }
    command = [sys.executable, "-c", CAPPED, *expected]
    done = subprocess.run(command, cwd=request.path.parents[1], capture_output=True, text=True, check=True)
    for line, (path, message) in zip(done.stdout.splitlines(), expected.items(), strict=True):
        assert path.name in line
        assert message in line


def test_word_leaves_out_what_it_does_not_show(tmp_path):
    def run(text, properties):
        return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"

    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Box')}</w:txbxContent></w:pict></w:r>"
    body = [
        paragraph("The ", run("draft ", "<w:vanish/>"), box, run("harbor", '<w:vanish w:val="0"/>')),
        paragraph("<w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>", "fro"),
        paragraph("<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>", "ze"),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{paragraph('Click')}</w:sdtContent></w:sdt>",
        "<w:altChunk/>",
    ]
    assert texts(word_file(tmp_path / "a.docx", "".join(body)), notes := Notes()) == [
        ["The harbor", "Box", "froze"]
    ]
    assert count(notes, "embedded") == 1


def test_excel_cells_keep_their_meaning(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    cells = {"text": "a_x000D_\nb", "code": 7, "country": "NA", "lost": "#N/A", "sum": "=1+1", "ok": True}
    cells |= {"at": datetime.datetime(2021, 1, 2, 3, 4), "took": datetime.timedelta(hours=30), "small": 1e-7}
    book.active.append(list(cells))
    book.active.append(list(cells.values()))
    book.active["B2"].number_format = "000"
    book.active["XFD1"], book.active["XFD2"] = "far", "out"
    book.save(tmp_path / "a.xlsx")
    (document,) = read(tmp_path / "a.xlsx", notes := Notes())
    assert (document.paragraphs, count(notes, "formulas")) == (["a", "b"], 1)
    assert document.fields == {
        "code": "007", "country": "NA", "ok": "true", "at": "2021-01-02T03:04:00", "took": "1 day, 6:00:00",
        "small": "1e-07", "far": "out",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("suffix", "member", "opening", "repeated", "closing"),
    [
        ("docx", "word/document.xml", "<document><body>", "<p><r><t>a</t></r></p>", "</body></document>"),
        ("xlsx", "xl/worksheets/sheet1.xml", '<worksheet><row><c t="str"><v>text</v></c></row>',
         '<row><c t="str"><v>a</v></c><c r="XFD9"/></row>', "</worksheet>"),
    ],
    ids=["docx", "xlsx"],
)  # fmt: skip
def test_office_files_are_not_held_whole(tmp_path, monkeypatch, suffix, member, opening, repeated, closing):
    """The first passage comes long before the end of the file, which is damaged."""
    monkeypatch.setattr(limits, "PASSAGE_BYTES", 100)
    blocks = [opening.encode(), repeated.encode() * 20_000, b"</damaged>", closing.encode()]
    path, notes = with_member(MAKERS[suffix](tmp_path / f"a.{suffix}"), member, blocks), Notes()
    assert 15_000 < sum(map(len, texts(path, notes, skip_bad=True))) <= 20_000
    assert count(notes, "bad files") == 1


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["we went", "we went\nhome", "home", "home\nat last"], "we went home at last"),
        (["No.", "No.", "It was\n1984", "7"], "No. No. It was 1984 7"),
        (["a b", "a b\nc", "a b\nc\nd e", "c\nd e\nf", "d e\nf\ng"], "a b c d e f g"),
        (["we", "we went", "we went home", "we went home\nat", "at last"], "we went home at last"),
        (["No.", "No. Never.", "Why?", "Because."], "No. No. Never. Why? Because."),
        (
            ["[Music]", "- ANN: I know.\n- (sighs) Go (now).", "NOTE: ALL CAPS"],
            "- I know. - Go (now). NOTE: ALL CAPS",
        ),
    ],
)
def test_rolling_captions_count_once_and_other_repeats_stay(tmp_path, cues, said):
    content = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    assert texts(write(tmp_path / "a.srt", content)) == [[said]]


def test_an_epub_s_marks_are_no_words_and_its_metadata_is_the_original_s(tmp_path):
    body = (
        '<p>The harbor<a epub:type="noteref">7</a> <span role="doc-pagebreak"/>froze '
        '<span class="pagenum">[2]</span><![CDATA[a<b]]></p>'
    )
    about = (
        '<dc:date event="ops-publication">2009</dc:date><dc:date event="original-publication">1851</dc:date>'
        '<dc:creator>Ann</dc:creator><dc:creator role="trl">Bo</dc:creator><dc:creator id="c">Cy</dc:creator>'
        '<meta refines="#c" property="role">ill</meta></metadata>'
    )
    with zipfile.ZipFile(path := epub_file(tmp_path / "a.epub", one=body)) as book:
        listing = book.read("in/book.opf").replace(b"</metadata>", about.encode())
    (document,) = read(with_member(path, "in/book.opf", [listing]))
    assert document.paragraphs == ["The harbor froze a<b"]
    assert document.fields == {"title": "Tides", "author": "Ann", "date": "1851"}


@pytest.mark.parametrize("suffix", ["docx", "odt", "epub"])
def test_files_from_libreoffice_give_the_text_that_it_shows(suffix):
    (document,) = read(SAVED / f"harbor.{suffix}", notes := Notes())
    shown = [
        "The first café",
        "The harbor froze.",
        "The harvest¹² was very late.",
        "Boxed words",
        "left",
        "right",
    ]
    if suffix == "epub":  # its writer splits a paragraph at a frame, and puts the notes last
        shown[2:] = ["The harvest¹² was", "Boxed words", "very late.", "left", "right", "In winter."]
    assert document.paragraphs == shown
    assert document.fields.items() >= {"title": "Tides", "author": "Anon"}.items()
    assert count(notes, "hides") > 0
    assert count(notes, "footnotes and comments") == (0 if suffix == "epub" else 2)


def test_strict_open_xml_is_read(tmp_path):
    for suffix in ("docx", "xlsx"):
        with zipfile.ZipFile(path := MAKERS[suffix](tmp_path / f"a.{suffix}")) as package:
            members = {name: package.read(name) for name in package.namelist()}
        with zipfile.ZipFile(path, "w") as package:
            for name, content in members.items():
                usual = rb"schemas.openxmlformats.org/(officeDocument|\w+ml)/2006"
                package.writestr(name, re.sub(usual, rb"purl.oclc.org/ooxml/\1", content))
        assert texts(path) == [["Café open"]]


def test_word_styles_hide_text_by_inheritance_and_toggle_each_other(tmp_path):
    styles = (
        '<styles><style styleId="Off"><rPr><vanish/></rPr></style><style styleId="Heir"><basedOn val="Off"/>'
        '</style><style styleId="On"><basedOn val="Off"/><rPr><vanish val="0"/></rPr></style>'
        '<style styleId="Ring"><basedOn val="Ring"/></style></styles>'
    )

    def run(text, style, direct=""):
        return f'<w:r><w:rPr><w:rStyle w:val="{style}"/>{direct}</w:rPr><w:t>{text} </w:t></w:r>'

    body = paragraph(
        run("no", "Heir"),
        run("one", "On"),
        run("two", "Ring"),
        run("three", "Off", '<w:vanish w:val="false"/>'),
    ) + paragraph('<w:pPr><w:pStyle w:val="Heir"/></w:pPr>', "no", run("four", "Off"))
    path = with_member(word_file(tmp_path / "a.docx", body), "word/styles.xml", [styles.encode()])
    assert texts(path) == [["one two three", "four"]]


def test_word_reads_or_reports_what_is_not_a_run_of_text(tmp_path):
    def field(mark):
        return f'<w:r><w:fldChar w:fldCharType="{mark}"/></w:r>'

    def result(text):
        return paragraph(field("begin"), field("separate"), text, field("end"))[5:-6]

    symbols = '<w:r><w:sym w:font="Symbol" w:char="F062"/><w:sym w:font="Wingdings" w:char="F04A"/></w:r>'
    body = (
        paragraph(symbols, "rays", "<w:oMath><w:r><w:t>ab</w:t></w:r></w:oMath>", "glow")
        + paragraph(field("begin"), result("inner"), field("separate"), "Dear", field("end"))
        + paragraph("mark", '<w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>a</w:t></w:r>', "ed")
    )
    embedded = {
        "a.html": b"<p>web</p><p hidden>no</p>",
        "a.mht": b"Content-Type: text/html; charset=cp1252\n"
        b"Content-Transfer-Encoding: quoted-printable\n\ncaf=E9",
        "a.txt": b"a<b\r\nplain",
        "a.rtf": b"{\\rtf1 rich}",
    }
    path = word_file(tmp_path / "a.docx", body + "".join(f'<w:altChunk w:id="{name}"/>' for name in embedded))
    links = "".join(f'<Relationship Id="{name}" Type="aFChunk" Target="/{name}"/>' for name in embedded)
    embedded["word/_rels/document.xml.rels"] = f"<Relationships>{links}</Relationships>".encode()
    for name, content in embedded.items():
        with_member(path, name, [content])
    assert texts(path, notes := Notes()) == [["β rays glow", "Dear", "marked", "web", "café", "a<b", "plain"]]
    assert [count(notes, words) for words in ("symbol fonts", "equations", "embedded")] == [1, 1, 1]


def test_opendocument_leaves_out_hidden_sections_and_fields(tmp_path):
    content = (
        '<document-content><body><section display="none"><p>no</p></section>'
        '<p><hidden-paragraph is-hidden="true"/>no</p>'
        '<p>one<hidden-text is-hidden="true">no</hidden-text><tab/>'
        "<placeholder>no</placeholder><ruby><ruby-base>two</ruby-base><ruby-text>no</ruby-text></ruby></p>"
        "<list><list-item><number>1.</number><p>three</p></list-item></list></body></document-content>"
    )
    path = with_member(MAKERS["odt"](tmp_path / "a.odt"), "content.xml", [content.encode()])
    assert texts(path) == [["one two", "three"]]


def test_rows_that_a_filter_hides_are_read_and_reported(tmp_path):
    import openpyxl

    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", One=[["text"], ["one"], ["two"]]))
    book.active.row_dimensions[3].hidden = True
    book.save(path)
    assert (texts(path, notes := Notes()), count(notes, "hides them")) == ([["one"], ["two"]], 1)


@pytest.mark.parametrize("block_bytes", [5, 1 << 20])
def test_an_epub_in_dtbook_with_cdata_and_a_page_that_is_a_picture(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    book = (
        "<dtbook><head/><book><doctitle>Tides</doctitle><docauthor>Ann</docauthor><level1><pagenum>7</pagenum>"
        "<poem><title>Ice</title><line>one<noteref>1</noteref></line><line><![CDATA[a<b> &amp;]]> c</line>"
        "</poem></level1></book></dtbook>"
    )
    listing = (
        '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator id="a">Ann</dc:creator>'
        '<meta refines="#a" property="role">aut</meta><meta refines="#a" property="role">ill</meta>'
        "<dc:date>0101-01-01T00:00:00+00:00</dc:date>"
        '<item id="b" href="b.xml" media-type="application/x-dtbook+xml"/>'
        '<item id="c" href="c.svg" media-type="image/svg+xml"/>'
        '<itemref idref="b"/><itemref idref="c"/></package>'
    )
    path = with_member(epub_file(tmp_path / "a.epub"), "in/book.opf", [listing.encode()])
    (document,) = read(with_member(path, "in/b.xml", [book.encode()]), notes := Notes())
    assert document.paragraphs == ["Tides", "Ann", "Ice", "one", "a<b> &amp; c"]
    assert (document.fields, count(notes, "pictures")) == ({"author": "Ann"}, 1)
