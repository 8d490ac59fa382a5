"""The options of `frequencies`, `keywords`, `changes` and `info`."""

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options
from wordkin.options.senses import InSense
from wordkin.options.shared import (
    MAX_ROWS,
    PATH,
    PLOT,
    POS,
    STOP_LIST,
    WEB_ROWS,
    WHERE,
    Scoped,
    Spelling,
    file_option,
    memory_option,
    repeated,
)

MAX_LENGTH = 10
DEFAULT_TOP = 20
DEFAULT_CHANGE_COUNT = 100
AGAINST = repeated("the conditions of the part to compare with (default: the rest)", "COND")


class Listing(Scoped):
    """The options of a list of words or n-grams."""

    length = Option(1, "words in each n-gram", int, limits=(1, MAX_LENGTH), web_most=6)
    pos = POS
    stop_list = STOP_LIST
    memory = memory_option("memory to stay within for n-grams, such as 500M (default: 2G)")

    def check(self) -> None:
        if self.length > 1 and self.pos is not None:
            raise UsageError(
                '--pos narrows single words. For n-grams, give a pattern: [pos="ADJ"] [pos="NOUN"]'
            )


class FrequenciesOptions(Listing, InSense, Spelling):
    by = repeated(
        "count in each value of a field, or by id in each document; repeat it to cross fields", "FIELD"
    )
    bin: Option[int | None] = Option(
        None, "group the numbers or years of --by, so many together", int, limits=(1, 10**15)
    )
    min_count: Option[int | None] = Option(None, "least count of a row", int, limits=(1, 10**15))
    top: Option[int | None] = Option(
        None,
        f"rows to show (default: {DEFAULT_TOP}; with --by, all)",
        int,
        limits=(1, MAX_ROWS),
        web_most=WEB_ROWS,
    )
    dispersion = Option(False, "show where in each document the terms occur", bool, cited=False)
    plot = PLOT

    def check(self) -> None:
        super().check()
        if self.dispersion and self.by:
            raise UsageError("--dispersion goes by document. Leave out --by, and narrow it with --where.")
        if self.stop_list is not None and (self.by or self.dispersion):
            raise UsageError("--stop-list shortens a list of words, which --by and --dispersion do not give.")
        if self.bin and not self.by:
            raise UsageError("--bin groups the values of a field. Name it with --by.")

    def check_terms(self, terms: int) -> None:
        if self.length > 1 and (terms or self.by):
            raise UsageError(
                '--length lists all n-grams. With a term or --by, write stars instead: "as * as"'
            )
        if self.dispersion and not terms:
            raise UsageError("Give --dispersion a term.")
        if self.sense and terms != 1:
            raise UsageError("--sense goes with one term.")
        if self.pos is not None and self.by and not terms:
            raise UsageError('Give --by a term. For all words with a part of speech, that is "*".')


class KeywordsOptions(Listing):
    against = AGAINST
    reference = file_option("another index to compare with", f"{PATH} | Corpus", "INDEX")
    reference_list = file_option("a table of words and counts to compare with", f"{PATH} | Mapping[str, int]")
    reverse = Option(False, "list what the other part uses more", bool)
    measure = Option("spread", "the score; spread discounts bursts", choices=("spread", "llr", "logratio"))
    min_count = Option(3, "least count in the chosen documents", int, limits=(1, 10**15))
    top = Option(DEFAULT_TOP, "keywords to show", int, limits=(1, MAX_ROWS), web_most=WEB_ROWS)

    def check(self) -> None:
        super().check()
        if bool(self.against) + (self.reference is not None) + (self.reference_list is not None) > 1:
            raise UsageError("Give only one of --against, --reference and --reference-list.")
        if self.reference_list is not None and (self.reverse or self.length > 1 or self.pos is not None):
            raise UsageError("--reference-list counts single words, without --length, --pos or --reverse.")
        if self.reverse and self.reference is not None:
            raise UsageError(
                "For the keywords of the reference, ask that index, with this one as its reference."
            )
        if not self.where and self.reference is None and self.reference_list is None:
            raise UsageError(
                'keywords compares two parts. Choose one with --where "year>=1945", or give --reference.'
            )


class ChangesOptions(InSense, Spelling):
    where = WHERE
    against = AGAINST
    min_count: Option[int | None] = Option(
        None,
        f"least count in both parts together (default: {DEFAULT_CHANGE_COUNT}; for a term's collocates, 5)",
        int,
        limits=(1, 10**15),
    )
    top: Option[int | None] = Option(
        None,
        f"words to show (default: {DEFAULT_TOP}; of a term's neighbors and collocates, 10)",
        int,
        limits=(1, MAX_ROWS),
        web_most=WEB_ROWS,
    )
    all_words = Option(False, "list numbers and names too", bool)
    pos = POS

    def check(self) -> None:
        if not self.where:
            raise UsageError('changes compares two parts. Choose one with --where "year>=1945".')


class InfoOptions(Options):
    values: Option[str | None] = Option(None, "list the values of a field, with their sizes", metavar="FIELD")
    duplicates = Option(False, "list all the documents that nearly repeat another", bool)

    def check(self) -> None:
        if self.duplicates and self.values is not None:
            raise UsageError("--values and --duplicates each give a table. Ask for one at a time.")
