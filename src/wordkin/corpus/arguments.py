"""Checks the positional arguments of Corpus's methods: paths, and batches of terms."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wordkin.errors import UsageError

Location = str | os.PathLike[str]
# A term, or a term and its part of speech.
Row = str | Iterable[str | None]


def index_folder(path: Location) -> Path:
    """Return an absolute path, which survives a change of directory and means the same on a cluster."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise UsageError(f"An index is the path of a folder, not {path!r}.")
    return Path(path).absolute()


def listed(batch: object, what: str) -> list[Any]:
    """Return the items of an iterable. A lone string is one item."""
    if not isinstance(batch, Iterable) or isinstance(batch, bytes):
        raise UsageError(f"Give {what}, not {batch!r}.")
    return [batch] if isinstance(batch, str) else list(batch)


def headwords(rows: Iterable[Row]) -> list[tuple[str, str | None]]:
    return [_headword(row) for row in listed(rows, "a term as text, or a list of terms")]


def _headword(row: Row) -> tuple[str, str | None]:
    match listed(row, "a term as text"):
        case [str(term)] | [str(term), None]:
            return term, None
        case [str(term), str(pos)]:
            return term, pos
    raise UsageError(f"Each row is a term, or a term and its part of speech, not {row!r}.")


def term_pairs(pairs: Iterable[Iterable[str]]) -> list[tuple[str, str]]:
    return [_pair(pair) for pair in listed(pairs, "two terms, or a list of pairs")]


def _pair(pair: Iterable[str]) -> tuple[str, str]:
    terms = listed(pair, "each pair as two terms")
    if len(terms) != 2:
        raise UsageError(f"Each pair is two terms, not {pair!r}.")
    return terms[0], terms[1]
