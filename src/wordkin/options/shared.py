"""The options that several queries take."""

from collections.abc import Iterable
from typing import Any

from wordkin.options.declaring import Option, Options

Texts = str | Iterable[str] | None
MAX_ROWS = 1_000_000
WEB_ROWS = 10_000

UNIT: Option[str | None] = Option(
    None, "what is matched (default: lemma where there are lemmas)", choices=("form", "lemma")
)
POS: Option[str | None] = Option(None, "the part of speech of a lemma, such as NOUN", metavar="TAG")
NAME: Option[str | None] = Option(
    None, "which thesaurus, where the index has several", metavar="NAME", cited=False
)
WHERE: Option[tuple[str, ...]] = Option(
    (), 'only documents that meet a condition, such as "year>=1900"', tuple, metavar="COND"
)
WITHIN = Option(
    "corpus", "what a phrase, window or pair must lie in", choices=("corpus", "document", "sentence")
)
SENSE: Option[int | None] = Option(
    None, "only this sense of the term; 1 is the commonest", int, limits=(1, 100)
)
ORDERED = Option(False, "count only pairs in the order given", bool)


PLOT: Option[Any] = Option(
    None, "draw the result to a .png, .svg or .pdf file", object, metavar="FILE", cited=False, local=True
)


class Scoped(Options):
    """The options that say which text is read, and how terms are found in it."""

    within = WITHIN
    where = WHERE
    unit = UNIT
