"""The options of the queries that read a thesaurus."""

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options
from wordkin.options.search import MAX_NEIGHBORS
from wordkin.options.senses import InSense
from wordkin.options.shared import MAX_ROWS, NAME, POS, UNIT, WEB_ROWS, WHERE, Spelling, repeated

MAX_CONTEXTS = 100_000
KINDS = ("similar", "form", "variant", "abbreviation", "contrast")

KIND = repeated("only neighbors of this kind", "K", choices=KINDS)


class SimilarOptions(InSense, Spelling):
    top = Option(20, "neighbors to show", int, limits=(1, MAX_NEIGHBORS), web_most=200)
    kind = KIND
    min_confidence = Option(0.0, "only neighbors with at least this confidence", float, metavar="X")
    pos = POS
    unit = UNIT

    def check(self) -> None:
        super().check()
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"--min-confidence must be from 0 to 1, not {self.min_confidence!r}.")


class CompareOptions(Spelling):
    top = Option(10, "contexts to show in each group", int, limits=(1, MAX_CONTEXTS), web_most=200)
    pos = POS
    second_pos: Option[str | None] = Option(
        None, "the second term's part of speech (default: as the first)", metavar="TAG"
    )
    name = NAME
    unit = UNIT


class PhrasesOptions(Options):
    top = Option(50, "phrases to show", int, limits=(1, MAX_ROWS), web_most=WEB_ROWS)
    min_count = Option(5, "least frequency of a phrase", int, limits=(5, 10**12))
    where = WHERE
    unit = UNIT
