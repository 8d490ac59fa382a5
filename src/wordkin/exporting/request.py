"""What an export is asked for, and what it chooses to write."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from wordkin.entries.entry import Entry
from wordkin.entries.file import EntriesFile, entries_path
from wordkin.exporting.report import listed
from wordkin.exporting.review import Decisions
from wordkin.exporting.words import ABSENT, Words
from wordkin.options.export import ExportOptions
from wordkin.results import counted
from wordkin.similarity.senses.listing import Senses
from wordkin.similarity.thesaurus import Thesaurus

Headword = tuple[str, str | None]  # a term and its part of speech
SenseLookup = Callable[[Sequence[Headword]], Iterable[Senses]]


@dataclass(frozen=True)
class Request:
    thesaurus: Thesaurus
    options: ExportOptions
    decisions: Decisions
    stop_list: tuple[str, ...] | None  # as the user gave it
    stop_words: Collection[str]  # those in force, normalized
    format_refusal: Callable[[str, Collection[str]], str | None]
    for_search: bool
    senses: SenseLookup

    @property
    def entries_path(self) -> Path:
        return entries_path(self.thesaurus.index.location, self.options.entries)

    @cached_property
    def kept(self) -> Mapping[Headword, Entry]:
        return EntriesFile(self.entries_path).content().by_key

    @property
    def safe(self) -> bool:
        """Whether unreviewed pairs are limited to those that do search no harm."""
        options = self.options
        return self.for_search and not (options.top or options.kind or options.accepted_only)

    def refusal(self, text: str) -> str | None:
        """Return why a word cannot be written, or None if it can."""
        reason = self.format_refusal(text, self.stop_words)
        return reason or ("on the stop list" if text.lower() in self.stop_words else None)

    def provenance(self) -> dict[str, Any]:
        top = None if self.safe else self.options.leading
        return self.thesaurus.provenance() | {
            "export": self.options.cited() | {"top": top, "stop_words": self.stop_list}
        }


@dataclass(frozen=True)
class Content:
    """What a format writes."""

    request: Request
    words: Words
    terms: int
    pairs: int | None  # a matrix has none
    unreviewed: int | None

    def summary(self) -> str:
        """Return what it holds, for the report."""
        held = "the contexts" if self.pairs is None else counted(self.pairs, "pair")
        return f"{held} of {counted(self.terms, 'term')}"

    def download_name(self) -> str:
        return "synonyms" + ("-unreviewed" if self.unreviewed and not self.request.safe else "")

    def omissions(self) -> Iterator[str]:
        """Yield a warning for each thing that the user would expect in it, and that it lacks."""
        yield from self.request.thesaurus.warnings
        if absent := self.words.left_out.get(ABSENT):
            yield f"The thesaurus lacks {counted(len(absent), 'headword')}: {listed(absent)}"

    def warnings(self) -> Iterator[str]:
        return self.omissions()
