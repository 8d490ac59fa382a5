"""Scores `choose` and `complete` on a file of questions with known answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.evaluation.answers import Answer
from wordkin.evaluation.choosing import METHODS, Chooser
from wordkin.evaluation.completing import METHOD, REACH, complete
from wordkin.lookup.index import Index
from wordkin.options.affinity import ChooseOptions
from wordkin.reading.small_tables import Row, Source, read_rows
from wordkin.results import Result, Table, View, counted


@dataclass(frozen=True, repr=False)
class Accuracy(Result):
    accuracy: float  # of all questions: one with no answer counts as wrong
    coverage: float  # the share that got an answer
    questions: int
    method: str
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)

    def _view(self) -> View:
        title = (
            f"{self.accuracy:.1%} right of {counted(self.questions, 'question')}; "
            f"{self.coverage:.1%} answered"
        )
        notes = [f"Score: {self.method}.", "A tie or no answer counts as wrong.", *self.warnings]
        return View(title, notes=notes)

    def _records(self) -> Table:
        return Table(("accuracy", "coverage", "questions"), [(self.accuracy, self.coverage, self.questions)])


def _is_right(row: Row, ask: Callable[[str, list[str]], Answer]) -> bool | None:
    """Ask one question, and return None if it gets no answer. The options may repeat the right one."""
    question, answer, *options = row
    wrong = [option for option in options if option.casefold() != answer.casefold()]
    if not wrong:
        raise WordkinError(f"{row.place} has no option but its answer. Add the wrong options.")
    try:
        best = ask(question, [answer, *wrong]).best
    except UnknownTermError:
        return None
    except UsageError as error:
        raise WordkinError(f"{row.place}: {error}") from None
    return None if best is None else best == answer


def _shares(rows: list[Row], ask: Callable[[str, list[str]], Answer]) -> tuple[float, float, int]:
    outcomes = [_is_right(row, ask) for row in rows]
    return outcomes.count(True) / len(rows), 1 - outcomes.count(None) / len(rows), len(rows)


def evaluate_choices(
    index: Index, source: Source, *, method: str = "auto", name: str | None = None, unit: str | None = None
) -> Accuracy:
    """Score `choose` on rows of a target, its answer and the options."""
    chooser = Chooser.of(index, ChooseOptions(method=method, name=name, unit=unit))
    shares = _shares(read_rows(source, 3, "a target, its answer, and the options"), chooser.choose)
    return Accuracy(*shares, METHODS[chooser.method], chooser.warnings, chooser.provenance())


def evaluate_blanks(index: Index, source: Source, *, unit: str | None = None) -> Accuracy:
    """Score `complete` on rows of a sentence with ___, its answer and the options."""
    unit = index.unit(unit)
    rows = read_rows(source, 3, "a sentence with ___, its answer, and the options")
    shares = _shares(rows, partial(complete, index, unit=unit))
    return Accuracy(*shares, METHOD, (), index.provenance(reach=REACH, unit=unit))
