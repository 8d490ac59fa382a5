"""The queries of a Corpus, as functions of the internal Index that the tests build."""

from functools import partial

from wordkin.corpus.front import Corpus
from wordkin.corpus.reader import PinnedReader, State


def corpus_of(index):
    corpus = object.__new__(Corpus)
    corpus._reader = PinnedReader(State(None, index))
    return corpus


def _ask(method, index, /, *arguments, **options):
    return getattr(corpus_of(index), method)(*arguments, **options)


affinity = affinities = partial(_ask, "affinity")
choose = partial(_ask, "choose")
collocates = partial(_ask, "collocates")
compare = partial(_ask, "compare")
concordance = partial(_ask, "concordance")
similar = partial(_ask, "similar")
