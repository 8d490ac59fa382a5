"""Annotated text indexed by columns and kernels, against the plain rules."""

import random

import numpy as np
from indexing.token_oracle import plain_stream

from wordkin.indexing.tokenizing.annotated_text import token_stream
from wordkin.indexing.tokenizing.relation_kernels import NAMES, OTHER
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage, Token
from wordkin.reading.formats.annotated.token_table import in_tables
from wordkin.reading.notes import Notes

FORMS = ["be", "To", "by", "Dog", "dog", "É", "ﬁ", "a b", ",", "—", "\x1f"]
TAGS = ["", "NOUN", "NNS", "PUNCT", "VERB", "V V"]
FEATURES = [(), (("feats", "VerbForm=Inf"),), (("tag", ""), ("more", "x"))]


def random_passages(draw):
    # A few labels at a time meet one another more often than all of them would.
    labels = [*draw.sample([*NAMES[:OTHER], "nsubj:pass", "det"], draw.choice([3, 6, 25])), "conj"]

    def sentence():
        length = draw.choice([1, 3, 5, 8, 40])
        return [
            Token(
                draw.choice(FORMS),
                draw.choice([None, *FORMS]),
                draw.choice(TAGS),
                draw.randrange(-1, min(length, draw.choice([2, 40]))),
                draw.choice(labels),
                draw.random() < 0.7,
                draw.choice([None] * 6 + ["", "", "Au"]),
                draw.choice(FEATURES),
                draw.random() < 0.3,
            )
            for _ in range(length)
        ]

    return [
        Passage(None, (), b"", [sentence() for _ in range(draw.randrange(5))], draw.random() < 0.3)
        for _ in range(draw.randint(1, 6))
    ]


def unpacked(stream):
    def values(column, ids):
        return (
            [column.values[n] if n >= 0 else None for n in column.ids[ids]] if column else [None] * len(ids)
        )

    spellings = stream.spelling_of[stream.pieces]
    columns = [values(column, spellings) for column in (*stream.layers.values(), stream.annotations)]
    words = list(zip(stream.spellings.take(spellings).tolist(), *columns, strict=True))
    starts = np.repeat(np.arange(len(stream)), np.diff(stream.links.offsets))
    names = values(stream.links.relations, np.arange(len(starts)))
    links = sorted(zip(starts.tolist(), (starts + stream.links.steps).tolist(), names, strict=True))
    gaps = [stream.lead.decode(), *values(stream.gaps, stream.pieces)]
    return words, gaps, links, stream.sentence_starts.tolist()


def test_a_stream_holds_what_the_plain_rules_give():
    options = WordOptions()
    for seed in range(300):
        passages = random_passages(random.Random(seed))
        tabled = [*in_tables(passages[:2]), *in_tables(passages[2:])]
        del passages[1:2], tabled[1:2]  # as when `add` skips a document
        stream = token_stream(tabled, options, False, Notes())
        assert unpacked(stream) == plain_stream(passages, options), seed
        assert stream.passage_words.tolist() == [len(plain_stream([each], options)[0]) for each in passages]
        for layer in (*stream.layers.values(), stream.links.relations):
            assert len(set(layer.values.tolist())) == len(layer.values) == len(set(layer.ids) - {-1})


def test_a_fingerprint_follows_every_field_of_a_token_and_stays_as_indexes_store_it():
    first, second = Token("Dogs", "dog", "NOUN", 1, "nsubj"), Token("bark")
    fields = [field for field in Token._fields if field != "markup"]  # which has a hash of its own
    changes = zip(fields, ["a", "a", "a", 0, "a", False, "", (("a", "b"),), True], strict=True)
    sentences = [[first, second], [second, first], *([first._replace(**{k: v}), second] for k, v in changes)]
    found = [each.sentences.fingerprint for each in in_tables(Passage(None, (), b"", [s]) for s in sentences)]
    assert len(set(found)) == len(found)
    assert found[0] == 3660281029174531794
