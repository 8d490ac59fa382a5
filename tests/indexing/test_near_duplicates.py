"""Documents that nearly repeat another are named, and those that only fill in the same form are not."""

import json
import random
import textwrap

import pytest

import wordkin
from wordkin import Document


def prose(seed, length):
    generator = random.Random(seed)
    return [f"w{int(5_000 ** generator.random())}" for _ in range(length)]


def misread(words, rate, seed=0):
    generator = random.Random(seed)
    return [f"x{generator.randrange(10**6)}" if generator.random() < rate else word for word in words]


def documents(**texts):
    return [Document(" ".join(words), name) for name, words in texts.items()]


def pairs(corpus):
    return {(each.document, each.original) for each in corpus.info(duplicates=True).duplicates}


def near_notes(report):
    return [note for note in report.notes if note.reason.startswith("near-duplicate")]


def shingles(words):
    return set(zip(*(words[start:] for start in range(5)), strict=False))


def test_editions_reposts_and_chapters_are_found_with_their_true_share(tmp_path):
    novel, article = prose(1, 40_000), prose(2, 400)
    edition = prose(3, 500) + misread(novel[1_000:], 0.05)
    given = documents(
        novel=novel,
        chapter=novel[:2_000],
        article=article,
        repost=prose(4, 20) + article + prose(5, 20),
        quotes=prose(6, 4_000) + novel[:1_000],
        other=prose(7, 40_000),
    )
    given.append(Document(textwrap.fill(" ".join(edition).upper(), 40), "edition"))
    corpus = wordkin.index(given, tmp_path / "index")
    assert pairs(corpus) == {("edition", "novel"), ("chapter", "novel"), ("article", "repost")}
    first = corpus.report.duplicates[0]
    assert (first.document, first.words, first.original_words) == ("edition", 39_500, 40_000)
    true_share = len(shingles(edition) & shingles(novel)) / len(shingles(edition))
    assert first.shared == pytest.approx(true_share, abs=0.06)
    (note,) = near_notes(corpus.report)
    assert (note.count, note.examples[0]) == (3, f"about {first.shared:.0%} of edition is also in novel")


@pytest.mark.parametrize("length", [30, 120, 400])
def test_records_that_fill_in_a_form_are_no_duplicates_but_a_repost_among_them_is(tmp_path, length):
    form = prose(0, length * 3 // 5)
    records = {f"r{n}": form + prose(n + 1, length - len(form)) for n in range(1_000)}
    corpus = wordkin.index(documents(**records, again=records["r7"][:-1]), tmp_path / "index")
    assert pairs(corpus) <= {("again", "r7")}
    assert pairs(corpus) or length < 400


def test_a_thousand_copies_all_point_to_one_original(tmp_path):
    article = prose(1, 500)
    copies = {f"c{n}": misread(article, 0.01, n) for n in range(1_000)}
    corpus = wordkin.index(documents(**copies, first=[*article, "end"]), tmp_path / "index")
    assert pairs(corpus) == {(name, "first") for name in copies}
    assert (corpus.info().duplicate_count, len(corpus.info().duplicates)) == (1_000, 20)


def test_add_reports_only_its_own_pairs_and_remove_clears_them(tmp_path):
    one, two = prose(1, 3_000), prose(2, 3_000)
    corpus = wordkin.index(documents(one=one, two=two, short=two[9:], same=two), tmp_path / "index")
    assert [each.identical for each in corpus.report.duplicates] == [True, False]
    report = corpus.add(documents(longer=misread(one, 0.02) + prose(3, 50)))
    assert [note.count for note in near_notes(report)] == [1]
    assert any("of one is also in longer" in warning for warning in report.warnings)
    assert not near_notes(corpus.add(documents(new=prose(4, 3_000))))
    corpus.remove(["one", "two"])
    assert pairs(corpus) == {("short", "same")}


@pytest.mark.parametrize("suffix", ["jsonl", "vrt"])
def test_the_samples_do_not_depend_on_how_the_sources_are_cut(tmp_path, suffix):
    texts = [prose(1, 6_000), prose(2, 90), misread(prose(1, 5_000), 0.02), prose(3, 700)]

    def written(words):
        if suffix == "jsonl":
            return json.dumps({"text": " ".join(words)}) + "\n"
        sentences = ("<s>\n" + "\n".join(words[at : at + 20]) + "\n</s>\n" for at in range(0, len(words), 20))
        return f"<doc>\n{''.join(sentences)}</doc>\n"

    (path := tmp_path / f"a.{suffix}").write_text("".join(map(written, texts)))
    whole, cut = (wordkin.index(path, tmp_path / str(n), segment_words=n).info() for n in (10**6, 200))
    assert (whole.duplicate_count, whole.duplicates) == (1, cut.duplicates)
    assert whole.provenance["corpus"] == cut.provenance["corpus"]
