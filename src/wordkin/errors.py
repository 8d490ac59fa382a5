"""The errors that wordkin raises. Each message gives the cause and the next step."""

import importlib
from collections.abc import Collection
from types import ModuleType


class WordkinError(Exception):
    """The base of every wordkin error: a problem with the data, the index or the machine."""


class UsageError(WordkinError, ValueError):
    """A wrong call: an option or a query that cannot work on any data."""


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
