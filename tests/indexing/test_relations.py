"""Grammatical links, which must not depend on the scheme of the labels."""

import random

import pytest
from indexing.indexing_support import build, conllu
from indexing.relation_oracle import Parse
from reading.reading_support import write

from wordkin.indexing.tokenizing.relations import classic_relation
from wordkin.reading.documents import Token

# Each sentence in Universal Dependencies and in spaCy's English scheme, as lemma/head/label.
CASES = {
    "clause": (
        "old/2/amod cook/3/nsubj give/0/root boy/3/iobj apple/6/compound pie/3/obj",
        "old/2/amod cook/3/nsubj give/0/ROOT boy/3/dative apple/6/compound pie/3/dobj",
        "cook adjective_modifier old, give subject cook, give indirect_object boy, give object pie, "
        "pie noun_modifier apple",
    ),
    "passive": (
        "pie/3/nsubj:pass be/3/aux:pass eat/0/root by/5/case boy/3/obl:agent",
        "pie/3/nsubjpass be/3/auxpass eat/0/ROOT by/3/agent boy/4/pobj",
        "eat object pie, eat subject boy",
    ),
    "prepositions": (
        "sit/0/root on/3/case edge/1/obl of/5/case bed/3/nmod",
        "sit/0/ROOT on/1/prep edge/2/pobj of/3/prep bed/4/pobj",
        "sit prep:on edge, edge prep:of bed",
    ),
    "two-word preposition": (
        "run/0/root out/4/case of/4/case house/1/obl",
        "run/0/ROOT out/1/prep of/2/prep house/3/pobj",
        "run prep:out_of house",
    ),
    "fixed preposition": (
        "stop/0/root because/4/case of/2/fixed rain/1/obl",
        "stop/0/ROOT because/1/prep of/2/pcomp rain/2/pobj",
        "stop prep:because_of rain",
    ),
    "recipient with a preposition": (
        "give/0/root pie/1/obj to/4/case boy/1/obl",
        "give/0/ROOT pie/1/dobj to/1/dative boy/3/pobj",
        "give object pie, give prep:to boy",
    ),
    "conjoined nouns": (
        "cat/4/nsubj and/3/cc dog/1/conj eat/0/root fish/4/obj meat/5/conj or/8/cc egg/5/conj",
        "cat/4/nsubj and/1/cc dog/1/conj eat/0/ROOT fish/4/dobj meat/5/conj or/6/cc egg/6/conj",
        "eat subject cat, eat subject dog, eat object fish, eat object meat, eat object egg",
    ),
    "conjoined verbs": (
        "bank/2/nsubj buy/0/root and/4/cc sell/2/conj stock/2/obj",
        "bank/2/nsubj buy/0/ROOT and/2/cc sell/2/conj stock/4/dobj",
        "buy subject bank, sell subject bank, buy object stock, sell object stock",
    ),
    "a conjoined verb with its own subject": (
        "cat/2/nsubj run/0/root and/5/cc dog/5/nsubj bark/2/conj",
        "cat/2/nsubj run/0/ROOT and/2/cc dog/5/nsubj bark/2/conj",
        "run subject cat, bark subject dog",
    ),
    "active and passive conjuncts": (
        "thief/2/nsubj run/0/root and/5/cc be/5/aux:pass catch/2/conj",
        "thief/2/nsubj run/0/ROOT and/2/cc be/5/auxpass catch/2/conj",
        "run subject thief, catch object thief",
    ),
    "conjoined prepositions": (
        "live/0/root in/3/case town/1/obl and/6/cc on/6/case farm/3/conj",
        "live/0/ROOT in/1/prep town/2/pobj and/2/cc on/2/conj farm/5/pobj",
        "live prep:in town, live prep:on farm",
    ),
    "particle": (
        "pilot/2/nsubj take/0/root hat/2/obj off/2/compound:prt",
        "pilot/2/nsubj take/0/ROOT hat/2/dobj off/2/prt",
        "take_off subject pilot, take_off object hat",
    ),
    "copula": (
        "cat/3/nsubj be/3/cop animal/0/root",
        "cat/2/nsubj be/0/ROOT animal/2/attr",
        "animal subject cat",
    ),
    "possessive": (
        "cook/3/nmod:poss 's/1/case hat/0/root",
        "cook/3/poss 's/1/case hat/0/ROOT",
        "hat noun_modifier cook",
    ),
    "name": (
        "lake/3/nsubj tahoe/1/flat freeze/0/root",
        "lake/2/compound tahoe/3/nsubj freeze/0/ROOT",
        "tahoe noun_modifier lake, freeze subject tahoe",
    ),
}

# The same for the relations that only a word sketch has.
SKETCH_CASES = {
    "adverbs": (
        "rise/0/root very/3/advmod sharply/1/advmod and/5/cc quickly/3/conj",
        "rise/0/ROOT very/3/advmod sharply/1/advmod and/3/cc quickly/3/conj",
        "rise adverb_modifier sharply, rise adverb_modifier quickly, sharply adverb_modifier very, "
        "sharply and_or quickly",
    ),
    "an adverb after be": (
        "cat/4/nsubj be/4/cop often/4/advmod lazy/0/root",
        "cat/2/nsubj be/0/ROOT often/2/advmod lazy/2/acomp",
        "lazy adverb_modifier often",
    ),
    "list": (
        *CASES["conjoined nouns"][:2],
        "cat and_or dog, fish and_or meat, fish and_or egg, meat and_or egg",
    ),
    "clauses": (*CASES["a conjoined verb with its own subject"][:2], ""),
    "infinitive": (
        "want/0/root to/3/mark go/1/xcomp",
        "want/0/ROOT to/3/aux go/1/xcomp",
        "want infinitive go",
    ),
    "gerund": ("keep/0/root go/1/xcomp", "keep/0/ROOT go/1/xcomp", ""),
    "prepositions": (*CASES["prepositions"][:2], "sit preposition on, edge preposition of"),
    "oblique": (
        "leave/0/root monday/1/obl:tmod",
        "leave/0/ROOT monday/1/npadvmod",
        "leave oblique monday",
    ),
    "possessive": (*CASES["possessive"][:2], "hat possessor cook"),
}


def links_of(sentence):
    fields = [token.split("/") for token in sentence.split()]
    tokens = [Token(lemma, head=int(head) - 1, relation=label) for lemma, head, label in fields]
    parse = Parse(tokens, [token.form for token in tokens])
    return [(parse.lemmas[head], relation, parse.lemmas[word]) for head, relation, word in parse.relations()]


def classic(links):
    return sorted(
        (one, name, other) for one, relation, other in links if (name := classic_relation(relation))
    )


def index_of(tmp_path, *sentences, **options):
    tokens = [" ".join(token.replace("/", "//X/", 1) for token in sentence.split()) for sentence in sentences]
    return build(tmp_path / "index", [write(tmp_path / "a.conllu", conllu(*tokens))], **options)


@pytest.mark.parametrize("scheme", [0, 1], ids=["ud", "spacy"])
@pytest.mark.parametrize("case", CASES)
def test_both_schemes_give_the_same_links_in_both_directions(tmp_path, case, scheme):
    expected = []
    for link in CASES[case][2].split(", "):
        head, relation, dependent = link.split()
        name, colon, preposition = relation.partition(":")
        head, preposition = head.replace("_", " "), colon + preposition.replace("_", " ")
        expected += [(head, name + preposition, dependent), (dependent, f"{name}_of{preposition}", head)]
    assert classic(index_of(tmp_path, CASES[case][scheme]).links()) == sorted(expected)
    assert classic(links_of(CASES[case][scheme])) == sorted(expected[::2])


@pytest.mark.parametrize("scheme", [0, 1], ids=["ud", "spacy"])
@pytest.mark.parametrize("case", SKETCH_CASES)
def test_both_schemes_give_the_same_word_sketch(case, scheme):
    sentence, expected = SKETCH_CASES[case][scheme], SKETCH_CASES[case][2]
    further = {link for link in links_of(sentence) if classic_relation(link[1]) != link[1]}
    assert further == {tuple(link.split()) for link in expected.split(", ") if link}


@pytest.mark.parametrize("segment_words", [1, 5])
def test_links_reach_across_segments(tmp_path, segment_words):
    sentences = [case[0] for case in CASES.values()]
    whole = index_of(tmp_path, *sentences).contents()
    assert index_of(tmp_path, *sentences, segment_words=segment_words, threads=2).contents() == whole


def test_heads_that_form_no_tree_do_no_harm(tmp_path):
    generator = random.Random(0)
    labels = sorted({token.split("/")[2] for case in CASES.values() for token in " ".join(case[:2]).split()})
    sentences = [
        " ".join(
            f"{generator.choice(['be', 'by', 'x', ','])}/{generator.randint(0, 6)}/{generator.choice(labels)}"
            for _ in range(6)
        )
        for _ in range(2000)
    ]
    links = classic(index_of(tmp_path, *sentences, skip_bad=True).links())
    forward = sorted((word, other) for word, relation, other in links if "_of" not in relation)
    assert forward == sorted((other, word) for word, relation, other in links if "_of" in relation) != []
