"""Builds small indexes, and reads them back into plain values."""

import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from wordkin.indexing.building import index_sources
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.options.reading import ReadingOptions
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Document
from wordkin.reading.notes import Notes
from wordkin.reading.option_checks import checked_reading
from wordkin.storage.writer import writing
from wordkin.workers.pool import open_pool


@dataclass
class Built:
    index: Index
    notes: Notes

    def words(self, unit="form"):
        vocabulary = self.index.vocabulary(unit)
        terms = self.index.terms_at(np.arange(self.index.words), unit)
        return [vocabulary.label(term)[0] for term in terms]

    def sentences(self, unit="form"):
        words = self.words(unit)
        starts = np.unique(self.index.sentence_bounds(np.arange(len(words)))[0]).tolist()
        return [" ".join(words[start:stop]) for start, stop in pairwise([*starts, len(words)])]

    def spans(self):
        return list(pairwise(self.index.documents.starts.tolist()))

    def documents(self):
        words = self.words()
        return [" ".join(words[start:stop]) for start, stop in self.spans()]

    def spelled(self):
        return ["".join(self.index.spelled(start, stop)).strip() for start, stop in self.spans()]

    def postings(self, layer="form"):
        """Each term's positions, from the position lists and not from the token stream."""
        index, vocabulary = self.index, self.index.vocabulary(layer)
        return {
            vocabulary.keys.strings[term]: [
                int(index.bases[segment] + position)
                for segment, number in zip(*vocabulary.places(term), strict=True)
                for position in index.segment(int(segment)).positions(layer, number)
            ]
            for term in range(len(vocabulary))
        }

    def links(self):
        lemmas, relations = self.words("lemma"), self.index.vocabulary("relation")
        links = zip(*self.index.links_at(np.arange(self.index.words)), strict=True)
        return [
            (lemmas[word], relations.label(relation)[0], lemmas[other]) for word, relation, other in links
        ]

    def contents(self):
        """All that a query can see."""
        index = self.index
        return {
            "hash": index.manifest.corpus_hash,
            "counts": (index.words, index.manifest.sentences, index.manifest.punctuation),
            "sentences": self.sentences(),
            "spelled": [text.split() for text in self.spelled()],
            "documents": index.manifest.documents,
            "links": self.links() if index.has_lemmas else None,
            **{
                layer: (list(self.postings(layer).items()), index.vocabulary(layer).frequencies.tolist())
                for layer in index.manifest.vocabularies
                if layer != "relation"
            },
        }

    def find(self, query, unit=None):
        return Matches.of(Scope(self.index), query, unit).spans.starts.tolist()

    def noted(self, words):
        return sum(count for reason, count in self.notes.counts.items() if words in reason)

    def examples(self, words):
        return [text for reason, texts in self.notes.examples.items() if words in reason for text in texts]


def _write(folder, sources, extend, segment_words=None, threads=1, progress=False, **options):
    sources = [Document(source) if isinstance(source, str) else source for source in sources]
    words = WordOptions(**{name: options.pop(name) for name in WordOptions.declared if name in options})
    notes = Notes()
    with (
        open_pool(threads=threads, progress=progress) as pool,
        writing(folder, "test", create=not extend, overwrite=True) as writer,
    ):
        previous = Index(folder, writer.previous) if extend else None
        words = previous.options if extend else words
        reading = checked_reading(ReadingOptions(**options))
        manifest = index_sources(
            folder, previous, sources, reading, words, segment_words, pool, notes
        ).manifest
        writer.commit(manifest)
    return Built(Index(folder, manifest), notes)


def build(folder, sources, **options):
    """Strings are texts, and paths are `Path` objects."""
    return _write(folder, sources, False, **options)


def add(folder, sources, **options):
    return _write(folder, sources, True, **options)


def public_files(pattern):
    if not os.environ.get("WORDKIN_DATA"):
        pytest.skip("WORDKIN_DATA does not name the folder of public test data")
    files = sorted(Path(os.environ["WORDKIN_DATA"], "formats").glob(pattern))
    assert files
    return files


def conllu(*sentences):
    """Each token is written form/lemma/tag/head/label. An empty lemma is the form."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            form, lemma, tag, head, label = token.split("/")
            lines.append(f"{number}\t{form}\t{lemma or '_'}\t{tag}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"
