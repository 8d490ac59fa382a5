import csv
import os
import random

import pytest
from exporting.export_support import parsed, zipfian

from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.targets import TARGETS
from wordkin.options.export import EXPORT_TARGETS

WORDS = [f"w{number}" for number in range(40)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return zipfian(tmp_path_factory.mktemp("zipfian") / "index", seed=1)


def plain_choice(corpus, decisions, terms, top, min_score, mutual, stop_list, accepted_only):
    scores = {word: {n.term: n.score for n in corpus.similar(word, top=12).neighbors} for word in WORDS}
    pairs = []
    for term in sorted(set(terms) - set(stop_list)):
        accepted = [b for (a, b), decision in decisions.items() if a == term and decision == "accept"]
        accepted.sort(key=lambda b: (-scores[term].get(b, -1), -corpus.similar(b).frequency, b))
        unreviewed = [
            other
            for other in list(scores[term])[:top]
            if not accepted_only
            and (term, other) not in decisions
            and scores[term][other] >= min_score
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
        "mutual": seed % 2 == 1,
        "stop_list": generator.sample(WORDS, 4),
        "accepted_only": seed % 5 == 4,
    }
    report = corpus.export("csv", tmp_path / "out.csv", review=review, **options)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        pairs = [(row["term"], row["neighbor"], row["decision"]) for row in csv.DictReader(file)]
    rejected = sorted((*pair, "reject") for pair, decision in decisions.items() if decision == "reject")
    rows, pairs = pairs, plain_choice(corpus, decisions, **options)
    assert rows == pairs + ([] if options["accepted_only"] else rejected)
    assert (report.pairs, report.unreviewed) == (len(pairs), sum(not pair[2] for pair in pairs))
    assert ("unreviewed" in repr(report)) == bool(report.unreviewed)


@pytest.mark.parametrize("target", EXPORT_TARGETS)
def test_the_bytes_do_not_depend_on_the_order_of_terms_or_on_the_build(corpus, tmp_path, target):
    again = zipfian(tmp_path / "again", seed=1)
    corpus.export(target, tmp_path / "one", terms=WORDS)
    again.export(target, tmp_path / "two", terms=WORDS[::-1])
    first, second = ([path.read_bytes() for path in sorted(tmp_path.glob(name))] for name in ("one*", "two*"))
    assert first == second and len(first) == len(TARGETS[target].suffixes)


def test_solr_joins_parts_of_speech_and_says_what_is_unreviewed(tmp_path):
    corpus, out = parsed(tmp_path / "index"), tmp_path / "synonyms.txt"
    corpus.export("solr", out, terms=["Light"])
    header, rule = out.read_text().splitlines()
    assert "3 of them unreviewed" in header
    assert sorted(rule.removeprefix("light => light, ").split(", ")) == ["lamp", "slim", "torch"]
    corpus.export("solr", out, terms=["light"], pos="adj")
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
    sheet.write_bytes(sheet.read_bytes().replace(b",\r\n", b",yes\r\n", 1))
    corpus.export("solr", tmp_path / "out", review=sheet, accepted_only=True)
    best = corpus.similar("w5").neighbors[0].term
    assert (tmp_path / "out").read_text().splitlines()[1:] == [f"w5 => w5, {best}"]
