"""The flags of the commands that read an index."""

from wordkin.cli import flags
from wordkin.cli.flags import TERM, Parser, choice, number, switch, text


def _ending(parser: Parser) -> None:
    flags.unit(parser)
    flags.output(parser)


def _pairing(parser: Parser) -> None:
    switch(parser, "--ordered", "count only pairs in the order given")
    choice(
        parser, "--within", ("corpus", "document", "sentence"), "what a pair must lie in (default: corpus)"
    )


def _sides(parser: Parser) -> None:
    number(parser, "--left", "words to the left, where that differs from --window")
    number(parser, "--right", "words to the right, where that differs from --window")


def _method(parser: Parser) -> None:
    from wordkin.evaluation.choosing import METHODS

    choice(parser, "--method", tuple(METHODS), "how options are scored (default: auto, which combines)")


def _review(parser: Parser) -> None:
    text(parser, "--review", "FILE", "the file of accepted and rejected pairs (default: beside the index)")


def plain(parser: Parser) -> None:
    flags.index(parser)
    flags.output(parser)


def similar(parser: Parser) -> None:
    flags.index(parser, "TERM...")
    text(parser, "terms", "TERM", TERM, nargs="*")
    text(parser, "--from", "FILE", "read a term from each line; - is standard input")
    number(parser, "--top", "neighbors to show (default: 20)")
    flags.pos(parser)
    flags.name(parser)
    _ending(parser)


def compare(parser: Parser) -> None:
    flags.index(parser, "TERM TERM")
    text(parser, "first", "TERM", TERM)
    text(parser, "second", "TERM", "the term to compare it with")
    number(parser, "--top", "contexts to show in each group (default: 10)")
    flags.pos(parser)
    text(parser, "--second-pos", "TAG", "the second term's part of speech (default: as the first)")
    flags.name(parser)
    _ending(parser)


def affinity(parser: Parser) -> None:
    from wordkin.affinity.models import BASELINES

    flags.index(parser, "TERM TERM")
    text(parser, "terms", "TERM", TERM, nargs="*")
    text(parser, "--from", "FILE", "read a tab-separated pair from each line; - is standard input")
    _pairing(parser)
    choice(parser, "--baseline", BASELINES, "what is expected (default: chance; document under --within)")
    text(parser, "--plot", "FILE", "draw the result to a .png, .svg or .pdf file")
    flags.where(parser)
    flags.scheduler(parser)
    _ending(parser)


def collocates(parser: Parser) -> None:
    from wordkin.usage.association import MEASURES

    flags.index(parser, "TERM")
    text(parser, "term", "TERM", TERM)
    number(parser, "--window", "words on each side (default: 5)")
    _sides(parser)
    choice(parser, "--measure", tuple(MEASURES), "the score (default: logdice)")
    number(parser, "--min-count", "least times that a collocate is seen with the term (default: 2)")
    number(parser, "--top", "collocates to show (default: 20)")
    switch(parser, "--by-relation", "group by grammatical relation, in a parsed corpus")
    flags.pos(parser)
    flags.where(parser)
    _ending(parser)


def concordance(parser: Parser) -> None:
    flags.index(parser, "TERM")
    text(parser, "term", "TERM", TERM)
    text(parser, "--near", "TERM", "show the pairs with this term, closest first")
    text(parser, "--distance", "A..B", "only pairs this far apart; negative where --near comes first")
    _pairing(parser)
    number(parser, "--window", "only lines with --near within this many words, as collocates counts")
    _sides(parser)
    text(parser, "--relation", "NAME", "only lines in a relation that compare or collocates names")
    number(parser, "--top", "lines to show (default: 20)")
    number(parser, "--offset", "lines to skip")
    number(parser, "--width", "words of context on each side (default: 7)")
    flags.pos(parser)
    text(parser, "--near-pos", "TAG", "the part of speech of --near")
    flags.where(parser)
    _ending(parser)


def choose(parser: Parser) -> None:
    flags.index(parser, "TARGET OPTION...")
    text(parser, "target", "TARGET", TERM)
    text(parser, "options", "OPTION", "a possible synonym", nargs="+")
    _method(parser)
    flags.name(parser)
    _ending(parser)


def complete(parser: Parser) -> None:
    flags.index(parser, "SENTENCE OPTION...")
    text(parser, "sentence", "SENTENCE", "with ___ for each blank")
    text(parser, "options", "OPTION", 'a filler; for several blanks, "first ... second"', nargs="+")
    _ending(parser)


def evaluate(parser: Parser) -> None:
    flags.index(parser, "(--synonyms FILE | --ratings FILE | --choices FILE | --blanks FILE | --recall)")
    text(parser, "--synonyms", "FILE", "rows of a headword and its synonyms")
    text(parser, "--ratings", "FILE", "rows of two words and a rating")
    text(parser, "--choices", "FILE", "rows of a target, its answer and the options")
    text(parser, "--blanks", "FILE", "rows of a sentence with ___, its answer and the options")
    switch(parser, "--recall", "compare the stored neighbors with exact search, on a sample")
    _method(parser)
    text(parser, "--pos", "TAG", "the part of speech of the headwords of --synonyms")
    number(parser, "--threads", "threads for --recall (default: all cores)")
    flags.name(parser)
    _ending(parser)


def export(parser: Parser) -> None:
    from wordkin.exporting.options import DEFAULT_TOP, EXPORT_TARGETS

    flags.index(parser, "--to TARGET --out PATH")
    choice(parser, "--to", EXPORT_TARGETS, "the format", required=True)
    text(parser, "--out", "PATH", "the file to write", required=True)
    _review(parser)
    switch(parser, "--accepted-only", "only the pairs accepted in the review file")
    text(parser, "--terms", "TERM", "only these headwords", nargs="+", action="extend")
    text(parser, "--from", "FILE", "only the headwords in this file, one on each line")
    number(parser, "--top", f"most neighbors for each term (default: {DEFAULT_TOP})")
    text(parser, "--min-score", "SCORE", "only pairs that score this much", type=float)
    switch(parser, "--mutual", "only pairs in which each term is a neighbor of the other")
    text(parser, "--stop-list", "FILE", "leave out these words, one on each line")
    flags.pos(parser)
    flags.name(parser)
    flags.output(parser)


def serve(parser: Parser) -> None:
    flags.index(parser)
    number(parser, "--port", "the port (default: 8765)")
    text(parser, "--host", "HOST", "the address to listen on (default: 127.0.0.1, this machine only)")
    _review(parser)
    flags.name(parser)
