"""A segment gives back the words, postings and links that were written, at sizes that use every code."""

import numpy as np
import pytest

from wordkin.arrays import offsets_of
from wordkin.indexing.segments.stream import Links, Stream
from wordkin.indexing.segments.writing import write_segment
from wordkin.lookup.segment import COMMON_PIECES, RUN_BITS, Segment
from wordkin.storage.columns import Column
from wordkin.storage.files import SCRATCH, Arrays
from wordkin.storage.strings import Strings


def names(count):
    return Strings.of(map(str, range(count)))


def random_stream(words, kinds, generator):
    pieces = (kinds ** generator.random(words) - 1).astype(np.int32)
    if kinds > COMMON_PIECES:  # whole runs in which every word is another rare piece
        pieces[-kinds:] = np.arange(kinds)
    spellings, terms = -(-kinds * 9 // 10), -(-kinds // 2)
    link_counts = generator.integers(0, 4, words)
    link_counts[words // 2] = 300
    relations = Column(generator.integers(0, 300, link_counts.sum(), np.int32), names(300))
    forms = np.append(np.arange(terms), generator.integers(0, terms, spellings - terms)).astype(np.int32)
    generator.shuffle(forms[terms // 2 :])
    return Stream(
        pieces,
        generator.integers(0, spellings, kinds, np.int32),
        Column(generator.integers(0, 300, kinds, np.int32), names(300)),
        names(spellings),
        {"form": Column(forms, names(terms))},
        np.arange(0, words, 7),
        b"",
        np.array([words]),
        Links(offsets_of(link_counts), generator.integers(-128, 129, link_counts.sum(), np.int32), relations),
    )


@pytest.mark.parametrize(("words", "kinds"), [(1, 1), (64, 1), (1 << RUN_BITS, 50), (200_001, 90_000)])
def test_a_segment_holds_its_stream(tmp_path, words, kinds):
    (tmp_path / SCRATCH).mkdir()
    generator = np.random.default_rng(words)
    stream = random_stream(words, kinds, generator)
    arrays = Arrays(tmp_path, write_segment(tmp_path, stream))
    spellings, layer = stream.spelling_of[stream.pieces], stream.layers["form"]
    terms, scattered = layer.ids[spellings], generator.integers(0, words, 500)
    for where in (scattered, slice(words // 3, words - 1), slice(words, None), slice(None)):
        segment = Segment(arrays, words)  # a new one looks pieces up without whole tables
        assert np.array_equal(segment.terms("form", where), terms[where])
        assert segment.spellings.take(segment.spellings_at(where)).tolist() == list(
            map(str, spellings[where])
        )
        assert np.array_equal(segment.gaps_of(segment.pieces(where)), stream.gaps.ids[stream.pieces[where]])
    assert np.array_equal(segment.translated("form", np.arange(len(layer.values))), terms)

    every = np.arange(len(layer.values))
    assert np.array_equal(segment.postings("form").of_each(every), np.argsort(terms, kind="stable"))
    for term in {*terms[scattered[:100]], every[-1]}:
        assert np.array_equal(segment.positions("form", term), np.flatnonzero(terms == term))

    counts, relations, steps = segment.links(np.arange(words))
    assert np.array_equal(offsets_of(counts), stream.links.offsets)
    assert np.array_equal(relations, stream.links.relations.ids) and np.array_equal(steps, stream.links.steps)
