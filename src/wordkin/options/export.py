"""The options of `export`."""

import re

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options
from wordkin.options.senses import ENTRIES
from wordkin.options.shared import NAME, PATHS, POS, STOP_LIST, repeated
from wordkin.options.similarity import KIND

# Each is a module of `exporting.formats`.
EXPORT_TARGETS = ("solr", "elasticsearch", "mythes", "oxt", "csv", "parquet", "npz", "dmlex", "tei")
DEFAULT_TOP = 10
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


class PairOptions(Options):
    """Which pairs an export holds. `evaluate --queries` takes these too."""

    heading = "choosing pairs"
    review = repeated(
        "a file of accepted and rejected pairs, in place of the one beside the index; a later one overrules",
        "FILE",
        accepts=PATHS,
        cited=False,
        local=True,
    )
    accepted_only = Option(False, "only the pairs accepted in review", bool)
    new_only = Option(False, "only the pairs that are not yet decided", bool)
    both_ways = Option(False, "let each decision hold for its reverse too, unless that has its own", bool)
    terms: Option[tuple[str, ...] | None] = Option(None, "only these headwords", tuple, metavar="TERM...")
    top: Option[int | None] = Option(
        None,
        f"the first neighbors of each term (default: only safe pairs for search, else {DEFAULT_TOP})",
        int,
        limits=(1, 10_000),
        web_most=100,
    )
    kind = KIND
    min_score: Option[float | None] = Option(None, "only pairs that score this much", float, metavar="SCORE")
    min_confidence = Option(0.0, "only pairs with at least this confidence, from 0 to 1", float, metavar="X")
    mutual = Option(False, "only pairs in which each term is a neighbor of the other", bool)
    stop_list = STOP_LIST
    pos = POS
    name = NAME

    @property
    def leading(self) -> int:
        """How many of a term's neighbors are looked at."""
        return self.top or DEFAULT_TOP

    def check(self) -> None:
        super().check()
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"--min-confidence is from 0 to 1, not {self.min_confidence}.")
        if self.accepted_only and self.new_only:
            raise UsageError("An accepted pair is not new. Give --accepted-only or --new-only, not both.")
        if self.accepted_only and self.kind:
            raise UsageError(
                "--kind chooses among unreviewed pairs, and an accepted pair is written whatever its kind. "
                "Give --accepted-only or --kind, not both."
            )


def _language_tag(typed: str) -> str:
    if not _LANGUAGE_TAG.fullmatch(tag := typed.replace("_", "-")):
        raise UsageError(f"--locale is a language tag such as en-GB or de, not {tag!r}.")
    language, *rest = tag.lower().split("-")
    return "-".join([language, *(part.upper() if len(part) == 2 else part.title() for part in rest)])


class ExportOptions(PairOptions):
    entries = ENTRIES
    locale = repeated("the language of an oxt or a dictionary, such as en-GB (default: by --language)", "TAG")
    strict = Option(False, "fail, and write nothing, where there would be a warning", bool, cited=False)

    @property
    def language_tags(self) -> list[str]:
        """Each --locale, checked and in its usual spelling."""
        return list(map(_language_tag, self.locale))
