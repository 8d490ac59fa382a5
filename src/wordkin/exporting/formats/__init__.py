"""One module for each `--to`, named as it is in `options.export.EXPORT_TARGETS`. Each defines `FORMAT`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from wordkin.errors import check_choice
from wordkin.exporting.pairs import choose_pairs
from wordkin.exporting.request import Content, Request
from wordkin.options.export import EXPORT_TARGETS


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    write: Callable[..., None]  # takes the content, then an open file for each suffix
    choose: Callable[[Request], Content] = choose_pairs  # the content
    # Why it cannot hold a word, given the stop words; or None.
    refusal: Callable[[str, Collection[str]], str | None] = lambda text, stop_words: None
    warnings: Callable[[Any], Iterable[str]] = lambda content: ()
    for_search: bool = False  # it expands queries: it has no parts of speech, and a wrong pair does harm
    has_language: bool = False  # so it takes --locale


def format_named(name: str) -> Format:
    check_choice("--to", name, EXPORT_TARGETS)
    return import_module(f"{__name__}.{name}").FORMAT
