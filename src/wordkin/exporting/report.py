"""What an export wrote, and what it left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordkin.results import Result, Table, View, counted

_EXAMPLES, _LONGEST_EXAMPLE = 8, 40
_SAFE = "variants, forms and defined abbreviations. Test them with wordkin evaluate --queries."


def listed(words: Sequence[str], total: int = 0) -> str:
    """Return the first few words, as the end of a sentence."""
    more = max(total, len(words)) > _EXAMPLES
    return ", ".join(word[:_LONGEST_EXAMPLE] for word in words[:_EXAMPLES]) + (", ..." if more else ".")


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        return f"Left out {counted(self.count, 'word')} ({self.reason}): {listed(self.examples, self.count)}"


def summarize(left_out: Mapping[str, list[str]]) -> tuple[LeftOut, ...]:
    distinct = {reason: list(dict.fromkeys(words)) for reason, words in sorted(left_out.items())}
    return tuple(
        LeftOut(reason, len(words), tuple(word[:_LONGEST_EXAMPLE] for word in words[:_EXAMPLES]))
        for reason, words in distinct.items()
    )


@dataclass(frozen=True, repr=False)
class Export(Result):
    target: str
    files: tuple[str, ...]
    terms: int
    pairs: int | None  # a matrix has none
    unreviewed: int | None
    review: str | None  # the file whose decisions were applied
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _summary: str
    _safe: bool = False  # whether its unreviewed pairs are only the safe ones

    def _view(self) -> View:
        title = f"Wrote {self._summary} to {' and '.join(self.files)}."
        applied = [f"Applied the decisions in {self.review}."] if self.review else []
        safe = f"{self.unreviewed or 0:,} of them are unreviewed: {_SAFE}"
        return View(
            title, notes=[*applied, *[safe] * bool(self._safe and self.unreviewed), *map(str, self.left_out)]
        )

    def _records(self) -> Table:
        rows = [(self.target, file, self.terms, self.pairs, self.unreviewed) for file in self.files]
        return Table(("target", "file", "terms", "pairs", "unreviewed"), rows)
