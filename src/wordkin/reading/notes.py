"""Collects what a build skipped or noticed, for its closing report."""

from dataclasses import dataclass, field

EXAMPLES_KEPT = 3
FILES_KEPT = 1_000
HIDDEN_TEXT = "left out by default: text that its document hides"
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
    on_files: list[str] = field(default_factory=list)  # the reasons whose examples are files

    def add(self, reason: str, *examples: str, count: int = 1) -> None:
        if count:
            self.counts[reason] = self.counts.get(reason, 0) + count
            kept = self.examples.setdefault(reason, [])
            kept.extend(examples[: max(0, EXAMPLES_KEPT - len(kept))])

    def add_file(self, reason: str, *names: str, count: int = 1) -> None:
        """Note something that the user may have to mend, so that far more than a few files are named."""
        if count:
            self.add(reason, count=count)
            self.on_files += [reason] * (reason not in self.on_files)
            kept = self.examples[reason]
            for name in names:
                if name and len(kept) < FILES_KEPT and kept[-1:] != [name]:
                    kept.append(name)

    def merge(self, other: "Notes") -> None:
        for reason, count in other.counts.items():
            add = self.add_file if reason in other.on_files else self.add
            add(reason, *other.examples[reason], count=count)
