"""Whole builds against the plain oracle."""

import math
from collections import Counter

import pytest
from similarity.thesaurus_oracle import Weigher, all_scores, contexts_around, similarity, window_counts
from support import random_corpus, texts_of

import wordkin
from wordkin.similarity import weights
from wordkin.similarity.building import counting, memory_plan, vector_files
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.weights import WEIGHTS


def sentences_of(corpus):
    return [sentence for document in corpus for sentence in document]


def indexed(folder, corpus, **options):
    documents = [wordkin.Document(text, metadata={"part": n % 2}) for n, text in enumerate(texts_of(corpus))]
    return wordkin.index(documents, folder / "index", **options)


def scores_of(corpus, term, **options):
    return {neighbor.term: neighbor.score for neighbor in corpus.similar(term, top=100, **options).neighbors}


def assert_matches(corpus, counts, weight="ttest", measure="jaccard", few=100):
    weigher = Weigher(counts, few)
    expected = all_scores({term: weigher.vector(weight, row) for term, row in counts.items()}, measure)
    assert expected
    for term in counts:
        found = scores_of(corpus, term)
        assert found == pytest.approx(expected[term], rel=1e-4)
        assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("seed", range(6))
def test_classic_at_any_segment_size_thread_count_and_task_size(tmp_path, monkeypatch, seed):
    text, window = random_corpus(seed), 1 + seed % 3
    monkeypatch.setattr(memory_plan, "_MOST_STRETCH_WORDS", (3, 50, 10_000)[seed % 3])
    monkeypatch.setattr(memory_plan, "_MOST_BLOCK_ENTRIES", (200, 10_000)[seed % 2])
    corpus = indexed(tmp_path, text, segment_words=(7, 1000)[seed // 3])
    corpus.thesaurus(preset="classic", window=window, min_count=3, threads=1 + seed % 2)
    assert_matches(corpus, window_counts(sentences_of(text), window, 3)[0])


@pytest.mark.parametrize(
    ("weight", "measure"), [*((w, "jaccard") for w in WEIGHTS), *(("milog", m) for m in MEASURES)]
)
def test_each_weight_and_measure(tmp_path, weight, measure):
    text = random_corpus(11)
    corpus = indexed(tmp_path, text)
    corpus.thesaurus(preset="classic", weight=weight, measure=measure, min_count=2)
    assert_matches(corpus, window_counts(sentences_of(text), 2, 2)[0], weight, measure)


def test_smilog_drops_the_chance_counts_of_common_contexts(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FEW_TERMS", 5)
    monkeypatch.setattr(vector_files, "FEW_TERMS", 5)
    text = random_corpus(12, documents=12)
    corpus, (counts, _) = indexed(tmp_path, text), window_counts(sentences_of(text), 2, 2)
    corpus.thesaurus(preset="classic", weight="smilog", min_count=2)
    assert_matches(corpus, counts, "smilog", few=5)


def test_where_and_the_cutoff_on_context_words(tmp_path):
    text = random_corpus(3, documents=10)
    corpus = indexed(tmp_path, text, segment_words=40)
    corpus.thesaurus(preset="classic", where="part=1", min_count=2, context_min_count=6)
    assert_matches(corpus, window_counts(sentences_of(text[1::2]), 2, 2, 6)[0])


def test_counts_are_wide_enough_for_a_huge_corpus(tmp_path, monkeypatch):
    text = random_corpus(4)
    monkeypatch.setattr(counting, "_NARROW_USES", 0)
    corpus = indexed(tmp_path, text)
    corpus.thesaurus(preset="classic")
    assert_matches(corpus, window_counts(sentences_of(text), 2, 5)[0])


def test_strongest_keeps_the_largest_weights(tmp_path):
    text = random_corpus(5)
    corpus = indexed(tmp_path, text)
    corpus.thesaurus(preset="classic", strongest=4)
    counts, _ = window_counts(sentences_of(text), 2, 5)
    thesaurus = corpus.snapshot().thesaurus()
    for row in range(len(thesaurus)):
        values = Weigher(counts).vector("ttest", counts[thesaurus.label(row)[0]]).values()
        assert sorted(thesaurus.rows.span(row, row + 1).weights) == pytest.approx(
            sorted(values)[-4:], rel=1e-5
        )


@pytest.mark.parametrize("measure", ["jaccard", "lin", "set-cosine"])
@pytest.mark.parametrize("alternatives", [[["w0", "w1"]], [["w3"], ["w4"]]])
def test_phrases_and_alternatives_are_built_from_their_positions(tmp_path, alternatives, measure):
    text = random_corpus(6, documents=20)
    sentences = sentences_of(text)
    corpus = indexed(tmp_path, [[sentence] for sentence in sentences], segment_words=100)
    corpus.thesaurus(preset="classic", weight="freq", measure=measure)
    own = Counter(
        context
        for sentence in sentences
        for words in alternatives
        for at in range(len(sentence))
        if sentence[at : at + len(words)] == words
        for context in contexts_around(sentence, at, at + len(words) - 1, 2)
    )
    counts, _ = window_counts(sentences, 2, 5)
    expected = {
        term: similarity(measure, own, row)
        for term, row in counts.items()
        if not any(term in words for words in alternatives)
    }
    found = scores_of(corpus, "|".join(map(" ".join, alternatives)))
    assert found == pytest.approx({term: score for term, score in expected.items() if score}, rel=1e-4)


def test_compare_gives_the_contexts_behind_a_score(tmp_path):
    text = random_corpus(7, documents=12)
    corpus = indexed(tmp_path, text)
    corpus.thesaurus(preset="classic")
    counts, _ = window_counts(sentences_of(text), 2, 5)
    first, second = (Weigher(counts).vector("ttest", counts[term]) for term in ("w1", "w2"))
    result = corpus.compare("w1", "w2", top=1000)
    assert result.score == scores_of(corpus, "w1")["w2"]
    groups = (
        (result.shared, first.keys() & second.keys()),
        (result.first_only, first.keys() - second.keys()),
        (result.second_only, second.keys() - first.keys()),
    )
    for uses, contexts in groups:
        assert contexts
        listed = {(use.relation, use.word): use.counts for use in uses}
        assert listed == {context: (counts["w1"][context], counts["w2"][context]) for context in contexts}
        assert [int(use.relation) for use in uses] == sorted(int(use.relation) for use in uses)


def _conllu(triples):
    lines = "1\t{0}\t{0}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{1}\t{1}\tVERB\t_\t_\t0\troot\t_\t_\n"
    lines += "3\t{2}\t{2}\tADJ\t_\t_\t4\tamod\t_\t_\n4\t{3}\t{3}\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
    return "".join(lines.format(*words) for words in triples)


@pytest.fixture
def parsed(tmp_path):
    words = [word for sentence in sentences_of(random_corpus(8, 40, vocabulary=9)) for word in sentence]
    clauses = [
        [kind + word for kind, word in zip("nvan", words[at:], strict=False)] for at in range(0, 600, 4)
    ]
    (tmp_path / "clauses.conllu").write_text(_conllu(clauses))
    counts = {word: Counter() for clause in clauses for word in clause}
    for subject, verb, adjective, thing in clauses:
        links = (verb, "subject", subject), (verb, "object", thing), (thing, "adjective_modifier", adjective)
        for head, relation, dependent in links:
            counts[head][relation, dependent] += 1
            counts[dependent][f"{relation}_of", head] += 1
    return wordkin.index([tmp_path / "clauses.conllu"], tmp_path / "index", segment_words=30), counts


def test_a_parsed_corpus_uses_dependency_contexts(parsed, monkeypatch):
    corpus, counts = parsed
    monkeypatch.setattr(memory_plan, "_MOST_STRETCH_WORDS", 101)
    corpus.thesaurus(preset="classic", min_count=1)
    assert_matches(corpus, counts)
    assert corpus.similar("aw0", pos="adj").neighbors[0].pos == "ADJ"
    with pytest.raises(wordkin.WordkinError, match="only as: ADJ"):
        corpus.similar("aw0", pos="NOUN")


@pytest.mark.parametrize("search", ["naive", "exact"])
def test_canonical_contexts_are_the_strongest_subjects_and_objects(parsed, search):
    corpus, counts = parsed
    corpus.thesaurus(preset="classic", min_count=1, canonical=3, search=search)
    weigher, thesaurus, sets = Weigher(counts), corpus.snapshot().thesaurus(), {}
    for row in range(len(thesaurus)):
        term = thesaurus.label(row)[0]
        labels = thesaurus.context_labels(thesaurus.vectors.canonical.span(row, row + 1).contexts)
        sets[term] = {label[:2] for label in labels}
        values = {c: w for c, w in weigher.vector("ttestlog", counts[term]).items() if "modifier" not in c[0]}
        assert math.fsum(values[c] for c in sets[term]) == pytest.approx(sum(sorted(values.values())[-3:]))
    expected = all_scores({term: weigher.vector("ttest", row) for term, row in counts.items()}, "jaccard")
    for term in counts:
        meeting = {other: score for other, score in expected[term].items() if sets[term] & sets[other]}
        assert scores_of(corpus, term) == pytest.approx(meeting, rel=1e-4)
    assert 0 < corpus.evaluate(recall=True).recall < 1
