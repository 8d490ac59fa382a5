"""The result of a multiple-choice question."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wordkin.errors import UsageError
from wordkin.results import Result, Table, View, unit_note

MAX_OPTIONS = 1000


@dataclass(frozen=True, repr=False)
class Answer(Result):
    question: str
    best: str | None  # None for a tie, or where no option has a score
    scores: Mapping[str, float | None] = field(hash=False)
    method: str  # what the scores are
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _ranked(self) -> list[tuple[str, float | None]]:
        return sorted(self.scores.items(), key=lambda item: (item[1] is None, -(item[1] or 0)))

    def _view(self) -> View:
        scored = any(score is not None for score in self.scores.values())
        outcome = self.best or ("a tie" if scored else "no option can be scored")
        notes = [f"Score: {self.method}.", *self.warnings, *unit_note(self._unit)]
        return View(f"{self.question} -> {outcome}", Table(("option", "score"), self._ranked()), notes)

    def _records(self) -> Table:
        rows = [(self.question, option, score, option == self.best) for option, score in self._ranked()]
        return Table(("question", "option", "score", "best"), rows)


def checked_options(options: Iterable[str]) -> list[str]:
    """Check the options of a question, and return each once, in order."""
    listed = list(options) if isinstance(options, Iterable) and not isinstance(options, str) else []
    if not 0 < len(listed) <= MAX_OPTIONS or not all(isinstance(option, str) for option in listed):
        raise UsageError(f'Give a list of 1 to {MAX_OPTIONS:,} options, each as text: ["big", "small"].')
    return list(dict.fromkeys(listed))


def sole_leader(scores: Mapping[str, float | None]) -> str | None:
    """Return the option with the highest score, or None for a tie."""
    highest = max((score for score in scores.values() if score is not None), default=None)
    leaders = [option for option, score in scores.items() if score == highest]
    return leaders[0] if highest is not None and len(leaders) == 1 else None
