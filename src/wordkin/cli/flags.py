"""Turns declared options into flags. A flag's name is its Python keyword."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options, flag_of

_MOST_CHOICES_IN_USAGE = 4


class _Once(argparse.Action):
    """Stores a value, and refuses a second that differs. argparse would silently keep the last."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        if self.nargs == 0:
            value = flag == self.option_strings[0]
        earlier = vars(namespace).setdefault(self.dest, value)
        if earlier != value:
            both = " and ".join(self.option_strings if self.nargs == 0 else [repr(earlier), repr(value)])
            parser.error(f"{self.option_strings[0]} takes one value, and was given both {both}")


class Parser(argparse.ArgumentParser):
    """Passes on only what was given: the defaults are the library's."""

    def __init__(self, program: str, description: str) -> None:
        super().__init__(
            program, description=description, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        self._groups: dict[str, Any] = {"": self}

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        # Flags may stand between the terms, but that mode of argparse loses a "--".
        return self.parse_args(words) if "--" in words else self.parse_intermixed_args(words)

    def add_options(self, options: type[Options]) -> None:
        for name, option in options.declared.items():
            owner = next(base for base in options.__mro__ if name in vars(base))
            self.add_option(name, option, vars(owner).get("heading", ""))

    def add_option(self, name: str, option: Option[Any], heading: str = "", required: bool = False) -> None:
        flags, help = [flag_of(name)], option.help.replace("%", "%%")
        more: dict[str, Any] = {"action": _Once, "metavar": option.metavar, "required": required}
        if len(option.choices) > _MOST_CHOICES_IN_USAGE:
            more["metavar"] = name.rpartition("_")[2].upper()
            help += f"; one of {', '.join(option.choices)}"
        elif option.choices:
            del more["metavar"]
        if option.default and option.has_fixed_default:
            help += f" (default: {'on' if option.default is True else option.default})"
        if option.kind is bool:
            flags += [flag_of(f"no_{name}")] * (option.default is not False)
            more["nargs"] = 0
        elif option.kind is tuple and option.metavar.endswith("..."):
            more |= {"action": "extend", "nargs": "+", "metavar": option.metavar.removesuffix("...")}
        elif option.kind is tuple:
            more["action"], help = "append", f"{help} (repeatable)"
        elif option.kind in (int, float):
            more["type"] = option.kind
        if heading not in self._groups:
            self._groups[heading] = self.add_argument_group(heading)
        self._groups[heading].add_argument(*flags, help=help, choices=option.choices or None, **more)
