"""PDF files, as typesetters and scanners make them."""

import pytest
from reading.office_support import pdf_file
from reading.reading_support import count, read, texts, write

from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.notes import Notes

NO_UNICODE_MAP = (
    b"<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/Identity-H/DescendantFonts[<</Type/Font/BaseFont/A"
    b"/Subtype/CIDFontType2/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>"
)


def drawn(instructions):
    return f"BT /F 12 Tf 50 700 Td {instructions} ET ".encode("cp1252")


def glyphs(text, shift):
    return drawn("<" + "".join(f"{ord(letter) - shift:04x}" for letter in text) + "> Tj")


def test_a_pdf_runs_on_over_its_pages_and_one_without_text_is_reported(tmp_path):
    pdf_file(tmp_path / "a.pdf", ["Café is", "open"], [], ["now."])
    pdf_file(tmp_path / "scan.pdf", b"0 0 9 9 re f")
    assert texts(tmp_path, notes := Notes()) == [["Café is open now."]]
    assert (count(notes, "no text layer"), count(notes, "pages without text")) == (1, 1)


def test_overprinting_accents_and_note_marks_give_the_words_that_are_seen(tmp_path):
    pages = [
        drawn("(Bold rules) Tj") + drawn("0.3 0 Td (Bold rules) Tj"),
        drawn("[(caf) -111 (´) 444 (e, Mo) 444 (¨) -111 (ller, `so´ x^2)] TJ"),
        drawn("(harvest) Tj /F 8 Tf 4 Ts (12) Tj /F 12 Tf 0 Ts ( of B52) Tj"),
    ]
    assert texts(pdf_file(tmp_path / "a.pdf", *pages)) == [
        ["Bold rules café, Möller, `so´ x^2 harvest¹² of B52"]
    ]


def test_only_the_typesetter_s_hyphens_are_joined(tmp_path):
    first = ["A well-known govern-", "ment is well-", "known to Anglo-", "Saxon har-"]
    assert texts(pdf_file(tmp_path / "a.pdf", first, ["bor folk of any harbor."])) == [
        ["A well-known government is well- known to Anglo- Saxon harbor folk of any harbor."]
    ]


def test_running_heads_go_and_headings_stand_alone(tmp_path):
    long = "The sentence on this page is long enough to fill a line"
    pages = [
        [f"Tides {n}", f"{word} froze", long, f"by the {word}", f"- {n} -"] for n, word in enumerate("ABC")
    ]
    assert texts(pdf_file(tmp_path / "a.pdf", *pages), notes := Notes()) == [
        ["A froze", f"{long} by the A B froze", f"{long} by the B C froze", f"{long} by the C"]
    ]
    assert count(notes, "running heads") == 6


def test_glyphs_without_a_unicode_map_are_reported_and_are_no_words(tmp_path):
    sentence = "the harbor froze in the winter"
    pdf_file(tmp_path / "garbage.pdf", glyphs(sentence, 29), font=NO_UNICODE_MAP)
    pdf_file(tmp_path / "plain.pdf", glyphs(sentence, 0), font=NO_UNICODE_MAP)
    notes = Notes()
    assert texts(tmp_path, notes) == [[sentence]]
    named = {reason.split(",")[0]: names for reason, names in notes.examples.items()}
    assert named["PDF pages with text left out"] == [f"{tmp_path / 'garbage.pdf'}, page 1"]
    assert named["PDF pages read as ASCII"] == [f"{tmp_path / 'plain.pdf'}, page 1"]


def test_a_scan_with_only_a_stamp_is_reported(tmp_path):
    picture = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
    read(pdf_file(tmp_path / "a.pdf", picture + drawn("(Town library) Tj")), notes := Notes())
    assert count(notes, "need OCR") == 1


def test_a_pdf_that_is_damaged_or_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    with pytest.raises(WordkinError, match=r"a\.pdf cannot be read as a PDF \(it is damaged"):
        read(write(tmp_path / "a.pdf", "words"))
    monkeypatch.setattr(limits, "MAX_PDF_MEMORY", 50 << 20)
    with pytest.raises(WordkinError, match="limit of 50 MiB"):
        read(pdf_file(tmp_path / "b.pdf", b"0 0 m 1 1 l S\n" * 2_000_000))


def test_a_note_s_number_that_a_browser_sets_apart_stays_in_its_line(tmp_path):
    page = drawn("(The harvest) Tj") + drawn("/F 6 Tf 64 7.5 Td (3) Tj") + drawn("68 0 Td (, I said.) Tj")
    assert texts(pdf_file(tmp_path / "a.pdf", page)) == [["The harvest³, I said."]]
