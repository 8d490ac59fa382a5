"""CoNLL-U and vertical text."""

import pytest
from reading.reading_support import count, read, row, texts, write

import wordkin
from wordkin.errors import WordkinError
from wordkin.reading.documents import Token
from wordkin.reading.notes import Notes


def test_conllu_ranges_and_empty_nodes_take_no_position(tmp_path):
    content = (
        row("1-2", "au", head="_", misc="SpaceAfter=No")
        + row(1, "à", "à", "ADP", 3, "case")
        + row(2, "le", "le", "DET", 3, "det")
        + row("2.1", "ghost", head="_")
        + row(3, "26 000", "_", "NUM", 0, "root")
        + row(4, "#\u2028b", "_", "_", "_", "_")
    )
    (document,) = read(write(tmp_path / "a.conllu", content))
    assert [[token._replace(attributes=()) for token in tokens] for tokens in document.sentences] == [
        [
            Token("à", "à", "ADP", 2, "case", False, "au"),
            Token("le", "le", "DET", 2, "det", False, ""),
            Token("26 000", None, "NUM", -1, "root"),
            Token("#\u2028b"),
        ]
    ]


def test_conllu_documents_and_their_metadata(tmp_path):
    openings = ["", "# newdoc id = x\n# meta::genre = news\n# sent_id = 1\n", "", "# newdoc\n"]
    path = write(tmp_path / "a.conllu", "".join(opening + row(1, "w") + "\n" for opening in openings))
    assert [(each.id, each.fields, len(each.sentences)) for each in read(path)] == [
        ("a.conllu", {}, 1),
        ("x", {"genre": "news"}, 2),
        ("a.conllu:10", {}, 1),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (row(2, "b").replace("\t_\n", "\n"), "not 9"),
        (row(2, "b", head=3), "head 3 is no word"),
        (row(2, "b", head=-1), "head '-1' is no word"),
        (row(1, "b"), "blank line"),
        (row("2-3", "b"), "range 2-3"),
        (row(2, ""), "form is empty"),
    ],
)
def test_a_bad_conllu_sentence_is_named_or_skipped(tmp_path, bad, cause):
    path = write(tmp_path / "a.conllu", row(1, "a") + bad + "\n" + row(1, "kept"))
    with pytest.raises(WordkinError, match=rf"a\.conllu, line 2: .*{cause}.*--skip-bad"):
        read(path)
    notes = Notes()
    assert read(path, notes, skip_bad=True)[0].forms == [["kept"]]
    assert count(notes, "bad sentences") == 1


@pytest.mark.parametrize("length", [10_001, 25_000])
def test_a_sentence_past_the_limit_is_refused(tmp_path, length):
    write(tmp_path / "a.conllu", "".join(row(n + 1, "w") for n in range(length)))
    write(tmp_path / "a.vrt", "<s>\n" + "w\n" * length)
    for path in tmp_path.iterdir():
        with pytest.raises(WordkinError, match="longer than the limit of 10,000"):
            read(path)


def test_vertical_tags_are_structure_and_rows_are_tokens(tmp_path):
    content = (
        '<corpus>\n<doc id="d" title="A &amp; B" year=1990>\n<text>\n<s n="1">\n&amp;lt;\tSYM\t-\n<g/>\n'
        "<\tSYM\t<\n<hi>\n<b>\tX\t<unknown>\n</hi>\n</s>\n</text>\n</doc>\n<doc>\nnext\tN\tnext\textra\n</doc>"
    )
    notes = Notes()
    first, second = read(write(tmp_path / "a.vrt", content), notes)
    assert (first.id, first.fields) == ("d", {"title": "A & B", "year": "1990"})
    assert first.sentences == [
        [
            Token("&lt;", None, "SYM", space_after=False, markup=("<text>",)),
            Token("<", "<", "SYM"),
            Token("<b>", None, "X", markup=("<hi>",)),
        ]
    ]
    assert (second.id, second.sentences) == ("a.vrt:2", [[Token("next", "next", "N")]])
    assert count(notes, "word,tag,lemma") == 1


def test_vertical_text_without_sentence_tags(tmp_path):
    (document,) = read(write(tmp_path / "a.vrt", "Go\n!\n”\nMr.\nLi\n<p>\nNew\n\nLast\n"))
    assert document.forms == [["Go", "!", "”"], ["Mr.", "Li"], ["New"], ["Last"]]


def test_a_column_of_normalized_words_is_not_taken_for_tags(tmp_path):
    rows = "Dogs\tDogs\tdog\tNOUN\tNumber=Plur\t1\nbarked\tbarked\tbark\tVERB\tTense=Past\t2\n"
    (document,) = read(write(tmp_path / "a.vert", rows))
    assert document.sentences == [[Token("Dogs", "dog", "NOUN"), Token("barked", "bark", "VERB")]]


def test_named_vertical_columns(tmp_path):
    path = write(tmp_path / "a.vert", "<s>\n1\tDogs\tdog\tN\t2\tnsubj\n2\tran\trun\tV\t0\troot\n</s>\n")
    assert read(path, columns="_,word,lemma,tag,head,relation")[0].sentences == [
        [Token("Dogs", "dog", "N", 1, "nsubj"), Token("ran", "run", "V", -1, "root")]
    ]
    with pytest.raises(WordkinError, match=r"line 2: .*6 tab-separated columns"):
        read(path, columns="_,word,_,_,_,_,lemma")
    with pytest.raises(WordkinError, match=r"line 2: .*not a number"):
        read(path, columns="_,word,head")


WORDS = [("The", "DT", "the"), ("dogs", "NNS", "dog"), ("were", "VBD", "be"), ("barking", "VBG", "bark")]


@pytest.mark.parametrize(
    ("opening", "layout"),
    [
        ("", "{0}\t{1}\t{2}"),
        ("", "{0}\t{2}\t{1}"),
        ("", "{3}\t{0}\t{2}\t{1}"),
        ("<!-- #vrt positional-attributes: ref pos word lemma feats/ -->\n", "{3}\t{1}\t{0}\t|{2}|\t|a|"),
    ],
)
def test_vertical_columns_are_those_that_the_file_shows(tmp_path, opening, layout):
    rows = "\n".join(layout.format(*cells, number) for number, cells in enumerate(WORDS, 1))
    (document,) = read(write(tmp_path / "a.vrt", f"{opening}<s>\n{rows}\n</s>\n"))
    assert [(token.form, token.tag, token.lemma) for token in document.sentences[0]] == WORDS


@pytest.mark.parametrize("columns", [None, "word,tag,lempos"])
def test_a_lempos_gives_a_lemma_and_a_part_of_speech(tmp_path, columns):
    path = write(tmp_path / "a.vrt", "dogs\tNN2\tdog-n\nre-ran\tVVD\tre-run-v\n12\tCD\t@card@-m\n")
    assert [(t.lemma, t.tag, t.attributes) for t in read(path, columns=columns)[0].sentences[0]] == [
        ("dog", "NOUN", (("tag", "NN2"), ("lempos", "-n"))),
        ("re-run", "VERB", (("tag", "VVD"), ("lempos", "-v"))),
        (None, "NUM", (("tag", "CD"), ("lempos", "-m"))),
    ]


@pytest.mark.parametrize("header", ["Tag;Class", "TAG;POS"])
def test_a_tag_map_gives_parts_of_speech_and_patterns_keep_the_tags(tmp_path, header):
    path = write(tmp_path / "a.vrt", "runs\tVVZv\trun\tgo\nran\tVVDv\trun\tgo\nrun\tNN1\trun\tgame\n")
    tag_map = write(tmp_path / "tags.csv", f"{header}\r\nVV*;verb\r\n")
    corpus = wordkin.index(
        path, tmp_path / "index", columns="word,tag,lemma,sense", tag_map=[tag_map, "N*=NOUN"]
    )
    patterns = '[pos="VERB"]', '[tag="VVDv"]', '[sense="game" & pos="NOUN"]'
    assert [corpus.concordance(pattern).total for pattern in patterns] == [2, 1, 1]


@pytest.mark.parametrize("name", ["corpus", "a.txt", "a.xml"])
def test_rows_of_tokens_are_not_read_as_prose(tmp_path, name):
    path = write(tmp_path / name, '<doc id="a">\n<s>\nDogs\tNNS\tdog\n<g/>\n.\tSENT\t.\n</s>\n</doc>\n')
    with pytest.raises(WordkinError, match="--input-format vertical"):
        read(path)
    assert texts(path, input_format="text")
    with pytest.raises(WordkinError, match="--input-format conllu"):
        read(write(path, "# text = Dogs\n" + row(1, "Dogs")))


@pytest.mark.parametrize(
    ("opening", "layout", "columns"),
    [
        ("", "{0}\t{1}\t{2}", "word,tag,lemma"),
        ("<!-- #vrt positional-attributes: word tag lemma -->\n", "{0}\t{1}\t{2}", None),
        ("", "{0}\t{1}\t{2}", None),
        ("", "{0}\t{2}\t{1}", None),
        ("", "{0}\t{1}\t{0}\t{2}", None),
    ],
)
def test_a_lempos_is_known_whatever_its_column_is_called(tmp_path, opening, layout, columns):
    rows = [("mice", "NNS", "mouse-n"), ("went", "VBD", "go-v"), ("better", "RBR", "well-a")]
    path = write(tmp_path / "a.vrt", opening + "\n".join(layout.format(*cells) for cells in rows))
    tokens = read(path, columns=columns)[0].sentences[0]
    assert [(token.lemma, token.tag) for token in tokens] == [
        ("mouse", "NOUN"),
        ("go", "VERB"),
        ("well", "ADV"),
    ]


def test_a_column_named_pos_is_kept_as_written(tmp_path):
    path = write(tmp_path / "a.vrt", "York\tNP\tYork-n\nbig\tADJ\tbig-a\n")
    york, big = read(path, columns="word,pos,lempos")[0].sentences[0]
    assert (york.tag, dict(york.attributes)["pos"], big.tag) == ("NOUN", "NP", "ADJ")


def test_a_tagger_s_rows_without_structure_are_not_read_as_prose(tmp_path):
    with pytest.raises(WordkinError, match="--input-format vertical"):
        read(write(tmp_path / "a.txt", "Dogs\tNNS\tdog-n\nran\tVVD\trun-v\n.\tSENT\t.-x\n"))
    assert texts(write(tmp_path / "a.txt", "Ann\tRome\tItaly\nBo\tOslo\tNorway\nCy\tUSA\tOhio\n"))
