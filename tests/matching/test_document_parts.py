"""The fields of speeches, paragraphs and divisions, against a word-by-word oracle on random nestings."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import pytest

import wordkin
from wordkin.errors import WordkinError
from wordkin.reading import limits
from wordkin.reading.formats.structure_tags import ParsedTags
from wordkin.storage.columns import Column

VALUES = {"who": ["ann", "bob", "cy"], "type": ["x", "y"], "n": ["1", "2", "10"]}
CONDITIONS = {
    ("who=ann",): lambda word: "ann" in word.values("who"),
    ("who!=ann",): lambda word: word.values("who") and "ann" not in word.values("who"),
    ("type=x", "n>=2"): lambda word: "x" in word.values("type") and word.values("n") - {"1"},
    ("div.type=y",): lambda word: "y" in word.values("type", "div"),
    ("document.type=x", "who=bob|cy"): lambda w: "x" in w.values("type", "doc") and w.values("who") - {"ann"},
}


@dataclass
class Word:
    text: str
    document: int
    sentence: int
    fields: set  # kind, attribute and value

    def values(self, attribute, kind=None):
        return {value for own, name, value in self.fields if name == attribute and kind in (None, own)}


def random_corpus(seed, tei):
    """Return a file's text and its words. Vertical text also has parts inside sentences."""
    draw, lines, words = random.Random(seed), [], []

    def tagged(kind, names, around):
        own = {(kind, name, draw.choice(VALUES[name])) for name in names if draw.random() < 0.8}
        written = {name: value for _, name, value in sorted(own)}
        if "who" in written:
            speakers = sorted({written["who"], *draw.sample(VALUES["who"], draw.random() < 0.2)})
            own |= {(kind, "who", speaker) for speaker in speakers}
            written["who"] = " ".join(f"#{speaker}" for speaker in speakers)
        tag = "TEI" if tei and kind == "doc" else kind
        lines.append(f"<{tag}{''.join(f' {name}={value!r}' for name, value in written.items())}>")
        return around | own

    def sentence(document, around):
        lines.append("<p>" if tei else "<s>")
        number = len(lines)
        for _ in range(draw.randint(1, 3)):
            inline = not tei and draw.random() < 0.3
            fields = tagged("q", ["who"], around) if inline else around
            for text in draw.choices("abc,", k=draw.randint(1, 4)):
                lines.append(text)
                words.extend([Word(text, document, number, fields)] * (text != ","))
            lines.extend(["</q>"] * inline)
        lines.append("</p>" if tei else "</s>")

    def fill(document, around, depth):
        for _ in range(draw.randint(1, 3) if depth else 4):
            kind = draw.choice(["div", "div", "u", "u", None]) if depth < 3 else None
            if kind:
                fields = tagged(kind, ["who", "n"] if kind == "u" else ["type", "n"], around)
                fill(document, fields, 3 if kind == "u" else depth + 1)
                lines.append(f"</{kind}>")
            else:
                sentence(document, around)

    for document in range(draw.choice([3, 7])):
        fields = tagged("doc", ["type"], set())
        while not document and fields != {("doc", "type", "x")}:
            lines.pop()
            fields = tagged("doc", ["type"], set())
        lines.extend(["<text><body><p>"] * tei + ["c"] + ["</p>" if tei else ""])
        words.append(Word("c", document, len(lines), fields))
        fill(document, fields, 0)
        lines.append("</body></text></TEI>" if tei else "</doc>")
    return f"<teiCorpus>{' '.join(lines)}</teiCorpus>" if tei else "\n".join(lines), words


def runs(words, chosen, border):
    """The texts of the runs of chosen words that cross no border."""
    groups = groupby(words, lambda word: (bool(chosen(word)), getattr(word, border)))
    return [[word.text for word in group] for (inside, _), group in groups if inside]


@pytest.fixture(params=range(6))
def built(request, tmp_path, monkeypatch):
    tei = request.param % 3 == 2
    text, words = random_corpus(request.param, tei)
    (path := tmp_path / ("a.xml" if tei else "a.vert")).write_text(text)
    monkeypatch.setattr(limits, "TABLE_BYTES", 300)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 150)
    return wordkin.index(path, tmp_path / "index", segment_words=40), words


def test_counts_stay_inside_the_chosen_parts(built):
    corpus, words = built
    for where, chosen in CONDITIONS.items():
        inside, sentences = list(filter(chosen, words)), runs(words, chosen, "sentence")
        if not inside:
            with pytest.raises(WordkinError, match="No document"):
                corpus.frequencies(where=where)
            continue
        listed = corpus.frequencies(where=where)
        assert (listed.words, listed.scope.documents) == (len(inside), len({w.document for w in inside}))
        assert {row.key: (row.count, row.documents) for row in listed.rows} == {
            text: (count, len({w.document for w in inside if w.text == text}))
            for text, count in Counter(word.text for word in inside).items()
        }
        pairs = Counter(" ".join(pair) for run in sentences for pair in pairwise(run))
        grams = corpus.frequencies(where=where, length=2)
        assert ({row.key: row.count for row in grams.rows}, grams.total) == (pairs, pairs.total())
        commonest, count = pairs.most_common(1)[0]
        assert corpus.concordance(commonest, where=where).total == count

        stretches = runs(words, chosen, "document")
        followed = sum(pair == ("a", "b") for run in stretches for pair in pairwise(run))
        if followed:
            assert corpus.concordance('"a" ","* "b"', where=where).total == followed
        near = Counter(
            text
            for run in stretches
            for at, text in enumerate(run)
            if text != "a" and "a" in run[max(at - 2, 0) : at + 3]
        )
        for text, count in near.items():
            assert corpus.concordance("a", near=text, window=2, where=where).total == count
        turns = [[text for text in run if text != "c"] for run in stretches]
        nearest = sum(first != second for run in turns for first, second in pairwise(run))
        assert corpus.affinity("a", "b", where=where).pairs == nearest

        others = Counter(word.text for word in words if not chosen(word))
        for keyword in corpus.keywords(where=where, min_count=1).keywords:
            holders = {w.document for w in words if w.text == keyword.term and not chosen(w)}
            assert (keyword.counts[1], keyword.other_documents) == (others[keyword.term], len(holders))


def test_groups_have_their_sizes_and_lines_their_fields(built):
    corpus, words = built
    for by, where, chosen in [(["who"], (), bool), (["type", "who"], "n=1", lambda w: "1" in w.values("n"))]:
        groups = {}
        for word in filter(chosen, words):
            for last in word.values("who"):
                for first in word.values("type") if len(by) > 1 else [None]:
                    groups.setdefault((first, last)[-len(by) :], []).append(word)
        rows = corpus.frequencies("a", by=by, where=where).rows
        assert {r.values: (r.count, r.documents, r.words, r.group_documents) for r in rows} == {
            values: (
                sum(word.text == "a" for word in held),
                len({word.document for word in held if word.text == "a"}),
                len(held),
                len({word.document for word in held}),
            )
            for values, held in groups.items()
        }
        for row in rows:
            assert not row.count or corpus.concordance("a", where=row.where).total == row.count
    for line in corpus.concordance("b", fields=["who", "div.n"], top=1000).lines:
        word = words[line.position]
        shown = [set(filter(None, value.split(", "))) for value in line.fields.values()]
        assert shown == [word.values("who"), word.values("n", "div")]


def sitting(name, *speeches):
    rows = (
        f'<speech party="{party}">\n' + "\n".join(text.split()) + "\n</speech>\n" for party, text in speeches
    )
    return f'<text id="{name}">\n{"".join(rows)}</text>\n'


def parties(corpus):
    return {row.key: row.count for row in corpus.frequencies(by="party").rows}


def test_parts_follow_their_documents_through_add_replace_and_remove(tmp_path):
    one, two = sitting("one", ("Red", "a b"), ("Blue", "c")), sitting("two", ("Grey", "a a a a"))
    three = sitting("three", ("Blue", "b b"), ("Red", "c c c"))
    (path := tmp_path / "a.vert").write_text(one + two)
    corpus = wordkin.index(path, tmp_path / "index", segment_words=3)
    path.write_text(one + two + three)
    assert corpus.add(path).added_documents == 1
    assert parties(corpus) == {"Blue": 3, "Grey": 4, "Red": 5}

    before = corpus.info().provenance["corpus"]
    path.write_text((one := one.replace("Red", "Pink")) + two + three)
    assert "other text or metadata" in str(corpus.add(path))
    assert corpus.add(path, replace=True).replaced_documents == 1
    assert parties(corpus) == {"Blue": 3, "Grey": 4, "Pink": 2, "Red": 3}
    assert corpus.info().provenance["corpus"] != before

    with pytest.raises(WordkinError, match="only parts of 1 document, such as 'three'"):
        corpus.remove(where="party=Grey|Red")
    assert corpus.remove(where="party=Grey").removed_words == 4
    path.write_text(one + three)
    fresh = wordkin.index(path, tmp_path / "fresh")
    assert corpus.info().provenance["corpus"] == fresh.info().provenance["corpus"]
    assert (parties(corpus), corpus.check().status) == ({"Blue": 3, "Pink": 2, "Red": 3}, "ok")


def test_tags_that_are_unclosed_stray_crossing_or_named_alike(tmp_path):
    lines = """<doc id="d">|</u>|a|<u who=ann id="u1">|b|<page n='7'>|c|<u who="B &amp; B">|d|</page>|e|</u>|f
        |<text genre="poem">|g|</text>|<u who="cy"/>|<u who="">|h|</u>|<u who="cy">|</u>|</doc>|<doc>|i"""
    (path := tmp_path / "a.vert").write_text("\n".join(map(str.strip, lines.split("|"))))
    corpus = wordkin.index(path, tmp_path / "index")
    chosen = {"who=ann": "bc", "who=B & B": "de", "page.n<8": "cd", "u.id=u1": "bc", "genre=poem": "g"}
    for where, texts in (chosen | {"id=d": "abcdefgh"}).items():
        assert "".join(row.key for row in corpus.frequencies(where=where).rows) == texts
    assert dict(corpus.info().types) == {
        "folder": "text",
        "genre": "text",
        "n": "number",
        "who": "text",
        "u.id": "text",
    }
    assert "2 <u> (who, u.id)" in str(corpus.info())
    assert corpus.concordance("d").lines[0].fields == {"who": "B & B"}
    dropped = wordkin.index(path, tmp_path / "dropped", drop_field=["u.id", "page"])
    assert dropped.info().fields == ("folder", "genre", "who")


def test_attributes_are_decoded_however_they_are_written():
    draw, values = random.Random(0), ["", "a", " a", "a\u00a0", "é=1", "a&lt;b", "#1", "x y"]
    for _ in range(50):
        tags, expected = [], []
        for _ in range(draw.randint(1, 4)):
            pairs = [
                (draw.choice(["n", "xml:id", "a:b"]), draw.choice(values)) for _ in range(draw.randrange(4))
            ]
            shapes = [draw.choice([' {}="{}"', "\t{} = '{}'", ' {} ="{}"']).format(*pair) for pair in pairs]
            tags.append(f"<P{''.join(shapes)}>")
            cells = [(name.removeprefix("xml:"), value.strip().replace("&lt;", "<")) for name, value in pairs]
            expected.append([f"{name}\0{value}" for name, value in cells if value])
        names, counts, cells = ParsedTags.of(Column.of(tags))
        assert (names.values.tolist(), counts.tolist()) == (["p"], list(map(len, expected)))
        assert cells.values.take(cells.ids).tolist() == [cell for own in expected for cell in own]


def test_deep_nesting_is_refused(tmp_path):
    (path := tmp_path / "a.vert").write_text('<div n="1">\na\n' * 300 + "</div>\n" * 300)
    with pytest.raises(WordkinError, match="nested deeper than the limit of 250 in a"):
        wordkin.index(path, tmp_path / "index")


def test_one_play_is_judged_by_its_speeches(tmp_path):
    speeches = [(party, f"the {word} is here") for party, word in [("Red", "sword"), ("Blue", "cup")] * 12]
    speeches[0] = ("Red", "ha " * 20)
    (path := tmp_path / "a.vert").write_text(sitting("play", *speeches))
    corpus = wordkin.index(path, tmp_path / "index")
    found = corpus.keywords(where="party=Red")
    assert [(each.term, each.documents) for each in found.keywords] == [("sword", 1), ("ha", 1)]
    assert found.keywords[1].llr > found.keywords[0].llr
    assert "its 12 unbroken runs" in " ".join(found.warnings)
    whole = corpus.frequencies("ha", where="party=Red", dispersion=True).strips[0]
    assert (whole.words, whole.dp) == (64, pytest.approx(44 / 64))
    assert whole.marks[-1] == pytest.approx(19 / 64, abs=1e-3)


@pytest.mark.parametrize("sittings", [1, 10])
def test_a_thesaurus_and_changes_keep_to_the_chosen_speeches(tmp_path, sittings):
    draw, topics = random.Random(0), {"Red": "fish boat net sea", "Blue": "loan cash debt rate"}

    def speech(party):
        """Both parties use both topics, but each only its own around "bank". Its last words are its alone."""
        own, other = (draw.choices(topics[each].split(), k=7) for each in sorted(topics, key=party.__ne__))
        return party, " ".join([draw.choice(["bank", "bank", "shore"]), *own, *other, party, party])

    days = [sitting(day, *map(speech, ["Red", "Blue"] * (60 // sittings))) for day in range(sittings)]
    (path := tmp_path / "a.vert").write_text("".join(days))
    corpus = wordkin.build(path, tmp_path / "index", min_count=2)
    changes = corpus.changes(where="party=Red", against="party=Blue", min_count=50).changes
    assert "bank" in [change.term for change in changes if change.significant]
    compared = corpus.changes("bank", where="party=Red")
    assert compared.use.significant
    assert {each.term for each in compared.gained} == {*topics["Red"].split()}
    assert ("unbroken runs" in " ".join(compared.warnings)) == (sittings == 1)
    corpus.thesaurus(name="red", where="party=Red", min_count=2)
    neighbors = [each.term for each in corpus.similar("shore", name="red").neighbors]
    assert "bank" in neighbors
    assert "blue" not in neighbors


def test_lempos_is_an_attribute_of_patterns(tmp_path):
    (path := tmp_path / "a.vert").write_text(
        "dogs\tNNS\tdog-n\ndog\tVV\tdog-v\nvelika\tADJ\tvelik-a\n.\tSENT\t.-x\n"
    )
    corpus = wordkin.index(path, tmp_path / "index", columns="word,tag,lempos")
    patterns = {"dog-n": 1, "dog-.": 2, "d.*-v|velik-a": 2, ".*-[nx]": 2}
    assert {value: corpus.concordance(f'[lempos="{value}"]').total for value in patterns} == patterns
    assert corpus.concordance("velik", pos="ADJ").total == 1
