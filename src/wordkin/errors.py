"""The errors that wordkin raises. Each message gives the cause and the next step."""

import importlib
from collections.abc import Collection
from types import ModuleType

# The note on an error of the caller's own iterable, which is passed on as it is.
RAISED_BY_SOURCES = "wordkin met this while it read the sources that it was given."


class WordkinError(Exception):
    """The base of every wordkin error: a problem with the data, the index or the machine."""


class UsageError(WordkinError, ValueError):
    """A wrong call: an option or a query that cannot work on any data."""


class PatternError(UsageError):
    """A pattern that cannot be run. `place` is the offset of the cause in the term."""

    _SHOWN = 40

    def __init__(self, cause: str, term: str, place: int) -> None:
        super().__init__(cause, term, place)
        self.cause, self.term, self.place = cause, term, place

    def __str__(self) -> str:
        start = max(0, self.place - self._SHOWN)
        shown = "".join(c if c.isprintable() else " " for c in self.term[start : self.place + self._SHOWN])
        pointer = " " * (self.place - start) + "^"
        return f"In the pattern, at character {self.place + 1}: {self.cause}\n  {shown}\n  {pointer}"


class UnknownTermError(WordkinError):
    """A term that the corpus does not have."""


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{option} cannot be {value!r}. Choose from: {', '.join(choices)}.")


def check_range(option: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise UsageError(f"{option} must be a whole number from {least:,} to {most:,}, not {value!r}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise WordkinError(
            f"This needs {module.partition('.')[0]}, which is not installed. "
            f'In the wordkin folder, run: pip install ".[{extra}]"'
        ) from error
