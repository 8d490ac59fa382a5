"""The parser, and the flags that several commands share. A flag's name is its Python keyword."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from wordkin.cli.printing import FORMATS
from wordkin.errors import UsageError
from wordkin.options.declaring import Option, Options, flag_of

TERM = (
    'a word, a phrase ("civil war"), alternatives ("virtue|vertue"), a wildcard ("secur*") or a CQL pattern'
)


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
    choice(
        group,
        "--format",
        FORMATS,
        "how the result is printed (default: table); excel is CSV that keeps its accents there",
    )


def option(group: Any, name: str, declared: Option[Any]) -> None:
    flag, help = flag_of(name), declared.help.replace("%", "%%")
    help += f" (default: {declared.default})" if declared.default and declared.kind is not bool else ""
    if declared.kind is bool:
        switch(group, flag, help)
    elif declared.kind is tuple and declared.metavar.endswith("..."):
        text(group, flag, declared.metavar.removesuffix("..."), help, nargs="+", action="extend")
    elif declared.choices:
        choice(group, flag, declared.choices, help, action="append" if declared.kind is tuple else "store")
    elif declared.kind is tuple:
        texts(group, flag, declared.metavar, help)
    else:
        text(
            group, flag, declared.metavar, help, type=declared.kind if declared.kind in (int, float) else str
        )


def options(group: Any, declared: type[Options]) -> None:
    for name, each in declared.declared.items():
        option(group, name, each)


def scheduler(group: Any) -> None:
    text(group, "--scheduler", "ADDRESS", "run on this Dask cluster, such as tcp://host:8786")
