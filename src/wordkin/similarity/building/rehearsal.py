"""Runs each kernel of a default thesaurus on two words, so that it is compiled and cached.

A process compiles one kernel at a time. So on the first build, another one runs this while the texts are
being indexed.
"""

from pathlib import Path

import numpy as np

from wordkin.arrays import read_only
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.lexicon import PhraseSpans
from wordkin.cooccurrence.ranked_text import MARGIN, Occurrences, Text
from wordkin.similarity.building import counting, topics
from wordkin.similarity.building.company_files import company_in
from wordkin.similarity.building.topic_kernels import counts_apart, topic_products
from wordkin.similarity.building.vector_files import context_table, smooth_rows
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.join import join, make_tile
from wordkin.similarity.search.pairwise import row_norms
from wordkin.similarity.search.vectors import Vectors
from wordkin.similarity.terms import Terms
from wordkin.similarity.weights import Margins


def rehearse() -> None:
    rows, ones, windows, measure = range(2), np.ones(2, np.int64), Windows(1, 2), MEASURES["jaccard"]
    terms = Terms({"words": np.arange(2), "frequencies": ones, "sizes": 2 * ones})
    words, nothing = np.zeros(2 * MARGIN + 2, np.uint32), np.zeros(0, np.uint32)
    text = Text(0, slice(MARGIN, MARGIN + 2), words, PhraseSpans(nothing, nothing, nothing), words[:3])
    occurrences = Occurrences.of(text, terms)
    piece = counting.InWindows(windows).count(Path(), text, occurrences, rows)
    counted = counting.added([piece], counting.Block((), 0, 2, windows.width, 9, "u4"))
    margins = Margins(np.tile(ones, 2), np.tile(ones, 2), ones, 9, 2)
    weighted = smooth_rows(counted, context_table(margins, True), margins, 0)
    vectors = Vectors(weighted, row_norms(weighted, measure), windows.width)
    dense = read_only(np.ones((windows.width, 2), np.int8))
    topics.times(weighted, (dense, np.ones(len(dense), np.float32)))
    found = np.ascontiguousarray(
        join(vectors, np.array(rows), lambda n: make_tile(vectors, n), measure, 1).terms
    )
    topic_products(dense, 0, found, np.zeros_like(found))
    counts_apart(counted.for_kernels(), 2, (0, 1), found, words[: windows.width], np.zeros((2, 1), np.int64))
    company_in(text, occurrences, rows, terms, found)


if __name__ == "__main__":
    rehearse()
