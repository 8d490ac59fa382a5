"""Decisions on word pairs, kept in a file. They go by the words' text, so they outlive any rebuild."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from os import PathLike
from pathlib import Path

from wordkin.errors import UsageError, check_choice
from wordkin.exporting.review_sheet import ACCEPT, REJECT, Pair, ReviewText
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.reading.small_tables import read_text
from wordkin.results import Result, Table, View, counted
from wordkin.storage.user_files import UserFile

Decisions = Mapping[Pair, str]


@dataclass(frozen=True)
class Decision:
    term: str
    neighbor: str
    decision: str | None  # None withdraws it


@dataclass(frozen=True)
class Change(Decision):
    previous: str | None


@dataclass(frozen=True, repr=False)
class History(Result):
    """A page of decisions, latest first."""

    file: str
    total: int
    accepted: int
    decisions: tuple[Decision, ...]
    earlier: int  # decisions before this page. Withdrawing one on the page leaves that as it is.

    def _view(self) -> View:
        rows = [(row.term, row.neighbor, row.decision) for row in self.decisions]
        return View(counted(self.total, "decision"), Table(("term", "neighbor", "decision"), rows))


def review_path(index_folder: Path, given: str | PathLike[str] | None = None) -> Path:
    """Return the review file. The default lies beside the index, so deleting that deletes no decision."""
    folder = index_folder.absolute()
    return folder.parent / f"{folder.name}.review.tsv" if given is None else Path(given)


def both_ways(decisions: Decisions) -> Decisions:
    """Return the decisions, each also for its reverse unless that has one of its own."""
    return {(neighbor, term): decision for (term, neighbor), decision in decisions.items()} | dict(decisions)


class Review(UserFile[ReviewText]):
    """A review file. One that does not exist holds no decision."""

    def __init__(self, path: Path, index: Index) -> None:
        super().__init__(path)
        self._normalize = partial(normalize, options=index.options)
        # A changed decision keeps its row, so the file's order does not tell which came last.
        self._turns: dict[Pair, int] = {}
        self._clock = count(1)

    def _parse(self) -> ReviewText:
        return ReviewText(read_text(self.path) if self.path.exists() else "", str(self.path), self._normalize)

    def decisions(self) -> Decisions:
        return self.content().decisions

    def decisions_on(self, terms: Iterable[str]) -> list[Decision]:
        """Return the decisions that have one of these headwords on either side."""
        wanted = set(map(self._normalize, terms))
        return [
            Decision(*pair, made) for pair, made in self.decisions().items() if not wanted.isdisjoint(pair)
        ]

    def history(self, top: int, offset: int = 0, before: int | None = None) -> History:
        """Return a page of the first `before` decisions, latest first, skipping `offset` of them."""
        decisions = self.decisions()
        stop = max(0, min(len(decisions), len(decisions) if before is None else before) - offset)
        ordered = sorted(decisions.items(), key=lambda item: self._turns.get(item[0], 0))
        page = ordered[max(0, stop - top) : stop]
        rows = tuple(Decision(*pair, decision) for pair, decision in reversed(page))
        accepted = list(decisions.values()).count(ACCEPT)
        return History(str(self.path), len(decisions), accepted, rows, stop - len(rows))

    def _pair(self, term: str, neighbor: str) -> Pair:
        first, second = (self._normalize(word.encode(errors="replace").decode()) for word in (term, neighbor))
        if not first or not second or first == second:
            raise UsageError("A decision is about two different words.")
        return first, second

    def decide(self, *decisions: tuple[str, str, str | None]) -> list[Change]:
        """Record terms, neighbors and decisions, in order. All are on disk when this returns, or none."""
        changes, latest = list[Change](), dict[Pair, str | None]()
        with self.locked():
            sheet = self._parse()
            for term, neighbor, decision in decisions:
                if decision is not None:
                    check_choice("The decision", decision, (ACCEPT, REJECT))
                pair = self._pair(term, neighbor)
                changes.append(Change(*pair, decision, latest.get(pair, sheet.decisions.get(pair))))
                latest[pair] = decision
            text = sheet.text_with(latest)
            ReviewText(text, str(self.path), self._normalize)  # never write what cannot be read back
            self.write(text.encode())
            self._turns.update(zip(latest, self._clock, strict=False))
        return changes
