"""The options of `collocates`."""

from wordkin.errors import UsageError
from wordkin.options.declaring import Option
from wordkin.options.shared import MAX_ROWS, POS
from wordkin.options.windows import Windowed

MEASURES = ("logdice", "llr", "mi", "tscore", "logratio", "count")


class CollocatesOptions(Windowed):
    measure = Option("logdice", "the score", choices=MEASURES)
    min_count = Option(2, "least times that a collocate is seen with the term", int, limits=(1, 10**12))
    top = Option(20, "collocates to show", int, limits=(1, MAX_ROWS), web_most=200)
    by_relation = Option(False, "group by grammatical relation, in a parsed corpus", bool)
    pos = POS

    def check(self) -> None:
        super().check()
        if self.by_relation and self.window_flags:
            raise UsageError(
                f"--by-relation follows grammatical links at any distance. Leave out {self.window_flags[0]}."
            )
