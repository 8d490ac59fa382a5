"""The options of `concordance`."""

from typing import Any

from wordkin.errors import UsageError
from wordkin.options.declaration import Option
from wordkin.options.senses import InSense
from wordkin.options.shared import MAX_ROWS, ORDERED, POS, WEB_ROWS, Spelling, repeated
from wordkin.options.windows import Windowed, size_option

Distance = str | int | tuple[int, int]


class ConcordanceOptions(Windowed, InSense, Spelling):
    near: Option[str | None] = Option(
        None, "show the pairs with this term, closest first", metavar="TERM", cited=False
    )
    distance: Option[Any] = Option(
        None,
        "only pairs this far apart; negative where --near comes first",
        object,
        metavar="A..B",
        accepts="str | int | tuple[int, int]",
    )
    ordered = ORDERED
    window = size_option("only lines with --near within this many words, as collocates counts", 1)
    relation: Option[str | None] = Option(
        None, "only lines in a relation that compare or collocates names", metavar="NAME"
    )
    top = Option(20, "lines to show", int, limits=(0, MAX_ROWS), cited=False, web_most=WEB_ROWS)
    offset = Option(0, "lines to skip", int, cited=False)
    width = Option(7, "words of context on each side", int, limits=(0, 200), web_most=50)
    context = Option("words", "how much text each line has", choices=("words", "sentence", "paragraph"))
    sort: Option[str | None] = Option(
        None,
        "the order: left, right, match, random, good (as examples), unsure (of their sense) or a field",
        metavar="ORDER",
    )
    seed = Option(0, "the seed of --sort random", int)
    fields = repeated("metadata to show with each line", "NAME...")
    matched: Option[str | None] = Option(
        None, "only the matches with this text, as frequencies lists it", metavar="TEXT"
    )
    rest = Option(False, "read the documents that do not meet --where, as keywords compares with", bool)
    pos = POS
    near_pos: Option[str | None] = Option(None, "the part of speech of --near", metavar="TAG")

    def check(self) -> None:
        super().check()
        distance, window, relation = (
            self.distance is not None,
            bool(self.window_flags),
            self.relation is not None,
        )
        if distance + window + relation > 1:
            raise UsageError("Give only one of --distance, --window and --relation.")
        if self.near is None and (distance or window or self.near_pos is not None):
            raise UsageError(
                "--distance, --window and --near-pos describe a second term. Name it with --near."
            )
        if self.seed and self.sort != "random":
            raise UsageError("--seed goes with --sort random.")
        if self.context != "words" and self.changed_flags("width"):
            raise UsageError(f"--width counts words, so it does not go with --context {self.context}.")
        if self.ordered and (self.near is None or window or relation):
            raise UsageError("--ordered applies to pairs: use --near, with no --window or --relation.")
