"""The flags of the commands that read an index."""

from collections.abc import Callable

from wordkin.cli import flags
from wordkin.cli.flags import Parser, choice, number, switch, text
from wordkin.options.affinity import ChooseOptions
from wordkin.options.declaring import Options
from wordkin.options.shared import NAME, UNIT

# A parameter of the method, how the help shows it, what it is, and how many words it takes.
Argument = tuple[str, str, str, str | None]


def query(
    usage: str, declared: type[Options], *arguments: Argument, rows: str = ""
) -> Callable[[Parser], None]:
    """The flags of a query follow from its declared options. `rows` says what a --from file holds."""

    def add_flags(parser: Parser) -> None:
        flags.index(parser, usage)
        for name, metavar, help, count in arguments:
            text(parser, name, metavar, help, nargs=count)
        if rows:
            text(parser, "--from", "FILE", f"read {rows} from each line; - is standard input")
        flags.options(parser, declared)
        flags.output(parser)
        switch(parser, "--cite", "add the version, the corpus, its size and hash, and the settings")

    return add_flags


def _review(parser: Parser) -> None:
    text(parser, "--review", "FILE", "the file of accepted and rejected pairs (default: beside the index)")


def plain(parser: Parser) -> None:
    flags.index(parser)
    flags.output(parser)


def evaluate(parser: Parser) -> None:
    flags.index(parser, "(--synonyms FILE | --ratings FILE | --choices FILE | --blanks FILE | --recall)")
    text(parser, "--synonyms", "FILE", "rows of a headword and its synonyms")
    text(parser, "--ratings", "FILE", "rows of two words and a rating")
    text(parser, "--choices", "FILE", "rows of a target, its answer and the options")
    text(parser, "--blanks", "FILE", "rows of a sentence with ___, its answer and the options")
    switch(parser, "--recall", "compare the stored neighbors with exact search, on a sample")
    flags.option(parser, "method", ChooseOptions.declared["method"])
    text(parser, "--pos", "TAG", "the part of speech of the headwords of --synonyms")
    number(parser, "--threads", "threads for --recall (default: all cores)")
    flags.option(parser, "name", NAME)
    flags.option(parser, "unit", UNIT)
    flags.output(parser)


def export(parser: Parser) -> None:
    from wordkin.options.export import EXPORT_TARGETS, ExportOptions

    flags.index(parser, "--to TARGET --out PATH")
    choice(parser, "--to", EXPORT_TARGETS, "the format", required=True)
    text(parser, "--out", "PATH", "the file to write", required=True)
    text(parser, "--from", "FILE", "only the headwords in this file, one on each line")
    flags.options(parser, ExportOptions)
    flags.output(parser)


def serve(parser: Parser) -> None:
    flags.index(parser)
    number(parser, "--port", "the port (default: 8765)")
    text(parser, "--host", "HOST", "the address to listen on (default: 127.0.0.1, this machine only)")
    _review(parser)
    flags.option(parser, "name", NAME)
