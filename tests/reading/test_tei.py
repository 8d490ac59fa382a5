"""TEI as its guidelines define it: what ends a word, what is no running text, dates and tags."""

import pytest
from reading.reading_support import count, read, texts, write

import wordkin
from wordkin.errors import WordkinError
from wordkin.reading.notes import Notes

OUTSIDE_DTD = '<!DOCTYPE TEI SYSTEM "tei.dtd">'
TAGGED = (
    '<p><s><w pos="DET" lemma="a">A</w><w pos="ADJ" lemma="bright">brighter</w> <name>'
    '<w pos="NOUN" lemma="day">d<hi>a</hi>y</w></name><pc>.</pc></s><note><w lemma="no">no</w></note></p>'
)


def tei(path, body, header="", prolog=""):
    text = f"<teiHeader>{header}</teiHeader><text><body>{body}</body></text>"
    return write(path, f'{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0">{text}</TEI>')


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('some-<lb break="no"/>thing', "something"),
        ('some¬\n<pb break="no"/><fw>12</fw>\n<lb break="no"/>thing', "something"),
        ('some<pc force="weak">-</pc><cb break="no"/>thing', "something"),
        ("<hi>one</hi>\n<hi>two</hi>", "one two"),
        ("well-<lb/>known", "well- known"),
        ("<choice><unclear>cot</unclear><unclear>cat</unclear></choice>", "cot"),
        ("<choice><abbr>Dr</abbr><expan>D<ex>octo</ex>r</expan></choice>", "Doctor"),
        ("<choice><sic>teh</sic><corr>the</corr><corr>tea</corr></choice>", "the"),
        ("<sic>teh</sic> <orig>olde</orig>", "teh olde"),
        ("a <app><rdg>cot</rdg><rdg>cat</rdg></app>", "a cot"),
        ("<app><rdg>cot</rdg><rdgGrp><rdg>cut</rdg><lem>cat</lem></rdgGrp></app>", "cat"),
        ("<name><w>New</w></name><name><w>York</w></name>", "New York"),
        ("<forename>Ada</forename><surname>Byron</surname>'s", "Ada Byron's"),
        ('<w>ca</w><w join="left">n\'t</w><w join="right">l\'</w><w>eau</w>', "can't l'eau"),
        ("five<gap><desc>torn</desc></gap>six<space/>seven", "five six seven"),
        ("c<subst>\n<del>o</del>\n<add>a</add>\n</subst>t", "cat"),
        ("ca<supplied>t</supplied><surplus>t</surplus><metamark>^</metamark>", "cat"),
        ("one<figure><figDesc>A ship</figDesc></figure>two", "one|two"),
        ("one<lg><l>two</l><l>three</l></lg>", "one|two three"),
    ],
)
def test_what_ends_a_word_joins_one_or_is_no_text(tmp_path, markup, words):
    assert "|".join(texts(tei(tmp_path / "a.xml", f"<p>{markup}</p>"))[0]) == words


def test_standard_entities_are_known_under_an_outside_dtd_and_others_refused(tmp_path):
    write(tmp_path / "tei.dtd", '<!ENTITY own "fetched">')
    with_set = OUTSIDE_DTD.replace(">", ' [<!ENTITY % latin SYSTEM "latin.ent"> %latin;]>')
    for prolog in (OUTSIDE_DTD, with_set):
        assert texts(tei(tmp_path / "a.xml", "<p>caf&eacute;</p>", prolog=prolog)) == [["café"]]
        with pytest.raises(WordkinError, match="Entity 'own' not defined"):
            read(tei(tmp_path / "a.xml", "<p>&own;</p>", prolog=prolog))


@pytest.mark.parametrize(
    ("header", "date", "place"),
    [
        (
            '<sourceDesc><bibl type="digitalSource"><date>2000</date></bibl>'
            '<bibl type="firstEdition"><date>1844</date></bibl></sourceDesc>',
            "1844",
            "first edition",
        ),
        (
            "<sourceDesc><bibl><date>1990</date></bibl><bibl><date>1844</date></bibl></sourceDesc>",
            "1844",
            "<source",
        ),
        (
            "<sourceDesc><date>1990</date></sourceDesc>"
            '<creation><date notBefore="1150" notAfter="1200"/></creation>',
            "1150 to 1200",
            "<creation>",
        ),
        ("<publicationStmt><date>2020</date></publicationStmt>", None, "taken from"),
    ],
)
def test_the_date_is_when_the_work_was_made(tmp_path, header, date, place):
    (document,) = read(tei(tmp_path / "a.xml", "<p>word</p>", header), notes := Notes())
    assert (document.fields.get("date"), count(notes, place)) == (date, bool(date))


def test_tagged_tei_is_an_annotated_corpus(tmp_path):
    path = tei(tmp_path / "a.xml", TAGGED)
    ((tokens,),) = (document.sentences for document in read(path))
    assert [token[:3] for token in tokens] == [
        ("A", "a", "DET"), ("brighter", "bright", "ADJ"), ("day", "day", "NOUN"), (".", None, "PUNCT"),
    ]  # fmt: skip
    corpus = wordkin.index(path, tmp_path / "index")
    assert corpus.concordance('[lemma="bright" & pos="ADJ"] [] [word="\\."]').total == 1


def test_tags_are_left_out_when_asked_or_beside_plain_text(tmp_path):
    assert texts(tei(tmp_path / "a.xml", TAGGED), untagged=True) == [["A brighter day."]]
    tei(tmp_path / "b.xml", "<p>plain</p>")
    assert texts(tmp_path, notes := Notes()) == [["A brighter day."], ["plain"]]
    assert count(notes, "without their tags") == 1


def test_dependencies_and_contractions_of_tagged_tei(tmp_path):
    body = (
        '<s xml:id="s"><w>du<w xml:id="a" norm="de" lemma="de" msd="UPosTag=ADP"/>'
        '<w xml:id="b" norm="le" lemma="le" msd="UPosTag=DET|Number=Sing"/></w> '
        '<w xml:id="c" lemma="pain" msd="UPosTag=NOUN">painpain</w><linkGrp>'
        '<link ana="ud-syn:case" target="#c #a"/><link ana="ud-syn:root" target="#s #c"/></linkGrp></s>'
    )
    (document,) = read(tei(tmp_path / "a.xml", body))
    assert [(t.form, t.tag, t.head, t.relation, t.surface) for t in document.sentences[0]] == [
        ("de", "ADP", 2, "case", "du"),
        ("le", "DET", -1, "", ""),
        ("painpain", "NOUN", -1, "root", None),
    ]
