"""Who speaks in a TEI play or transcript, what the header says of them, and XInclude."""

import zipfile

import pytest
from reading.reading_support import count, texts, write

import wordkin
from wordkin.reading.notes import Notes

PEOPLE = """<listPerson>
  <person xml:id="ada"><persName><forename>Ada</forename><surname>Reed</surname></persName><sex value="F"/>
    <birth when="1961-04-02"><placeName>Hull</placeName></birth>
    <affiliation ref="#house" role="member" from="2001"/>
    <affiliation ref="#party.R" role="member" from="2001-05-01" to="2019-12"/>
    <affiliation ref="#party.G" role="member" from="2020-01-01"/></person>
  <person xml:id="ben" sex="M"><persName>Ben Oak</persName><affiliation ref="#party.R"/></person>
</listPerson>"""
PARTIES = """<listOrg><org xml:id="house" role="parliament"><orgName full="yes">The House</orgName></org>
  <org xml:id="party.R" role="politicalParty"><orgName full="abb">R</orgName><orgName>Reds</orgName></org>
  <org xml:id="party.G" role="politicalParty"><orgName full="yes">Greens</orgName></org></listOrg>"""
PLAY = """<castList><castItem>Cook, a servant</castItem></castList>
<div type="act"><head>One</head><div type="scene" n="iv"><stage>Enter both.</stage>
  <sp who="#ada"><speaker>ADA</speaker><l>Bring soup <stage type="delivery">aside</stage> now</l></sp>
  <sp><speaker>First <hi>Cook</hi>.<note>sic</note></speaker><p>Never</p></sp></div></div>
<div type="act"><sp who="#ada #ben"><speaker>BOTH</speaker>
  <p>Alas <vocal><desc>sighs</desc></vocal></p></sp></div>"""


def tei(body, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>'


def include(href):
    return f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{href}"/>'


def said(corpus, *where):
    return " ".join(line.match for line in corpus.concordance('[word="\\w+"]', where=where, top=99).lines)


def test_a_play_gives_each_character_only_what_they_say(tmp_path):
    corpus = wordkin.index(write(tmp_path / "a.xml", tei(PLAY, PEOPLE)), tmp_path / "index")
    assert said(corpus) == "One Enter both Bring soup aside now Never Alas"
    assert said(corpus, "who=ada") == said(corpus, "name=Ada Reed") == "Bring soup now Alas"
    assert said(corpus, "who=First Cook") == "Never"
    assert said(corpus, "sex=M") == said(corpus, "act=2") == "Alas"
    assert said(corpus, "stage=direction|delivery", "scene=iv") == "Enter both aside"
    assert corpus.concordance("alas").lines[0].fields == {"who": "ada, ben"}


def test_an_author_s_identifier_is_no_part_of_the_name(tmp_path):
    author = '<titleStmt><author><persName>Ada Reed</persName> <idno type="x">Q1</idno></author></titleStmt>'
    corpus = wordkin.index(write(tmp_path / "a.xml", tei("<p>one</p>", author)), tmp_path / "index")
    assert [row.key for row in corpus.frequencies(by="author").rows] == ["Ada Reed"]


def test_each_text_of_a_corpus_has_its_own_people(tmp_path):
    own = '<person xml:id="ben" sex="X"/>'
    plays = [tei(f'<u who="ada ben">{word}</u>', header) for word, header in [("one", own), ("two", "")]]
    path = write(
        tmp_path / "a.xml", f"<teiCorpus><teiHeader>{PEOPLE}</teiHeader>{''.join(plays)}</teiCorpus>"
    )
    corpus = wordkin.index(path, tmp_path / "index")
    assert [said(corpus, f"sex={sex}") for sex in "XMF"] == ["one", "two", "one two"]


def parliament(tagged):
    def sitting(date, word):
        words = [
            f'<s><w lemma="{each}" msd="UPosTag=NOUN">{each}</w></s>' if tagged else each
            for each in (word, "tax")
        ]
        body = (
            f'<note type="speaker">Ms Reed</note><u who="#ada" ana="#chair topic:x" xml:id="u{word}">'
            f'<seg xml:id="a">{words[0]}</seg> <seg xml:id="b">{words[1]}</seg></u>'
            f'<u who="#ben">{words[1]}</u>'
        )
        return tei(body, f'<settingDesc><setting><date when="{date}"/></setting></settingDesc>')

    days = {"2019/a.xml": sitting("2019-12-31", "rail"), "2020/b.xml": sitting("2020-01-01", "wind")}
    lists = {"people.xml": PEOPLE, "parties.xml": PARTIES}
    header, days_included = ("".join(map(include, names)) for names in (lists, days))
    return {
        "all.xml": f"<teiCorpus><teiHeader>{header}</teiHeader>{days_included}</teiCorpus>",
        **lists,
        **days,
    }


@pytest.mark.parametrize(("source", "tagged"), [("in", True), ("in/all.xml", False), ("in.zip", False)])
def test_a_parliament_is_read_once_with_the_parties_of_each_day(tmp_path, source, tagged):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, text in parliament(tagged).items():
            archive.write(write(tmp_path / "in" / name, text), f"in/{name}")
    corpus = wordkin.index(tmp_path / source, tmp_path / "index")
    assert {row.key: (row.count, row.words) for row in corpus.frequencies("tax", by="party").rows} == {
        "Greens": (1, 2),
        "R": (3, 4),
    }
    assert said(corpus, "ana=chair", "party_name=Reds", "birth<1970", "affiliation=The House") == "rail tax"
    assert corpus.info().sentences == 6
    assert (corpus.info().lemmas is not None) == tagged
    assert not [
        note
        for note in corpus.add(tmp_path / source).notes
        if "skipped" in note.reason and "files" in note.reason
    ]


def test_the_texts_of_a_corpus_may_each_include_one_list_of_persons(tmp_path):
    write(tmp_path / "in/people.xml", PEOPLE)
    for word in ("one", "two"):
        write(tmp_path / f"in/{word}.xml", tei(f'<u who="#ada">{word}</u>', include("people.xml")))
    write(tmp_path / "in/all.xml", f"<teiCorpus>{include('one.xml')}{include('two.xml')}</teiCorpus>")
    assert said(wordkin.index(tmp_path / "in", tmp_path / "index"), "sex=F") == "one two"


def test_inclusions_stay_inside_the_source_and_are_read_once(tmp_path):
    outside = write(tmp_path / "outside.xml", "<p>private</p>")
    write(
        tmp_path / "in/parts/one.xml", f"<div><p>chapter</p>{include('../a.xml')}{include('one.xml')}</div>"
    )
    (tmp_path / "in/link.xml").symlink_to(outside)
    refused = ["../outside.xml", "%2e%2e/outside.xml", "link.xml", outside, outside.as_uri(), "lost.xml"]
    body = "".join(map(include, ["parts/one.xml", "parts/one.xml", *refused]))
    assert texts(write(tmp_path / "in/a.xml", tei(body)), notes := Notes()) == [["chapter"]]
    assert count(notes, "inclusions left out") == len(refused) + 3
