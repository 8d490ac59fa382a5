import csv
import os
import random
import zipfile

import pytest
from exporting.export_support import PLAIN, interchangeable, parsed, rows_of, zipfian

import wordkin
from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.formats import format_named
from wordkin.options.export import EXPORT_TARGETS
from wordkin.options.similarity import KINDS

WORDS = [f"w{number}" for number in range(40)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return zipfian(tmp_path_factory.mktemp("zipfian") / "index", seed=1)


def fill_in_first(sheet, decision):
    """Decide the first open row of a CSV export, as in a spreadsheet."""
    rows = rows_of(sheet)
    next(row for row in rows if not row["decision"])["decision"] = decision
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def plain_choice(corpus, decisions, terms, top, min_score, min_confidence, mutual, stop_list, accepted_only):
    found = {word: {n.term: n for n in corpus.similar(word, top=12).neighbors} for word in WORDS}
    scores = {word: {other: n.score for other, n in found[word].items()} for word in WORDS}
    pairs = []
    for term in sorted(set(terms) - set(stop_list)):
        accepted = [b for (a, b), decision in decisions.items() if a == term and decision == "accept"]
        accepted.sort(key=lambda b: (-scores[term].get(b, -1), -corpus.similar(b).frequency, b))
        unreviewed = [
            other
            for other in list(scores[term])[:top]
            if not accepted_only
            and (term, other) not in decisions
            and decisions.get((other, term)) != "reject"
            and scores[term][other] >= min_score
            and found[term][other].confidence >= min_confidence
            and (not mutual or term in list(scores[other])[:top])
        ]
        kept = [other for other in accepted + unreviewed if other not in stop_list][:top]
        pairs += [(term, other, "accept" if other in accepted else "") for other in kept]
    return pairs


@pytest.mark.parametrize("seed", range(16))
def test_options_choose_what_a_plain_reading_of_them_does(corpus, tmp_path, seed):
    generator = random.Random(seed)
    decisions = {
        tuple(generator.sample(WORDS, 2)): generator.choice(["accept", "reject"]) for _ in range(200)
    }
    review = tmp_path / "review.tsv"
    review.write_text("".join(f"{a}\t{b}\t{decision}\n" for (a, b), decision in decisions.items()))
    options = {
        "terms": generator.sample(WORDS, 25),
        "top": generator.randint(1, 14),
        "min_score": generator.choice([0, corpus.similar("w5").neighbors[3].score]),
        "min_confidence": generator.choice([0, corpus.similar("w7").neighbors[5].confidence]),
        "mutual": seed % 2 == 1,
        "stop_list": generator.sample(WORDS, 4),
        "accepted_only": seed % 5 == 4,
    }
    report = corpus.export("csv", tmp_path / "out.csv", review=review, **options)
    pairs = [(row["term"], row["neighbor"], row["decision"]) for row in rows_of(tmp_path / "out.csv")]
    rejected = sorted((*pair, "reject") for pair, decision in decisions.items() if decision == "reject")
    rows, pairs = pairs, plain_choice(corpus, decisions, **options)
    assert rows == pairs + ([] if options["accepted_only"] else rejected)
    assert (report.pairs, report.unreviewed) == (len(pairs), sum(not pair[2] for pair in pairs))
    assert ("unreviewed" in repr(report)) == bool(report.unreviewed)


@pytest.mark.parametrize("target", EXPORT_TARGETS)
def test_the_bytes_do_not_depend_on_the_order_of_terms_or_on_the_build(corpus, tmp_path, target):
    again = zipfian(tmp_path / "again", seed=1)
    options = {} if target == "npz" else {"top": 10}
    corpus.export(target, tmp_path / "one", terms=WORDS, **options)
    again.export(target, tmp_path / "two", terms=WORDS[::-1], **options)
    first, second = ([path.read_bytes() for path in sorted(tmp_path.glob(name))] for name in ("one*", "two*"))
    assert first == second and len(first) == len(format_named(target).suffixes)


def test_solr_joins_parts_of_speech_and_says_what_is_unreviewed(tmp_path):
    corpus, out = parsed(tmp_path / "index"), tmp_path / "synonyms.txt"
    corpus.export("solr", out, terms=["Light"], top=10)
    header, rule = out.read_text().splitlines()
    assert "3 of them unreviewed" in header
    assert sorted(rule.removeprefix("light => light, ").split(", ")) == ["lamp", "slim", "torch"]
    corpus.export("solr", out, terms=["light"], pos="adj", top=10)
    assert out.read_text().splitlines()[1:] == ["light => light, slim"]


def test_the_review_file_beside_the_index_applies_and_outlives_a_rebuild(tmp_path):
    zipfian(tmp_path / "index", seed=1)
    (tmp_path / "index.review.tsv").write_text("w1\tw2\taccept\nw2\tnowhere\taccept\n")
    (tmp_path / "index").rename(tmp_path / "old")
    report = zipfian(tmp_path / "index", seed=2).export("solr", tmp_path / "out", accepted_only=True)
    assert (tmp_path / "out").read_text().splitlines()[1:] == ["w1 => w1, w2", "w2 => w2, nowhere"]
    assert report.review == str(tmp_path / "index.review.tsv")


def test_stop_lists_are_read_as_solr_and_snowball_write_them(corpus, tmp_path):
    (tmp_path / "stop.txt").write_bytes(b"\xef\xbb\xbfW1\r\n# w2\r\n\r\n w3  | a comment\r\n")
    report = corpus.export("csv", tmp_path / "out", stop_list=tmp_path / "stop.txt", terms=[*WORDS, "absent"])
    assert [sorted(left.examples) for left in report.left_out] == [["absent"], ["w1", "w3"]]


@pytest.mark.parametrize("target", ["solr", "mythes"])
def test_a_full_disk_leaves_the_old_files_and_no_other(corpus, tmp_path, monkeypatch, target):
    corpus.export(target, tmp_path / "out", top=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WordkinError, match="No space left"):
        corpus.export(target, tmp_path / "out", top=5)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("target", "options", "kind", "message"),
    [
        ("word", {}, UsageError, "Choose from: solr"),
        ("csv", {"top": 0}, UsageError, "--top"),
        ("csv", {"min_score": float("nan")}, UsageError, "--min-score"),
        ("csv", {"terms": [3]}, UsageError, "takes text"),
        ("csv", {"new_only": True, "accepted_only": True}, UsageError, "not both"),
        ("csv", {"kind": "form", "accepted_only": True}, UsageError, "not both"),
        ("csv", {"locale": "en"}, UsageError, "needs --to oxt"),
        ("oxt", {"locale": "<en>"}, UsageError, "language tag"),
        ("npz", {"mutual": True}, UsageError, "do not apply"),
        ("csv", {"terms": ["absent"]}, WordkinError, "nothing to export.*absent"),
        ("csv", {"min_score": 99}, WordkinError, "nothing to export"),
        ("csv", {"pos": "NOUN"}, WordkinError, "parsed corpus"),
        ("csv", {"accepted_only": True}, WordkinError, "no review file"),
        ("csv", {"review": "missing.tsv"}, WordkinError, "no review file"),
        ("csv", {"stop_list": "missing.txt"}, WordkinError, "Cannot read missing.txt"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(corpus, tmp_path, target, options, kind, message):
    with pytest.raises(kind, match=message):
        corpus.export(target, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_an_export_replaces_none_of_its_inputs(corpus, tmp_path):
    review = tmp_path / "review.tsv"
    review.write_text("w1\tw2\taccept\n")
    outs = {review: "review file", corpus.path / "manifest.json": "inside the index", tmp_path: "a folder"}
    for out, message in outs.items():
        with pytest.raises(WordkinError, match=message):
            corpus.export("csv", out, review=review)
    assert review.read_text() == "w1\tw2\taccept\n"
    assert corpus.similar("w1").neighbors


def test_a_csv_export_with_its_decisions_filled_in_is_a_review_file(corpus, tmp_path):
    sheet = tmp_path / "sheet.csv"
    corpus.export("csv", sheet, terms="w5", top=3)
    fill_in_first(sheet, "yes")
    corpus.export("solr", tmp_path / "out", review=sheet, accepted_only=True)
    best = corpus.similar("w5").neighbors[0].term
    assert (tmp_path / "out").read_text().splitlines()[1:] == [f"w5 => w5, {best}"]


def rules_of(corpus, tmp_path, review, **options):
    (tmp_path / "review.tsv").write_text(review)
    report = corpus.export("solr", tmp_path / "out", review=tmp_path / "review.tsv", **options)
    lines = (line.split(" => ") for line in (tmp_path / "out").read_text().splitlines()[1:])
    return {term: rest.split(", ")[1:] for term, rest in lines}, " ".join(report.warnings)


def test_every_accepted_neighbor_is_written_unless_top_is_given(corpus, tmp_path):
    review = "".join(f"w0\t{word}\taccept\n" for word in WORDS[1:14])
    for options in ({"accepted_only": True}, {"terms": "w0"}):
        assert sorted(rules_of(corpus, tmp_path, review, **options)[0]["w0"]) == sorted(WORDS[1:14])
    rules, warnings = rules_of(corpus, tmp_path, review, accepted_only=True, top=10)
    assert len(rules["w0"]) == 10 and "lacks 3 accepted pairs" in warnings


def test_a_rejection_bars_its_unreviewed_reverse_and_a_decision_can_hold_both_ways(tmp_path):
    words = ["encrypt", "decrypt", "encode"]
    corpus, review = interchangeable(tmp_path / "index", words), "encrypt\tdecrypt\treject\n"
    rules, _ = rules_of(corpus, tmp_path, review, terms=words, kind=KINDS)
    assert rules["decrypt"] == rules["encrypt"] == ["encode"]
    review += "decrypt\tencrypt\taccept\nencode\tcipher\taccept\n"
    rules, _ = rules_of(corpus, tmp_path, review, both_ways=True, accepted_only=True)
    assert rules == {"decrypt": ["encrypt"], "encode": ["cipher"], "cipher": ["encode"]}


def test_rejections_outlive_weeks_of_filling_in_the_csv_and_new_pairs_come_alone(corpus, tmp_path):
    _, second, third = (neighbor.term for neighbor in corpus.similar("w5", top=3).neighbors)
    weeks = [tmp_path / f"week{number}.csv" for number in range(3)]

    def fill_in(sheet, decision, **options):
        corpus.export("csv", sheet, terms="w5", top=3, **options)
        fill_in_first(sheet, decision)

    def exported(review):
        corpus.export("solr", tmp_path / "out", review=review, terms="w5", top=3, kind=KINDS)
        return (tmp_path / "out").read_text().splitlines()[1].split(", ")[1:]

    fill_in(weeks[0], "no")
    fill_in(weeks[1], "yes", review=weeks[0])
    assert exported(weeks[1]) == [second, third]
    fill_in(weeks[2], "no", review=weeks[1], new_only=True)
    assert [row.split(",")[2] for row in weeks[2].read_text().splitlines()[1:]] == [third]
    assert exported(weeks[1:]) == [second]


@pytest.mark.parametrize(
    ("review", "options", "warning"),
    [
        ("", {"top": 3}, "unreviewed"),
        ("w1\tw2\taccept\n", {"accepted_only": True, "terms": ["w1", "absent"]}, "lacks 1 headword: absent"),
        ("w1\tw2\taccept\nw1\tthe\taccept\n", {"accepted_only": True}, "lacks 1 accepted pair: w1 → the"),
        ("w1\tc++\taccept\n", {"accepted_only": True}, "whitespace tokenizer"),
    ],
)
def test_strict_writes_nothing_where_there_would_be_a_warning(corpus, tmp_path, review, options, warning):
    assert rules_of(corpus, tmp_path, "w1\tw3\taccept\n", accepted_only=True, strict=True) == (
        {"w1": ["w3"]},
        "",
    )
    before = (tmp_path / "out").read_bytes()
    with pytest.raises(WordkinError, match=warning) as failure:
        rules_of(corpus, tmp_path, review, strict=True, **options)
    assert not isinstance(failure.value, UsageError) and (tmp_path / "out").read_bytes() == before
    assert warning in rules_of(corpus, tmp_path, review, **options)[1]


def test_an_extension_serves_the_languages_asked_for(corpus, tmp_path):
    corpus.export("oxt", tmp_path / "out.oxt", locale=["sv", "pt_br"])
    assert b">sv-AX sv-FI sv-SE pt-BR<" in zipfile.ZipFile(tmp_path / "out.oxt").read("dictionaries.xcu")


def test_kinds_choose_the_neighbors_that_similar_gives(tmp_path):
    words = ["cafe", "café", "bar", "inn", "pub", "hot", "cold"]
    texts = [f"left{number} {word} right{number}" for word in words for number in range(3)]
    corpus = wordkin.build(list(map(wordkin.Document, texts)), tmp_path / "index", window=1, **PLAIN)
    for kinds in (["similar", "contrast"], ["form", "variant"]):
        corpus.export("csv", tmp_path / "out.csv", terms=words, kind=kinds, top=1)
        written = {row["term"]: row["neighbor"] for row in rows_of(tmp_path / "out.csv")}
        wanted = {word: corpus.similar(word, kind=kinds, top=1).neighbors for word in words}
        assert written == {word: found[0].term for word, found in wanted.items() if found}
    assert written == {"cafe": "café", "café": "cafe"}


def test_accepted_pairs_of_other_headwords_are_reported(corpus, tmp_path):
    (tmp_path / "review.tsv").write_text("w1\tw2\taccept\nw3\tw4\taccept\n")
    report = corpus.export("solr", tmp_path / "out", review=tmp_path / "review.tsv", terms="w1")
    assert [(left.examples, "accepted" in left.reason) for left in report.left_out] == [(("w4",), True)]


@pytest.mark.parametrize("where", [None, "half=1"])
def test_each_example_is_a_whole_window_of_the_chosen_text(tmp_path, where):
    generator = random.Random(0)
    marks = ["", "", "", ",", '",']
    sentences = [
        [generator.choice(WORDS) + generator.choice(marks) for _ in range(generator.randrange(3, 20))]
        for _ in range(120)
    ]
    documents = [
        wordkin.Document(" ".join(s), metadata={"half": str(at % 2)}) for at, s in enumerate(sentences)
    ]
    corpus = wordkin.build(documents, tmp_path / "index", segment_words=37, where=where)
    windows = {
        (word.strip('",'), " ".join(sentence[max(at - 6, 0) : at + 7]))
        for sentence in (sentences[1::2] if where else sentences)
        for at, word in enumerate(sentence)
    }
    corpus.export("csv", tmp_path / "out")
    shown = {(row["neighbor"], row["example"]) for row in rows_of(tmp_path / "out")}
    assert len(shown) > 30 and shown <= windows
