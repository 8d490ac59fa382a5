"""The flags of the commands that write an index."""

from argparse import BooleanOptionalAction

from wordkin.cli import flags
from wordkin.cli.flags import Parser, choice, number, switch, text, texts


def _sources(parser: Parser) -> None:
    text(parser, "sources", "SOURCE", "a file, a folder, or - for standard input", nargs="+")


def _reading(parser: Parser) -> None:
    from wordkin.reading.options import ENCODING_ERRORS, INPUT_FORMATS, LINE_MODES

    group = parser.add_argument_group("reading")
    choice(group, "--input-format", INPUT_FORMATS, "the format (default: by each file's name)")
    texts(group, "--include", "GLOB", "read only files that match, such as '*.txt'")
    texts(group, "--exclude", "GLOB", "leave out files that match")
    text(group, "--encoding", "NAME", "the encoding of the files (default: utf-8)")
    choice(group, "--encoding-errors", ENCODING_ERRORS, "what to do with other bytes (default: strict)")
    texts(group, "--text-field", "NAME", "the field of a record that holds its text")
    text(group, "--id-field", "NAME", "the field of a record that names it (default: id)")
    choice(group, "--lines", LINE_MODES, "what the lines of a text are (default for text files: wrapped)")
    text(group, "--columns", "NAMES", "the columns of vertical text (default: word,tag,lemma)")
    switch(group, "--strip-html", "take HTML tags out of the text")
    text(group, "--metadata", "SHEET", "a CSV or TSV file with a row for each document")
    text(group, "--metadata-key", "COLUMN", "the column of that sheet that holds file names or ids")
    text(group, "--name-pattern", "PATTERN", "metadata from file names, such as '{country}_{year}'")
    switch(group, "--skip-bad", "count bad records and files, and go on")


def _words(parser: Parser) -> None:
    group = parser.add_argument_group("words")
    text(group, "--language", "CODE", "for rules of case, apostrophes and abbreviations, such as fr or tr")
    text(group, "--tokens", "RULE", "words (the default), whitespace, or a regular expression for a word")
    switch(group, "--keep-case", "keep upper and lower case apart")
    switch(group, "--dehyphenate", "join words that a line end split")
    switch(group, "--drop-repeated", "keep only the first copy of a repeated paragraph")
    text(group, "--parse", "MODEL", "add lemmas and parses with this spaCy model")


def _thesaurus(parser: Parser) -> None:
    from wordkin.similarity.settings import OPTIONS

    group = parser.add_argument_group("thesaurus")
    text(group, "--name", "NAME", "what to call it, so that an index can hold several (default: default)")
    for name, option in OPTIONS.items():
        flag, help = f"--{name.replace('_', '-')}", option.help.replace("%", "%%")
        if option.choices:
            choice(group, flag, option.choices, help)
        elif option.kind is bool:
            group.add_argument(flag, action=BooleanOptionalAction, help=help)
        elif option.kind is list:
            texts(group, flag, "COND", help)
        else:
            text(
                group,
                flag,
                name.rpartition("_")[2].upper() if option.kind is str else "N",
                help,
                type=option.kind,
            )


def _resources(parser: Parser, segments: bool = True) -> None:
    group = parser.add_argument_group("resources")
    number(group, "--threads", "threads to use (default: all cores)")
    text(group, "--memory", "SIZE", "memory to stay within, such as 4G (default: half of the machine's)")
    flags.scheduler(group)
    if segments:
        number(group, "--segment-words", "most words in one segment file")
    group.add_argument(
        "--progress", action=BooleanOptionalAction, help="progress bars (default: on a terminal)"
    )
    flags.output(parser)


def _new_index(parser: Parser) -> None:
    parser.usage = "%(prog)s SOURCE... --out INDEX [options]"
    _sources(parser)
    text(parser, "--out", "INDEX", "the folder to make", required=True)
    switch(parser, "--overwrite", "replace an index that is already there")
    _reading(parser)
    _words(parser)


def build(parser: Parser) -> None:
    _new_index(parser)
    _thesaurus(parser)
    _resources(parser)


def index(parser: Parser) -> None:
    _new_index(parser)
    _resources(parser)


def add(parser: Parser) -> None:
    flags.index(parser, "SOURCE...")
    _sources(parser)
    _reading(parser)
    _resources(parser)


def thesaurus(parser: Parser) -> None:
    flags.index(parser)
    parser.epilog = "With no setting but --name, an existing thesaurus is refreshed with its stored settings."
    _thesaurus(parser)
    _resources(parser, segments=False)


def demo(parser: Parser) -> None:
    text(parser, "--out", "INDEX", "the folder to make (default: demo.wordkin)")
    switch(parser, "--overwrite", "build afresh, replacing an index that is already there")
    number(parser, "--threads", "threads to use (default: all cores)")
