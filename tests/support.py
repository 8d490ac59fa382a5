"""Builders of small corpora for the tests."""

import random

from wordkin.indexing.building import index_sources
from wordkin.lookup.index import Index
from wordkin.options.reading import ReadingOptions
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Document
from wordkin.reading.notes import Notes
from wordkin.storage.writer import writing
from wordkin.workers.pool import open_pool


def make_index(folder, sources, segment_words=None, **word_options):
    """The internal Index over texts (plain strings), Documents or Paths."""
    sources = [Document(source) if isinstance(source, str) else source for source in sources]
    words = WordOptions(**word_options)
    with open_pool(threads=1) as pool, writing(folder, "index", create=True, overwrite=True) as writer:
        revision = index_sources(folder, None, sources, ReadingOptions(), words, segment_words, pool, Notes())
        writer.commit(revision.manifest)
    return Index(folder, revision.manifest)


def random_corpus(seed, documents=6, sentences=12, vocabulary=30):
    """Documents as lists of sentences as lists of words, with Zipf-like frequencies."""
    generator = random.Random(seed)
    words = [f"w{number}" for number in range(vocabulary)]
    weights = [1 / rank for rank in range(1, vocabulary + 1)]
    return [
        [
            generator.choices(words, weights, k=generator.randint(1, 12))
            for _ in range(generator.randint(1, sentences))
        ]
        for _ in range(documents)
    ]


def texts_of(corpus):
    return ["\n".join(" ".join(sentence) for sentence in document) for document in corpus]
