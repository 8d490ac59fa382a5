"""The options of `affinity`, `choose` and `complete`."""

from wordkin.options.declaration import Option, Options
from wordkin.options.shared import NAME, ORDERED, PLOT, POS, SCHEDULER, UNIT, Scoped, Spelling

BASELINES = ("chance", "fitted", "document")
METHODS = ("auto", "skew", "likelihood", "similarity")


class AffinityOptions(Scoped, Spelling):
    ordered = ORDERED
    baseline: Option[str | None] = Option(
        None,
        "what is expected (default: chance; document under --within document or sentence)",
        choices=BASELINES,
    )
    pos = POS
    second_pos: Option[str | None] = Option(None, "the second term's part of speech", metavar="TAG")
    plot = PLOT
    scheduler = SCHEDULER

    @property
    def chosen_baseline(self) -> str:
        return self.baseline or ("document" if self.within in ("document", "sentence") else "chance")


class ChooseOptions(Options):
    method = Option("auto", "how options are scored", choices=METHODS)
    name = NAME
    unit = UNIT


class CompleteOptions(Options):
    unit = UNIT
