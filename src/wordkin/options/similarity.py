"""The options of the queries that read a thesaurus."""

from wordkin.options.declaring import Option, Options
from wordkin.options.shared import NAME, POS, UNIT

MAX_NEIGHBORS = 10_000
MAX_CONTEXTS = 100_000


class SimilarOptions(Options):
    top = Option(20, "neighbors to show", int, limits=(1, MAX_NEIGHBORS), web_most=200)
    pos = POS
    name = NAME
    unit = UNIT


class CompareOptions(Options):
    top = Option(10, "contexts to show in each group", int, limits=(1, MAX_CONTEXTS), web_most=200)
    pos = POS
    second_pos: Option[str | None] = Option(
        None, "the second term's part of speech (default: as the first)", metavar="TAG"
    )
    name = NAME
    unit = UNIT
