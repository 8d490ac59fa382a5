"""The queries of a Corpus, as functions of the internal Index that the tests build."""

from functools import partial

from wordkin.corpus.front import Corpus
from wordkin.corpus.reader import IndexReader
from wordkin.corpus.snapshot import Snapshot


class FixedReader(IndexReader):
    """Stays at one index, which need not be committed."""

    def __init__(self, index):
        self.folder, self._latest = index.folder, (None, Snapshot(index))

    def reload(self):
        pass


def corpus_of(index):
    corpus = object.__new__(Corpus)
    corpus._reader = FixedReader(index)
    return corpus


def _ask(method, index, /, *arguments, **options):
    return getattr(corpus_of(index), method)(*arguments, **options)


affinity = affinities = partial(_ask, "affinity")
choose = partial(_ask, "choose")
collocates = partial(_ask, "collocates")
compare = partial(_ask, "compare")
concordance = partial(_ask, "concordance")
similar = partial(_ask, "similar")
