"""The options of `collocates`."""

from wordkin.errors import UsageError
from wordkin.options.declaration import Option
from wordkin.options.senses import InSense
from wordkin.options.shared import MAX_ROWS, POS, STOP_LIST, Spelling, repeated
from wordkin.options.windows import Windowed

MEASURES = ("logdice", "llr", "mi", "tscore", "logratio", "count")


class CollocatesOptions(Windowed, InSense, Spelling):
    measure = Option("logdice", "the score", choices=MEASURES)
    min_count: Option[int | None] = Option(
        None,
        "list every word seen so often with the term (default: only words that it clearly attracts)",
        int,
        limits=(1, 10**12),
    )
    top = Option(20, "collocates to show", int, limits=(1, MAX_ROWS), web_most=200)
    by_relation = Option(False, "group by grammatical relation, in a parsed corpus", bool)
    min_documents = Option(1, "least documents in which it is seen with the term", int, limits=(1, 10**12))
    collocate_pos = repeated("only collocates with this part of speech", "TAG")
    stop_list = STOP_LIST
    examples = Option(0, "whole sentences to show for each collocate", int, limits=(0, 100), web_most=3)
    pos = POS

    def check(self) -> None:
        super().check()
        if self.by_relation and self.window_flags:
            raise UsageError(
                f"--by-relation follows grammatical links at any distance. Leave out {self.window_flags[0]}."
            )
