"""The options of the queries that read a thesaurus."""

from wordkin.options.declaration import Option, Options
from wordkin.options.search import MAX_NEIGHBORS
from wordkin.options.shared import MAX_ROWS, NAME, POS, SENSE, UNIT, WEB_ROWS, WHERE, Scoped, repeated

MAX_CONTEXTS = 100_000
KINDS = ("similar", "form", "variant", "abbreviation", "contrast")

KIND = repeated("only neighbors of this kind", "K", choices=KINDS)


class SimilarOptions(Options):
    top = Option(20, "neighbors to show", int, limits=(1, MAX_NEIGHBORS), web_most=200)
    kind = KIND
    sense = SENSE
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


class SensesOptions(Scoped):
    top = Option(8, "neighbors and collocates to show for each sense", int, limits=(1, 100), web_most=20)
    examples = Option(2, "whole sentences to show for each sense", int, limits=(0, 100), web_most=10)
    pos = POS
    name = NAME


class PhrasesOptions(Options):
    top = Option(50, "phrases to show", int, limits=(1, MAX_ROWS), web_most=WEB_ROWS)
    min_count = Option(5, "least frequency of a phrase", int, limits=(5, 10**12))
    where = WHERE
    unit = UNIT
