"""What a signal reads: some headwords, their candidates, and the counts of each pair."""

from wordkin.arrays import Array
from wordkin.structs import struct


@struct
class Pairs:
    """Each array broadcasts to a row for each headword and a column for each candidate."""

    overlap: Array  # the similarity of their contexts, by the thesaurus's measure
    topic: Array  # the cosine of their topic vectors
    apart: Array  # how often they stand two words apart
    head_frequency: Array | int
    frequency: Array
    corpus_words: int
