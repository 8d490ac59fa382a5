"""The flags of the commands that write an index."""

from argparse import BooleanOptionalAction
from typing import Any

from wordkin.cli import flags
from wordkin.cli.flags import Parser, choice, number, switch, text, texts
from wordkin.cli.reading_flags import reading


def _sources(parser: Parser) -> None:
    text(parser, "sources", "SOURCE", "a file, a folder, or - for standard input", nargs="+")


def _words(parser: Parser) -> None:
    group = parser.add_argument_group("words")
    text(group, "--language", "CODE", "for the rules of words and sentences, such as fr, de, tr, ar or zh")
    text(
        group,
        "--tokens",
        "RULE",
        "words (the default), technical, whitespace, or a regular expression for a word",
    )
    switch(group, "--keep-case", "keep upper and lower case apart")
    switch(group, "--dehyphenate", "join words that a line end split")
    switch(group, "--drop-repeated", "keep only the first copy of a repeated paragraph")
    switch(group, "--lemmas", "add lemmas from a dictionary, by --language (default: English)")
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


def _budget(group: Any) -> None:
    number(group, "--threads", "threads to use (default: all cores)")
    text(group, "--memory", "SIZE", "memory to stay within, such as 4G (default: half of the machine's)")


def _resources(parser: Parser, segments: bool = True) -> None:
    group = parser.add_argument_group("resources")
    _budget(group)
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
    reading(parser)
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
    switch(parser, "--replace", "replace documents whose id is indexed with other text or metadata")
    switch(parser, "--strict", "fail, and write nothing, where there would be a warning")
    switch(parser, "--default-reading", "do not use the reading options that the index was built with")
    reading(parser)
    _resources(parser)


def remove(parser: Parser) -> None:
    flags.index(parser, "[ID...]")
    parser.epilog = "Given both ids and conditions, it removes the documents that fit both."
    text(parser, "ids", "ID", "the id of a document, as concordance shows it", nargs="*")
    texts(parser, "--where", "COND", 'the documents that meet a condition, such as "year<1900"')
    group = parser.add_argument_group("resources")
    _budget(group)
    flags.output(parser)


def thesaurus(parser: Parser) -> None:
    flags.index(parser)
    parser.epilog = "With no setting but --name, an existing thesaurus is refreshed with its stored settings."
    _thesaurus(parser)
    _resources(parser, segments=False)


def demo(parser: Parser) -> None:
    text(parser, "--out", "INDEX", "the folder to make (default: demo.wordkin)")
    switch(parser, "--overwrite", "build afresh, replacing an index that is already there")
    number(parser, "--threads", "threads to use (default: all cores)")
