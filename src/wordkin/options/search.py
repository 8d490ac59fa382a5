"""The options that choose and shape a search for nearest neighbors."""

import re

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options

MEASURES = ("jaccard", "dice-min", "lin", "cosine", "dice", "set-jaccard", "set-dice", "set-cosine")
MAX_NEIGHBORS = 10_000
MAX_CANONICAL = 100_000
MAX_CHILDREN = 1024
CANONICAL_MOST_TERMS = 10_000  # a context seen with more terms than this is never canonical
_ORDER = re.compile(r"random|sort|fold:([1-9]\d{0,8})")


class SearchOptions(Options):
    heading = "search for neighbors"

    measure = Option("jaccard", "how two terms are compared", choices=MEASURES)
    search = Option("auto", "how neighbors are found", choices=("auto", "exact", "naive", "sash"))
    canonical: Option[int | None] = Option(
        None,
        "compare two terms only if this many of their strongest contexts meet",
        int,
        limits=(1, MAX_CANONICAL),
    )
    seed = Option(0, "the seed of SASH's ordering", int, limits=(0, 2**63 - 1))
    sash_parents = Option(4, "parents that a term asks for", int, limits=(1, MAX_CHILDREN // 4))
    sash_children: Option[int | None] = Option(
        None, "children that a term accepts (default: 4 for each parent)", int, limits=(1, MAX_CHILDREN)
    )
    sash_order = Option("random", "random, sort or fold:M", metavar="ORDER")
    sash_query = Option("geometric", "how wide each level is searched", choices=("geometric", "uniform"))
    sash_width: Option[int | None] = Option(
        None,
        "search as if for this many neighbors (default: 4 for each one wanted)",
        int,
        limits=(1, MAX_NEIGHBORS),
    )

    @property
    def children(self) -> int:
        return 4 * self.sash_parents if self.sash_children is None else self.sash_children

    @property
    def fold(self) -> int | None:
        _, _, size = self.sash_order.partition(":")
        return int(size) if size else None

    def check(self) -> None:
        super().check()
        if not _ORDER.fullmatch(self.sash_order):
            raise UsageError(f"--sash-order cannot be {self.sash_order!r}. Choose random, sort or fold:1500.")
        if self.search == "sash" and self.measure == "dice":
            raise UsageError(
                "SASH cannot search with dice, under which a term need not be nearest to itself. "
                "Use --measure dice-min or --search exact."
            )
        if self.children < (least := max(3, 2 * self.sash_parents)):
            raise UsageError(
                f"--sash-children {self.children} is too small for every term to get a parent: each level is "
                f"twice the one above, and a term asks for {self.sash_parents}. Use {least} or more."
            )
