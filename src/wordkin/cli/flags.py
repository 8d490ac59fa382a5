"""The parser, and the flags that several commands share. A flag's name is its Python keyword."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from wordkin.cli.printing import FORMATS
from wordkin.errors import UsageError

TERM = 'a word, a phrase ("civil war") or alternatives ("virtue|vertue")'


class Parser(argparse.ArgumentParser):
    """Passes on only what was given: the defaults are the library's."""

    def __init__(self, program: str, description: str) -> None:
        super().__init__(
            program, description=description, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        # Flags may stand between the terms, but that mode of argparse loses a "--".
        return self.parse_args(words) if "--" in words else self.parse_intermixed_args(words)


def text(group: Any, flag: str, metavar: str, help: str, **more: Any) -> None:
    group.add_argument(flag, metavar=metavar, help=help, **more)


def texts(group: Any, flag: str, metavar: str, help: str) -> None:
    group.add_argument(flag, metavar=metavar, action="append", help=f"{help} (repeatable)")


def number(group: Any, flag: str, help: str) -> None:
    group.add_argument(flag, metavar="N", type=int, help=help)


def switch(group: Any, flag: str, help: str) -> None:
    group.add_argument(flag, action="store_true", help=help)


def choice(group: Any, flag: str, choices: Sequence[str], help: str, **more: Any) -> None:
    if len(choices) > 4:
        more["metavar"], help = flag.rpartition("-")[2].upper(), f"{help}; one of {', '.join(choices)}"
    group.add_argument(flag, choices=choices, help=help, **more)


def index(parser: Parser, usage: str = "") -> None:
    parser.usage = f"%(prog)s INDEX {usage}{' ' * bool(usage)}[options]"
    text(parser, "index", "INDEX", "the folder that wordkin build made")


def output(group: Any) -> None:
    choice(group, "--format", FORMATS, "how the result is printed (default: table)")


def name(group: Any) -> None:
    text(group, "--name", "NAME", "which thesaurus, where the index has several")


def unit(group: Any) -> None:
    choice(group, "--unit", ("form", "lemma"), "what is matched (default: lemma where there are lemmas)")


def pos(group: Any) -> None:
    text(group, "--pos", "TAG", "the part of speech of a lemma, such as NOUN")


def where(group: Any) -> None:
    texts(group, "--where", "COND", 'only documents that meet a condition, such as "year>=1900"')


def scheduler(group: Any) -> None:
    text(group, "--scheduler", "ADDRESS", "run on this Dask cluster, such as tcp://host:8786")
