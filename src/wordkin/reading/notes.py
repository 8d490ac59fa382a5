"""Collects what a build skipped or noticed, for its closing report."""

from dataclasses import dataclass, field

EXAMPLES_KEPT = 3
# How the reasons start that only inform, and that --strict lets pass.
ROUTINE = (
    "dates taken from",
    "left out as asked",
    "left out by default",
    "read as asked",
    "vertical files read as",
    "bulky values kept",
)


@dataclass
class Notes:
    """A count and a few examples for each reason. The report prints "<reason>: <count>"."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, reason: str, *examples: str, count: int = 1) -> None:
        if count:
            self.counts[reason] = self.counts.get(reason, 0) + count
            kept = self.examples.setdefault(reason, [])
            kept.extend(examples[: EXAMPLES_KEPT - len(kept)])

    def merge(self, other: "Notes") -> None:
        for reason, count in other.counts.items():
            self.add(reason, *other.examples[reason], count=count)
