"""What a word and a sentence are, in the corpus and in queries."""

import random
import unicodedata

import pytest
from indexing.indexing_support import Built, add, build, conllu
from reading.reading_support import row, write

import wordkin
from wordkin import Document
from wordkin.errors import UsageError, WordkinError
from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.lookup import words as word_rules
from wordkin.lookup.words import MAX_WORD_BYTES, split_terms
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes


@pytest.mark.parametrize(
    ("spellings", "options"),
    [
        (["I’m", "I'm", "iʼm"], {}),
        (["été", unicodedata.normalize("NFD", "été"), "ÉTÉ"], {}),
        (["한국", unicodedata.normalize("NFD", "한국")], {}),
        (["ﬁnal", "final", "ＦＩＮＡＬ"], {}),
        (["hy\u00adphen", "hyphen", "hy\u2060phen", "\ufeffhyphen", "hy\ufeffphen"], {}),
        (["IŞIK", "ışık", "Işık"], {"language": "tr"}),
        (["İYİ", "iyi", unicodedata.normalize("NFD", "İyi")], {"language": "TR-tr"}),
        (["İstanbul", "istanbul"], {}),
        (["كتاب", "كِتَاب", "كتـــاب", "كِتَابٌ"], {"language": "ar"}),
        (["שלום", "שָׁלוֹם"], {"language": "he"}),
        (["ΟΔΟΣ", "οδος"], {}),
        (["Été", unicodedata.normalize("NFD", "Été")], {"keep_case": True}),
    ],
)
def test_spellings_of_one_term(tmp_path, spellings, options):
    built = build(tmp_path, [" ".join(spellings)], **options)
    assert len(built.postings()) == 1
    assert all(built.find(spelling) == list(range(len(spellings))) for spelling in spellings)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a\u00a0b\u202fc\u200bd\u3000e\u2028f", {}, "a b c d e f"),
        ("हिन्दी भाषा, كَتَبَ الوَلَدُ", {}, "हिन्दी भाषा كَتَبَ الوَلَدُ"),
        ("Maße Masse", {}, "maße masse"),
        ("Apple apple", {"keep_case": True}, "Apple apple"),
        ("don't 'tis dogs' rock'n'roll", {}, "don't tis dogs rock'n'roll"),
        ("well-being old--too old—too _make_ *make*", {}, "well being old too old too make make"),
        ("l'homme qu’il", {"language": "fr"}, "l' homme qu' il"),
        ("3.5 1,000 v2 end.Next", {}, "3.5 1,000 v2 end next"),
        ("東京タワーへ行く", {}, "東 京 タ ワ ー へ 行 く"),
        ("東京 タワー 。", {"tokens": "whitespace"}, "東京 タワー"),
        ("c++ usb-c 2.5mm -- c#", {"tokens": "whitespace"}, "c++ usb-c 2.5mm c#"),
        ("C++, usb-c; (2.5mm).", {"tokens": r"\w+(?:[-.]\w+)*[+#]*"}, "c++ usb-c 2.5mm"),
        ("See https://docs.example.org/help?x=1.", {}, "see https://docs.example.org/help?x=1"),
        ("(www.Example.org/a_(b)), ftp://x.org/", {}, "www.example.org/a_(b) ftp://x.org/"),
        ("<Ann.Lee+x@mail.example.org>, @ann a@b", {}, "ann.lee+x@mail.example.org ann a b"),
        ("见http://a.org/b和", {}, "见 http://a.org/b 和"),
        ("C++, .NET; (usb-c) 2.5mm don't.", {"tokens": "technical"}, "c++ .net usb-c 2.5mm don't"),
        ("c# node.js a_b x+y a--b ...so", {"tokens": "technical"}, "c# node.js a_b x y a b so"),
        ("Aujourd’hui quelqu'un l'a jusqu'à", {"language": "fr"}, "aujourd'hui quelqu'un l' a jusqu' à"),
        ("d'aujourd'hui presqu'île", {"language": "fr"}, "d' aujourd'hui presqu'île"),
        ("dell'arte", {"language": "it"}, "dell' arte"),
        ("Lehrer:innen Ärzt_in jede:r", {"language": "de"}, "lehrer:innen ärzt_in jede:r"),
        ("Lehrer*innenzimmer so:indem", {"language": "de"}, "lehrer*innenzimmer so indem"),
        (
            "Kolleg/innen Lehrer/in an/in außen/innen",
            {"language": "de"},
            "kolleg/innen lehrer/in an in außen innen",
        ),
        ("il·legal l'Il·lustre a·b", {"language": "ca"}, "il·legal l' il·lustre a b"),
        ('צה"ל צה״ל ח"כים ג׳ירפה ה"שלום"', {"language": "he"}, 'צה"ל צה"ל ח"כים ג\'ירפה ה שלום'),
        ("İzmir'e 1923’te İzmir", {"language": "tr"}, "izmir 1923 izmir"),
        ("harvest¹² failed,³ km² 10⁶ 1990.⁴ end", {}, "harvest failed km2 106 1990 end"),
        ("closed.[4][12] a[4] see [5],[1234]", {}, "closed a 4 see 5 1234"),
        ("Lehrer:innen", {}, "lehrer innen"),
        ("我们在北京学习iPhone。", {"language": "zh-TW"}, "我们 在 北京 学习 iphone"),
        ("東京の大学と猫", {"language": "ja"}, "東京 の 大学 と 猫"),
        ("ฉันชอบกินข้าว", {"language": "tha"}, "ฉัน ชอบ กิน ข้าว"),
    ],
)
def test_the_words_of_a_text(tmp_path, text, options, words):
    built = build(tmp_path, [text], **options)
    assert built.words() == words.split()
    assert built.spelled() == [text]
    assert built.find(text) == [0]
    for word in words.split():
        assert built.find(word) == [at for at, other in enumerate(words.split()) if other == word]


_PIECES = [
    *"aélL1 \n.-_:/*·@+#'’(),北京กิ\u00ad\u00a0\0",
    *("www.", "http://", "x.org", "innen", "in", "qu", "jusqu", "hui", "++", "大学"),
    *("¹", "⁴", "[4]", "]", "צ", '"', "״", "aaa"),
]


@pytest.mark.parametrize("language", [None, "fr", "it", "de", "zh", "ca", "he", "tr"])
@pytest.mark.parametrize("tokens", ["words", "technical"])
def test_the_indexer_finds_the_words_that_a_query_is_split_into(tmp_path, language, tokens):
    generator = random.Random(0)
    texts = ["a " + "".join(generator.choices(_PIECES, k=40)) for _ in range(1500)]
    built = build(tmp_path, texts, language=language, tokens=tokens)
    assert built.documents() == [" ".join(split_terms(text, built.index.options)) for text in texts]


def test_a_note_mark_hides_no_full_stop(tmp_path):
    corpus = wordkin.index(Document("It closed.[4] Workers left.¹ Workers, etc.[2] workers."), tmp_path)
    assert corpus.concordance('<s> [lc="workers"]').total == 2


def test_a_line_end_splits_no_word(tmp_path):
    chinese = write(tmp_path / "zh.txt", "人人生而自\n由，人人都有自由。")
    assert wordkin.index(chinese, tmp_path / "zh", language="zh").concordance('"自由"').total == 2
    scanned = write(tmp_path / "en.txt", "The govern¬\nment fell. The government rose.")
    assert wordkin.index(scanned, tmp_path / "en", dehyphenate=True).concordance("government").total == 2


def test_a_long_address_is_no_error_and_a_near_miss_is_quick(tmp_path):
    built = build(tmp_path, ["http://a.org/" + "é/" * 5000, "a." * 100_000 + "a@"])
    assert len(built.words()[0]) < 1000


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        (None, "The Mice were running to www.Cats.org", "the mouse be run to www.cats.org"),
        ("de", "Die Kinder gingen in Häuser", "der kind gehen in haus"),
        ("fr", "Les chevaux mangeaient", "le cheval manger"),
    ],
)
def test_lemmas_for_raw_text(tmp_path, language, text, lemmas):
    corpus = wordkin.build(
        Document(text, "a"), tmp_path, lemmas=True, language=language, min_count=1, unit="lemma"
    )
    corpus.add([Document("x", "b"), Document(text, "c")], segment_words=2)
    corpus.remove("b")
    corpus.check()
    assert Built(corpus.snapshot().index, None).words("lemma") == lemmas.split() * 2
    assert corpus.concordance(lemmas.split()[1]).total == corpus.concordance(text.split()[1]).total == 2
    assert not corpus.info().parsed


AMBIGUOUS = (
    "She left the house on his left. He saw a saw. Prices fell, and the leaves fell. They found it. "
    "They are meeting us at the meeting. Mr. Rose laughed. The US told us. It's late, and I don't know. "
    "A wicked man has bare feet. The dog's tail is its own.\nLeft behind, he thought the thought odd."
)


def test_an_english_form_with_two_lemmas_is_settled_by_its_neighbors(tmp_path):
    assert " ".join(build(tmp_path, [AMBIGUOUS], lemmas=True).words("lemma")) == (
        "she leave the house on his left he see a saw price fall and the leaf fall they find it "
        "they be meet we at the meeting mr rose laugh the us tell we be late and i do know "
        "a wicked man have bare foot the dog tail be its own leave behind he think the thought odd"
    )


@pytest.mark.parametrize(
    ("term", "matches"),
    [
        ("leave", ["left", "Left"]),
        ("left", ["left"]),
        ("she left", ["She left"]),
        ("his left", ["his left"]),
        ("its", ["its"]),
        ("it's", ["It's"]),
        ("don't know", ["don't know"]),
        ("dog", ["dog's"]),
        ('[lemma="US"]', ["US"]),
        ('[lemma="Rose"] [lemma="laugh"]', ["Rose laughed"]),
        ('[lemma="price"]', ["Prices"]),
    ],
)
def test_typed_words_agree_with_the_lemmas_of_raw_text(lemmatized, term, matches):
    assert [line.match for line in lemmatized.concordance(term).lines] == matches


@pytest.fixture(scope="module")
def lemmatized(tmp_path_factory):
    corpus = wordkin.index(
        [Document("x", "x"), Document(AMBIGUOUS, "a")], tmp_path_factory.mktemp("l"), lemmas=True
    )
    corpus.remove("x")
    return corpus


def test_a_text_without_words_has_no_lemmas():
    stream = text_stream(
        join_passages([Passage(None, (), b"...")]), WordOptions(lemmas=True), False, False, Notes()
    )
    assert len(stream) == len(stream.layers["lemma"].values) == 0


def test_lemmas_depend_on_no_other_document_and_on_no_cut(tmp_path):
    generator, words = random.Random(0), AMBIGUOUS.replace(".", " ").split()
    texts = [" ".join(generator.choices(words, k=generator.randint(1, 4))) for _ in range(150)]
    together = build(tmp_path / "together", texts, lemmas=True, segment_words=70).words("lemma")
    alone = []
    for text in texts:
        batch = join_passages([Passage(None, (), text.encode())])
        stream = text_stream(batch, WordOptions(lemmas=True), False, False, Notes())
        lemmas = stream.layers["lemma"].at(stream.spelling_of[stream.pieces])
        alone += [lemmas.values[number].strip() for number in lemmas.ids]
    assert together == alone


def tagged(path, text):
    rows = "".join(token.replace("/", "\t") + "\n" for token in text.split())
    return write(path, f"<doc>\n<s>\n{rows}</s>\n</doc>\n")


@pytest.mark.parametrize("segment_words", [None, 1])
def test_other_tag_sets_split_no_lemma(tmp_path, segment_words):
    options = {"columns": "word,tag,lemma", "segment_words": segment_words}
    first = tagged(tmp_path / "a.vrt", "ran/VVD/run runs/VVZv/run run/VV0v/run dog/NN1/dog")
    built = build(tmp_path / "index", [first], **options)
    assert built.postings("lemma") == {"run\t": [0, 1, 2], "dog\t": [3]}
    assert built.noted("--tag-map")
    grown = add(tmp_path / "index", [tagged(tmp_path / "b.vrt", "ran/VVD/run")], **options)
    assert grown.postings("lemma")["run\t"] == [0, 1, 2, 4]
    classes = build(tmp_path / "classes", [tagged(tmp_path / "c.vrt", "ran/v/run runs/n/run")], **options)
    assert list(classes.postings("lemma")) == ["run\tv", "run\tn"]


def test_a_word_that_was_split_is_found_as_a_phrase(tmp_path):
    built = build(tmp_path, ["Her well-being, well being. 我们喜欢北京。"])
    assert built.find("well-being") == [1, 3]
    assert built.find("北京") == [9]
    assert built.noted("script without spaces") == 6
    assert not build(tmp_path, ["我们 喜欢 北京"], tokens="whitespace").notes.counts


def test_no_phrase_crosses_a_document_border(tmp_path):
    built = build(tmp_path, ["x a", "b y"])
    assert (built.find("a b"), built.find("x a"), built.find("b y")) == ([], [0], [2])


@pytest.mark.parametrize(
    ("marked", "options"),
    [
        ("Mr. Smith paid 3.5 dollars.", {}),
        ("It rained. |We left! |Did you? |Yes.", {}),
        ("J. R. Hartley met Prof. Lee and É. Roux, e.g. at 5 p.m. today.", {}),
        ("Roe v. Wade stood. |No. 10 fell c. 1900, on Mar. 3 (see p. 5). |He said no. |Then left.", {}),
        (
            "Acme Inc. said so, as did Lee et al. (2019). |We sued Acme Inc. |Pears etc. are art. |so it is",
            {},
        ),
        ("The U.S. Army left the U.S. |The plan was B. |It failed, e.g. The Times said.", {}),
        ("So did I. |Then he left in 1905. |It was over.", {}),
        ('"Stop!" she said. |"Why?" |Nobody knew... or cared… |The end.', {}),
        ('"Stop!" élise said. |"Why?" |Élise knew.', {}),
        ("a heading\n|and a paragraph", {}),
        ("no capitals. |still two", {}),
        ("see example.com or 3.5.", {}),
        ("Am 3. Mai kam Hr. Roth. |Es war 1905. |Er blieb.", {"language": "de"}),
        ("यह घर है। |वह पेड़ है।", {}),
        ("下雨了。|我们走！|好", {}),
        ("Mr. Lee uses c++. |He left.", {"tokens": "whitespace"}),
        ("Use e.g. node.js. |It runs .NET too.", {"tokens": "technical"}),
        ("Go to www.a.org/b?c. |Then stop.", {}),
        ("One. Still one.\n|Two", {"lines": "sentences"}),
    ],
)
def test_where_sentences_end(tmp_path, marked, options):
    whole = build(tmp_path / "whole", [marked.replace("|", "")], **options)
    assert whole.sentences() == build(tmp_path / "apart", marked.split("|"), **options).documents()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_wrapped_prose_ends_a_sentence_only_at_a_blank_line(tmp_path, end):
    source = write(tmp_path / "a.txt", "\ufeffthe civil\nwar began\n\n\ufeffand ended".replace("\n", end))
    built = build(tmp_path / "index", [source])
    assert built.sentences() == ["the civil war began", "and ended"]
    assert built.find("civil war") == [1]


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_markup_splits_no_word_and_a_block_ends_a_sentence(tmp_path, name):
    body = "<body><p>The <hi>e</hi>nd.</p><p>Next</p></body>"
    page = f"<TEI><text>{body}</text></TEI>" if name == "a.xml" else body.replace("hi>", "b>")
    assert build(tmp_path / "index", [write(tmp_path / name, page)]).sentences() == ["the end", "next"]


def test_tokenized_input_keeps_its_words(tmp_path):
    french = row(1, "Va", "aller", "VERB") + "2-3\tau\t_\t_\t_\t_\t_\t_\t_\t_\n" + row(2, "à", "à", "ADP")
    french += row(3, "le", "le", "DET") + "3.1\tvoir\t_\t_\t_\t_\t_\t_\t_\t_\n" + row(4, "26 000")
    french += row(5, "Rues", misc="SpaceAfter=No") + row(6, ".", ".", "PUNCT")
    built = build(tmp_path / "index", [write(tmp_path / "a.conllu", french)])
    assert built.words() == ["va", "à", "le", "26 000", "rues"]
    assert built.words("lemma") == ["aller", "à", "le", "26 000", "rues"]
    assert built.spelled() == ["Va au 26 000 Rues."]
    assert built.index.manifest.punctuation == 1
    for unit in ("form", "lemma"):
        assert (built.find("au", unit), built.find("26\u00a0000", unit)) == ([1], [3])


def test_vertical_text_gives_lemmas_with_word_classes(tmp_path):
    rows = (
        "<doc>\n<s>\nCats\tNNS\tcat\n<\tSYM\t<\nR&amp;D\tNP\t-\n<g/>\n,\t,\t,\ncat\tNN\tcat\n</s>\n</doc>\n"
    )
    built = build(tmp_path / "index", [write(tmp_path / "a.vrt", rows)])
    assert built.postings("lemma") == {"cat\tNOUN": [0, 2], "r&d\tPROPN": [1]}
    assert built.spelled() == ["Cats < R&D, cat"]
    assert not built.index.has_parses


@pytest.mark.parametrize("kind", ["text", "form", "lemma"])
def test_a_word_past_the_limit_is_refused_or_skipped(tmp_path, kind):
    def source(word):
        token = f"{word}//X/0/root" if kind == "form" else f"b/{word}/X/0/root"
        if kind == "text":
            return write(tmp_path / "a.txt", f"a {word} c")
        return write(tmp_path / "a.conllu", conllu(f"a//X/2/dep {token} c//X/2/dep"))

    longest = "é" * (MAX_WORD_BYTES // 2)
    assert build(tmp_path / "fits", [source(longest)]).find(longest) == [1]
    with pytest.raises(WordkinError, match=r"a\.(txt|conllu).*4,096 bytes.*--skip-bad"):
        build(tmp_path / "index", [source(longest + "x")])
    assert not (tmp_path / "index").exists()
    built = build(tmp_path / "index", [source(longest + "x")], skip_bad=True)
    assert (built.words(), built.noted("4,096 bytes")) == (["a", "c"], 1)


@pytest.mark.parametrize(
    "options",
    [
        {"tokens": "(unclosed"},
        {"tokens": ""},
        {"tokens": "(?x)a{ 99 #\n99999 }"},
        {"tokens": 3},
        {"tokens": r"(?r)\w+"},
        {"language": "english please"},
        {"language": 3},
        {"parse": "en_core_web_sm", "tokens": "whitespace"},
        {"lemmas": True, "language": "xx"},
        {"lemmas": True, "parse": "en_core_web_sm"},
        {"segment_words": 0},
        {"segment_words": 2**24 + 1},
    ],
)
def test_word_options_that_cannot_work_are_refused(tmp_path, options):
    with pytest.raises(UsageError, match="--"):
        build(tmp_path / "index", ["a b"], **options)
    assert not (tmp_path / "index").exists()


def test_a_pattern_that_runs_away_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(word_rules, "PATTERN_SECONDS", 0.05)
    with pytest.raises(WordkinError, match="Simplify"):
        build(tmp_path / "index", ["a" * 80 + "!b"], tokens=r"(a|aa)+\1b")
