"""The options that several commands take."""

from typing import Any

from wordkin.options.declaration import Option, Options

MAX_ROWS = 1_000_000
WEB_ROWS = 10_000
MAX_THREADS = 1024
UNITS = ("form", "lemma")

# Types in Python's signatures.
PATH = "str | PathLike[str]"
PATHS = f"{PATH} | Iterable[{PATH}]"


def repeated(help: str, metavar: str, **more: Any) -> Option[tuple[str, ...]]:
    """Declare a flag that may be given several times. Python takes one string, or several."""
    return Option((), help, tuple, metavar=metavar, **more)


def file_option(help: str, accepts: str = PATH, metavar: str = "FILE") -> Option[Any]:
    """Declare an option that names a file. Where `accepts` allows it, Python may give the content instead."""
    return Option(None, help, object, metavar=metavar, accepts=accepts, cited=False, local=True)


def memory_option(help: str) -> Option[int | str | None]:
    return Option(None, help, object, metavar="SIZE", accepts="int | str", cited=False, local=True)


UNIT: Option[str | None] = Option(
    None, "what is matched (default: lemma where there are lemmas)", choices=UNITS
)
POS: Option[str | None] = Option(None, "the part of speech of a lemma, such as NOUN", metavar="TAG")
NAME: Option[str | None] = Option(
    None, "which thesaurus, where the index has several", metavar="NAME", cited=False
)
WHERE = repeated('only documents, or parts of them, that meet a condition such as "year>=1900"', "COND")
WITHIN: Option[str | None] = Option(
    None,
    "what a phrase or pair must lie in (default: a phrase in a sentence, a pair or window in a document)",
    choices=("sentence", "document", "corpus"),
)
ORDERED = Option(False, "count only pairs in the order given", bool)
PLOT = file_option("draw the result to a .png, .svg or .pdf file")
STOP_LIST = file_option("leave out these words, one on each line", f"{PATH} | Iterable[str]")
THREADS: Option[int | None] = Option(
    None, "threads to use (default: all cores)", int, limits=(1, MAX_THREADS), cited=False, local=True
)
SCHEDULER = file_option("run on this Dask cluster, such as tcp://host:8786", "Any", "ADDRESS")


class Spelling(Options):
    """The options that say how a TERM is spelled."""

    # Not cited, since a result names the spellings that it found.
    ignore_accents = Option(False, "let cafe find café, and the reverse", bool, cited=False)


class Scoped(Options):
    """The options that say which text is read, and how terms are found in it."""

    within = WITHIN
    where = WHERE
    unit = UNIT
