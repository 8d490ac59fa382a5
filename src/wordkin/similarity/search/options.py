"""The options that choose and shape a search."""

import re

from wordkin.errors import UsageError, check_choice, check_range
from wordkin.similarity.measures import MEASURES
from wordkin.structs import struct

SEARCHES = ("auto", "exact", "naive", "sash")
SASH_QUERIES = ("geometric", "uniform")
MAX_NEIGHBORS = 10_000
MAX_CANONICAL = 100_000
MAX_CHILDREN = 1024
CANONICAL_MOST_TERMS = 10_000  # a context seen with more terms than this is never canonical
_ORDER = re.compile(r"random|sort|fold:([1-9]\d{0,8})")


@struct
class SearchOptions:
    search: str = "auto"
    canonical: int | None = None
    seed: int = 0
    sash_parents: int = 4
    sash_children: int | None = None  # four for each parent
    sash_order: str = "random"
    sash_query: str = "geometric"
    sash_width: int | None = None  # search as if for this many neighbors

    @property
    def children(self) -> int:
        return 4 * self.sash_parents if self.sash_children is None else self.sash_children

    @property
    def fold(self) -> int | None:
        _, _, size = self.sash_order.partition(":")
        return int(size) if size else None

    def check(self, measure: str) -> None:
        check_choice("--measure", measure, MEASURES)
        check_choice("--search", self.search, SEARCHES)
        check_choice("--sash-query", self.sash_query, SASH_QUERIES)
        check_range("--seed", self.seed, 0, 2**63 - 1)
        check_range("--sash-parents", self.sash_parents, 1, MAX_CHILDREN // 4)
        check_range("--sash-children", self.children, 1, MAX_CHILDREN)
        if self.canonical is not None:
            check_range("--canonical", self.canonical, 1, MAX_CANONICAL)
        if self.sash_width is not None:
            check_range("--sash-width", self.sash_width, 1, MAX_NEIGHBORS)
        if not _ORDER.fullmatch(str(self.sash_order)):
            raise UsageError(f"--sash-order cannot be {self.sash_order!r}. Choose random, sort or fold:1500.")
        if self.search == "sash" and measure == "dice":
            raise UsageError(
                "SASH cannot search with dice, under which a term need not be nearest to itself. "
                "Use --measure dice-min or --search exact."
            )
        if self.children < (least := max(3, 2 * self.sash_parents)):
            raise UsageError(
                f"--sash-children {self.children} is too small for every term to get a parent: each level is "
                f"twice the one above, and a term asks for {self.sash_parents}. Use {least} or more."
            )
