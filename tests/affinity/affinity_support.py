"""Plain scans of a corpus held in lists, as oracles, and the small indexes to compare with them."""

import json
import random
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import NamedTuple
from unittest.mock import patch

from hypothesis import strategies as st
from support import make_index, random_corpus, texts_of

from wordkin.cooccurrence import pairs as pair_finding
from wordkin.lookup.index import Index
from wordkin.matching import postings
from wordkin.options.thesaurus import Settings
from wordkin.reading.documents import Document
from wordkin.similarity.building.stages import build_thesaurus
from wordkin.storage.writer import writing
from wordkin.workers.pool import open_pool


class Word(NamedTuple):
    text: str
    document: int
    sentence: int


def words_of(corpus, group=None):
    """The words of all documents, or of one group's, as one sequence."""
    sentences = [(number, sentence) for number, document in enumerate(corpus) for sentence in document]
    return [
        Word(text, document, number)
        for number, (document, sentence) in enumerate(sentences)
        for text in sentence
        if group is None or group_of(document) == group
    ]


def group_of(document):
    return "ab"[document % 3 == 1]


def index_of(folder, corpus, segment_words=None):
    documents = [Document(text, f"d{n}", {"group": group_of(n)}) for n, text in enumerate(texts_of(corpus))]
    return make_index(folder, documents, segment_words)


def small_corpora(folder):
    """Few distinct words, so that phrases overlap; and segments down to three words."""
    cases = []
    for seed, (vocabulary, size) in enumerate([(3, None), (3, 3), (4, 7), (6, 11), (12, 16), (20, 40)]):
        corpus = random_corpus(seed, documents=7, sentences=5, vocabulary=vocabulary)
        cases.append((corpus, index_of(folder / str(seed), corpus, size)))
    return cases


_words = st.sampled_from(["w0", "w0", "w1", "w1", "w2", "w3", "w5"])
_phrases = st.one_of(_words, st.lists(_words, min_size=1, max_size=3).map(" ".join))
terms = st.one_of(_words, st.lists(_phrases, min_size=1, max_size=3).map("|".join))
groups = st.sampled_from([None, None, "a", "b"])


def where_of(group):
    return group and f"group={group}"


def outermost(spans):
    return sorted(s for s in spans if not any(t != s and t[0] <= s[0] and s[1] <= t[1] for t in spans))


def same_passage(one, other, within):
    return one.sentence == other.sentence if within == "sentence" else one.document == other.document


def spans_of(words, term, within=None):
    """The first and last word of each occurrence."""
    within = within or "sentence"
    texts, spans = [word.text for word in words], set()
    for phrase in map(str.split, term.split("|")):
        for start in range(len(words)):
            end = start + len(phrase) - 1
            if texts[start : end + 1] == phrase and same_passage(words[start], words[end], within):
                spans.add((start, end))
    return outermost(spans)


def pairs_of(words, first, second, ordered=False, within=None):
    """The two frequencies, and each pair as its earlier span, its later span and its signed distance."""
    firsts, seconds = set(spans_of(words, first, within)), set(spans_of(words, second, within))
    counted, pairs, within = outermost(firsts | seconds), [], within or "document"
    for earlier in counted:
        later = min((span for span in counted if span[0] > earlier[0]), default=None)
        if later is None or later[0] <= earlier[1]:
            continue
        if within != "corpus" and getattr(words[earlier[0]], within) != getattr(words[later[1]], within):
            continue
        if earlier in firsts and later in seconds:
            pairs.append((earlier, later, later[0] - earlier[1]))
        elif earlier in seconds and later in firsts and not ordered:
            pairs.append((earlier, later, earlier[1] - later[0]))
    return (len(firsts.intersection(counted)), len(seconds.intersection(counted))), pairs


def histogram_of(pairs):
    return tuple(sorted(Counter(distance for *_, distance in pairs).items()))


def window_positions(words, term, left, right, within=None):
    """The positions inside any window, and the term's own."""
    spans = spans_of(words, term, within)
    own = {position for start, end in spans for position in range(start, end + 1)}
    near = {
        position
        for start, end in spans
        for position in range(max(0, start - left), min(len(words), end + right + 1))
        if same_passage(words[position], words[start], within)
    }
    return near - own, own


def searching(sampled):
    """With `sampled`, small corpora take the path that "the" takes in a large one."""
    stack = ExitStack()
    if sampled:
        stack.enter_context(patch.multiple(pair_finding, SAMPLING_FACTOR=0, SAMPLING_FLOOR=0))
        stack.enter_context(patch.object(postings, "_SHORT_LIST", -(10**6)))
    return stack


def shuffled(words, seed):
    return random.Random(seed).sample(words, len(words))


def strict_json(result):
    """Fails on NaN or an infinity anywhere, even one that JSON output would turn into null."""
    json.dumps(asdict(result), allow_nan=False)
    return json.loads(json.dumps(result.to_dict()))


def parsed_index(folder, sentences, segment_words=None):
    """Each sentence is a string of tokens, written form/lemma/tag/head/label."""
    blocks = []
    for sentence in sentences:
        tokens = [token.split("/") for token in sentence.split()]
        rows = [
            f"{n}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
            for n, (form, lemma, tag, head, label) in enumerate(tokens, 1)
        ]
        blocks.append("".join(rows))
    folder.mkdir(exist_ok=True)
    (folder / "parsed.conllu").write_text("\n".join(blocks) + "\n", encoding="utf-8")
    return make_index(folder / "index", [folder / "parsed.conllu"], segment_words)


def with_thesaurus(index, **options):
    with open_pool(threads=1) as pool, writing(index.folder, "thesaurus") as writer:
        entry = build_thesaurus(index, "default", Settings(**options), pool)
        manifest = replace(index.manifest, thesauri={"default": entry})
        writer.commit(manifest)
    return Index(index.folder, manifest)
