"""The options of `serve`, and of the queries that only its page makes."""

from wordkin.options.collocates import CollocatesOptions
from wordkin.options.declaration import Option, Options
from wordkin.options.senses import ENTRIES, InSense
from wordkin.options.shared import NAME, PATH, POS, WEB_ROWS, WHERE, Spelling
from wordkin.options.similarity import CompareOptions

LOOPBACK = "127.0.0.1"
PAGE_ROWS = 200


def _rows(default: int, help: str, most: int = PAGE_ROWS) -> Option[int]:
    return Option(default, help, int, limits=(1, most))


class ServeOptions(Options):
    port = Option(8765, "the port; 0 takes any free one", int, limits=(0, 65535))
    host = Option(
        LOOPBACK, "the address to listen on; the usual one serves this machine only", metavar="HOST"
    )
    review: Option[str | None] = Option(
        None,
        "the file of accepted and rejected pairs (default: beside the index)",
        metavar="FILE",
        accepts=PATH,
    )
    entries = ENTRIES
    name = NAME


class CompletionOptions(Spelling):
    top = _rows(8, "completions to offer", 50)
    where = WHERE


class EntryOptions(InSense, Spelling):
    pos = POS
    top = _rows(20, "neighbors and collocates to show")
    measure = CollocatesOptions.declared["measure"]
    examples = CollocatesOptions.declared["examples"]
    where = WHERE


class SenseLinesOptions(InSense):
    pos = POS
    top = _rows(25, "lines to show")
    offset = Option(0, "lines to skip", int)
    near: Option[str | None] = Option(None, "only lines with this term nearby")
    labelled = Option(False, "the labelled lines, in place of the others", bool)


class ReadingsOptions(Options):
    where = WHERE


class ComparisonOptions(CompareOptions):
    closest = Option(
        False, "without pos, the part of speech in which the two are most alike", bool, cited=False
    )


class SideBySideOptions(Options):
    pos = POS
    second_pos: Option[str | None] = Option(None, "the second term's part of speech")
    where = WHERE


class FieldValuesOptions(Options):
    containing = Option("", "only the values that hold this text")
    top = _rows(PAGE_ROWS, "values to offer")


class DuplicatesOptions(Options):
    top = _rows(20, "documents to show, the longest first", WEB_ROWS)


class PassageOptions(Options):
    position = Option(0, "of a word in the corpus, as a line gives it", int)
    width = Option(100, "words on each side", int, limits=(0, 5000))


class HistoryOptions(Options):
    top = _rows(50, "decisions to show", 1_000_000)
    offset = Option(0, "decisions to skip", int)
    before: Option[int | None] = Option(None, "only the earliest so many decisions", int)


class DecisionsOptions(Options):
    term: Option[tuple[str, ...]] = Option((), "a headword", tuple, web_most=PAGE_ROWS)


class QueueOptions(Options):
    terms = Option("", "headwords, one on each line or with commas between", web_most=6000)
    each = _rows(10, "neighbors of each headword", 50)
    new_only = Option(False, "only the pairs that are not yet decided", bool)
    top = _rows(25, "pairs to show", 10_000)
    offset = Option(0, "the place in the whole queue to start from", int)
