"""What every query of a Corpus shares: the reader, and the way from terms to matches."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from wordkin.corpus.reader import Reader, State
from wordkin.errors import UsageError

if TYPE_CHECKING:
    from wordkin.matching.matches import Matches
    from wordkin.matching.scope import Scope
    from wordkin.options.shared import Scoped

Answer = TypeVar("Answer")
# A term, or a term and its part of speech.
Headword = str | Iterable[str | None]


class Asking:
    _reader: Reader

    def _ask(self, question: Callable[[State], Answer]) -> Answer:
        return self._reader.ask(question)


def scope_of(state: State, options: Scoped) -> Scope:
    from wordkin.matching.scope import Scope

    return Scope.of(state.index, options.where, options.within)


def matches_of(state: State, term: str, options: Scoped, pos: str | None = None) -> Matches:
    from wordkin.matching.matches import Matches

    return Matches.of(scope_of(state, options), term, options.unit, pos)


def listed(batch: object, what: str) -> list[Any]:
    if not isinstance(batch, Iterable) or isinstance(batch, bytes):
        raise UsageError(f"Give {what}, not {batch!r}.")
    return list(batch)


def term_and_pos(headword: Headword, pos: str | None) -> tuple[str, str | None]:
    """One row of a batch. Its own part of speech comes before that of the whole batch."""
    match [headword] if isinstance(headword, str) else listed(headword, "a term as text"):
        case [str(term)] | [str(term), None | ""]:
            return term, pos
        case [str(term), str(own)]:
            return term, own
    raise UsageError(f"Each row is a term, or a term and its part of speech, not {headword!r}.")


def in_sense(state: State, matches: Matches, sense: int | None, name: str | None) -> Matches:
    """The matches in one sense, as the named thesaurus tells them apart. Without a sense, all of them."""
    if sense is None or not matches.count:
        return matches
    return state.senses(name, matches).only(matches, sense)
